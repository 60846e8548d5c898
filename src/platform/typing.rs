//! Tells the system's input method when and where text is being typed.

use sdl2::VideoSubsystem;
use sdl2::keyboard::TextInputUtil;

use crate::geometry::Rect;

pub struct Typing {
    input: TextInputUtil,
    /// An input method would swallow the tool keys, so it is put to sleep between texts. Without one,
    /// text stays on, so that no key is lost in the frame before a text begins.
    sleeps: bool,
    place: Option<Rect>,
}

impl Typing {
    pub fn new(video: &VideoSubsystem) -> Self {
        let names_one = |variable| {
            std::env::var(variable).is_ok_and(|value| !value.is_empty() && !value.ends_with("none"))
        };
        let (input, sleeps) = (
            video.text_input(),
            !cfg!(target_os = "linux") || names_one("XMODIFIERS") || names_one("SDL_IM_MODULE"),
        );
        if sleeps {
            input.stop();
        }
        Self { input, sleeps, place: None }
    }

    /// `place` is the caret's, in the window's coordinates.
    pub fn follow(&mut self, place: Option<Rect>) {
        let before = std::mem::replace(&mut self.place, place);
        match place {
            _ if place == before => {}
            Some(place) => {
                self.input.set_rect(sdl2::rect::Rect::new(
                    place.min.x as i32,
                    place.min.y as i32,
                    1,
                    place.size().y as u32,
                ));
                if self.sleeps && before.is_none() {
                    self.input.start();
                }
            }
            None if self.sleeps => self.input.stop(),
            None => {}
        }
    }
}
