//! A path in a JSON file.

use std::ffi::OsString;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "Written", into = "Written")]
pub struct StoredPath(pub PathBuf);

/// JSON has no way to write a name that is not Unicode, except as its bytes.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Written {
    Text(String),
    Raw(OsString),
}

impl From<Written> for StoredPath {
    fn from(written: Written) -> Self {
        match written {
            Written::Text(text) => Self(text.into()),
            Written::Raw(raw) => Self(raw.into()),
        }
    }
}

impl From<StoredPath> for Written {
    fn from(StoredPath(path): StoredPath) -> Self {
        path.into_os_string().into_string().map_or_else(Self::Raw, Self::Text)
    }
}
