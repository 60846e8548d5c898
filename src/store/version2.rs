//! Reads the tables of the current format. Only `check_log` touches the log, so opening a board costs
//! the same however long its history is.

use std::sync::Arc;

use rusqlite::Connection;

use super::blobs::{self, Assets};
use super::contents::{Contents, OpenNotice, read_draft, read_layers, read_view};
use super::error::{Damage, Result};
use super::log_rows::LogRows;
use super::recordings;
use super::rows::RowDecoder;
use super::schema::item_columns;
use super::snapshot::Rewinder;
use super::sql::{each_row, run_check, scan_past_damage};
use crate::history::{History, Stacks};
use crate::jobs::Progress;
use crate::model::{OrderKey, Scene};

/// The log is checked in pieces of about this size.
const CHECK_BYTES: usize = 16 << 20;
/// Photos that take fewer bytes than this are read before anybody could look at their thumbnails.
const MIN_PREVIEWED_BYTES: f64 = 4e6;
/// Reading an item takes about as long as reading this many bytes of a photo.
const BYTES_READ_PER_ITEM: f64 = 4000.0;

pub fn read(connection: &Connection, progress: &Progress) -> Result<Contents> {
    run_check(connection, "quick_check(items)")?;
    let expected = item_count(connection)?;
    let mut decoder = RowDecoder::new(connection);
    let mut items = Vec::new();
    each_row(connection, concat!("SELECT ", item_columns!(), " FROM items"), |row| {
        progress.set(items.len() as u64, expected as u64);
        decoder.item(row).map(|item| items.push(Arc::new(item)))
    })?;
    if items.len() != expected {
        return Err(Damage::ItemCount { found: items.len(), expected }.into());
    }
    let mut recordings = Vec::new();
    recordings::read(connection, &mut recordings)?;
    Ok(Contents {
        items,
        recordings,
        layers: read_layers(connection)?,
        view: read_view(connection)?,
        draft: read_draft(connection, item_columns!(), |row| decoder.item(row))?,
        ..read_board_row(connection)?
    })
}

/// Returns the board with thumbnails in place of its photos, if that is much quicker to read than all of it.
pub fn read_with_thumbnails(connection: &Connection) -> Result<Option<Scene>> {
    let query = "SELECT total(length(blobs.data)) FROM blobs JOIN thumbnails ON id = blob";
    let photo_bytes: f64 = connection.query_row(query, [], |row| row.get(0))?;
    if photo_bytes < MIN_PREVIEWED_BYTES.max(item_count(connection)? as f64 * BYTES_READ_PER_ITEM) {
        return Ok(None);
    }
    let mut decoder = RowDecoder::with_assets(connection, Assets::thumbnails());
    let mut items = Vec::new();
    each_row(connection, concat!("SELECT ", item_columns!(), " FROM items"), |row| {
        decoder.item(row).map(|item| items.push(Arc::new(item)))
    })?;
    Ok(Some(Scene::new(items, read_layers(connection)?)))
}

/// Returns what can be read, apart from the layers and the view, and whether any row could not be.
pub fn salvage(connection: &Connection, last_row: i64) -> Result<(Contents, bool)> {
    let mut decoder = RowDecoder::new(connection);
    let mut contents = read_board_row(connection).unwrap_or_default();
    let has_faults = scan_past_damage(connection, "items", item_columns!(), last_row, |row| {
        decoder.item(row).map(|item| contents.items.push(Arc::new(item)))
    })?;
    contents.draft = read_draft(connection, item_columns!(), |row| decoder.item(row)).unwrap_or(None);
    let has_lost_sound = recordings::read(connection, &mut contents.recordings).is_err();
    Ok((contents, has_faults || has_lost_sound))
}

/// Returns how many items the board should have.
pub fn item_count(connection: &Connection) -> Result<usize> {
    Ok(connection.query_row("SELECT item_count FROM board", [], |row| row.get::<_, u32>(0))? as usize)
}

/// Checks the blobs, and that every entry of the log is there and can be decoded.
pub fn check_log(connection: &Connection, contents: &Contents) -> Result<()> {
    blobs::verify(connection)?;
    let mut past = Rewinder::new(&contents.items, &contents.layers);
    let mut numbers = contents.history.numbers();
    while !numbers.is_empty() {
        let rows = LogRows::read(connection, numbers.clone(), CHECK_BYTES)?;
        for index in 0..rows.rows.len() {
            past.step_back(&rows, index)?;
        }
        numbers.end = rows.rows.last().ok_or(Damage::HistoryGap)?.number;
    }
    Ok(())
}

fn read_board_row(connection: &Connection) -> Result<Contents> {
    let query = "SELECT back, front, first_entry, next_entry, undo, redo, alone_since, is_partial FROM board";
    connection.query_row_and_then(query, [], |row| {
        let first: i64 = row.get("first_entry")?;
        let next: i64 = row.get("next_entry")?;
        if !(0..=next).contains(&first) {
            return Err(Damage::HistoryGap.into());
        }
        let stacks = Stacks {
            undo: row.get::<_, Option<i64>>("undo")?.map(i64::cast_unsigned),
            redo: row.get::<_, Option<i64>>("redo")?.map(i64::cast_unsigned),
            alone_since: row.get::<_, i64>("alone_since")?.cast_unsigned(),
        };
        let used_orders: [i64; 2] = [row.get("back")?, row.get("front")?];
        let is_partial: bool = row.get("is_partial")?;
        Ok(Contents {
            history: History::resume(first as u64..next as u64, stacks),
            used_orders: used_orders.map(|whole| OrderKey::from(whole).whole()),
            notices: is_partial.then_some(OpenNotice::Partial).into_iter().collect(),
            ..Contents::default()
        })
    })
}
