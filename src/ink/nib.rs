//! Nibs, which turn pressure and tilt into width.

use serde::{Deserialize, Serialize};

use super::InkPoint;

/// The tilt in degrees beyond which a pen draws a broader line. Ordinary grips stay below it.
const TILT_THRESHOLD: f64 = 50.0;

/// How a stroke's points become ink.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Nib {
    /// The line is wider with more pressure or tilt.
    #[default]
    Pen,
    /// The line has a constant width.
    Fineliner,
    /// The line has a constant width and tints what lies beneath it.
    Highlighter,
    /// Imported ink is drawn as given: straight between points, with width proportional to pressure.
    Traced,
}

impl Nib {
    /// Returns the width at `point`, as a multiple of the stroke's nominal width.
    pub fn spread(self, point: &InkPoint) -> f64 {
        match self {
            Self::Pen if point.tilt.length_squared() > TILT_THRESHOLD * TILT_THRESHOLD => {
                let broadening = ((point.tilt.length() - TILT_THRESHOLD) / 30.0).min(1.0);
                self.spread_at(point.pressure) * (1.0 + broadening)
            }
            _ => self.spread_at(point.pressure),
        }
    }

    /// Returns the width of an upright pen at `pressure`, as a multiple of the stroke's nominal width.
    pub fn spread_at(self, pressure: f64) -> f64 {
        match self {
            Self::Pen => 0.3 + 1.4 * pressure,
            Self::Fineliner | Self::Highlighter => 1.0,
            Self::Traced => pressure,
        }
    }

    pub fn is_curved(self) -> bool {
        self != Self::Traced
    }
}
