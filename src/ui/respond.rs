//! How the interface answers the pointer and the keyboard. It does so whether or not steps run.

use std::path::PathBuf;

use glam::DVec2;

use super::field::Field;
use super::modals::{self, Asking, Menu};
use super::slide::color_of;
use super::theme::{SNUG, TARGET};
use super::widget::{Face, Trigger};
use super::{Action, ExportRequest, Modal, Ui, ViewModel};
use crate::editor::{Command, Filing, Order};
use crate::geometry::Rect;
use crate::input::{Button, Chord, Device, Input, Key, Phase, Pointer};
use crate::model::Color;

/// A press that moves this far in a panel that can scroll is a scroll.
const SCROLL_BEGINS: f64 = 8.0;
const ROWS_PER_NOTCH: f64 = 2.0;
const SLIDER_STEP: f64 = 0.05;

/// What a widget asks of the interface itself.
#[derive(Clone, Debug, PartialEq)]
pub enum Own {
    Close,
    /// Acts on the text that has been typed.
    Submit,
    TurnTo(Menu),
    Browse(PathBuf),
    ToggleMixer,
    TypeColor,
    RenameLayer,
    /// Beside the widget that asks for it.
    DropDown(Menu),
    ExportRequest(ExportRequest),
    /// Forward or back.
    NextMatch(bool),
}

impl From<Own> for Action {
    fn from(own: Own) -> Self {
        Self::Own(own)
    }
}

/// A press that began on the interface.
#[derive(Clone, Debug)]
pub struct Grip {
    held_by: (Device, Button),
    panel: &'static str,
    /// The pressed widget, in the window.
    rect: Rect,
    pub trigger: Trigger,
    /// Where the press was, and how far the panel had scrolled.
    start: (DVec2, f64),
    last: DVec2,
}

impl Ui {
    /// Answers what the input asks for, or nothing if it is not the interface's to take.
    pub fn respond(&mut self, input: &Input, facts: &ViewModel) -> Option<Vec<Action>> {
        let actions = match input {
            Input::Pointer(pointer) if self.has_pointer(pointer.position) => self.point(*pointer),
            Input::Scroll { position, notches, modifiers, .. }
                if self.is_modal() || (!modifiers.ctrl && self.can_scroll_at(*position)) =>
            {
                let name = self.panel_at(*position).map_or(modals::NAME, |panel| panel.name);
                *self.scrolls.entry(name).or_default() += notches.y * ROWS_PER_NOTCH * TARGET;
                Vec::new()
            }
            Input::KeyDown { chord, .. } if self.is_modal() => self.press(*chord, facts),
            Input::Text(text) if self.is_modal() => {
                self.type_in(|field| {
                    field.insert(text);
                    true
                });
                Vec::new()
            }
            Input::Pinch { .. } | Input::Touch { .. } | Input::Preedit(_) if self.is_modal() => Vec::new(),
            Input::Pointer(Pointer { phase: Phase::Down(_), .. }) => {
                self.mixing = None;
                return None;
            }
            Input::Pointer(_) | Input::PointerLeft => {
                self.hover.enter(None);
                return None;
            }
            _ => return None,
        };
        let found =
            if let Some(Modal::Find(finder)) = &mut self.modal { finder.search(facts.editor) } else { None };
        Some(actions.into_iter().chain(found).flat_map(|action| self.carry_out(action, facts)).collect())
    }

    /// Ends a press whose release will never come, keeping what a slider had reached.
    pub fn let_go(&mut self) -> Vec<Action> {
        self.grip.enter(None).map(|grip| self.slide(&grip, true)).unwrap_or_default()
    }

    fn can_scroll_at(&self, position: DVec2) -> bool {
        self.panel_at(position).is_some_and(|panel| panel.sheet.scroll_limit() > 0.0)
    }

    fn point(&mut self, Pointer { phase, device, position, .. }: Pointer) -> Vec<Action> {
        let under = self.panel_at(position).and_then(|panel| Some((panel.name, panel.widget_at(position)?)));
        match (phase, self.grip.state.clone()) {
            (Phase::Down(button), grip)
                if grip.as_ref().is_none_or(|grip| grip.held_by == (device, button)) =>
            {
                return self.take_grip((device, button), position);
            }
            (Phase::Move, None) if under != self.hover.state => {
                self.hover.enter(under);
                self.focus = under.filter(|_| self.is_modal()).map(|(_, widget)| widget);
            }
            (Phase::Move, Some(mut grip)) if grip.held_by.0 == device => {
                let dragged = grip.start.0.y - position.y;
                let can_scroll = self.panel(grip.panel).is_some_and(|panel| panel.sheet.scroll_limit() > 0.0);
                if can_scroll
                    && self.sliding().is_none()
                    && (dragged.abs() > SCROLL_BEGINS || grip.trigger == Trigger::None)
                {
                    grip.trigger = Trigger::None;
                    self.scrolls.insert(grip.panel, grip.start.1 + dragged);
                }
                grip.last = position;
                self.grip.state = Some(grip.clone());
                return self.slide(&grip, false);
            }
            (Phase::Up(button), Some(grip)) if grip.held_by == (device, button) => {
                // A finger is not over anything once it has lifted.
                self.hover.enter(under.filter(|_| device != Device::Finger));
                let slid = self.let_go();
                return match (grip.trigger, button) {
                    _ if !grip.rect.contains(position) => slid,
                    (Trigger::PressOrHold(_, action), Button::Right)
                    | (Trigger::Press(action) | Trigger::PressOrHold(action, _), Button::Left) => {
                        vec![action]
                    }
                    _ => slid,
                };
            }
            _ => {}
        }
        Vec::new()
    }

    fn take_grip(&mut self, held_by: (Device, Button), position: DVec2) -> Vec<Action> {
        let Some(panel) = self.panel_at(position) else { return vec![Own::Close.into()] };
        let widget = panel.widget_at(position).filter(|&widget| panel.sheet.widgets[widget].responds());
        let (rect, trigger) = widget.map_or((Rect::EMPTY, Trigger::None), |widget| {
            (panel.rect_of(widget), panel.sheet.widgets[widget].trigger.clone())
        });

        let grip = Grip {
            held_by,
            panel: panel.name,
            rect,
            trigger,
            start: (position, panel.sheet.scroll),
            last: position,
        };
        self.last_pressed = rect;
        self.grip.enter(Some(grip.clone()));
        self.slide(&grip, false)
    }

    fn slide(&mut self, grip: &Grip, last: bool) -> Vec<Action> {
        let Trigger::Slide(slide) = grip.trigger else { return Vec::new() };
        let at = slide.fraction_at(grip.rect, grip.last);
        self.mixing = slide.mixed(at).or(self.mixing);
        let remember = slide.mixed(at).filter(|_| last).map(|hsv| Order::RememberColor(color_of(hsv)));
        [slide.action(at, last)].into_iter().chain(remember.map(Action::from)).collect()
    }

    /// Answers whether there was a field, and `edit` made use of it.
    fn type_in(&mut self, edit: impl FnOnce(&mut Field) -> bool) -> bool {
        let typed = self.modal.as_mut().and_then(Modal::field).is_some_and(edit);
        if typed {
            self.focus = None;
            self.scrolls.remove(modals::NAME);
        }
        typed
    }

    fn press(&mut self, chord: Chord, facts: &ViewModel) -> Vec<Action> {
        if self.type_in(|field| field.press(chord)) {
            return Vec::new();
        }
        let focused = self
            .focus
            .and_then(|focus| self.panel(modals::NAME)?.sheet.widgets.get(focus))
            .filter(|widget| widget.responds())
            .cloned();
        let parent = if let Some(Modal::Menu(menu, _)) = self.modal { menu.parent() } else { None };
        let is_typing = self.is_typing();
        match (chord.key, focused.map(|widget| (widget.trigger, widget.face))) {
            (Key::Escape, _) => return vec![Own::Close.into()],
            (key @ (Key::Enter | Key::Up | Key::Down), _) if matches!(self.modal, Some(Modal::Find(_))) => {
                return vec![Own::NextMatch(key != Key::Up && !chord.modifiers.shift).into()];
            }
            (Key::Left, _) if let Some(parent) = parent => return vec![Own::TurnTo(parent).into()],
            (Key::Right, Some((Trigger::Press(turn @ Action::Own(Own::TurnTo(_))), _))) => return vec![turn],
            (Key::Enter, Some((Trigger::Press(Action::Own(Own::ExportRequest(wish))), _)))
                if self.wish() == Some(wish) =>
            {
                return vec![Own::Submit.into()];
            }
            (Key::Enter, Some((Trigger::Press(action), _))) => return vec![action],
            (Key::Space, Some((Trigger::Press(action), _))) if !is_typing => return vec![action],
            (Key::Enter, _) => return vec![Own::Submit.into()],
            (key @ (Key::Left | Key::Right), Some((Trigger::Slide(slide), Face::Slider(fraction)))) => {
                let moved = fraction + if key == Key::Left { -SLIDER_STEP } else { SLIDER_STEP };
                return vec![slide.action(DVec2::splat(moved.clamp(0.0, 1.0)), true)];
            }
            (Key::Tab, _) => self.move_focus(!chord.modifiers.shift),
            (Key::Down | Key::Right, _) => self.move_focus(true),
            (Key::Up | Key::Left, _) => self.move_focus(false),
            (key @ (Key::PageUp | Key::PageDown), _) => {
                self.scroll_modal(if key == Key::PageUp { -8.0 } else { 8.0 })
            }
            _ => match facts.keymap.command(chord) {
                Some(Command::Paste) if is_typing && chord.modifiers.ctrl => {
                    return vec![Command::Paste.into()];
                }
                Some(quit @ Command::File(Filing::Quit)) if !is_typing || chord.modifiers.ctrl => {
                    return vec![quit.into()];
                }
                // The key that opens a sheet closes it too.
                Some(Command::Panel(_)) if !is_typing || chord.modifiers.ctrl => {
                    return vec![Own::Close.into()];
                }
                _ => {}
            },
        }
        Vec::new()
    }

    fn scroll_modal(&mut self, rows: f64) {
        *self.scrolls.entry(modals::NAME).or_default() += rows * TARGET;
    }

    fn move_focus(&mut self, forward: bool) {
        let Some(sheet) = self.panel(modals::NAME).map(|panel| &panel.sheet) else { return };
        let mut stops: Vec<usize> =
            (0..sheet.widgets.len()).filter(|&widget| sheet.widgets[widget].responds()).collect();
        // What is in the header comes last, so that the first key goes to the list.
        stops.sort_by_key(|&widget| {
            sheet.widgets[widget].rect.min.y < sheet.header.max(1.0)
                || sheet.widgets[widget].trigger == Trigger::Press(Own::Close.into())
        });
        if stops.len() <= 1 && sheet.scroll_limit() > 0.0 {
            return self.scroll_modal(if forward { 2.0 } else { -2.0 });
        }
        if !forward {
            stops.reverse();
        }
        let next = stops.iter().skip_while(|&&stop| Some(stop) != self.focus).nth(1).or(stops.first());
        let Some((&next, rect)) = next.map(|next| (next, sheet.widgets[*next].rect)) else { return };
        if rect.min.y >= sheet.header {
            let scroll = sheet.scroll.max(rect.max.y + SNUG - sheet.size.y).min(rect.min.y - sheet.header);
            self.scrolls.insert(modals::NAME, scroll);
        }
        self.focus = Some(next);
    }

    /// Sees to what is the interface's own, and answers what is left for the program to do.
    fn carry_out(&mut self, action: Action, facts: &ViewModel) -> Vec<Action> {
        let Action::Own(own) = action else {
            let stays_open =
                matches!(action, Action::Order(Order::Set(_) | Order::Reveal(_) | Order::PostponeSlide(_)))
                    || (self.is_typing()
                        && action == Command::Paste.into()
                        && !matches!(self.modal, Some(Modal::Palette(_))));
            if self.is_modal() && !stays_open {
                self.close();
            }
            return vec![action];
        };
        match (own, self.modal.as_mut()) {
            (Own::Close, _) => self.close(),
            (Own::TurnTo(menu), Some(&mut Modal::Menu(_, at))) => self.open(Modal::Menu(menu, at)),
            (Own::Browse(folder), Some(Modal::Chooser(chooser))) => {
                chooser.browse(&folder);
                self.type_in(|_| true);
            }
            (Own::Submit, Some(Modal::Chooser(chooser))) => {
                return chooser.submit().map(|action| self.carry_out(action, facts)).unwrap_or_default();
            }
            (Own::Submit, Some(Modal::Confirm { buttons, .. })) => {
                let safe =
                    buttons.iter().map(|(_, action)| action).find(|action| !action.is_risky()).cloned();
                return safe.map(|action| self.carry_out(action, facts)).unwrap_or_default();
            }
            (Own::Submit, Some(Modal::Prompt(asking, field))) => {
                let orders = asking.orders(field.text()).unwrap_or_default();
                return orders.into_iter().flat_map(|order| self.carry_out(order.into(), facts)).collect();
            }
            (Own::Submit, Some(&mut Modal::Export(wish))) => {
                return self.carry_out(Action::Export(wish), facts);
            }
            (Own::ExportRequest(wish), Some(Modal::Export(set))) => *set = wish,
            (Own::NextMatch(forward), Some(Modal::Find(finder))) => {
                return Vec::from_iter(finder.step(forward));
            }
            (Own::DropDown(menu), _) => {
                self.open(Modal::Menu(menu, self.last_pressed.corners()[3] + SNUG * DVec2::Y))
            }
            (Own::ToggleMixer, _) => self.mixing = self.mixing.xor(Some([0.0; 3])),
            (Own::TypeColor, _) => {
                let color = facts.shown_color().unwrap_or(Color::BLACK);
                self.open(Modal::Prompt(Asking::Color, Field::suggesting(color)));
            }
            (Own::RenameLayer, _) => self.open(Modal::Prompt(
                Asking::LayerName,
                Field::suggesting(&facts.editor.space.active_layer().name),
            )),
            _ => {}
        }
        Vec::new()
    }
}
