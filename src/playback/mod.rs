//! The board as it stood at each moment of its drawing. Works on a copy, and never changes the board.

mod film;
mod player;
mod script;

pub use film::Film;
pub use player::{Control, Player, SPEEDS};
pub use script::Script;
