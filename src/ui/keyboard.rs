//! The open menu or dialog, and how the keyboard works it.

use super::action::UiAction;
use super::field::TextField;
use super::panel::MODAL;
use super::panel_stack::{PanelStack, WidgetPath};
use super::theme::TARGET_SIZE;
use super::widget::{Role, Trigger, Widget, WidgetId};
use super::{Action, Modal};
use crate::commands::{self, Keymap};
use crate::input::{Chord, Key, Step};

const ROWS_PER_PAGE: f64 = 8.0;
const ROWS_PER_ARROW: f64 = 2.0;

pub struct OpenModal {
    pub modal: Modal,
    /// The widget that Enter would press.
    pub focus: Option<WidgetId>,
}

impl OpenModal {
    /// Focuses the first row of a list that is for choosing from, unless something has the focus.
    pub fn focus_first_row(&mut self, stack: &PanelStack) {
        if self.focus.is_none()
            && self.modal.starts_focused()
            && let Some(panel) = stack.get(MODAL)
        {
            let is_row =
                |widget: &&Widget| widget.is_interactive() && widget.rect.min.y >= panel.content.header;
            self.focus = panel.content.widgets.iter().find(is_row).map(|widget| widget.id.clone());
        }
    }

    /// Runs `edit` on the text field, and returns whether there is one and `edit` used it.
    pub fn edit_field(&mut self, stack: &mut PanelStack, edit: impl FnOnce(&mut TextField) -> bool) -> bool {
        let was_edited = self.modal.field_mut().is_some_and(edit);
        if was_edited {
            if let Modal::Library(dialog) = &mut self.modal {
                dialog.note_typing();
            }
            self.focus = None;
            stack.scroll_to(MODAL, 0.0);
        }
        was_edited
    }

    pub fn press(&mut self, chord: Chord, stack: &mut PanelStack, keymap: &Keymap) -> Option<Action> {
        if self.edit_field(stack, |field| field.press(chord)) {
            return None;
        }
        let focused = self
            .focus
            .as_ref()
            .and_then(|id| stack.get(MODAL)?.widget(id))
            .filter(|widget| widget.is_interactive());
        let action = focused.and_then(Widget::action);
        match (chord.key, &self.modal, action) {
            (Key::Escape, ..) => Some(UiAction::Close.into()),
            (Key::Enter | Key::Down, Modal::Find(_), _) if !chord.modifiers.shift => {
                Some(UiAction::NextMatch.into())
            }
            (Key::Enter | Key::Down | Key::Up, Modal::Find(_), _) => Some(UiAction::PreviousMatch.into()),
            (Key::Left, Modal::Menu(menu, _), _) if let Some(parent) = menu.parent() => {
                Some(UiAction::SwitchMenu(parent).into())
            }
            (Key::Right, _, Some(action @ Action::Ui(UiAction::SwitchMenu(_)))) => Some(action),
            // Enter on an option that is chosen already accepts the dialog.
            (Key::Enter, Modal::Export(_) | Modal::InsertPages(_), _)
                if focused.is_some_and(Widget::is_selected) =>
            {
                Some(UiAction::Submit.into())
            }
            (Key::Enter, _, action) => action.or(Some(UiAction::Submit.into())),
            (Key::Space, modal, Some(action)) if !modal.has_field() => Some(action),
            (Key::Left | Key::Right, ..) if focused.is_some_and(|widget| widget.role() == Role::Slider) => {
                focused?.slide(if chord.key == Key::Left { Step::Previous } else { Step::Next })
            }
            (Key::Tab | Key::Left | Key::Right | Key::Up | Key::Down, ..) => {
                let is_backward = if chord.key == Key::Tab {
                    chord.modifiers.shift
                } else {
                    matches!(chord.key, Key::Left | Key::Up)
                };
                self.move_focus(stack, is_backward);
                None
            }
            (Key::PageUp | Key::PageDown, ..) => {
                stack.scroll_by(
                    MODAL,
                    TARGET_SIZE * if chord.key == Key::PageUp { -ROWS_PER_PAGE } else { ROWS_PER_PAGE },
                );
                None
            }
            _ => self.shortcut(chord, keymap),
        }
    }

    /// Returns what one of the few shortcuts that work in a menu or a dialog asks for.
    fn shortcut(&self, chord: Chord, keymap: &Keymap) -> Option<Action> {
        let has_field = self.modal.has_field();
        let command = keymap.command(chord).filter(|_| !has_field || chord.modifiers.ctrl)?;
        if command == commands::QUIT || (command == commands::PASTE && has_field) {
            Some(command.into())
        } else {
            // The key that opens a menu or a dialog closes it too.
            (self.modal.opening_command() == Some(command)).then(|| UiAction::Close.into())
        }
    }

    fn move_focus(&mut self, stack: &mut PanelStack, is_backward: bool) {
        let Some(content) = stack.get(MODAL).map(|panel| &panel.content) else { return };
        let mut stops: Vec<&Widget> =
            content.widgets.iter().filter(|widget| widget.is_interactive()).collect();
        // The header and the close button come last, so that the first key goes to the list.
        stops.sort_by_key(|widget| {
            widget.rect.min.y < content.header.max(1.0)
                || widget.trigger == Trigger::Press(UiAction::Close.into())
        });
        if stops.len() <= 1 && content.scroll_limit() > 0.0 {
            return stack
                .scroll_by(MODAL, TARGET_SIZE * if is_backward { -ROWS_PER_ARROW } else { ROWS_PER_ARROW });
        }
        if is_backward {
            stops.reverse();
        }
        let after_focus = stops.iter().skip_while(|widget| Some(&widget.id) != self.focus.as_ref()).nth(1);
        let Some(next) = after_focus.or(stops.first()) else { return };
        self.focus = Some(next.id.clone());
        let path = WidgetPath { panel: MODAL, widget: next.id.clone() };
        stack.reveal(&path);
    }
}
