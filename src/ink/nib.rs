use serde::{Deserialize, Serialize};

use super::InkPoint;

/// A pen leaning further than this, in degrees, draws with its side. Ordinary grips stay below it.
const SIDE_BEGINS: f64 = 50.0;

/// How a stroke's points become ink.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Nib {
    /// Wider with pressure, and when laid on its side.
    #[default]
    Pen,
    /// One even width.
    Fineliner,
    /// One even width, tinting what lies beneath.
    Highlighter,
    /// Another program's ink, drawn as given: straight between points, width in proportion to pressure.
    Traced,
}

impl Nib {
    /// The width at `point`, as a multiple of the stroke's nominal width.
    pub fn spread(self, point: &InkPoint) -> f64 {
        match self {
            Self::Pen if point.tilt.length_squared() > SIDE_BEGINS * SIDE_BEGINS => {
                let side = ((point.tilt.length() - SIDE_BEGINS) / 30.0).min(1.0);
                self.spread_at(point.pressure) * (1.0 + side)
            }
            _ => self.spread_at(point.pressure),
        }
    }

    /// The same for an upright pen.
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
