//! The `log` table, which has a row for every change that was ever made.

use std::ops::Range;
use std::sync::Arc;

use rusqlite::types::ValueRef;
use rusqlite::{Connection, Row, params_from_iter};
use rustc_hash::FxHashMap;

use super::blobs::{self, Assets};
use super::delta::{DeltaEncoder, EncodedDelta};
use super::error::{Damage, Result, StoreError};
use super::sql::{checked_values, checksum};
use crate::history::{Cause, Direction, Entry};
use crate::media::AssetId;
use crate::model::{Id, Item, Layers, Origin};

const CAUSES: [(Cause, &str); 3] =
    [(Cause::Edit, "edit"), (Cause::Step(Direction::Undo), "undo"), (Cause::Step(Direction::Redo), "redo")];

/// An entry whose change is still encoded.
#[derive(Clone, Debug)]
pub struct LogRow {
    pub number: u64,
    pub time: i64,
    origin: Origin,
    cause: Cause,
    below: Option<u64>,
    /// The assets that the delta names.
    blobs: Vec<AssetId>,
    delta: EncodedDelta,
}

impl LogRow {
    fn parse(row: &Row) -> Result<Self> {
        let [number, time, origin, cause, below, blobs, json, data, _] =
            checked_values(row)?.ok_or(Damage::MalformedEntry)?;
        let cause = cause.as_str()?;
        Ok(Self {
            number: number.as_i64()? as u64,
            time: time.as_i64()?,
            origin: Origin(origin.as_i64()? as u64),
            cause: CAUSES.iter().find(|(_, name)| *name == cause).map_or(Cause::Edit, |(cause, _)| *cause),
            below: below.as_i64_or_null()?.map(|number| number as u64),
            blobs: blobs.as_blob()?.as_chunks().0.iter().copied().map(AssetId).collect(),
            delta: EncodedDelta { json: json.as_blob()?.into(), data: data.as_blob()?.into() },
        })
    }

    fn insert(&self, connection: &Connection) -> Result<()> {
        let cause = CAUSES.iter().find(|(cause, _)| *cause == self.cause).map_or("", |(_, name)| name);
        let blobs: Vec<u8> = self.blobs.iter().flat_map(|id| id.0).collect();
        let values = [
            ValueRef::Integer(self.number as i64),
            ValueRef::Integer(self.time),
            ValueRef::Integer(self.origin.0 as i64),
            ValueRef::Text(cause.as_bytes()),
            self.below.map_or(ValueRef::Null, |number| ValueRef::Integer(number as i64)),
            ValueRef::Blob(&blobs),
            ValueRef::Blob(&self.delta.json),
            ValueRef::Blob(&self.delta.data),
        ];
        let checksum = ValueRef::Integer(checksum(&values));
        let mut insert =
            connection.prepare_cached("INSERT OR REPLACE INTO log VALUES (?,?,?,?,?,?,?,?,?)")?;
        insert.execute(params_from_iter(values.into_iter().chain([checksum])))?;
        Ok(())
    }
}

/// Adds an entry to the log, with the assets that undoing it needs.
pub fn insert_entry(connection: &Connection, encoder: &mut DeltaEncoder, entry: &Entry) -> Result<()> {
    let Entry { number, time, origin, cause, below, ref change } = *entry;
    let assets: FxHashMap<_, _> =
        change.removed.iter().filter_map(|item| item.asset()).map(|asset| (asset.id(), asset)).collect();
    for asset in assets.values() {
        blobs::insert(connection, asset)?;
    }
    let blobs = assets.into_keys().collect();
    LogRow { number, time, origin, cause, below, blobs, delta: encoder.encode(change)? }.insert(connection)
}

/// Rows of the log with consecutive numbers, and the assets that they need.
#[derive(Clone, Debug, Default)]
pub struct LogRows {
    /// The newest comes first.
    pub rows: Vec<LogRow>,
    assets: Assets,
}

impl LogRows {
    /// Reads `numbers` from the newest down, until the rows exceed `max_bytes`. It stops short at a row
    /// that is missing or damaged, since no earlier one can be decoded without it.
    pub fn read(connection: &Connection, numbers: Range<u64>, max_bytes: usize) -> Result<Self> {
        let mut select =
            connection.prepare("SELECT * FROM log WHERE number >= ? AND number < ? ORDER BY number DESC")?;
        let mut rows = select.query([numbers.start, numbers.end].map(|number| number as i64))?;
        let mut read = Self::default();
        let mut bytes = 0;
        for number in numbers.rev() {
            let row =
                rows.next().map_err(StoreError::from).and_then(|row| read.parse(connection, row, number));
            match row.map_err(StoreError::while_reading) {
                Ok(row) => {
                    bytes += size_of::<LogRow>() + row.delta.json.len() + row.delta.data.len();
                    // An asset may be large, so a bounded read goes no further than the first that has one.
                    bytes += row.blobs.len().min(1) << 20;
                    read.rows.push(row);
                }
                Err(StoreError::Damaged(cause)) => {
                    log::warn!("the history cannot be read back past entry {number}: {cause}");
                    break;
                }
                Err(error) => return Err(error),
            }
            if bytes > max_bytes {
                break;
            }
        }
        Ok(read)
    }

    /// Returns a copy of the rows with these numbers, if it has the newest of them.
    pub fn slice(&self, numbers: Range<u64>) -> Self {
        let newest =
            numbers.end.checked_sub(1).and_then(|number| self.index_of(number)).unwrap_or(self.rows.len());
        let rows =
            self.rows[newest..].iter().take_while(|row| row.number >= numbers.start).cloned().collect();
        Self { rows, assets: self.assets.clone() }
    }

    pub fn get(&self, number: u64) -> Option<&LogRow> {
        Some(&self.rows[self.index_of(number)?])
    }

    /// Decodes one of its rows, given the items and the layers as that entry left them.
    pub fn decode<'a>(
        &self,
        row: &LogRow,
        item_after: impl Fn(Id) -> Option<&'a Arc<Item>>,
        layers_after: &Layers,
    ) -> Result<Entry> {
        let LogRow { number, time, origin, cause, below, .. } = *row;
        let change =
            row.delta.decode(&self.assets, item_after, layers_after).map_err(StoreError::while_reading)?;
        Ok(Entry { number, time, origin, cause, below, change: Arc::new(change) })
    }

    /// Copies the rows and their assets into another file.
    pub fn insert(&self, connection: &Connection) -> Result<()> {
        for row in self.rows.iter().rev() {
            for &id in &row.blobs {
                blobs::insert(connection, &self.assets.get(id)?)?;
            }
            row.insert(connection)?;
        }
        Ok(())
    }

    fn index_of(&self, number: u64) -> Option<usize> {
        usize::try_from(self.rows.first()?.number.checked_sub(number)?)
            .ok()
            .filter(|&index| index < self.rows.len())
    }

    fn parse(&mut self, connection: &Connection, row: Option<&Row>, number: u64) -> Result<LogRow> {
        let row = row
            .map(LogRow::parse)
            .transpose()?
            .filter(|row| row.number == number)
            .ok_or(Damage::HistoryGap)?;
        for &id in &row.blobs {
            self.assets.load(connection, id)?;
        }
        Ok(row)
    }
}
