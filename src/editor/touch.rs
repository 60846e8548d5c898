//! Fingers. One works the tool until a pen has been seen, and pans after that; two pan and pinch.

use std::time::Duration;

use glam::DVec2;

use super::tools::{Gesture, Panning, Sample};
use super::{Command, Edit, Editor, Order};
use crate::input::{Button, Device, Phase, Pointer, TouchPhase};

/// Fingers that land and lift within this time, moving less than this many pixels, tapped.
const TAP_TIME: Duration = Duration::from_millis(300);
const TAP_SLOP: f64 = 12.0;

#[derive(Debug)]
struct Finger {
    id: u64,
    landed: DVec2,
    position: DVec2,
}

#[derive(Debug, Default)]
pub struct Fingers {
    /// Those that count. A palm is never entered, so it stays ignored until it lifts.
    down: Vec<Finger>,
    began: Duration,
    most: usize,
    strayed: bool,
    /// While they steer the camera. It follows their middle.
    panning: Option<Panning>,
    /// How far apart they were when the camera last followed them.
    followed_spread: f64,
    /// The pan that a lifted finger ended. Fingers never lift together, and its throw should count.
    throw: Option<Panning>,
}

impl Fingers {
    pub fn any_down(&self) -> bool {
        !self.down.is_empty()
    }

    fn steer_from_here(&mut self, at: Duration) {
        (self.panning, self.followed_spread) = (Some(Panning::begin(at, self.middle())), self.spread());
    }

    fn middle(&self) -> DVec2 {
        self.down.iter().map(|finger| finger.position).sum::<DVec2>() / self.down.len() as f64
    }

    fn spread(&self) -> f64 {
        self.down.iter().map(|finger| finger.position.distance(self.middle())).sum()
    }
}

impl Editor {
    pub(super) fn touch(&mut self, at: Duration, id: u64, phase: TouchPhase, position: DVec2) {
        let known = self.fingers.down.iter().position(|finger| finger.id == id);
        match (phase, known) {
            (TouchPhase::Down, None) => self.land(at, Finger { id, landed: position, position }),
            (TouchPhase::Move, Some(index)) => self.slide(at, index, position),
            (TouchPhase::Up, Some(index)) => {
                self.slide(at, index, position);
                self.lift_finger(at, index);
            }
            _ => {}
        }
    }

    /// Stops listening to the fingers that are down, keeping what they drew.
    pub(super) fn drop_fingers(&mut self) {
        self.fingers = Fingers::default();
        self.let_go(|device| device == Device::Finger);
    }

    fn land(&mut self, at: Duration, finger: Finger) {
        if self.contacts.pen_is_near(at) || self.holder().is_some_and(|device| device != Device::Finger) {
            return;
        }
        if !self.fingers.any_down() {
            self.fingers = Fingers { began: at, ..Fingers::default() };
        }
        let position = finger.position;
        self.fingers.down.push(finger);
        self.fingers.most = self.fingers.most.max(self.fingers.down.len());
        if self.fingers.down.len() == 1 && !self.contacts.has_seen_pen {
            return self.point_with_finger(at, Phase::Down(Button::Left), position);
        }
        // A finger that has only just landed was the first of two, and meant no ink.
        if at < self.fingers.began + TAP_TIME {
            self.gesture.enter(Gesture::Idle).cancel(&mut self.space);
        }
        self.let_go(|device| device == Device::Finger);
        self.space.camera.stop();
        self.fingers.steer_from_here(at);
    }

    fn slide(&mut self, at: Duration, index: usize, position: DVec2) {
        self.fingers.down[index].position = position;
        self.fingers.strayed |= position.distance(self.fingers.down[index].landed) > TAP_SLOP;
        let (middle, spread) = (self.fingers.middle(), self.fingers.spread());
        match &mut self.fingers.panning {
            None => self.point_with_finger(at, Phase::Move, position),
            // Held still until it cannot be a tap, so that a tap moves nothing.
            Some(_) if !self.fingers.strayed && at < self.fingers.began + TAP_TIME => {}
            Some(panning) => {
                panning.follow(&mut self.space, at, middle);
                let before = std::mem::replace(&mut self.fingers.followed_spread, spread);
                if before > 1.0 && spread > 1.0 {
                    self.space.camera.pinch(middle, spread / before);
                }
            }
        }
    }

    fn lift_finger(&mut self, at: Duration, index: usize) {
        let position = self.fingers.down.remove(index).position;
        let Some(panning) = self.fingers.panning.take() else {
            return self.point_with_finger(at, Phase::Up(Button::Left), position);
        };
        if self.fingers.any_down() {
            self.fingers.throw = Some(panning);
            self.fingers.steer_from_here(at);
        } else if self.fingers.strayed {
            // Whichever of the two still has speed sets the camera going.
            [Some(panning), self.fingers.throw.take()]
                .iter()
                .flatten()
                .for_each(|pan| pan.release(&mut self.space, at));
        } else if self.fingers.most == 2 && at < self.fingers.began + TAP_TIME {
            self.obey(at, Order::Command(Command::Edit(Edit::Undo)));
        }
    }

    fn point_with_finger(&mut self, at: Duration, phase: Phase, position: DVec2) {
        self.point(Sample {
            at,
            pointer: Pointer { phase, device: Device::Finger, position, ..Pointer::default() },
        });
    }
}
