//! Plays a script on the fixed step.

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
    /// Jumps to this fraction of the script's length.
    Seek(f64),
    /// Pauses at the end of the next item.
    StepForward,
    /// Pauses at the end of the previous item.
    StepBack,
    /// Doubles the speed.
    Faster,
    /// Halves the speed.
    Slower,
    Loop,
    Follow,
}

#[derive(Debug)]
pub struct Player {
    script: Script,
    time: Interpolated<f64>,
    /// The number of items that the last snapshot showed.
    shown_count: usize,
    pub is_playing: bool,
    pub speed: f64,
    pub loops: bool,
    /// Whether the camera follows the pen.
    pub follows: bool,
}

/// The state of the board in one frame of playback.
pub struct Snapshot {
    pub scene: Scene,
    /// The change since the previous snapshot.
    pub damage: Option<Damage>,
    /// The drawn part of the stroke in progress.
    pub unfinished: Option<Item>,
}

impl Player {
    pub fn new(script: Script) -> Self {
        Self {
            script,
            time: Interpolated::new(0.0),
            shown_count: 0,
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

    /// Returns the point that the camera should keep in view, if it follows the pen.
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
            Control::Seek(fraction) => self.time.snap(fraction.clamp(0.0, 1.0) * self.length()),
            Control::StepForward => {
                let next = self.script.entries.get(self.script.finished_by(self.time()));
                self.pause_at(next.map_or(self.length(), |entry| entry.end));
            }
            Control::StepBack => {
                let entries = &self.script.entries;
                let previous = entries[..entries.partition_point(|entry| entry.end < self.time())].last();
                self.pause_at(previous.map_or(0.0, |entry| entry.end));
            }
            Control::Faster => self.set_speed(self.speed * 2.0),
            Control::Slower => self.set_speed(self.speed * 0.5),
            Control::Loop => self.loops ^= true,
            Control::Follow => self.follows ^= true,
        }
    }

    fn pause_at(&mut self, time: f64) {
        self.time.snap(time);
        self.is_playing = false;
    }

    fn set_speed(&mut self, speed: f64) {
        self.speed = speed.clamp(*SPEEDS.start(), *SPEEDS.end());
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

    /// Returns the board at `alpha` between the last two steps. After a seek, the only extra cost is
    /// listing the items that were skipped.
    pub fn moment(&mut self, alpha: f64) -> Snapshot {
        let time = self.time.at(alpha);
        let count = self.script.finished_by(time);
        let before = std::mem::replace(&mut self.shown_count, count);
        let scene = self.script.scene_after(count);
        let between = &self.script.entries[before.min(count)..before.max(count)];
        let damage = (count != before).then(|| Damage {
            change: Arc::new(Change {
                added: between.iter().map(|entry| entry.item.clone()).collect(),
                ..Change::default()
            }),
            on_top: count > before && between.iter().all(|entry| entry.is_on_top),
            backgrounds: scene.backgrounds().clone(),
            layers: scene.layers().clone(),
        });
        Snapshot { scene, damage, unfinished: self.script.unfinished_at(time) }
    }
}
