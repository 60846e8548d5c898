//! The replacement for `x11` on other systems.

use sdl2::video::Window;
use skia_safe::IRect;

use crate::render::Scroll;

/// This type has no values, because no other system is known to present part of a window.
pub enum PartialPresenter {}

impl PartialPresenter {
    pub fn load(_: &Window, _: &str) -> Option<Self> {
        None
    }

    pub fn can_scroll(&self) -> bool {
        match *self {}
    }

    pub fn scroll(&self, _: &Scroll) -> bool {
        match *self {}
    }

    pub fn present(&self, _: IRect, _: i32) {
        match *self {}
    }
}
