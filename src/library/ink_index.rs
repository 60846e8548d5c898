//! The index's tables of handwriting: what the model has said of each picture, and which lines each board has.

use std::cmp::Reverse;

use rusqlite::{Connection, OptionalExtension, Result, params};

use super::hit::Hit;
use super::stored_path::StoredPath;
use crate::model::Id;
use crate::recognition::handwriting::{InkLine, Lattice};
use crate::search::{self, Query};

/// A lattice that no line has is `loose`: it was read in a window or for a command, and its board may yet be indexed.
pub const TABLES: &str = "
    CREATE TABLE IF NOT EXISTS lattices (key TEXT PRIMARY KEY, lattice BLOB NOT NULL, loose_since INTEGER);
    CREATE INDEX IF NOT EXISTS loose_lattices ON lattices (loose_since) WHERE loose_since IS NOT NULL;
    CREATE TABLE IF NOT EXISTS ink_lines (board INTEGER NOT NULL REFERENCES boards ON DELETE CASCADE,
        key TEXT NOT NULL, page INTEGER, line TEXT NOT NULL);
    CREATE INDEX IF NOT EXISTS ink_lines_by_board ON ink_lines (board);
    CREATE INDEX IF NOT EXISTS ink_lines_by_key ON ink_lines (key);
    CREATE TRIGGER IF NOT EXISTS ink_line_added AFTER INSERT ON ink_lines BEGIN
        UPDATE lattices SET loose_since = NULL WHERE key = new.key; END;
    CREATE TRIGGER IF NOT EXISTS ink_line_removed AFTER DELETE ON ink_lines BEGIN
        UPDATE lattices SET loose_since = 0
            WHERE key = old.key AND NOT EXISTS (SELECT 1 FROM ink_lines WHERE key = old.key); END;";

pub fn lattice(connection: &Connection, key: Id) -> Result<Option<Lattice>> {
    let mut statement = connection.prepare_cached("SELECT lattice FROM lattices WHERE key = ?")?;
    Ok(statement
        .query_row([key.to_string()], |row| Ok(decode(row.get_ref(0)?.as_blob()?)))
        .optional()?
        .flatten())
}

pub fn add_lattice(connection: &Connection, key: Id, lattice: &Lattice) -> Result<()> {
    let mut statement = connection.prepare_cached(
        "INSERT INTO lattices VALUES (?1, ?2, unixepoch()) ON CONFLICT DO UPDATE SET lattice = ?2",
    )?;
    statement.execute(params![key.to_string(), lattice.encode().as_bytes()]).map(drop)
}

pub fn add_lines(connection: &Connection, board: i64, lines: &[(InkLine, Option<u32>)]) -> Result<()> {
    for (line, page) in lines {
        add_lattice(connection, line.key, &line.lattice)?;
        let mut statement = connection.prepare_cached("INSERT INTO ink_lines VALUES (?, ?, ?, ?)")?;
        statement.execute(params![board, line.key.to_string(), page, serde_json::json!(line).to_string()])?;
    }
    Ok(())
}

/// Deletes the lattices of writing that has been erased, and those that no board has claimed within a day.
pub fn delete_loose_lattices(connection: &Connection) -> Result<()> {
    connection
        .prepare_cached("DELETE FROM lattices WHERE loose_since < unixepoch('now', '-1 day')")?
        .execute([])
        .map(drop)
}

/// Returns the matches in every board, with the newest board first.
pub fn search(connection: &Connection, query: &Query) -> Result<Vec<Hit>> {
    let mut lattices =
        connection.prepare_cached("SELECT key, lattice FROM lattices WHERE loose_since IS NULL")?;
    let mut lines = connection.prepare_cached(
        "SELECT path, page, line, modified, ink_lines.rowid
        FROM ink_lines JOIN boards ON id = board WHERE key = ?",
    )?;
    let mut hits = Vec::new();
    let mut rows = lattices.query([])?;
    while let Some(row) = rows.next()? {
        let lattice = decode(row.get_ref(1)?.as_blob()?).unwrap_or_default();
        let matches = search::spot_query(&lattice, query);
        if matches.is_empty() {
            continue;
        }
        let mut rows = lines.query([row.get_ref(0)?.as_str()?])?;
        while let Some(row) = rows.next()? {
            let StoredPath(path) = from_json(row.get_ref(0)?.as_str()?)?;
            let line = InkLine { lattice: lattice.clone(), ..from_json(row.get_ref(2)?.as_str()?)? };
            let page = row.get(1)?;
            let order = (Reverse(row.get::<_, i64>(3)?), row.get::<_, i64>(4)?);
            hits.extend(
                matches.iter().map(|spots| (order, Hit::in_ink(&path, &line, page, line.match_of(spots)))),
            );
        }
    }
    hits.sort_by_key(|(order, _)| *order);
    Ok(hits.into_iter().map(|(_, hit)| hit).collect())
}

fn decode(bytes: &[u8]) -> Option<Lattice> {
    Lattice::decode(str::from_utf8(bytes).ok()?)
}

pub fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| rusqlite::types::FromSqlError::other(error).into())
}
