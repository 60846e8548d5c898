//! Which microphone is used, and whether it is open.

use std::time::Duration;

use crate::audio::Input;
use crate::lesson::Recorder;
use crate::model::Id;

/// How often the meter changes.
const METER_INTERVAL: Duration = Duration::from_millis(100);
/// The meter falls by at most this much each time, so that it can be read.
const METER_FALL: f64 = 0.2;

#[derive(Default)]
pub struct Microphone {
    /// Without one, the system's default is used.
    pub device: Option<String>,
    pub devices: Vec<String>,
    open: Option<Open>,
}

struct Open {
    /// The recording that it is for. Without one, only its level is shown.
    recording: Option<Id>,
    /// The request to the platform, or why that has failed.
    input: Result<Input, String>,
    level: f64,
    next_reading: Duration,
}

impl Microphone {
    pub fn new(device: Option<String>) -> Self {
        Self { device, ..Self::default() }
    }

    /// Keeps it open only for a `recorder` that is not paused, or while the user `is_choosing` one.
    pub fn update(&mut self, recorder: Option<&Recorder>, is_choosing: bool, now: Duration) {
        let recorder = recorder.filter(|recorder| !recorder.is_paused());
        let recording = recorder.map(Recorder::id);
        self.open.take_if(|open| open.recording != recording || (recorder.is_none() && !is_choosing));
        if recorder.is_none() && !is_choosing {
            return;
        }
        let open = self.open.get_or_insert_with(|| {
            let device = self.device.clone();
            let input = match recorder {
                Some(recorder) => recorder.input(device),
                None => Input::new(device, drop),
            };
            Open { recording, input: Ok(input), level: 0.0, next_reading: now }
        });
        if now >= open.next_reading {
            open.level = open.input.as_ref().map_or(0.0, Input::take_level).max(open.level - METER_FALL);
            open.next_reading = now + METER_INTERVAL;
        }
    }

    /// Changes to another microphone, or tries the same one again.
    pub fn choose(&mut self, device: Option<String>) {
        self.device = device;
        self.open = None;
    }

    pub fn fail(&mut self, cause: String) {
        if let Some(open) = &mut self.open {
            open.input = Err(cause);
        }
    }

    pub fn input(&self) -> Option<&Input> {
        self.open.as_ref()?.input.as_ref().ok()
    }

    /// Returns how loud it is, or why it does not work, if it should be open.
    pub fn level(&self) -> Option<Result<f64, &str>> {
        let open = self.open.as_ref()?;
        Some(open.input.as_ref().map(|_| open.level).map_err(String::as_str))
    }

    pub fn deadline(&self) -> Option<Duration> {
        self.open.as_ref().map(|open| open.next_reading)
    }
}
