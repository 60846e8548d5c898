//! Pointer samples.

use std::time::Duration;

use glam::DVec2;

use crate::input::{Modifiers, Pointer};

/// A press becomes a drag once it has moved this many pixels.
pub const DRAG_THRESHOLD: f64 = 4.0;

/// A pointer's state at one instant.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    pub at: Duration,
    pub pointer: Pointer,
}

impl Sample {
    /// Returns its position in the window, in logical pixels.
    pub fn pixel(self) -> DVec2 {
        self.pointer.position
    }

    pub fn modifiers(self) -> Modifiers {
        self.pointer.modifiers
    }
}
