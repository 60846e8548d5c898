//! Access to SDL's own X connection, window and events. Its Rust bindings leave these structs opaque, so
//! their leading fields are declared here from `SDL_syswm.h` and `Xlib.h`.

use std::ffi::{c_int, c_uint, c_ulong, c_void};

use sdl2::sys;
use sdl2::video::Window;

use crate::platform::pointer_source::{EventDetails, Stamp};

const X11: u32 = sys::SDL_SYSWM_TYPE::SDL_SYSWM_X11 as u32;
const ALL_MASTER_DEVICES: c_int = 1;
const KEY_PRESS: c_int = 2;
const KEY_RELEASE: c_int = 3;
const PROPERTY_NOTIFY: c_int = 28;
const CONTROL_MASK: c_uint = 4;

#[repr(C)]
struct WindowInfo {
    version: sys::SDL_version,
    subsystem: u32,
    display: *mut c_void,
    window: c_ulong,
}

#[repr(C)]
struct EventMessage {
    version: sys::SDL_version,
    subsystem: u32,
    kind: c_int,
    serial: c_ulong,
    was_sent: c_int,
    display: *mut c_void,
    /// The fields that follow depend on the kind of event.
    fields: [c_ulong; 4],
    /// The rest are those of a key event.
    positions: [c_int; 4],
    state: c_uint,
    keycode: c_uint,
}

#[repr(C)]
struct EventMask {
    device: c_int,
    length: c_int,
    bits: *const u8,
}

fn info(window: &Window) -> Option<WindowInfo> {
    // SAFETY: the struct is plain data for SDL to fill in, and it begins as `WindowInfo` does.
    unsafe {
        let mut full_info: sys::SDL_SysWMinfo = std::mem::zeroed();
        let info = (&raw mut full_info).cast::<WindowInfo>();
        sys::SDL_GetVersion(&raw mut (*info).version);
        let is_known = sys::SDL_GetWindowWMInfo(window.raw(), info.cast()) == sys::SDL_bool::SDL_TRUE;
        is_known.then(|| info.read()).filter(|info| info.subsystem == X11)
    }
}

pub fn window_id(window: &Window) -> Option<u32> {
    info(window).map(|info| info.window as u32)
}

type SelectEvents = unsafe extern "C" fn(*mut c_void, c_ulong, *const EventMask, c_int) -> c_int;
type XSync = unsafe extern "C" fn(*mut c_void, c_int) -> c_int;

type LookUpKeysym = unsafe extern "C" fn(*mut c_void, u8, c_uint, *mut c_uint, *mut c_ulong) -> c_int;

/// SDL's own connection to the X server. The raw pointer in it keeps it on SDL's thread.
pub struct SdlConnection {
    info: WindowInfo,
    select_events: SelectEvents,
    sync: XSync,
    look_up_keysym: LookUpKeysym,
    /// This keeps the connection open.
    _video: sdl2::VideoSubsystem,
}

impl SdlConnection {
    pub fn of(window: &Window) -> Option<Self> {
        let info = info(window)?;
        // SAFETY: the functions have these signatures in libXi and the Xlib that it links to, and the
        // library is never unloaded.
        unsafe {
            let library =
                Some(sys::SDL_LoadObject(c"libXi.so.6".as_ptr())).filter(|library| !library.is_null())?;
            let select_events: Option<SelectEvents> =
                std::mem::transmute(sys::SDL_LoadFunction(library, c"XISelectEvents".as_ptr()));
            let sync: Option<XSync> = std::mem::transmute(sys::SDL_LoadFunction(library, c"XSync".as_ptr()));
            let look_up_keysym: Option<LookUpKeysym> =
                std::mem::transmute(sys::SDL_LoadFunction(library, c"XkbLookupKeySym".as_ptr()));
            Some(Self {
                info,
                look_up_keysym: look_up_keysym?,
                select_events: select_events?,
                sync: sync?,
                _video: window.subsystem().clone(),
            })
        }
    }

    /// Unsubscribes SDL from a window's XInput events.
    pub fn unsubscribe(&self, window: u32) {
        let no_events = [0u8; 4];
        let mask = EventMask { device: ALL_MASTER_DEVICES, length: 4, bits: no_events.as_ptr() };
        // SAFETY: the display is open and is used on SDL's thread, and the mask outlives the call.
        unsafe { (self.select_events)(self.info.display, window.into(), &mask, 1) };
        self.synchronise();
    }

    /// Returns the keysym that a key would type if Ctrl were not held.
    fn keysym(&self, keycode: c_uint, state: c_uint) -> u32 {
        let mut used_modifiers = 0;
        let mut keysym = 0;
        // SAFETY: the display is open and is used on SDL's thread, and both results outlive the call.
        unsafe {
            (self.look_up_keysym)(
                self.info.display,
                keycode as u8,
                state & !CONTROL_MASK,
                &raw mut used_modifiers,
                &raw mut keysym,
            )
        };
        keysym as u32
    }

    /// Waits until the server has handled SDL's requests, and SDL has received every earlier event.
    pub fn synchronise(&self) {
        // SAFETY: the display is open and is used on SDL's thread.
        unsafe { (self.sync)(self.info.display, 0) };
    }
}

/// Makes SDL report each X event before the events that it derives from it. SDL's own time stamps only say
/// when it read an event.
pub fn report_x_events(_initialised: &sdl2::VideoSubsystem) {
    // SAFETY: takes no pointers, and SDL is initialised.
    unsafe { sys::SDL_EventState(sys::SDL_EventType::SDL_SYSWMEVENT as u32, sys::SDL_ENABLE as c_int) };
}

/// Describes the X event inside `event`, which must have just been polled. Only keys and property changes are stamped.
pub fn details_of(event: &sys::SDL_Event, connection: Option<&SdlConnection>) -> Option<EventDetails> {
    // SAFETY: the union is read as its tag says. SDL keeps the message until the next poll, and it
    // holds a whole `XEvent`, which is longer than `EventMessage`.
    let message = unsafe {
        if event.type_ != sys::SDL_EventType::SDL_SYSWMEVENT as u32 {
            return None;
        }
        event.syswm.msg.cast::<EventMessage>().as_ref()?
    };
    let (time, keysym) = match (message.kind, message.fields) {
        // The time in an event that another program sent cannot be trusted.
        _ if message.subsystem != X11 || message.was_sent != 0 => (None, None),
        (KEY_PRESS | KEY_RELEASE, [_window, _root, _subwindow, time]) => {
            (Some(time), connection.map(|connection| connection.keysym(message.keycode, message.state)))
        }
        (PROPERTY_NOTIFY, [_window, _atom, time, _]) => (Some(time), None),
        _ => (None, None),
    };
    // The keysym of an ASCII character is its code.
    Some(EventDetails { stamp: time.map(|time| time as Stamp), typed: keysym.and_then(char::from_u32) })
}
