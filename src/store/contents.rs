//! What reading a board's file gives, in any version of the format.

use std::path::PathBuf;
use std::sync::Arc;

use rusqlite::{Connection, Row};

use super::error::{Damage, Result};
use super::saved_log::SavedLog;
use super::snapshot::Snapshot;
use super::sql::each_row;
use crate::geometry::View;
use crate::history::History;
use crate::ink::{InkPoint, MAX_POINTS};
use crate::model::{Board, Item, Layers};
use crate::recording::Recording;

#[derive(Debug, Default)]
pub struct Contents {
    pub items: Vec<Arc<Item>>,
    pub layers: Layers,
    pub history: History,
    pub saved_log: SavedLog,
    pub recordings: Vec<Recording>,
    /// The least and the greatest whole part of any order key that the board has had.
    pub used_orders: [i64; 2],
    pub view: Option<View>,
    /// The stroke that was being drawn, or the text that was being typed, when the file was last written.
    pub draft: Option<Item>,
    /// What the user should be told on opening the board for editing.
    pub notices: Vec<OpenNotice>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum OpenNotice {
    /// A crash left a write-ahead log that belongs to another board, or to another version of this one.
    /// It was not applied, and is kept at this path.
    StaleWalSetAside(PathBuf),
    /// The program ended before it had written an import, so the board has only what was drawn meanwhile.
    Partial,
    /// The board is in an older format and could not be converted, for this reason.
    NotMigrated(String),
}

impl Contents {
    /// Takes the items out as a board, without the draft.
    pub fn take_board(&mut self) -> Board {
        let mut board = Board::new(std::mem::take(&mut self.items), self.layers.clone());
        board.reserve_orders(self.used_orders[0]..=self.used_orders[1]);
        board
    }

    /// Returns the time of the newest entry in milliseconds since 1970, if there is one that can be read.
    pub fn last_edit(&self) -> Option<i64> {
        if let Some(entry) = self.history.recent().next_back() {
            return Some(entry.time);
        }
        let newest = self.history.saved_numbers().next_back()?;
        Some(self.saved_log.read(newest..newest + 1, 0).ok()?.get(newest)?.time)
    }

    /// Returns the board, with any draft on it.
    pub fn into_board(mut self) -> Board {
        self.items.extend(self.draft.take().map(Arc::new));
        self.take_board()
    }

    /// Returns the board, with any draft on it, and its history.
    pub fn into_snapshot(mut self) -> Snapshot {
        let history = std::mem::take(&mut self.history);
        let saved_log = self.saved_log.clone();
        let recordings = Arc::new(std::mem::take(&mut self.recordings));
        Snapshot { scene: self.into_board().scene().clone(), history, saved_log, recordings }
    }
}

pub(super) fn read_layers(connection: &Connection) -> Result<Layers> {
    let layers: String = connection.query_row("SELECT layers FROM board", [], |row| row.get(0))?;
    Ok(serde_json::from_str(&layers).map_err(Damage::MalformedLayers)?)
}

/// Returns the saved view. An invalid one is ignored, since it is no reason to refuse a board.
pub(super) fn read_view(connection: &Connection) -> Result<Option<View>> {
    let view: Option<String> = connection.query_row("SELECT view FROM board", [], |row| row.get(0))?;
    Ok(view.and_then(|view| serde_json::from_str::<View>(&view).ok()).filter(|view| view.zoom > 0.0))
}

/// Returns the draft. Each row holds the stroke from `first_point` on, and overrides earlier rows from there.
pub(super) fn read_draft(
    connection: &Connection,
    columns: &str,
    mut decode: impl FnMut(&Row) -> Result<Item>,
) -> Result<Option<Item>> {
    let mut last = None;
    let mut points = Vec::<InkPoint>::new();
    each_row(connection, &format!("SELECT {columns}, first_point FROM draft ORDER BY rowid"), |row| {
        points.truncate(row.get::<_, u32>("first_point")? as usize);
        points.extend(last.insert(decode(row)?).stroke().iter().flat_map(|stroke| stroke.points.unpack()));
        if points.len() > MAX_POINTS { Err(Damage::DraftTooLong.into()) } else { Ok(()) }
    })?;
    Ok(last.map(|piece| piece.with_points(&points)))
}
