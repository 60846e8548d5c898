//! Ink.

use glam::DAffine2;
use serde::{Deserialize, Serialize};

use super::Color;
use crate::ink::{Disc, InkPoint, Nib, Points};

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

pub(super) fn scale_of(transform: DAffine2) -> f64 {
    transform.matrix2.determinant().abs().sqrt()
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stroke {
    pub style: Style,
    pub points: Points,
    pub trim: Option<Box<Trim>>,
}

/// What other programs can give a stroke, and no pen here does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trim {
    /// Of all that the stroke encloses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fill: Option<Color>,
    /// Lengths on and off in turn, in the stroke's own units.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dashes: Vec<f64>,
}

impl Trim {
    /// None if it would change nothing.
    pub fn boxed(self) -> Option<Box<Self>> {
        (self != Self::default()).then(|| Box::new(self))
    }
}
