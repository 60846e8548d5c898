//! Offers several formats on the clipboard at once, which `arboard` cannot do. Each is made only when a program asks for it.

use std::cell::OnceCell;
use std::collections::HashMap;

use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ChangeWindowAttributesAux, ConnectionExt as _, CreateWindowAux, EventMask, PropMode,
    Property, SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, SelectionRequestEvent, Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::error::X11Error;

/// Anything larger than this is sent in pieces.
const MAX_PIECE_BYTES: usize = 4 << 20;
/// The room that a request needs besides its data.
const REQUEST_HEADER_BYTES: usize = 64;

/// The names that a format goes by, and a function that returns its bytes if it can.
pub type Offer = (&'static [&'static str], Box<dyn Fn() -> Option<Vec<u8>> + Send>);

/// Takes the clipboard, and answers for it on a new thread until something else is copied.
pub fn offer_on_clipboard(offers: Vec<Offer>) -> Result<(), X11Error> {
    let (connection, screen) = x11rb::connect(None)?;
    let window = connection.generate_id()?;
    let root = connection.setup().roots[screen].root;
    connection.create_window(
        0,
        window,
        root,
        0,
        0,
        1,
        1,
        0,
        WindowClass::INPUT_ONLY,
        0,
        &CreateWindowAux::new(),
    )?;
    let atom = |name: &str| Ok::<_, X11Error>(connection.intern_atom(false, name.as_bytes())?.reply()?.atom);
    let mut targets = Vec::new();
    for (index, (names, _)) in offers.iter().enumerate() {
        for name in *names {
            targets.push((atom(name)?, index));
        }
    }
    let (list_target, in_pieces) = (atom("TARGETS")?, atom("INCR")?);
    connection.set_selection_owner(window, atom("CLIPBOARD")?, x11rb::CURRENT_TIME)?.check()?;
    let made = offers.iter().map(|_| OnceCell::new()).collect();
    let owner = Owner { connection, offers, made, targets, list_target, in_pieces };
    std::thread::spawn(move || {
        if let Err(error) = owner.serve() {
            log::warn!("what was copied is no longer offered: {error}");
        }
    });
    Ok(())
}

struct Owner {
    connection: RustConnection,
    offers: Vec<Offer>,
    /// The bytes of each offer, once they have been asked for.
    made: Vec<OnceCell<Option<Vec<u8>>>>,
    /// Each name of a format, with the index of its offer.
    targets: Vec<(Atom, usize)>,
    list_target: Atom,
    in_pieces: Atom,
}

/// The format and the remaining bytes of each transfer in pieces, by the window and the property that they go to.
type Transfers<'a> = HashMap<(Window, Atom), (Atom, &'a [u8])>;

impl Owner {
    fn serve(&self) -> Result<(), X11Error> {
        let mut transfers = Transfers::new();
        loop {
            match self.connection.wait_for_event()? {
                Event::SelectionClear(_) => return Ok(()),
                Event::SelectionRequest(request) => self.answer(request, &mut transfers)?,
                // Deleting a piece asks for the next, and an empty one is the last.
                Event::PropertyNotify(change) if change.state == Property::DELETE => {
                    if let Some((format, rest)) = transfers.remove(&(change.window, change.atom)) {
                        let (piece, rest) = rest.split_at(rest.len().min(self.piece_bytes()));
                        self.connection.change_property8(
                            PropMode::REPLACE,
                            change.window,
                            change.atom,
                            format,
                            piece,
                        )?;
                        if !piece.is_empty() {
                            transfers.insert((change.window, change.atom), (format, rest));
                        }
                    }
                }
                _ => {}
            }
            self.connection.flush()?;
        }
    }

    fn answer<'a>(
        &'a self,
        request: SelectionRequestEvent,
        transfers: &mut Transfers<'a>,
    ) -> Result<(), X11Error> {
        let SelectionRequestEvent { requestor, selection, target, time, .. } = request;
        // The oldest programs name no property.
        let mut property = if request.property == x11rb::NONE { target } else { request.property };
        match self.bytes_of(target) {
            Some(bytes) if bytes.len() <= self.piece_bytes() => {
                self.connection.change_property8(PropMode::REPLACE, requestor, property, target, bytes)?;
            }
            Some(bytes) => {
                self.connection.change_window_attributes(
                    requestor,
                    &ChangeWindowAttributesAux::new().event_mask(EventMask::PROPERTY_CHANGE),
                )?;
                self.connection.change_property32(
                    PropMode::REPLACE,
                    requestor,
                    property,
                    self.in_pieces,
                    &[bytes.len() as u32],
                )?;
                transfers.insert((requestor, property), (target, bytes));
            }
            None if target == self.list_target => {
                let list =
                    Vec::from_iter([target].into_iter().chain(self.targets.iter().map(|(atom, _)| *atom)));
                self.connection.change_property32(
                    PropMode::REPLACE,
                    requestor,
                    property,
                    AtomEnum::ATOM,
                    &list,
                )?;
            }
            None => property = x11rb::NONE,
        }
        let reply = SelectionNotifyEvent {
            response_type: SELECTION_NOTIFY_EVENT,
            sequence: 0,
            time,
            requestor,
            selection,
            target,
            property,
        };
        self.connection.send_event(false, requestor, EventMask::NO_EVENT, reply)?;
        Ok(())
    }

    fn bytes_of(&self, target: Atom) -> Option<&[u8]> {
        let &(_, index) = self.targets.iter().find(|(atom, _)| *atom == target)?;
        self.made[index].get_or_init(&self.offers[index].1).as_deref()
    }

    fn piece_bytes(&self) -> usize {
        MAX_PIECE_BYTES.min(self.connection.maximum_request_bytes() - REQUEST_HEADER_BYTES)
    }
}
