//! When ticks run, what each one does, and the one door through which the editor is reached.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::recording::{Cue, Recorder};
use super::showing::Showing;
use super::{App, Replay};
use crate::editor::{Debugging, EditorEvent};
use crate::motion::{FixedStep, Timeline};

const SLOW_MOTIONS: [f64; 4] = [1.0, 0.5, 0.25, 0.1];

/// The facts that decide whether, and how fast, the simulation runs.
pub struct Pace {
    pub timeline: Timeline,
    /// Ticks run so far, by which a log keeps its order.
    ticks: u64,
    time_scale: f64,
    slow_motion: usize,
    pub never_idles: bool,
    pub paused: bool,
    pub minimised: bool,
    pub in_system_dialog: bool,
}

impl Pace {
    pub fn new(hz: u32, time_scale: f64, never_idles: bool) -> Self {
        let mut timeline = Timeline::new(FixedStep::new(hz));
        timeline.step.set_time_scale(time_scale);
        Self {
            timeline,
            ticks: 0,
            time_scale,
            slow_motion: 0,
            never_idles,
            paused: false,
            minimised: false,
            in_system_dialog: false,
        }
    }

    pub fn speed(&self) -> f64 {
        self.time_scale * SLOW_MOTIONS[self.slow_motion]
    }

    pub fn is_slowed(&self) -> bool {
        self.slow_motion > 0
    }

    /// While paused a frame shows the last tick's result, so that each single step can be seen whole.
    pub fn alpha(&self) -> f64 {
        if self.paused { 1.0 } else { self.timeline.step.alpha() }
    }
}

impl App {
    pub fn update_hz(&self) -> u32 {
        self.pace.timeline.step.seconds().recip().round() as u32
    }

    pub fn dropped(&self) -> Duration {
        self.pace.timeline.step.dropped()
    }

    /// Whether time is being simulated. Derived afresh each time, so it cannot be left set or unset.
    pub(super) fn steps(&self) -> bool {
        let waits_for_user = self.ui.pauses() || self.pace.in_system_dialog;
        self.opening.is_none() && !waits_for_user && !self.pace.minimised && !self.pace.paused
    }

    pub(super) fn is_resting(&self) -> bool {
        self.editor.is_resting()
            && self.ui.is_resting()
            && !matches!(&self.showing, Some(Showing::Replay(player)) if !player.is_resting())
    }

    pub(super) fn run_until(&mut self, instant: Duration) {
        while self.steps()
            && let Some((at, tick)) =
                self.replay.as_ref().and_then(Replay::next).map(|line| (line.at(), line.tick))
            && at <= instant
        {
            self.step_to(at);
            while self.pace.ticks < tick && !self.editor.is_resting() {
                self.tick();
            }
            self.pace.ticks = tick;
            self.replay
                .as_mut()
                .and_then(Replay::take_next)
                .into_iter()
                .for_each(|cue| self.deliver(at, cue));
        }
        self.replay.take_if(|replay| replay.next().is_none());
        self.step_to(instant);
    }

    fn step_to(&mut self, instant: Duration) {
        if !self.steps() {
            return self.pace.timeline.hold_until(instant);
        }
        if self.is_resting() && !self.pace.never_idles && !self.shows_overlay {
            return self.pace.timeline.skip_to(instant);
        }
        let dropped_before = self.dropped();
        let owed = self.pace.timeline.advance_to(instant, self.now);
        if self.dropped() > dropped_before {
            let (tick, dropped) =
                (self.pace.ticks, Cue::Dropped((self.dropped() - dropped_before).as_micros() as u64));
            self.write_log(|log| log.record(instant, tick, dropped));
        }
        for _ in 0..owed {
            // A tick can open a menu, and the rest are then not owed.
            if self.steps() {
                self.tick();
            }
        }
    }

    /// Input has been taken already. Then come tools and strokes, physics and the camera's late
    /// update, all in the editor, and last the interface.
    fn tick(&mut self) {
        let (started, dt) = (Instant::now(), self.pace.timeline.step.seconds());
        // The editor waits for a replay's next cue, which came before this tick when it was recorded.
        if self.replay.as_ref().and_then(Replay::next).is_none_or(|line| self.pace.ticks < line.tick) {
            self.editor.tick(dt);
            self.pace.ticks += 1;
        }
        self.tick_show(dt);
        let held = self.ui.tick(dt);
        self.stats.note_update(self.now, started.elapsed());
        self.pass_on_remarks();
        held.into_iter().for_each(|action| self.act(self.now, action));
    }

    pub(super) fn debug(&mut self, debugging: Debugging) {
        match debugging {
            Debugging::Overlay => self.shows_overlay ^= true,
            Debugging::Pause => self.pace.paused ^= true,
            Debugging::Step => {
                self.pace.paused = true;
                self.tick();
            }
            Debugging::SlowMotion => {
                self.pace.slow_motion = (self.pace.slow_motion + 1) % SLOW_MOTIONS.len();
                self.pace.timeline.step.set_time_scale(self.pace.speed());
            }
        }
    }

    /// Passes something from the user to the editor, unless a replay has the floor.
    pub(super) fn cue(&mut self, at: Duration, cue: Cue) {
        if self.replay.is_none() {
            self.deliver(at, cue);
        }
    }

    pub(super) fn deliver(&mut self, at: Duration, cue: Cue) {
        let tick = self.pace.ticks;
        self.write_log(|log| log.record(at, tick, cue.clone()));
        match cue {
            Cue::Input(input) => self.editor.handle(at, &input),
            Cue::Order(order) => self.editor.obey(at, order),
            Cue::Dropped(_) => {}
            Cue::End => self.editor.interrupt(),
        }
        self.pass_on_remarks();
    }

    pub(super) fn write_log(&mut self, write: impl FnOnce(&mut Recorder) -> Result<()>) {
        if let Some(Err(error)) = self.recorder.as_mut().map(write) {
            self.recorder = None;
            self.warn(&[format!("Recording has stopped: {error}")]);
        }
    }

    fn pass_on_remarks(&mut self) {
        for remark in self.editor.take_remarks() {
            match remark {
                EditorEvent::Say(text) => self.ui.say(text),
                // What was chosen from it is in the log, and nobody is there to close it.
                EditorEvent::ContextMenu(_) if self.replay.is_some() => {}
                EditorEvent::ContextMenu(at) => {
                    self.ui.show_context_menu(at);
                    self.make_way_for_modal();
                }
            }
        }
    }
}
