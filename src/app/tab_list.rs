//! The order of the tabs, and which of them shows.

use super::tab::Tab;

/// There is always at least one tab, until `take_all`.
pub struct TabList {
    /// Each tab, with the value that `showings` had when it was last shown.
    tabs: Vec<(Tab, u64)>,
    active: usize,
    showings: u64,
}

impl TabList {
    pub fn new(tabs: Vec<Tab>, active: usize) -> Self {
        let mut list = Self { tabs: tabs.into_iter().map(|tab| (tab, 0)).collect(), active, showings: 0 };
        list.activate(active);
        list
    }

    pub fn len(&self) -> usize {
        self.tabs.len()
    }

    pub fn active_index(&self) -> usize {
        self.active
    }

    pub fn get(&self, index: usize) -> &Tab {
        &self.tabs[index].0
    }

    pub fn get_mut(&mut self, index: usize) -> &mut Tab {
        &mut self.tabs[index].0
    }

    pub fn iter(&self) -> impl Iterator<Item = &Tab> {
        self.tabs.iter().map(|(tab, _)| tab)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Tab> {
        self.tabs.iter_mut().map(|(tab, _)| tab)
    }

    /// Adds a tab at the end, and returns its index.
    pub fn push(&mut self, tab: Tab) -> usize {
        self.tabs.push((tab, 0));
        self.tabs.len() - 1
    }

    /// Shows another tab, which takes over the tools of the one that was showing.
    pub fn activate(&mut self, index: usize) {
        if let Ok([(old, _), (new, _)]) = self.tabs.get_disjoint_mut([self.active, index]) {
            new.editor.take_over_from(&old.editor);
        }
        self.showings += 1;
        self.tabs[index].1 = self.showings;
        self.active = index;
    }

    /// Returns the tab that was showing before the active one, or its neighbour if no other has shown.
    pub fn previous(&self) -> Option<usize> {
        let others = (0..self.tabs.len()).filter(|&index| index != self.active);
        others.max_by_key(|&index| (self.tabs[index].1, std::cmp::Reverse(index.abs_diff(self.active))))
    }

    /// Moves the active tab to this index, or to the end if that is nearer.
    pub fn move_active(&mut self, index: usize) {
        let tab = self.tabs.remove(self.active);
        self.active = index.min(self.tabs.len());
        self.tabs.insert(self.active, tab);
    }

    /// Removes a tab that is not the active one.
    pub fn remove(&mut self, index: usize) -> Tab {
        debug_assert_ne!(index, self.active);
        self.active -= usize::from(index < self.active);
        self.tabs.remove(index).0
    }

    pub fn take_all(&mut self) -> Vec<Tab> {
        self.tabs.drain(..).map(|(tab, _)| tab).collect()
    }
}
