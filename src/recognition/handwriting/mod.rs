//! Reads handwriting. Strokes are grouped into lines, each line is drawn as a picture, and a text recogniser says
//! which characters may be at each column of that. A search scores its words against all of those alternatives.

mod grouping;
mod ink_line;
mod lattice;
mod network;
mod picture;
mod reader;
mod spotting;
mod stroke;

pub use ink_line::{InkLine, InkMatch, Word};
pub use lattice::Lattice;
pub use reader::{HandwritingReader, LatticeCache, Scope};
pub use spotting::{Spot, spot};
