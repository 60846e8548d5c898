//! Keeps a microphone's samples in step with the clock that stamps the ink.
//!
//! A sound card has its own clock, which may gain or lose a second in an hour. So the sound is resampled, very
//! slightly, to have exactly `SAMPLE_RATE` samples in each second of the program's clock.

use super::SAMPLE_RATE;

const RATE: f64 = SAMPLE_RATE as f64;
/// Samples can arrive late but never early, so the least lateness in this many seconds is the true offset.
const WINDOW_SECONDS: f64 = 0.25;
/// Resampling makes up for an offset in about this many seconds.
const CORRECTION_SECONDS: f64 = 1.0;
/// The greatest change of speed. No real device needs more than a hundredth of this.
const MAX_CORRECTION: f64 = 0.03;
/// A greater offset means that samples were lost or repeated, and is made up for at once.
const MAX_OFFSET: f64 = 0.03;
/// A microphone that has sent nothing for this many seconds has stopped.
const MAX_WAIT: f64 = 0.4;

/// Times are in seconds from the start of the sound.
#[derive(Debug)]
pub struct Aligner {
    /// The number of samples that have been put out.
    written: u64,
    /// The samples of the present window, which wait until their offset is known.
    window: Vec<i16>,
    /// The earliest time at which the window's first sample can have been heard.
    window_start: f64,
    /// The place of the next output sample in the input, where 0 is `previous` and 1 the window's first.
    position: f64,
    previous: i16,
}

impl Default for Aligner {
    fn default() -> Self {
        Self { written: 0, window: Vec::new(), window_start: f64::INFINITY, position: 1.0, previous: 0 }
    }
}

impl Aligner {
    /// Takes samples of which the last arrived at `time`, and appends to `out` whatever is ready.
    pub fn push(&mut self, time: f64, samples: &[i16], out: &mut Vec<i16>) {
        self.window.extend_from_slice(samples);
        let seconds = self.window.len() as f64 / RATE;
        self.window_start = self.window_start.min(time - seconds);
        if seconds >= WINDOW_SECONDS {
            self.flush(out);
        }
    }

    /// Keeps the sound going with silence, if the microphone has stopped by `time`.
    pub fn wait_until(&mut self, time: f64, out: &mut Vec<i16>) {
        if time - MAX_WAIT > (self.written + self.window.len() as u64) as f64 / RATE {
            self.end_at(time - MAX_WAIT, out);
        }
    }

    /// Puts out all that is waiting, and then silence up to `time`.
    pub fn end_at(&mut self, time: f64, out: &mut Vec<i16>) {
        self.flush(out);
        self.pad_to(time, out);
    }

    fn flush(&mut self, out: &mut Vec<i16>) {
        let mut samples = std::mem::take(&mut self.window);
        let start = std::mem::replace(&mut self.window_start, f64::INFINITY);
        let Some(&last) = samples.last() else { return };
        let mut offset = start - self.written as f64 / RATE;
        if offset.abs() > MAX_OFFSET {
            self.pad_to(start, out);
            samples.drain(..samples.len().min((-offset * RATE) as usize));
            offset = 0.0;
        }
        let step = 1.0 - (offset / CORRECTION_SECONDS).clamp(-MAX_CORRECTION, MAX_CORRECTION);
        while let Some(&after) = samples.get(self.position as usize) {
            let before =
                (self.position as usize).checked_sub(1).map_or(self.previous, |index| samples[index]);
            out.push(
                (f64::from(before) + (f64::from(after) - f64::from(before)) * self.position.fract()) as i16,
            );
            self.written += 1;
            self.position += step;
        }
        self.position -= samples.len() as f64;
        self.previous = last;
    }

    fn pad_to(&mut self, time: f64, out: &mut Vec<i16>) {
        let missing = ((time * RATE) as u64).saturating_sub(self.written);
        out.resize(out.len() + missing as usize, 0);
        self.written += missing;
    }
}
