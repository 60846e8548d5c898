//! Reads images, which Rnote stores as SVG text or as raw pixels.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;

use super::shape::centred;
use crate::formats::error::ItemError;
use crate::formats::foreign_json::LenientValue;
use crate::formats::warnings::Warnings;
use crate::media::{self, Asset, MediaError};
use crate::model::{Figure, Id, Image, Item};

/// Why a bitmap's pixels cannot be used. Each message completes "found no bytes for an image:".
#[derive(Debug, thiserror::Error)]
enum PixelError {
    #[error("it has an impossible number of pixels")]
    Count,
    #[error("they are damaged")]
    Base64,
    #[error(transparent)]
    Media(#[from] MediaError),
}

pub fn vector(id: Id, image: &Value) -> Result<Item, ItemError> {
    image_item(id, image, Some(Asset::new(image["svg_data"].text().as_bytes())))
}

pub fn bitmap(id: Id, image: &Value, warnings: &mut Warnings) -> Result<Item, ItemError> {
    let png = png_of(&image["image"])
        .inspect_err(|cause| warnings.add(format!("found no bytes for an image: {cause}")));
    image_item(id, image, png.ok().map(|png| Asset::new(&png)))
}

fn image_item(id: Id, image: &Value, asset: Option<Asset>) -> Result<Item, ItemError> {
    centred(id, &image["rectangle"], |size| Figure::Image(Image { size, asset, ..Image::default() }))
        .ok_or(ItemError::Missing("position"))
}

/// Returns a PNG of Rnote's premultiplied pixels.
fn png_of(image: &Value) -> Result<Vec<u8>, PixelError> {
    let side = |key: &str| image[key].number().unwrap_or(0.0) as u32;
    let size = [side("pixel_width"), side("pixel_height")];
    let pixels = u64::from(size[0]) * u64::from(size[1]);
    if !(1..=media::MAX_PIXELS).contains(&pixels) {
        return Err(PixelError::Count);
    }
    let mut bytes = BASE64_STANDARD.decode(image["data"].text()).map_err(|_| PixelError::Base64)?;
    let is_blue_first = image["memory_format"].text().starts_with('B');
    for pixel in bytes.as_chunks_mut::<4>().0 {
        let alpha = u32::from(pixel[3].max(1));
        for channel in &mut pixel[..3] {
            *channel = (u32::from(*channel) * 255 / alpha).min(255) as u8;
        }
        if is_blue_first {
            pixel.swap(0, 2);
        }
    }
    Ok(media::encode_png(&bytes, size)?)
}
