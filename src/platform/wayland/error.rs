//! The ways in which using the compositor can fail.

use wayland_client::globals::{BindError, GlobalError};

#[derive(Debug, thiserror::Error)]
pub enum WaylandError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Globals(#[from] GlobalError),
    #[error(transparent)]
    Bind(#[from] BindError),
    #[error(transparent)]
    Connection(#[from] wayland_backend::client::WaylandError),
    #[error(transparent)]
    Connect(#[from] wayland_client::ConnectError),
    #[error("SDL does not give the window's surface")]
    NoSurface,
    #[error("the compositor has no clipboard")]
    NoClipboard,
    #[error("the window has closed")]
    Closed,
}
