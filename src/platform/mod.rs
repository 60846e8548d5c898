//! The window, the GL surface, pens, the clipboard, dialogs and the real clock. This module holds no
//! product logic.

mod audience;
mod audio;
mod clipboard;
mod desktop;
mod display;
mod error;
mod events;
mod gl;
mod gpu;
mod icon;
mod keys;
mod memory;
mod pacing;
mod pens;
mod pointer_source;
#[cfg(not(target_os = "linux"))]
mod portable;
mod print;
#[cfg(target_os = "linux")]
mod print_portal;
mod shell;
mod typing;
#[cfg(target_os = "linux")]
mod x11;

#[cfg(not(target_os = "linux"))]
use portable::PartialPresenter;
#[cfg(target_os = "linux")]
use x11::PartialPresenter;

pub use desktop::prefers_dark;
pub use memory::peak_megabytes;
pub use shell::{FinishedRun, RunOptions, Shell};
