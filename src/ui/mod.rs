//! The panels, menus and dialogs. Each is a function from facts to a list of widgets, and that one
//! list is both painted and hit-tested. Edits the board only by giving the editor orders.

mod adorn;
mod choices;
mod cursor;
mod facts;
mod field;
mod icons;
mod interface;
mod layout;
mod modals;
mod paint;
mod panels;
mod respond;
mod slide;
mod theme;
mod widget;

pub use adorn::adorn;
pub use cursor::{Cursor, CursorShape};
pub use facts::{Action, Banner, Choice, ExportRequest, Readout, Saving, Scope, Show, ViewModel};
pub use interface::Ui;
pub use modals::Modal;

/// In logical pixels. In a smaller window the panels would overlap.
pub const SMALLEST_WINDOW: glam::DVec2 = glam::DVec2::new(640.0, 400.0);
