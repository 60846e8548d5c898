//! Input that Windows and macOS hand over while SDL pumps its events, and that SDL itself would drop or coarsen.
//!
//! Each batch leaves a marker in SDL's queue, and so keeps its place among keys and mouse events.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::{Duration, Instant};

use sdl2::event::{Event as SdlEvent, EventSender};
use sdl2::sys::SDL_EventType;

use super::clock::ServerClock;
use super::pointer_source::{EventDetails, Stamp};
use super::queue::EventQueue;
use crate::app::Event;
use crate::input::Input;

enum Batch {
    /// Positions are in device pixels.
    Inputs(Vec<(Instant, Input)>),
    /// The character that the next key types.
    Typed(Option<char>),
}

/// The end of the queue that a system's hook writes to.
#[derive(Clone)]
pub struct NativeSender {
    batches: Rc<RefCell<VecDeque<Batch>>>,
    markers: Rc<EventSender>,
}

impl NativeSender {
    /// Sends inputs, each with how long ago it happened. Positions are in device pixels.
    pub fn send(&self, inputs: impl IntoIterator<Item = (Duration, Input)>) {
        let now = Instant::now();
        self.push(Batch::Inputs(
            inputs.into_iter().map(|(age, input)| (now.checked_sub(age).unwrap_or(now), input)).collect(),
        ));
    }

    /// Says what the key that SDL is about to report types.
    #[cfg_attr(target_os = "macos", expect(dead_code, reason = "SDL sees a key there before any hook does"))]
    pub fn send_typed(&self, typed: Option<char>) {
        self.push(Batch::Typed(typed));
    }

    fn push(&self, batch: Batch) {
        if self.markers.push_event(user_event(NativeEvents::CODE)).is_ok() {
            self.batches.borrow_mut().push_back(batch);
        }
    }
}

pub struct NativeEvents {
    pub sender: NativeSender,
    /// The instant that the stamps count from.
    origin: Instant,
    queue: EventQueue,
}

impl NativeEvents {
    /// The code of the user event that is a marker.
    pub const CODE: i32 = 1;

    pub fn new(markers: EventSender) -> Self {
        let origin = Instant::now();
        let sender = NativeSender { batches: Rc::default(), markers: Rc::new(markers) };
        Self { sender, origin, queue: EventQueue::new(0, origin) }
    }

    /// Takes the batch that a marker stands for. `scale` is the number of device pixels in a logical one.
    pub fn take_next(
        &self,
        scale: f64,
        details: &mut EventDetails,
        events: &mut Vec<(Option<Stamp>, Event)>,
    ) {
        match self.sender.batches.borrow_mut().pop_front() {
            Some(Batch::Typed(typed)) => details.typed = typed,
            Some(Batch::Inputs(inputs)) => events.extend(
                inputs
                    .into_iter()
                    .map(|(at, input)| (Some(self.stamp(at)), Event::Input(in_logical_pixels(input, scale)))),
            ),
            None => {}
        }
    }

    /// Gives the events times that keep their order. One that has no stamp takes that of the next.
    pub fn merge(&mut self, stamped: Vec<(Option<Stamp>, Event)>, events: &mut Vec<(Instant, Event)>) {
        let now = Instant::now();
        self.queue.clock = ServerClock::new(self.stamp(now), now);
        self.queue.merge(stamped, now, events);
    }

    fn stamp(&self, at: Instant) -> Stamp {
        at.saturating_duration_since(self.origin).as_millis() as Stamp
    }
}

/// Returns an event for SDL's queue that carries nothing but a code.
pub fn user_event(code: i32) -> SdlEvent {
    let null = std::ptr::null_mut();
    let type_ = SDL_EventType::SDL_USEREVENT as u32;
    SdlEvent::User { timestamp: 0, window_id: 0, type_, code, data1: null, data2: null }
}

fn in_logical_pixels(mut input: Input, scale: f64) -> Input {
    match &mut input {
        Input::Pointer(pointer) => pointer.position /= scale,
        Input::Touch { position, .. } | Input::Scroll { position, .. } | Input::Pinch { position, .. } => {
            *position /= scale
        }
        _ => {}
    }
    input
}
