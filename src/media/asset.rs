//! The original bytes of an image or a PDF.
//!
//! Large ones wait in a nameless temporary file, so that a board of photos does not fill the memory
//! and still loses nothing if its own file is taken away.

use std::borrow::Cow;
use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Format;

const MAX_KEPT_IN_MEMORY: usize = 64 << 10;
/// A file goes when the last asset in it does, so starting new ones is what gives the room back.
const FILE_BYTES: u64 = 256 << 20;

static NEWEST_FILE: Mutex<Weak<Mutex<File>>> = Mutex::new(Weak::new());

/// Immutable and cheap to copy. Two are equal if their bytes are.
#[derive(Clone)]
pub struct Asset(Arc<Inner>);

struct Inner {
    hash: u128,
    format: Format,
    length: usize,
    home: Home,
}

enum Home {
    Memory(Vec<u8>),
    Disk(Arc<Mutex<File>>, u64),
}

impl Asset {
    pub fn new(bytes: &[u8]) -> Self {
        let on_disk = (bytes.len() > MAX_KEPT_IN_MEMORY).then(|| put_on_disk(bytes).ok()).flatten();
        let home = on_disk.unwrap_or_else(|| Home::Memory(bytes.to_vec()));
        Self(Arc::new(Inner {
            hash: xxhash_rust::xxh3::xxh3_128(bytes),
            format: Format::of(bytes),
            length: bytes.len(),
            home,
        }))
    }

    /// White space is ignored.
    pub fn from_base64(text: &str) -> Result<Self, base64::DecodeError> {
        let digits: Vec<u8> =
            text.bytes().filter(|byte| !byte.is_ascii_whitespace() && *byte != b'=').collect();
        Ok(Self::new(&base64::prelude::BASE64_STANDARD_NO_PAD.decode(digits)?))
    }

    pub fn to_base64(&self) -> io::Result<String> {
        Ok(BASE64_STANDARD.encode(self.bytes()?))
    }

    /// XXH3-128 of the bytes.
    pub fn hash(&self) -> u128 {
        self.0.hash
    }

    pub fn format(&self) -> Format {
        self.0.format
    }

    pub fn len(&self) -> usize {
        self.0.length
    }

    pub fn bytes(&self) -> io::Result<Cow<'_, [u8]>> {
        match &self.0.home {
            Home::Memory(bytes) => Ok(bytes.into()),
            Home::Disk(file, start) => {
                let (mut file, mut bytes) =
                    (file.lock().unwrap_or_else(PoisonError::into_inner), vec![0; self.len()]);
                file.seek(SeekFrom::Start(*start))?;
                file.read_exact(&mut bytes)?;
                Ok(bytes.into())
            }
        }
    }
}

fn put_on_disk(bytes: &[u8]) -> io::Result<Home> {
    let mut newest = NEWEST_FILE.lock().unwrap_or_else(PoisonError::into_inner);
    // `/tmp` is often memory itself.
    let create = || tempfile::tempfile_in("/var/tmp").or_else(|_| tempfile::tempfile());
    let shared = newest.upgrade().map_or_else(|| create().map(|file| Arc::new(Mutex::new(file))), Ok)?;
    let mut file = shared.lock().unwrap_or_else(PoisonError::into_inner);
    let start = file.seek(SeekFrom::End(0))?;
    file.write_all(bytes)?;
    *newest = if start < FILE_BYTES { Arc::downgrade(&shared) } else { Weak::new() };
    Ok(Home::Disk(shared.clone(), start))
}

impl PartialEq for Asset {
    fn eq(&self, other: &Self) -> bool {
        self.hash() == other.hash()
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
            assert!(matches!(asset.0.home, Home::Disk(..)));
            assert_eq!(asset.bytes().unwrap(), &bytes[..]);
        }
    }
}
