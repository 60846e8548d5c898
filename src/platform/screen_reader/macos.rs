//! The adapter for VoiceOver.

use accesskit::TreeUpdate;
use accesskit_macos::{SubclassingAdapter, add_focus_forwarder_to_window_class};
use objc2::rc::Retained;
use sdl2::video::Window;

use super::handler::Handler;
use crate::platform::macos::window_of;

pub struct Adapter(SubclassingAdapter);

impl Adapter {
    pub fn new(window: &Window, handler: &Handler) -> Option<Self> {
        let window = window_of(window)?;
        // SAFETY: the window is alive, it is of that class, and SDL has given it a content view.
        Some(Self(unsafe {
            // SDL gives the keyboard's focus to the window, and not to its view.
            add_focus_forwarder_to_window_class("SDLWindow");
            SubclassingAdapter::for_window(
                Retained::as_ptr(&window).cast_mut().cast(),
                handler.clone(),
                handler.clone(),
            )
        }))
    }

    pub fn follow_window(&mut self, window: &Window) {
        if let Some(events) = self.0.update_view_focus_state(window.has_input_focus()) {
            events.raise();
        }
    }

    pub fn update(&mut self, tree: TreeUpdate) {
        if let Some(events) = self.0.update_if_active(|| tree) {
            events.raise();
        }
    }
}
