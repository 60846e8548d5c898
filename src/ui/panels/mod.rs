//! The cards that float at the window's edges.

mod arrangement;
mod bars;
mod color_picker;
mod debug;
mod formula;
mod inputs;
mod layers;
mod lesson;
mod link;
mod minimap;
mod notices;
mod pdf_text;
mod plot;
mod presentation;
mod recorder;
mod sharing;
pub mod sidebar;
mod style;
mod symbols;
mod table;
mod tabs;
mod teaching;
mod transcript;
mod welcome;

pub use arrangement::{lay_out, side_panels};
pub use bars::toolbar_groups;
pub use inputs::PanelInputs;
pub use notices::{Toast, dragged, tooltip};
pub use sidebar::PAGE_PICTURE_SIZE;
