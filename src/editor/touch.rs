//! Touch, with palm rejection. One finger works the tool until a pen has been seen, and pans after
//! that. Two fingers pan and pinch, or move and turn an instrument.

use std::time::Duration;

use glam::DVec2;

use super::construction::round_angle;
use super::pointer::PointerInput;
use super::sample::Sample;
use super::tools::{Gesture, Panning};
use super::{Context, EditorEvent};
use crate::aids::Instrument;
use crate::input::{Button, Device, Phase, Pointer, TouchPhase};

/// Fingers tap if they land and lift within this time, and move fewer than this many pixels.
const TAP_TIME: Duration = Duration::from_millis(300);
const TAP_SLOP: f64 = 12.0;
/// Where the system does not report a pen's leaving, the pen counts as near for this long after it moves.
const PEN_TIMEOUT: Duration = Duration::from_millis(500);

/// Whether a pen is near the screen, in which case a touch is taken for a palm.
#[derive(Clone, Copy, Debug, Default)]
pub struct PenProximity {
    pub has_been_seen: bool,
    pub is_in_range: bool,
    pub last_moved: Option<Duration>,
}

impl PenProximity {
    pub fn leave(&mut self) {
        self.is_in_range = false;
        self.last_moved = None;
    }

    pub fn is_near(self, pointer: &PointerInput, at: Duration) -> bool {
        self.is_in_range
            || pointer.captured_device().is_some_and(Device::is_pen)
            || self.last_moved.is_some_and(|then| at < then + PEN_TIMEOUT)
    }
}

#[derive(Debug)]
struct Finger {
    id: u64,
    start: DVec2,
    position: DVec2,
}

/// The fingers of one touch gesture.
#[derive(Debug, Default)]
pub struct TouchInput {
    /// A palm is never added here, so it stays ignored until it lifts.
    fingers: Vec<Finger>,
    began: Duration,
    max_fingers: usize,
    has_moved: bool,
    /// The pan that follows the fingers' centre, while they steer the camera.
    panning: Option<Panning>,
    /// How far apart the fingers were when the camera last followed them.
    last_spread: f64,
    /// The pan that a lifted finger ended. Fingers never lift together, and its fling should count.
    previous_pan: Option<Panning>,
    /// The instrument that two fingers hold, as it was when the second landed, and where they were on the board.
    held: Option<(Instrument, [DVec2; 2])>,
}

impl TouchInput {
    pub fn is_active(&self) -> bool {
        !self.fingers.is_empty()
    }

    pub fn handle(
        &mut self,
        cx: &mut Context,
        pointer: &mut PointerInput,
        pen: PenProximity,
        id: u64,
        phase: TouchPhase,
        position: DVec2,
    ) {
        match (phase, self.fingers.iter().position(|finger| finger.id == id)) {
            (TouchPhase::Down, None) => self.land(cx, pointer, pen, Finger { id, start: position, position }),
            (TouchPhase::Move, Some(index)) => self.slide(cx, pointer, index, position),
            (TouchPhase::Up, Some(index)) => {
                self.slide(cx, pointer, index, position);
                self.lift(cx, pointer, index);
            }
            _ => {}
        }
    }

    /// Stops listening to the fingers that are down, and keeps what they drew.
    pub fn reset(&mut self, cx: &mut Context, pointer: &mut PointerInput) {
        *self = Self::default();
        pointer.release_capture(cx, |device| device == Device::Finger);
    }

    fn land(&mut self, cx: &mut Context, pointer: &mut PointerInput, pen: PenProximity, finger: Finger) {
        let now = cx.state.now;
        if pen.is_near(pointer, now)
            || pointer.captured_device().is_some_and(|device| device != Device::Finger)
        {
            return;
        }
        if !self.is_active() {
            *self = Self { began: now, ..Self::default() };
        }
        let position = finger.position;
        self.fingers.push(finger);
        self.max_fingers = self.max_fingers.max(self.fingers.len());
        let under = cx.state.aids.part_at(
            cx.state.camera.view().to_board(self.fingers[0].position),
            cx.state.pixel_size(),
            false,
        );
        if let (Some((instrument, _)), [first, second], None) = (under, &self.fingers[..], &self.panning) {
            if !matches!(pointer.gesture(), Gesture::Adjusting(_)) {
                pointer.cancel(cx);
            }
            pointer.release_capture(cx, |device| device == Device::Finger);
            self.held = Some((
                instrument,
                [first, second].map(|finger| cx.state.camera.view().to_board(finger.position)),
            ));
        }
        if self.held.is_some() {
            return;
        }
        let is_on_curtain = cx.state.is_behind_curtain(position);
        if self.fingers.len() == 1 && (!pen.has_been_seen || under.is_some() || is_on_curtain) {
            return use_tool(cx, pointer, Phase::Down(Button::Left), position);
        }
        // A finger that has only just landed was the first of two, and was not meant to draw. A line that is
        // being clicked out holds earlier work, which must stay.
        if now < self.began + TAP_TIME && !pointer.gesture().awaits_click() {
            pointer.cancel(cx);
        }
        pointer.release_capture(cx, |device| device == Device::Finger);
        cx.state.camera.stop();
        self.restart_pan(now);
    }

    fn slide(&mut self, cx: &mut Context, pointer: &mut PointerInput, index: usize, position: DVec2) {
        self.fingers[index].position = position;
        self.has_moved |= position.distance(self.fingers[index].start) > TAP_SLOP;
        if let Some((instrument, before)) = self.held {
            if let [first, second, ..] = &self.fingers[..] {
                cx.state.aids.put(carried(
                    instrument,
                    before,
                    [first, second].map(|finger| cx.state.camera.view().to_board(finger.position)),
                ));
            }
            return;
        }
        let centre = self.centre();
        let spread = self.spread();
        match &mut self.panning {
            None => use_tool(cx, pointer, Phase::Move, position),
            // The camera stays still until this cannot be a tap.
            Some(_) if !self.has_moved && cx.state.now < self.began + TAP_TIME => {}
            Some(panning) => {
                panning.update(&mut cx.state.camera, cx.state.now, centre);
                let last_spread = std::mem::replace(&mut self.last_spread, spread);
                if last_spread > 1.0 && spread > 1.0 {
                    cx.state.camera.pinch(centre, spread / last_spread);
                }
            }
        }
    }

    fn lift(&mut self, cx: &mut Context, pointer: &mut PointerInput, index: usize) {
        let now = cx.state.now;
        let position = self.fingers.remove(index).position;
        if self.held.is_some() {
            return;
        }
        let Some(panning) = self.panning.take() else {
            return use_tool(cx, pointer, Phase::Up(Button::Left), position);
        };
        if self.is_active() {
            self.previous_pan = Some(panning);
            self.restart_pan(now);
        } else if self.has_moved {
            // Whichever of the two pans still has speed flings the camera.
            for pan in [panning].into_iter().chain(self.previous_pan.take()) {
                pan.release(&mut cx.state.camera, now);
            }
        } else if self.max_fingers == 2 && now < self.began + TAP_TIME {
            cx.state.events.push(EditorEvent::UndoGesture);
        }
    }

    fn restart_pan(&mut self, at: Duration) {
        self.panning = Some(Panning::begin(at, self.centre()));
        self.last_spread = self.spread();
    }

    fn centre(&self) -> DVec2 {
        self.fingers.iter().map(|finger| finger.position).sum::<DVec2>() / self.fingers.len() as f64
    }

    fn spread(&self) -> f64 {
        self.fingers.iter().map(|finger| finger.position.distance(self.centre())).sum()
    }
}

fn use_tool(cx: &mut Context, input: &mut PointerInput, phase: Phase, position: DVec2) {
    let pointer = Pointer { phase, device: Device::Finger, position, ..Pointer::default() };
    input.handle(cx, Sample { at: cx.state.now, pointer });
}

/// Returns an instrument that has moved and turned with two fingers.
fn carried(instrument: Instrument, [a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> Instrument {
    let angle = round_angle(instrument.angle + (d - c).to_angle() - (b - a).to_angle());
    let origin =
        c.midpoint(d) + DVec2::from_angle(angle - instrument.angle).rotate(instrument.origin - a.midpoint(b));
    Instrument { origin, angle, ..instrument }
}
