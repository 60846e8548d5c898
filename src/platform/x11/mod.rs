//! X11 support: pens, touch and trackpads through XInput 2 on a second connection to the server, and
//! partial updates of the window.

mod clipboard;
mod clipboard_owner;

mod connection;
mod copy;
mod devices;
mod error;
mod fatal_errors;
mod handles;

mod scroll;

pub use clipboard::X11Selection;
pub use connection::{XInput, desktop_scale};
pub use copy::PartialPresenter;

pub use fatal_errors::{has_failed, save_on_fatal_error};
