//! The bytes of a scene's images.

use rustc_hash::FxHashMap;

use crate::formats::foreign_json::{Loose, Object};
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

    /// An address that does not hold its own data is never followed.
    pub fn get(&mut self, id: &str) -> Option<Asset> {
        let decode = || {
            let file = self.encoded.value(id);
            Asset::from_base64(file["dataURL"].text().strip_prefix("data:")?.split_once(";base64,")?.1).ok()
        };
        self.decoded.entry(id.into()).or_insert_with(decode).clone()
    }
}
