//! A board as a Yjs document. Nothing here knows of the network.

mod maps;
mod record;
mod shared_board;

pub use shared_board::{Details, Incoming, Outgoing, SharedBoard};
