//! The windows that are never shown, which X needs as the address of some requests.

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, CreateWindowAux, EventMask, Window, WindowClass};
use x11rb::rust_connection::RustConnection;

use super::error::X11Error;

/// Makes a hidden window that is sent these `events`.
pub fn create(connection: &RustConnection, screen: usize, events: EventMask) -> Result<Window, X11Error> {
    let window = connection.generate_id()?;
    let root = connection.setup().roots[screen].root;
    let attributes = CreateWindowAux::new().event_mask(events);
    connection.create_window(0, window, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &attributes)?;
    Ok(window)
}
