//! The cache of what is in each board: an SQLite database with a full-text index.

use std::path::{Path, PathBuf};
use std::time::Duration;

use glam::dvec2;
use rusqlite::{Connection, OptionalExtension, Result, Row, TransactionBehavior, params};
use rustc_hash::FxHashMap;

use super::hit::Hit;
use super::ink_index;
use super::summary::Summary;
use super::{Stamp, StoredPath, ThumbnailStyle};
use crate::disk;
use crate::geometry::Rect;
use crate::model::Id;
use crate::recognition::handwriting::Lattice;
use crate::search::{self, Passage, Query, Source, Spoken};

/// The number changes with the tables or with what goes into them, so no index ever needs migrating.
pub const FILE_NAME: &str = "library-4.sqlite";
/// The indexes of earlier versions, which are deleted so that they keep no text of deleted boards.
pub const OLD_FILE_NAMES: [&str; 3] = ["library-1.sqlite", "library-2.sqlite", "library-3.sqlite"];
/// How long to wait for another window that is writing the index.
const BUSY_TIMEOUT: Duration = Duration::from_secs(5);
/// The full-text index holds each run of three characters, which finds a word in the middle of a sentence
/// in any script. A shorter word is looked for in every text.
const MIN_INDEXED_LENGTH: usize = 3;

/// A text with no `item` is the board's name. Its `source` is an index into `Source::ALL`.
const TABLES: &str = "
    CREATE TABLE IF NOT EXISTS boards (id INTEGER PRIMARY KEY, path TEXT UNIQUE NOT NULL,
        size INTEGER NOT NULL, written INTEGER NOT NULL, modified INTEGER NOT NULL,
        items INTEGER NOT NULL, is_untouched INTEGER NOT NULL, error TEXT, lacks_captions INTEGER NOT NULL, has_ink INTEGER NOT NULL, ink_model INTEGER);
    CREATE TABLE IF NOT EXISTS texts (id INTEGER PRIMARY KEY,
        board INTEGER NOT NULL REFERENCES boards ON DELETE CASCADE, normalized TEXT NOT NULL,
        item TEXT, text TEXT NOT NULL, page INTEGER, min_x REAL, min_y REAL, max_x REAL, max_y REAL,
        source INTEGER NOT NULL, recording INTEGER, seconds REAL);
    CREATE INDEX IF NOT EXISTS texts_by_board ON texts (board);
    CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (normalized, content = texts, content_rowid = id,
        tokenize = 'trigram case_sensitive 1');
    CREATE TRIGGER IF NOT EXISTS text_added AFTER INSERT ON texts BEGIN
        INSERT INTO words (rowid, normalized) VALUES (new.id, new.normalized); END;
    CREATE TRIGGER IF NOT EXISTS text_removed AFTER DELETE ON texts BEGIN
        INSERT INTO words (words, rowid, normalized) VALUES ('delete', old.id, old.normalized); END;
    CREATE TABLE IF NOT EXISTS sources (board INTEGER NOT NULL REFERENCES boards ON DELETE CASCADE,
        hash TEXT NOT NULL, PRIMARY KEY (board, hash));
    CREATE TABLE IF NOT EXISTS thumbnails (board INTEGER NOT NULL REFERENCES boards ON DELETE CASCADE,
        is_dark INTEGER NOT NULL, scale INTEGER NOT NULL, png BLOB NOT NULL, PRIMARY KEY (board, is_dark, scale));";

/// What the index says of a board, as its file was at `stamp`.
#[derive(Clone, Debug, PartialEq)]
pub struct IndexedBoard {
    pub stamp: Stamp,
    /// The time in milliseconds since 1970.
    pub modified: i64,
    pub items: usize,
    pub is_untouched: bool,
    pub error: Option<String>,
    /// It has a recording that has not been transcribed.
    pub lacks_captions: bool,
    pub has_ink: bool,
    /// The hash of the model that has read all of its handwriting, if any has.
    pub ink_model: Option<u64>,
}

pub struct Index(Connection);

impl Index {
    pub fn open(path: &Path) -> Result<Self> {
        Self::prepare(Connection::open(path)?)
    }

    pub fn in_memory() -> Result<Self> {
        Self::prepare(Connection::open_in_memory()?)
    }

    fn prepare(mut connection: Connection) -> Result<Self> {
        connection.busy_timeout(BUSY_TIMEOUT)?;
        connection.set_transaction_behavior(TransactionBehavior::Immediate);
        // The texts of a board that has been deleted must not stay in the file.
        connection.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;
            PRAGMA secure_delete = FAST",
        )?;
        connection.execute_batch(TABLES)?;
        connection.execute_batch(ink_index::TABLES)?;
        Ok(Self(connection))
    }

    pub fn boards(&self) -> Result<FxHashMap<PathBuf, IndexedBoard>> {
        let mut statement = self.0.prepare_cached(
            "SELECT path, size, written, modified, items, is_untouched, error, lacks_captions, has_ink, ink_model FROM boards",
        )?;
        let board = |row: &Row| {
            let board = IndexedBoard {
                stamp: Stamp { size: row.get(1)?, modified: row.get(2)? },
                modified: row.get(3)?,
                items: row.get::<_, u32>(4)? as usize,
                is_untouched: row.get(5)?,
                error: row.get(6)?,
                lacks_captions: row.get(7)?,
                has_ink: row.get(8)?,
                ink_model: row.get::<_, Option<i64>>(9)?.map(i64::cast_unsigned),
            };
            Ok((path_in(row)?, board))
        };
        statement.query_map([], board)?.collect()
    }

    pub fn remove(&mut self, paths: &[PathBuf]) -> Result<()> {
        let transaction = self.0.transaction()?;
        for path in paths {
            remove(&transaction, path)?;
        }
        ink_index::delete_loose_lattices(&transaction)?;
        transaction.commit()
    }

    /// Adds boards, in place of what was known of them. The texts of those in `unsearched` are left out.
    pub fn insert(&mut self, boards: &[(PathBuf, Stamp, Summary)], unsearched: &Path) -> Result<()> {
        let transaction = self.0.transaction()?;
        for (path, stamp, summary) in boards {
            remove(&transaction, path)?;
            let Summary { items, is_untouched, last_edit, error, lacks_captions, has_ink, ink_model, .. } =
                summary;
            let modified = last_edit.map_or(stamp.milliseconds(), |time| time.min(stamp.milliseconds()));
            let board = transaction
                .prepare_cached("INSERT INTO boards VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?
                .insert(params![
                    key_of(path),
                    stamp.size,
                    stamp.modified,
                    modified,
                    *items as i64,
                    is_untouched,
                    error,
                    lacks_captions,
                    has_ink,
                    ink_model.map(u64::cast_signed)
                ])?;
            if !path.starts_with(unsearched) && !is_blank(path, *is_untouched) {
                insert_contents(&transaction, board, path, summary)?;
                ink_index::add_lines(&transaction, board, &summary.ink_lines)?;
            }
        }
        ink_index::delete_loose_lattices(&transaction)?;
        transaction.commit()
    }

    /// Returns the boards with a name that matches, then typed texts, the text of PDFs, speech and sure matches in
    /// handwriting, each with the newest board first. The other matches in handwriting come last, the likeliest first.
    pub fn search(&self, query: &Query, limit: Option<u32>) -> Result<Vec<Hit>> {
        let mut hits = self.search_texts(query, limit)?;
        let limit = limit.map_or(usize::MAX, |limit| limit as usize);
        if hits.len() < limit && !query.words().is_empty() {
            hits.extend(ink_index::search(&self.0, query)?);
            Hit::rank(&mut hits);
            hits.truncate(limit);
        }
        Ok(hits)
    }

    pub fn lattice(&self, key: Id) -> Result<Option<Lattice>> {
        ink_index::lattice(&self.0, key)
    }

    pub fn add_lattice(&self, key: Id, lattice: &Lattice) -> Result<()> {
        ink_index::add_lattice(&self.0, key, lattice)
    }

    fn search_texts(&self, query: &Query, limit: Option<u32>) -> Result<Vec<Hit>> {
        let (long, short): (Vec<_>, Vec<_>) =
            query.words().iter().cloned().partition(|word| word.chars().count() >= MIN_INDEXED_LENGTH);
        let mut conditions = vec!["instr(normalized, ?) > 0"; short.len()];
        let mut values = short;
        if !long.is_empty() {
            conditions.push("texts.id IN (SELECT rowid FROM words WHERE words MATCH ?)");
            // In quotes, no character of a word is taken for an operator.
            let quoted = long.iter().map(|word| format!("\"{}\"", word.replace('"', "\"\"")));
            values.push(Vec::from_iter(quoted).join(" "));
        }
        if values.is_empty() {
            return Ok(Vec::new());
        }
        let mut statement = self.0.prepare(&format!(
            "SELECT path, item, text, page, min_x, min_y, max_x, max_y, source, recording, seconds
             FROM texts JOIN boards ON boards.id = board
            WHERE {} ORDER BY item IS NOT NULL, source, modified DESC, texts.id LIMIT {}",
            conditions.join(" AND "),
            limit.map_or(-1, i64::from)
        ))?;
        let hit = |row: &Row| {
            Ok(Hit {
                path: path_in(row)?,
                source: Source::ALL.get(row.get::<_, u8>(8)? as usize).copied().unwrap_or(Source::Text),
                spoken: Option::zip(row.get(9)?, row.get(10)?)
                    .map(|(recording, seconds)| Spoken { recording, seconds }),
                item: row.get::<_, Option<String>>(1)?.map(Id::from),
                text: row.get(2)?,
                page: row.get(3)?,
                doubt: 0.0,
                bounds: Rect { min: dvec2(row.get(4)?, row.get(5)?), max: dvec2(row.get(6)?, row.get(7)?) },
            })
        };
        statement.query_map(rusqlite::params_from_iter(values), hit)?.collect()
    }

    /// Returns the boards in which the file with this hash has been written on, newest first.
    pub fn boards_from(&self, source: Id) -> Result<Vec<PathBuf>> {
        let mut statement = self.0.prepare_cached(
            "SELECT path FROM sources JOIN boards ON id = board WHERE hash = ? ORDER BY modified DESC",
        )?;
        statement.query_map([source.to_string()], path_in)?.collect()
    }

    pub fn thumbnail(&self, path: &Path, stamp: Stamp, style: ThumbnailStyle) -> Result<Option<Vec<u8>>> {
        let mut statement = self.0.prepare_cached(
            "SELECT png FROM thumbnails JOIN boards ON id = board
            WHERE path = ? AND size = ? AND written = ? AND is_dark = ? AND scale = ?",
        )?;
        let values = params![key_of(path), stamp.size, stamp.modified, style.is_dark, style.scale];
        statement.query_row(values, |row| row.get(0)).optional()
    }

    /// Keeps a thumbnail, unless the index knows another version of the board or none.
    pub fn set_thumbnail(&self, path: &Path, stamp: Stamp, style: ThumbnailStyle, png: &[u8]) -> Result<()> {
        let mut statement = self.0.prepare_cached(
            "INSERT OR REPLACE INTO thumbnails SELECT id, ?, ?, ? FROM boards
            WHERE path = ? AND size = ? AND written = ?",
        )?;
        statement.execute(params![
            style.is_dark,
            style.scale,
            png,
            key_of(path),
            stamp.size,
            stamp.modified
        ])?;
        Ok(())
    }
}

/// Returns whether a board is one that Inkfield made at a launch or for a new tab, and that was never used.
pub fn is_blank(path: &Path, is_untouched: bool) -> bool {
    is_untouched && crate::i18n::starts_with_message(&disk::stem_of(path), "name-untitled")
}

fn remove(connection: &Connection, path: &Path) -> Result<()> {
    connection.prepare_cached("DELETE FROM boards WHERE path = ?")?.execute([key_of(path)]).map(drop)
}

fn insert_contents(connection: &Connection, board: i64, path: &Path, summary: &Summary) -> Result<()> {
    let mut statement =
        connection.prepare_cached("INSERT INTO texts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    let mut insert =
        |item: Option<Id>, Passage { source, text, normalized, bounds, page, spoken, .. }: &Passage| {
            let [left, top, right, bottom] = bounds.edges();
            let item = item.map(String::from);
            let (recording, seconds) = spoken.map(|spoken| (spoken.recording, spoken.seconds)).unzip();
            statement.execute(params![
                board,
                normalized,
                item,
                text,
                page,
                left,
                top,
                right,
                bottom,
                *source as u8,
                recording,
                seconds
            ])
        };
    let text = disk::stem_of(path);
    let name = Passage {
        source: Source::Text,
        item: Id(0),
        normalized: search::normalize(&text),
        text,
        bounds: summary.bounds.unwrap_or(Rect::around(dvec2(0.0, 0.0), 0.0)),
        page: None,
        spoken: None,
    };
    insert(None, &name)?;
    for passage in &summary.passages {
        insert(Some(passage.item), passage)?;
    }
    for source in &summary.sources {
        connection
            .prepare_cached("INSERT INTO sources VALUES (?, ?)")?
            .execute(params![board, source.to_string()])?;
    }
    Ok(())
}

/// Returns a path as JSON, which can hold one that is not Unicode.
fn key_of(path: &Path) -> String {
    serde_json::json!(StoredPath(path.into())).to_string()
}

/// Returns the path in a row's first column.
fn path_in(row: &Row) -> Result<PathBuf> {
    let StoredPath(path) = ink_index::from_json(row.get_ref(0)?.as_str()?)?;
    Ok(path)
}
