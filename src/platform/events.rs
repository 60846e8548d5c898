//! Waits for events and turns them into the program's own.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Error, Result};
use glam::{DVec2, dvec2};
use sdl2::event::{Event as SdlEvent, WindowEvent};
use sdl2::mouse::MouseButton;
use sdl2::{EventPump, Sdl, sys};

use super::display::Display;
use super::keys;
use super::pens::Pointers;
use crate::app::Event;
use crate::input::{Button, Chord, Input, Phase, Pointer, TouchPhase};
use crate::jobs::Waker;

/// Lets other threads send events to the loop.
#[derive(Clone)]
pub struct Mailbox {
    sender: mpsc::Sender<Event>,
    pub waker: Waker,
}

impl Mailbox {
    pub fn send(&self, event: Event) {
        let _ = self.sender.send(event);
        self.waker.wake();
    }
}

pub struct Events {
    pub pointers: Option<Box<dyn Pointers>>,
    pub mailbox: Mailbox,
    mail: mpsc::Receiver<Event>,
    /// A wake is in SDL's queue already, so another would add nothing.
    woken: Arc<AtomicBool>,
    sdl: Sdl,
    _pump: EventPump,
    /// Where SDL last saw the mouse, since a wheel event does not say.
    mouse: DVec2,
    /// When the key event that SDL is about to report really happened.
    key_time: Option<Instant>,
    /// The desktop's scale at the start, for when there is no source to follow it.
    first_scale: f64,
    size: Option<(DVec2, f64)>,
}

impl Events {
    pub fn new(sdl: &Sdl, first_scale: f64) -> Result<Self> {
        let (subsystem, woken) = (sdl.event().map_err(Error::msg)?, Arc::new(AtomicBool::new(false)));
        let (queue, is_queued) = (subsystem.event_sender(), woken.clone());
        let mut waker = Waker::new(move || {
            if !is_queued.swap(true, Ordering::AcqRel) {
                let nothing = std::ptr::null_mut();
                let type_ = sys::SDL_EventType::SDL_USEREVENT as u32;
                let _ = queue.push_event(SdlEvent::User {
                    timestamp: 0,
                    window_id: 0,
                    type_,
                    code: 0,
                    data1: nothing,
                    data2: nothing,
                });
            }
        });
        waker.lower_thread_priority = lower_thread_priority;
        let (sender, mail) = mpsc::channel();
        Ok(Self {
            pointers: None,
            mailbox: Mailbox { sender, waker },
            mail,
            woken,
            sdl: sdl.clone(),
            _pump: sdl.event_pump().map_err(Error::msg)?,
            mouse: DVec2::ZERO,
            key_time: None,
            first_scale,
            size: None,
        })
    }

    /// Blocks until something happens or `deadline` comes, and appends all that has happened.
    pub fn wait(
        &mut self,
        deadline: Option<Instant>,
        display: &mut Display,
        events: &mut Vec<(Instant, Event)>,
    ) {
        let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let mut timeout =
            left.map_or(-1, |left| left.min(Duration::from_secs(3600)).as_micros().div_ceil(1000) as i32);
        while let Some(raw) = next_raw(std::mem::take(&mut timeout)) {
            match self.pointers.as_mut().and_then(|pointers| pointers.time_of(&raw)) {
                Some(time) => self.key_time = Some(time),
                None => events.extend(
                    self.translate(long_preedit(&raw).unwrap_or_else(|| SdlEvent::from_ll(raw)), display),
                ),
            }
        }
        let size = (display.pixels(), self.scale(display));
        if self.size.is_none_or(|(_, scale)| scale != size.1) {
            display.limit_size(size.1);
        }
        if self.size.replace(size) != Some(size) {
            events.push((Instant::now(), Event::Resized { pixels: size.0, scale: size.1 }));
        }
        events.extend(self.mail.try_iter().map(|event| (Instant::now(), event)));
        if let Some(pointers) = &mut self.pointers {
            pointers.read(size.1, events);
            // Reading may have found a new scale.
            if self.scale(display) != size.1 {
                self.mailbox.waker.wake();
            }
        }
    }

    fn scale(&self, display: &Display) -> f64 {
        display.density()
            * self.pointers.as_ref().map_or(self.first_scale, |pointers| pointers.scale().unwrap_or(1.0))
    }

    fn translate(&mut self, event: SdlEvent, display: &mut Display) -> Option<(Instant, Event)> {
        let input = match event {
            SdlEvent::User { .. } => {
                self.woken.store(false, Ordering::Release);
                return None;
            }
            SdlEvent::Quit { .. } => return Some((Instant::now(), Event::CloseRequested)),
            SdlEvent::DropFile { filename, .. } => {
                return Some((Instant::now(), Event::Dropped(filename.into())));
            }
            SdlEvent::Window { win_event, .. } => {
                return window_event(win_event, display).map(|event| (Instant::now(), event));
            }
            SdlEvent::KeyDown { keycode, scancode, keymod, repeat, .. } => Input::KeyDown {
                chord: Chord { key: keys::key(keycode, scancode)?, modifiers: keys::modifiers(keymod) },
                repeat,
            },
            SdlEvent::KeyUp { keycode, scancode, .. } => Input::KeyUp(keys::key(keycode, scancode)?),
            SdlEvent::TextInput { text, .. } => Input::Text(text),
            SdlEvent::TextEditing { text, .. } => Input::Preedit(text),
            _ if self.pointers.is_some() => return None,
            event => {
                return self
                    .pointer_input(&event, display)
                    .map(|input| (Instant::now(), Event::Input(input)));
            }
        };
        Some((self.key_time.unwrap_or_else(Instant::now), Event::Input(input)))
    }

    fn pointer_input(&mut self, event: &SdlEvent, display: &Display) -> Option<Input> {
        let (scale, modifiers) = (self.scale(display), keys::modifiers(self.sdl.keyboard().mod_state()));
        let touch = |finger: i64, phase, x: f32, y: f32| {
            Some(Input::Touch {
                finger: finger as u64,
                phase,
                position: dvec2(x.into(), y.into()) * display.pixels() / scale,
            })
        };
        let (phase, x, y) = match *event {
            SdlEvent::MouseMotion { x, y, .. } => (Phase::Move, x, y),
            SdlEvent::MouseButtonDown { mouse_btn, x, y, .. } => (Phase::Down(button(mouse_btn)?), x, y),
            SdlEvent::MouseButtonUp { mouse_btn, x, y, .. } => (Phase::Up(button(mouse_btn)?), x, y),
            SdlEvent::MouseWheel { precise_x, precise_y, .. } => {
                let notches = dvec2(precise_x.into(), (-precise_y).into());
                return Some(Input::Scroll {
                    position: self.mouse,
                    notches,
                    smooth: notches != notches.round(),
                    modifiers,
                });
            }
            SdlEvent::FingerDown { finger_id, x, y, .. } => return touch(finger_id, TouchPhase::Down, x, y),
            SdlEvent::FingerMotion { finger_id, x, y, .. } => {
                return touch(finger_id, TouchPhase::Move, x, y);
            }
            SdlEvent::FingerUp { finger_id, x, y, .. } => return touch(finger_id, TouchPhase::Up, x, y),
            _ => return None,
        };
        self.mouse = dvec2(x.into(), y.into()) * display.density() / scale;
        Some(Input::Pointer(Pointer { phase, position: self.mouse, modifiers, ..Pointer::default() }))
    }
}

/// The `sdl2` crate drops the system's own events, which hold the keys' true times.
fn next_raw(timeout_ms: i32) -> Option<sys::SDL_Event> {
    let mut event = std::mem::MaybeUninit::uninit();
    // SAFETY: called on SDL's thread while `Events` holds the pump, and SDL fills the event if it answers 1.
    unsafe { (sys::SDL_WaitEventTimeout(event.as_mut_ptr(), timeout_ms) == 1).then(|| event.assume_init()) }
}

/// The `sdl2` crate does not know the event for a preedit of more than 31 bytes.
fn long_preedit(raw: &sys::SDL_Event) -> Option<SdlEvent> {
    // SAFETY: every event begins with its type. One of this type owns a terminated string, which its reader frees.
    let text = unsafe {
        (raw.type_ == sys::SDL_EventType::SDL_TEXTEDITING_EXT as u32 && !raw.editExt.text.is_null()).then(
            || {
                let text = std::ffi::CStr::from_ptr(raw.editExt.text).to_string_lossy().into_owned();
                sys::SDL_free(raw.editExt.text.cast());
                text
            },
        )
    }?;
    Some(SdlEvent::TextEditing { timestamp: 0, window_id: 0, text, start: 0, length: 0 })
}

fn lower_thread_priority() {
    #[cfg(target_os = "linux")]
    // SAFETY: takes no pointers. On Linux a nice value belongs to the thread, not the process.
    unsafe {
        libc::nice(10);
    }
}

fn window_event(event: WindowEvent, display: &mut Display) -> Option<Event> {
    match event {
        WindowEvent::Exposed => display.forget_contents(),
        WindowEvent::Minimized | WindowEvent::Hidden => return Some(Event::Minimised(true)),
        WindowEvent::Restored | WindowEvent::Shown | WindowEvent::Maximized => {
            return Some(Event::Minimised(false));
        }
        WindowEvent::FocusLost => return Some(Event::Input(Input::FocusLost)),
        WindowEvent::Leave => return Some(Event::Input(Input::PointerLeft)),
        _ => {}
    }
    None
}

fn button(button: MouseButton) -> Option<Button> {
    match button {
        MouseButton::Left => Some(Button::Left),
        MouseButton::Middle => Some(Button::Middle),
        MouseButton::Right => Some(Button::Right),
        _ => None,
    }
}
