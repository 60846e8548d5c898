//! Why a board cannot be shared or joined.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use serde::de::IntoDeserializer;
use serde::de::value::Error as NameError;
use serde::{Deserialize, Serialize};

#[derive(Debug, thiserror::Error)]
pub enum SharingError {
    #[error("it is not a whole link to a shared board, which looks like http://host:port/room#token")]
    NotALink,
    #[error("it is not a relay's address, which looks like https://host or https://host#key")]
    NotARelay,
    #[error("cannot listen on {address}: {cause}")]
    Listen { address: SocketAddr, cause: io::Error },
    #[error("the server cannot be reached: {0}")]
    Unreachable(String),
    #[error("the relay needs its key, after a # in its address")]
    WrongRelayKey,
    #[error("the server answered with HTTP status {0}")]
    Http(u16),
    #[error("the server's answer cannot be understood")]
    Garbled,
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("the board takes more than {} MB, which is too much to share", .0 >> 20)]
    TooLarge(usize),
    #[error("one of its images or PDFs cannot be downloaded")]
    MissingAsset,
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The error that ended a session, which its status also holds.
    #[error(transparent)]
    Earlier(Arc<Self>),
    #[error("it was cancelled")]
    Cancelled,
}

impl SharingError {
    /// Returns whether connecting again could not help.
    pub(super) fn is_final(&self) -> bool {
        use Refusal::{Ended, Malformed, Removed, TooLarge, WrongLink};
        match self {
            Self::Refused(refusal) => matches!(refusal, WrongLink | Removed | Ended | Malformed | TooLarge),
            Self::Unreachable(_) | Self::Http(_) | Self::Garbled => false,
            _ => true,
        }
    }
}

/// Why a server turns a client away, or closes its connection. The relay and the browser use the same names.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub enum Refusal {
    #[error("the link is wrong, or has been revoked")]
    WrongLink,
    #[error("the host has removed you")]
    Removed,
    #[error("the host has stopped sharing the board")]
    Ended,
    #[error("the host has closed the board")]
    HostAway,
    #[error("the host has changed who can edit")]
    RoleChanged,
    #[error("the board has as many people as it can take")]
    Full,
    #[error("the server could not understand a message")]
    Malformed,
    #[error("an edit was too large for the server")]
    TooLarge,
    #[error("too many messages were sent at once")]
    TooFast,
    #[error("the connection was too slow to keep up")]
    TooSlow,
}

impl Refusal {
    pub(super) fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().into()
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        Self::deserialize(IntoDeserializer::<NameError>::into_deserializer(name)).ok()
    }
}
