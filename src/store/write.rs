//! The statements that change a board's file.

use std::path::Path;
use std::sync::Arc;

use rusqlite::{Connection, params};
use rustc_hash::FxHashSet;

use super::error::{Result, StoreError};
use super::file;
use super::lock::is_in_use;
use super::rows::{self, BlobId};
use super::schema;
use crate::disk::Replacement;
use crate::geometry::View;
use crate::history::History;
use crate::media::Asset;
use crate::model::{Change, Content, Item, Scene};

const INSERT_ITEM: &str = "INSERT OR REPLACE INTO items VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)";
const INSERT_STEP_ITEM: &str = "INSERT INTO step_items VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?, ?,?)";
const INSERT_BLOB: &str = "INSERT OR IGNORE INTO blobs VALUES (?, ?)";
const INSERT_DRAFT: &str = "INSERT INTO draft VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?, ?)";

/// All that a file holds of a board.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub scene: Scene,
    pub history: History,
}

/// One change to save, and the state of the history after it.
#[derive(Clone, Debug)]
pub struct Entry {
    pub change: Arc<Change>,
    /// The change is a new step, and not an undo or a redo.
    pub is_new_step: bool,
    /// The number of the oldest step that is still kept.
    pub first_step: u64,
    pub cursor: u64,
}

/// Writes a complete, closed board file, which appears at `path` only once it is whole.
pub fn write_whole(path: &Path, board: &Snapshot, view: Option<View>, overwrite: bool) -> Result<()> {
    if is_in_use(path) {
        return Err(StoreError::InUse);
    }
    let replacement = Replacement::beside(path)?;
    let connection = Connection::open(replacement.path())?;
    // Not every file system offers the shared memory that SQLite would otherwise want.
    connection.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
    // Nothing can see this file yet, and it is synced once, before it is renamed.
    connection.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN")?;
    connection.execute_batch(&schema::tables())?;
    let layers = serde_json::to_string(board.scene.layers())?;
    let revision = fastrand::i64(0..1 << 60);
    let cursor = board.history.cursor() as i64;
    connection.execute("INSERT INTO board VALUES (?, ?, ?, NULL)", params![revision, layers, cursor])?;
    if let Some(view) = view {
        write_view(&connection, view)?;
    }
    let mut rows = Rows::new(&connection);
    for item in board.scene.items() {
        rows.insert(INSERT_ITEM, item, &[])?;
    }
    for (number, step) in board.history.steps() {
        rows.insert_step(number, step)?;
    }
    connection.execute_batch(schema::INDEXES)?;
    connection.execute_batch("COMMIT; PRAGMA journal_mode = WAL")?;
    connection.close().map_err(|(_, error)| error)?;
    file::install(replacement, overwrite)
}

pub(super) fn write_entry(connection: &Connection, entry: &Entry) -> Result<()> {
    let mut rows = Rows::new(connection);
    let mut delete = connection.prepare_cached("DELETE FROM items WHERE id = ?")?;
    for item in &entry.change.removed {
        delete.execute([item.id.0.to_be_bytes()])?;
    }
    for item in &entry.change.added {
        rows.insert(INSERT_ITEM, item, &[])?;
    }
    if let Some([_, after]) = &entry.change.layers {
        connection.execute("UPDATE board SET layers = ?", [serde_json::to_string(after)?])?;
    }
    if entry.is_new_step {
        let number = entry.cursor - 1;
        for table in ["steps", "step_items"] {
            connection.execute(&format!("DELETE FROM {table} WHERE step < ?"), [entry.first_step as i64])?;
            connection.execute(&format!("DELETE FROM {table} WHERE step >= ?"), [number as i64])?;
        }
        rows.insert_step(number, &entry.change)?;
    }
    // The draft goes in the step's transaction, so that a stroke is never both finished and a draft.
    clear_draft(connection)?;
    connection.execute("UPDATE board SET revision = revision + 1, cursor = ?", [entry.cursor as i64])?;
    Ok(())
}

pub(super) fn write_draft(connection: &Connection, piece: &Item, first_point: usize) -> Result<()> {
    if first_point == 0 {
        clear_draft(connection)?;
    }
    Rows::new(connection).insert(INSERT_DRAFT, piece, &[first_point as i64])
}

pub(super) fn clear_draft(connection: &Connection) -> Result<()> {
    connection.execute("DELETE FROM draft", [])?;
    Ok(())
}

pub(super) fn write_view(connection: &Connection, view: View) -> Result<()> {
    connection.execute("UPDATE board SET view = ?", [serde_json::to_string(&view)?])?;
    Ok(())
}

pub(super) fn delete_blobs(connection: &Connection, ids: &[BlobId]) -> Result<()> {
    for id in ids {
        connection.prepare_cached("DELETE FROM blobs WHERE id = ?")?.execute([id])?;
    }
    Ok(())
}

/// Inserts item rows, and each one's blob unless the file has it.
struct Rows<'a> {
    connection: &'a Connection,
    /// A new file has no index yet to refuse a repeat.
    written: FxHashSet<BlobId>,
}

impl<'a> Rows<'a> {
    fn new(connection: &'a Connection) -> Self {
        Self { connection, written: FxHashSet::default() }
    }

    fn insert(&mut self, statement: &str, item: &Item, extra: &[i64]) -> Result<()> {
        let blob = match &item.content {
            Content::Stroke(stroke) => Some(self.insert_points(stroke.points.as_bytes())?),
            Content::Figure(figure) => figure.asset().map(|asset| self.insert_asset(asset)).transpose()?,
        };
        rows::insert(&mut *self.connection.prepare_cached(statement)?, item, blob, extra)
    }

    fn insert_points(&mut self, data: &[u8]) -> Result<BlobId> {
        let id = rows::blob_id(data);
        if self.written.insert(id) {
            self.connection.prepare_cached(INSERT_BLOB)?.execute(params![id, data])?;
        }
        Ok(id)
    }

    /// Returns the asset's id. Its bytes are read only if the file lacks them, so moving a photo is cheap.
    fn insert_asset(&mut self, asset: &Asset) -> Result<BlobId> {
        let id = asset.hash().to_be_bytes();
        if self.written.insert(id)
            && !self.connection.prepare_cached("SELECT 1 FROM blobs WHERE id = ?")?.exists([id])?
        {
            self.connection.prepare_cached(INSERT_BLOB)?.execute(params![id, &*asset.bytes()?])?;
        }
        Ok(id)
    }

    fn insert_step(&mut self, number: u64, step: &Change) -> Result<()> {
        let layers = step.layers.as_ref().map(serde_json::to_string).transpose()?;
        self.connection
            .prepare_cached("INSERT INTO steps VALUES (?, ?)")?
            .execute(params![number as i64, layers])?;
        for (added, items) in [(0, &step.removed), (1, &step.added)] {
            for item in items {
                self.insert(INSERT_STEP_ITEM, item, &[number as i64, added])?;
            }
        }
        Ok(())
    }
}
