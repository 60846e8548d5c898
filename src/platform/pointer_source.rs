//! The interface to each system's pen input. SDL2 itself reports a pen only as a mouse.

use std::time::Instant;

use glam::DVec2;

use crate::app::Event;

/// A time on the window system's own clock, in milliseconds. It wraps every 49 days.
pub type Stamp = u32;

/// What the window system knows about one of SDL's events, and SDL does not.
#[derive(Clone, Copy, Debug, Default)]
pub struct EventDetails {
    pub stamp: Option<Stamp>,
    /// The character that a key types with Shift and AltGr as they are held.
    pub typed: Option<char>,
}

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

    /// Is shown each of SDL's events in turn. What it returns holds for that event, and for those after it for which it
    /// returns `None`.
    fn details_of(&mut self, event: &sdl2::sys::SDL_Event) -> Option<EventDetails>;

    /// Asks where the pointer is, on a system that does not report it while a file is dragged.
    fn position(&self) -> Option<DVec2> {
        None
    }

    /// Moves the source's queue and `from_sdl` to `events`, in order and with times that never decrease.
    /// After this, the source wakes the loop as soon as it has more to read.
    fn merge(&mut self, from_sdl: Vec<(Option<Stamp>, Event)>, events: &mut Vec<(Instant, Event)>);

    /// Returns the desktop's scale, on a system where SDL does not report it.
    fn scale(&self) -> Option<f64>;

    /// Sets how many of the window's own units make a logical pixel, or leaves that to the desktop for `None`.
    fn choose_scale(&mut self, scale: Option<f64>);
}
