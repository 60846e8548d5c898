//! Replays how the board was drawn. Playback works on a copy, and never changes the board.

mod player;
mod script;
mod video;

pub use player::{Control, Player, SPEEDS};
pub use script::Script;
pub use video::VideoFrames;
