//! The `thumbnails` table, which lets a board of photos be shown without reading or decoding them. It is
//! disposable: a row that is missing or damaged is ignored. A row cannot be stale, since its key is the
//! hash of the photo.

use rusqlite::{Connection, params};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::error::Result;
use crate::media::{Asset, AssetId};

/// A file has this table only once it has a thumbnail.
const TABLE: &str = "CREATE TABLE IF NOT EXISTS thumbnails
    (blob BLOB PRIMARY KEY NOT NULL, checksum INTEGER NOT NULL, data BLOB NOT NULL)";

/// Stores an asset's thumbnail, if it has one.
pub fn insert(connection: &Connection, asset: &Asset) -> Result<()> {
    if let Some(thumbnail) = asset.thumbnail() {
        let png = thumbnail.bytes()?;
        connection.execute(TABLE, [])?;
        let mut insert = connection.prepare_cached("INSERT OR REPLACE INTO thumbnails VALUES (?, ?, ?)")?;
        insert.execute(params![asset.id().0, checksum(asset.id(), &png), &*png])?;
    }
    Ok(())
}

/// Returns the thumbnail of the blob with this id.
pub fn read(connection: &Connection, id: AssetId) -> Option<Asset> {
    let mut select =
        connection.prepare_cached("SELECT checksum, data FROM thumbnails WHERE blob = ?").ok()?;
    let (stored, png) = select.query_row([id.0], |row| <(i64, Vec<u8>)>::try_from(row)).ok()?;
    (stored == checksum(id, &png)).then(|| Asset::new(&png))
}

/// The blob's id is part of the checksum, so that damage cannot give one photo another's thumbnail.
fn checksum(id: AssetId, png: &[u8]) -> i64 {
    xxh3_64_with_seed(png, u64::from_le_bytes(id.0.as_chunks().0[0])) as i64
}
