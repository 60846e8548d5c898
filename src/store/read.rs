//! Reading a board's file: to edit it, to look at it, to verify it, or to rescue what is left.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use rusqlite::{Connection, ErrorCode, Row};
use rustc_hash::FxHashSet;

use super::file::{Access, BoardFile, Damaged, check_version};
use super::overview::Overview;
use super::rows::Decoder;
use super::schema::{ITEM_COLUMN_COUNT, item_columns};
use crate::geometry::View;
use crate::ink::{InkPoint, MAX_POINTS};
use crate::jobs::Progress;
use crate::model::{Board, Change, History, Item, Layers};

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
}

impl Contents {
    /// The board, with any draft as its newest step.
    pub fn into_board(self) -> Board {
        let mut board = Board::new(self.items, self.layers, self.history);
        self.draft.into_iter().for_each(|draft| board.stage_item(draft));
        board.commit();
        board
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
    let mut file = BoardFile::connect(path, false)?;
    let claim = file.claim();
    if let Ok(Some(view)) = read_view(&file.connection) {
        show(Preview { view, overview: Overview::read(&file.connection).unwrap_or_default() });
    }
    let (contents, decoder) = read_verified(&file, "quick_check", progress)?;
    if let Err(refusal) = claim {
        return Ok((contents, Access::View(refusal)));
    }
    // Only tidiness is at stake, and a full disk must not keep the board from opening.
    if let Err(error) = super::write::delete_blobs(&mut file.connection, &decoder.unused_blobs()) {
        log::warn!("unused points were left in {}: {error}", path.display());
    }
    file.refresh_fingerprint();
    Ok((contents, Access::Write(Box::new(file))))
}

/// Reads a board without claiming it, even while it is open elsewhere.
pub fn read(path: &Path, progress: &Progress) -> Result<Contents> {
    Ok(read_verified(&BoardFile::connect(path, false)?, "quick_check", progress)?.0)
}

/// Verifies all that can be verified, and answers the number of items.
pub fn check(path: &Path) -> Result<usize> {
    let (contents, _) =
        read_verified(&BoardFile::connect(path, false)?, "integrity_check", &Progress::default())?;
    check_meaning(contents).context(Damaged)
}

/// Reads whichever items are intact, and says what it had to leave.
pub fn salvage(path: &Path) -> Result<(Contents, Vec<String>)> {
    let file = BoardFile::connect(path, true)?;
    let (connection, last_row) = (&file.connection, (std::fs::metadata(path)?.len() / SMALLEST_ROW) as i64);
    let (mut decoder, mut items) = (Decoder::default(), Vec::new());
    let blob_faults =
        scan_past_damage(connection, "blobs", "id, data", last_row, |row| decoder.add_blob(row))?;
    let item_faults = scan_past_damage(connection, "items", item_columns!(), last_row, |row| {
        decoder.item(row).map(|item| items.push(Arc::new(item)))
    })?;
    let mut warnings = Vec::new();
    if blob_faults || item_faults {
        ensure!(!items.is_empty(), "no item in it can be read");
        warnings.push("parts of the file could not be read".into());
    }
    let layers = read_layers(connection).unwrap_or_else(|_| {
        warnings.push("the layers could not be read, so everything is on one".into());
        Layers::default()
    });
    let (view, draft) =
        (read_view(connection).unwrap_or(None), read_draft(connection, &mut decoder).unwrap_or(None));
    Ok((Contents { items, layers, history: History::default(), view, draft }, warnings))
}

fn read_verified(file: &BoardFile, verification: &str, progress: &Progress) -> Result<(Contents, Decoder)> {
    let explain = |error: anyhow::Error| {
        use ErrorCode::{CannotOpen, DatabaseBusy, DiskFull, ReadOnly, SystemIoFailure};
        match error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code) {
            Some(CannotOpen | DatabaseBusy | DiskFull | ReadOnly | SystemIoFailure) => error,
            _ => error.context(Damaged),
        }
    };
    // One transaction gives one moment's board, whatever a writer does meanwhile.
    let moment = file.connection.unchecked_transaction()?;
    let version = moment.pragma_query_value(None, "user_version", |row| row.get(0));
    check_version(version.map_err(|error| explain(error.into()))?)?;
    let read = read_tables(&moment, verification, progress).map_err(explain)?;
    drop(moment);
    file.trust()?;
    Ok(read)
}

fn read_tables(
    connection: &Connection,
    verification: &str,
    progress: &Progress,
) -> Result<(Contents, Decoder)> {
    let verdict: String = connection.pragma_query_value(None, verification, |row| row.get(0))?;
    ensure!(verdict == "ok", "{}", verdict.lines().find(|line| !line.starts_with('*')).unwrap_or_default());

    let count = "SELECT (SELECT count(*) FROM blobs) + (SELECT count(*) FROM items)";
    let (total, mut done) = (connection.query_row(count, [], |row| row.get::<_, i64>(0))? as u64, 0);
    let mut count_row = || {
        done += 1;
        progress.set(done, total);
    };
    let (mut decoder, mut items) = (Decoder::default(), Vec::new());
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

/// Visits every row that can be reached, and answers whether any could not be, or was bad.
fn scan_past_damage(
    connection: &Connection,
    table: &str,
    columns: &str,
    last_row: i64,
    mut visit: impl FnMut(&Row) -> Result<()>,
) -> Result<bool> {
    let mut statement =
        connection.prepare(&format!("SELECT {columns}, rowid FROM {table} WHERE rowid > ?"))?;
    let (rowid_column, mut after, mut faults) = (statement.column_count() - 1, 0i64, false);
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
        (after, faults) = (after.saturating_add(1), true);
    }
    Ok(true)
}

fn read_layers(connection: &Connection) -> Result<Layers> {
    let layers: String = connection.query_row("SELECT layers FROM board", [], |row| row.get(0))?;
    serde_json::from_str(&layers).context("its layers are malformed")
}

/// A view that makes no sense is no reason to refuse a board.
fn read_view(connection: &Connection) -> Result<Option<View>> {
    let view: Option<String> = connection.query_row("SELECT view FROM board", [], |row| row.get(0))?;
    Ok(view.and_then(|view| serde_json::from_str::<View>(&view).ok()).filter(|view| view.zoom > 0.0))
}

fn read_history(connection: &Connection, decoder: &mut Decoder) -> Result<History> {
    const BROKEN: &str = "its history has a gap";
    let cursor: i64 = connection.query_row("SELECT cursor FROM board", [], |row| row.get(0))?;
    let (mut first, mut steps) = (None, Vec::new());
    each_row(connection, "SELECT step, layers FROM steps ORDER BY step", |row| {
        let step: i64 = row.get(0)?;
        ensure!(step.checked_sub(*first.get_or_insert(step)) == Some(steps.len() as i64), BROKEN);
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
            let step: &mut Change = steps.get_mut(place as usize).context(BROKEN)?;
            let side = if row.get(ITEM_COLUMN_COUNT + 1)? { &mut step.added } else { &mut step.removed };
            side.push(Arc::new(decoder.item(row)?));
            Ok(())
        },
    )?;
    History::resume(first.try_into()?, cursor.try_into()?, steps).context(BROKEN)
}

/// Each row holds the stroke from `first_point` on, and overrides the rows before it from there.
fn read_draft(connection: &Connection, decoder: &mut Decoder) -> Result<Option<Item>> {
    let (mut last, mut points) = (None, Vec::<InkPoint>::new());
    each_row(
        connection,
        concat!("SELECT ", item_columns!(), ", first_point FROM draft ORDER BY rowid"),
        |row| {
            points.truncate(row.get::<_, u32>(ITEM_COLUMN_COUNT)? as usize);
            points.extend(
                last.insert(decoder.item(row)?).stroke().iter().flat_map(|stroke| stroke.points.unpack()),
            );
            ensure!(points.len() <= MAX_POINTS, "an unfinished stroke is too long");
            Ok(())
        },
    )?;
    Ok(last.map(|piece| piece.with_points(&points)))
}

/// Checks that stored bounds hold their ink, and that each step follows from the one before.
fn check_meaning(contents: Contents) -> Result<usize> {
    let mut ids = FxHashSet::default();
    for item in &contents.items {
        ensure!(ids.insert(item.id), "two items have the id {}", item.id);
        let slack = 1e-6 * item.bounds.size().max_element() + 1e-12 * item.bounds.max.abs().max_element();
        let measured = Item::clone(item).measured().bounds;
        ensure!(item.bounds.inflated(slack).encloses(measured), "the bounds of item {} are wrong", item.id);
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
                bail!("its history does not lead to its items");
            }
        }
    }
    Ok(ids.len() + usize::from(contents.draft.is_some_and(|draft| !ids.contains(&draft.id))))
}
