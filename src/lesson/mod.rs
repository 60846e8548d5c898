//! Recording a lesson, and making of a recording and the board's log what is played and exported.

mod event;
mod frames;
#[allow(clippy::module_inception)]
mod lesson;
mod observer;
mod recorder;
mod shown_items;
mod track;

pub use frames::LessonFrames;
pub use lesson::{Chapter, LaserSample, Lesson, LessonError};
pub use observer::Observed;
pub use recorder::Recorder;
pub use track::Track;
