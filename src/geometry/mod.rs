//! Rectangles, views and distances, all in `f64`.

mod curve;
mod distance;
mod grid;
pub mod polyline;
mod rect;
mod transform;
mod view;

pub use curve::{Curve, wrapped_angle};
pub use distance::{closest_approach, distance_to_segment, polygon_contains};
pub use grid::{GRID_RATIO, Grid, round_step};
pub use polyline::Polyline;
pub use rect::Rect;
pub use transform::about;
pub use view::View;
