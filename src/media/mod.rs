//! Images, SVG and PDF pages: their bytes, and their pixels at the size that is needed.

mod asset;
mod bitmap;
mod cache;
mod error;
mod font_files;
mod format;
pub mod pdf;
mod skia;
mod svg;
mod xml;

use glam::DVec2;
use skia_safe::{Canvas, Paint};

use skia::draw_image;

pub use asset::{Asset, AssetId};
pub use bitmap::{MAX_PIXELS, encode_png, make_thumbnail};
pub use cache::catch_panic;
pub use error::MediaError;
pub use format::Format;

pub use xml::declared_encoding;

/// The size of the largest file that is accepted as an image or a PDF.
pub const MAX_BYTES: u64 = 512 << 20;
/// The usual extensions of images, for file dialogs.
pub const EXTENSIONS: [&str; 7] = ["png", "jpg", "jpeg", "webp", "gif", "bmp", "svg"];

/// Decoded pixels are kept up to this size even when they are not in use. It is two pages of a PDF.
const KEPT_DECODED_BYTES: usize = 16 << 20;

/// Frees the decoded pixels that have not been used since the last call or, with `all`, whether used or not.
pub fn trim_caches(all: bool) {
    bitmap::DECODED.trim(KEPT_DECODED_BYTES, all);
}

/// Refuses an image or a PDF of more than `MAX_BYTES`.
pub fn check_size(bytes: u64) -> Result<(), MediaError> {
    if bytes > MAX_BYTES {
        return Err(MediaError::TooLarge { max_bytes: MAX_BYTES });
    }
    Ok(())
}

/// Returns the natural size of an image or of a PDF's first page, in board units. Fails if it cannot be
/// decoded.
pub fn examine(asset: &Asset) -> Result<DVec2, MediaError> {
    check_size(asset.len() as u64)?;
    match asset.format() {
        Format::Bitmap(_) => bitmap::examine(asset),
        Format::Svg => Ok(svg::drawing(asset)?.size),
        Format::Pdf => Ok(pdf::page_sizes(asset)?[0]),
        Format::Unknown => Err(MediaError::UnknownFormat),
    }
}

/// The kind of output that a canvas produces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Medium {
    Pixels,
    /// Pixels, in which the pages of a PDF are shown dark.
    DarkPixels,
    /// An SVG or PDF file, which may be enlarged later.
    Vectors,
}

/// Draws an image, or that `page` of a PDF, over the unit square. It may have to decode, so it is
/// never called while a frame waits.
pub fn paint(
    canvas: &Canvas,
    asset: &Asset,
    page: usize,
    opacity: u8,
    medium: Medium,
) -> Result<(), MediaError> {
    let matrix = canvas.local_to_device_as_3x3();
    let side = |x: f32, y: f32| f64::from(x).hypot(y.into());
    let pixels = DVec2::new(side(matrix.scale_x(), matrix.skew_y()), side(matrix.skew_x(), matrix.scale_y()));
    let mut paint = Paint::default();
    paint.set_anti_alias(true).set_alpha(opacity);
    match (asset.format(), medium) {
        (Format::Svg, _) => svg::drawing(asset)?.paint(canvas, opacity),
        (Format::Pdf, Medium::Pixels) => pdf::paint(canvas, asset, page, pixels, &paint)?,
        (Format::Pdf, Medium::DarkPixels) => pdf::paint_dark(canvas, asset, page, pixels)?,
        (Format::Pdf, Medium::Vectors) => {
            draw_image(canvas, &pdf::render_for_print(asset, page, pixels)?, &paint)
        }
        (_, Medium::Pixels | Medium::DarkPixels) => {
            draw_image(canvas, &bitmap::decode_at_size(asset, pixels.max_element())?, &paint)
        }
        (_, Medium::Vectors) => draw_image(canvas, &bitmap::for_embedding(asset)?, &paint),
    }
    Ok(())
}
