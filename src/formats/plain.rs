//! A PDF or an image as a board.

use anyhow::{Context, Result};
use glam::DVec2;

use super::Import;
use super::builder::ImportBuilder;
use crate::media::{self, Asset};
use crate::model::{Figure, Image, Item, Page};

/// A whole PDF has this mark within this many bytes of its end.
const PDF_END: &[u8] = b"%%EOF";
const END_WITHIN: usize = 1024;

/// Locked pages to write on. Only their sizes are read now.
pub fn pdf(bytes: &[u8]) -> Result<Import> {
    let (asset, mut builder) = (Asset::new(bytes), ImportBuilder::new());
    for (asset_page, size) in media::pdf::page_sizes(&asset)?.into_iter().enumerate() {
        builder.add_page(Page { size, asset: Some(asset.clone()), asset_page, ..Page::default() })?;
    }
    if !bytes.windows(PDF_END.len()).rev().take(END_WITHIN).any(|each| each == PDF_END) {
        builder.warnings.add("kept what could be found in a PDF that is cut short");
    }
    Ok(builder.finish("pdf"))
}

pub fn image(bytes: &[u8]) -> Result<Import> {
    let (asset, mut builder) = (Asset::new(bytes), ImportBuilder::new());
    let size = media::examine(&asset).context("it is an image that cannot be decoded")?;
    let (id, image) = (builder.ids.next(), Image { size, asset: Some(asset), ..Image::default() });
    builder.add(Item::new(id, DVec2::ZERO, Figure::Image(image)));
    Ok(builder.finish("image"))
}
