//! The `blobs` table, which holds each image and PDF once, under the hash of its bytes.

use std::collections::hash_map::Entry;

use rusqlite::{Connection, OptionalExtension, params};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::error::{Damage, Result};
use super::thumbnails;
use crate::media::{Asset, AssetId};

/// Adds an asset unless the file has it. Its bytes are read only then, so moving a photo is cheap.
pub fn insert(connection: &Connection, asset: &Asset) -> Result<()> {
    if !connection.prepare_cached("SELECT 1 FROM blobs WHERE id = ?")?.exists([asset.id().0])? {
        let bytes = asset.bytes()?;
        let mut insert = connection.prepare_cached("INSERT INTO blobs VALUES (?, ?, ?)")?;
        insert.execute(params![asset.id().0, xxh3_64(&bytes) as i64, &*bytes])?;
        thumbnails::insert(connection, asset)?;
    }
    Ok(())
}

/// The assets that have been read so far.
#[derive(Clone, Debug, Default)]
pub struct Assets {
    by_id: FxHashMap<AssetId, Asset>,
    /// A photo's thumbnail is read in place of the photo.
    prefers_thumbnails: bool,
}

impl Assets {
    /// Returns assets that are quick to read, and good only for showing.
    pub fn thumbnails() -> Self {
        Self { prefers_thumbnails: true, ..Self::default() }
    }

    /// Returns an asset, and reads it if this is its first use. Only the quick checksum is verified.
    pub fn load(&mut self, connection: &Connection, id: AssetId) -> Result<Asset> {
        if let Entry::Vacant(slot) = self.by_id.entry(id) {
            let thumbnail = thumbnails::read(connection, id);
            if let Some(thumbnail) = thumbnail.as_ref().filter(|_| self.prefers_thumbnails) {
                return Ok(slot.insert(thumbnail.clone()).clone());
            }
            let mut select = connection.prepare_cached("SELECT checksum, data FROM blobs WHERE id = ?")?;
            let row = select.query_row([id.0], |row| <(i64, Vec<u8>)>::try_from(row)).optional()?;
            let (checksum, bytes) = row.ok_or(Damage::MissingBlob)?;
            if checksum != xxh3_64(&bytes) as i64 {
                return Err(Damage::BlobChecksum.into());
            }
            let asset = slot.insert(Asset::with_id(&bytes, id));
            if let Some(thumbnail) = thumbnail {
                asset.set_thumbnail(thumbnail);
            }
        }
        self.get(id)
    }

    pub fn get(&self, id: AssetId) -> Result<Asset> {
        Ok(self.by_id.get(&id).cloned().ok_or(Damage::MissingBlob)?)
    }
}

/// Checks that every blob has the id that its bytes give it.
pub fn verify(connection: &Connection) -> Result<()> {
    super::sql::each_row(connection, "SELECT id, data FROM blobs", |row| {
        let is_genuine = AssetId(row.get(0)?) == AssetId::of(row.get_ref(1)?.as_blob()?);
        if is_genuine { Ok(()) } else { Err(Damage::BlobChecksum.into()) }
    })
}
