//! What the panels are made from.

use glam::DVec2;

use crate::text::Fonts;
use crate::ui::ViewModel;
use crate::ui::panel_state::PanelState;
use crate::ui::pointer::PointerState;

/// The view model, with the state that the interface keeps itself.
pub struct PanelInputs<'a> {
    pub fonts: &'a Fonts,
    pub model: &'a ViewModel<'a>,
    /// The window's size in logical pixels.
    pub window: DVec2,
    pub pointer: &'a PointerState,
    pub state: &'a PanelState,
    /// A menu or a dialog is open.
    pub is_modal: bool,
    pub is_finding: bool,

    pub sidebar_scroll: f64,
    /// The index of the page that the one being dragged in the sidebar would go before.
    pub drop_position: Option<usize>,

    /// How far round the spinner has turned, from 0 to 1.
    pub spinner: f64,
}
