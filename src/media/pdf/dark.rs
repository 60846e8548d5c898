//! Shows a page dark, but leaves its photos as they are.

use std::sync::Arc;

use glam::{DVec2, dvec2};
use hayro::hayro_interpret::font::GlyphRun;
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, SoftMask, interpret_page,
};
use hayro::kurbo::{self, Affine, BezPath, Shape};
use hayro::vello_cpu::Pixmap;
use skia_safe::{AutoCanvasRestore, Canvas, Paint, PathBuilder, color_filters};

use super::document::{PageGeometry, document};
use super::render::{paint, rasterize};
use crate::color::Color;
use crate::geometry::Rect;
use crate::media::cache::Cache;
use crate::media::{Asset, MediaError};

/// The colours are judged in a picture of the page that has this many pixels a side.
const SAMPLE_SIDE: u16 = 128;
/// A pixel with more luma than this is paper.
const PAPER_LUMA: f32 = 185.0;
/// An image with a larger share of paper than this is a scan or a diagram, and not a photo.
const MAX_PAPER_IN_PHOTO: f64 = 0.55;
/// A page with less luma than this on average, outside its photos, is dark already.
const DARK_LUMA: f32 = 110.0;
/// A page that is more than this share photo stays as it is, so that ink on it keeps its colour.
const MAX_PHOTO_SHARE: f64 = 0.6;
const UNIT_SQUARE: Rect = Rect { min: DVec2::ZERO, max: DVec2::ONE };

static KEPT_AREAS: Cache<Arc<[Rect]>> = Cache::new(8 << 20);

/// Draws a page over the unit square, which measures `pixels` on the canvas.
pub fn paint_dark(canvas: &Canvas, asset: &Asset, index: usize, pixels: DVec2) -> Result<(), MediaError> {
    let mut darkening = Paint::default();
    darkening.set_color_filter(color_filters::matrix_row_major(&Color::darkening_matrix(), None));
    paint(canvas, asset, index, pixels, &darkening)?;
    let mut kept = PathBuilder::new();
    for area in kept_areas(asset, index)?.iter() {
        let [left, top, right, bottom] = area.edges().map(|edge| edge as f32);
        kept.add_rect(skia_safe::Rect { left, top, right, bottom }, None, None);
    }
    let _restore = AutoCanvasRestore::guard(canvas, true);
    if canvas.clip_path(&kept.detach(), None, false).is_clip_empty() {
        return Ok(());
    }
    paint(canvas, asset, index, pixels, &Paint::default())
}

/// Returns whether `paint_dark` changes a page at all.
pub fn is_darkened(asset: &Asset, index: usize) -> bool {
    kept_areas(asset, index).is_ok_and(|areas| areas[..] != [UNIT_SQUARE])
}

/// Returns the parts of the unit square that keep their colours.
fn kept_areas(asset: &Asset, index: usize) -> Result<Arc<[Rect]>, MediaError> {
    KEPT_AREAS.get((asset.hash(), [index as u32, 0]), || {
        let sample = rasterize(asset, index, Affine::scale(SAMPLE_SIDE.into()), [SAMPLE_SIDE; 2])?;
        let mut areas = images_on(asset, index)?;
        areas.retain(|&image| {
            let lumas = lumas_in(&sample, image).map(|(_, luma)| f32::from(u8::from(luma > PAPER_LUMA)));
            f64::from(mean(lumas)) <= MAX_PAPER_IN_PHOTO
        });
        let outside = lumas_in(&sample, UNIT_SQUARE)
            .filter(|(point, _)| !areas.iter().any(|area| area.contains(*point)));
        let lumas: Vec<f32> = outside.map(|(_, luma)| luma).collect();
        let photo_share = 1.0 - lumas.len() as f64 / f64::from(SAMPLE_SIDE).powi(2);
        if photo_share > MAX_PHOTO_SHARE || mean(lumas.into_iter()) < DARK_LUMA {
            areas = vec![UNIT_SQUARE];
        }
        let bytes = size_of_val(&areas[..]);
        Ok((areas.into(), bytes))
    })
}

/// Returns the centre of each pixel in `area`, and the luma that the pixel has on white paper.
fn lumas_in(sample: &Pixmap, area: Rect) -> impl Iterator<Item = (DVec2, f32)> {
    let side = f64::from(SAMPLE_SIDE);
    let [left, top, right, bottom] = area.scaled(side).edges().map(|edge| edge.round() as u16);
    (top..bottom).flat_map(move |y| (left..right).map(move |x| (x, y))).map(move |(x, y)| {
        let pixel = sample.sample(x, y);
        let luma = Color([pixel.r, pixel.g, pixel.b, pixel.a]).luma() + f32::from(u8::MAX - pixel.a);
        ((dvec2(x.into(), y.into()) + 0.5) / side, luma)
    })
}

/// The mean of nothing is not a number, and so is neither more nor less than any limit.
fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// Returns the bounds of what shows of each image on a page.
fn images_on(asset: &Asset, index: usize) -> Result<Vec<Rect>, MediaError> {
    let pdf = document(asset)?;
    let page = pdf.pages().get(index).ok_or(MediaError::NoSuchPage)?;
    let side = f64::from(SAMPLE_SIDE);
    let to_sample = Affine::scale(side) * Affine::new(PageGeometry::of(page).to_unit_square.to_cols_array());
    let whole = kurbo::Rect::new(0.0, 0.0, side, side);
    let cache = InterpreterCache::new();
    let mut context = Context::new(to_sample, whole, &cache, page.xref(), InterpreterSettings::default());
    let mut collector = ImageCollector { clips: vec![whole], images: Vec::new() };
    interpret_page(page, &mut context, &mut collector);
    let in_unit_square = |image: kurbo::Rect| {
        Rect { min: dvec2(image.x0, image.y0) / side, max: dvec2(image.x1, image.y1) / side }
            .intersection(UNIT_SQUARE)
    };
    Ok(collector.images.into_iter().map(in_unit_square).collect())
}

struct ImageCollector {
    /// The bounds of each clip that is in force, within those before it.
    clips: Vec<kurbo::Rect>,
    images: Vec<kurbo::Rect>,
}

impl ImageCollector {
    fn clipped(&self, area: kurbo::Rect) -> kurbo::Rect {
        self.clips.last().map_or(area, |clip| clip.intersect(area))
    }
}

impl<'a> Device<'a> for ImageCollector {
    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        if let Image::Raster(_) = image {
            let pixels = kurbo::Rect::new(0.0, 0.0, image.width().into(), image.height().into());
            self.images.push(self.clipped(props.transform.transform_rect_bbox(pixels)));
        }
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.clips.push(self.clipped(clip.path.bounding_box()));
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}
    fn draw_glyph_run(&mut self, _: &GlyphRun<'_, 'a>, _: DrawProps<'a>, _: &DrawMode) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {}
    fn pop_transparency_group(&mut self) {}
}
