//! The ways in which a request to the X server can fail.

use x11rb::errors::{ConnectError, ConnectionError, ReplyError, ReplyOrIdError};

#[derive(Debug, thiserror::Error)]
pub enum X11Error {
    #[error(transparent)]
    Connect(#[from] ConnectError),
    #[error(transparent)]
    Connection(#[from] ConnectionError),
    #[error(transparent)]
    Reply(#[from] ReplyError),
    #[error(transparent)]
    ReplyOrId(#[from] ReplyOrIdError),
    #[error("the server has only version {major}.{minor}")]
    OldXInput { major: u16, minor: u16 },
    #[error("the program that holds the clipboard does not answer")]
    ClipboardTimeout,
    #[error("SDL does not give the window's id")]
    NoWindowId,
    #[error("XInput 1 cannot address device {0}")]
    DeviceIdTooLarge(u16),
}
