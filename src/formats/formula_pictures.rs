//! Pictures of formulas, for the programs that store one with each formula or in place of it.

use glam::DVec2;
use skia_safe::Canvas;

use crate::geometry::Rect;
use crate::media::pdf::UNITS_PER_POINT;
use crate::media::{self, Asset, Medium};
use crate::model::Color;
use crate::render::{Raster, skia_rect};
use crate::text::{TextPaint, TypesetFormula};

/// A picture is examined at this many pixels a side.
const EXAMINED_SIDE: usize = 256;

/// Returns a PDF whose one page is exactly the formula.
pub fn to_pdf(formula: &TypesetFormula, font_size: f64, paint: TextPaint) -> Asset {
    let font_size = font_size / UNITS_PER_POINT;
    let mut bytes = Vec::new();
    // Skia rounds a page's size to whole dots.
    let metadata = skia_safe::pdf::Metadata { raster_dpi: Some(7200.0), ..Default::default() };
    let size = (formula.size * font_size).as_vec2();
    let mut page =
        skia_safe::pdf::new_document(&mut bytes, Some(&metadata)).begin_page((size.x, size.y), None);
    formula.paint(page.canvas(), font_size, paint);
    page.end_page().close();
    Asset::new(&bytes)
}

/// Returns an SVG of the formula, and its size, which is in whole units.
pub fn to_svg(formula: &TypesetFormula, font_size: f64, paint: TextPaint) -> (Asset, DVec2) {
    let size = (formula.size * font_size).ceil();
    let canvas = skia_safe::svg::Canvas::new(skia_rect(Rect::at(DVec2::ZERO, size)), None);
    formula.paint(&canvas, font_size, paint);
    // Without a view box, a browser would crop the picture where it should scale it.
    let view_box = format!(r#"<svg viewBox="0 0 {} {}" "#, size.x, size.y);
    (Asset::new(String::from_utf8_lossy(&canvas.end()).replacen("<svg ", &view_box, 1).as_bytes()), size)
}

/// Returns where a picture of a formula has marks, in fractions of its size, and the colour of the darkest.
pub fn examine(picture: &Asset) -> Option<(Rect, Color)> {
    let side = EXAMINED_SIDE as i32;
    let mut raster = Raster::color((side, side));
    let paint = |canvas: &Canvas| {
        canvas.scale((side as f32, side as f32));
        media::paint(canvas, picture, 0, u8::MAX, Medium::Pixels).ok()
    };
    paint(&raster.canvas())?;
    let pixels = raster.into_rgba();
    let colors = pixels.as_chunks().0.iter().map(|pixel| Color(*pixel));
    // A picture with no transparency is on white paper.
    let is_opaque = colors.clone().all(|color| color.alpha() == u8::MAX);
    let strength = |color: Color| if is_opaque { 255 - color.luma() as u8 } else { color.alpha() };
    let marks = colors.enumerate().filter(|(_, color)| strength(*color) > 32);
    let pixel_at = |(index, _)| {
        Rect::at(DVec2::new((index % EXAMINED_SIDE) as f64, (index / EXAMINED_SIDE) as f64), DVec2::ONE)
    };
    let bounds: Rect = marks.clone().map(pixel_at).collect();
    let (_, color) = marks.max_by_key(|(_, color)| strength(*color))?;
    Some((bounds.scaled(1.0 / EXAMINED_SIDE as f64), color.opaque()))
}
