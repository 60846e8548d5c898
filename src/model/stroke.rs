//! Strokes of ink.

use glam::DAffine2;
use serde::{Deserialize, Serialize};

use super::{Color, StyleProperty};
use crate::ink::{Disc, InkPoint, Nib, Points};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StrokeStyle {
    pub nib: Nib,
    pub color: Color,
    /// The width is in the stroke's local units, or in screen pixels for a tool's pen.
    pub width: f64,
}

impl Default for StrokeStyle {
    fn default() -> Self {
        Self { nib: Nib::Pen, color: Color::BLACK, width: 2.0 }
    }
}

impl StrokeStyle {
    /// Returns the nib's footprint at each point after `transform`. A stretch that is not uniform
    /// moves the points and leaves the nib round.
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

    pub fn properties(self) -> [StyleProperty; 4] {
        [
            StyleProperty::Color(self.color.opaque()),
            StyleProperty::Width(self.width),
            StyleProperty::Opacity(self.color.alpha()),
            StyleProperty::Nib(self.nib),
        ]
    }

    /// Returns this style with `property` set, if it applies to ink.
    pub fn restyled(self, property: StyleProperty) -> Self {
        match property {
            StyleProperty::Color(color) | StyleProperty::LineColor(color) => {
                Self { color: color.with_alpha(self.color.alpha()), ..self }
            }
            StyleProperty::Width(width) if width > 0.0 => Self { width, ..self },
            StyleProperty::Opacity(alpha) => Self { color: self.color.with_alpha(alpha), ..self },
            StyleProperty::Nib(nib) => Self { nib, ..self },
            _ => self,
        }
    }
}

/// Returns the factor by which `transform` scales lengths, on average.
pub(super) fn scale_of(transform: DAffine2) -> f64 {
    transform.matrix2.determinant().abs().sqrt()
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stroke {
    pub style: StrokeStyle,
    pub points: Points,
    pub decoration: Option<Box<Decoration>>,
}

/// A fill or dashes, which only imported strokes have.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Decoration {
    /// The colour of the area that the stroke encloses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fill: Option<Color>,
    /// Lengths on and off in turn, in the stroke's local units.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dashes: Vec<f64>,
}

impl Decoration {
    /// Boxes it, or returns `None` if it would change nothing.
    pub fn boxed(self) -> Option<Box<Self>> {
        (self != Self::default()).then(|| Box::new(self))
    }
}
