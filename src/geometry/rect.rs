//! Axis-aligned rectangles.

use glam::{DAffine2, DVec2};
use serde::{Deserialize, Serialize};

/// An axis-aligned rectangle that includes its edges. It is empty when `min` exceeds `max`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    pub min: DVec2,
    pub max: DVec2,
}

impl Rect {
    /// The rectangle that contains nothing and leaves any union unchanged.
    pub const EMPTY: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };
    pub const EVERYTHING: Self = Self { min: DVec2::NEG_INFINITY, max: DVec2::INFINITY };

    pub fn spanning(a: DVec2, b: DVec2) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    pub fn at(min: DVec2, size: DVec2) -> Self {
        Self { min, max: min + size }
    }

    pub fn centred(centre: DVec2, size: DVec2) -> Self {
        Self::at(centre - size / 2.0, size)
    }

    pub fn around(centre: DVec2, radius: f64) -> Self {
        Self { min: centre - radius, max: centre + radius }
    }

    pub fn enclosing(points: impl IntoIterator<Item = DVec2>) -> Self {
        points.into_iter().map(|point| Self { min: point, max: point }).collect()
    }

    pub fn is_empty(self) -> bool {
        !self.min.cmple(self.max).all()
    }

    pub fn size(self) -> DVec2 {
        self.max - self.min
    }

    pub fn area(self) -> f64 {
        self.size().max(DVec2::ZERO).element_product()
    }

    pub fn centre(self) -> DVec2 {
        self.min.midpoint(self.max)
    }

    /// Returns the corners, clockwise from the top left.
    pub fn corners(self) -> [DVec2; 4] {
        [self.min, self.min.with_x(self.max.x), self.max, self.min.with_y(self.max.y)]
    }

    /// Returns the left, top, right and bottom edges.
    pub fn edges(self) -> [f64; 4] {
        [self.min.x, self.min.y, self.max.x, self.max.y]
    }

    pub fn contains(self, point: DVec2) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }

    pub fn encloses(self, other: Self) -> bool {
        self.contains(other.min) && self.contains(other.max)
    }

    pub fn intersects(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn inflated(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn translated(self, by: DVec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// Returns the rectangle scaled about the origin by a positive factor.
    pub fn scaled(self, factor: f64) -> Self {
        Self { min: self.min * factor, max: self.max * factor }
    }

    /// Returns the bounding box of this rectangle after `transform`.
    pub fn transformed(self, transform: DAffine2) -> Self {
        if self.is_empty() {
            return self;
        }
        Self::enclosing(self.corners().map(|corner| transform.transform_point2(corner)))
    }
}

/// Collecting rectangles gives their union.
impl FromIterator<Self> for Rect {
    fn from_iter<I: IntoIterator<Item = Self>>(rects: I) -> Self {
        rects.into_iter().fold(Self::EMPTY, Self::union)
    }
}
