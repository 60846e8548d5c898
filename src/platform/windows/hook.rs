//! Sees the window's messages before SDL does, and keeps those of pens and fingers.

use std::cell::Cell;
use std::time::Duration;

use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use sdl2::video::Window;
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{
    GetKeyState, GetKeyboardState, ToUnicode, VIRTUAL_KEY, VK_CONTROL, VK_MENU, VK_RMENU, VK_SHIFT,
};
use windows_sys::Win32::UI::Shell::{DefSubclassProc, RemoveWindowSubclass, SetWindowSubclass};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    SetForegroundWindow, WM_KEYDOWN, WM_POINTERCAPTURECHANGED, WM_POINTERDOWN, WM_POINTERLEAVE, WM_POINTERUP,
    WM_POINTERUPDATE, WM_SETTINGCHANGE, WM_SYSKEYDOWN,
};

use super::messages::{PenState, translate_pen, translate_touch};
use super::pointer_api::{History, PointerApi};
use super::system;
use crate::app::Event;
use crate::input::{Device, Input, Modifiers};
use crate::platform::events::Mailbox;
use crate::platform::native_events::NativeSender;

/// These are from `tpcshrd.h`. The answer switches off press-and-hold, the rings round a pen's tip, and flicks.
const WM_TABLET_QUERYSYSTEMGESTURESTATUS: u32 = 0x2cc;
const NO_SYSTEM_GESTURES: LRESULT = 0x1 | 0x8 | 0x10 | 0x10000;
/// With this flag, `ToUnicode` leaves a dead key as it is.
const KEEP_KEYBOARD_STATE: u32 = 4;

pub fn handle_of(window: &Window) -> Option<HWND> {
    let RawWindowHandle::Win32(handle) = window.window_handle().ok()?.as_raw() else { return None };
    Some(handle.hwnd.get() as HWND)
}

/// It must be dropped before its window.
pub struct Hook {
    window: HWND,
    api: Option<PointerApi>,
    pen: Cell<PenState>,
    sender: NativeSender,
    mailbox: Mailbox,
}

impl Hook {
    pub fn install(window: &Window, sender: NativeSender, mailbox: Mailbox) -> Option<Box<Self>> {
        let api = PointerApi::load();
        if api.is_none() {
            log::warn!("pens will work as a mouse, since the system has no pointer functions");
        }
        let hook = Box::new(Self { window: handle_of(window)?, api, pen: Cell::default(), sender, mailbox });
        // SAFETY: the window belongs to this thread, and dropping the box removes the only other pointer to it.
        let is_installed =
            unsafe { SetWindowSubclass(hook.window, Some(procedure), 0, &raw const *hook as usize) } != 0;
        is_installed.then_some(hook)
    }

    /// Returns the answer to a message, or `None` to pass it on. A pointer message that is kept makes no mouse message.
    fn handle(&self, message: u32, first: WPARAM, second: LPARAM) -> Option<LRESULT> {
        let pointer = u32::from(first as u16);
        match message {
            WM_POINTERDOWN | WM_POINTERUPDATE | WM_POINTERUP => {
                self.handle_pointer(pointer)?;
                if message == WM_POINTERDOWN {
                    // SAFETY: the window is alive.
                    unsafe { SetForegroundWindow(self.window) };
                }
                return Some(0);
            }
            WM_POINTERLEAVE | WM_POINTERCAPTURECHANGED => self.lose_pointer(pointer, message),
            WM_TABLET_QUERYSYSTEMGESTURESTATUS => return Some(NO_SYSTEM_GESTURES),
            WM_KEYDOWN | WM_SYSKEYDOWN => {
                self.sender.send_typed(typed(first as u32, u32::from((second >> 16) as u8)))
            }
            WM_SETTINGCHANGE => self.mailbox.send(Event::DesktopChanged(system::preferences())),
            _ => {}
        }
        None
    }

    fn handle_pointer(&self, pointer: u32) -> Option<()> {
        self.sender.send(match self.api.as_ref()?.read(pointer, self.window)? {
            History::Touch(history) => translate_touch(pointer, &history),
            History::Pen(history) => {
                let modifiers =
                    Modifiers { ctrl: is_held(VK_CONTROL), shift: is_held(VK_SHIFT), alt: is_held(VK_MENU) };
                let (pen, inputs) = translate_pen(self.pen.get(), &history, modifiers);
                self.pen.set(pen);
                inputs
            }
        });
        Some(())
    }

    /// Ends what a pointer was doing, since no more of its messages will come.
    fn lose_pointer(&self, pointer: u32, message: u32) {
        let device = match self.api.as_ref().and_then(|api| api.read(pointer, self.window)) {
            Some(History::Pen(_)) => {
                self.pen.take();
                Device::Pen
            }
            // Every finger leaves after it has lifted.
            Some(History::Touch(_)) if message == WM_POINTERCAPTURECHANGED => Device::Finger,
            _ => return,
        };
        self.sender.send([(Duration::ZERO, Input::Unplugged(device))]);
    }
}

impl Drop for Hook {
    fn drop(&mut self) {
        // SAFETY: this is the window's thread.
        unsafe { RemoveWindowSubclass(self.window, Some(procedure), 0) };
    }
}

unsafe extern "system" fn procedure(
    window: HWND,
    message: u32,
    first: WPARAM,
    second: LPARAM,
    _id: usize,
    hook: usize,
) -> LRESULT {
    // SAFETY: `hook` is the box that installed this function, and the other arguments are the system's own.
    unsafe {
        (*(hook as *const Hook))
            .handle(message, first, second)
            .unwrap_or_else(|| DefSubclassProc(window, message, first, second))
    }
}

fn is_held(key: VIRTUAL_KEY) -> bool {
    // SAFETY: takes no pointers.
    unsafe { GetKeyState(key.into()) < 0 }
}

/// Returns what a key types with Shift and AltGr as they are held. Windows reports AltGr as Ctrl and Alt together.
fn typed(key: u32, scancode: u32) -> Option<char> {
    let mut held = [0; 256];
    let mut text = [0; 4];
    // SAFETY: both buffers have the lengths that the functions are told or expect.
    let length = unsafe {
        GetKeyboardState(held.as_mut_ptr());
        if !is_held(VK_RMENU) {
            held[usize::from(VK_CONTROL)] = 0;
            held[usize::from(VK_MENU)] = 0;
        }
        ToUnicode(key, scancode, held.as_ptr(), text.as_mut_ptr(), text.len() as i32, KEEP_KEYBOARD_STATE)
    };
    char::from_u32(text[0].into()).filter(|_| length == 1)
}
