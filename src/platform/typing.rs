//! Tells the system's input method when and where text is being typed.

use sdl2::VideoSubsystem;
use sdl2::keyboard::TextInputUtil;

use crate::geometry::Rect;

pub struct Typing {
    input: TextInputUtil,
    /// Whether there is an input method. It would swallow the tool shortcuts, so text input is then stopped
    /// unless a text is being edited. Otherwise it stays on, so that no key is lost just before editing
    /// begins.
    has_input_method: bool,
    caret: Option<Rect>,
}

impl Typing {
    pub fn new(video: &VideoSubsystem) -> Self {
        let is_set = |variable| {
            std::env::var(variable).is_ok_and(|value| !value.is_empty() && !value.ends_with("none"))
        };
        let input = video.text_input();
        let has_input_method =
            video.current_video_driver() != "x11" || is_set("XMODIFIERS") || is_set("SDL_IM_MODULE");
        if has_input_method {
            input.stop();
        }
        Self { input, has_input_method, caret: None }
    }

    /// Sets the caret's rectangle in window coordinates, or `None` when no text is being edited.
    pub fn follow(&mut self, caret: Option<Rect>) {
        let previous = std::mem::replace(&mut self.caret, caret);
        match caret {
            _ if caret == previous => {}
            Some(caret) => {
                self.input.set_rect(sdl2::rect::Rect::new(
                    caret.min.x as i32,
                    caret.min.y as i32,
                    1,
                    caret.size().y as u32,
                ));
                if self.has_input_method && previous.is_none() {
                    self.input.start();
                }
            }
            None if self.has_input_method => self.input.stop(),
            None => {}
        }
    }
}
