//! The window's AppKit object, and the desktop's preferences.

use objc2::rc::Retained;
use objc2_app_kit::{NSWindow, NSWorkspace};
use objc2_foundation::{NSUserDefaults, ns_string};
use sdl2::sys;

use crate::app::DesktopPreferences;

/// The leading fields of `SDL_SysWMinfo`. The `sdl2` crate's own way to the window panics unless it draws with Metal.
#[repr(C)]
struct WindowInfo {
    version: sys::SDL_version,
    subsystem: u32,
    window: *mut NSWindow,
}

pub fn window_of(window: &sdl2::video::Window) -> Option<Retained<NSWindow>> {
    // SAFETY: the struct is plain data for SDL to fill in, and for Cocoa it begins as `WindowInfo` does.
    unsafe {
        let mut full_info: sys::SDL_SysWMinfo = std::mem::zeroed();
        let info = (&raw mut full_info).cast::<WindowInfo>();
        sys::SDL_GetVersion(&raw mut (*info).version);
        sys::SDL_GetWindowWMInfo(window.raw(), info.cast());
        ((*info).subsystem == sys::SDL_SYSWM_TYPE::SDL_SYSWM_COCOA as u32)
            .then(|| Retained::retain((*info).window))?
    }
}

pub fn preferences() -> DesktopPreferences {
    let workspace = NSWorkspace::sharedWorkspace();
    let style = NSUserDefaults::standardUserDefaults().stringForKey(ns_string!("AppleInterfaceStyle"));
    DesktopPreferences {
        is_dark: style.is_some_and(|style| style.to_string() == "Dark"),
        high_contrast: workspace.accessibilityDisplayShouldIncreaseContrast(),
        reduced_motion: workspace.accessibilityDisplayShouldReduceMotion(),
    }
}
