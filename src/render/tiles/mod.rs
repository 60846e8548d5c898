//! Square images of the board, cached at several zooms and repaired where the board changes.

mod cache;
mod cover;
mod draft;
mod tile;

pub use cache::{TileCache, TileRequest};
pub use tile::{STORED_TILE_SIZE, TILE_SIZE, TileKey};
