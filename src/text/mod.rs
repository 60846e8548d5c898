//! Styled text and formulas: their editing, shaping and layout, with fallback to whichever font has a character.

pub mod autoformat;
mod block;
mod buffer;
mod folding;
mod font_family;
mod fonts;
mod formula;
mod fragments;
pub mod highlight;
pub mod inline_math;
mod interface;
mod layout;
mod paint;
mod record;
mod rich_text;
mod rtl_phrases;
mod segments;
mod shaped;
mod shaping;
mod style;
mod tex;
mod typography;

pub use block::{Block, PlacedFormula};
pub use buffer::{Buffer, MAX_BYTES, Reach, without_control_characters};
pub use folding::fold;
pub use font_family::FontFamily;
pub use fonts::{font_manager, installed_families, is_installed};
pub use formula::{MathStyle, TypesetFormula};
pub use fragments::{Fragment, TextRun, fragments};
pub use interface::{Fonts, Run};
pub use paint::TextPaint;
pub use rich_text::RichText;
pub use shaping::ResolvedStyle;
pub use style::{CharStyle, MAX_INDENT, ParagraphKind, ParagraphStyle};
pub use tex::{FormulaError, MAX_TEX_BYTES};
pub use typography::{Align, Typography};
