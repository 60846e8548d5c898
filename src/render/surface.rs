//! A Skia canvas that shows a view of the board, and the conversions from `f64` to Skia's types.

use std::ops::Range;

use glam::{DAffine2, DVec2};
use skia_safe::{Canvas, Matrix, Paint, PaintCap, PaintJoin, PaintStyle, Path, PathBuilder, Point};

use crate::geometry::{Polyline, Rect, View};
use crate::ink::{self, Disc};

/// How far, in pixels, an outline may stray from the true shape.
const TOLERANCE: f64 = 0.06;
/// Within this many pixels of the canvas, `f32` is exact enough.
pub const FAR: f64 = 8000.0;
/// However thin a line gets, it shows as strongly as one this many pixels wide.
pub const FAINTEST_WIDTH: f64 = 0.1;

/// What a canvas makes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Pixels,
    /// Skia would spoil text, SVG images and PDF pages, so they are left to the caller.
    Svg,
    /// Pages printed with a PDF are left to the caller.
    Pdf,
}

#[derive(Clone, Copy)]
pub struct Surface<'a> {
    pub canvas: &'a Canvas,
    pub target: Target,
    pub view: View,
    /// The pixels that can be seen, with a margin for antialiasing.
    pub clip: Rect,
}

impl Surface<'_> {
    /// In pixels of the canvas.
    pub fn tolerance(&self) -> f64 {
        if self.target == Target::Pixels { TOLERANCE } else { TOLERANCE / 3.0 }
    }

    /// Draws lines that are in the canvas's pixels, with round ends.
    pub fn stroke(&self, lines: &[Polyline], width: f64, paint: &Paint) {
        let (mut paint, mut path) = (paint.clone(), PathBuilder::new());
        let seen = lines
            .iter()
            .map(|line| (line, Rect::enclosing(line.iter().copied()).inflated(width)))
            .filter(|(_, bounds)| bounds.intersects(self.clip));
        if width < FAR && seen.clone().all(|(_, bounds)| self.clip.inflated(FAR).encloses(bounds)) {
            seen.for_each(|(line, _)| {
                path.add_polygon(&narrowed(line), false);
            });
            let least = if self.target == Target::Pixels { 2.0 * FAINTEST_WIDTH } else { 0.0 };
            paint
                .set_style(PaintStyle::Stroke)
                .set_stroke_width(width.max(least) as f32)
                .set_stroke_cap(PaintCap::Round)
                .set_stroke_join(PaintJoin::Round);
        } else {
            for (line, _) in seen {
                let discs: Vec<Disc> =
                    line.iter().map(|&centre| Disc { centre, radius: width.max(1.0) / 2.0 }).collect();
                ink::outline(&discs, 0..discs.len(), false, self.clip, TOLERANCE, |polygon| {
                    path.add_polygon(&narrowed(polygon), true);
                });
            }
        }
        self.canvas.draw_path(&path.detach(), &paint);
    }

    /// Fills a polygon that is in the canvas's pixels.
    pub fn fill(&self, polygon: &[DVec2], paint: &Paint) {
        let mut polygon = polygon.to_vec();
        ink::cut_back(&mut polygon, self.clip.inflated(FAR));
        self.canvas.draw_path(&PathBuilder::new().add_polygon(&narrowed(&polygon), true).detach(), paint);
    }
}

/// One path for the whole stroke, so that it is no darker where it crosses itself.
pub fn outline_path(discs: &[Disc], range: Range<usize>, curved: bool, clip: Rect) -> Path {
    let mut path = PathBuilder::new();
    ink::outline(discs, range, curved, clip, TOLERANCE, |polygon| {
        path.add_polygon(&narrowed(polygon), true);
    });
    path.detach()
}

/// Coordinates become `f32` only here, once they are relative to the target and clipped.
pub fn narrowed(points: &[DVec2]) -> Vec<Point> {
    points.iter().map(|point| Point::new(point.x as f32, point.y as f32)).collect()
}

pub fn skia_matrix(transform: DAffine2) -> Matrix {
    Matrix::from_affine(&transform.to_cols_array().map(|value| value as f32))
}

pub fn skia_rect(rect: Rect) -> skia_safe::Rect {
    let [left, top, right, bottom] = rect.edges().map(|edge| edge as f32);
    skia_safe::Rect::new(left, top, right, bottom)
}
