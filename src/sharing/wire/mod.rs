//! The bytes that clients and servers send each other. Everything here takes bytes from strangers.

mod message;
mod reader;
mod update;

pub use message::{AwarenessEntry, Message};
pub use reader::{Malformed, Reader};
pub use update::{
    BOARD_MAP, CheckedUpdate, DRAWINGS_MAP, EDITS_MAP, EMPTY_UPDATE, ITEMS_MAP, read_state_vector,
};
