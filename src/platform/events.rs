//! Waits for events, and translates them into the application's own in the order in which they happened.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use glam::{DVec2, dvec2};
use sdl2::event::{Event as SdlEvent, WindowEvent};
use sdl2::mouse::MouseButton;
use sdl2::{EventPump, Sdl, sys};

use super::display::Display;
use super::error::PlatformError;
use super::keys;
use super::native_events::{NativeEvents, user_event};
use super::pointer_source::{EventDetails, PointerSource, Stamp};
use crate::app::Event;
use crate::input::{Button, Input, Phase, Pointer, TouchPhase};
use crate::jobs::Waker;

/// The most rounds of synchronisation in one wait, so that a flood of keys cannot hold up the frame.
const MAX_SYNC_ROUNDS: usize = 8;
/// The code of the user event that only wakes the loop.
const WAKE_CODE: i32 = 0;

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
    pub pointers: Option<Box<dyn PointerSource>>,
    pub native: NativeEvents,
    pub mailbox: Mailbox,
    mail: mpsc::Receiver<Event>,
    /// Whether a wake-up is already in SDL's queue, in which case another would add nothing.
    is_wake_queued: Arc<AtomicBool>,
    sdl: Sdl,
    _pump: EventPump,
    /// The mouse's last position, which a wheel event does not include.
    mouse: DVec2,
    /// The events that have been read from SDL in this wait, with the system's time stamps where known.
    from_sdl: Vec<(Option<Stamp>, Event)>,
    /// The desktop's scale at start-up, which is used if there is no pointer source to track it.
    initial_scale: f64,
    /// The scale that the settings ask for, in place of the desktop's.
    chosen_scale: Option<f64>,
    /// The size in device pixels and the scale that were last reported.
    size: Option<(DVec2, f64)>,
    /// The audience window has lost its pixels.
    pub is_audience_exposed: bool,
}

impl Events {
    pub fn new(sdl: &Sdl, initial_scale: f64) -> Result<Self, PlatformError> {
        let subsystem = sdl.event().map_err(PlatformError::Sdl)?;
        let is_wake_queued = Arc::new(AtomicBool::new(false));
        let queue = subsystem.event_sender();
        let is_queued = is_wake_queued.clone();
        let mut waker = Waker::new(move || {
            #[cfg(target_os = "linux")]
            if super::x11::has_failed() {
                return;
            }
            if !is_queued.swap(true, Ordering::AcqRel) {
                let _ = queue.push_event(user_event(WAKE_CODE));
            }
        });
        waker.lower_thread_priority = lower_thread_priority;
        let (sender, mail) = mpsc::channel();
        Ok(Self {
            pointers: None,
            native: NativeEvents::new(subsystem.event_sender()),
            mailbox: Mailbox { sender, waker },
            mail,
            is_wake_queued,
            sdl: sdl.clone(),
            _pump: sdl.event_pump().map_err(PlatformError::Sdl)?,
            mouse: DVec2::ZERO,
            from_sdl: Vec::new(),
            initial_scale,
            chosen_scale: None,
            size: None,
            is_audience_exposed: false,
        })
    }

    /// Uses `scale` in place of the desktop's, or goes back to the desktop's for `None`.
    pub fn choose_scale(&mut self, scale: Option<f64>, display: &mut Display) {
        if std::mem::replace(&mut self.chosen_scale, scale) != scale {
            self.report_size(display);
            self.mailbox.waker.wake();
        }
    }

    /// Blocks until an event arrives or `deadline` passes, and then appends every event so far, in order.
    pub fn wait(
        &mut self,
        deadline: Option<Instant>,
        display: &mut Display,
        events: &mut Vec<(Instant, Event)>,
    ) {
        let remaining = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let timeout_ms = remaining.map_or(-1, |remaining| {
            remaining.min(Duration::from_secs(3600)).as_micros().div_ceil(1000) as i32
        });
        self.read_sdl(timeout_ms, display);
        self.read_pointers(display);

        let from_sdl = std::mem::take(&mut self.from_sdl);
        match &mut self.pointers {
            Some(pointers) => pointers.merge(from_sdl, events),
            None => self.native.merge(from_sdl, events),
        }
        events.extend(self.mail.try_iter().map(|event| (Instant::now(), event)));
    }

    /// Reads the pointer source and SDL in turn, until neither can still receive an event that belongs
    /// before one that the other has read.
    fn read_pointers(&mut self, display: &mut Display) {
        let Some(pointers) = &mut self.pointers else { return };
        pointers.read();
        let needs_synchronising = pointers.needs_synchronising();
        self.read_sdl(0, display);
        if !needs_synchronising && self.from_sdl.is_empty() {
            return;
        }
        for _ in 0..MAX_SYNC_ROUNDS {
            let count = self.from_sdl.len();
            if let Some(pointers) = &mut self.pointers {
                pointers.synchronise();
            }
            self.read_sdl(0, display);
            if self.from_sdl.len() == count {
                break;
            }
        }
    }

    /// Reads all of SDL's events, waiting up to `timeout_ms` for the first, or for ever if it is -1.
    fn read_sdl(&mut self, mut timeout_ms: i32, display: &mut Display) {
        let mut details = EventDetails::default();
        while let Some(raw) = next_raw(std::mem::take(&mut timeout_ms)) {
            details =
                self.pointers.as_mut().and_then(|pointers| pointers.details_of(&raw)).unwrap_or(details);
            if is_native(&raw) {
                continue;
            }
            match long_preedit(&raw).unwrap_or_else(|| SdlEvent::from_ll(raw)) {
                SdlEvent::Window { win_event: WindowEvent::SizeChanged(..), .. } => self.report_size(display),
                SdlEvent::User { code: NativeEvents::CODE, .. } => {
                    let scale = self.scale(display);
                    self.native.take_next(scale, &mut details, &mut self.from_sdl);
                }
                SdlEvent::DropFile { filename, .. } => {
                    // An image is inserted at the pointer, which has moved unseen during the drag.
                    let position = self.pointers.as_ref().and_then(|pointers| pointers.position());
                    let moved = position.map(|position| {
                        Event::Input(Input::Pointer(Pointer { position, ..Pointer::default() }))
                    });
                    self.from_sdl.extend(
                        moved.into_iter().chain([Event::Dropped(filename.into())]).map(|event| (None, event)),
                    );
                }
                event => {
                    if let Some(event) = self.translate(event, details.typed, display) {
                        self.from_sdl.push((details.stamp, event));
                    }
                }
            }
        }
        self.report_size(display);
    }

    /// Reports the window's size and scale, if either has changed.
    fn report_size(&mut self, display: &mut Display) {
        if let Some(pointers) = &mut self.pointers {
            pointers.choose_scale(self.chosen_scale.map(|scale| scale / display.density()));
        }
        let pixels = display.pixels();
        let scale = self.scale(display);
        if self.size.is_none_or(|(_, old_scale)| old_scale != scale) {
            display.limit_size(scale);
        }
        if self.size.replace((pixels, scale)) != Some((pixels, scale)) {
            self.from_sdl.push((None, Event::Resized { pixels, scale }));
        }
    }

    fn scale(&self, display: &Display) -> f64 {
        let desktop_scale =
            self.pointers.as_ref().map_or(self.initial_scale, |pointers| pointers.scale().unwrap_or(1.0));
        self.chosen_scale.unwrap_or(display.density() * desktop_scale)
    }

    fn translate(&mut self, event: SdlEvent, typed: Option<char>, display: &mut Display) -> Option<Event> {
        let input = match event {
            SdlEvent::User { .. } => {
                self.is_wake_queued.store(false, Ordering::Release);
                return None;
            }
            SdlEvent::Window { window_id, win_event, .. } if window_id != display.window.id() => {
                self.is_audience_exposed |= win_event == WindowEvent::Exposed;
                return (win_event == WindowEvent::Close).then_some(Event::AudienceClosed(None));
            }
            // The audience window takes keys, as from a clicker, but nothing points in it.
            _ if event.is_mouse() && event.get_window_id() != Some(display.window.id()) => return None,
            SdlEvent::Quit { .. } | SdlEvent::Window { win_event: WindowEvent::Close, .. } => {
                return Some(Event::CloseRequested);
            }

            // A pointer source reports these itself, in their place among its samples.
            SdlEvent::Window { win_event: WindowEvent::FocusLost | WindowEvent::Leave, .. }
                if self.pointers.is_some() =>
            {
                return None;
            }
            SdlEvent::Window { win_event, .. } => return window_event(win_event, display),
            SdlEvent::KeyDown { keycode, scancode, keymod, repeat, .. } => {
                return keys::press(keycode, scancode, keymod, typed, repeat).map(Event::Key);
            }
            SdlEvent::KeyUp { keycode, scancode, .. } => Input::KeyUp(keys::key(keycode, scancode)?),
            SdlEvent::TextInput { text, .. } => Input::Text(text),
            SdlEvent::TextEditing { text, .. } => Input::Preedit(text),
            _ if self.pointers.is_some() => return None,
            event => self.pointer_input(&event, display)?,
        };
        Some(Event::Input(input))
    }

    fn pointer_input(&mut self, event: &SdlEvent, display: &Display) -> Option<Input> {
        let scale = self.scale(display);
        let modifiers = keys::modifiers(self.sdl.keyboard().mod_state());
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
            // A Mac's trackpad reports its fingers too.
            SdlEvent::FingerDown { touch_id, .. }
            | SdlEvent::FingerMotion { touch_id, .. }
            | SdlEvent::FingerUp { touch_id, .. }
                if !is_touch_screen(touch_id) =>
            {
                return None;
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

/// Returns SDL's next event as it is. The `sdl2` crate would drop the native events, which hold the time
/// stamps.
fn next_raw(timeout_ms: i32) -> Option<sys::SDL_Event> {
    let mut event = std::mem::MaybeUninit::uninit();
    // SAFETY: called on SDL's thread while `Events` holds the pump, and SDL fills the event if it returns 1.
    unsafe { (sys::SDL_WaitEventTimeout(event.as_mut_ptr(), timeout_ms) == 1).then(|| event.assume_init()) }
}

fn is_touch_screen(device: i64) -> bool {
    // SAFETY: takes no pointers, and SDL checks the id.
    unsafe { sys::SDL_GetTouchDeviceType(device) == sys::SDL_TouchDeviceType::SDL_TOUCH_DEVICE_DIRECT }
}

fn is_native(raw: &sys::SDL_Event) -> bool {
    // SAFETY: every event begins with its type.
    unsafe { raw.type_ == sys::SDL_EventType::SDL_SYSWMEVENT as u32 }
}

/// Converts the event for a preedit of more than 31 bytes, which the `sdl2` crate does not know.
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
