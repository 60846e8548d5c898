//! Reads the samples behind a pointer message. The functions are looked up as the program runs, since Wine lacks some.

use std::ffi::CStr;
use std::time::Duration;

use glam::{DVec2, dvec2};
use windows_sys::Win32::Foundation::{HANDLE, HWND, POINT, RECT};
use windows_sys::Win32::Graphics::Gdi::ClientToScreen;
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleW, GetProcAddress};
use windows_sys::Win32::System::SystemInformation::GetTickCount;
use windows_sys::Win32::UI::Input::Pointer::{POINTER_INFO, POINTER_PEN_INFO};
use windows_sys::Win32::UI::WindowsAndMessaging::{POINTER_INPUT_TYPE, PT_PEN, PT_TOUCH};
use windows_sys::core::{BOOL, w};

use super::messages::Sample;

type GetHistory<T> = unsafe extern "system" fn(u32, *mut u32, *mut T) -> BOOL;

/// A message's samples, newest first.
pub enum History {
    Pen(Vec<Sample>),
    Touch(Vec<Sample>),
}

pub struct PointerApi {
    kind: unsafe extern "system" fn(u32, *mut POINTER_INPUT_TYPE) -> BOOL,
    history: GetHistory<POINTER_INFO>,
    pen_history: GetHistory<POINTER_PEN_INFO>,
    device_rects: unsafe extern "system" fn(HANDLE, *mut RECT, *mut RECT) -> BOOL,
}

impl PointerApi {
    pub fn load() -> Option<Self> {
        // SAFETY: these are the functions' signatures in `winuser.h`.
        unsafe {
            Some(Self {
                kind: function(c"GetPointerType")?,
                history: function(c"GetPointerInfoHistory")?,
                pen_history: function(c"GetPointerPenInfoHistory")?,
                device_rects: function(c"GetPointerDeviceRects")?,
            })
        }
    }

    /// Returns the samples of the message that is being handled, if it is from a pen or a finger.
    pub fn read(&self, pointer: u32, window: HWND) -> Option<History> {
        let mut kind = 0;
        // SAFETY: `kind` outlives the call.
        unsafe { (self.kind)(pointer, &raw mut kind) };
        let pen_sample = |pen: &POINTER_PEN_INFO| Sample {
            pen_flags: pen.penFlags,
            pen_mask: pen.penMask,
            pressure: pen.pressure,
            tilt: dvec2(pen.tiltX.into(), pen.tiltY.into()),
            ..self.sample(&pen.pointerInfo, window)
        };
        match kind {
            PT_PEN => {
                Some(History::Pen(entries(self.pen_history, pointer)?.iter().map(pen_sample).collect()))
            }
            PT_TOUCH => Some(History::Touch(
                entries(self.history, pointer)?.iter().map(|info| self.sample(info, window)).collect(),
            )),
            _ => None,
        }
    }

    fn sample(&self, info: &POINTER_INFO, window: HWND) -> Sample {
        let mut corner = POINT::default();
        // SAFETY: the window is the one that has the message, and `corner` outlives the call.
        let now = unsafe {
            ClientToScreen(window, &raw mut corner);
            GetTickCount()
        };
        let age = if info.dwTime == 0 { 0 } else { (now.wrapping_sub(info.dwTime) as i32).max(0) };
        Sample {
            age: Duration::from_millis(age as u64),
            position: self.on_screen(info) - vector(corner),
            pointer_flags: info.pointerFlags,
            ..Sample::default()
        }
    }

    /// Returns the position in the device's own units, which are finer than pixels, if that agrees with the pixel.
    fn on_screen(&self, info: &POINTER_INFO) -> DVec2 {
        let [mut device, mut screen] = [RECT::default(); 2];
        // SAFETY: the device is the message's own, and both rectangles outlive the call.
        unsafe { (self.device_rects)(info.sourceDevice, &raw mut device, &raw mut screen) };
        let corner = |rect: RECT| dvec2(rect.left.into(), rect.top.into());
        let size = |rect: RECT| dvec2(rect.right.into(), rect.bottom.into()) - corner(rect);
        let exact = corner(screen)
            + (vector(info.ptHimetricLocationRaw) - corner(device)) / size(device) * size(screen);
        let pixel = vector(info.ptPixelLocationRaw);
        if exact.distance(pixel) < 2.0 { exact } else { pixel }
    }
}

fn vector(point: POINT) -> DVec2 {
    dvec2(point.x.into(), point.y.into())
}

fn entries<T: Clone + Default>(get: GetHistory<T>, pointer: u32) -> Option<Vec<T>> {
    let mut count = 0;
    // SAFETY: with no buffer, the function only counts. The second call has room for that many entries.
    unsafe {
        get(pointer, &raw mut count, std::ptr::null_mut());
        let mut entries = vec![T::default(); count as usize];
        (count > 0 && get(pointer, &raw mut count, entries.as_mut_ptr()) != 0).then_some(entries)
    }
}

/// Returns a function of `user32.dll`.
///
/// # Safety
///
/// `F` must be the pointer type of that function.
unsafe fn function<F>(name: &CStr) -> Option<F> {
    // SAFETY: both names are terminated, the library is never unloaded, and the caller vouches for the type.
    unsafe {
        GetProcAddress(GetModuleHandleW(w!("user32.dll")), name.as_ptr().cast())
            .map(|address| std::mem::transmute_copy(&address))
    }
}
