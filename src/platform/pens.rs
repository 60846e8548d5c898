//! Chooses the source of pen input for the system that the program runs on.

use super::pointer_source::PointerSource;
use crate::jobs::Waker;

/// Returns the best source that this system has, or `None` to use SDL. `INKFIELD_POINTER=sdl` forces that.
pub fn connect(window: &sdl2::video::Window, waker: &Waker) -> Option<Box<dyn PointerSource>> {
    if std::env::var_os("INKFIELD_POINTER").is_some_and(|choice| choice == "sdl") {
        return None;
    }
    #[cfg(target_os = "linux")]
    if window.subsystem().current_video_driver() == "x11" {
        match super::x11::XInput::connect(window, waker.clone()) {
            Ok(pointers) => return Some(Box::new(pointers)),
            Err(error) => log::warn!("pens will work as a mouse, since XInput 2 cannot be used: {error}"),
        }
    }
    let _ = (window, waker);
    None
}
