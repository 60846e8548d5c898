//! Wayland support: pens, touch, trackpads, the clipboard and dropped files, on SDL's own connection.

mod connection;
mod cursor;
mod data_device;
mod error;
mod keyboard;
mod keymap;
mod pointer;
mod queue;
mod relay;
mod start;
mod state;
mod tablet;
mod transfer;

pub use connection::WaylandInput;
pub use start::choose_drivers;
