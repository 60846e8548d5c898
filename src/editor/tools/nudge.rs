//! Moving the selection with an arrow key. However long the key is held, that is one edit.

use glam::{DAffine2, DVec2};

use super::transform::Transforming;
use crate::editor::Context;
use crate::input::Key;

#[derive(Debug)]
pub struct Nudging {
    /// Releasing this key ends the gesture.
    pub key: Key,
    pub transforming: Transforming,
}

impl Nudging {
    pub fn begin(cx: &mut Context, key: Key) -> Self {
        Self { key, transforming: Transforming::moving_selection(cx, DVec2::ZERO) }
    }

    pub fn move_by(&mut self, offset: DVec2) {
        let transform = DAffine2::from_translation(offset) * self.transforming.preview.transform;
        self.transforming.set_transform(transform);
    }
}
