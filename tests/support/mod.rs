//! A private X server with scripted devices, shared by the end-to-end tests and the benchmarks.
#![allow(dead_code, unused_imports, reason = "each test and benchmark uses a different part")]

mod browser;
mod bus;
mod compositor;
mod desktop;
mod device;
pub mod handwriting;
mod microphone;
mod program;
pub mod room;
mod screen;
pub mod screen_reader;

use std::time::{Duration, Instant};

pub use browser::Browser;
pub use bus::SessionBus;
pub use compositor::Compositor;
pub use desktop::{Desktop, WindowSize};
pub use device::Phase;
pub use microphone::Microphone;
pub use program::{Home, INKFIELD, Program};
pub use screen::Area;

/// The longest wait for a condition, which allows for a loaded machine.
pub const TIMEOUT: Duration = Duration::from_secs(30);

/// Waits until `condition` holds, and panics with `what` if it does not within the timeout.
#[track_caller]
pub fn until(what: &str, condition: impl FnMut() -> bool) {
    until_within(TIMEOUT, what, condition);
}

#[track_caller]
pub fn until_within(timeout: Duration, what: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < timeout, "timed out waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}
