//! Turns input and commands into changes to the board and moves of the camera. Deterministic: the
//! same calls, with the same time stamps, give the same board.

mod aim;
mod arrange;
mod commands;
mod contacts;
mod core;
mod edit;
mod find;
mod frame;
mod grips;
mod insert;
mod kit;
mod laser;
mod layers;
mod pages;
mod selection;
mod snap;
mod styling;
mod tools;
mod touch;
mod typing;
mod workspace;

pub use self::core::{Editor, EditorEvent, Order};
pub use commands::{Command, Debugging, Edit, Filing, Keymap, Paging, Panel, Viewing};
pub use frame::Handle;
pub use grips::Grip;
pub use kit::{Tool, ToolSettings, WIDTHS};
pub use laser::Spark;
pub use layers::LayerEdit;
pub use tools::{Adornments, ERASER_RADIUS, Pointing};
