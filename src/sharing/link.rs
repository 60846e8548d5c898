//! The links that invite people, and the address of a relay.

use std::fmt;
use std::str::FromStr;

use hyper::Uri;
use serde::{Deserialize, Serialize};

use super::SharingError;
use crate::media::AssetId;

/// A link is written `http://host:port/room#token`. Browsers leave what follows the `#` out of requests, and so of logs.
#[derive(Clone, PartialEq)]
pub struct Link {
    /// The scheme, the host and any path before the room's name.
    pub(super) server: String,
    pub(super) room: String,
    pub(super) token: String,
}

impl Link {
    pub fn is_written_as(text: &str) -> bool {
        text.split_once("://").is_some_and(|(scheme, _)| matches!(scheme.trim_start(), "http" | "https"))
    }

    /// Returns the host and the port, which give nobody access.
    pub fn host(&self) -> &str {
        self.server.split('/').nth(2).unwrap_or_default()
    }

    pub(super) fn socket_url(&self) -> String {
        format!("{}/{}", self.server.replacen("http", "ws", 1), self.room)
    }

    pub(super) fn room_url(&self) -> String {
        format!("{}/rooms/{}", self.server, self.room)
    }

    pub(super) fn asset_url(&self, id: AssetId) -> String {
        format!("{}/assets/{}", self.room_url(), hex::encode(id.0))
    }
}

impl FromStr for Link {
    type Err = SharingError;

    fn from_str(text: &str) -> Result<Self, SharingError> {
        let parse = || {
            let (url, token) = text.trim().split_once('#')?;
            let (server, room) = url.split('?').next()?.rsplit_once('/')?;
            (is_server(server) && is_word(room) && is_word(token)).then(|| Self {
                server: server.into(),
                room: room.into(),
                token: token.into(),
            })
        };
        parse().ok_or(SharingError::NotALink)
    }
}

impl fmt::Display for Link {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}#{}", self.server, self.room, self.token)
    }
}

impl fmt::Debug for Link {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Link({})", self.host())
    }
}

/// A relay's URL. If the relay lets only some people make rooms, their key follows a `#`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RelayAddress {
    pub(super) server: String,
    pub(super) key: String,
}

impl RelayAddress {
    pub fn url(&self) -> &str {
        &self.server
    }
}

impl FromStr for RelayAddress {
    type Err = SharingError;

    fn from_str(text: &str) -> Result<Self, SharingError> {
        let (url, key) = text.trim().split_once('#').unwrap_or((text.trim(), ""));
        let url = url.trim_end_matches('/');
        let server = match url.split_once("://") {
            None => format!("https://{url}"),
            Some(("ws" | "wss", _)) => url.replacen("ws", "http", 1),
            Some(_) => url.into(),
        };
        let is_valid = is_server(&server) && key.bytes().all(|byte| byte.is_ascii_graphic());
        is_valid.then(|| Self { server, key: key.into() }).ok_or(SharingError::NotARelay)
    }
}

impl fmt::Display for RelayAddress {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}{}", self.server, if self.key.is_empty() { "" } else { "#" }, self.key)
    }
}

fn is_server(url: &str) -> bool {
    let has_host = |uri: Uri| uri.host().is_some_and(|host| !host.is_empty()) && uri.query().is_none();
    Link::is_written_as(url) && url.parse().is_ok_and(has_host)
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}
