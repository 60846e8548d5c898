//! Imports a PDF or an image as a board.

use glam::DVec2;

use super::builder::ImportBuilder;
use super::warnings::ONLY_PAGES_COPIED;
use super::{Import, ReadError};
use crate::media::{self, Asset};
use crate::model::{Figure, Image, Item, Page};

/// A complete PDF has this marker within `MAX_END_DISTANCE` bytes of its end.
const PDF_END: &[u8] = b"%%EOF";
const MAX_END_DISTANCE: usize = 1024;

/// Returns a board of locked pages to write on. Only the pages' sizes are read now.
pub fn pdf(bytes: &[u8]) -> Result<Import, ReadError> {
    let asset = Asset::new(bytes);
    let mut builder = ImportBuilder::new();
    for (asset_page, size) in media::pdf::page_sizes(&asset)?.into_iter().enumerate() {
        builder.add_page(Page { size, asset: Some(asset.clone()), asset_page, ..Page::default() })?;
    }
    if !bytes.windows(PDF_END.len()).rev().take(MAX_END_DISTANCE).any(|window| window == PDF_END) {
        builder.warnings.add("kept what could be found in a PDF that is cut short");
    }
    Ok(builder.finish("pdf"))
}

/// Returns a board of the pages of a PDF that needs a password. The board holds a decrypted copy, so that it
/// opens again without one.
pub fn protected_pdf(bytes: Vec<u8>, password: &str) -> Result<Import, ReadError> {
    let (decrypted, is_complete) = media::pdf::decrypt(bytes, password)?;
    let mut import = pdf(&decrypted)?;
    if !is_complete {
        import.warnings.push(ONLY_PAGES_COPIED.into());
    }
    Ok(import)
}

/// Returns a board that holds the image at its natural size.
pub fn image(bytes: &[u8]) -> Result<Import, ReadError> {
    let asset = Asset::new(bytes);
    let mut builder = ImportBuilder::new();
    let size = media::examine(&asset).map_err(ReadError::UndecodableImage)?;
    let id = builder.ids.next();
    let image = Image { size, asset: Some(asset), ..Image::default() };
    builder.add(Item::new(id, DVec2::ZERO, Figure::Image(image)));
    Ok(builder.finish("image"))
}
