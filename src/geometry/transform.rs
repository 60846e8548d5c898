//! Affine transforms.

use glam::{DAffine2, DVec2};

/// Returns `transform` applied about `pivot` instead of the origin.
pub fn about(pivot: DVec2, transform: DAffine2) -> DAffine2 {
    DAffine2::from_translation(pivot) * transform * DAffine2::from_translation(-pivot)
}
