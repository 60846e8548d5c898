//! The state of a session's connection.

use std::mem::discriminant;
use std::sync::Arc;

use super::{Invitation, Role, SharingError};

#[derive(Clone, Debug, Default)]
pub enum Connection {
    #[default]
    Connecting,
    Connected,
    /// The connection has been lost, and is being tried again. Edits are kept, and merge once it is back.
    Offline(Arc<SharingError>),
    /// The session is over.
    Ended(Arc<SharingError>),
}

#[derive(Clone, Debug, Default)]
pub struct Status {
    pub connection: Connection,
    pub role: Role,
    /// The server has not confirmed all of this peer's edits.
    pub has_unsent_edits: bool,
    /// How many images and PDFs are still to be downloaded.
    pub missing_assets: usize,
    /// A host has this once the room is open.
    pub invitation: Option<Invitation>,
}

impl Status {
    /// Returns whether the window shows the same for either. Edits that are on their way show only while offline.
    pub(super) fn looks_like(&self, other: &Self) -> bool {
        let shown = |status: &Self| {
            let is_behind = status.has_unsent_edits && !status.is_connected();
            (discriminant(&status.connection), status.role, status.missing_assets, is_behind)
        };
        shown(self) == shown(other) && self.invitation == other.invitation
    }

    pub fn is_connected(&self) -> bool {
        matches!(self.connection, Connection::Connected)
    }
}
