//! The statements that make and change a board's file.

use std::path::Path;

use rusqlite::{Connection, params};
use rustc_hash::FxHashSet;

use super::delta::DeltaEncoder;
use super::error::{Result, StoreError};
use super::lock::is_in_use;
use super::snapshot::Snapshot;
use super::{RecordingEdit, file, log_rows, rows, schema};
use crate::disk::Replacement;
use crate::geometry::View;
use crate::history::{Entry, Stacks};
use crate::media;
use crate::model::{Item, Origin};

const INSERT_ITEM: &str = "INSERT INTO items VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)";
/// This changes a row where it is, which keeps neighbours on the board together in the file.
const UPSERT_ITEM: &str = concat!(
    "INSERT INTO items VALUES (?1,?2,?3,?4,?5,?6,?7,?8,?9,?10,?11,?12,?13,?14,?15,?16,?17) ",
    "ON CONFLICT (id) DO UPDATE SET layer = ?2, groups = ?3, order_key = ?4, seed = ?5, created = ?6, ",
    "locked = ?7, placement = ?8, min_x = ?9, min_y = ?10, max_x = ?11, max_y = ?12, kind = ?13, ",
    "properties = ?14, data = ?15, blob = ?16, checksum = ?17"
);
const INSERT_DRAFT: &str = "INSERT INTO draft VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?, ?)";

/// Writes a complete, closed board file, which appears at `path` only once it is whole.
pub fn write_whole(path: &Path, board: &Snapshot, view: Option<View>, overwrite: bool) -> Result<()> {
    if is_in_use(path) {
        return Err(StoreError::InUse);
    }
    file::install(NewFile::build(path, board, view)?.close()?, overwrite)
}

/// A board's file that is being made under a temporary name. Dropping it deletes it.
pub struct NewFile {
    connection: Connection,
    replacement: Replacement,
}

impl NewFile {
    /// Writes the board and its history beside `target`. It holds nothing else, not even in free pages.
    pub fn build(target: &Path, board: &Snapshot, view: Option<View>) -> Result<Self> {
        let replacement = Replacement::beside(target)?;
        let connection = Connection::open(replacement.path())?;
        // Not every file system offers the shared memory that SQLite would otherwise want.
        connection.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
        // Nothing can see this file yet, and it is synced before it is renamed.
        connection.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")?;
        let mut new = Self { connection, replacement };
        new.amend(|connection| write_board(connection, board, view))?;
        // Syncing the bulk now leaves little to sync when the file takes over from another.
        new.replacement.file().sync_all()?;
        Ok(new)
    }

    pub fn target(&self) -> &Path {
        self.replacement.target()
    }

    pub fn amend(&mut self, change: impl FnOnce(&Connection) -> Result<()>) -> Result<()> {
        let transaction = self.connection.transaction()?;
        change(&transaction)?;
        Ok(transaction.commit()?)
    }

    pub fn close(self) -> Result<Replacement> {
        self.connection.execute_batch("PRAGMA journal_mode = WAL")?;
        self.connection.close().map_err(|(_, error)| error)?;
        Ok(self.replacement)
    }
}

fn write_board(connection: &Connection, board: &Snapshot, view: Option<View>) -> Result<()> {
    let Snapshot { scene, history, saved_log, recordings } = board;
    connection.execute_batch(&schema::tables())?;
    let items = scene.items();
    let saved = saved_log.read(history.saved_numbers(), usize::MAX)?;
    let first_entry = history.saved_numbers().end - saved.rows.len() as u64;
    connection.execute(
        "INSERT INTO board VALUES (?, ?, ?, ?, ?, 0, NULL, NULL, 0, 0, NULL, ?)",
        params![
            fastrand::i64(0..1 << 60),
            items.len() as i64,
            scene.used_orders().start(),
            scene.used_orders().end(),
            first_entry as i64,
            serde_json::to_string(scene.layers())?
        ],
    )?;
    write_stacks(connection, history.numbers().end, history.stacks(Origin::LOCAL))?;
    if let Some(view) = view {
        write_view(connection, view)?;
    }
    for item in items {
        // This runs beside the writer, so decoding a photo here holds up no stroke.
        if let Some(asset) = item.asset() {
            media::make_thumbnail(asset);
        }
        rows::insert(connection, INSERT_ITEM, item, &[])?;
    }
    connection.execute_batch(schema::INDEXES)?;
    saved.insert(connection)?;
    for edit in recordings.iter().flat_map(RecordingEdit::adding) {
        edit.write(connection)?;
    }
    let mut encoder = DeltaEncoder::new();
    history.recent().try_for_each(|entry| log_rows::insert_entry(connection, &mut encoder, entry))
}

/// Applies an entry to the items, and adds it to the log. `stacks` are the local user's after it.
pub(super) fn write_entry(
    connection: &Connection,
    encoder: &mut DeltaEncoder,
    entry: &Entry,
    stacks: Stacks,
) -> Result<()> {
    let change = &entry.change;
    let staying: FxHashSet<_> = change.added.iter().map(|item| item.id).collect();
    let mut delete = connection.prepare_cached("DELETE FROM items WHERE id = ?")?;
    for item in change.removed.iter().filter(|item| !staying.contains(&item.id)) {
        delete.execute([item.id.0.to_be_bytes()])?;
    }
    for item in &change.added {
        rows::insert(connection, UPSERT_ITEM, item, &[])?;
    }
    if let Some([_, after]) = &change.layers {
        connection.execute("UPDATE board SET layers = ?", [serde_json::to_string(after)?])?;
    }
    let orders = change.added.iter().map(|item| item.order.whole());
    let growth = change.added.len() as i64 - change.removed.len() as i64;
    // A partial board lacks most of the items that its entries edit, so its own are counted.
    let update = "UPDATE board SET revision = revision + 1, back = min(back, ?), front = max(front, ?),
        item_count = CASE WHEN is_partial THEN (SELECT count(*) FROM items) ELSE item_count + ? END";
    connection.prepare_cached(update)?.execute([
        orders.clone().min().unwrap_or(0),
        orders.max().unwrap_or(0),
        growth,
    ])?;
    write_stacks(connection, entry.number + 1, stacks)?;
    log_rows::insert_entry(connection, encoder, entry)?;
    // The draft goes in the entry's transaction, so that a stroke is never both finished and a draft. Another
    // person's entry finishes nothing of the user's.
    if entry.origin == Origin::LOCAL { clear_draft(connection) } else { Ok(()) }
}

fn write_stacks(connection: &Connection, next_entry: u64, stacks: Stacks) -> Result<()> {
    let values = [Some(next_entry), stacks.undo, stacks.redo, Some(stacks.alone_since)];
    let mut update =
        connection.prepare_cached("UPDATE board SET next_entry = ?, undo = ?, redo = ?, alone_since = ?")?;
    update.execute(values.map(|value| value.map(u64::cast_signed)))?;
    Ok(())
}

/// Marks a board as holding only what was drawn while the whole of it was being written.
pub(super) fn mark_partial(connection: &Connection) -> Result<()> {
    Ok(connection.execute_batch("UPDATE board SET is_partial = 1")?)
}

/// Makes a partial board an ordinary one, once the user has been told about it.
pub(super) fn accept_partial(connection: &Connection) -> Result<()> {
    Ok(connection.execute_batch("UPDATE board SET is_partial = 0")?)
}

pub(super) fn write_draft(connection: &Connection, piece: &Item, first_point: usize) -> Result<()> {
    if first_point == 0 {
        clear_draft(connection)?;
    }
    rows::insert(connection, INSERT_DRAFT, piece, &[first_point as i64])
}

pub(super) fn clear_draft(connection: &Connection) -> Result<()> {
    connection.prepare_cached("DELETE FROM draft")?.execute([])?;
    Ok(())
}

pub(super) fn write_view(connection: &Connection, view: View) -> Result<()> {
    connection.execute("UPDATE board SET view = ?", [serde_json::to_string(&view)?])?;
    Ok(())
}
