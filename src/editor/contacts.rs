//! Decides what each press, wheel and pinch means, and which device has the gesture.

use std::time::Duration;

use glam::DVec2;

use super::tools::{Drawing, Enclosing, Erasing, Gesture, Panning, Pressed, Sample, Transforming};
use super::{Editor, Pointing, Remark, Tool};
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
    space_is_down: bool,
    barrel_erases: bool,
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
            Input::Text(_) => {}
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

    pub fn pointing(&self) -> Pointing {
        let is_pen = self.latest.pointer.device.is_pen();
        match (self.kit.tool, self.kit.pen()) {
            _ if self.contacts.space_is_down || matches!(self.gesture.state, Gesture::Panning(_)) => {
                Pointing::Pan
            }
            (Tool::Lasso, _) => Pointing::Enclose,
            _ if self.view_only => Pointing::Pan,
            _ if self.latest.pointer.device == Device::EraserEnd
                || (is_pen && self.contacts.barrel_erases) =>
            {
                Pointing::Erase
            }
            (_, Some(pen)) => Pointing::Draw(pen),
            (Tool::Eraser, _) => Pointing::Erase,
            (Tool::InsertSpace, _) => Pointing::InsertSpace,
            (Tool::Select, _) => {
                match self.space.selection.frame().handle_under(self.space.camera.view(), self.pointer()) {
                    _ if self.is_busy() => {
                        if self.lift().is_some() {
                            Pointing::Move
                        } else {
                            Pointing::Pick
                        }
                    }
                    Some(handle) => Pointing::Handle(handle),
                    None if self.space.selection.frame().contains(self.latest.on_board(&self.space)) => {
                        Pointing::Move
                    }
                    None => Pointing::Pick,
                }
            }
            _ => Pointing::Pan,
        }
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
            (None, _) => self.latest = sample,
            (Some(holder), Phase::Up(button)) if holder == (device, button) => {
                // A lifting pen reports no pressure, which is not how it was drawing.
                sample.pointer.pressure = self.latest.pointer.pressure;
                self.follow(sample);
                self.release(sample.at);
                self.contacts.holder = None;
                self.put_away_single_use_tool();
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
        self.remarks.push(Remark::ContextMenu(self.pointer()));
    }

    /// A selection can only be worked on with the select tool in hand.
    pub(super) fn show_selection(&mut self) {
        if !self.space.selection.is_empty() && self.kit.tool != Tool::Lasso {
            self.kit.tool = Tool::Select;
        }
    }

    fn press(&mut self, sample: Sample, button: Button) {
        self.interrupt();
        self.space.camera.stop();
        self.latest = sample;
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

    fn gesture_of_tool(&mut self, sample: Sample) -> Gesture {
        let (pointing, anchor) = (self.pointing(), sample.on_board(&self.space));
        if matches!(pointing, Pointing::Draw(_)) && !self.may_add_items() {
            return Gesture::Idle;
        }
        let space = &mut self.space;
        match pointing {
            Pointing::Pan => Gesture::Panning(Panning::begin(sample.at, sample.pointer.position)),
            Pointing::Draw(pen) => Gesture::Drawing(Box::new(Drawing::begin(space, pen, sample))),
            Pointing::Erase => Gesture::Erasing(Erasing::begin(space, sample)),
            Pointing::Pick | Pointing::Move => Gesture::Pressed(Pressed::begin(space, sample)),
            Pointing::Handle(handle) => {
                Gesture::Transforming(Box::new(Transforming::by_handle(space, handle, sample)))
            }
            Pointing::Enclose => Gesture::Enclosing(Enclosing::begin(space, anchor, sample, true)),
            Pointing::InsertSpace => {
                Gesture::Transforming(Box::new(Transforming::inserting_space(space, sample)))
            }
        }
    }

    pub(super) fn may_add_items(&mut self) -> bool {
        let layer = self.space.active_layer();
        let is_editable = layer.is_editable();
        if !is_editable {
            let (name, why) = (&layer.name, if layer.hidden { "hidden" } else { "locked" });
            self.say(format!("“{name}” is {why}. Choose another layer to draw on."));
        }
        is_editable
    }

    fn put_away_single_use_tool(&mut self) {
        let was_used = self.kit.tool == Tool::InsertSpace
            || (self.kit.tool == Tool::Lasso && !self.space.selection.is_empty());
        if was_used && !self.kit.tool_locked && !self.contacts.space_is_down {
            self.kit.tool = Tool::Select;
        }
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
