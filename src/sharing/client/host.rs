//! What a host's client has that a guest's does not: the room's keys, its server and its journal.

use std::io;
use std::sync::Arc;

use super::drawings::Drawings;
use super::http::Http;
use crate::geometry::Rect;
use crate::model::Scene;
use crate::sharing::access::Policy;
use crate::sharing::assets::Assets;
use crate::sharing::crdt::{Details, SharedBoard};
use crate::sharing::hosting::{RoomKeys, ServerUrls};
use crate::sharing::journal::Journal;
use crate::sharing::replica::details_of;
use crate::sharing::server::Server;
use crate::sharing::{HostControl, HostOptions, Invitation, Link, SharingError, Venue};

pub struct Host {
    pub details: Details,
    pub drawings: Drawings,
    keys: RoomKeys,
    /// The server's URL in the links.
    public_url: String,
    /// The server that this program runs, unless the room is on a relay.
    server: Option<Server>,
    relay_key: String,
    sent_policy: Option<Policy>,
    journal: Option<Journal>,
}

impl Host {
    /// Opens a room for a board, or carries on with the one that it had. Also returns the host's own link.
    pub fn open(
        name: &str,
        scene: Scene,
        options: HostOptions,
    ) -> Result<(Self, SharedBoard, Link), SharingError> {
        let visible = scene.intersecting(Rect::EVERYTHING).into_iter().filter(|item| scene.is_visible(item));
        let items: Vec<Arc<_>> = visible.cloned().collect();
        let assets = Assets::default();
        let mut board = SharedBoard::new(assets.clone());
        let saved = options.folder.as_ref().and_then(|folder| Journal::load(folder, &mut board));
        // Another board may have been given the same file name, and the old links must not lead to that.
        let is_same_board =
            items.iter().any(|item| board.contains(item.id)) || (items.is_empty() && board.is_empty());
        let (mut keys, mut board) = match saved {
            Some(keys) if is_same_board => (keys, board),
            _ => (RoomKeys::new()?, SharedBoard::new(assets.clone())),
        };
        let details = details_of(name, scene.layers());
        board.make_equal_to(&items, &details)?;
        let (server, urls, relay_key) = match options.venue {
            Venue::Here(address) => {
                let (listener, address) = keys.listen(address)?;
                let server = Server::start(listener, keys.room(), keys.policy(), assets)?;
                (Some(server), ServerUrls::of(address), String::new())
            }
            Venue::Relay(relay) => {
                (None, ServerUrls { local: relay.server.clone(), public: relay.server }, relay.key)
            }
        };
        let journal = options.folder.map(|folder| Journal::start(&folder, &keys, &board));
        let link = keys.host_link(&urls.local);
        let host = Self {
            details,
            drawings: Drawings::new(scene),
            keys,
            public_url: urls.public,
            server,
            relay_key,
            sent_policy: None,
            journal,
        };
        Ok((host, board, link))
    }

    /// Returns the links, once the server knows of them.
    pub fn invitation(&self) -> Option<Invitation> {
        let is_known = self.sent_policy.as_ref() == Some(&self.keys.policy());
        is_known.then(|| self.keys.invitation(&self.public_url, self.server.is_none()))
    }

    pub fn control(&mut self, control: HostControl) -> io::Result<()> {
        self.keys.control(control)?;
        if let Some(journal) = &self.journal {
            journal.save_keys(&self.keys);
        }
        Ok(())
    }

    /// Tells the server the room's policy, unless it has been told.
    pub async fn send_policy(&mut self, http: &Http) -> Result<(), SharingError> {
        let policy = self.keys.policy();
        if self.sent_policy.as_ref() != Some(&policy) {
            http.put_policy(&policy, &self.relay_key).await?;
            self.sent_policy = Some(policy);
        }
        Ok(())
    }

    /// Has the policy sent again, since a relay that has been restarted may have lost the room.
    pub fn note_disconnection(&mut self) {
        self.sent_policy = None;
    }

    /// Queues an update for the journal. It follows from this many reports to the main thread.
    pub fn note_update(&mut self, update: &[u8], reports: u64) {
        if let Some(journal) = &mut self.journal {
            journal.add(update, reports);
        }
    }

    pub fn note_saved(&mut self, reports: u64) {
        if let Some(journal) = &mut self.journal {
            journal.write_up_to(reports);
        }
    }

    /// Disconnects everyone, and makes the links useless.
    pub async fn end_room(&mut self, http: &Http) -> Result<(), SharingError> {
        match http.delete_room().await {
            Ok(()) | Err(SharingError::Http(403 | 404)) => {
                Ok(self.journal.take().map_or(Ok(()), Journal::delete)?)
            }
            Err(error) => Err(error),
        }
    }
}
