//! Translates the events of one tool of a tablet, such as a pen's tip or its eraser.

use glam::dvec2;
use wayland_client::WEnum;
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_protocols::wp::tablet::zv2::client::zwp_tablet_tool_v2::{ButtonState, Capability, Event, Type};

use super::queue::InputQueue;
use crate::input::{Button, Device, Input, Phase, Pointer};

const MAX_PRESSURE: f64 = 65535.0;
/// The kernel's codes for the first and second barrel buttons.
const BUTTONS: [(u32, Button); 2] = [(0x14b, Button::Middle), (0x14c, Button::Right)];

/// A tool's changes come one by one, and take effect together at the end of a frame.
pub struct TabletTool {
    sample: Pointer,
    /// It is over the board's window, and not over a title bar or the audience window.
    is_inside: bool,
    has_arrived: bool,
    has_changed: bool,
    has_left: bool,
    buttons: Vec<Phase>,
}

impl TabletTool {
    pub fn new() -> Self {
        let sample = Pointer { device: Device::Pen, ..Pointer::default() };
        Self {
            sample,
            is_inside: false,
            has_arrived: false,
            has_changed: false,
            has_left: false,
            buttons: Vec::new(),
        }
    }

    pub fn handle(&mut self, event: Event, window: &WlSurface, input: &mut InputQueue) {
        self.has_changed |=
            matches!(event, Event::Motion { .. } | Event::Pressure { .. } | Event::Tilt { .. });
        match event {
            Event::Type { tool_type: WEnum::Value(Type::Eraser) } => self.sample.device = Device::EraserEnd,
            Event::Type { tool_type: WEnum::Value(Type::Mouse | Type::Lens) } => {
                self.sample.device = Device::Mouse
            }
            Event::Capability { capability: WEnum::Value(Capability::Pressure) } => {
                self.sample.pressure = Some(0.0)
            }
            Event::ProximityIn { surface, .. } => {
                self.is_inside = surface == *window;
                self.has_arrived = true;
                self.sample.pressure = self.sample.pressure.map(|_| 0.0);
            }
            Event::ProximityOut => self.has_left = true,
            Event::Motion { x, y } => self.sample.position = input.to_logical(x, y),
            Event::Pressure { pressure } => self.sample.pressure = Some(f64::from(pressure) / MAX_PRESSURE),
            Event::Tilt { tilt_x, tilt_y } => self.sample.tilt = dvec2(tilt_x, tilt_y),
            Event::Down { serial } => {
                input.serial = serial;
                self.buttons.push(Phase::Down(Button::Left));
            }
            Event::Up => self.buttons.push(Phase::Up(Button::Left)),
            Event::Button { button, state, .. }
                if let Some(&(_, button)) = BUTTONS.iter().find(|(code, _)| *code == button) =>
            {
                let is_down = state == WEnum::Value(ButtonState::Pressed);
                self.buttons.push(if is_down { Phase::Down(button) } else { Phase::Up(button) });
            }
            Event::Frame { time } => {
                let inputs = self.end_frame(input);
                if self.is_inside {
                    input.set_time(time);
                    input.set_device("tablet");
                    for each in inputs {
                        input.push(each);
                    }
                }
            }
            Event::Removed => input.push(Input::Unplugged(self.sample.device)),
            _ => {}
        }
    }

    fn end_frame(&mut self, input: &InputQueue) -> Vec<Input> {
        let mut phases = std::mem::take(&mut self.buttons);
        if std::mem::take(&mut self.has_changed) && phases.is_empty() {
            phases.push(Phase::Move);
        }
        let sample = |phase| Input::Pointer(Pointer { phase, modifiers: input.modifiers, ..self.sample });
        let arrival = std::mem::take(&mut self.has_arrived).then_some(Input::PenNear(true));
        let departure = std::mem::take(&mut self.has_left).then_some(Input::PenNear(false));
        arrival.into_iter().chain(phases.into_iter().map(sample)).chain(departure).collect()
    }
}
