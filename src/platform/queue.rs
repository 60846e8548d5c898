//! Merges SDL's events and those of a pointer source into the order in which they happened.
//!
//! Each delivers its own events in order. Between the two, only the window system's time stamps count, never the
//! time at which an event was read.

use std::time::{Duration, Instant};

use super::clock::ServerClock;
use super::pointer_source::Stamp;
use crate::app::Event;
use crate::input::{Input, Phase, Pointer, TouchPhase};

/// An event that is older than this was held up, and the server may be holding others back too.
const MAX_DELAY: Duration = Duration::from_millis(50);

/// A change to the window that X does not stamp. Both connections are told of it, so its place among the
/// pointer's events is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WindowChange {
    Resized,
    Hidden,
    Shown,
}

impl WindowChange {
    fn of(event: &Event) -> Option<Self> {
        match event {
            Event::Resized { .. } => Some(Self::Resized),
            Event::Minimised(true) => Some(Self::Hidden),
            Event::Minimised(false) => Some(Self::Shown),
            _ => None,
        }
    }
}

/// The events that have been read from a pointer source and not yet merged with SDL's.
pub struct EventQueue {
    pub clock: ServerClock,
    events: Vec<(Stamp, Event)>,
    /// For each kind of window change, the index in `events` before which it last occurred.
    window_changes: [Option<usize>; 3],
    /// The time of the last merged event. A correction of the clock never puts a later event before it.
    last_time: Instant,
}

impl EventQueue {
    pub fn new(stamp: Stamp, arrived: Instant) -> Self {
        Self {
            clock: ServerClock::new(stamp, arrived),
            events: Vec::new(),
            window_changes: [None; 3],
            last_time: arrived,
        }
    }

    pub fn push(&mut self, stamp: Stamp, event: Event) {
        self.events.push((stamp, event));
    }

    /// Records that the window changed after the last event that was pushed.
    pub fn mark(&mut self, change: WindowChange) {
        self.window_changes[change as usize] = Some(self.events.len());
    }

    /// Returns whether the queue holds a delayed event, or a press that an earlier key could affect.
    pub fn needs_synchronising(&self, now: Instant) -> bool {
        self.events
            .iter()
            .any(|(stamp, event)| is_press(event) || self.clock.instant(*stamp) + MAX_DELAY < now)
    }

    /// Moves the queue and `from_sdl` to `merged`, in order and with times that never decrease.
    pub fn merge(
        &mut self,
        from_sdl: Vec<(Option<Stamp>, Event)>,
        now: Instant,
        merged: &mut Vec<(Instant, Event)>,
    ) {
        let sdl_stamps = from_sdl.iter().filter_map(|(stamp, _)| *stamp);
        for stamp in self.events.iter().map(|(stamp, _)| *stamp).chain(sdl_stamps) {
            self.clock.observe(stamp, now);
        }
        let from_sdl = self.with_times(from_sdl, now);
        self.window_changes = [None; 3];

        let mut emit = |(time, event): (Instant, Event)| {
            self.last_time = self.last_time.max(time);
            merged.push((self.last_time, event));
        };
        let mut own =
            self.events.drain(..).map(|(stamp, event)| (self.clock.instant(stamp), event)).peekable();
        for (time, event) in from_sdl {
            let is_earlier = |(own_time, own_event): &(Instant, Event)| {
                *own_time < time || (*own_time == time && !wins_tie(&event, own_event))
            };
            while let Some(earlier) = own.next_if(is_earlier) {
                emit(earlier);
            }
            emit((time, event));
        }
        for later in own {
            emit(later);
        }
    }

    /// Returns SDL's events with their local times. One whose time is unknown gets the latest that it can
    /// have, so that a request to close never overtakes the ink before it.
    fn with_times(&self, from_sdl: Vec<(Option<Stamp>, Event)>, now: Instant) -> Vec<(Instant, Event)> {
        let mut timed = Vec::with_capacity(from_sdl.len());
        let mut latest = now;
        for (stamp, event) in from_sdl.into_iter().rev() {
            let upper_bound = stamp.or_else(|| self.stamp_after(&event));
            let time = upper_bound.map_or(latest, |stamp| self.clock.instant(stamp).min(latest));
            if stamp.is_some() {
                latest = time;
            }
            timed.push((time, event));
        }
        timed.reverse();
        timed
    }

    /// Returns the stamp of the first queued event after a window change, if there is one.
    fn stamp_after(&self, event: &Event) -> Option<Stamp> {
        let index = self.window_changes[WindowChange::of(event)? as usize]?;
        self.events.get(index).map(|(stamp, _)| *stamp)
    }
}

/// Returns whether an event of SDL's goes before a queued event with the same time. The order within one
/// millisecond is unknown, so a key goes after the end of a stroke and before the start of the next.
fn wins_tie(from_sdl: &Event, queued: &Event) -> bool {
    match from_sdl {
        Event::Input(_) | Event::Key(_) => is_press(queued),
        _ => WindowChange::of(from_sdl).is_some(),
    }
}

fn is_press(event: &Event) -> bool {
    matches!(
        event,
        Event::Input(
            Input::Pointer(Pointer { phase: Phase::Down(_), .. })
                | Input::Touch { phase: TouchPhase::Down, .. }
        )
    )
}

#[cfg(test)]
mod tests {
    use glam::DVec2;
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::input::Button;
    use crate::testing::seeded;

    const MS: Duration = Duration::from_millis(1);

    fn pointer(phase: Phase) -> Event {
        Event::Input(Input::Pointer(Pointer { phase, ..Pointer::default() }))
    }

    fn text(text: impl ToString) -> Event {
        Event::Input(Input::Text(text.to_string()))
    }

    fn merged(queue: &mut EventQueue, from_sdl: Vec<(Option<Stamp>, Event)>, now: Instant) -> Vec<Event> {
        let mut events = Vec::new();
        queue.merge(from_sdl, now, &mut events);
        events.into_iter().map(|(_, event)| event).collect()
    }

    #[test]
    fn a_key_in_the_same_millisecond_goes_between_two_strokes() {
        let start = Instant::now();
        let mut queue = EventQueue::new(0, start);
        let [up, down] = [Phase::Up(Button::Left), Phase::Down(Button::Left)].map(pointer);
        queue.push(7, up.clone());
        queue.push(7, down.clone());
        assert_eq!(merged(&mut queue, vec![(Some(7), text("a"))], start + MS * 99), [up, text("a"), down]);
    }

    #[test]
    fn window_events_without_stamps_keep_their_places() {
        let start = Instant::now();
        let mut queue = EventQueue::new(0, start);
        let [down, moved, up] =
            [Phase::Down(Button::Left), Phase::Move, Phase::Up(Button::Left)].map(pointer);
        let resized = Event::Resized { pixels: DVec2::ONE, scale: 1.0 };
        queue.push(10, down.clone());
        queue.mark(WindowChange::Resized);
        queue.push(20, moved.clone());
        queue.mark(WindowChange::Hidden);
        queue.push(30, up.clone());
        let from_sdl =
            vec![(None, resized.clone()), (None, Event::Minimised(true)), (None, Event::CloseRequested)];
        assert_eq!(
            merged(&mut queue, from_sdl, start + MS * 99),
            [down, resized, moved, Event::Minimised(true), up, Event::CloseRequested]
        );
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn events_come_out_as_they_happened_however_late_they_are_read(
            first_stamp in prop_oneof![Just(u32::MAX - 500), any::<u32>()],
            clock_error in 0..500u32,
            batches in vec((vec((1..40u32, any::<bool>()), 0..20), prop_oneof![0..3u32, 0..200_000u32]), 1..6),
        ) {
            let start = Instant::now();
            let mut queue = EventQueue::new(first_stamp, start + MS * clock_error);
            let mut elapsed = 0;
            let mut expected = Vec::new();
            let mut events = Vec::new();
            for (batch, stall) in batches {
                let mut from_sdl = Vec::new();
                for (pause, is_from_sdl) in batch {
                    elapsed += pause;
                    let stamp = first_stamp.wrapping_add(elapsed);
                    expected.push(text(elapsed));
                    if is_from_sdl {
                        from_sdl.push((Some(stamp), text(elapsed)));
                    } else {
                        queue.push(stamp, text(elapsed));
                    }
                }
                elapsed += stall;
                queue.merge(from_sdl, start + MS * elapsed, &mut events);
            }
            prop_assert!(events.is_sorted_by_key(|(time, _)| *time));
            prop_assert_eq!(events.into_iter().map(|(_, event)| event).collect::<Vec<_>>(), expected);
        }
    }
}
