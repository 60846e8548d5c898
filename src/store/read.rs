//! Reading a board's file: to edit it, to look at it, to verify it, or to rescue what is left.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rusqlite::{Connection, Row};
use rustc_hash::FxHashSet;

use super::error::{Damage, Result, StoreError};
use super::file::{Access, BoardFile};
use super::overview::Overview;
use super::reader::{LogState, Strictness, read_consistently};
use super::rows::Decoder;
use super::schema::{ITEM_COLUMN_COUNT, item_columns};
use super::write::delete_blobs;
use crate::disk;
use crate::geometry::View;
use crate::history::History;
use crate::ink::{InkPoint, MAX_POINTS};
use crate::jobs::Progress;
use crate::model::{Board, Change, Item, Layers};

/// No row takes fewer bytes, which bounds the search for rows past a damaged page.
const SMALLEST_ROW: u64 = 32;

#[derive(Debug, Default)]
pub struct Contents {
    pub items: Vec<Arc<Item>>,
    pub layers: Layers,
    pub history: History,
    pub view: Option<View>,
    /// The stroke that was being drawn, or the text that was being typed, when the file was last written.
    pub draft: Option<Item>,
    /// What opening the board for editing did that the user should be told of.
    pub notices: Vec<OpenNotice>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum OpenNotice {
    /// A crash left a log that belongs to another board, or to another version of this one. It was not
    /// applied, and is kept at this path.
    StaleLogSetAside(PathBuf),
}

impl Contents {
    /// Returns the board, with any draft on it.
    pub fn into_board(mut self) -> Board {
        self.items.extend(self.draft.map(Arc::new));
        Board::new(self.items, self.layers)
    }
}

/// What can be shown before the items have loaded.
#[derive(Debug)]
pub struct Preview {
    pub view: View,
    pub overview: Overview,
}

/// Opens a board to edit it or, where that is refused, to view it.
pub fn open(path: &Path, progress: &Progress, show: impl FnOnce(Preview)) -> Result<(Contents, Access)> {
    let mut access = BoardFile::lock(path)?;
    if let Access::Write(file) = &mut access {
        file.recover_rollback_journal()?;
    }
    let mut show = Some(show);
    let ((mut contents, decoder), log) = read_consistently(path, Strictness::Strict, verify, |connection| {
        if let Ok(Some(view)) = read_view(connection)
            && let Some(show) = show.take()
        {
            show(Preview { view, overview: Overview::read(connection).unwrap_or_default() });
        }
        read_tables(connection, "quick_check", progress)
    })?;
    let Access::Write(file) = &mut access else { return Ok((contents, access)) };
    // The writer thread reports a file that was replaced meanwhile, which must be left untouched.
    if file.loss().is_some() {
        return Ok((contents, access));
    }
    if log == LogState::Foreign {
        contents.notices.push(OpenNotice::StaleLogSetAside(file.reject_log()));
    }
    disk::remove_abandoned_temporary_files(disk::folder_of(file.path()));

    // A full disk must not keep the board from opening. Saving connects again, and reports any failure.
    let unused = decoder.unused_blobs();
    if let Err(error) = file.connection() {
        log::warn!("{} cannot be written yet: {error}", path.display());
    } else if !unused.is_empty()
        && let Err(error) = file.write(|connection| delete_blobs(connection, &unused))
    {
        log::warn!("unused points were left in {}: {error}", path.display());
    }
    Ok((contents, access))
}

/// Reads a board without writing anything, even while it is open elsewhere.
pub fn read(path: &Path, progress: &Progress) -> Result<Contents> {
    let read = |connection: &Connection| Ok(read_tables(connection, "quick_check", progress)?.0);
    Ok(read_consistently(path, Strictness::Strict, verify, read)?.0)
}

/// Verifies all that can be verified, and returns the number of items.
pub fn check(path: &Path) -> Result<usize> {
    Ok(read_consistently(path, Strictness::Strict, verify, check_tables)?.0)
}

/// Returns whichever items are intact, and warnings about what could not be read.
pub fn salvage(path: &Path) -> Result<(Contents, Vec<String>)> {
    let last_row = (std::fs::metadata(path)?.len() / SMALLEST_ROW) as i64;
    let read = |connection: &Connection| salvage_tables(connection, last_row);
    Ok(read_consistently(path, Strictness::Lenient, verify, read)?.0)
}

fn verify(connection: &Connection) -> Result<()> {
    check_tables(connection).map(drop)
}

fn check_tables(connection: &Connection) -> Result<usize> {
    check_consistency(read_tables(connection, "integrity_check", &Progress::default())?.0)
}

fn salvage_tables(connection: &Connection, last_row: i64) -> Result<(Contents, Vec<String>)> {
    let mut decoder = Decoder::default();
    let mut items = Vec::new();
    let blob_faults =
        scan_past_damage(connection, "blobs", "id, data", last_row, |row| decoder.add_blob(row))?;
    let item_faults = scan_past_damage(connection, "items", item_columns!(), last_row, |row| {
        decoder.item(row).map(|item| items.push(Arc::new(item)))
    })?;
    let mut warnings = Vec::new();
    if blob_faults || item_faults {
        if items.is_empty() {
            return Err(StoreError::NothingToSalvage);
        }
        warnings.push("parts of the file could not be read".into());
    }
    let layers = read_layers(connection).unwrap_or_else(|_| {
        warnings.push("the layers could not be read, so everything is on one".into());
        Layers::default()
    });
    let view = read_view(connection).unwrap_or(None);
    let draft = read_draft(connection, &mut decoder).unwrap_or(None);
    Ok((Contents { items, layers, view, draft, ..Contents::default() }, warnings))
}

fn read_tables(
    connection: &Connection,
    verification: &str,
    progress: &Progress,
) -> Result<(Contents, Decoder)> {
    let verdict: String = connection.pragma_query_value(None, verification, |row| row.get(0))?;
    if verdict != "ok" {
        let cause = verdict.lines().find(|line| !line.starts_with('*')).unwrap_or_default();
        return Err(Damage::malformed(cause).into());
    }

    let count = "SELECT (SELECT count(*) FROM blobs) + (SELECT count(*) FROM items)";
    let total = connection.query_row(count, [], |row| row.get::<_, i64>(0))? as u64;
    let mut done = 0;
    let mut count_row = || {
        done += 1;
        progress.set(done, total);
    };
    let mut decoder = Decoder::default();
    let mut items = Vec::new();
    each_row(connection, "SELECT id, data FROM blobs", |row| {
        count_row();
        decoder.add_blob(row)
    })?;
    each_row(connection, concat!("SELECT ", item_columns!(), " FROM items"), |row| {
        count_row();
        decoder.item(row).map(|item| items.push(Arc::new(item)))
    })?;
    let contents = Contents {
        items,
        layers: read_layers(connection)?,
        history: read_history(connection, &mut decoder)?,
        view: read_view(connection)?,
        draft: read_draft(connection, &mut decoder)?,
        notices: Vec::new(),
    };
    Ok((contents, decoder))
}

fn each_row(connection: &Connection, query: &str, mut visit: impl FnMut(&Row) -> Result<()>) -> Result<()> {
    let mut statement = connection.prepare(query)?;
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        visit(row)?;
    }
    Ok(())
}

/// Visits every row that can be reached, and returns whether any could not be, or was bad.
fn scan_past_damage(
    connection: &Connection,
    table: &str,
    columns: &str,
    last_row: i64,
    mut visit: impl FnMut(&Row) -> Result<()>,
) -> Result<bool> {
    let mut statement =
        connection.prepare(&format!("SELECT {columns}, rowid FROM {table} WHERE rowid > ?"))?;
    let rowid_column = statement.column_count() - 1;
    let mut after = 0i64;
    let mut faults = false;
    for _ in 0..=last_row {
        let mut rows = statement.query([after])?;
        loop {
            match rows.next() {
                Ok(None) => return Ok(faults),
                Ok(Some(row)) if visit(row).is_ok() => after = after.max(row.get(rowid_column)?),
                Ok(Some(_)) => faults = true,
                Err(_) => break,
            }
        }
        after = after.saturating_add(1);
        faults = true;
    }
    Ok(true)
}

fn read_layers(connection: &Connection) -> Result<Layers> {
    let layers: String = connection.query_row("SELECT layers FROM board", [], |row| row.get(0))?;
    Ok(serde_json::from_str(&layers).map_err(Damage::MalformedLayers)?)
}

/// Returns the saved view. An invalid one is ignored, since it is no reason to refuse a board.
fn read_view(connection: &Connection) -> Result<Option<View>> {
    let view: Option<String> = connection.query_row("SELECT view FROM board", [], |row| row.get(0))?;
    Ok(view.and_then(|view| serde_json::from_str::<View>(&view).ok()).filter(|view| view.zoom > 0.0))
}

fn read_history(connection: &Connection, decoder: &mut Decoder) -> Result<History> {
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
        concat!("SELECT ", item_columns!(), ", step, added FROM step_items ORDER BY rowid"),
        |row| {
            let place = row.get::<_, i64>(ITEM_COLUMN_COUNT)?.wrapping_sub(first);
            let step: &mut Change = steps.get_mut(place as usize).ok_or(Damage::HistoryGap)?;
            let side = if row.get(ITEM_COLUMN_COUNT + 1)? { &mut step.added } else { &mut step.removed };
            side.push(Arc::new(decoder.item(row)?));
            Ok(())
        },
    )?;
    let first = first.try_into().map_err(Damage::malformed)?;
    let cursor = cursor.try_into().map_err(Damage::malformed)?;
    Ok(History::resume(first, cursor, steps).ok_or(Damage::HistoryGap)?)
}

/// Returns the draft. Each row holds the stroke from `first_point` on, and overrides earlier rows from there.
fn read_draft(connection: &Connection, decoder: &mut Decoder) -> Result<Option<Item>> {
    let mut last = None;
    let mut points = Vec::<InkPoint>::new();
    each_row(
        connection,
        concat!("SELECT ", item_columns!(), ", first_point FROM draft ORDER BY rowid"),
        |row| {
            points.truncate(row.get::<_, u32>(ITEM_COLUMN_COUNT)? as usize);
            points.extend(
                last.insert(decoder.item(row)?).stroke().iter().flat_map(|stroke| stroke.points.unpack()),
            );
            if points.len() > MAX_POINTS {
                return Err(Damage::DraftTooLong.into());
            }
            Ok(())
        },
    )?;
    Ok(last.map(|piece| piece.with_points(&points)))
}

/// Checks that stored bounds hold their ink, and that each step follows from the one before.
fn check_consistency(contents: Contents) -> Result<usize> {
    let mut ids = FxHashSet::default();
    for item in &contents.items {
        if !ids.insert(item.id) {
            return Err(Damage::DuplicateId(item.id).into());
        }
        let slack = 1e-6 * item.bounds.size().max_element() + 1e-12 * item.bounds.max.abs().max_element();
        let measured = Item::clone(item).measured().bounds;
        if !item.bounds.inflated(slack).encloses(measured) {
            return Err(Damage::WrongBounds(item.id).into());
        }
    }
    let steps: Vec<_> = contents.history.steps().map(|(_, step)| step).collect();
    let (done, undone) = steps.split_at((contents.history.cursor() - contents.history.first()) as usize);
    let backwards: Vec<_> = done.iter().rev().map(|step| (&step.added, &step.removed)).collect();
    let forwards: Vec<_> = undone.iter().map(|step| (&step.removed, &step.added)).collect();
    for walk in [backwards, forwards] {
        let mut ids = ids.clone();
        for (leaving, entering) in walk {
            if !leaving.iter().all(|item| ids.remove(&item.id))
                || !entering.iter().all(|item| ids.insert(item.id))
            {
                return Err(Damage::HistoryMismatch.into());
            }
        }
    }
    Ok(ids.len() + usize::from(contents.draft.is_some_and(|draft| !ids.contains(&draft.id))))
}
