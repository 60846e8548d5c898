//! The program without its window: events and the time go in, and frames come out. Names no SDL and
//! reads no clock but to time itself, so tests drive all of it directly.

mod actions;
mod arriving;
mod core;
mod document;
mod errands;
mod exporting;
mod filing;
mod folders;
mod images;
mod leaving;
mod opening;
mod picture;
mod recording;
mod showing;
mod stats;
#[cfg(test)]
mod tests;
mod ticking;

pub use self::core::{App, Event, Launch, Request, Wake};
pub use folders::Folders;
pub use recording::Replay;
pub use stats::{Presented, Spread, Stats};
