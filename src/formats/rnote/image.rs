//! Images, which Rnote keeps as SVG text or as raw pixels.

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;

use super::shape::centred;
use crate::formats::foreign_json::Loose;
use crate::formats::warnings::Warnings;
use crate::media::{self, Asset};
use crate::model::{Figure, Id, Image, Item};

pub fn vector(id: Id, image: &Value) -> Result<Item> {
    placed(id, image, Some(Asset::new(image["svg_data"].text().as_bytes())))
}

pub fn bitmap(id: Id, image: &Value, warnings: &mut Warnings) -> Result<Item> {
    let png = png_of(&image["image"])
        .inspect_err(|cause| warnings.add(format!("found no bytes for an image: {cause}")));
    placed(id, image, png.ok().map(|png| Asset::new(&png)))
}

fn placed(id: Id, image: &Value, asset: Option<Asset>) -> Result<Item> {
    centred(id, &image["rectangle"], |size| Figure::Image(Image { size, asset, ..Image::default() }))
        .context("no position")
}

fn png_of(image: &Value) -> Result<Vec<u8>> {
    let side = |key: &str| image[key].number().unwrap_or(0.0) as u32;
    let size = [side("pixel_width"), side("pixel_height")];
    let pixels = u64::from(size[0]) * u64::from(size[1]);
    ensure!((1..=media::MAX_PIXELS).contains(&pixels), "it has an impossible number of pixels");
    let mut bytes = BASE64_STANDARD.decode(image["data"].text()).ok().context("they are damaged")?;
    let is_blue_first = image["memory_format"].text().starts_with('B');
    for pixel in bytes.as_chunks_mut::<4>().0 {
        let alpha = u32::from(pixel[3].max(1));
        pixel[..3]
            .iter_mut()
            .for_each(|channel| *channel = (u32::from(*channel) * 255 / alpha).min(255) as u8);
        if is_blue_first {
            pixel.swap(0, 2);
        }
    }
    media::encode_png(&bytes, size)
}
