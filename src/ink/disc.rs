//! The disc that a nib covers at one point of a stroke.

use glam::DVec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Disc {
    pub centre: DVec2,
    pub radius: f64,
}

impl Disc {
    /// Returns whether `other` lies inside this disc, to within `tolerance`.
    pub(super) fn covers(self, other: Self, tolerance: f64) -> bool {
        self.centre.distance(other.centre) + other.radius <= self.radius + tolerance
    }
}
