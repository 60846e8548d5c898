//! Pens, touch and trackpads through XInput 2, on a second connection to the X server.

mod clock;
mod connection;
mod copy;
mod devices;
mod handles;
mod slide;

pub use connection::{XInput, desktop_scale};
pub use copy::Partial;
