//! The one pool of threads for work that would hold up a frame, with priorities, progress and cancellation.

mod job;
mod pool;
mod progress;
mod waker;

pub use job::{Job, JobPanicked};
pub use pool::{JobPool, Priority};
pub use progress::Progress;
pub use waker::Waker;
