//! The cards that float at the window's edges.

mod arrangement;
mod bars;
mod debug;
mod formula;
mod inputs;
mod layers;
mod link;
mod minimap;
mod notices;
mod presentation;
mod style;
mod symbols;
mod table;
mod tabs;

pub use arrangement::lay_out;
pub use bars::toolbar_groups;
pub use inputs::PanelInputs;
pub use notices::{Toast, tooltip};
