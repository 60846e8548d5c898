//! A link, with its place on the board.

use crate::geometry::Rect;
use crate::model::Id;

#[derive(Clone, Debug, PartialEq)]
pub struct PlacedLink {
    /// A URL, or the id of an item.
    pub link: String,
    /// The item that has it, as a whole or in its text.
    pub item: Id,
    pub area: Rect,
}
