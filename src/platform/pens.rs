//! The one interface behind which each system's pens live. SDL2 sees a pen only as a mouse.

use std::time::Instant;

use crate::app::Event;
use crate::jobs::Waker;

/// A source of all pointer input for a window. While there is one, SDL's mouse and touch are ignored.
pub trait Pointers {
    /// Appends what has arrived, with positions divided by `scale`. Never blocks.
    fn read(&mut self, scale: f64, events: &mut Vec<(Instant, Event)>);

    /// When an event of SDL's really happened, if this source can tell better than SDL can.
    fn time_of(&mut self, event: &sdl2::sys::SDL_Event) -> Option<Instant>;

    /// The desktop's scale, on a system where SDL does not report it.
    fn scale(&self) -> Option<f64>;
}

/// The best source that this system has. `INKFIELD_POINTER=sdl` asks for none.
pub fn connect(window: &sdl2::video::Window, waker: &Waker) -> Option<Box<dyn Pointers>> {
    if std::env::var_os("INKFIELD_POINTER").is_some_and(|choice| choice == "sdl") {
        return None;
    }
    #[cfg(target_os = "linux")]
    if window.subsystem().current_video_driver() == "x11" {
        match super::x11::XInput::connect(window, waker.clone()) {
            Ok(pointers) => return Some(Box::new(pointers)),
            Err(error) => log::warn!("pens will work as a mouse, since XInput 2 cannot be used: {error:#}"),
        }
    }
    let _ = (window, waker);
    None
}
