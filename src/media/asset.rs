//! The original bytes of an image or a PDF.
//!
//! Large assets are kept in an unnamed temporary file, so that a board of photos does not fill the memory
//! and loses nothing if its own file is deleted.

use std::borrow::Cow;
use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use sha2::{Digest, Sha256};

use super::Format;
use crate::disk;

const MAX_MEMORY_BYTES: usize = 64 << 10;
/// A temporary file is deleted with its last asset, so starting a new file at this size lets space be freed.
const MAX_FILE_BYTES: u64 = 256 << 20;

static NEWEST_FILE: Mutex<Weak<Mutex<File>>> = Mutex::new(Weak::new());

/// The SHA-256 hash of an asset's bytes. Nobody can make other bytes that have the same id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct AssetId(#[serde(with = "hex")] pub [u8; 32]);

impl AssetId {
    pub fn of(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }
}

/// An immutable file that is cheap to clone. Two assets are equal if their bytes are.
#[derive(Clone)]
pub struct Asset(Arc<Inner>);

struct Inner {
    id: AssetId,
    format: Format,
    length: usize,
    storage: Storage,
    thumbnail: OnceLock<Asset>,
}

enum Storage {
    Memory(Vec<u8>),
    /// A shared temporary file, and the offset of the bytes in it.
    Disk(Arc<Mutex<File>>, u64),
}

impl Asset {
    pub fn new(bytes: &[u8]) -> Self {
        Self::with_id(bytes, AssetId::of(bytes))
    }

    /// Makes an asset whose id is known already, which saves hashing it.
    pub fn with_id(bytes: &[u8], id: AssetId) -> Self {
        let on_disk = (bytes.len() > MAX_MEMORY_BYTES).then(|| store_on_disk(bytes).ok()).flatten();
        let storage = on_disk.unwrap_or_else(|| Storage::Memory(bytes.to_vec()));
        Self(Arc::new(Inner {
            id,
            format: Format::of(bytes),
            length: bytes.len(),
            storage,
            thumbnail: OnceLock::new(),
        }))
    }

    /// Decodes an asset from base64, ignoring white space and padding.
    pub fn from_base64(text: &str) -> Result<Self, base64::DecodeError> {
        let digits: Vec<u8> =
            text.bytes().filter(|byte| !byte.is_ascii_whitespace() && *byte != b'=').collect();
        Ok(Self::new(&base64::prelude::BASE64_STANDARD_NO_PAD.decode(digits)?))
    }

    pub fn to_base64(&self) -> io::Result<String> {
        Ok(BASE64_STANDARD.encode(self.bytes()?))
    }

    pub fn id(&self) -> AssetId {
        self.0.id
    }

    /// Returns the first half of its id, as a key for caches and a name in exported files.
    pub fn hash(&self) -> u128 {
        u128::from_be_bytes(self.0.id.0.as_chunks().0[0])
    }

    pub fn format(&self) -> Format {
        self.0.format
    }

    pub fn len(&self) -> usize {
        self.0.length
    }

    /// Returns a small PNG of the picture, if one has been made or read.
    pub fn thumbnail(&self) -> Option<&Self> {
        self.0.thumbnail.get()
    }

    pub fn set_thumbnail(&self, thumbnail: Self) {
        self.0.thumbnail.get_or_init(|| thumbnail);
    }

    pub fn bytes(&self) -> io::Result<Cow<'_, [u8]>> {
        match &self.0.storage {
            Storage::Memory(bytes) => Ok(bytes.into()),
            Storage::Disk(file, start) => {
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                let mut bytes = vec![0; self.len()];
                file.seek(SeekFrom::Start(*start))?;
                file.read_exact(&mut bytes)?;
                Ok(bytes.into())
            }
        }
    }
}

fn store_on_disk(bytes: &[u8]) -> io::Result<Storage> {
    let mut newest = NEWEST_FILE.lock().unwrap_or_else(PoisonError::into_inner);
    let create = || disk::overflow_file().map(|file| Arc::new(Mutex::new(file)));
    let shared = newest.upgrade().map_or_else(create, Ok)?;
    let mut file = shared.lock().unwrap_or_else(PoisonError::into_inner);
    let start = file.seek(SeekFrom::End(0))?;
    file.write_all(bytes)?;
    *newest = if start < MAX_FILE_BYTES { Arc::downgrade(&shared) } else { Weak::new() };
    Ok(Storage::Disk(shared.clone(), start))
}

impl PartialEq for Asset {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl fmt::Debug for Asset {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Asset({:032x})", self.hash())
    }
}

impl Serialize for Asset {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_base64().map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Asset {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_base64(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_assets_come_back_from_the_disk_whole() {
        let contents = [1, 2, 3].map(|fill| vec![fill; 100_000 * usize::from(fill)]);
        let assets = contents.each_ref().map(|bytes| Asset::new(bytes));
        for (asset, bytes) in assets.iter().zip(&contents) {
            assert!(matches!(asset.0.storage, Storage::Disk(..)));
            assert_eq!(asset.bytes().unwrap(), &bytes[..]);
        }
    }
}
