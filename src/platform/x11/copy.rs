//! Presents part of the window, through `GLX_MESA_copy_sub_buffer`.

use std::ffi::{CStr, c_char, c_int, c_ulong, c_void};

use sdl2::video::Window;
use skia_safe::IRect;

use super::slide::Slider;
use crate::platform::gl::function;
use crate::render::Scroll;

type Display = *mut c_void;

/// Unlike a swap, a copy leaves the back buffer as it was, so a frame need draw only what changed.
pub struct Partial {
    display: Display,
    drawable: c_ulong,
    slider: Option<Slider>,
    copy: unsafe extern "C" fn(Display, c_ulong, c_int, c_int, c_int, c_int),
}

impl Partial {
    /// For the current GL context, if it is GLX's and has the extension.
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
            let slider = renderer.starts_with("llvmpipe").then(|| Slider::connect(window)).flatten();
            Some(Self {
                display,
                drawable,
                slider,
                copy: function(video, "glXCopySubBufferMESA").filter(|_| is_offered)?,
            })
        }
    }

    pub fn can_slide(&self) -> bool {
        self.slider.is_some()
    }

    /// Answers whether it worked.
    pub fn slide(&self, scroll: &Scroll) -> bool {
        self.slider.as_ref().is_some_and(|slider| slider.slide(scroll).unwrap_or(false))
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
