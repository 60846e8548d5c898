//! PDFs: opening them, their outlines, and the pixels, text and links of their pages.

mod columns;
mod dark;
mod document;
mod editing;
mod fonts;
mod glyphs;
mod lines;
mod navigation;
mod page_text;
mod paragraphs;
mod render;
mod repair;
mod span;
mod text;
mod type3;

pub use dark::is_darkened;
pub(super) use dark::paint_dark;
pub use document::{PageGeometry, UNITS_PER_POINT, document, page_sizes};
pub use editing::{EditablePdf, decrypt};
pub use navigation::{OutlineEntry, PdfTarget, outline, page_links};
pub use page_text::PageText;
pub use paragraphs::SOFT_HYPHEN;
pub use render::to_svg;
pub(super) use render::{paint, render_for_print};
pub use span::TextSpan;
pub use text::{page_text, page_texts};
