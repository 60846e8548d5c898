//! The window, the GL surface, pens, the clipboard, dialogs and the real clock. Holds no product logic.

mod clipboard;
mod desktop;
mod display;
mod events;
mod gl;
mod keys;
mod pacing;
mod pens;
mod shell;
#[cfg(target_os = "linux")]
mod x11;

pub use desktop::prefers_dark;
pub use shell::{Ran, Shell, Wishes};
