//! The thread that keeps a peer connected. A host is a client too, of its own server or of a relay.

#[allow(clippy::module_inception)]
mod client;
mod drawings;
mod endpoint;
mod host;
mod http;
mod own_presence;
mod socket;
mod transfers;

pub use client::{Start, spawn};
pub use endpoint::{Command, Endpoint};
