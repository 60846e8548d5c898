//! Turns items into pixels. Finished items are cached in tiles that workers draw, and a frame is a short
//! list of draw commands. Rendering never changes the board.

mod appearance;
mod drag_preview;
mod figure;
mod frame;
mod paint;
mod paper;
mod raster;
mod renderer;
mod scroll;
mod subpixel;
mod surface;
#[cfg(test)]
mod tests;
mod theme;
mod thumbnail;
mod tiles;
mod wet;

pub use appearance::{Appearance, skia_color};
pub use drag_preview::DragPreview;
pub use frame::{DrawCommand, Frame, Scaling};
pub use paint::{Painter, paint_scene};
pub use raster::{Picture, Raster};
pub use renderer::{Renderer, Viewport};
pub use scroll::Scroll;
pub use surface::{Target, skia_rect};
pub use theme::Theme;
pub use thumbnail::Thumbnail;
pub use wet::WetStroke;
