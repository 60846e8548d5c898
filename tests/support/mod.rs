//! A private X server with scripted devices, shared by the end-to-end tests and the benchmarks.
#![allow(dead_code, unused_imports, reason = "each test and benchmark uses a different part")]

mod desktop;
mod device;
mod program;
mod screen;

use std::time::{Duration, Instant};

pub use desktop::{Desktop, WindowSize};
pub use device::Phase;
pub use program::{Home, INKFIELD, Program};
pub use screen::Area;

/// The longest wait for a condition, which allows for a loaded machine.
const TIMEOUT: Duration = Duration::from_secs(30);

/// Waits until `condition` holds, and panics with `what` if it does not within the timeout.
#[track_caller]
pub fn until(what: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < TIMEOUT, "timed out waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}
