//! Decodes PNG, JPEG, WebP, GIF and BMP images, and encodes PNG.

use std::io::Cursor;

use glam::{DVec2, UVec2};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageEncoder, ImageFormat, ImageReader, RgbaImage};
use skia_safe::{AlphaType, Codec, ColorType, Data, Image, ImageInfo};

use super::cache::{Cache, catch_panic};
use super::skia::image_from_rgba;
use super::{Asset, Format, MediaError};

pub const MAX_PIXELS: u64 = 120_000_000;
/// Images are decoded with their longer side at this size or a doubling of it.
const MIN_SIDE: u32 = 256;
const MAX_SIDE: u32 = 8192;
/// A smaller file decodes about as fast as its thumbnail would.
const MIN_THUMBNAILED_BYTES: usize = 256 << 10;

pub(super) static DECODED: Cache<Image> = Cache::new(160 << 20);

/// Returns the size of the upright image in pixels, after checking that it can be decoded.
pub fn examine(asset: &Asset) -> Result<DVec2, MediaError> {
    let (size, orientation) = read_header(&asset.bytes()?)?;
    make_thumbnail(asset);
    decode_at_size(asset, 0.0)?;
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    let is_sideways = matches!(orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH);
    Ok(if is_sideways { UVec2::new(size.y, size.x) } else { size }.as_dvec2())
}

/// Returns whether an encoded image has a header that can be read, and no more than `MAX_PIXELS`.
pub(super) fn is_within_limits(bytes: &[u8]) -> bool {
    read_header(bytes).is_ok()
}

/// Gives a large bitmap a thumbnail, unless it has one. It holds exactly the pixels of the smallest size
/// that is decoded, so a picture is the same with it and without.
pub fn make_thumbnail(asset: &Asset) {
    if asset.thumbnail().is_none()
        && asset.len() >= MIN_THUMBNAILED_BYTES
        && matches!(asset.format(), Format::Bitmap(_))
        && let Ok(pixels) = catch_panic(|| decode(asset, MIN_SIDE))
        && let Ok(png) = encode_png(&pixels, pixels.dimensions().into())
        && png.len() < asset.len() / 2
    {
        asset.set_thumbnail(Asset::new(&png));
    }
}

/// Returns the upright image, with a longer side of at least `side` pixels if the original has that many.
pub fn decode_at_size(asset: &Asset, side: f64) -> Result<Image, MediaError> {
    let side = (side as u32).clamp(MIN_SIDE, MAX_SIDE).next_power_of_two();
    let asset = asset.thumbnail().filter(|_| side == MIN_SIDE).unwrap_or(asset);
    DECODED.get((asset.hash(), [0, side]), || {
        let pixels = decode(asset, side)?;
        let image = image_from_rgba(&pixels, pixels.dimensions().into(), AlphaType::Unpremul)?;
        Ok((image.with_default_mipmaps().unwrap_or(image), pixels.len() * 4 / 3))
    })
}

/// Returns an image to embed in an SVG or a PDF. An upright JPEG or PNG keeps its encoding, and so its size.
pub fn for_embedding(asset: &Asset) -> Result<Image, MediaError> {
    let bytes = asset.bytes()?;
    let is_embeddable = matches!(asset.format(), Format::Bitmap(ImageFormat::Jpeg | ImageFormat::Png))
        && read_header(&bytes)?.1 == Orientation::NoTransforms;
    let original = is_embeddable.then(|| Image::from_encoded(Data::new_copy(&bytes))).flatten();
    original.map_or_else(|| decode_at_size(asset, f64::from(MAX_SIDE / 2)), Ok)
}

/// Returns a PNG of `rgba`, which is not premultiplied.
pub fn encode_png(rgba: &[u8], [width, height]: [u32; 2]) -> Result<Vec<u8>, MediaError> {
    if rgba.len() as u64 != 4 * u64::from(width) * u64::from(height) {
        return Err(MediaError::SizeMismatch);
    }
    let mut png = Vec::new();
    let compression = image::codecs::png::CompressionType::Level(3);
    let filter = image::codecs::png::FilterType::Sub;
    image::codecs::png::PngEncoder::new_with_quality(&mut png, compression, filter).write_image(
        rgba,
        width,
        height,
        image::ExtendedColorType::Rgba8,
    )?;
    Ok(png)
}

fn decoder(bytes: &[u8]) -> Result<impl ImageDecoder, MediaError> {
    Ok(ImageReader::new(Cursor::new(bytes)).with_guessed_format()?.into_decoder()?)
}

fn read_header(bytes: &[u8]) -> Result<(UVec2, Orientation), MediaError> {
    let mut decoder = decoder(bytes)?;
    let (width, height) = decoder.dimensions();
    if !(1..=MAX_PIXELS).contains(&(u64::from(width) * u64::from(height))) {
        return Err(MediaError::PixelCount { width, height, max_pixels: MAX_PIXELS });
    }
    Ok((UVec2::new(width, height), decoder.orientation().unwrap_or(Orientation::NoTransforms)))
}

fn decode(asset: &Asset, side: u32) -> Result<RgbaImage, MediaError> {
    let bytes = asset.bytes()?;
    let (size, orientation) = read_header(&bytes)?;
    let mut image = if asset.format() == Format::Bitmap(ImageFormat::Jpeg) {
        decode_jpeg(&bytes, side as f32 / size.max_element() as f32).ok_or(MediaError::DamagedJpeg)?.into()
    } else {
        DynamicImage::from_decoder(decoder(&bytes)?)?
    };
    if image.width().max(image.height()) > side + side / 2 {
        image = image.thumbnail(side, side);
    }
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}

/// Decodes a JPEG with Skia, which saves most of the work by skipping detail that `scale` would lose.
fn decode_jpeg(bytes: &[u8], scale: f32) -> Option<RgbaImage> {
    let mut codec = Codec::from_data(Data::new_copy(bytes))?;
    let size = codec.get_scaled_dimensions(((scale * 8.0).ceil() / 8.0).min(1.0));
    let info =
        ImageInfo::new(size, ColorType::RGBA8888, AlphaType::Opaque, skia_safe::ColorSpace::new_srgb());
    let mut pixels = RgbaImage::new(size.width as u32, size.height as u32);
    let outcome = codec.get_pixels_with_options(&info, &mut pixels, info.min_row_bytes(), None);
    (outcome == skia_safe::codec::Result::Success).then_some(pixels)
}
