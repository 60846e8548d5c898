//! The view, the selection and the tools for one document. It turns input into transactions and camera
//! moves, and is deterministic: the same calls with the same time stamps give the same board.

mod action;
pub mod actions;
mod binding;
mod construction;
mod context;
#[allow(clippy::module_inception)]
mod editor;
mod event;
mod eyedropper;
mod formula_keys;
mod formula_tokens;
mod handle;
mod handles;
mod large_edit;
mod link;
mod mistake;
mod overlay;
mod pdf_selection;
mod pointer;
mod preview;
mod sample;
mod selection;
mod selection_frame;
mod side_panels;
mod snap;
mod source_box;
mod state;
mod teaching_aids;
#[cfg(test)]
mod tests;
mod text_editor;
mod text_styles;
mod tool_settings;
mod tools;
mod touch;
mod typing;

pub use action::{EditorAction, LayerEdit};
pub use context::Context;
pub use editor::Editor;
pub use event::EditorEvent;
pub use formula_tokens::SLOT;
pub use handle::{Grip, Handle};
pub use link::PlacedLink;
pub use mistake::Mistake;
pub use overlay::Overlay;
pub use pdf_selection::PdfSelection;
pub use selection::Selection;
pub use side_panels::SidePanels;
pub use state::EditorState;
pub use teaching_aids::TeachingAids;
pub use tool_settings::{ERASER_RADII, PEN_WIDTHS, Tool, ToolSettings};
pub use tools::PressAction;
