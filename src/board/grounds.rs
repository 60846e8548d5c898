//! The items that others lie on: pages, frames, notes and images.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::index::Index;
use super::{Color, Content, Figure, Item, Layers, Sort};
use crate::geometry::Rect;

/// They have an index of their own, so that asking costs nothing on a board of ink.
#[derive(Clone, Debug, Default)]
pub struct Grounds(pub(super) Index);

impl Grounds {
    pub(super) fn admits(item: &Item) -> bool {
        item.is_sheet() || matches!(item.sort(), Sort::Note | Sort::Image)
    }

    /// The colour of the topmost paper that an item lies on. An image counts as white.
    pub fn color_under(&self, item: &Item, layers: &Layers) -> Option<Color> {
        // A stroke's origin is its first point, so its colour is settled as soon as it is begun.
        let point = if let Content::Stroke(_) = item.content {
            item.placement.translation
        } else {
            item.bounds.centre()
        };
        let (height, mut top) = (|item: &Item| (layers.rank(item.layer), item.order), None);
        let _ = self.0.search(Rect::around(point, 0.0), &mut |ground| {
            let color = match ground.figure() {
                Some(Figure::Page(page)) => page.color,
                Some(Figure::Note(note)) => note.color,
                Some(Figure::Image(_)) => Color::WHITE,
                _ => return ControlFlow::Continue(()),
            };
            let is_between =
                height(ground) < height(item) && top.is_none_or(|(other, _)| other < height(ground));
            if is_between && !layers.get(ground.layer).hidden {
                top = Some((height(ground), color));
            }
            ControlFlow::Continue(())
        });
        top.map(|(_, color)| color)
    }

    /// Pages and frames, in no useful order.
    pub(super) fn sheets(&self) -> Vec<&Arc<Item>> {
        let mut sheets = Vec::new();
        let _ = self.0.search(Rect::EVERYTHING, &mut |item| {
            sheets.extend(item.is_sheet().then_some(item));
            ControlFlow::Continue(())
        });
        sheets
    }
}
