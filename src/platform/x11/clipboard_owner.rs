//! Offers several formats on the clipboard at once.

use std::collections::HashMap;

use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ChangeWindowAttributesAux, ConnectionExt as _, EventMask, PropMode, Property,
    SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, SelectionRequestEvent, Window,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::error::X11Error;
use super::hidden_window;
use crate::platform::clipboard::selection::Offer;

/// Anything larger than this is sent in pieces.
const MAX_PIECE_BYTES: usize = 4 << 20;
/// The room that a request needs besides its data.
const REQUEST_HEADER_BYTES: usize = 64;

x11rb::atom_manager! {
    Atoms: AtomsCookie { CLIPBOARD, TARGETS, MULTIPLE, INCR, }
}

/// Takes the clipboard, and answers for it on a new thread until something else is copied. Returns the owner's window.
pub fn offer_on_clipboard(offers: Vec<Offer>) -> Result<Window, X11Error> {
    let (connection, screen) = x11rb::connect(None)?;
    let window = hidden_window::create(&connection, screen, EventMask::NO_EVENT)?;
    let atoms = Atoms::new(&connection)?.reply()?;
    let mut targets = Vec::new();
    for (index, offer) in offers.iter().enumerate() {
        for name in offer.names {
            targets.push((connection.intern_atom(false, name.as_bytes())?.reply()?.atom, index));
        }
    }
    connection.set_selection_owner(window, atoms.CLIPBOARD, x11rb::CURRENT_TIME)?.check()?;

    let owner = Owner { connection, offers, targets, atoms };
    std::thread::spawn(move || {
        if let Err(error) = owner.serve() {
            log::warn!("what was copied is no longer offered: {error}");
        }
    });
    Ok(window)
}

struct Owner {
    connection: RustConnection,
    offers: Vec<Offer>,
    /// Each name of a format, with the index of its offer.
    targets: Vec<(Atom, usize)>,
    atoms: Atoms,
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
        let property = if request.property == x11rb::NONE { target } else { request.property };
        let is_answered = if target == self.atoms.MULTIPLE {
            self.put_multiple(requestor, property, transfers)?;
            true
        } else {
            self.put(requestor, property, target, transfers)?
        };
        let property = if is_answered { property } else { x11rb::NONE };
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

    /// Answers each pair of a format and a property in `list`, and strikes out the formats that are not offered.
    /// A clipboard manager asks in this way.
    fn put_multiple<'a>(
        &'a self,
        requestor: Window,
        list: Atom,
        transfers: &mut Transfers<'a>,
    ) -> Result<(), X11Error> {
        let Ok(asked) = self.connection.get_property(false, requestor, list, AtomEnum::ANY, 0, 1024)?.reply()
        else {
            return Ok(());
        };
        let mut pairs = Vec::from_iter(asked.value32().into_iter().flatten());
        for [target, property] in pairs.as_chunks_mut().0 {
            if !self.put(requestor, *property, *target, transfers)? {
                *property = x11rb::NONE;
            }
        }
        self.connection.change_property32(PropMode::REPLACE, requestor, list, asked.type_, &pairs)?;
        Ok(())
    }

    /// Puts one format in a property, and returns whether it is offered.
    fn put<'a>(
        &'a self,
        requestor: Window,
        property: Atom,
        target: Atom,
        transfers: &mut Transfers<'a>,
    ) -> Result<bool, X11Error> {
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
                    self.atoms.INCR,
                    &[bytes.len() as u32],
                )?;
                transfers.insert((requestor, property), (target, bytes));
            }
            None if target == self.atoms.TARGETS => {
                let list = Vec::from_iter(
                    [target, self.atoms.MULTIPLE]
                        .into_iter()
                        .chain(self.targets.iter().map(|(atom, _)| *atom)),
                );
                self.connection.change_property32(
                    PropMode::REPLACE,
                    requestor,
                    property,
                    AtomEnum::ATOM,
                    &list,
                )?;
            }
            None => return Ok(false),
        }
        Ok(true)
    }

    fn bytes_of(&self, target: Atom) -> Option<&[u8]> {
        let &(_, index) = self.targets.iter().find(|(atom, _)| *atom == target)?;
        self.offers[index].bytes()
    }

    fn piece_bytes(&self) -> usize {
        MAX_PIECE_BYTES.min(self.connection.maximum_request_bytes() - REQUEST_HEADER_BYTES)
    }
}
