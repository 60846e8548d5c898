//! Decides what each press means and which device has the gesture, and drives that gesture.

use std::time::Duration;

use glam::DVec2;

use super::actions::{arrange, links};
use super::sample::{DRAG_THRESHOLD, Sample};
use super::tools::{self, Gesture, Nudging, Panning, Pressing};
use super::{Context, EditorEvent, EditorState, PressAction, Selection, Tool, typing};
use crate::input::{Button, Device, Key, Modifiers, Phase};
use crate::motion::TimedState;

const DOUBLE_CLICK: Duration = Duration::from_millis(400);
const LONG_PRESS_SECONDS: f64 = 0.6;
/// A drag scrolls within this many pixels of the window's edge, at this many pixels a second on the edge.
const AUTO_SCROLL_MARGIN: f64 = 24.0;
const AUTO_SCROLL_SPEED: f64 = 700.0;

#[derive(Debug, Default)]
pub struct PointerInput {
    gesture: TimedState<Gesture>,
    /// The device and button that began the gesture. Others are ignored until it is released.
    captured: Option<(Device, Button)>,
    pub space_is_down: bool,
    /// A pen's first barrel button is down, which makes its tip erase.
    pub barrel_is_down: bool,
    last_press: Sample,
    /// How many quick presses in a row there have been at the place of the last.
    clicks: u32,
}

impl PointerInput {
    pub fn gesture(&self) -> &Gesture {
        &self.gesture.state
    }

    pub fn gesture_mut(&mut self) -> &mut Gesture {
        &mut self.gesture.state
    }

    pub fn captured_device(&self) -> Option<Device> {
        self.captured.map(|(device, _)| device)
    }

    pub fn press_action(&self, state: &EditorState) -> PressAction {
        let device = state.pointer.pointer.device;
        let erases = device == Device::EraserEnd || (device.is_pen() && self.barrel_is_down);
        if self.space_is_down { PressAction::Pan } else { tools::press_action(state, self.gesture(), erases) }
    }

    pub fn handle(&mut self, cx: &mut Context, mut sample: Sample) {
        let (held, latched) = (sample.modifiers(), cx.state.latched_modifiers());
        sample.pointer.modifiers = Modifiers {
            shift: held.shift || latched.shift,
            ctrl: held.ctrl || latched.ctrl,
            alt: held.alt || latched.alt,
        };
        // The spotlight stays still under a pen that is writing.
        if let Some(centre) = &mut cx.state.aids.spotlight
            && !matches!(self.gesture(), Gesture::Drawing(_))
        {
            *centre = sample.pixel();
        }
        let device = sample.pointer.device;
        let phase = sample.pointer.phase;
        match phase {
            Phase::Down(Button::Middle) if device.is_pen() => self.barrel_is_down = true,
            Phase::Up(Button::Middle) if device.is_pen() => self.release_barrel(cx),
            _ => {}
        }
        if matches!(phase, Phase::Down(_)) {
            self.end_nudge(cx, |_| true);
        }
        match (self.captured, phase) {
            (None, Phase::Down(button)) => self.press(cx, sample, button),
            // The release was lost, and waiting for it would leave the board unresponsive.
            (Some(captured), Phase::Down(button)) if captured == (device, button) => {
                self.press(cx, sample, button)
            }
            (None, _) if self.gesture().awaits_click() => self.update(cx, sample),
            (None, _) => cx.state.pointer = sample,
            (Some(captured), Phase::Up(button)) if captured == (device, button) => {
                // A pen that is lifting reports no pressure, which is not how it was drawing.
                sample.pointer.pressure = cx.state.pointer.pointer.pressure;
                self.update(cx, sample);
                self.release(cx, sample.at);
                self.captured = None;
            }
            (Some((captured, _)), Phase::Move) if captured == device => self.update(cx, sample),
            _ => {}
        }
    }

    /// Runs one fixed step of the gesture.
    pub fn tick(&mut self, cx: &mut Context, dt: f64) {
        self.gesture.step(dt);
        let is_long_press = self.gesture.time_in_state() >= LONG_PRESS_SECONDS;
        match &mut self.gesture.state {
            Gesture::Drawing(drawing) => drawing.tick(cx, dt),
            Gesture::Pressing(_) if is_long_press => {
                self.gesture.enter(Gesture::Idle);
                open_context_menu(cx.state);
            }
            gesture if gesture.auto_scrolls() => self.auto_scroll(cx, dt),
            _ => {}
        }
    }

    /// Passes a sample to the gesture.
    pub fn update(&mut self, cx: &mut Context, sample: Sample) {
        cx.state.pointer = sample;
        if let Some(next) = self.gesture.state.update(cx, sample) {
            self.gesture.enter(next);
        }
    }

    /// Moves the selection for one press or repeat of `key`.
    pub fn nudge(&mut self, cx: &mut Context, pixels: DVec2, key: Key) {
        if !matches!(self.gesture(), Gesture::Nudging(_)) {
            self.interrupt(cx);
            if cx.state.selection.is_empty() {
                return;
            }
            self.gesture.enter(Gesture::Nudging(Box::new(Nudging::begin(cx, key))));
        }
        if let Gesture::Nudging(nudging) = &mut self.gesture.state {
            nudging.key = key;
            nudging.move_by(arrange::nudge_offset(cx.state, pixels));
        }
    }

    /// Ends a nudge if `is_released` holds for its key.
    pub fn end_nudge(&mut self, cx: &mut Context, is_released: impl Fn(Key) -> bool) {
        if matches!(self.gesture(), Gesture::Nudging(nudging) if is_released(nudging.key)) {
            self.interrupt(cx);
        }
    }

    /// Ends any gesture, typing or slider drag, and keeps its work.
    pub fn interrupt(&mut self, cx: &mut Context) {
        self.gesture.enter(Gesture::Idle).finish(cx, None);
        typing::finish(cx);
        cx.commit_preview();
    }

    /// Ends the gesture as though it had never begun.
    pub fn cancel(&mut self, cx: &mut Context) {
        self.gesture.enter(Gesture::Idle).cancel(cx);
    }

    /// Stops waiting for a release from a device for which `is_gone` holds, and keeps its work.
    pub fn release_capture(&mut self, cx: &mut Context, is_gone: impl Fn(Device) -> bool) {
        if self.captured.take_if(|(device, _)| is_gone(*device)).is_some() {
            self.interrupt(cx);
        }
    }

    /// Goes back to the select tool after one use of a tool that is not locked.
    pub fn finish_tool_use(&self, state: &mut EditorState) {
        let tool = state.tools.tool;
        let has_result = !state.selection.is_empty() || state.text.is_some();
        let makes_figures = state.tools.figure(tool).is_some();
        let was_used = tool == Tool::InsertSpace || (has_result && (makes_figures || tool == Tool::Lasso));
        if was_used && !state.tools.tool_locked && !self.space_is_down {
            state.tools.tool = Tool::Select;
        } else if makes_figures {
            state.selection = Selection::default();
        }
    }

    fn press(&mut self, cx: &mut Context, sample: Sample, button: Button) {
        let device = sample.pointer.device;
        cx.state.pointer = sample;
        if button == Button::Left && self.gesture().awaits_click() {
            self.captured = Some((device, button));
            return self.update(cx, sample);
        }
        let goes_on_typing = cx.state.text.is_some()
            && match button {
                Button::Left => {
                    matches!(self.press_action(cx.state), PressAction::PlaceCaret | PressAction::PickColor)
                }
                Button::Middle => true,
                Button::Right => false,
            };
        if !goes_on_typing {
            self.interrupt(cx);
        }
        cx.state.camera.stop();
        cx.state.clicked_link = None;
        let gesture = match button {
            Button::Left => {
                self.count_click(sample);
                if self.press_action(cx.state) != PressAction::Pan {
                    cx.state.pdf_selection = None;
                }
                tools::begin_gesture(cx, self.press_action(cx.state), sample, self.clicks)
            }
            Button::Middle if device.is_pen() => return,
            Button::Right if !device.is_pen() => return open_context_menu(cx.state),
            Button::Middle | Button::Right => Gesture::Panning(Panning::begin(sample.at, sample.pixel())),
        };
        self.captured = Some((device, button));
        self.gesture.enter(gesture);
    }

    fn release(&mut self, cx: &mut Context, at: Duration) {
        if let Gesture::Connecting(connecting) = &mut self.gesture.state
            && connecting.release(cx.state)
        {
            return;
        }
        let is_click = self.last_press.pixel().distance(cx.state.pointer_position()) < DRAG_THRESHOLD;
        let may_be_on_link = matches!(
            self.gesture(),
            Gesture::Pressing(_) | Gesture::Panning(_) | Gesture::Lasering | Gesture::SelectingPdfText(_)
        );
        let is_double_click = self.clicks == 2
            && matches!(self.gesture(), Gesture::Pressing(_) | Gesture::Reshaping(_))
            && !self.last_press.modifiers().shift
            && is_click;
        self.gesture.enter(Gesture::Idle).finish(cx, Some(at));
        if is_double_click {
            tools::double_click(cx);
        } else if is_click && may_be_on_link {
            links::click(cx);
        }
        self.finish_tool_use(cx.state);
    }

    fn release_barrel(&mut self, cx: &mut Context) {
        self.barrel_is_down = false;
        if matches!(self.gesture(), Gesture::Erasing(_)) && self.press_action(cx.state) != PressAction::Erase
        {
            self.interrupt(cx);
        }
    }

    fn count_click(&mut self, press: Sample) {
        let repeats = press.at < self.last_press.at + DOUBLE_CLICK
            && press.pixel().distance(self.last_press.pixel()) < 2.0 * DRAG_THRESHOLD;
        self.clicks = if repeats { self.clicks + 1 } else { 1 };
        self.last_press = press;
    }

    fn auto_scroll(&mut self, cx: &mut Context, dt: f64) {
        let pointer = cx.state.pointer_position();
        let depth = |inside: DVec2| {
            ((AUTO_SCROLL_MARGIN - inside) / AUTO_SCROLL_MARGIN).clamp(DVec2::ZERO, DVec2::splat(2.0))
        };
        let push = depth(pointer) - depth(cx.state.camera.viewport() - pointer);
        if push != DVec2::ZERO {
            cx.state.camera.drag_by(push * AUTO_SCROLL_SPEED * dt);
            self.update(cx, cx.state.pointer);
        }
    }
}

fn open_context_menu(state: &mut EditorState) {
    if matches!(state.tools.tool, Tool::Select | Tool::Lasso) || state.pointer.pointer.device == Device::Mouse
    {
        Pressing::begin(state, state.pointer).select_for_menu(state);
        state.activate_selection();
    }
    state.events.push(EditorEvent::ContextMenu(state.pointer_position()));
}
