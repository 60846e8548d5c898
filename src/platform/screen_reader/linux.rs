//! The adapter for AT-SPI.

use accesskit::{Rect, TreeUpdate};
use sdl2::video::Window;

use super::handler::Handler;
use crate::platform::desktop::has_session_bus;

pub struct Adapter(accesskit_unix::Adapter);

impl Adapter {
    pub fn new(_: &Window, handler: &Handler) -> Option<Self> {
        has_session_bus()
            .then(|| Self(accesskit_unix::Adapter::new(handler.clone(), handler.clone(), handler.clone())))
    }

    pub fn follow_window(&mut self, window: &Window) {
        let (left, top) = window.position();
        let (width, height) = window.size();
        let bounds =
            Rect::from_origin_size((f64::from(left), f64::from(top)), (f64::from(width), f64::from(height)));
        self.0.set_root_window_bounds(bounds, bounds);
        self.0.update_window_focus_state(window.has_input_focus());
    }

    pub fn update(&mut self, tree: TreeUpdate) {
        self.0.update_if_active(|| tree);
    }
}
