//! The items on a board, their order, and the transactions that edit them. Knows no tool, undo or file.

mod backgrounds;
mod bind_target;
mod change;
mod color;
mod content;
pub mod elbow;
mod figure;
mod geometry;
mod history;
mod id;
mod index;
mod item;
mod layer;
mod live_stroke;
pub mod routing;
mod scene;
mod state;
mod stroke;
mod style;
#[cfg(test)]
pub mod testing;

pub use backgrounds::{Background, Backgrounds};
pub use bind_target::BindTarget;
pub use change::Change;
pub use color::Color;
pub use content::Content;
pub use figure::{
    BORDER_COLOR, Binding, Connector, DrawContext, DrawOptions, Figure, Frame, Image, ItemKind, Kind,
    LineWidth, MAX_VERTICES, Note, Page, Paint, Primitive, Shape, ShapeKind, ShapeStyle, Text, TextArea,
    TextContent,
};
pub use geometry::Geometry;
pub use history::History;
pub use id::{Id, IdSource};
pub use item::{InvalidItem, Item};
pub use layer::{Layer, Layers};
pub use live_stroke::LiveStroke;
pub use scene::Scene;
pub use state::{Board, Damage, Entry, Snapshot};
pub use stroke::{Decoration, Stroke, StrokeStyle};
pub use style::{Dash, Head, Pattern, Route, Ruling, StyleProperty};
