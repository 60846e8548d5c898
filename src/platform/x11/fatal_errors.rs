//! Saves the user's work before Xlib ends the process, as it does on a lost connection or a protocol error.

use std::cell::RefCell;
use std::ffi::{c_int, c_ulong, c_void};
use std::rc::{Rc, Weak};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use sdl2::sys;
use x11rb::protocol::xproto::VALUE_ERROR;

use crate::app::App;

type IoErrorHandler = unsafe extern "C" fn(*mut c_void) -> c_int;
type ErrorHandler = unsafe extern "C" fn(*mut c_void, &XErrorEvent) -> c_int;

/// Xlib's structure of the same name.
#[repr(C)]
#[derive(Default)]
struct XErrorEvent {
    kind: c_int,
    display: usize,
    resource: c_ulong,
    serial: c_ulong,
    error_code: u8,
    request_code: u8,
    minor_code: u8,
}

/// How long another thread that meets the error waits for the main thread to save and end the process.
const MAIN_THREAD_TIMEOUT: Duration = Duration::from_secs(60);

static HAS_FAILED: AtomicBool = AtomicBool::new(false);
static PREVIOUS_HANDLER: OnceLock<Option<ErrorHandler>> = OnceLock::new();

thread_local! {
    /// This is set on the main thread only.
    static APP: RefCell<Option<Weak<RefCell<App>>>> = const { RefCell::new(None) };
}

/// Makes a fatal error shut `app` down. It must not be borrowed during any call of SDL or OpenGL.
pub fn save_on_fatal_error(app: &Rc<RefCell<App>>) {
    APP.set(Some(Rc::downgrade(app)));
    // SAFETY: both functions have these signatures in Xlib, and the library is never unloaded.
    unsafe {
        let library = sys::SDL_LoadObject(c"libX11.so.6".as_ptr());
        if library.is_null() {
            return;
        }
        let set_io_handler: Option<unsafe extern "C" fn(IoErrorHandler) -> Option<IoErrorHandler>> =
            std::mem::transmute(sys::SDL_LoadFunction(library, c"XSetIOErrorHandler".as_ptr()));
        let set_handler: Option<unsafe extern "C" fn(ErrorHandler) -> Option<ErrorHandler>> =
            std::mem::transmute(sys::SDL_LoadFunction(library, c"XSetErrorHandler".as_ptr()));
        if let Some((set_io_handler, set_handler)) = set_io_handler.zip(set_handler) {
            set_io_handler(on_lost_connection);
            PREVIOUS_HANDLER.get_or_init(|| set_handler(on_protocol_error));
        }
    }
}

/// Returns whether Xlib has failed. No thread may then wake the main loop, since SDL does that through X.
pub fn has_failed() -> bool {
    HAS_FAILED.load(Ordering::Acquire)
}

extern "C" fn on_lost_connection(_display: *mut c_void) -> c_int {
    log::error!("the connection to the X server was lost");
    shut_down();
    exit()
}

unsafe extern "C" fn on_protocol_error(display: *mut c_void, event: &XErrorEvent) -> c_int {
    // The server has only skipped a request. Mesa sends such a one if the window shrinks while a part of it is being
    // presented, and the resize then redraws everything.
    if event.error_code == VALUE_ERROR {
        log::debug!("the X server refused a value in request {}.{}", event.request_code, event.minor_code);
        return 0;
    }
    shut_down();
    if let Some(Some(previous)) = PREVIOUS_HANDLER.get() {
        // SAFETY: the arguments are Xlib's own. The handler prints the error.
        unsafe { previous(display, event) };
    }
    exit()
}

fn shut_down() {
    HAS_FAILED.store(true, Ordering::Release);
    let Some(app) = APP.take() else { return std::thread::sleep(MAIN_THREAD_TIMEOUT) };
    if let Some(app) = app.upgrade()
        && let Ok(mut app) = app.try_borrow_mut()
        && let Err(error) = app.shut_down()
    {
        eprintln!("inkfield: {error}");
    }
}

/// Skips the libraries' exit handlers, which would use the display again.
fn exit() -> ! {
    // SAFETY: takes no pointers.
    unsafe { libc::_exit(1) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_with_a_value_out_of_range_does_not_end_the_program() {
        let event = XErrorEvent { error_code: VALUE_ERROR, ..XErrorEvent::default() };
        // SAFETY: the display is not used for this error.
        unsafe { on_protocol_error(std::ptr::null_mut(), &event) };
        assert!(!has_failed());
    }
}
