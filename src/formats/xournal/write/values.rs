//! Formats lengths and colours for Xournal++'s XML.

use glam::DMat2;

use crate::ink::rounded;
use crate::media::pdf::UNITS_PER_POINT;
use crate::model::Color;

/// Converts a length on the board to points.
pub fn to_points(length: f64) -> f64 {
    rounded(length / UNITS_PER_POINT, 4)
}

/// Returns a colour as opaque `#rrggbbff`.
pub fn hex_color(color: Color) -> String {
    format!("{}ff", color.opaque())
}

/// Returns whether an item is neither turned nor mirrored, as all of Xournal++'s texts and images are.
pub fn is_unrotated(rotation: DMat2) -> bool {
    rotation.abs_diff_eq(DMat2::IDENTITY, 1e-6)
}
