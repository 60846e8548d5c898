//! The maps of a shared document, and which of their keys have changed.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};
use yrs::types::EntryChange;
use yrs::{Any, Doc, Map, MapRef, Observable, Out, ReadTxn, TransactionMut};

use super::record::{self, Record};
use crate::model::{Id, Item};
use crate::sharing::wire::{EDITS_MAP, ITEMS_MAP};

/// Each key that has changed since this was last emptied, and whether it now has a value.
type ChangedKeys = Arc<Mutex<Vec<(Arc<str>, bool)>>>;

/// The records of the items, and their patches, whose keys are `id/generation/part`.
pub struct ItemMaps {
    records: MapRef,
    patches: MapRef,
    patch_keys: FxHashMap<Id, BTreeSet<Arc<str>>>,
    changed_records: ChangedKeys,
    changed_patches: ChangedKeys,
}

impl ItemMaps {
    pub fn new(doc: &Doc) -> Self {
        let [records, patches] = [ITEMS_MAP, EDITS_MAP].map(|name| doc.get_or_insert_map(name));
        Self {
            changed_records: watch(&records),
            changed_patches: watch(&patches),
            records,
            patches,
            patch_keys: FxHashMap::default(),
        }
    }

    /// Returns the items that transactions have changed since the last call. It must follow every transaction.
    pub fn take_changed(&mut self) -> FxHashSet<Id> {
        let take =
            |keys: &ChangedKeys| std::mem::take(&mut *keys.lock().unwrap_or_else(PoisonError::into_inner));
        let mut changed: FxHashSet<Id> =
            take(&self.changed_records).iter().filter_map(|(key, _)| id_in(key)).collect();
        for (key, has_value) in take(&self.changed_patches) {
            let Some(id) = id_in(&key) else { continue };
            let keys = self.patch_keys.entry(id).or_default();
            if has_value {
                keys.insert(key)
            } else {
                keys.remove(&key)
            };
            changed.insert(id);
        }
        changed
    }

    pub fn ids(&self, transaction: &impl ReadTxn) -> Vec<Id> {
        self.records.keys(transaction).filter_map(id_in).collect()
    }

    pub fn record(&self, transaction: &impl ReadTxn, id: Id) -> Option<Arc<[u8]>> {
        match self.records.get(transaction, &id.to_string())? {
            Out::Any(Any::Buffer(bytes)) => Some(bytes),
            _ => Some(Arc::default()),
        }
    }

    pub fn patches(&self, transaction: &impl ReadTxn, id: Id, record: &Record) -> Vec<Arc<str>> {
        let Some(keys) = self.patch_keys.get(&id) else { return Vec::new() };
        let prefix = patch_prefix(id, record);
        let own = keys.iter().filter(|key| key.starts_with(&prefix));
        own.filter_map(|key| string_in(&self.patches, transaction, key)).collect()
    }

    /// Writes a new record, and returns its size.
    pub fn insert(&self, transaction: &mut TransactionMut, item: &Item) -> usize {
        let Ok(bytes) =
            record::write(item).inspect_err(|error| log::warn!("an item cannot be shared: {error}"))
        else {
            return 0;
        };
        let size = bytes.len();
        self.remove_patches(transaction, item.id);
        self.records.insert(transaction, item.id.to_string(), Any::Buffer(bytes.into()));
        size
    }

    /// Writes only what differs. An item that somebody has removed stays removed.
    pub fn edit(&self, transaction: &mut TransactionMut, before: &Item, after: &Item) {
        let Some(bytes) = self.record(transaction, after.id) else { return };
        let Some((record, patches)) = Record::parse(&bytes).zip(record::patches(before, after)) else {
            self.insert(transaction, after);
            return;
        };
        for (part, patch) in patches {
            self.patches.insert(transaction, patch_prefix(after.id, &record) + &part, patch);
        }
    }

    pub fn remove(&self, transaction: &mut TransactionMut, id: Id) {
        self.remove_patches(transaction, id);
        self.records.remove(transaction, &id.to_string());
    }

    fn remove_patches(&self, transaction: &mut TransactionMut, id: Id) {
        for key in self.patch_keys.get(&id).into_iter().flatten() {
            self.patches.remove(transaction, key);
        }
    }
}

pub fn string_in(map: &MapRef, transaction: &impl ReadTxn, key: &str) -> Option<Arc<str>> {
    if let Out::Any(Any::String(text)) = map.get(transaction, key)? { Some(text) } else { None }
}

fn watch(map: &MapRef) -> ChangedKeys {
    let keys = ChangedKeys::default();
    let sink = keys.clone();
    map.observe("changed keys", move |transaction, event| {
        let changes = event.keys(transaction).iter();
        let changes = changes.map(|(key, change)| (key.clone(), !matches!(change, EntryChange::Removed(_))));
        sink.lock().unwrap_or_else(PoisonError::into_inner).extend(changes);
    });
    keys
}

fn id_in(key: &str) -> Option<Id> {
    u128::from_str_radix(key.get(..32)?, 16).ok().map(Id)
}

fn patch_prefix(id: Id, record: &Record) -> String {
    format!("{id}/{}/", record.generation())
}
