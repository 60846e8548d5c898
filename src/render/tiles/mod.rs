//! Pictures of the board in squares, kept at several zooms and mended where the board changes.

mod cache;
mod cover;
mod tile;

pub use cache::{Need, TileCache};
pub use tile::{Key, SIDE, STORED_SIDE};
