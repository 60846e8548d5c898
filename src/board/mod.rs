//! The items on a board, their order, and the one way to edit them. Knows no tool and no file.

mod binding;
mod change;
mod color;
pub mod elbow;
mod extent;
mod figure;
mod grounds;
mod history;
mod id;
mod index;
mod item;
mod layer;
mod live;
mod restyle;
mod scene;
mod sort;
mod state;
mod stroke;
#[cfg(test)]
pub mod testing;

pub use binding::Hull;
pub use change::Change;
pub use color::Color;
pub use figure::{
    Binding, Connector, Dash, Figure, Finish, Form, Frame, Head, Image, Kind, MOST_VERTICES, Note, Page,
    Pattern, Route, Ruling, Shape, Text, TextArea, Words,
};
pub use grounds::{Beneath, Grounds};
pub use history::History;
pub use id::{Id, IdSource};
pub use item::{Content, Item};
pub use layer::{Layer, Layers};
pub use live::LiveStroke;
pub use restyle::Restyle;
pub use scene::Scene;
pub use sort::Sort;
pub use state::{Board, Damage, Entry, Snapshot};
pub use stroke::{Stroke, Style, Trim};
