//! One peer's copy of the shared document, which turns changes to a board into updates, and updates into items.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use yrs::updates::encoder::Encode;
use yrs::{Doc, Map, MapRef, ReadTxn, StateVector, Transact, TransactionMut};

use super::maps::{ItemMaps, string_in};
use super::record::{Record, Unreadable};
use crate::media::{Asset, AssetId};
use crate::model::{Change, Id, Item, Layers};
use crate::sharing::SharingError;
use crate::sharing::assets::Assets;
use crate::sharing::wire::{BOARD_MAP, CheckedUpdate, DRAWINGS_MAP, EMPTY_UPDATE, Malformed};
use crate::store::ContentDecoder;

/// A board is sent in one message, and every peer holds all of it. This is about 400,000 strokes.
const MAX_BOARD_BYTES: usize = 256 << 20;
const DETAILS_KEY: &str = "details";

/// What the host decides for the whole board. It is written after the items, so a peer that has it has those.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Details {
    pub name: String,
    pub layers: Layers,
}

/// An edit of this peer's board.
pub struct Outgoing {
    /// Edits are numbered from 1.
    pub number: u64,
    pub change: Arc<Change>,
    pub details: Option<Details>,
}

/// What other peers have changed.
#[derive(Default)]
pub struct Incoming {
    /// The number of this peer's last edit that these items include.
    pub includes: u64,
    /// Each item as it is now, or `None` if it has been removed.
    pub items: Vec<(Id, Option<Arc<Item>>)>,
    pub details: Option<Details>,
}

impl Incoming {
    pub fn is_empty(&self) -> bool {
        self.items.is_empty() && self.details.is_none()
    }
}

pub struct SharedBoard {
    doc: Doc,
    items: ItemMaps,
    board: MapRef,
    /// How each item looks, for browsers. A drawing is removed when its item changes.
    drawings: MapRef,
    assets: Assets,
    new_assets: Vec<Asset>,
    last_edit: u64,
    unreported: FxHashSet<Id>,
    reported_details: Option<Arc<str>>,
    /// The items that cannot be reported until an asset has arrived.
    waiting: FxHashMap<Id, AssetId>,
}

impl SharedBoard {
    pub fn new(assets: Assets) -> Self {
        Self::of(Doc::new(), assets)
    }

    pub fn of(doc: Doc, assets: Assets) -> Self {
        Self {
            items: ItemMaps::new(&doc),
            board: doc.get_or_insert_map(BOARD_MAP),
            drawings: doc.get_or_insert_map(DRAWINGS_MAP),
            doc,
            assets,
            new_assets: Vec::new(),
            last_edit: 0,
            unreported: FxHashSet::default(),
            reported_details: None,
            waiting: FxHashMap::default(),
        }
    }

    pub fn client(&self) -> u64 {
        self.doc.client_id().get()
    }

    pub fn state_vector(&self) -> Vec<u8> {
        self.doc.transact().state_vector().encode_v1()
    }

    /// Returns the update that a peer with this state lacks.
    pub fn difference_from(&self, state: &StateVector) -> Vec<u8> {
        self.doc.transact().encode_diff_v1(state)
    }

    /// Applies another peer's update, and returns the items that it changed.
    pub fn apply(&mut self, update: &[u8]) -> Result<FxHashSet<Id>, Malformed> {
        let outcome = CheckedUpdate::new(update)?.apply(&mut self.doc.transact_mut());
        let changed = self.items.take_changed();
        self.unreported.extend(&changed);
        outcome.map(|()| changed)
    }

    /// Writes an edit, and returns the update for the other peers.
    pub fn publish(&mut self, Outgoing { number, change, details }: &Outgoing) -> Option<Vec<u8>> {
        self.last_edit = *number;
        self.keep_assets(&change.added);
        self.transact(|this, transaction| {
            let mut before: FxHashMap<Id, _> = change.removed.iter().map(|item| (item.id, item)).collect();
            for item in &change.added {
                match before.remove(&item.id) {
                    Some(before) => this.items.edit(transaction, before, item),
                    None => _ = this.items.insert(transaction, item),
                }
            }
            for id in before.into_keys() {
                this.items.remove(transaction, id);
            }
            this.remove_drawings(transaction, change.items().map(|item| item.id));
            if let Some(details) = details {
                this.write_details(transaction, details);
            }
        })
    }

    /// Makes the document hold just these items, and writes only what differs. Nothing is left to report.
    pub fn make_equal_to(&mut self, items: &[Arc<Item>], details: &Details) -> Result<(), SharingError> {
        self.keep_assets(items);
        let mut decoder = ContentDecoder::default();
        let mut bytes = 0;
        let mut transaction = self.doc.transact_mut();
        let mut others = FxHashSet::from_iter(self.items.ids(&transaction));
        for item in items {
            let old =
                others.remove(&item.id).then(|| self.read(&transaction, item.id, &mut decoder)).flatten();
            match old {
                Some(Ok(old)) if **item == Item { bounds: item.bounds, ..old.clone() } => {}
                Some(Ok(old)) => self.items.edit(&mut transaction, &old, item),
                _ => bytes += self.items.insert(&mut transaction, item),
            }
            if bytes > MAX_BOARD_BYTES {
                return Err(SharingError::TooLarge(MAX_BOARD_BYTES));
            }
        }
        for &id in &others {
            self.items.remove(&mut transaction, id);
        }
        // The larger drawings are assets, which the server may no longer have.
        self.drawings.clear(&mut transaction);
        self.write_details(&mut transaction, details);
        drop(transaction);
        self.items.take_changed();
        self.unreported.clear();
        Ok(())
    }

    /// Has these items reported again.
    pub fn report_again(&mut self, ids: impl IntoIterator<Item = Id>) {
        self.unreported.extend(ids);
    }

    /// Returns what has changed since the last call. An item that is not valid is left out.
    pub fn take_incoming(&mut self) -> Incoming {
        let unreported = std::mem::take(&mut self.unreported);
        let transaction = self.doc.transact();
        let mut decoder = ContentDecoder::default();
        let mut items = Vec::new();
        for id in unreported {
            self.waiting.remove(&id);
            match self.read(&transaction, id, &mut decoder).transpose() {
                Ok(item) => items.push((id, item.map(Arc::new))),
                Err(Unreadable::LacksAsset(asset)) => _ = self.waiting.insert(id, asset),
                Err(Unreadable::Invalid) => {
                    log::warn!("an item that another person sent is not valid, and is left out")
                }
            }
        }
        items.sort_by_cached_key(|(id, item)| (item.as_ref().map(|item| item.order.clone()), *id));
        let json = string_in(&self.board, &transaction, DETAILS_KEY);
        let is_new = json != std::mem::replace(&mut self.reported_details, json.clone());
        let details = json.filter(|_| is_new).and_then(|json| serde_json::from_str(&json).ok());
        Incoming { includes: self.last_edit, items, details }
    }

    pub fn missing_assets(&self) -> FxHashSet<AssetId> {
        self.waiting.values().copied().collect()
    }

    pub fn add_asset(&mut self, asset: &Asset) {
        self.assets.insert(asset);
        self.unreported
            .extend(self.waiting.iter().filter(|(_, id)| **id == asset.id()).map(|(item, _)| item));
    }

    /// Returns the assets that this peer has added since the last call, which the server may lack.
    pub fn take_new_assets(&mut self) -> Vec<Asset> {
        std::mem::take(&mut self.new_assets)
    }

    pub fn contains(&self, id: Id) -> bool {
        self.items.record(&self.doc.transact(), id).is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.items.ids(&self.doc.transact()).is_empty()
    }

    /// Returns an item, unless it has a drawing.
    pub fn undrawn_item(&self, id: Id) -> Option<Item> {
        let transaction = self.doc.transact();
        if self.drawings.contains_key(&transaction, &id.to_string()) {
            return None;
        }
        self.read(&transaction, id, &mut ContentDecoder::default())?.ok()
    }

    /// Sets the JSON of items' drawings, and returns the update for the other peers.
    pub fn set_drawings(&mut self, drawings: impl IntoIterator<Item = (Id, String)>) -> Option<Vec<u8>> {
        self.transact(|this, transaction| {
            for (id, json) in drawings {
                this.drawings.insert(transaction, id.to_string(), json);
            }
        })
    }

    /// Removes the drawings of these items, and returns the update for the other peers.
    pub fn discard_drawings(&mut self, ids: impl IntoIterator<Item = Id>) -> Option<Vec<u8>> {
        self.transact(|this, transaction| this.remove_drawings(transaction, ids))
    }

    /// Puts the details back if somebody has overwritten them, and returns the update for the other peers.
    pub fn restore_details(&mut self, details: &Details) -> Option<Vec<u8>> {
        self.transact(|this, transaction| this.write_details(transaction, details))
    }

    fn transact(&mut self, edit: impl FnOnce(&Self, &mut TransactionMut)) -> Option<Vec<u8>> {
        let mut transaction = self.doc.transact_mut();
        edit(self, &mut transaction);
        transaction.commit();
        let update = transaction.encode_update_v1();
        drop(transaction);
        self.items.take_changed();
        (update != EMPTY_UPDATE).then_some(update)
    }

    fn read(
        &self,
        transaction: &impl ReadTxn,
        id: Id,
        decoder: &mut ContentDecoder,
    ) -> Option<Result<Item, Unreadable>> {
        let bytes = self.items.record(transaction, id)?;
        let Some(record) = Record::parse(&bytes) else { return Some(Err(Unreadable::Invalid)) };
        let patches = self.items.patches(transaction, id, &record);
        Some(record.read(id, &patches, decoder, &|asset| self.assets.get(asset)))
    }

    fn keep_assets(&mut self, items: &[Arc<Item>]) {
        let assets = items.iter().filter_map(|item| item.asset());
        self.new_assets.extend(assets.filter(|asset| self.assets.insert(asset)).cloned());
    }

    fn remove_drawings(&self, transaction: &mut TransactionMut, ids: impl IntoIterator<Item = Id>) {
        for id in ids {
            self.drawings.remove(transaction, &id.to_string());
        }
    }

    fn write_details(&self, transaction: &mut TransactionMut, details: &Details) {
        let json = serde_json::json!(details).to_string();
        if string_in(&self.board, transaction, DETAILS_KEY).as_deref() != Some(&json) {
            self.board.insert(transaction, DETAILS_KEY, json);
        }
    }
}
