//! Lists the clipboard's formats, and reads an image or items from it.
//!
//! `arboard` does the rest. It has no call for the list, and it drops a transfer if one of its pieces
//! takes more than 10 ms to arrive, as those of a large image do.

use std::time::{Duration, Instant};

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ConnectionExt, CreateWindowAux, EventMask, GetPropertyReply, Property, Window,
    WindowClass,
};
use x11rb::rust_connection::RustConnection;

use super::error::X11Error;
use crate::media;

/// An owner that is silent for longer than this has hung.
const TIMEOUT: Duration = Duration::from_secs(4);
const POLL_INTERVAL: Duration = Duration::from_millis(1);

pub struct ClipboardReader {
    connection: RustConnection,
    /// The owner puts its answers in a property of this window.
    window: Window,
}

impl ClipboardReader {
    pub fn connect() -> Result<Self, X11Error> {
        let (connection, screen) = x11rb::connect(None)?;
        let root = connection.setup().roots[screen].root;
        let window = connection.generate_id()?;
        let events = CreateWindowAux::new().event_mask(EventMask::PROPERTY_CHANGE);
        connection.create_window(0, window, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &events)?;
        Ok(Self { connection, window })
    }

    /// Returns the names of the formats, such as `image/png`, or `None` if the owner does not list them.
    pub fn formats(&self) -> Result<Option<Vec<String>>, X11Error> {
        let name =
            |atom| Ok(String::from_utf8_lossy(&self.connection.get_atom_name(atom)?.reply()?.name).into());
        self.request(self.atom("TARGETS")?)?.value32().map(|atoms| atoms.map(name).collect()).transpose()
    }

    /// Returns the bytes in one format. It stops once they are more than any image may have.
    pub fn read(&self, format: &str) -> Result<Vec<u8>, X11Error> {
        let format = self.atom(format)?;
        let answer = self.request(format)?;
        if answer.type_ != self.atom("INCR")? {
            return Ok(answer.value);
        }
        // Taking each piece asks for the next, and an empty one is the last.
        let mut bytes = Vec::new();
        loop {
            self.wait_for(
                |event| matches!(event, Event::PropertyNotify(change) if change.state == Property::NEW_VALUE),
            )?;
            let piece = self.take_property(format)?.value;
            if piece.is_empty() || media::check_size(bytes.len() as u64).is_err() {
                return Ok(bytes);
            }
            bytes.extend(piece);
        }
    }

    fn request(&self, format: Atom) -> Result<GetPropertyReply, X11Error> {
        self.connection.convert_selection(
            self.window,
            self.atom("CLIPBOARD")?,
            format,
            format,
            x11rb::CURRENT_TIME,
        )?;
        self.connection.flush()?;
        self.wait_for(|event| matches!(event, Event::SelectionNotify(_)))?;
        self.take_property(format)
    }

    fn take_property(&self, property: Atom) -> Result<GetPropertyReply, X11Error> {
        Ok(self
            .connection
            .get_property(true, self.window, property, AtomEnum::ANY, 0, u32::MAX / 4)?
            .reply()?)
    }

    fn wait_for(&self, is_awaited: impl Fn(&Event) -> bool) -> Result<(), X11Error> {
        let deadline = Instant::now() + TIMEOUT;
        while Instant::now() < deadline {
            match self.connection.poll_for_event()? {
                Some(event) if is_awaited(&event) => return Ok(()),
                Some(_) => {}
                None => std::thread::sleep(POLL_INTERVAL),
            }
        }
        Err(X11Error::ClipboardTimeout)
    }

    fn atom(&self, name: &str) -> Result<Atom, X11Error> {
        Ok(self.connection.intern_atom(false, name.as_bytes())?.reply()?.atom)
    }
}
