//! The items on a board, their order, and the one way to edit them. Knows no tool and no file.

mod change;
mod color;
mod history;
mod id;
mod index;
mod item;
mod layer;
mod live;
mod scene;
mod state;
#[cfg(test)]
pub mod testing;

pub use change::Change;
pub use color::Color;
pub use history::History;
pub use id::{Id, IdSource};
pub use item::{Content, Item, Stroke, Style};
pub use layer::{Layer, Layers};
pub use live::LiveStroke;
pub use scene::Scene;
pub use state::{Board, Damage, Entry, Snapshot};
