//! Panels, menus and dialogs. Each is a function from the view model to a list of widgets, and that one
//! list is both painted and hit-tested. The interface edits the board only by returning an `Action`.

mod accessibility;
mod action;
mod brush;
mod cursor;
mod field;
mod focus;
mod interface;
mod keyboard;
mod layout;
mod modal_stack;
mod modals;
mod overlay;
mod paint;
mod paint_library;
mod panel;
mod panel_stack;
mod panel_state;
mod panels;
mod places;
mod pointer;
mod sidebar_state;
mod slider;
mod style_buttons;
mod theme;
mod view_model;
mod widget;

pub use accessibility::{Subtree, node_bounds, node_id};
pub use action::{
    Action, ExportChoices, ExportRequest, ExportScope, Leader, LessonAction, LibraryAction, ShapeAction,
    SharingAction, TimerControl,
};
pub use cursor::{Cursor, CursorShape};
pub use interface::Ui;
pub use modals::{MAX_RESULTS, Modal};
pub use overlay::draw_overlay;
pub use panels::PAGE_PICTURE_SIZE;
pub use view_model::{
    AudienceMode, Banner, DebugInfo, HandwritingModel, LessonModel, LibraryModel, LibraryStatus, OutlineRow,
    PlayerModel, Presentation, RecorderModel, SharingModel, TabLabel, Task, TimerModel, ViewModel,
};
#[cfg(test)]
pub use {action::Menu, panel::Panel, widget::Role};

/// How far the strip of tabs moves the other panels down, in logical pixels.
pub const TAB_STRIP_HEIGHT: f64 = theme::TARGET_SIZE + 2.0 * theme::SPACE_XS + theme::SPACE_S;

/// The smallest window, in logical pixels. In a smaller one the panels would overlap.
pub const MIN_WINDOW_SIZE: glam::DVec2 = glam::DVec2::new(640.0, 400.0);
