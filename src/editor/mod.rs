//! Turns input and commands into changes to the board and moves of the camera. Deterministic: the
//! same calls, with the same time stamps, give the same board.

mod arrange;
mod commands;
mod contacts;
mod core;
mod edit;
mod frame;
mod kit;
mod layers;
mod selection;
mod snap;
mod tools;
mod touch;
mod workspace;

pub use self::core::{Editor, Order, Remark};
pub use commands::{Command, Debugging, Edit, Filing, Keymap, Panel, Viewing};
pub use frame::Handle;
pub use kit::{Kit, Tool, WIDTHS};
pub use layers::LayerEdit;
pub use tools::{Adornments, ERASER_RADIUS, Pointing};
