//! Decides what each press, wheel and pinch means, and which device has the gesture.

use std::time::Duration;

use glam::DVec2;

use super::tools::{Gesture, Panning, Pressed, Sample};
use super::{Editor, EditorEvent, Pointing, Tool};
use crate::input::{Button, Device, Input, Key, Modifiers, Phase};
use crate::settings::Wheel;

pub const ZOOM_PER_NOTCH: f64 = 1.2;
const PIXELS_PER_NOTCH: f64 = 96.0;
/// Where the system does not tell when a pen leaves, it counts as near this long after it moved.
const PEN_LINGERS: Duration = Duration::from_millis(500);

#[derive(Debug, Default)]
pub struct Contacts {
    /// The device and button that began the gesture. Others are ignored until it lets go.
    holder: Option<(Device, Button)>,
    pub space_is_down: bool,
    pub barrel_erases: bool,
    /// The last press, and how many in a row came quickly at that place.
    pub clicks: (Sample, u32),
    pub has_seen_pen: bool,
    pen_is_in_range: bool,
    pen_last_moved: Option<Duration>,
}

impl Contacts {
    fn forget_pen(&mut self) {
        (self.pen_is_in_range, self.pen_last_moved) = (false, None);
    }

    pub fn pen_is_near(&self, at: Duration) -> bool {
        self.pen_is_in_range
            || self.holder.is_some_and(|(device, _)| device.is_pen())
            || self.pen_last_moved.is_some_and(|then| at < then + PEN_LINGERS)
    }
}

impl Editor {
    pub fn handle(&mut self, at: Duration, input: &Input) {
        match *input {
            Input::Pointer(pointer) => self.point(Sample { at, pointer }),
            Input::Touch { finger, phase, position } => self.touch(at, finger, phase, position),
            Input::Scroll { position, notches, smooth, modifiers } => {
                self.scroll(position, notches, smooth, modifiers)
            }
            Input::Pinch { position, factor, drift } => {
                self.space.camera.drag_by(drift);
                self.space.camera.pinch(position, factor);
            }
            Input::KeyDown { chord, .. } if self.space.typing.is_some() => self.type_key(chord),
            Input::KeyDown { chord, .. } => self.contacts.space_is_down |= chord.key == Key::Space,
            Input::KeyUp(key) => self.contacts.space_is_down &= key != Key::Space,
            Input::PenNear(true) => {
                self.contacts.pen_is_in_range = true;
                self.notice_pen();
            }
            // This ends no stroke: it can overtake samples that a window manager is holding back.
            Input::PenNear(false) => self.contacts.forget_pen(),
            Input::Unplugged(device) if device.is_pen() => {
                self.let_go(Device::is_pen);
                self.contacts.forget_pen();
                self.contacts.barrel_erases = false;
            }
            Input::Unplugged(Device::Finger) => self.drop_fingers(),
            Input::Unplugged(device) => self.let_go(|holder| holder == device),
            // The pen's leaving the tablet is not reported to a window that it is not over.
            Input::PointerLeft => self.contacts.pen_is_in_range = false,
            Input::FocusLost => {
                self.drop_fingers();
                self.let_go(|_| true);
                (self.contacts.space_is_down, self.contacts.barrel_erases) = (false, false);
            }
            Input::Text(ref text) if self.space.typing.is_some() => self.type_text(text),
            Input::Preedit(ref text) if self.space.typing.is_some() => self.compose(text),
            Input::Text(_) | Input::Preedit(_) => {}
        }
    }

    /// Whether a button or finger is down on the board, so that its release belongs here.
    pub fn is_held(&self) -> bool {
        self.contacts.holder.is_some() || self.fingers.any_down()
    }

    /// Whether a touch now would be taken for a palm.
    pub fn rejects_touch(&self, at: Duration) -> bool {
        self.contacts.pen_is_near(at)
    }

    pub(super) fn point(&mut self, mut sample: Sample) {
        let (device, phase) = (sample.pointer.device, sample.pointer.phase);
        if device.is_pen() {
            self.contacts.pen_last_moved = Some(sample.at);
            self.notice_pen();
            match phase {
                Phase::Down(Button::Middle) => self.contacts.barrel_erases = true,
                Phase::Up(Button::Middle) => self.release_barrel(),
                _ => {}
            }
        }
        match (self.contacts.holder, phase) {
            (None, Phase::Down(button)) => self.press(sample, button),
            // Its release went astray, and waiting for it would leave the board deaf.
            (Some(holder), Phase::Down(button)) if holder == (device, button) => self.press(sample, button),
            (None, _) if self.gesture.state.awaits_click() => self.follow(sample),
            (None, _) => self.latest = sample,
            (Some(holder), Phase::Up(button)) if holder == (device, button) => {
                // A lifting pen reports no pressure, which is not how it was drawing.
                sample.pointer.pressure = self.latest.pointer.pressure;
                self.follow(sample);
                self.release(sample.at);
                self.contacts.holder = None;
            }
            (Some((holder, _)), Phase::Move) if holder == device => self.follow(sample),
            _ => {}
        }
    }

    /// Forgets the holder if `is_gone`, keeping its work.
    pub(super) fn let_go(&mut self, is_gone: impl Fn(Device) -> bool) {
        if self.contacts.holder.take_if(|(device, _)| is_gone(*device)).is_some() {
            self.interrupt();
        }
    }

    pub(super) fn holder(&self) -> Option<Device> {
        self.contacts.holder.map(|(device, _)| device)
    }

    pub(super) fn ask_for_context_menu(&mut self) {
        if self.kit.tool == Tool::Select
            || self.kit.tool == Tool::Lasso
            || self.latest.pointer.device == Device::Mouse
        {
            Pressed::begin(&self.space, self.latest).aim(&mut self.space);
            self.show_selection();
        }
        self.remarks.push(EditorEvent::ContextMenu(self.pointer()));
    }

    /// A selection can only be worked on with the select tool in hand.
    pub(super) fn show_selection(&mut self) {
        if !self.space.selection.is_empty() && self.kit.tool != Tool::Lasso {
            self.kit.tool = Tool::Select;
        }
    }

    fn press(&mut self, sample: Sample, button: Button) {
        self.latest = sample;
        if button == Button::Left && self.gesture.state.awaits_click() {
            self.contacts.holder = Some((sample.pointer.device, button));
            return self.follow(sample);
        }
        let goes_on_typing = self.space.typing.is_some()
            && (button == Button::Middle || self.pointing() == Pointing::Type && button == Button::Left);
        if !goes_on_typing {
            self.interrupt();
        }
        self.space.camera.stop();
        let gesture = match (button, sample.pointer.device.is_pen()) {
            (Button::Left, _) => self.gesture_of_tool(sample),
            (Button::Middle, true) => return,
            (Button::Right, false) => return self.ask_for_context_menu(),
            (Button::Middle, false) | (Button::Right, true) => {
                Gesture::Panning(Panning::begin(sample.at, sample.pointer.position))
            }
        };
        self.contacts.holder = Some((sample.pointer.device, button));
        self.gesture.enter(gesture);
    }

    fn release_barrel(&mut self) {
        self.contacts.barrel_erases = false;
        if matches!(self.gesture.state, Gesture::Erasing(_)) && self.pointing() != Pointing::Erase {
            self.interrupt();
        }
    }

    fn notice_pen(&mut self) {
        self.contacts.has_seen_pen = true;
        self.drop_fingers();
    }

    fn scroll(&mut self, position: DVec2, notches: DVec2, smooth: bool, modifiers: Modifiers) {
        let camera = &mut self.space.camera;
        if modifiers.ctrl != (self.space.settings.wheel == Wheel::Zoom && !modifiers.shift) {
            return camera.zoom_by(position, ZOOM_PER_NOTCH.powf(-notches.y));
        }
        let pixels = -PIXELS_PER_NOTCH
            * if modifiers.shift && notches.x == 0.0 { DVec2::X * notches.y } else { notches };
        if smooth { camera.drag_by(pixels) } else { camera.scroll_by(pixels) }
    }
}
