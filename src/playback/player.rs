//! A script being played, on the fixed step.

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::DVec2;

use super::Script;
use crate::model::{Change, Damage, Item, Scene};
use crate::motion::Interpolated;

pub const SPEEDS: RangeInclusive<f64> = 0.25..=16.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Control {
    PlayOrPause,
    /// To this share of the whole.
    Seek(f64),
    /// By one item, forward or back.
    Step(bool),
    /// Doubles or halves it.
    Speed(bool),
    Loop,
    Follow,
}

#[derive(Debug)]
pub struct Player {
    script: Script,
    time: Interpolated<f64>,
    /// How many items the tiles have been told of.
    shown: usize,
    pub is_playing: bool,
    pub speed: f64,
    pub loops: bool,
    /// The camera goes where the pen does.
    pub follows: bool,
}

/// What to show for one frame.
pub struct Moment {
    pub scene: Scene,
    /// Since the last moment.
    pub damage: Option<Damage>,
    pub unfinished: Option<Item>,
}

impl Player {
    pub fn new(script: Script) -> Self {
        Self {
            script,
            time: Interpolated::new(0.0),
            shown: 0,
            is_playing: true,
            speed: 1.0,
            loops: false,
            follows: false,
        }
    }

    pub fn time(&self) -> f64 {
        self.time.current()
    }

    pub fn length(&self) -> f64 {
        self.script.length()
    }

    pub fn is_resting(&self) -> bool {
        !self.is_playing && self.time.is_still()
    }

    /// Where the camera should keep in view, if it is asked to.
    pub fn followed_point(&self) -> Option<DVec2> {
        self.follows.then(|| self.script.pen_at(self.time())).flatten()
    }

    pub fn control(&mut self, control: Control) {
        match control {
            Control::PlayOrPause => {
                self.is_playing ^= true;
                if self.is_playing && self.time() >= self.length() {
                    self.time.snap(0.0);
                }
            }
            Control::Seek(share) => self.time.snap(share.clamp(0.0, 1.0) * self.length()),
            Control::Step(forward) => {
                let (cues, time) = (&self.script.cues, self.time());
                let next = cues.get(self.script.finished_by(time)).map_or(self.length(), |cue| cue.end);
                let previous =
                    cues[..cues.partition_point(|cue| cue.end < time)].last().map_or(0.0, |cue| cue.end);
                self.time.snap(if forward { next } else { previous });
                self.is_playing = false;
            }
            Control::Speed(up) => {
                self.speed = (self.speed * if up { 2.0 } else { 0.5 }).clamp(*SPEEDS.start(), *SPEEDS.end())
            }
            Control::Loop => self.loops ^= true,
            Control::Follow => self.follows ^= true,
        }
    }

    pub fn step(&mut self, dt: f64) {
        if self.is_playing && self.time() >= self.length() {
            self.is_playing = self.loops;
            self.time.snap(if self.loops { 0.0 } else { self.length() });
        }
        self.time.push(if self.is_playing {
            (self.time() + dt * self.speed).min(self.length())
        } else {
            self.time()
        });
    }

    /// Between the last two steps. It costs the same however far it is from the last one shown, but
    /// for listing the items in between.
    pub fn moment(&mut self, alpha: f64) -> Moment {
        let time = self.time.at(alpha);
        let count = self.script.finished_by(time);
        let (before, scene) = (std::mem::replace(&mut self.shown, count), self.script.scene_after(count));
        let between = &self.script.cues[before.min(count)..before.max(count)];
        let damage = (count != before).then(|| Damage {
            change: Arc::new(Change {
                added: between.iter().map(|cue| cue.item.clone()).collect(),
                ..Change::default()
            }),
            on_top: count > before && between.iter().all(|cue| cue.is_on_top),
            backgrounds: scene.backgrounds().clone(),
            layers: scene.layers().clone(),
        });
        Moment { scene, damage, unfinished: self.script.unfinished_at(time) }
    }
}
