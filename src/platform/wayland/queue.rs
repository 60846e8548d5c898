//! The input that has been read from the compositor and not yet passed on, and what all devices share.

use std::time::Instant;

use glam::DVec2;

use crate::app::Event;
use crate::input::{Input, Modifiers};
use crate::platform::clock::ServerClock;
use crate::platform::pointer_source::Stamp;
use crate::platform::queue::EventQueue;

pub struct InputQueue {
    events: EventQueue,
    /// Another thread adds to these at any time, so SDL may not yet have reported a key that came before them.
    arrived: Vec<(Stamp, Event)>,
    /// The newest time stamp, which events that have none take.
    latest: Option<Stamp>,
    /// The number of surface units in a logical pixel.
    pub scale: f64,
    pub modifiers: Modifiers,
    /// The serial of the last press, which the compositor wants as proof that the user asked for a copy.
    pub serial: u32,
    device: String,
}

impl InputQueue {
    pub fn new() -> Self {
        Self {
            events: EventQueue::new(0, Instant::now()),
            arrived: Vec::new(),
            latest: None,
            scale: 1.0,
            modifiers: Modifiers::default(),
            serial: 0,
            device: String::new(),
        }
    }

    pub fn has_arrivals(&self) -> bool {
        !self.arrived.is_empty()
    }

    /// Lets the next merge have all that has arrived. SDL's events must be read between the two.
    pub fn accept_arrivals(&mut self) {
        for (stamp, event) in self.arrived.drain(..) {
            self.events.push(stamp, event);
        }
    }

    /// Sets the time of what is pushed next. The compositor's clock has no known origin, so the first stamp sets it.
    pub fn set_time(&mut self, stamp: Stamp) {
        if self.latest.replace(stamp).is_none() {
            self.events.clock = ServerClock::new(stamp, Instant::now());
        }
    }

    /// Reports the name of the device that the next input comes from, if it has changed.
    pub fn set_device(&mut self, name: &str) {
        if self.device != name {
            self.device = name.into();
            self.push_event(Event::Device(name.into()));
        }
    }

    pub fn push(&mut self, input: Input) {
        self.push_event(Event::Input(input));
    }

    pub fn to_logical(&self, x: f64, y: f64) -> DVec2 {
        DVec2::new(x, y) / self.scale
    }

    pub fn merge(&mut self, from_sdl: Vec<(Option<Stamp>, Event)>, events: &mut Vec<(Instant, Event)>) {
        self.events.merge(from_sdl, Instant::now(), events);
    }

    /// Before the first stamp there is nothing in progress that an event could end.
    fn push_event(&mut self, event: Event) {
        if let Some(stamp) = self.latest {
            self.arrived.push((stamp, event));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn input_that_arrives_after_sdl_was_read_does_not_overtake_a_key() {
        let mut queue = InputQueue::new();
        let mut events = Vec::new();
        queue.set_time(20);
        queue.push(Input::PenNear(true));
        queue.merge(Vec::new(), &mut events);
        assert!(queue.has_arrivals());

        let key = Event::Input(Input::Text("a".into()));
        queue.accept_arrivals();
        queue.merge(vec![(Some(10), key.clone())], &mut events);
        let events = Vec::from_iter(events.into_iter().map(|(_, event)| event));
        assert_eq!(events, [key, Event::Input(Input::PenNear(true))]);
    }
}
