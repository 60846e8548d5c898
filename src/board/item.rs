use glam::{DAffine2, DVec2};
use serde::{Deserialize, Serialize};

use super::{Color, Id, Layer};
use crate::geometry::{Rect, View};
use crate::ink::{self, Disc, InkPoint, Nib, Points, Sweep};

/// No part of an item lies further out than this, which is well past where the camera can go.
const FURTHEST: f64 = 1e11;
/// Far below anything visible at the greatest zoom, and far above where `f64` underflows.
const THINNEST: f64 = 1e-12;
/// The most rectangles that describe where one item has ink.
const FOOTPRINT_PARTS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Style {
    pub nib: Nib,
    pub color: Color,
    /// In the stroke's own units; in a tool, in screen pixels.
    pub width: f64,
}

impl Default for Style {
    fn default() -> Self {
        Self { nib: Nib::Pen, color: Color::BLACK, width: 2.0 }
    }
}

impl Style {
    /// The nib's footprint at each point after `transform`. A stretch that is not uniform moves the
    /// points and leaves the nib round.
    pub fn discs<'a>(self, points: impl IntoIterator<Item = &'a InkPoint>, transform: DAffine2) -> Vec<Disc> {
        let radius = self.width_after(transform) / 2.0;
        let disc = |point: &InkPoint| Disc {
            centre: transform.transform_point2(point.position),
            radius: radius * self.nib.spread(point),
        };
        points.into_iter().map(disc).collect()
    }

    pub fn width_after(self, transform: DAffine2) -> f64 {
        self.width * scale_of(transform)
    }
}

fn scale_of(transform: DAffine2) -> f64 {
    transform.matrix2.determinant().abs().sqrt()
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stroke {
    pub style: Style,
    pub points: Points,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Stroke(Stroke),
}

/// One thing on the board. Items are never edited in place: a `Change` swaps one for another.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub id: Id,
    pub layer: Id,
    /// The groups that it belongs to, innermost first.
    pub groups: Box<[Id]>,
    /// Its place in its layer, back to front. Fractional, so reordering rewrites only what moves.
    pub order: f64,
    /// Milliseconds since 1970, or 0 if unknown.
    pub created: i64,
    pub locked: bool,
    /// From the content's own coordinates to the board's.
    pub placement: DAffine2,
    pub content: Content,
    /// Follows from the placement and content; the methods that change those keep it right.
    pub bounds: Rect,
}

impl Item {
    /// A stroke on the first layer whose `points` are relative to `origin`.
    pub fn stroke(id: Id, origin: DVec2, style: Style, points: &[InkPoint]) -> Self {
        let unmeasured = Self {
            id,
            layer: Layer::FIRST,
            groups: Box::default(),
            order: 0.0,
            created: 0,
            locked: false,
            placement: DAffine2::from_translation(origin),
            content: Content::Stroke(Stroke { style, points: Points::pack(points) }),
            bounds: Rect::EMPTY,
        };
        unmeasured.measured()
    }

    /// The same, from points in board coordinates.
    pub fn stroke_through(id: Id, style: Style, points: &mut [InkPoint]) -> Self {
        let origin = points[0].position;
        points.iter_mut().for_each(|point| point.position -= origin);
        Self::stroke(id, origin, style, points)
    }

    pub fn with_points(&self, points: &[InkPoint]) -> Self {
        let stroke = Stroke { style: self.style(), points: Points::pack(points) };
        Self { content: Content::Stroke(stroke), ..self.clone() }.measured()
    }

    pub fn with_style(&self, style: Style) -> Self {
        let stroke = Stroke { style, points: self.points().clone() };
        let restyled = Self { content: Content::Stroke(stroke), ..self.clone() };
        if (style.nib, style.width) == (self.style().nib, self.style().width) {
            restyled
        } else {
            restyled.measured()
        }
    }

    /// Moved by a transform of the board. The points stay shared with the original.
    pub fn transformed(&self, transform: DAffine2) -> Self {
        let moved = Self { placement: transform * self.placement, ..self.clone() };
        if transform.matrix2 == glam::DMat2::IDENTITY {
            Self { bounds: self.bounds.translated(transform.translation), ..moved }
        } else {
            moved.measured()
        }
    }

    pub fn measured(mut self) -> Self {
        self.bounds = self.parts(1).into_iter().collect();
        self
    }

    pub fn style(&self) -> Style {
        let Content::Stroke(stroke) = &self.content;
        stroke.style
    }

    /// Board units to one of the item's own.
    pub fn scale(&self) -> f64 {
        scale_of(self.placement)
    }

    pub fn points(&self) -> &Points {
        let Content::Stroke(stroke) = &self.content;
        &stroke.points
    }

    /// The ink's skeleton in the pixels of `view`.
    pub fn discs(&self, view: View) -> Vec<Disc> {
        self.style().discs(&self.points().unpack(), view.compose(self.placement))
    }

    /// Whether `sweep`, in the pixels of `view`, meets the ink.
    pub fn touches(&self, view: View, sweep: Sweep) -> bool {
        ink::touches(&self.discs(view), self.style().nib.is_curved(), sweep)
    }

    /// Rectangles that hold the ink more closely than `bounds` does.
    pub fn footprint(&self) -> Vec<Rect> {
        self.parts(FOOTPRINT_PARTS)
    }

    fn parts(&self, most: usize) -> Vec<Rect> {
        let origin = self.placement.translation;
        let (discs, curved) = (self.discs(View { origin, zoom: 1.0 }), self.style().nib.is_curved());
        let spans = discs.len().div_ceil(most);
        let part = |first: usize| {
            let part: Rect = (first..discs.len().min(first + spans))
                .map(|span| ink::span_bounds(&discs, span, curved))
                .collect();
            part.translated(origin)
        };
        (0..discs.len()).step_by(spans).map(part).collect()
    }

    /// Why no board can hold this item, if none can.
    pub fn fault(&self) -> Option<&'static str> {
        if !self.placement.is_finite() || !self.order.is_finite() {
            Some("a number that is not finite")
        } else if !(THINNEST..FURTHEST).contains(&self.style().width_after(self.placement)) {
            Some("an impossible width")
        } else if self.bounds.is_empty() || !Rect::around(DVec2::ZERO, FURTHEST).encloses(self.bounds) {
            Some("a position beyond the edge of the board")
        } else {
            None
        }
    }
}
