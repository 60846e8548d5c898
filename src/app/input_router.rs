//! Decides whether an input is for the interface, a presentation, a shortcut or the board.

use super::dispatcher::perform_all;
use super::log_event::LogEvent;
use super::palette_press::PalettePress;
use super::presentation;
use super::workspace::Workspace;
use crate::commands::{self, Command};
use crate::editor::EditorAction;
use crate::input::{Button, Chord, Device, Input, Key, Phase, Pointer, TouchPhase};
use crate::ui::Action;

#[derive(Default)]
pub struct InputRouter {
    /// The finger that is working the interface.
    finger_on_ui: Option<u64>,
    pointer_is_on_ui: bool,
    palette_press: PalettePress,
}

impl InputRouter {
    pub fn pointer_is_on_ui(&self) -> bool {
        self.pointer_is_on_ui
    }

    /// Offers an input to the interface, then to a presentation and the shortcuts, and last to the board.
    pub fn route(&mut self, input: Input, workspace: &mut Workspace) {
        workspace.stats.record_input(workspace.tabs.active().now, &input);
        if matches!(input, Input::FocusLost | Input::Unplugged(_)) {
            let actions = workspace.window.ui.end_press();
            perform_all(workspace, actions);
        }
        if matches!(input, Input::KeyDown { chord: Chord { key: Key::Escape, .. }, .. })
            || !workspace.tabs.active().state().scene().is_empty()
        {
            workspace.window.is_welcoming = false;
        }
        if presentation::unblank(workspace.tabs.active_mut(), &input) {
            return;
        }
        if let Some(actions) = self.offer_to_ui(&input, workspace) {
            let is_on_slide = workspace.tabs.active().slideshow.is_some() && !workspace.window.ui.is_modal();
            if let Some(stroke) = self.palette_press.follow(&input, is_on_slide) {
                workspace.window.ui.end_press();
                self.finger_on_ui = None;
                for input in stroke {
                    workspace.tabs.active_mut().send(LogEvent::Input(input));
                }
                return;
            }
            return perform_all(workspace, actions);
        }
        if let Input::KeyDown { chord, repeat } = input {
            let tab = workspace.tabs.active_mut();
            let is_typing = tab.state().typed_item().is_some();
            // Ctrl+B makes a selected text bold, and otherwise shows the sidebar.
            let formats_text = is_typing
                || (workspace.keymap.command(chord) == Some(commands::SIDEBAR)
                    && commands::BOLD.is_enabled(&tab.editor, &tab.document));
            let command = if formats_text {
                workspace.keymap.command_while_typing(chord)
            } else {
                workspace.keymap.command(chord)
            };
            if let Some(action) = workspace.lessons.action_for_key(chord, command) {
                return perform_all(workspace, [action.into()]);
            }
            if !is_typing && presentation::handle_key(tab, &mut workspace.window, chord, command) {
                return;
            }
            let works_now = |command: &&Command| {
                !is_typing || (is_shortcut(chord) && command.is_enabled(&tab.editor, &tab.document))
            };
            if let Some(command) = command.filter(works_now) {
                if let Some(pixels) = command.nudge() {
                    return tab.send(EditorAction::Nudge { pixels, key: chord.key });
                }
                return perform_all(workspace, (!repeat || command.repeats).then(|| command.into()));
            }
        }
        workspace.lessons.watch_for_tap(workspace.tabs.active_mut(), &input);
        workspace.tabs.active_mut().send(LogEvent::Input(input));
    }

    /// Returns what the interface asks for, or `None` if the input is not for it.
    fn offer_to_ui(&mut self, input: &Input, workspace: &mut Workspace) -> Option<Vec<Action>> {
        let is_keyboard = matches!(input, Input::KeyDown { .. } | Input::Text(_) | Input::Preedit(_));
        if !is_keyboard && workspace.tabs.active().editor.has_capture() {
            return None;
        }
        if matches!(input, Input::KeyDown { chord: Chord { key: Key::Enter, .. }, .. }) {
            workspace.library.wait_for_search(&workspace.tabs, &workspace.window);
        }
        // What a press hits must not depend on when the last frame was drawn.
        if !matches!(
            input,
            Input::Pointer(Pointer { phase: Phase::Move, .. }) | Input::Touch { phase: TouchPhase::Move, .. }
        ) {
            workspace.lay_out();
        }
        let as_pointer = self.finger_as_pointer(input, workspace);
        let actions = workspace.with_ui(|ui, model| ui.handle(as_pointer.as_ref().unwrap_or(input), model));
        if let Input::Pointer(_) = input {
            self.pointer_is_on_ui = actions.is_some();
        }
        actions
    }

    /// Turns the touches of a finger that landed on the interface into what a mouse would send.
    fn finger_as_pointer(&mut self, input: &Input, workspace: &Workspace) -> Option<Input> {
        let &Input::Touch { finger, phase, position } = input else { return None };
        let tab = workspace.tabs.active();
        let phase = match (phase, self.finger_on_ui) {
            (TouchPhase::Down, None)
                if workspace.window.ui.has_pointer(position) && !tab.editor.rejects_touch(tab.now) =>
            {
                Phase::Down(Button::Left)
            }
            (TouchPhase::Move, Some(own)) if own == finger => Phase::Move,
            (TouchPhase::Up, Some(own)) if own == finger => Phase::Up(Button::Left),
            _ => return None,
        };
        self.finger_on_ui = (phase != Phase::Up(Button::Left)).then_some(finger);
        Some(Input::Pointer(Pointer { phase, device: Device::Finger, position, ..Pointer::default() }))
    }
}

/// Returns whether a key is a shortcut even while text is being typed, when most keys belong to the text.
fn is_shortcut(Chord { key, modifiers }: Chord) -> bool {
    // AltGr arrives as Ctrl and Alt on some systems, and types.
    matches!(key, Key::Function(_))
        || (modifiers.alt && !modifiers.ctrl && matches!(key, Key::Left | Key::Right | Key::Up | Key::Down))
        || (modifiers.ctrl
            && !modifiers.alt
            && matches!(key, Key::Char(_) | Key::Tab | Key::PageUp | Key::PageDown))
}
