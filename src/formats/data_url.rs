//! The images that other programs' files hold as URLs. No URL but a `data:` one is ever read.

use data_url::DataUrl;

use super::warnings::Warnings;
use crate::media::Asset;

fn decode(url: &str) -> Option<Asset> {
    Some(Asset::new(&DataUrl::process(url).ok()?.decode_to_vec().ok()?.0))
}

/// Returns the image in a `data:` URL, or warns that the image is elsewhere or damaged.
pub fn image(url: &str, warnings: &mut Warnings) -> Option<Asset> {
    let asset = decode(url);
    if asset.is_none() {
        warnings.add(if url.is_empty() || url.starts_with("data:") {
            "found no bytes for an image"
        } else {
            "left a placeholder for an image that is not in the file, and fetched nothing"
        });
    }
    asset
}
