//! Slides the pixels that are already in the window.

use anyhow::Result;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ClipOrdering, ConnectionExt as _, CreateGCAux, Gcontext, Rectangle, Window};
use x11rb::rust_connection::RustConnection;

use super::handles;
use crate::render::Scroll;

/// Only for software GL, whose pictures have reached the server by the time a present returns.
pub struct Slider {
    connection: RustConnection,
    window: Window,
    context: Gcontext,
}

impl Slider {
    pub fn connect(window: &sdl2::video::Window) -> Option<Self> {
        let (window, (connection, _)) = (handles::window_id(window)?, RustConnection::connect(None).ok()?);
        let context = connection.generate_id().ok()?;
        connection
            .create_gc(context, window, &CreateGCAux::new().graphics_exposures(1))
            .ok()?
            .check()
            .ok()?;
        Some(Self { connection, window, context })
    }

    /// Answers whether all of it was there to slide. What another window covers is not.
    pub fn slide(&self, scroll: &Scroll) -> Result<bool> {
        let Self { connection, window, context } = self;
        let rectangle = |rect: &skia_safe::IRect| Rectangle {
            x: rect.left as i16,
            y: rect.top as i16,
            width: rect.width() as u16,
            height: rect.height() as u16,
        };
        let clip: Vec<_> = scroll.kept.iter().map(rectangle).collect();
        let to = rectangle(
            &scroll.kept.iter().copied().reduce(|a, b| skia_safe::IRect::join(&a, &b)).unwrap_or_default(),
        );
        let (from_x, from_y) = (to.x - scroll.by.x as i16, to.y - scroll.by.y as i16);
        connection.set_clip_rectangles(ClipOrdering::YX_BANDED, *context, 0, 0, &clip)?;
        connection
            .copy_area(*window, *window, *context, from_x, from_y, to.x, to.y, to.width, to.height)?
            .check()?;
        let mut was_whole = true;
        while let Some(event) = connection.poll_for_event()? {
            was_whole &= matches!(event, Event::NoExposure(_));
        }
        Ok(was_whole)
    }
}
