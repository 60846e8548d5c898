//! Replays how the board was drawn, and shows it at any moment of its history. Playback works on a copy, and never changes the board.

mod player;
mod playhead;
mod script;
mod video;

pub use player::{Control, HistoryPosition, Player, SPEEDS};
pub use playhead::reverting;
pub use script::Script;
pub use video::VideoFrames;
