//! The system's clipboard, on a thread of its own, since its owner may be slow to answer.

mod backend;
#[cfg(not(target_os = "linux"))]
mod portable;
#[cfg(target_os = "linux")]
pub mod selection;
mod worker;

pub use backend::{Backend, ClipboardRequest};
#[cfg(not(target_os = "linux"))]
pub use portable::PortableClipboard;
pub use worker::Clipboard;
