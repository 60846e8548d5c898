//! Stroke processing: smoothing pen samples, packing points, outlining, erasing and shape recognition.

mod curve;
mod cut;
mod disc;
mod hook;
mod nib;
mod outline;
mod point;
mod points;
mod prediction;
mod recognition;
mod smoothing;
mod spill;

pub use curve::{is_enclosed, span_bounds};
pub use cut::{Sweep, cut, touches};
pub use disc::Disc;
pub use nib::Nib;
pub use outline::{clip_polygon, outline};
pub use point::InkPoint;
pub use points::{MAX_POINTS, PointBudget, Points, decimal_step, rounded};
pub use recognition::{RotatedRect, Sketch};
pub use smoothing::{Smoother, Smoothing};
