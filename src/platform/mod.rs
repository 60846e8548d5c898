//! The window, the GL surface, pens, the clipboard, dialogs and the real clock. Holds no product logic.

mod clipboard;
mod desktop;
mod display;
mod events;
mod gl;
mod icon;
mod keys;
mod memory;
mod pacing;
mod pens;
#[cfg(not(target_os = "linux"))]
mod portable;
mod shell;
mod typing;
#[cfg(target_os = "linux")]
mod x11;

#[cfg(not(target_os = "linux"))]
use portable::Partial;
#[cfg(target_os = "linux")]
use x11::Partial;

pub use desktop::prefers_dark;
pub use shell::{Ran, Shell, Wishes};
