//! The adapter for UI Automation.

use accesskit::TreeUpdate;
use accesskit_windows::{HWND, SubclassingAdapter};
use sdl2::video::Window;

use super::handler::Handler;
use crate::platform::windows::handle_of;

pub struct Adapter(SubclassingAdapter);

impl Adapter {
    pub fn new(window: &Window, handler: &Handler) -> Option<Self> {
        Some(Self(SubclassingAdapter::new(HWND(handle_of(window)?), handler.clone(), handler.clone())))
    }

    /// The adapter sees the window's messages for itself.
    pub fn follow_window(&mut self, _: &Window) {}

    pub fn update(&mut self, tree: TreeUpdate) {
        if let Some(events) = self.0.update_if_active(|| tree) {
            events.raise();
        }
    }
}
