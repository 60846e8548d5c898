//! Chooses between X11 and Wayland for input and the clipboard.

use sdl2::video::Window;

use super::clipboard::Backend;
use super::events::Events;
use super::wayland::WaylandInput;
use super::x11::{X11Selection, XInput};

/// Gives `events` the best pointer source that there is, and returns the clipboard. On X11,
/// `INKFIELD_POINTER=sdl` leaves the pointer to SDL.
pub fn connect(window: &Window, events: &mut Events) -> Box<dyn Backend> {
    let wants_pointer = std::env::var_os("INKFIELD_POINTER").is_none_or(|choice| choice != "sdl");
    match window.subsystem().current_video_driver() {
        "x11" if wants_pointer => match XInput::connect(window, events.mailbox.waker.clone()) {
            Ok(pointers) => events.pointers = Some(Box::new(pointers)),
            Err(error) => log::warn!("pens will work as a mouse, since XInput 2 cannot be used: {error}"),
        },
        "wayland" => match WaylandInput::connect(window, events.mailbox.clone()) {
            Ok(pointers) => {
                let selection = pointers.selection();
                events.pointers = Some(Box::new(pointers));
                return Box::new(selection);
            }
            Err(error) => {
                log::warn!("pens will work as a mouse, since the compositor cannot be used: {error}")
            }
        },
        _ => {}
    }
    Box::new(X11Selection::default())
}
