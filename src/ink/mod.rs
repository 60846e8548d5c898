//! From pen samples to a smooth stroke, and from a stroke to the shape that it covers.

mod curve;
mod cut;
mod nib;
mod outline;
mod point;
mod points;
mod recognition;
mod smoothing;

pub use curve::span_bounds;
pub use cut::{Sweep, cut, touches};
pub use nib::Nib;
pub use outline::{Disc, cut_back, outline};
pub use point::InkPoint;
pub use points::{MAX_POINTS, Points, decimal_step, rounded};
pub use recognition::{RotatedRect, Sketch};
pub use smoothing::{Smoother, Smoothing};
