//! Counts and timings, for the overlay and for `--run-for`.

use std::collections::VecDeque;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::i18n::tr;
use crate::ink;
use crate::input::{Device, Input, Pointer};

const SECOND: Duration = Duration::from_secs(1);
const GRAPHED_FRAMES: usize = 120;

/// What the platform measured of a frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Presented {
    pub at: Duration,
    /// The time from starting to build it until it had been handed to the display.
    pub took: Duration,
    pub draw_calls: u32,
    pub triangles: u32,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Percentiles {
    pub median: f64,
    pub p99: f64,
    max: f64,
}

impl Percentiles {
    pub fn of(milliseconds: &[f64]) -> Self {
        let mut sorted = milliseconds.to_vec();
        sorted.sort_by(f64::total_cmp);
        let at = |fraction: f64| {
            sorted
                .get(((sorted.len() as f64 * fraction).ceil() as usize).saturating_sub(1))
                .map_or(0.0, |&value| ink::rounded(value, 4))
        };
        Self { median: at(0.5), p99: at(0.99), max: at(1.0) }
    }
}

/// The values from the last second.
#[derive(Debug, Default)]
struct LastSecond(VecDeque<(Duration, f64)>);

impl LastSecond {
    fn add(&mut self, at: Duration, value: f64) {
        while self.0.pop_front_if(|(then, _)| *then + SECOND <= at).is_some() {}
        self.0.push_back((at, value));
    }

    fn values(&self, now: Duration) -> impl Iterator<Item = f64> {
        self.0.iter().filter(move |(then, _)| *then + SECOND > now).map(|(_, value)| *value)
    }

    fn mean(&self, now: Duration) -> f64 {
        self.values(now).fold(0.0, |sum, value| sum + value) / self.values(now).count().max(1) as f64
    }
}

#[derive(Debug, Default)]
pub struct Stats {
    pub updates: u64,
    pub frames: u64,
    pub max_updates_per_frame: u32,
    /// These hold every timing, but only when `keeps_all` is set.
    pub update_ms: Vec<f64>,
    pub render_ms: Vec<f64>,
    keeps_all: bool,
    pub renderer: String,
    pub(super) device: String,
    updates_this_frame: u32,
    recent_updates: LastSecond,
    recent_frames: LastSecond,
    recent_samples: LastSecond,
    frame_intervals: VecDeque<f32>,
    last_frame: Presented,
    pointer: Option<Pointer>,
    /// The stamp of the oldest input that no frame has shown yet.
    unshown_since: Option<Duration>,
    input_to_present: Duration,
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

impl Stats {
    pub(super) fn new(keeps_all: bool) -> Self {
        Self { keeps_all, ..Self::default() }
    }

    pub(super) fn begin_frame(&mut self) {
        self.updates_this_frame = 0;
        self.unshown_since = None;
    }

    pub(super) fn record_update(&mut self, now: Duration, took: Duration) {
        self.updates += 1;
        self.updates_this_frame += 1;
        self.max_updates_per_frame = self.max_updates_per_frame.max(self.updates_this_frame);
        self.recent_updates.add(now, milliseconds(took));
        if self.keeps_all {
            self.update_ms.push(milliseconds(took));
        }
    }

    pub(super) fn record_input(&mut self, at: Duration, input: &Input) {
        let pointer = match *input {
            Input::Pointer(pointer) => pointer,
            Input::Touch { position, .. } => {
                Pointer { device: Device::Finger, position, ..Pointer::default() }
            }
            _ => return,
        };
        self.recent_samples.add(at, 0.0);
        self.unshown_since.get_or_insert(at);
        self.pointer = Some(pointer);
    }

    pub fn record_frame(&mut self, frame: Presented) {
        log::trace!("frame {}: {} updates", self.frames, self.updates_this_frame);
        self.frames += 1;
        self.recent_frames.add(frame.at, milliseconds(frame.took));
        if self.keeps_all {
            self.render_ms.push(milliseconds(frame.took));
        }
        if self.frame_intervals.len() == GRAPHED_FRAMES {
            self.frame_intervals.pop_front();
        }
        self.frame_intervals.push_back(milliseconds(frame.at.saturating_sub(self.last_frame.at)) as f32);
        if let Some(since) = self.unshown_since.take() {
            self.input_to_present = frame.at.saturating_sub(since);
        }
        self.last_frame = frame;
    }

    pub(super) fn frame_intervals(&self) -> Vec<f32> {
        self.frame_intervals.iter().copied().collect()
    }

    pub(super) fn loop_rows(&self, now: Duration) -> [(&'static str, String); 7] {
        [
            ("debug-frame-rate", self.recent_frames.values(now).count().to_string()),
            ("debug-update-rate", self.recent_updates.values(now).count().to_string()),
            ("debug-updates-per-frame", self.updates_this_frame.to_string()),
            ("debug-update", format!("{:.3} ms", self.recent_updates.mean(now))),
            ("debug-render", format!("{:.2} ms", self.recent_frames.mean(now))),
            ("debug-draw-calls", self.last_frame.draw_calls.to_string()),
            ("debug-triangles", self.last_frame.triangles.to_string()),
        ]
    }

    pub(super) fn input_rows(&self, now: Duration) -> [(&'static str, String); 5] {
        let pen = self.pointer.filter(|pointer| pointer.device.is_pen());
        let device = match self.pointer.map(|pointer| pointer.device) {
            None => tr!("debug-no-device"),
            Some(_) if !self.device.is_empty() => self.device.clone(),
            Some(Device::Finger) => tr!("debug-touch"),
            Some(_) => tr!("debug-mouse"),
        };
        [
            ("debug-device", device),
            (
                "debug-pressure",
                pen.and_then(|pen| pen.pressure)
                    .map_or(tr!("debug-none"), |pressure| format!("{pressure:.3}")),
            ),
            (
                "debug-tilt",
                pen.map_or(tr!("debug-none"), |pen| format!("{:.0}°, {:.0}°", pen.tilt.x, pen.tilt.y)),
            ),
            ("debug-sample-rate", self.recent_samples.values(now).count().to_string()),
            ("debug-latency", format!("{:.1} ms", milliseconds(self.input_to_present))),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_take_ranks_and_survive_having_no_samples() {
        let hundreds: Vec<f64> = (1..=200).rev().map(f64::from).collect();
        assert_eq!(Percentiles::of(&hundreds), Percentiles { median: 100.0, p99: 198.0, max: 200.0 });
        assert_eq!(Percentiles::of(&[]), Percentiles::default());
    }
}
