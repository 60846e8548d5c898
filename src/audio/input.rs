//! Where a microphone's samples go.

use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering};
use std::time::Duration;

/// The meter spans this many decibels below the loudest possible sample.
const METER_DECIBELS: f64 = 54.0;

pub struct Captured {
    /// When the last of the samples arrived, on the clock that stamps the input.
    pub at: Duration,
    pub samples: Vec<i16>,
}

/// A request for a microphone. The platform keeps one open for as long as the program has this.
#[derive(Clone)]
pub struct Input(Arc<Inner>);

struct Inner {
    device: Option<String>,
    peak: AtomicU16,
    receive: Box<dyn Fn(Captured) + Send + Sync>,
}

impl Input {
    /// Without a `device`, the system's default microphone is used.
    pub fn new(device: Option<String>, receive: impl Fn(Captured) + Send + Sync + 'static) -> Self {
        Self(Arc::new(Inner { device, peak: AtomicU16::new(0), receive: Box::new(receive) }))
    }

    pub fn device(&self) -> Option<&str> {
        self.0.device.as_deref()
    }

    /// Takes samples from the device's thread.
    pub fn push(&self, at: Duration, samples: &[i16]) {
        let peak = samples.iter().map(|sample| sample.unsigned_abs()).max().unwrap_or(0);
        self.0.peak.fetch_max(peak, Ordering::Relaxed);
        (self.0.receive)(Captured { at, samples: samples.to_vec() });
    }

    /// Returns how loud the sound has been since the last call, from 0 to 1.
    pub fn take_level(&self) -> f64 {
        let peak = f64::from(self.0.peak.swap(0, Ordering::Relaxed)) / f64::from(i16::MAX);
        (1.0 + 20.0 * peak.log10() / METER_DECIBELS).clamp(0.0, 1.0)
    }
}

impl PartialEq for Input {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
