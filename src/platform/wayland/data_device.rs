//! Follows what is on the clipboard, and takes the files that are dropped on the window.

use std::io::PipeReader;
use std::sync::{Mutex, PoisonError};

use glam::DVec2;
use wayland_client::Proxy;
use wayland_client::protocol::wl_data_device;
use wayland_client::protocol::wl_data_device_manager::DndAction;
use wayland_client::protocol::wl_data_offer::WlDataOffer;

use super::queue::InputQueue;
use super::transfer;
use crate::app::Event;
use crate::input::{Input, Pointer};
use crate::platform::clipboard::selection::{FILES_FORMAT, files_in};
use crate::platform::events::Mailbox;

/// The formats that an offer has, which is the data that goes with its object.
#[derive(Default)]
pub struct Formats(Mutex<Vec<String>>);

impl Formats {
    pub fn add(&self, format: String) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(format);
    }

    pub fn of(offer: &WlDataOffer) -> Vec<String> {
        offer
            .data::<Self>()
            .map(|formats| formats.0.lock().unwrap_or_else(PoisonError::into_inner).clone())
            .unwrap_or_default()
    }
}

pub struct DataDevice {
    pub selection: Option<WlDataOffer>,
    /// The files that are being dragged over the window, and where they are.
    dragged: Option<WlDataOffer>,
    position: DVec2,
    mailbox: Mailbox,
}

impl DataDevice {
    pub fn new(mailbox: Mailbox) -> Self {
        Self { selection: None, dragged: None, position: DVec2::ZERO, mailbox }
    }

    pub fn handle(&mut self, event: wl_data_device::Event, input: &InputQueue) {
        use wl_data_device::Event;
        match event {
            Event::Selection { id } => replace(&mut self.selection, id),
            Event::Enter { serial, x, y, id: Some(offer), .. } => {
                self.position = input.to_logical(x, y);
                if Formats::of(&offer).iter().any(|format| format == FILES_FORMAT) {
                    offer.accept(serial, Some(FILES_FORMAT.into()));
                    offer.set_actions(DndAction::Copy, DndAction::Copy);
                    replace(&mut self.dragged, Some(offer));
                } else {
                    offer.destroy();
                }
            }
            Event::Motion { x, y, .. } => self.position = input.to_logical(x, y),
            Event::Leave => replace(&mut self.dragged, None),
            Event::Drop if let Some(offer) = self.dragged.take() => {
                match transfer::request(&offer, FILES_FORMAT) {
                    Ok(pipe) => self.receive_files(pipe),
                    Err(error) => log::warn!("the dropped files cannot be read: {error}"),
                }
                // The source has been handed the pipe by the time that it hears of this.
                offer.finish();
                offer.destroy();
            }
            _ => {}
        }
    }

    fn receive_files(&self, pipe: PipeReader) {
        let mailbox = self.mailbox.clone();
        let position = self.position;
        std::thread::spawn(move || match transfer::read(pipe) {
            Ok(list) => {
                mailbox.send(Event::Input(Input::Pointer(Pointer { position, ..Pointer::default() })));
                for file in files_in(&list) {
                    mailbox.send(Event::Dropped(file));
                }
            }
            Err(error) => log::warn!("the dropped files cannot be read: {error}"),
        });
    }
}

fn replace(place: &mut Option<WlDataOffer>, offer: Option<WlDataOffer>) {
    if let Some(old) = std::mem::replace(place, offer) {
        old.destroy();
    }
}
