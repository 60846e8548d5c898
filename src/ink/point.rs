//! One point of a stroke, with its pressure, time and tilt.

use glam::DVec2;

/// One point of a stroke.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct InkPoint {
    /// The position in the stroke's local coordinates.
    pub position: DVec2,
    /// The pressure, from 0 to 1.
    pub pressure: f64,
    /// The time since the stroke began.
    pub milliseconds: f64,
    /// The tilt along x and y, in degrees from upright.
    pub tilt: DVec2,
}

impl InkPoint {
    /// The pressure at which a pen draws its nominal width.
    pub const ORDINARY_PRESSURE: f64 = 0.5;

    pub fn lerp(self, other: Self, t: f64) -> Self {
        Self {
            position: self.position + (other.position - self.position) * t,
            pressure: self.pressure + (other.pressure - self.pressure) * t,
            milliseconds: self.milliseconds + (other.milliseconds - self.milliseconds) * t,
            tilt: self.tilt + (other.tilt - self.tilt) * t,
        }
    }
}
