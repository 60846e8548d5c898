//! Scrolls the window by copying the pixels that are already in it.

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ClipOrdering, ConnectionExt as _, CreateGCAux, Gcontext, Rectangle, Window};
use x11rb::rust_connection::RustConnection;

use super::error::X11Error;
use super::handles;
use crate::render::Scroll;

/// This is safe only with software GL, whose pixels have reached the server by the time a present returns.
pub struct Scroller {
    connection: RustConnection,
    window: Window,
    context: Gcontext,
}

impl Scroller {
    pub fn connect(window: &sdl2::video::Window) -> Option<Self> {
        let window = handles::window_id(window)?;
        let (connection, _) = RustConnection::connect(None).ok()?;
        let context = connection.generate_id().ok()?;
        connection
            .create_gc(context, window, &CreateGCAux::new().graphics_exposures(1))
            .ok()?
            .check()
            .ok()?;
        Some(Self { connection, window, context })
    }

    /// Copies the pixels, and returns whether all of them were available. Those under another window are
    /// not.
    pub fn scroll(&self, scroll: &Scroll) -> Result<bool, X11Error> {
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
        let from_x = to.x - scroll.by.x as i16;
        let from_y = to.y - scroll.by.y as i16;
        connection.set_clip_rectangles(ClipOrdering::YX_BANDED, *context, 0, 0, &clip)?;
        connection
            .copy_area(*window, *window, *context, from_x, from_y, to.x, to.y, to.width, to.height)?
            .check()?;
        let mut is_complete = true;
        while let Some(event) = connection.poll_for_event()? {
            is_complete &= matches!(event, Event::NoExposure(_));
        }
        Ok(is_complete)
    }
}
