//! What SDL knows of X. Its Rust bindings leave these structs opaque, so their beginnings are spelled
//! out here from `SDL_syswm.h` and `Xlib.h`.

use std::ffi::{c_int, c_ulong, c_void};

use sdl2::sys;
use sdl2::video::Window;

const X11: u32 = sys::SDL_SYSWM_TYPE::SDL_SYSWM_X11 as u32;
const ALL_MASTER_DEVICES: c_int = 1;
const KEY_PRESS: c_int = 2;
const KEY_RELEASE: c_int = 3;

#[repr(C)]
struct WindowInfo {
    version: sys::SDL_version,
    subsystem: u32,
    display: *mut c_void,
    window: c_ulong,
}

#[repr(C)]
struct KeyMessage {
    version: sys::SDL_version,
    subsystem: u32,
    kind: c_int,
    serial: c_ulong,
    was_sent: c_int,
    display: *mut c_void,
    windows: [c_ulong; 3],
    time: c_ulong,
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
        let mut whole: sys::SDL_SysWMinfo = std::mem::zeroed();
        let info = (&raw mut whole).cast::<WindowInfo>();
        sys::SDL_GetVersion(&raw mut (*info).version);
        let is_known = sys::SDL_GetWindowWMInfo(window.raw(), info.cast()) == sys::SDL_bool::SDL_TRUE;
        is_known.then(|| info.read()).filter(|info| info.subsystem == X11)
    }
}

pub fn window_id(window: &Window) -> Option<u32> {
    info(window).map(|info| info.window as u32)
}

/// Only one client may have a window's touches, and SDL2 takes them whatever its hints say. This
/// gives them up on SDL's own connection.
pub fn release_touches(window: &Window) -> Option<()> {
    type Select = unsafe extern "C" fn(*mut c_void, c_ulong, *const EventMask, c_int) -> c_int;
    type Sync = unsafe extern "C" fn(*mut c_void, c_int) -> c_int;
    let (info, nothing) = (info(window)?, [0u8; 4]);
    // SAFETY: both functions have these signatures in libXi and the Xlib that it links to, the display
    // is SDL's and is used on SDL's thread, and the mask outlives the call.
    unsafe {
        let library =
            Some(sys::SDL_LoadObject(c"libXi.so.6".as_ptr())).filter(|library| !library.is_null())?;
        let select: Option<Select> =
            std::mem::transmute(sys::SDL_LoadFunction(library, c"XISelectEvents".as_ptr()));
        let sync: Option<Sync> = std::mem::transmute(sys::SDL_LoadFunction(library, c"XSync".as_ptr()));
        select?(
            info.display,
            info.window,
            &EventMask { device: ALL_MASTER_DEVICES, length: 4, bits: nothing.as_ptr() },
            1,
        );
        sync?(info.display, 0);
    }
    Some(())
}

/// SDL's key events say when SDL read them. The X events behind them say when they happened.
pub fn report_x_events(_initialised: &sdl2::VideoSubsystem) {
    // SAFETY: takes no pointers, and SDL is initialised.
    unsafe { sys::SDL_EventState(sys::SDL_EventType::SDL_SYSWMEVENT as u32, sys::SDL_ENABLE as c_int) };
}

/// The server's time for a key, if `event`, just polled, carries X's own event for one.
pub fn key_time(event: &sys::SDL_Event) -> Option<u32> {
    // SAFETY: the union is read as its tag says. SDL keeps the message until the next poll, and it
    // holds a whole `XEvent`, which is longer than `KeyMessage`.
    let message = unsafe {
        if event.type_ != sys::SDL_EventType::SDL_SYSWMEVENT as u32 {
            return None;
        }
        event.syswm.msg.cast::<KeyMessage>().as_ref()?
    };
    // An event that another program sent has whatever time that program cared to give it.
    let is_real_key =
        message.subsystem == X11 && [KEY_PRESS, KEY_RELEASE].contains(&message.kind) && message.was_sent == 0;
    is_real_key.then_some(message.time as u32)
}
