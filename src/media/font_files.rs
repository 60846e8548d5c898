//! The files of the system's fonts, for the libraries that draw text without Skia.

use std::sync::Arc;

use skia_safe::Typeface;
use xxhash_rust::xxh3::xxh3_128;

use super::MediaError;
use super::cache::Cache;

/// A font's bytes, and the index of the face in them.
pub type FontFile = (Arc<dyn AsRef<[u8]> + Send + Sync>, u32);

static FILES: Cache<FontFile> = Cache::new(64 << 20);

pub fn read_file(typeface: Typeface) -> Option<FontFile> {
    let style = typeface.font_style();
    let key = (xxh3_128(typeface.family_name().as_bytes()), [*style.weight() as u32, style.slant() as u32]);
    let read = || {
        let (bytes, index) = typeface.to_font_data().ok_or(MediaError::UnreadableFont)?;
        let length = bytes.len();
        // The high bits choose an instance of a variable font, which those libraries do not understand.
        Ok(((Arc::new(bytes) as _, index as u32 & 0xffff), length))
    };
    FILES.get(key, read).ok()
}
