//! Time-based motion: the fixed step, the camera and timers. Nothing here reads a clock, so time is always
//! an argument.

mod camera;
mod fixed_step;
mod interpolated;
mod timeline;
mod timer;
mod velocity;

pub use camera::Camera;
pub use fixed_step::FixedStep;
pub use interpolated::Interpolated;
pub use timeline::Timeline;
pub use timer::{Animation, TimedState, Timer};
pub use velocity::VelocityTracker;
