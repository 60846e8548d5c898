//! A private X server with scripted devices, shared by the end-to-end tests and the benchmarks.
#![allow(dead_code, unused_imports, reason = "each of its users needs a different part")]

mod desk;
mod device;
mod program;
mod screen;

use std::time::{Duration, Instant};

pub use desk::Desk;
pub use program::{Home, INKFIELD, Program};
pub use screen::Area;

/// Long enough for a loaded machine. A condition that holds is never waited for.
const PATIENCE: Duration = Duration::from_secs(30);

#[track_caller]
pub fn until(what: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "timed out waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}
