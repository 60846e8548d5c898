//! PDFs: opening them, and the pixels and text of their pages.

mod document;
mod editing;
mod fonts;
mod glyphs;
mod lines;
mod paragraphs;
mod render;
mod repair;
mod text;

pub use document::{PageGeometry, UNITS_PER_POINT, document, page_sizes};
pub use editing::{EditablePdf, decrypt};
pub use paragraphs::{Paragraph, SOFT_HYPHEN};
pub use render::to_svg;
pub(super) use render::{paint, render_for_print};
pub use text::page_texts;
