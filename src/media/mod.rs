//! Images, SVG and PDF pages: their bytes, and their pixels at the size that is needed.

mod asset;
mod bitmap;
mod cache;
pub mod pdf;
mod survey;
mod svg;

use anyhow::{Result, bail, ensure};
use glam::DVec2;
use skia_safe::{Canvas, FilterMode, Image, MipmapMode, Paint, SamplingOptions};

pub use asset::Asset;
pub use bitmap::{MAX_PIXELS, encode_png};
pub use cache::guarded;

/// The largest file that is taken as an image or a PDF.
const MAX_BYTES: u64 = 512 << 20;
/// The usual extensions of images, for file dialogs.
pub const EXTENSIONS: [&str; 7] = ["png", "jpg", "jpeg", "webp", "gif", "bmp", "svg"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Bitmap(image::ImageFormat),
    Svg,
    Pdf,
    Unknown,
}

impl Format {
    pub const TELLING_BYTES: usize = 8192;

    /// Told from how a file begins.
    pub fn of(start: &[u8]) -> Self {
        let holds = |word: &[u8], within: usize| {
            start[..start.len().min(within)].windows(word.len()).any(|each| each == word)
        };
        let first = start.iter().find(|byte| byte.is_ascii_graphic());
        match image::guess_format(start) {
            Ok(format) => Self::Bitmap(format),
            _ if first == Some(&b'<') && holds(b"<svg", Self::TELLING_BYTES) => Self::Svg,
            _ if !matches!(first, Some(b'<' | b'{'))
                && !start.starts_with(b"PK")
                && holds(b"%PDF-", 1024) =>
            {
                Self::Pdf
            }
            _ => Self::Unknown,
        }
    }

    pub fn mime_type(self) -> &'static str {
        match self {
            Self::Bitmap(format) => format.to_mime_type(),
            Self::Svg => "image/svg+xml",
            Self::Pdf => "application/pdf",
            Self::Unknown => "application/octet-stream",
        }
    }
}

/// Refuses an image or a PDF of more than `MAX_BYTES`.
pub fn check_size(bytes: u64) -> Result<()> {
    ensure!(bytes <= MAX_BYTES, "it is larger than {} MB", MAX_BYTES >> 20);
    Ok(())
}

/// The natural size of an image or of a PDF's first page, in board units. Fails unless all of it can be drawn.
pub fn examine(asset: &Asset) -> Result<DVec2> {
    check_size(asset.len() as u64)?;
    match asset.format() {
        Format::Bitmap(_) => bitmap::examine(asset),
        Format::Svg => Ok(svg::drawing(asset)?.size),
        Format::Pdf => Ok(pdf::page_sizes(asset)?[0]),
        Format::Unknown => bail!("it is not a PNG, JPEG, WebP, GIF, BMP or SVG image"),
    }
}

/// What a canvas makes of what is drawn on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Medium {
    Pixels,
    /// An SVG or PDF file, which may be enlarged later.
    Vectors,
}

/// Draws an image, or that `page` of a PDF, over the unit square. It may have to decode, so it is
/// never called while a frame waits.
pub fn paint(canvas: &Canvas, asset: &Asset, page: usize, opacity: u8, medium: Medium) -> Result<()> {
    let matrix = canvas.local_to_device_as_3x3();
    let side = |x: f32, y: f32| f64::from(x).hypot(y.into());
    let pixels = DVec2::new(side(matrix.scale_x(), matrix.skew_y()), side(matrix.skew_x(), matrix.scale_y()));
    let mut paint = Paint::default();
    paint.set_anti_alias(true).set_alpha(opacity);
    match (asset.format(), medium) {
        (Format::Svg, _) => svg::drawing(asset)?.paint(canvas, opacity),
        (Format::Pdf, Medium::Pixels) => pdf::paint(canvas, asset, page, pixels, &paint)?,
        (Format::Pdf, Medium::Vectors) => stretch(canvas, &pdf::printed(asset, page, pixels)?, &paint),
        (_, Medium::Pixels) => stretch(canvas, &bitmap::at_least(asset, pixels.max_element())?, &paint),
        (_, Medium::Vectors) => stretch(canvas, &bitmap::for_embedding(asset)?, &paint),
    }
    Ok(())
}

fn stretch(canvas: &Canvas, image: &Image, paint: &Paint) {
    let sampling = SamplingOptions::new(FilterMode::Linear, MipmapMode::Nearest);
    canvas.draw_image_rect_with_sampling_options(
        image,
        None,
        skia_safe::Rect::from_wh(1.0, 1.0),
        sampling,
        paint,
    );
}

fn image_of(rgba: &[u8], [width, height]: [u32; 2], alpha: skia_safe::AlphaType) -> Result<Image> {
    let info =
        skia_safe::ImageInfo::new((width as i32, height as i32), skia_safe::ColorType::RGBA8888, alpha, None);
    let image =
        skia_safe::images::raster_from_data(&info, skia_safe::Data::new_copy(rgba), info.min_row_bytes());
    image.ok_or_else(|| anyhow::anyhow!("it has no pixels"))
}
