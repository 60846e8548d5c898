//! Shaping, layout and carets, with fallback to whichever font has a character.

mod block;
mod buffer;
mod fonts;
mod interface;
mod segments;
mod shaping;
mod typography;

pub use block::{Block, Line};
pub use buffer::{Buffer, MAX_BYTES, Reach};
pub use fonts::font_manager;
pub use interface::{Fonts, Run};
pub use typography::{Align, FontFamily, Typography};
