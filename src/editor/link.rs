//! A link, with its place on the board.

use crate::geometry::Rect;
use crate::model::{Id, Item};

#[derive(Clone, Debug, PartialEq)]
pub struct PlacedLink {
    /// A URL, or the id of an item.
    pub link: String,
    /// The item that has it, as a whole or in its text.
    pub item: Id,
    pub area: Rect,
}

impl PlacedLink {
    /// Returns the link that an item has as a whole, if it has one.
    pub(super) fn of_item(item: &Item) -> Option<Self> {
        Some(Self { link: item.link()?.into(), item: item.id, area: item.bounds })
    }
}
