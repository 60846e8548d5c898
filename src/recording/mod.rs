//! A recorded lesson as a board holds it. What happened on the board meanwhile is in the board's log.

mod cuts;
#[allow(clippy::module_inception)]
mod recording;

pub use cuts::Cuts;
pub use recording::{Caption, Details, Part, Recording, clock_time};
