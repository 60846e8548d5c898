//! Reads the clipboard, and hands what was copied to a clipboard manager.

use std::time::{Duration, Instant};

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{Atom, AtomEnum, ConnectionExt, EventMask, GetPropertyReply, Property, Window};
use x11rb::rust_connection::RustConnection;

use super::clipboard_owner::offer_on_clipboard;
use super::error::X11Error;
use super::hidden_window;
use crate::media;
use crate::platform::clipboard::selection::{BackendResult, Offer, Selection};

/// An owner that is silent for longer than this has hung.
const TIMEOUT: Duration = Duration::from_secs(4);
const POLL_INTERVAL: Duration = Duration::from_millis(1);

/// Each request has a connection of its own, so that a late answer cannot be taken for the next one.
#[derive(Default)]
pub struct X11Selection {
    /// The window through which the program last took the clipboard.
    owner: Option<Window>,
}

impl Selection for X11Selection {
    fn offer(&mut self, offers: Vec<Offer>) -> BackendResult<()> {
        self.owner = Some(offer_on_clipboard(offers)?);
        Ok(())
    }

    /// An owner that lists no formats is asked for text.
    fn formats(&mut self) -> BackendResult<Vec<String>> {
        Ok(ClipboardReader::connect()?.formats()?.unwrap_or_else(|| vec!["UTF8_STRING".into()]))
    }

    fn read(&mut self, format: &str) -> BackendResult<Vec<u8>> {
        Ok(ClipboardReader::connect()?.read(format)?)
    }

    fn hand_over(&mut self) {
        if let Some(owner) = self.owner
            && let Err(error) =
                ClipboardReader::connect().and_then(|reader| reader.ask_manager_to_save(owner))
        {
            log::debug!("no clipboard manager has taken what was copied: {error}");
        }
    }
}

struct ClipboardReader {
    connection: RustConnection,
    /// The owner puts its answers in a property of this window.
    window: Window,
}

impl ClipboardReader {
    fn connect() -> Result<Self, X11Error> {
        let (connection, screen) = x11rb::connect(None)?;
        let window = hidden_window::create(&connection, screen, EventMask::PROPERTY_CHANGE)?;
        Ok(Self { connection, window })
    }

    /// Returns the names of the formats, such as `image/png`, or `None` if the owner does not list them.
    fn formats(&self) -> Result<Option<Vec<String>>, X11Error> {
        let name =
            |atom| Ok(String::from_utf8_lossy(&self.connection.get_atom_name(atom)?.reply()?.name).into());
        self.request(self.atom("TARGETS")?)?.value32().map(|atoms| atoms.map(name).collect()).transpose()
    }

    /// Returns the bytes in one format. It stops once they are more than any image may have.
    fn read(&self, format: &str) -> Result<Vec<u8>, X11Error> {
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

    /// If `owner` still has the clipboard, waits until a manager has copied it, or the server says that there is none.
    fn ask_manager_to_save(&self, owner: Window) -> Result<(), X11Error> {
        if self.connection.get_selection_owner(self.atom("CLIPBOARD")?)?.reply()?.owner != owner {
            return Ok(());
        }
        let (manager, save) = (self.atom("CLIPBOARD_MANAGER")?, self.atom("SAVE_TARGETS")?);
        self.connection.convert_selection(self.window, manager, save, x11rb::NONE, x11rb::CURRENT_TIME)?;
        self.connection.flush()?;
        self.wait_for(|event| matches!(event, Event::SelectionNotify(_)))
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
