//! PDF pages, drawn only when and where they are seen.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use glam::DVec2;
use hayro::hayro_interpret::util::TransformExt;
use hayro::hayro_syntax::{LoadPdfError, Pdf};
use hayro::kurbo::Affine;
use hayro::vello_cpu::{Pixmap, RasterizerSettings, RenderContext, Resources};
use skia_safe::{AlphaType, Canvas, Image, Paint};

use super::bitmap::DECODED;
use super::cache::{Cache, guarded};
use super::{Asset, image_of, stretch};

/// Board units to a PDF's point.
pub const UNITS_PER_POINT: f64 = 96.0 / 72.0;
/// In pixels: a page smaller than the first shows nothing, one up to the second is scaled from that
/// size, and one up to the third is drawn whole and kept. Of a larger one, only what shows is drawn.
const SPECK: f64 = 12.0;
const THUMBNAIL: f64 = 128.0;
const LARGEST_WHOLE: f64 = 2600.0;
/// Pixels to a unit where a page has to go into a vector file as pixels.
const PRINT_DENSITY: f64 = 6.0;

static OPENED: Cache<Arc<Pdf>> = Cache::new(64 << 20);

pub fn document(asset: &Asset) -> Result<Arc<Pdf>> {
    OPENED.get((asset.hash(), [0, 0]), || {
        let pdf = Pdf::new(asset.bytes()?.into_owned()).map_err(|error| match error {
            LoadPdfError::Decryption(_) => anyhow!("it is a PDF that needs a password"),
            _ => anyhow!("it is a PDF that is damaged or cut short"),
        })?;
        ensure!(!pdf.pages().is_empty(), "it is a PDF with no pages");
        Ok((Arc::new(pdf), asset.len()))
    })
}

/// In board units. There is at least one.
pub fn page_sizes(asset: &Asset) -> Result<Vec<DVec2>> {
    let size = |(width, height): (f32, f32)| DVec2::new(width.into(), height.into()) * UNITS_PER_POINT;
    Ok(document(asset)?.pages().iter().map(|page| size(page.render_dimensions())).collect())
}

/// A page as an SVG document, with its text as outlines.
pub fn to_svg(asset: &Asset, number: usize) -> Result<String> {
    let pdf = document(asset)?;
    let page = pdf.pages().get(number).context("the PDF has no such page")?;
    guarded(|| {
        Ok(hayro_svg::convert(page, &hayro_svg::RenderCache::new(), &Default::default(), &Default::default()))
    })
}

/// `pixels` is the page's size on the canvas.
pub(super) fn paint(
    canvas: &Canvas,
    asset: &Asset,
    number: usize,
    pixels: DVec2,
    paint: &Paint,
) -> Result<()> {
    let (matrix, side) = (canvas.local_to_device_as_3x3(), pixels.max_element());
    let is_upright = matrix.is_scale_translate() && matrix.scale_x() > 0.0 && matrix.scale_y() > 0.0;
    let (image, corner) = match side {
        ..SPECK => return Ok(()),
        ..THUMBNAIL => {
            return whole(asset, number, pixels * THUMBNAIL / side)
                .map(|image| stretch(canvas, &image, paint));
        }
        // On whole pixels, since resampling would blur its text.
        ..LARGEST_WHOLE if is_upright => {
            (whole(asset, number, pixels)?, (matrix.translate_x().round(), matrix.translate_y().round()))
        }
        _ => {
            let Some(clip) = canvas.device_clip_bounds() else { return Ok(()) };
            let to_device = Affine::new(matrix.to_affine().unwrap_or_default().map(f64::from));
            let to_clip = Affine::translate((-f64::from(clip.left), -f64::from(clip.top))) * to_device;
            let size = [clip.width(), clip.height()].map(|side| side as u16);
            (guarded(|| render(asset, number, to_clip, size))?, (clip.left as f32, clip.top as f32))
        }
    };
    let _restore = skia_safe::AutoCanvasRestore::guard(canvas, true);
    canvas.reset_matrix().draw_image(image, corner, Some(paint));
    Ok(())
}

pub(super) fn printed(asset: &Asset, number: usize, size: DVec2) -> Result<Image> {
    whole(asset, number, size * PRINT_DENSITY.min(LARGEST_WHOLE / size.max_element()))
}

fn whole(asset: &Asset, number: usize, pixels: DVec2) -> Result<Image> {
    let size = pixels.round().max(DVec2::ONE);
    let [width, height] = size.as_u16vec2().into();
    DECODED.get((asset.hash(), [number as u32, u32::from(width) << 16 | u32::from(height)]), || {
        let image = render(asset, number, Affine::scale_non_uniform(size.x, size.y), [width, height])?;
        Ok((image, 4 * size.element_product() as usize))
    })
}

/// `placed` maps the unit square to the pixels.
fn render(asset: &Asset, number: usize, placed: Affine, [width, height]: [u16; 2]) -> Result<Image> {
    let pdf = document(asset)?;
    let page = pdf.pages().get(number).context("the PDF has no such page")?;
    let (across, down) = page.render_dimensions();
    let to_unit = Affine::scale_non_uniform(f64::from(across).recip(), f64::from(down).recip())
        * page.initial_transform(true).to_kurbo();
    let (mut context, mut pixmap) = (RenderContext::new(width, height), Pixmap::new(width, height));
    hayro::render_into(
        page,
        &hayro::RenderCache::new(),
        &Default::default(),
        &Default::default(),
        &mut context,
        placed * to_unit,
    );
    context.flush();
    context.render_with(&mut pixmap, &mut Resources::default(), RasterizerSettings::default());
    image_of(pixmap.data_as_u8_slice(), [width.into(), height.into()], AlphaType::Premul)
}
