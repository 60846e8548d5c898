//! The interface to each system's pen input. SDL2 itself reports a pen only as a mouse.

use std::time::Instant;

use crate::app::Event;

/// A time on the window system's own clock, in milliseconds. It wraps every 49 days.
pub type Stamp = u32;

/// A source of all pointer input for a window, and of its loss of focus. While there is one, SDL's own
/// reports of those are ignored.
///
/// Keys and other window events still come from SDL, so input arrives in two queues. The source merges
/// them into the order in which things happened.
pub trait PointerSource {
    /// Adds the events that have arrived to the source's queue. Never waits for more.
    fn read(&mut self);

    /// Returns whether events that SDL has not received yet may belong before some in the source's queue.
    fn needs_synchronising(&self) -> bool;

    /// Reads every event that has happened so far, and then waits until SDL has received its own too.
    fn synchronise(&mut self);

    /// Returns the time stamp of the native event inside an `SDL_SYSWMEVENT`, if it has one.
    fn stamp_of(&self, event: &sdl2::sys::SDL_Event) -> Option<Stamp>;

    /// Moves the source's queue and `from_sdl` to `events`, in order and with times that never decrease.
    /// After this, the source wakes the loop as soon as it has more to read.
    fn merge(&mut self, from_sdl: Vec<(Option<Stamp>, Event)>, events: &mut Vec<(Instant, Event)>);

    /// Returns the desktop's scale, on a system where SDL does not report it.
    fn scale(&self) -> Option<f64>;

    /// Makes positions count in logical pixels of this scale, or of the desktop's for `None`.
    fn choose_scale(&mut self, scale: Option<f64>);
}
