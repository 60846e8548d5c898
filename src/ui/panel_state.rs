//! Which of the optional panels show, and which of their pages.

use super::action::SidebarTab;
use super::sidebar_state::SidebarState;

#[derive(Default)]
pub struct PanelState {
    /// The user has hidden every panel.
    pub is_hidden: bool,
    pub shows_layers: bool,
    pub sidebar: SidebarState,
    /// The index of the formula palette's page.
    pub symbols_page: usize,
    /// The slideshow's palette is just the button that unfolds it.
    pub is_palette_folded: bool,
}

impl PanelState {
    pub fn show_pages(&mut self) {
        self.is_hidden = false;
        self.sidebar.show(SidebarTab::Pages);
    }

    /// Opens or closes the sidebar. If all panels were hidden, they come back with it.
    pub fn toggle_sidebar(&mut self) {
        self.sidebar.is_open = std::mem::take(&mut self.is_hidden) || !self.sidebar.is_open;
        self.sidebar.followed_page = None;
    }

    /// Opens or closes the layers. If all panels were hidden, they come back with them.
    pub fn toggle_layers(&mut self) {
        self.shows_layers = std::mem::take(&mut self.is_hidden) || !self.shows_layers;
    }
}
