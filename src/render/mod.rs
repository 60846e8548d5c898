//! Items to pixels. Finished items live in tiles that workers draw; a frame is a short list of
//! pictures and marks. Never changes the board.

mod figure;
mod frame;
mod heads;
mod lifted;
mod look;
mod paint;
mod paper;
mod raster;
mod ruling;
mod scroll;
mod sketch;
mod specks;
mod stage;
#[cfg(test)]
mod tests;
mod thumbnail;
mod tiles;
mod wet;

pub use frame::{Frame, Mark, Picture, skia_rect};
pub use heads::heads_of;
pub use lifted::Lift;
pub use look::{Look, skia_color};
pub use paint::{Painter, Target, paint_scene};
pub use raster::Raster;
pub use scroll::Scroll;
pub use stage::{Sight, Stage};
pub use thumbnail::Thumbnail;
