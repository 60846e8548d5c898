//! Sharing a board live. The board is a Yjs document, sent over WebSocket as Hocuspocus sends it, so one client
//! reaches both the server in here and a relay. docs/sharing.md has the protocol.

mod access;
mod assets;
mod client;
mod crdt;
mod error;
mod hosting;
mod journal;
mod link;
mod people;
mod presence;
mod replica;
mod server;
mod session;
mod status;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod wire;

pub use access::{Identity, Role};
pub use error::{Refusal, SharingError};
pub use hosting::{HostControl, HostOptions, Invitation, LinkKind, Venue};
pub use link::{Link, RelayAddress};
pub use people::Person;
pub use presence::{LiveInk, Presence};
pub use session::{Joined, Session};
pub use status::{Connection, Status};
