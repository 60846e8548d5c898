//! Windows support: pens and touch through the pointer messages, and the desktop's preferences.

#[cfg(windows)]
mod hook;
mod messages;
#[cfg(windows)]
mod pointer_api;
#[cfg(windows)]
mod system;

#[cfg(windows)]
pub use {
    hook::{Hook, handle_of},
    system::{attach_console, preferences},
};
