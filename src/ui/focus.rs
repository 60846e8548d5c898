//! The keyboard's focus among the panels, while no menu or dialog is open.

use super::Action;
use super::panel::Panel;
use super::panel_stack::{PanelStack, WidgetPath};
use super::widget::Widget;
use crate::input::{Chord, Key, Step};

#[derive(Default)]
pub struct PanelFocus {
    /// With none, the board has the focus.
    pub widget: Option<WidgetPath>,
    /// The last input was a key and not a pointer, so whatever has the focus shows a ring, in a dialog too.
    pub is_visible: bool,
}

impl PanelFocus {
    /// Moves to the first control of the panel beside the focused one. The board comes between the last and the first.
    pub fn move_to_panel(&mut self, step: Step, stack: &mut PanelStack) {
        let mut firsts = stops(stack);
        firsts.dedup_by_key(|path| path.panel);
        let current =
            self.widget.as_ref().and_then(|focus| firsts.iter().position(|path| path.panel == focus.panel));
        let next = step.index_after(Some(current.unwrap_or(firsts.len())), firsts.len() + 1);
        self.move_to(next.and_then(|index| firsts.get(index)).cloned(), stack);
    }

    pub fn move_to(&mut self, path: Option<WidgetPath>, stack: &mut PanelStack) {
        if let Some(path) = &path {
            stack.reveal(path);
        }
        *self = Self { widget: path, is_visible: true };
    }

    /// Gives the focus back to the board if its widget has gone.
    pub fn follow_layout(&mut self, stack: &PanelStack) {
        self.widget.take_if(|path| stack.find(path).is_none());
    }

    /// Returns what a key asks for, or `None` if it is left to the shortcuts.
    pub fn press(&mut self, Chord { key, modifiers }: Chord, stack: &mut PanelStack) -> Option<Vec<Action>> {
        let (_, widget) = stack.find(self.widget.as_ref()?).filter(|_| !modifiers.ctrl && !modifiers.alt)?;
        let is_backward = matches!(key, Key::Left | Key::Up) || (key == Key::Tab && modifiers.shift);
        let step = if is_backward { Step::Previous } else { Step::Next };
        match key {
            Key::Enter | Key::Space => return Some(Vec::from_iter(widget.action())),
            Key::Left | Key::Right if let Some(action) = widget.slide(step) => return Some(vec![action]),
            Key::Tab | Key::Left | Key::Right | Key::Up | Key::Down => {
                let stops = stops(stack);
                let current = stops.iter().position(|path| Some(path) == self.widget.as_ref());
                self.move_to(step.index_after(current, stops.len()).map(|index| stops[index].clone()), stack);
            }
            Key::Escape => self.widget = None,
            _ => return None,
        }
        Some(Vec::new())
    }
}

/// Returns the panels by rows from the top left.
pub fn in_reading_order(stack: &PanelStack) -> Vec<&Panel> {
    let mut panels = Vec::from_iter(&stack.panels);
    panels.sort_by_key(|panel| (panel.position.y as i64, panel.position.x as i64));
    panels
}

/// Returns the controls that the keyboard can work, in order.
fn stops(stack: &PanelStack) -> Vec<WidgetPath> {
    let is_stop = |widget: &&Widget| widget.action().is_some() || widget.slide(Step::Next).is_some();
    let panels = in_reading_order(stack).into_iter().filter(|panel| !panel.is_click_through);
    panels
        .flat_map(|panel| {
            panel
                .content
                .widgets
                .iter()
                .filter(is_stop)
                .map(|widget| WidgetPath { panel: panel.name, widget: widget.id.clone() })
        })
        .collect()
}
