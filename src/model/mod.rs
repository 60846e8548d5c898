//! The items on a board, their order, and the transactions that edit them. Knows no tool, undo or file.

mod backgrounds;
mod bind_target;
mod board;
mod change;
mod content;
mod detour;
pub mod elbow;
mod figure;
mod geometry;
pub mod graph_layout;
mod id;
mod index;
mod item;
mod layer;
mod link;
mod live_stroke;
mod moment;
mod order;
mod pdf_page;
mod pending;
mod properties;
mod rerouting;
mod router;
pub mod routing;
mod scene;
mod stroke;
mod style;
#[cfg(test)]
pub mod testing;
mod tidy;
mod transaction;

pub use crate::color::Color;
pub use backgrounds::{Background, BackgroundColor, Backgrounds};
pub use bind_target::BindTarget;
pub use board::Board;
pub use change::Change;
pub use content::Content;
pub use figure::{
    BORDER_COLOR, Binding, CellIndex, Connector, DrawContext, DrawOptions, Figure, Formula, Frame, Image,
    ItemKind, LineWidth, MAX_CELLS, MAX_FUNCTIONS, MAX_VERTICES, Note, Page, Paint, Plot, Primitive,
    ROUNDED_RADIUS, Shape, ShapeKind, ShapeStyle, Table, TableAxis, Text, TextArea, TextContent, TextSlot,
    Unknown,
};
pub use geometry::Geometry;
pub use id::{Id, IdSource};
pub use item::{InvalidItem, Item};
pub use layer::{Layer, Layers};
pub use link::LinkTarget;
pub use live_stroke::LiveStroke;
pub use moment::{Lifetimes, Moment};
pub use order::OrderKey;
pub use pdf_page::PdfPage;
pub use pending::PendingEdits;
pub use properties::ExtraProperties;
pub use rerouting::reattached;
pub use router::{Router, shortest_first};
pub use scene::{Damage, Scene};
pub use stroke::{Decoration, Stroke, StrokeStyle};
pub use style::{ColorRole, Dash, Head, Pattern, Route, Ruling, StyleProperty};
pub use tidy::tidy;
pub use transaction::{EditError, Operation, Origin, Transaction, transform_together};
