//! Every kind of item but ink. Each is a file that implements `Kind`, which is all that selection,
//! erasing, snapping, binding and styling know of it.

mod connector;
mod finish;
mod image;
mod shape;
mod sheet;
mod text;
mod words;

use std::ops::{Deref, DerefMut};

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Restyle;
use crate::geometry::{Polyline, Rect, polyline};
use crate::media::Asset;

pub use connector::{Binding, Connector, Head, Route};
pub use finish::{Dash, Finish, Pattern};
pub use image::Image;
pub use shape::{Form, Shape};
pub use sheet::{Frame, Page, Ruling};
pub use text::{Note, Text};
pub use words::{TextArea, Words};

/// The most points in a connector or polygon.
pub const MOST_VERTICES: usize = 100_000;

/// A figure's lengths are in board units. Its placement only turns, mirrors and moves it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Figure {
    Shape(Shape),
    Connector(Connector),
    Text(Text),
    Note(Note),
    Image(Image),
    Frame(Frame),
    Page(Page),
}

/// Positions are in the figure's own coordinates.
pub trait Kind {
    /// The far corner of its box, which begins at the origin. A connector has none.
    fn size(&self) -> Option<DVec2>;

    /// Resizes it about its origin by positive factors.
    fn stretch(&mut self, by: DVec2);

    /// The line round or along it, within `tolerance` of the true curve.
    fn contour(&self, _tolerance: f64) -> Polyline {
        polyline::closed(Rect::at(DVec2::ZERO, self.size().unwrap_or_default()).corners().into())
    }

    /// Whether what its contour encloses is part of it.
    fn is_solid(&self) -> bool {
        true
    }

    /// How far its paint reaches past its contour and its text.
    fn reach(&self) -> f64 {
        0.0
    }

    /// Whether its numbers are ones that can be drawn.
    fn is_sound(&self) -> bool {
        true
    }

    /// Its text, even if empty, and where that goes.
    fn words(&self) -> Option<(&Words, TextArea)> {
        None
    }

    /// Alters its text, and makes room for the result if it is a kind that grows.
    fn edit_words(&mut self, _edit: &dyn Fn(&mut Words)) {}

    /// The points that can be dragged one by one.
    fn vertices(&self) -> Polyline {
        Vec::new()
    }

    fn asset(&self) -> Option<&Asset> {
        None
    }

    fn set_asset(&mut self, _asset: Asset) {}

    /// Each side of its style, but for that of its text.
    fn styles(&self) -> Vec<Restyle> {
        Vec::new()
    }

    /// Ignores what does not apply.
    fn restyle(&mut self, _to: Restyle) {}
}

macro_rules! as_kind {
    ($figure:expr) => {
        match $figure {
            Figure::Shape(kind) => kind,
            Figure::Connector(kind) => kind,
            Figure::Text(kind) => kind,
            Figure::Note(kind) => kind,
            Figure::Image(kind) => kind,
            Figure::Frame(kind) => kind,
            Figure::Page(kind) => kind,
        }
    };
}

impl Deref for Figure {
    type Target = dyn Kind;

    fn deref(&self) -> &Self::Target {
        as_kind!(self)
    }
}

impl DerefMut for Figure {
    fn deref_mut(&mut self) -> &mut Self::Target {
        as_kind!(self)
    }
}

impl Figure {
    /// Empty if it has none.
    pub fn text(&self) -> &str {
        self.words().map_or("", |(words, _)| &words.text)
    }
}

/// Whether a stretch keeps proportions, in which case text grows with its figure.
fn is_even(by: DVec2) -> bool {
    (by.x / by.y - 1.0).abs() < 1e-6
}

fn are_sound(points: &[DVec2]) -> bool {
    (2..=MOST_VERTICES).contains(&points.len()) && points.iter().all(|point| point.is_finite())
}
