//! The size of a tile, in pixels.

pub const TILE_SIZE: f64 = 256.0;
/// A border of the neighbours' pixels lets a tile be scaled smoothly without seams.
pub const GUTTER: f64 = 1.0;
pub const STORED_TILE_SIZE: i32 = (TILE_SIZE + 2.0 * GUTTER) as i32;
