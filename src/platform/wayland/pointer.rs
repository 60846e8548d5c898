//! Translates the events of mice, trackpads and touch screens.

use glam::DVec2;
use rustc_hash::FxHashMap;
use wayland_client::WEnum;
use wayland_client::protocol::wl_pointer::{self, Axis, AxisSource, ButtonState};
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_client::protocol::wl_touch;
use wayland_protocols::wp::pointer_gestures::zv1::client::zwp_pointer_gesture_pinch_v1 as pinch;

use super::queue::InputQueue;
use crate::input::{Button, Device, Input, Phase, Pointer, TouchPhase};

/// The kernel's codes for the buttons of a mouse.
const BUTTONS: [(u32, Button); 3] = [(0x110, Button::Left), (0x111, Button::Right), (0x112, Button::Middle)];
/// Smooth scrolling by this many units counts as one notch of a wheel.
const UNITS_PER_NOTCH: f64 = 15.0;

#[derive(Default)]
pub struct Mouse {
    /// It is over the board's window, and not over a title bar or the audience window.
    is_inside: bool,
    position: DVec2,
    /// How far this frame of events scrolls, in units and in a wheel's notches.
    scrolled: DVec2,
    notches: DVec2,
    is_trackpad: bool,
    pinch_scale: f64,
}

impl Mouse {
    pub fn handle(&mut self, event: wl_pointer::Event, window: &WlSurface, input: &mut InputQueue) {
        use wl_pointer::Event;
        let along = |axis| if axis == WEnum::Value(Axis::VerticalScroll) { DVec2::Y } else { DVec2::X };
        match event {
            Event::Enter { surface, surface_x, surface_y, .. } => {
                self.is_inside = surface == *window;
                self.position = input.to_logical(surface_x, surface_y);
            }
            _ if !self.is_inside => {}
            Event::Leave { .. } => {
                self.is_inside = false;
                input.push(Input::PointerLeft);
            }
            Event::Motion { time, surface_x, surface_y } => {
                self.position = input.to_logical(surface_x, surface_y);
                input.set_time(time);
                self.report(Phase::Move, input);
            }
            Event::Button { serial, time, button, state }
                if let Some(&(_, button)) = BUTTONS.iter().find(|(code, _)| *code == button) =>
            {
                input.serial = serial;
                input.set_time(time);
                let is_down = state == WEnum::Value(ButtonState::Pressed);
                self.report(if is_down { Phase::Down(button) } else { Phase::Up(button) }, input);
            }
            Event::Axis { time, axis, value } => {
                input.set_time(time);
                self.scrolled += along(axis) * value;
            }
            Event::AxisDiscrete { axis, discrete } => self.notches += along(axis) * f64::from(discrete),
            Event::AxisSource { axis_source } => {
                self.is_trackpad = axis_source != WEnum::Value(AxisSource::Wheel)
            }
            Event::Frame => self.report_scroll(input),
            _ => {}
        }
    }

    pub fn handle_pinch(&mut self, event: pinch::Event, input: &mut InputQueue) {
        match event {
            pinch::Event::Begin { .. } => self.pinch_scale = 1.0,
            pinch::Event::Update { time, dx, dy, scale, .. } if self.is_inside && scale > 0.0 => {
                let factor = scale / std::mem::replace(&mut self.pinch_scale, scale);
                input.set_time(time);
                input.push(Input::Pinch { position: self.position, factor, drift: input.to_logical(dx, dy) });
            }
            _ => {}
        }
    }

    fn report(&self, phase: Phase, input: &mut InputQueue) {
        input.set_device("mouse");
        input.push(Input::Pointer(Pointer {
            phase,
            position: self.position,
            modifiers: input.modifiers,
            ..Pointer::default()
        }));
    }

    fn report_scroll(&mut self, input: &mut InputQueue) {
        let scrolled = std::mem::take(&mut self.scrolled) / UNITS_PER_NOTCH;
        let whole = std::mem::take(&mut self.notches);
        let smooth = self.is_trackpad || whole == DVec2::ZERO;
        let notches = if smooth { scrolled } else { whole };
        if notches != DVec2::ZERO {
            input.push(Input::Scroll {
                position: self.position,
                notches,
                smooth,
                modifiers: input.modifiers,
            });
        }
    }
}

#[derive(Default)]
pub struct TouchScreen {
    /// Where each finger on the window is, which its lifting does not say.
    fingers: FxHashMap<i32, DVec2>,
}

impl TouchScreen {
    pub fn handle(&mut self, event: wl_touch::Event, window: &WlSurface, input: &mut InputQueue) {
        use wl_touch::Event;
        let (time, id, phase, position) = match event {
            Event::Down { serial, time, surface, id, x, y } if surface == *window => {
                input.serial = serial;
                (time, id, TouchPhase::Down, input.to_logical(x, y))
            }
            Event::Motion { time, id, x, y } if self.fingers.contains_key(&id) => {
                (time, id, TouchPhase::Move, input.to_logical(x, y))
            }
            Event::Up { time, id, .. } if let Some(position) = self.fingers.remove(&id) => {
                (time, id, TouchPhase::Up, position)
            }
            Event::Cancel => {
                self.fingers.clear();
                return input.push(Input::Unplugged(Device::Finger));
            }
            _ => return,
        };
        if phase != TouchPhase::Up {
            self.fingers.insert(id, position);
        }
        input.set_time(time);
        input.set_device("touch screen");
        input.push(Input::Touch { finger: id as u64, phase, position });
    }
}
