//! Shares SDL's connection to the compositor, with a queue of its own.

use std::io::{PipeReader, PipeWriter};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread::JoinHandle;
use std::time::Instant;

use raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle};
use rustix::event::{PollFd, PollFlags, poll};
use sdl2::video::Window;
use wayland_backend::client::{Backend, ObjectId};
use wayland_client::globals::registry_queue_init;
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_client::{Connection, EventQueue, Proxy};

use super::data_device::Formats;
use super::error::WaylandError;
use super::state::State;
use super::transfer;
use crate::app::Event;
use crate::jobs::Waker;
use crate::platform::clipboard::selection::{BackendResult, Offer, Selection};
use crate::platform::events::Mailbox;
use crate::platform::pointer_source::{EventDetails, PointerSource, Stamp};

struct Shared {
    queue: EventQueue<State>,
    state: State,
}

/// Locks the state, and brings it up to date with all that any thread has read from the socket.
fn dispatched(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    let mut guard = shared.lock().unwrap_or_else(PoisonError::into_inner);
    let Shared { queue, state } = &mut *guard;
    // SDL meets the same error, and closes the window.
    let _ = queue.dispatch_pending(state);
    let _ = queue.flush();
    guard
}

pub struct WaylandInput {
    shared: Arc<Mutex<Shared>>,
    waker: Waker,
    /// The thread that wakes the loop, and the pipe whose closing ends it.
    watcher: Option<(JoinHandle<()>, PipeWriter)>,
    /// This keeps the connection open, and so is dropped last.
    _video: sdl2::VideoSubsystem,
}

impl WaylandInput {
    pub fn connect(window: &Window, mailbox: Mailbox) -> Result<Self, WaylandError> {
        let handles = window.display_handle().ok().zip(window.window_handle().ok());
        let Some((RawDisplayHandle::Wayland(display), RawWindowHandle::Wayland(surface))) =
            handles.map(|(display, window)| (display.as_raw(), window.as_raw()))
        else {
            return Err(WaylandError::NoSurface);
        };
        // SAFETY: both are SDL's. The display outlives this value, and the surface is only ever compared.
        let (backend, surface) = unsafe {
            (
                Backend::from_foreign_display(display.display.as_ptr().cast()),
                ObjectId::from_ptr(WlSurface::interface(), surface.surface.as_ptr().cast()),
            )
        };
        let connection = Connection::from_backend(backend);
        let surface = surface
            .and_then(|id| WlSurface::from_id(&connection, id))
            .map_err(|_| WaylandError::NoSurface)?;
        let (globals, queue) = registry_queue_init(&connection)?;
        let waker = mailbox.waker.clone();
        let state = State::bind(&globals, &queue.handle(), surface, mailbox)?;
        let shared = Arc::new(Mutex::new(Shared { queue, state }));
        let (stopped, stop) = std::io::pipe()?;
        let watcher = std::thread::spawn({
            let (shared, waker) = (shared.clone(), waker.clone());
            move || watch(&shared, &stopped, &waker)
        });
        Ok(Self { shared, waker, watcher: Some((watcher, stop)), _video: window.subsystem().clone() })
    }

    pub fn selection(&self) -> WaylandSelection {
        WaylandSelection(Arc::downgrade(&self.shared))
    }
}

impl Drop for WaylandInput {
    fn drop(&mut self) {
        if let Some((watcher, stop)) = self.watcher.take() {
            drop(stop);
            let _ = watcher.join();
        }
    }
}

/// Reads the socket, and wakes the loop when there is input, since SDL would sleep through events that are not its own.
fn watch(shared: &Mutex<Shared>, stopped: &PipeReader, waker: &Waker) {
    loop {
        let (reading, has_input) = {
            let shared = dispatched(shared);
            (shared.queue.prepare_read(), shared.state.input.has_arrivals())
        };
        if has_input {
            waker.wake();
        }
        let Some(reading) = reading else { continue };
        let socket = reading.connection_fd();
        let mut watched = [PollFd::new(&socket, PollFlags::IN), PollFd::new(stopped, PollFlags::IN)];
        let _ = poll(&mut watched, None);
        let [socket, stopped] = watched.map(|each| each.revents());
        if !stopped.is_empty() || socket.intersects(PollFlags::HUP | PollFlags::ERR) {
            return;
        }
        let _ = reading.read();
    }
}

impl PointerSource for WaylandInput {
    fn read(&mut self) {
        dispatched(&self.shared).state.input.accept_arrivals();
    }

    /// There is one socket, so SDL has received all that came before the source's events.
    fn needs_synchronising(&self) -> bool {
        false
    }

    fn synchronise(&mut self) {
        self.read();
    }

    fn details_of(&mut self, event: &sdl2::sys::SDL_Event) -> Option<EventDetails> {
        dispatched(&self.shared).state.keyboard.details_of(event)
    }

    fn merge(&mut self, from_sdl: Vec<(Option<Stamp>, Event)>, events: &mut Vec<(Instant, Event)>) {
        let state = &mut self.shared.lock().unwrap_or_else(PoisonError::into_inner).state;
        state.keyboard.forget_unreported();
        state.input.merge(from_sdl, events);
        if state.input.has_arrivals() {
            self.waker.wake();
        }
    }

    fn scale(&self) -> Option<f64> {
        None
    }

    fn choose_scale(&mut self, scale: Option<f64>) {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner).state.input.scale = scale.unwrap_or(1.0);
    }
}

/// The clipboard. It may outlive the window, and so holds on to nothing.
pub struct WaylandSelection(Weak<Mutex<Shared>>);

impl WaylandSelection {
    fn with<T>(&self, request: impl FnOnce(&Shared) -> Result<T, WaylandError>) -> Result<T, WaylandError> {
        let shared = self.0.upgrade().ok_or(WaylandError::Closed)?;
        let shared = dispatched(&shared);
        let answer = request(&shared)?;
        shared.queue.flush()?;
        Ok(answer)
    }
}

impl Selection for WaylandSelection {
    fn offer(&mut self, offers: Vec<Offer>) -> BackendResult<()> {
        Ok(self.with(|shared| shared.state.offer(offers.into(), &shared.queue.handle()))?)
    }

    fn formats(&mut self) -> BackendResult<Vec<String>> {
        Ok(self
            .with(|shared| Ok(shared.state.data.selection.as_ref().map(Formats::of).unwrap_or_default()))?)
    }

    fn read(&mut self, format: &str) -> BackendResult<Vec<u8>> {
        let pipe = self.with(|shared| {
            Ok(shared
                .state
                .data
                .selection
                .as_ref()
                .map(|offer| transfer::request(offer, format))
                .transpose()?)
        })?;
        Ok(pipe.map(transfer::read).transpose()?.unwrap_or_default())
    }
}
