//! macOS support: tablets, pinching and smooth scrolling through an event monitor, and the desktop's preferences.

mod events;
#[cfg(target_os = "macos")]
mod monitor;
#[cfg(target_os = "macos")]
mod system;

#[cfg(target_os = "macos")]
pub use {
    monitor::Hook,
    system::{preferences, window_of},
};
