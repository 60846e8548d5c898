//! The server that a host runs for its own room. It answers as the relay in `web/relay/` does.

mod connection;
mod http;
mod outbox;
mod presence_table;
mod room;
#[allow(clippy::module_inception)]
mod server;

pub use server::Server;
