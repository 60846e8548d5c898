//! PNG, JPEG, WebP, GIF and BMP.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use glam::{DVec2, UVec2};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageEncoder, ImageFormat, ImageReader, RgbaImage};
use skia_safe::{AlphaType, Codec, ColorType, Data, Image, ImageInfo};

use super::cache::Cache;
use super::{Asset, Format, image_of};

pub const MAX_PIXELS: u64 = 120_000_000;
/// Images are decoded with their longer side at this size or a doubling of it.
const SMALLEST_SIDE: u32 = 256;
const LARGEST_SIDE: u32 = 8192;

pub(super) static DECODED: Cache<Image> = Cache::new(160 << 20);

pub fn examine(asset: &Asset) -> Result<DVec2> {
    let (size, orientation) = header(&asset.bytes()?)?;
    at_least(asset, 0.0)?;
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    let is_on_its_side = matches!(orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH);
    Ok(if is_on_its_side { UVec2::new(size.y, size.x) } else { size }.as_dvec2())
}

/// Upright, and with a longer side of at least `side` pixels if the original has that many.
pub fn at_least(asset: &Asset, side: f64) -> Result<Image> {
    let side = (side as u32).clamp(SMALLEST_SIDE, LARGEST_SIDE).next_power_of_two();
    DECODED.get((asset.hash(), [0, side]), || {
        let pixels = decode(asset, side)?;
        let image = image_of(&pixels, pixels.dimensions().into(), AlphaType::Unpremul)?;
        Ok((image.with_default_mipmaps().unwrap_or(image), pixels.len() * 4 / 3))
    })
}

/// An upright JPEG or PNG goes into another file as it is, and stays as small.
pub fn for_embedding(asset: &Asset) -> Result<Image> {
    let bytes = asset.bytes()?;
    let is_plain = matches!(asset.format(), Format::Bitmap(ImageFormat::Jpeg | ImageFormat::Png))
        && header(&bytes)?.1 == Orientation::NoTransforms;
    let original = is_plain.then(|| Image::from_encoded(Data::new_copy(&bytes))).flatten();
    original.map_or_else(|| at_least(asset, f64::from(LARGEST_SIDE / 2)), Ok)
}

/// `rgba` is not premultiplied.
pub fn encode_png(rgba: &[u8], [width, height]: [u32; 2]) -> Result<Vec<u8>> {
    ensure!(
        rgba.len() as u64 == 4 * u64::from(width) * u64::from(height),
        "its pixels do not match its size"
    );
    let mut png = Vec::new();
    let (effort, filter) =
        (image::codecs::png::CompressionType::Level(3), image::codecs::png::FilterType::Sub);
    image::codecs::png::PngEncoder::new_with_quality(&mut png, effort, filter).write_image(
        rgba,
        width,
        height,
        image::ExtendedColorType::Rgba8,
    )?;
    Ok(png)
}

fn decoder(bytes: &[u8]) -> Result<impl ImageDecoder> {
    Ok(ImageReader::new(Cursor::new(bytes)).with_guessed_format()?.into_decoder()?)
}

fn header(bytes: &[u8]) -> Result<(UVec2, Orientation)> {
    let mut decoder = decoder(bytes)?;
    let (width, height) = decoder.dimensions();
    ensure!(
        (1..=MAX_PIXELS).contains(&(u64::from(width) * u64::from(height))),
        "it is {width} by {height} pixels, and the limit is {} megapixels",
        MAX_PIXELS / 1_000_000
    );
    Ok((UVec2::new(width, height), decoder.orientation().unwrap_or(Orientation::NoTransforms)))
}

fn decode(asset: &Asset, side: u32) -> Result<RgbaImage> {
    let bytes = asset.bytes()?;
    let (size, orientation) = header(&bytes)?;
    let mut image = if asset.format() == Format::Bitmap(ImageFormat::Jpeg) {
        decode_jpeg(&bytes, side as f32 / size.max_element() as f32)
            .context("it is damaged or cut short")?
            .into()
    } else {
        DynamicImage::from_decoder(decoder(&bytes)?)?
    };
    if image.width().max(image.height()) > side + side / 2 {
        image = image.thumbnail(side, side);
    }
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}

/// Skia's decoder can leave out the detail that a smaller picture would lose, which saves most of the work.
fn decode_jpeg(bytes: &[u8], scale: f32) -> Option<RgbaImage> {
    let mut codec = Codec::from_data(Data::new_copy(bytes))?;
    let size = codec.get_scaled_dimensions(((scale * 8.0).ceil() / 8.0).min(1.0));
    let info =
        ImageInfo::new(size, ColorType::RGBA8888, AlphaType::Opaque, skia_safe::ColorSpace::new_srgb());
    let mut pixels = RgbaImage::new(size.width as u32, size.height as u32);
    let outcome = codec.get_pixels_with_options(&info, &mut pixels, info.min_row_bytes(), None);
    (outcome == skia_safe::codec::Result::Success).then_some(pixels)
}
