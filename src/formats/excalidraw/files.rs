//! Decodes the images that a scene holds.

use rustc_hash::FxHashMap;

use crate::formats::data_url;
use crate::formats::foreign_json::{LenientValue, Object};
use crate::formats::warnings::Warnings;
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

    pub fn with(self, decoded: FxHashMap<String, Option<Asset>>) -> Self {
        Self { decoded, ..self }
    }

    /// Returns the file with this id, or warns that it has none.
    pub fn get(&mut self, id: &str, warnings: &mut Warnings) -> Option<Asset> {
        let decode = || data_url::image(self.encoded.value(id)["dataURL"].text(), warnings);
        self.decoded.entry(id.into()).or_insert_with(decode).clone()
    }
}
