//! The `recordings` and `recording_parts` tables. A file has them only once it has a recording.

use rusqlite::types::ValueRef;
use rusqlite::{Connection, Row, params, params_from_iter};

use super::error::{Damage, Result};
use super::rows::id_from;
use super::sql::{checked_values, checksum, each_row};
use crate::media::{Asset, AssetId};
use crate::model::Id;
use crate::recording::{Details, Part, Recording};

const TABLES: &str = "
    CREATE TABLE IF NOT EXISTS recordings (id BLOB PRIMARY KEY NOT NULL, details TEXT NOT NULL,
        checksum INTEGER NOT NULL);
    CREATE TABLE IF NOT EXISTS recording_parts (recording BLOB NOT NULL, number INTEGER NOT NULL,
        packet_count INTEGER NOT NULL, hash BLOB NOT NULL, data BLOB NOT NULL, checksum INTEGER NOT NULL,
        PRIMARY KEY (recording, number))";

/// A change to a board's recordings. These are not in the log.
#[derive(Clone, Debug)]
pub enum RecordingEdit {
    /// Adds a recording, or changes its details.
    SetDetails(Id, Details),
    /// Adds the part with this index, or replaces it with a longer one.
    SetPart(Id, usize, Part),
    Delete(Id),
}

impl RecordingEdit {
    /// Returns the edits that add a whole recording.
    pub(super) fn adding(Recording { id, details, parts }: &Recording) -> impl Iterator<Item = Self> {
        let parts = parts.iter().enumerate().map(|(index, part)| Self::SetPart(*id, index, part.clone()));
        std::iter::once(Self::SetDetails(*id, details.clone())).chain(parts)
    }

    /// Returns whether writing this makes it needless to write `earlier`.
    pub(super) fn supersedes(&self, earlier: &Self) -> bool {
        matches!((self, earlier), (Self::SetPart(a, i, _), Self::SetPart(b, j, _)) if (a, i) == (b, j))
    }

    pub fn apply(&self, recordings: &mut Vec<Recording>) {
        let (Self::SetDetails(id, _) | Self::SetPart(id, ..) | Self::Delete(id)) = *self;
        match (self, recordings.iter_mut().find(|recording| recording.id == id)) {
            (Self::SetDetails(_, details), Some(recording)) => recording.details = details.clone(),
            (Self::SetDetails(_, details), None) => {
                recordings.push(Recording { id, details: details.clone(), parts: Vec::new() })
            }
            (Self::SetPart(_, index, part), Some(recording)) => {
                recording.parts.truncate(*index);
                recording.parts.push(part.clone());
            }
            (Self::SetPart(..), None) => {}
            (Self::Delete(_), _) => recordings.retain(|recording| recording.id != id),
        }
    }

    pub(super) fn write(&self, connection: &Connection) -> Result<()> {
        connection.execute_batch(TABLES)?;
        // What was said must not stay in the file's free pages, where deleting the recording would not reach it.
        connection.pragma_update(None, "secure_delete", true)?;
        let outcome = self.write_rows(connection);
        connection.pragma_update(None, "secure_delete", false)?;
        outcome
    }

    fn write_rows(&self, connection: &Connection) -> Result<()> {
        match self {
            Self::SetDetails(id, details) => insert(
                connection,
                "INSERT INTO recordings VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET details = ?2, checksum = ?3",
                &[ValueRef::Blob(&id.0.to_be_bytes()), ValueRef::Text(&serde_json::to_vec(details)?)],
            ),
            Self::SetPart(id, index, Part { packet_count, data }) => insert(
                connection,
                "INSERT OR REPLACE INTO recording_parts VALUES (?, ?, ?, ?, ?, ?)",
                &[
                    ValueRef::Blob(&id.0.to_be_bytes()),
                    ValueRef::Integer(*index as i64),
                    ValueRef::Integer((*packet_count).into()),
                    ValueRef::Blob(&data.id().0),
                    ValueRef::Blob(&data.bytes()?),
                ],
            ),
            Self::Delete(id) => {
                connection.execute("DELETE FROM recordings WHERE id = ?", params![id.0.to_be_bytes()])?;
                connection.execute(
                    "DELETE FROM recording_parts WHERE recording = ?",
                    params![id.0.to_be_bytes()],
                )?;
                Ok(())
            }
        }
    }
}

/// Adds the file's recordings to `recordings`, oldest first. After an error it has those that came before the damage.
pub fn read(connection: &Connection, recordings: &mut Vec<Recording>) -> Result<()> {
    if !connection.table_exists(None, "recordings")? {
        return Ok(());
    }
    each_row(connection, "SELECT * FROM recordings ORDER BY rowid", |row| {
        let [id, details, _] = checked_values(row)?.ok_or(Damage::MalformedRecording)?;
        let details = serde_json::from_str(details.as_str()?)?;
        recordings.push(Recording { id: id_from(id)?, details, parts: Vec::new() });
        Ok(())
    })?;
    let mut select =
        connection.prepare("SELECT * FROM recording_parts WHERE recording = ? ORDER BY number")?;
    let read_parts = |Recording { id, parts, .. }: &mut Recording| {
        let mut rows = select.query([id.0.to_be_bytes()])?;
        while let Some(row) = rows.next()? {
            parts.push(part_in(row, parts.len())?);
        }
        Ok(())
    };
    let outcomes: Vec<Result<()>> = recordings.iter_mut().map(read_parts).collect();
    outcomes.into_iter().collect()
}

fn part_in(row: &Row, index: usize) -> Result<Part> {
    let [_, number, packet_count, hash, data, _] = checked_values(row)?.ok_or(Damage::MalformedRecording)?;
    if number.as_i64()? != index as i64 {
        return Err(Damage::MalformedRecording.into());
    }
    let data = Asset::with_id(data.as_blob()?, AssetId(hash.as_blob()?.try_into()?));
    Ok(Part { packet_count: packet_count.as_i64()?.try_into().map_err(Damage::malformed)?, data })
}

fn insert(connection: &Connection, statement: &str, values: &[ValueRef]) -> Result<()> {
    let row = values.iter().copied().chain([ValueRef::Integer(checksum(values))]);
    connection.prepare_cached(statement)?.execute(params_from_iter(row))?;
    Ok(())
}
