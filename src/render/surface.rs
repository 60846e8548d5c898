//! A Skia canvas that shows a view of the board, and the conversions from `f64` to Skia's types.

use std::ops::Range;

use glam::{DAffine2, DVec2};
use skia_safe::{Canvas, IRect, Matrix, Paint, PaintCap, PaintJoin, PaintStyle, Path, PathBuilder, Point};

use crate::geometry::{Polyline, Rect, View};
use crate::ink::{self, Disc};

/// The maximum error of an outline, in pixels.
const TOLERANCE: f64 = 0.06;
/// Within this many pixels of the canvas, `f32` is exact enough.
pub const MAX_F32_DISTANCE: f64 = 8000.0;
/// A thinner line is drawn as dark as one that is this many pixels wide.
pub const MIN_VISIBLE_WIDTH: f64 = 0.1;

/// The kind of output that a canvas produces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Pixels,
    /// In SVG, the caller writes glyphs, SVG images and PDF pages itself, because Skia would degrade them.
    Svg,
    /// In PDF, the caller writes the pages that have a PDF background itself.
    Pdf,
}

#[derive(Clone, Copy)]
pub struct Surface<'a> {
    pub canvas: &'a Canvas,
    pub target: Target,
    pub view: View,
    /// The pixels that can be seen, with a margin for antialiasing.
    pub clip: Rect,
    /// The pixels that will be used, if they are fewer than those that can be seen.
    pub needed: Option<IRect>,
}

impl Surface<'_> {
    /// Returns the flattening tolerance, in pixels of the canvas.
    pub fn tolerance(&self) -> f64 {
        if self.target == Target::Pixels { TOLERANCE } else { TOLERANCE / 3.0 }
    }

    /// Draws lines that are in the canvas's pixels, with round ends.
    pub fn stroke(&self, lines: &[Polyline], width: f64, paint: &Paint) {
        let mut paint = paint.clone();
        let mut path = PathBuilder::new();
        let visible = lines
            .iter()
            .map(|line| (line, Rect::enclosing(line.iter().copied()).inflated(width)))
            .filter(|(_, bounds)| bounds.intersects(self.clip));
        if width < MAX_F32_DISTANCE
            && visible.clone().all(|(_, bounds)| self.clip.inflated(MAX_F32_DISTANCE).encloses(bounds))
        {
            for (line, _) in visible {
                path.add_polygon(&skia_points(line), false);
            }
            let min_width = if self.target == Target::Pixels { 2.0 * MIN_VISIBLE_WIDTH } else { 0.0 };
            paint
                .set_style(PaintStyle::Stroke)
                .set_stroke_width(width.max(min_width) as f32)
                .set_stroke_cap(PaintCap::Round)
                .set_stroke_join(PaintJoin::Round);
        } else {
            for (line, _) in visible {
                let discs: Vec<Disc> =
                    line.iter().map(|&centre| Disc { centre, radius: width.max(1.0) / 2.0 }).collect();
                let is_curved = false;
                ink::outline(&discs, 0..discs.len(), is_curved, self.clip, TOLERANCE, |polygon| {
                    path.add_polygon(&skia_points(polygon), true);
                });
            }
        }
        self.canvas.draw_path(&path.detach(), &paint);
    }

    /// Fills a polygon that is in the canvas's pixels.
    pub fn fill(&self, polygon: &[DVec2], paint: &Paint) {
        let mut polygon = polygon.to_vec();
        ink::clip_polygon(&mut polygon, self.clip.inflated(MAX_F32_DISTANCE));
        self.canvas.draw_path(&PathBuilder::new().add_polygon(&skia_points(&polygon), true).detach(), paint);
    }
}

/// Returns one path for the whole stroke, so that it is no darker where it crosses itself.
pub fn outline_path(discs: &[Disc], range: Range<usize>, is_curved: bool, clip: Rect) -> Path {
    let mut path = PathBuilder::new();
    ink::outline(discs, range, is_curved, clip, TOLERANCE, |polygon| {
        path.add_polygon(&skia_points(polygon), true);
    });
    path.detach()
}

/// Returns the points as `f32`. They must already be clipped and relative to the canvas.
pub fn skia_points(points: &[DVec2]) -> Vec<Point> {
    points.iter().map(|point| Point::new(point.x as f32, point.y as f32)).collect()
}

pub fn skia_matrix(transform: DAffine2) -> Matrix {
    Matrix::from_affine(&transform.to_cols_array().map(|value| value as f32))
}

pub fn rect_of_pixels(pixels: IRect) -> Rect {
    let corner = |x: i32, y: i32| DVec2::new(x.into(), y.into());
    Rect { min: corner(pixels.left, pixels.top), max: corner(pixels.right, pixels.bottom) }
}

pub fn skia_rect(rect: Rect) -> skia_safe::Rect {
    let [left, top, right, bottom] = rect.edges().map(|edge| edge as f32);
    skia_safe::Rect::new(left, top, right, bottom)
}
