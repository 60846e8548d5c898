//! X11 support: pens, touch and trackpads through XInput 2 on a second connection to the server, and
//! partial updates of the window.

mod clipboard;
mod clipboard_owner;
mod connection;
mod devices;
mod error;
mod fatal_errors;
mod handles;
mod hidden_window;
mod partial_presenter;
mod scroll;

pub use clipboard::X11Selection;
pub use connection::{XInput, desktop_scale};
pub use fatal_errors::{has_failed, save_on_fatal_error};
pub use partial_presenter::PartialPresenter;
