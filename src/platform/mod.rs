//! The window, the GL surface, pens, the clipboard, dialogs, screen readers and the real clock. This module holds no
//! product logic.

mod audience;
mod audio;
mod clipboard;
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only X11 calibrates the clock"))]
mod clock;
mod desktop;
mod display;
mod error;
mod events;
mod gl;
mod gpu;
mod icon;
mod keys;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(any(target_os = "macos", test))]
mod macos;
mod memory;
#[cfg_attr(target_os = "linux", allow(dead_code, reason = "only Windows and macOS send any"))]
mod native_events;
mod pacing;
mod pointer_source;
#[cfg(not(target_os = "linux"))]
mod portable;
mod print;
#[cfg(target_os = "linux")]
mod print_portal;
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux has a pointer source"))]
mod queue;
mod screen_reader;
#[cfg(target_os = "linux")]
mod settings_portal;
mod shell;
mod typing;
mod video;
#[cfg(target_os = "linux")]
mod wayland;
#[cfg(any(windows, test))]
mod windows;
#[cfg(target_os = "linux")]
mod x11;

#[cfg(target_os = "macos")]
use macos::Hook;
#[cfg(windows)]
use windows::Hook;

#[cfg(target_os = "macos")]
pub use macos::preferences;
pub use memory::peak_megabytes;
#[cfg(target_os = "linux")]
pub use settings_portal::preferences;
pub use shell::{FinishedRun, RunOptions, Shell};
#[cfg(windows)]
pub use windows::{attach_console, preferences};
