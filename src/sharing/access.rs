//! Who may do what in a room. `web/relay/access.js` has the same rules.

use std::io;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Refusal;

const SECRET_BYTES: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Host,
    Editor,
    #[default]
    Viewer,
}

/// What the host tells the server about a room. It holds the digests of the tokens, and not the tokens.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Policy {
    pub edit: String,
    pub view: String,
    /// Only the host, and whoever has the pen, can edit.
    pub locked: bool,
    /// The person who can edit whichever link they have.
    pub pen: Option<String>,
    pub removed: Vec<String>,
}

impl Policy {
    /// A room's name is the digest of its host's token, so nobody else can take the room over.
    pub fn role_of(&self, room: &str, Credentials { token, person }: &Credentials) -> Result<Role, Refusal> {
        if token == room {
            Ok(Role::Host)
        } else if *token != self.edit && *token != self.view {
            Err(Refusal::WrongLink)
        } else if self.removed.contains(person) {
            Err(Refusal::Removed)
        } else if self.pen.as_ref() == Some(person) || (*token == self.edit && !self.locked) {
            Ok(Role::Editor)
        } else {
            Ok(Role::Viewer)
        }
    }
}

/// The digests of a link's token, and of a secret that the client has made up to be known by.
#[derive(Clone, Debug)]
pub struct Credentials {
    token: String,
    pub person: String,
}

impl Credentials {
    /// Reads `token` or `token:secret`.
    pub fn presented_as(text: &str) -> Self {
        let (token, secret) = text.split_once(':').unwrap_or((text, ""));
        Self { token: digest(token), person: digest(secret) }
    }
}

/// The secret that a guest is known by, so that the host can hand them the pen or remove them.
#[derive(Clone, Debug, PartialEq)]
pub struct Identity(pub(super) String);

impl Identity {
    pub fn new() -> io::Result<Self> {
        new_secret().map(Self)
    }
}

pub fn new_secret() -> io::Result<String> {
    let mut bytes = [0; SECRET_BYTES];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(hex::encode(bytes))
}

/// Only digests are compared, so the time that a comparison takes tells nothing about a token.
pub fn digest(secret: &str) -> String {
    hex::encode(&Sha256::digest(secret)[..SECRET_BYTES])
}
