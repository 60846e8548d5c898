//! Plays a script on the fixed step.

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::DVec2;

use super::Script;
use crate::geometry::Rect;
use crate::model::{Damage, Item, Scene};
use crate::motion::Interpolated;
use crate::store::{Snapshot, StoreError};

pub const SPEEDS: RangeInclusive<f64> = 0.25..=16.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Control {
    PlayOrPause,
    /// Jumps to this fraction of the script's length.
    Seek(f64),
    /// Pauses at the end of the next step.
    StepForward,
    /// Pauses at the end of the previous step.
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
    script: Arc<Script>,
    time: Interpolated<f64>,
    /// The number of steps that the last snapshot showed.
    shown_count: usize,
    /// In the history view, the number of the entry that is the script's first step.
    first_entry: Option<u64>,
    /// The time has jumped since `take_jump` was last called.
    has_jumped: bool,
    pub is_playing: bool,
    pub speed: f64,
    pub loops: bool,
    /// Whether the camera follows the pen or, in a lesson, the teacher's view.
    pub follows: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HistoryPosition {
    /// How many of the entries are in effect.
    pub done: usize,
    pub total: usize,
    /// When the last of those was made, if that is known.
    pub time: Option<i64>,
    /// The number of the first entry that is not in effect.
    pub next_entry: u64,
}

/// The state of the board in one frame of playback.
pub struct PlaybackFrame {
    pub scene: Scene,
    /// The change since the previous snapshot.
    pub damage: Option<Damage>,
    /// The drawn part of the stroke in progress.
    pub unfinished: Option<Item>,
}

impl Player {
    /// Makes a player for `Script::replay`, which starts playing on an empty board.
    pub fn replay(part: &Scene, area: Rect, board: &Snapshot) -> Result<Self, StoreError> {
        Ok(Self::new(Script::replay(part, area, &board.entries_from(0)?)))
    }

    /// Makes a player for the history view, which starts paused at the present.
    pub fn history(board: &Snapshot) -> Result<Self, StoreError> {
        let entries = board.entries_from(0)?;
        let first_entry = Some(board.history.numbers().end - entries.len() as u64);
        let mut player = Self { first_entry, ..Self::new(Script::history(&board.scene, entries)) };
        player.shown_count = player.script.steps.len();
        player.pause_at(player.length());
        Ok(player)
    }

    /// Makes a player that starts playing from the beginning.
    pub fn new(script: impl Into<Arc<Script>>) -> Self {
        Self {
            script: script.into(),
            time: Interpolated::new(0.0),
            shown_count: 0,
            first_entry: None,
            has_jumped: false,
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
        self.script.length
    }

    /// Returns where in the history it is, if it is the history view.
    pub fn position_in_history(&self) -> Option<HistoryPosition> {
        let steps = &self.script.steps;
        let done = self.script.finished_by(self.time());
        let time = done.checked_sub(1).map(|last| steps[last].time).filter(|&time| time != 0);
        Some(HistoryPosition { done, total: steps.len(), time, next_entry: self.first_entry? + done as u64 })
    }

    /// Returns the board at the player's time.
    pub fn scene_now(&self) -> Scene {
        self.script.versions.board_after(self.script.finished_by(self.time()))
    }

    /// Returns where the first thing is drawn.
    pub fn first_point(&self) -> Option<DVec2> {
        self.script.pen_at(0.0)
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
                    self.seek(0.0);
                }
            }
            Control::Seek(fraction) => self.seek(fraction * self.length()),
            Control::StepForward => {
                let next = self.script.steps.get(self.script.finished_by(self.time()));
                self.pause_at(next.map_or(self.length(), |step| step.end));
            }
            Control::StepBack => {
                let steps = &self.script.steps;
                let previous = steps[..steps.partition_point(|step| step.end < self.time())].last();
                self.pause_at(previous.map_or(0.0, |step| step.end));
            }
            Control::Faster => self.set_speed(self.speed * 2.0),
            Control::Slower => self.set_speed(self.speed * 0.5),
            Control::Loop => self.loops ^= true,
            Control::Follow => self.follows ^= true,
        }
    }

    /// Goes to a time in seconds, and goes on playing if it was.
    pub fn seek(&mut self, time: f64) {
        self.time.snap(time.clamp(0.0, self.length()));
        self.has_jumped = true;
    }

    /// Returns whether a seek or a loop has moved the time since the last call, so that the sound must follow.
    pub fn take_jump(&mut self) -> bool {
        std::mem::take(&mut self.has_jumped)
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
            if self.loops {
                self.seek(0.0);
            } else {
                self.pause_at(self.length());
            }
        }
        self.time.push(if self.is_playing {
            (self.time() + dt * self.speed).min(self.length())
        } else {
            self.time()
        });
    }

    /// Returns the board at `alpha` between the last two ticks.
    pub fn snapshot(&mut self, alpha: f64) -> PlaybackFrame {
        let time = self.time.at(alpha);
        let count = self.script.finished_by(time);
        let versions = &self.script.versions;
        let damage = versions.damage(std::mem::replace(&mut self.shown_count, count), count);
        PlaybackFrame {
            scene: versions.scene_after(count),
            damage,
            unfinished: self.script.unfinished_at(time),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Layers;

    #[test]
    fn looping_back_to_the_start_is_a_jump() {
        let mut player = Player::new(Script::timed(&[], Layers::default(), Vec::new(), 1.0));
        player.control(Control::Loop);
        player.step(1.0);
        assert_eq!((player.time(), player.take_jump()), (1.0, false));
        player.step(0.25);
        assert_eq!((player.time(), player.take_jump()), (0.25, true));
    }
}
