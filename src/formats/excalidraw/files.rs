//! Decodes the images that a scene holds.

use rustc_hash::FxHashMap;

use crate::formats::foreign_json::{LenientValue, Object};
use crate::media::Asset;

/// Decodes each file once, however many elements show it.
pub struct Files<'a> {
    encoded: Object<'a>,
    decoded: FxHashMap<String, Option<Asset>>,
}

impl<'a> Files<'a> {
    pub fn of(document: &Object<'a>) -> Self {
        Self { encoded: document.object("files").unwrap_or_default(), decoded: FxHashMap::default() }
    }

    /// Returns the file with this id. Only `data:` URLs are read, and no other URL is followed.
    pub fn get(&mut self, id: &str) -> Option<Asset> {
        let decode = || {
            let file = self.encoded.value(id);
            Asset::from_base64(file["dataURL"].text().strip_prefix("data:")?.split_once(";base64,")?.1).ok()
        };
        self.decoded.entry(id.into()).or_insert_with(decode).clone()
    }
}
