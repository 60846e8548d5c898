//! Presents part of the window, through `GLX_MESA_copy_sub_buffer`.

use std::ffi::{CStr, c_char, c_int, c_ulong, c_void};

use sdl2::video::Window;
use skia_safe::IRect;

use super::scroll::Scroller;
use crate::platform::gl::{function, is_software};
use crate::render::Scroll;

type Display = *mut c_void;

/// Presents by copying. Unlike a swap, a copy preserves the back buffer, so a frame needs to draw only its
/// damage.
pub struct PartialPresenter {
    display: Display,
    drawable: c_ulong,
    scroller: Option<Scroller>,
    copy: unsafe extern "C" fn(Display, c_ulong, c_int, c_int, c_int, c_int),
}

impl PartialPresenter {
    /// Returns a presenter for the current GL context, if it is a GLX context with the extension.
    pub fn load(window: &Window, renderer: &str) -> Option<Self> {
        let video = window.subsystem();
        if video.current_video_driver() != "x11" {
            return None;
        }
        // SAFETY: each type is the function's own in the GLX specification. The display is checked
        // before it is used, and the string that GLX returns lives as long as the display.
        unsafe {
            let display = function::<unsafe extern "C" fn() -> Display>(video, "glXGetCurrentDisplay")?();
            let drawable = function::<unsafe extern "C" fn() -> c_ulong>(video, "glXGetCurrentDrawable")?();
            let query = function::<unsafe extern "C" fn(Display, c_int) -> *const c_char>(
                video,
                "glXQueryExtensionsString",
            )?;
            let extensions =
                Some(display).filter(|display| !display.is_null()).map(|display| query(display, 0))?;
            let is_offered = !extensions.is_null()
                && CStr::from_ptr(extensions).to_string_lossy().contains("GLX_MESA_copy_sub_buffer");
            let scroller = is_software(renderer).then(|| Scroller::connect(window)).flatten();
            Some(Self {
                display,
                drawable,
                scroller,
                copy: function(video, "glXCopySubBufferMESA").filter(|_| is_offered)?,
            })
        }
    }

    pub fn can_scroll(&self) -> bool {
        self.scroller.is_some()
    }

    /// Moves the window's pixels as `scroll` says, and returns whether that worked.
    pub fn scroll(&self, scroll: &Scroll) -> bool {
        self.scroller.as_ref().is_some_and(|scroller| scroller.scroll(scroll).unwrap_or(false))
    }

    pub fn present(&self, area: IRect, window_height: i32) {
        // SAFETY: this value is dropped before the GL context and window that these belong to.
        unsafe {
            (self.copy)(
                self.display,
                self.drawable,
                area.left,
                window_height - area.bottom,
                area.width(),
                area.height(),
            )
        }
    }
}
