//! Connects the program to screen readers through AccessKit. Nothing is described until one asks.

mod handler;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(windows)]
mod windows;

use std::sync::atomic::Ordering;

use accesskit::TreeUpdate;
use sdl2::video::Window;

use self::handler::Handler;
#[cfg(target_os = "linux")]
use self::linux::Adapter;
#[cfg(target_os = "macos")]
use self::macos::Adapter;
#[cfg(windows)]
use self::windows::Adapter;
use super::events::Mailbox;

pub struct ScreenReader {
    adapter: Adapter,
    handler: Handler,
    last_tree: Option<TreeUpdate>,
}

impl ScreenReader {
    /// On Windows and macOS, the window must not have been shown yet.
    pub fn connect(window: &Window, mailbox: Mailbox) -> Option<Self> {
        let handler = Handler::new(mailbox);
        Some(Self { adapter: Adapter::new(window, &handler)?, handler, last_tree: None })
    }

    /// Passes on what `describe` returns, if a screen reader is listening and that has changed.
    pub fn update(&mut self, window: &Window, describe: impl FnOnce() -> TreeUpdate) {
        self.adapter.follow_window(window);
        if self.handler.needs_tree.swap(false, Ordering::AcqRel) {
            self.last_tree = None;
        }
        if self.handler.is_active.load(Ordering::Acquire) {
            let tree = describe();
            if self.last_tree.as_ref() != Some(&tree) {
                self.adapter.update(self.last_tree.insert(tree).clone());
            }
        }
    }
}
