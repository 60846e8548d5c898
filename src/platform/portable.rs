//! Stands in for `x11` on other systems.

use sdl2::video::Window;
use skia_safe::IRect;

use crate::render::Scroll;

/// No other system is known to present part of a window, so there is never one of these.
pub enum Partial {}

impl Partial {
    pub fn load(_: &Window, _: &str) -> Option<Self> {
        None
    }

    pub fn can_slide(&self) -> bool {
        match *self {}
    }

    pub fn slide(&self, _: &Scroll) -> bool {
        match *self {}
    }

    pub fn present(&self, _: IRect, _: i32) {
        match *self {}
    }
}
