//! Watches the keyboard beside SDL, for the modifiers of pointer events, and for the times and characters of keys.

use std::collections::VecDeque;

use sdl2::sys::{SDL_Event, SDL_EventType};
use wayland_client::WEnum;
use wayland_client::protocol::wl_keyboard::{Event, KeyState};

use super::keymap::Keymap;
use super::queue::InputQueue;
use crate::input::{Input, Modifiers};
use crate::platform::pointer_source::EventDetails;

/// These have the same bits in every keymap.
const SHIFT: u32 = 1;
const CONTROL: u32 = 4;
const ALT: u32 = 8;

struct Unreported {
    details: EventDetails,
    /// SDL has been read to its end since this key arrived.
    is_overdue: bool,
}

#[derive(Default)]
pub struct Keyboard {
    keymap: Option<Keymap>,
    /// The presses and the releases that SDL has yet to report.
    presses: VecDeque<Unreported>,
    releases: VecDeque<Unreported>,
    /// What the last press typed. SDL makes up its repeats.
    held: Option<char>,
}

impl Keyboard {
    pub fn handle(&mut self, event: Event, input: &mut InputQueue) {
        match event {
            Event::Keymap { fd, size, .. } => self.keymap = Keymap::load(&fd.into(), size),
            Event::Enter { serial, .. } => input.serial = serial,
            Event::Leave { .. } => {
                input.modifiers = Modifiers::default();
                input.push(Input::FocusLost);
            }
            Event::Modifiers { mods_depressed, mods_latched, mods_locked, group, .. } => {
                let held = mods_depressed | mods_latched;
                input.modifiers =
                    Modifiers { ctrl: held & CONTROL != 0, shift: held & SHIFT != 0, alt: held & ALT != 0 };
                if let Some(keymap) = &mut self.keymap {
                    keymap.set_modifiers((held | mods_locked) & !CONTROL, group);
                }
            }
            Event::Key { serial, time, key, state } => {
                input.serial = serial;
                input.set_time(time);
                let keys = if state == WEnum::Value(KeyState::Pressed) {
                    &mut self.presses
                } else {
                    &mut self.releases
                };
                let details = EventDetails {
                    stamp: Some(time),
                    typed: self.keymap.as_ref().and_then(|keymap| keymap.typed(key)),
                };
                keys.push_back(Unreported { details, is_overdue: false });
            }
            _ => {}
        }
    }

    /// Matches one of SDL's events with the key that it came from. A text has the details of the key before it.
    pub fn details_of(&mut self, event: &SDL_Event) -> Option<EventDetails> {
        // SAFETY: every event begins with its type, and the union's bytes are all initialised.
        let (kind, is_repeat) = unsafe { (event.type_, event.key.repeat != 0) };
        let details = if kind == SDL_EventType::SDL_TEXTINPUT as u32 {
            return None;
        } else if kind == SDL_EventType::SDL_KEYDOWN as u32 && is_repeat {
            Some(EventDetails { stamp: None, typed: self.held })
        } else if kind == SDL_EventType::SDL_KEYDOWN as u32 {
            self.presses.pop_front().map(|key| key.details).inspect(|press| self.held = press.typed)
        } else if kind == SDL_EventType::SDL_KEYUP as u32 {
            self.releases.pop_front().map(|key| key.details)
        } else {
            None
        };
        Some(details.unwrap_or_default())
    }

    /// Forgets the keys that SDL has not reported, because an input method took them.
    pub fn forget_unreported(&mut self) {
        for keys in [&mut self.presses, &mut self.releases] {
            keys.retain_mut(|key| !std::mem::replace(&mut key.is_overdue, true));
        }
    }
}
