//! What the interface remembers about the sidebar of pages.

use rustc_hash::FxHashSet;

use super::action::SidebarTab;

#[derive(Default)]
pub struct SidebarState {
    pub is_open: bool,
    pub tab: SidebarTab,
    /// The indexes of the outline's entries that the user has expanded or collapsed.
    pub toggled: FxHashSet<usize>,
    /// The index of the page that the list was last scrolled to.
    pub followed_page: Option<usize>,
}

impl SidebarState {
    pub fn show(&mut self, tab: SidebarTab) {
        self.is_open = true;
        self.tab = tab;
        self.followed_page = None;
    }

    pub fn toggle_entry(&mut self, index: usize) {
        if !self.toggled.remove(&index) {
            self.toggled.insert(index);
        }
    }
}
