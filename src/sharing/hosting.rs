//! What a host decides: where the room is, its links, and who may edit.

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::access::{Policy, digest, new_secret};
use super::{Link, RelayAddress, SharingError};

/// Where a room is served from.
#[derive(Clone, Debug, PartialEq)]
pub enum Venue {
    /// This program listens at this address. Port 0 means the port that the room had before, or else any.
    Here(SocketAddr),
    Relay(RelayAddress),
}

#[derive(Clone, Debug)]
pub struct HostOptions {
    pub venue: Venue,
    /// The folder that keeps the room, so that sharing the same board again carries on with the same links.
    pub folder: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LinkKind {
    Edit,
    View,
}

#[derive(Clone, Debug, PartialEq)]
pub enum HostControl {
    Lock(bool),
    /// Lets this person edit, in place of any other who had the pen.
    GivePen(Option<String>),
    Remove(String),
    /// Replaces a link with a new one, and disconnects all who came by the old.
    Revoke(LinkKind),
}

/// What the host shows in order to invite people, and how the room is set.
#[derive(Clone, Debug, PartialEq)]
pub struct Invitation {
    pub edit: Link,
    pub view: Link,
    pub is_through_relay: bool,
    pub is_locked: bool,
    pub pen: Option<String>,
}

impl Invitation {
    pub fn link(&self, kind: LinkKind) -> &Link {
        if kind == LinkKind::Edit { &self.edit } else { &self.view }
    }
}

/// A room's tokens and settings, which only its host has.
#[derive(Clone, Serialize, Deserialize)]
pub struct RoomKeys {
    host: String,
    edit: String,
    view: String,
    locked: bool,
    pen: Option<String>,
    removed: Vec<String>,
    /// The port that the room was last served on.
    port: u16,
}

impl RoomKeys {
    pub fn new() -> io::Result<Self> {
        let (host, edit, view) = (new_secret()?, new_secret()?, new_secret()?);
        Ok(Self { host, edit, view, locked: false, pen: None, removed: Vec::new(), port: 0 })
    }

    pub fn room(&self) -> String {
        digest(&self.host)
    }

    pub fn policy(&self) -> Policy {
        let Self { edit, view, locked, pen, removed, .. } = self.clone();
        Policy { edit: digest(&edit), view: digest(&view), locked, pen, removed }
    }

    pub fn host_link(&self, server: &str) -> Link {
        self.link(server, &self.host)
    }

    pub fn invitation(&self, server: &str, is_through_relay: bool) -> Invitation {
        let [edit, view] = [&self.edit, &self.view].map(|token| self.link(server, token));
        Invitation { edit, view, is_through_relay, is_locked: self.locked, pen: self.pen.clone() }
    }

    pub fn control(&mut self, control: HostControl) -> io::Result<()> {
        match control {
            HostControl::Lock(locked) => self.locked = locked,
            HostControl::GivePen(person) => self.pen = person,
            HostControl::Remove(person) => self.removed.push(person),
            HostControl::Revoke(LinkKind::Edit) => self.edit = new_secret()?,
            HostControl::Revoke(LinkKind::View) => self.view = new_secret()?,
        }
        Ok(())
    }

    /// Opens the room's port, and returns the address that it has.
    pub fn listen(&mut self, address: SocketAddr) -> Result<(TcpListener, SocketAddr), SharingError> {
        let as_before =
            (address.port() == 0).then(|| TcpListener::bind((address.ip(), self.port)).ok()).flatten();
        let listener = as_before.map_or_else(|| TcpListener::bind(address), Ok);
        let listener = listener.map_err(|cause| SharingError::Listen { address, cause })?;
        let address = listener.local_addr()?;
        self.port = address.port();
        Ok((listener, address))
    }

    fn link(&self, server: &str, token: &str) -> Link {
        Link { server: server.into(), room: self.room(), token: token.into() }
    }
}

/// The URLs that one server is reached by.
pub struct ServerUrls {
    /// The URL for this computer.
    pub local: String,
    /// The URL for the guests.
    pub public: String,
}

impl ServerUrls {
    /// Returns the URLs of a server that listens at `address`.
    pub fn of(address: SocketAddr) -> Self {
        let url = |ip| format!("http://{}", SocketAddr::new(ip, address.port()));
        if address.ip().is_unspecified() {
            let loopback = IpAddr::from(Ipv4Addr::LOCALHOST);
            Self { local: url(loopback), public: url(network_address().unwrap_or(loopback)) }
        } else {
            Self { local: url(address.ip()), public: url(address.ip()) }
        }
    }
}

/// Returns the address that other computers nearby are likeliest to reach this one by.
fn network_address() -> Option<IpAddr> {
    let interfaces = if_addrs::get_if_addrs().ok()?.into_iter();
    let usable = interfaces.filter(|interface| interface.ip().is_ipv4() && !interface.is_loopback());
    // The networks of containers and virtual machines are served from this computer, which has their first address.
    let is_gateway = |ip: IpAddr| matches!(ip, IpAddr::V4(ip) if ip.octets()[3] == 1);
    let best = usable.min_by_key(|interface| {
        (!interface.is_oper_up(), interface.is_link_local(), interface.is_p2p(), is_gateway(interface.ip()))
    });
    best.map(|interface| interface.ip())
}
