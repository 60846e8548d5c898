//! Square images of the board, cached at several zooms and repaired where the board changes.

mod cache;
mod cover;
mod draft;
mod occlusion;
mod size;
mod tile;

pub use cache::{TileCache, TileRequest};
pub use size::{STORED_TILE_SIZE, TILE_SIZE};
pub use tile::TileKey;
