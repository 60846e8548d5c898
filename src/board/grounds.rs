//! The items that others lie on: pages, frames, notes and images.

use std::ops::ControlFlow;
use std::sync::Arc;

use glam::DVec2;

use super::index::Index;
use super::{Color, Figure, Item, Layers, Sort};
use crate::geometry::Rect;

/// They have an index of their own, so that asking costs nothing on a board of ink.
#[derive(Clone, Debug, Default)]
pub struct Grounds(pub(super) Index);

/// The papers that an item lies on. An image counts as white.
#[derive(Clone, Debug, Default)]
pub struct Beneath {
    /// The colour of the topmost that is under all of it.
    pub whole: Option<Color>,
    /// The colours and corners of those above that one, which are under only some of it.
    pub parts: Vec<(Color, [DVec2; 4])>,
}

impl Grounds {
    pub(super) fn admits(item: &Item) -> bool {
        item.is_sheet() || matches!(item.sort(), Sort::Note | Sort::Image)
    }

    pub fn beneath(&self, item: &Item, layers: &Layers) -> Beneath {
        let (height, mut whole, mut parts) =
            (|item: &Item| (layers.rank(item.layer), item.order), None, Vec::new());
        let _ = self.0.search(item.bounds, &mut |ground| {
            let (color, size) = match ground.figure() {
                Some(Figure::Page(page)) => (page.color, page.size),
                Some(Figure::Note(note)) => (note.color, note.size),
                Some(Figure::Image(image)) => (Color::WHITE, image.size),
                _ => return ControlFlow::Continue(()),
            };
            let (own, level) = (Rect::at(DVec2::ZERO, size), height(ground));
            if level < height(item) && !layers.get(ground.layer).hidden {
                if !own.encloses(item.bounds.transformed(ground.placement.inverse())) {
                    parts.push((
                        level,
                        color,
                        own.corners().map(|corner| ground.placement.transform_point2(corner)),
                    ));
                } else if whole.is_none_or(|(other, _)| other < level) {
                    whole = Some((level, color));
                }
            }
            ControlFlow::Continue(())
        });
        parts.retain(|(level, ..)| whole.is_none_or(|(other, _)| other < *level));
        Beneath {
            whole: whole.map(|(_, color)| color),
            parts: parts.into_iter().map(|(_, color, corners)| (color, corners)).collect(),
        }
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
