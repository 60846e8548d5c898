//! Starts SDL's video, with the hints that it needs.

use sdl2::{VideoSubsystem, hint};

use super::error::PlatformError;

/// Where frames may be drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Screen,
    /// Whichever driver SDL picks, even one that shows nothing.
    Any,
    Offscreen,
}

pub fn start(target: Target) -> Result<VideoSubsystem, PlatformError> {
    for (name, value) in [
        ("SDL_APP_NAME", "Inkfield"),
        ("SDL_NO_SIGNAL_HANDLERS", "1"),
        // Closing the main window quits, whether or not the audience window is open.
        ("SDL_QUIT_ON_LAST_WINDOW_CLOSE", "0"),
        // A long preedit then comes whole, and not in pieces.
        ("SDL_IME_SUPPORT_EXTENDED_TEXT", "1"),
        // Otherwise SDL claims the events that pens are read from.
        ("SDL_VIDEO_X11_XINPUT2", "0"),
        ("SDL_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR", "0"),
        ("SDL_VIDEO_ALLOW_SCREENSAVER", "1"),
        ("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1"),
        ("SDL_TOUCH_MOUSE_EVENTS", "0"),
        ("SDL_VIDEO_MINIMIZE_ON_FOCUS_LOSS", "0"),
        // The window's size is then in logical pixels, at the scale of whichever monitor it is on.
        ("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2"),
        ("SDL_WINDOWS_DPI_SCALING", "1"),
    ] {
        hint::set(name, value);
    }
    // SDL passes the title through the C locale, and drops one that the locale cannot spell.
    #[cfg(target_os = "linux")]
    // SAFETY: the name is a terminated string, and no other thread uses the C locale yet.
    unsafe {
        libc::setlocale(libc::LC_CTYPE, c"C.UTF-8".as_ptr());
    }
    if target == Target::Offscreen {
        hint::set_with_priority("SDL_VIDEODRIVER", "offscreen", &hint::Hint::Override);
    } else {
        #[cfg(target_os = "linux")]
        hint::set("SDL_VIDEODRIVER", super::wayland::choose_drivers());
    }
    let video = sdl2::init().and_then(|sdl| sdl.video()).map_err(|message| {
        log::debug!("{message}");
        if target == Target::Offscreen { PlatformError::Sdl(message) } else { PlatformError::NoDisplay }
    })?;
    if target == Target::Screen && ["offscreen", "dummy"].contains(&video.current_video_driver()) {
        return Err(PlatformError::NoDisplay);
    }
    log::info!("the video driver is {}", video.current_video_driver());
    Ok(video)
}
