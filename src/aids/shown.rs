//! The aids at one moment.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{Instrument, Scale};
use crate::geometry::Rect;

/// The radius of the spotlight, in the teacher's pixels.
const SPOTLIGHT_RADIUS: f64 = 150.0;

/// The aids in board coordinates, so that any window can draw them. Recordings store this.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ShownAids {
    pub instruments: Vec<(Instrument, Scale)>,
    /// The length or angle that is being drawn or set, and where.
    pub reading: Option<(DVec2, String)>,
    pub spotlight: Option<DVec2>,
    pub curtain_top: Option<f64>,
    /// The size of one of the teacher's pixels, in board units.
    pub pixel: f64,
}

impl ShownAids {
    pub fn is_empty(&self) -> bool {
        *self == Self { pixel: self.pixel, ..Self::default() }
    }

    pub fn spotlight_radius(&self) -> f64 {
        SPOTLIGHT_RADIUS * self.pixel
    }

    /// Returns the aids with somebody else's curtain, and spotlight with its radius, in place of any of their own.
    pub fn covered(self, curtain_top: Option<f64>, spotlight: Option<(DVec2, f64)>) -> Self {
        let pixel = spotlight.map_or(self.pixel, |(_, radius)| radius / SPOTLIGHT_RADIUS);
        Self { curtain_top, spotlight: spotlight.map(|(centre, _)| centre), pixel, ..self }
    }

    /// Returns the part of `area` that the curtain does not hide.
    pub fn uncovered(&self, area: Rect) -> Rect {
        Rect { max: area.max.with_y(area.max.y.min(self.curtain_top.unwrap_or(f64::INFINITY))), ..area }
    }
}
