//! Reads the tables of format 1, which kept points in `blobs` and up to 64 MiB of whole steps.

use std::sync::Arc;

use rusqlite::{Connection, Row};
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_128;

use super::content::{ContentDecoder, StoredContent};
use super::contents::{Contents, read_draft, read_layers, read_view};
use super::error::{Damage, Result};
use super::rows::{bounds_from, id_from, ids_from, placement_from};
use super::sql::{checked_values, each_row, run_check, scan_past_damage};
use crate::history::{Cause, Direction, History};
use crate::ink::Points;
use crate::jobs::Progress;
use crate::media::Asset;
use crate::model::{Change, Item, OrderKey, Origin};

const ITEM_COLUMNS: &str = "id, layer, parent, groups, position, created, locked, placement, \
    min_x, min_y, max_x, max_y, kind, properties, blob, checksum";

pub fn read(connection: &Connection, progress: &Progress) -> Result<Contents> {
    run_check(connection, "quick_check")?;
    let count = "SELECT (SELECT count(*) FROM blobs) + (SELECT count(*) FROM items)";
    let total = connection.query_row(count, [], |row| row.get::<_, i64>(0))? as u64;
    let mut decoder = Decoder::default();
    let mut items = Vec::new();
    each_row(connection, "SELECT id, data FROM blobs", |row| {
        progress.set(decoder.blobs.len() as u64, total);
        decoder.add_blob(row)
    })?;
    each_row(connection, &format!("SELECT {ITEM_COLUMNS} FROM items"), |row| {
        progress.set((decoder.blobs.len() + items.len()) as u64, total);
        decoder.item(row).map(|item| items.push(Arc::new(item)))
    })?;
    let mut contents = Contents {
        items,
        layers: read_layers(connection)?,
        view: read_view(connection)?,
        draft: read_draft(connection, ITEM_COLUMNS, |row| decoder.item(row))?,
        ..Contents::default()
    };
    read_history(connection, &mut decoder, &mut contents)?;
    Ok(contents)
}

/// Returns what can be read, apart from the layers and the view, and whether any row could not be.
pub fn salvage(connection: &Connection, last_row: i64) -> Result<(Contents, bool)> {
    let mut decoder = Decoder::default();
    let mut contents = Contents::default();
    let blob_faults =
        scan_past_damage(connection, "blobs", "id, data", last_row, |row| decoder.add_blob(row))?;
    let item_faults = scan_past_damage(connection, "items", ITEM_COLUMNS, last_row, |row| {
        decoder.item(row).map(|item| contents.items.push(Arc::new(item)))
    })?;
    contents.draft = read_draft(connection, ITEM_COLUMNS, |row| decoder.item(row)).unwrap_or(None);
    let history_faults = read_history(connection, &mut decoder, &mut contents).is_err();
    Ok((contents, blob_faults || item_faults || history_faults))
}

/// Checks that each step follows from the one before, and that the last leads to the items.
pub fn check_history(contents: &Contents) -> Result<()> {
    let mut ids: FxHashSet<_> = contents.items.iter().map(|item| item.id).collect();
    let mut fits = |change: &Change| {
        change.added.iter().all(|item| ids.remove(&item.id))
            && change.removed.iter().all(|item| ids.insert(item.id))
    };
    if contents.history.recent().rev().all(|entry| fits(&entry.change)) {
        Ok(())
    } else {
        Err(Damage::HistoryMismatch.into())
    }
}

/// Makes a log of the steps. Those that had been undone are made and then undone, so they can be redone.
fn read_history(connection: &Connection, decoder: &mut Decoder, contents: &mut Contents) -> Result<()> {
    let (steps, done) = read_steps(connection, decoder)?;
    let mut history = History::default();
    let mut entries = Vec::new();
    // A step had no time of its own, but an item knows when it was made.
    let mut time = 0;
    for step in steps {
        time = step.added.iter().map(|item| item.created).fold(time, i64::max);
        for item in step.items() {
            let [back, front] = contents.used_orders;
            contents.used_orders = [back.min(item.order.whole()), front.max(item.order.whole())];
        }
        entries.push(history.record(time, Origin::LOCAL, Cause::Edit, Arc::new(step)));
    }
    for entry in entries[done..].iter().rev() {
        history.pop(Direction::Undo, Origin::LOCAL, entry.below);
        history.record(time, Origin::LOCAL, Cause::Step(Direction::Undo), Arc::new(entry.change.inverted()));
    }
    contents.history = history;
    Ok(())
}

/// Returns the steps, and how many of them are in effect.
fn read_steps(connection: &Connection, decoder: &mut Decoder) -> Result<(Vec<Change>, usize)> {
    let cursor: i64 = connection.query_row("SELECT cursor FROM board", [], |row| row.get(0))?;
    let mut first = None;
    let mut steps = Vec::new();
    each_row(connection, "SELECT step, layers FROM steps ORDER BY step", |row| {
        let step: i64 = row.get(0)?;
        if step.checked_sub(*first.get_or_insert(step)) != Some(steps.len() as i64) {
            return Err(Damage::HistoryGap.into());
        }
        let layers = row.get_ref(1)?.as_str_or_null()?.map(serde_json::from_str).transpose()?;
        steps.push(Change { layers, ..Change::default() });
        Ok(())
    })?;
    let first = first.unwrap_or(cursor);
    each_row(
        connection,
        &format!("SELECT {ITEM_COLUMNS}, step, added FROM step_items ORDER BY rowid"),
        |row| {
            let index = row.get::<_, i64>("step")?.wrapping_sub(first);
            let step: &mut Change = steps.get_mut(index as usize).ok_or(Damage::HistoryGap)?;
            let side = if row.get("added")? { &mut step.added } else { &mut step.removed };
            side.push(Arc::new(decoder.item(row)?));
            Ok(())
        },
    )?;
    let done = usize::try_from(cursor.wrapping_sub(first)).ok().filter(|&done| done <= steps.len());
    Ok((steps, done.ok_or(Damage::HistoryGap)?))
}

/// A blob does not say what it is, but only points parse as points.
enum Blob {
    Points(Points),
    Asset(Asset),
}

/// Turns rows into items, joining them to the blobs that it has been given.
#[derive(Default)]
struct Decoder {
    /// Each blob under the XXH3-128 hash of its bytes.
    blobs: FxHashMap<[u8; 16], Blob>,
    contents: ContentDecoder,
}

impl Decoder {
    fn add_blob(&mut self, row: &Row) -> Result<()> {
        let id = row.get(0)?;
        let data = row.get_ref(1)?.as_blob()?;
        if xxh3_128(data).to_be_bytes() != id {
            return Err(Damage::BlobChecksum.into());
        }
        self.blobs
            .insert(id, Points::from_bytes(data).map_or_else(|| Blob::Asset(Asset::new(data)), Blob::Points));
        Ok(())
    }

    fn item(&mut self, row: &Row) -> Result<Item> {
        let [
            id,
            layer,
            _parent,
            groups,
            position,
            created,
            locked,
            placement,
            edges @ ..,
            kind,
            properties,
            blob,
            _,
        ] = checked_values::<16>(row)?.ok_or(Damage::ItemChecksum)?;
        let placement = placement_from(placement)?;
        let bounds = bounds_from(edges)?;
        let kind = kind.as_str()?;
        let blob =
            blob.as_blob_or_null()?.map(|id| self.blobs.get(id).ok_or(Damage::MissingBlob)).transpose()?;
        let (data, asset) = match blob {
            Some(Blob::Points(points)) if kind == "stroke" => (Some(points.bytes()?), None),
            Some(Blob::Points(alike)) => (None, Some(Asset::new(&alike.bytes()?))),
            Some(Blob::Asset(asset)) => (None, Some(asset.clone())),
            None => (None, None),
        };
        let stored = StoredContent { kind, properties: properties.as_str()?, data: data.as_deref(), asset };
        let (content, extra) = self.contents.decode(stored, placement, bounds)?;
        let position = position.as_f64()?;
        let item = Item {
            id: id_from(id)?,
            layer: id_from(layer)?,
            groups: ids_from(groups)?,
            order: OrderKey::from_number(position),
            // The position was also the seed of a sketchy line.
            seed: position.to_bits(),
            created: created.as_i64()?,
            locked: locked.as_i64()? != 0,
            placement,
            content,
            extra,
            bounds,
        };
        item.validate().map_err(Damage::InvalidItem)?;
        Ok(item)
    }
}
