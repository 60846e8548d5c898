//! Renders a PDF's pages, only when and where they are seen.

use glam::DVec2;
use hayro::kurbo::Affine;
use hayro::vello_cpu::{Pixmap, RasterizerSettings, RenderContext, Resources};
use skia_safe::{AlphaType, Canvas, Image, Paint};

use super::document::{PageGeometry, document};
use super::fonts::interpreter_settings;
use crate::media::bitmap::DECODED;
use crate::media::cache::catch_panic;
use crate::media::skia::{draw_image, image_from_rgba};
use crate::media::{Asset, MediaError};

/// A page whose longer side is under this many pixels is not drawn.
const MIN_SIDE: f64 = 12.0;
/// A page up to this many pixels is scaled down from one rendering of this size.
const THUMBNAIL_SIDE: f64 = 128.0;
/// A page up to this many pixels is rendered whole and cached. Only the visible part of a larger one is.
const MAX_CACHED_SIDE: f64 = 2600.0;
/// Pixels to a board unit, for a page that goes into a vector file as pixels.
const PRINT_DENSITY: f64 = 6.0;

/// Returns a page as an SVG document, with its text as outlines.
pub fn to_svg(asset: &Asset, index: usize) -> Result<String, MediaError> {
    let pdf = document(asset)?;
    let page = pdf.pages().get(index).ok_or(MediaError::NoSuchPage)?;
    catch_panic(|| {
        Ok(hayro_svg::convert(
            page,
            &hayro_svg::RenderCache::new(),
            &interpreter_settings(),
            &Default::default(),
        ))
    })
}

/// Draws a page over the unit square, which measures `pixels` on the canvas.
pub fn paint(
    canvas: &Canvas,
    asset: &Asset,
    index: usize,
    pixels: DVec2,
    paint: &Paint,
) -> Result<(), MediaError> {
    let matrix = canvas.local_to_device_as_3x3();
    let side = pixels.max_element();
    let is_upright = matrix.is_scale_translate() && matrix.scale_x() > 0.0 && matrix.scale_y() > 0.0;
    let (image, corner) = match side {
        ..MIN_SIDE => return Ok(()),
        ..THUMBNAIL_SIDE => {
            return render_cached(asset, index, pixels * THUMBNAIL_SIDE / side)
                .map(|image| draw_image(canvas, &image, paint));
        }
        // The page is aligned to whole pixels, since resampling would blur its text.
        ..MAX_CACHED_SIDE if is_upright => (
            render_cached(asset, index, pixels)?,
            (matrix.translate_x().round(), matrix.translate_y().round()),
        ),
        _ => {
            let Some(clip) = canvas.device_clip_bounds() else { return Ok(()) };
            let to_device = Affine::new(matrix.to_affine().unwrap_or_default().map(f64::from));
            let to_clip = Affine::translate((-f64::from(clip.left), -f64::from(clip.top))) * to_device;
            let size = [clip.width(), clip.height()].map(|side| side as u16);
            (catch_panic(|| render(asset, index, to_clip, size))?, (clip.left as f32, clip.top as f32))
        }
    };
    let _restore = skia_safe::AutoCanvasRestore::guard(canvas, true);
    canvas.reset_matrix().draw_image(image, corner, Some(paint));
    Ok(())
}

pub fn render_for_print(asset: &Asset, index: usize, size: DVec2) -> Result<Image, MediaError> {
    render_cached(asset, index, size * PRINT_DENSITY.min(MAX_CACHED_SIDE / size.max_element()))
}

fn render_cached(asset: &Asset, index: usize, pixels: DVec2) -> Result<Image, MediaError> {
    let size = pixels.round().max(DVec2::ONE);
    let [width, height] = size.as_u16vec2().into();
    DECODED.get((asset.hash(), [index as u32, u32::from(width) << 16 | u32::from(height)]), || {
        let image = render(asset, index, Affine::scale_non_uniform(size.x, size.y), [width, height])?;
        Ok((image, 4 * size.element_product() as usize))
    })
}

fn render(asset: &Asset, index: usize, transform: Affine, size: [u16; 2]) -> Result<Image, MediaError> {
    image_from_rgba(
        rasterize(asset, index, transform, size)?.data_as_u8_slice(),
        size.map(Into::into),
        AlphaType::Premul,
    )
}

/// Renders a page. `transform` maps the unit square to the pixels.
pub(super) fn rasterize(
    asset: &Asset,
    index: usize,
    transform: Affine,
    [width, height]: [u16; 2],
) -> Result<Pixmap, MediaError> {
    let pdf = document(asset)?;
    let page = pdf.pages().get(index).ok_or(MediaError::NoSuchPage)?;
    let to_unit = Affine::new(PageGeometry::of(page).to_unit_square.to_cols_array());
    let mut context = RenderContext::new(width, height);
    let mut pixmap = Pixmap::new(width, height);
    hayro::render_into(
        page,
        &hayro::RenderCache::new(),
        &interpreter_settings(),
        &Default::default(),
        &mut context,
        transform * to_unit,
    );
    context.flush();
    context.render_with(&mut pixmap, &mut Resources::default(), RasterizerSettings::default());
    Ok(pixmap)
}
