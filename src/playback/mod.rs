//! Replays how the board was drawn, and shows it at any moment of its history. Playback works on a copy, and never changes the board.

mod player;
mod script;
mod versions;
mod video;

pub use player::{Control, HistoryPosition, Player, SPEEDS};
pub use script::{Script, Step, board_before};
pub use video::VideoFrames;
