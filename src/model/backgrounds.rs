//! The items that others lie on: pages, frames, notes and images.

use std::ops::ControlFlow;
use std::sync::Arc;

use glam::DVec2;

use super::index::Index;
use super::{Color, Item, Layers, Moment, Page};
use crate::geometry::Rect;

/// Backgrounds have an index of their own, so that asking about them costs nothing on a board of ink.
#[derive(Clone, Debug, Default)]
pub struct Backgrounds {
    pub(super) index: Index,
    /// In playback, only the versions that this shows count.
    pub(super) moment: Option<Moment>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BackgroundColor {
    pub color: Color,
    item: Arc<Item>,
}

impl BackgroundColor {
    /// Returns the colour that shows when pages are shown dark.
    pub fn with_dark_pages(&self) -> Color {
        if self.item.page().is_some_and(Page::is_mostly_darkened) {
            self.color.darkened()
        } else {
            self.color
        }
    }
}

/// The colours that one item lies on.
#[derive(Clone, Debug, Default)]
pub struct Background {
    /// The colour of the topmost background that is under the whole item.
    pub whole: Option<BackgroundColor>,
    /// The colours and corners of the backgrounds above that one, which are under only part of the item.
    /// The topmost comes first.
    pub parts: Vec<(BackgroundColor, [DVec2; 4])>,
    /// The corners of the frame that hides a part of the item.
    pub clip: Option<[DVec2; 4]>,
}

impl Backgrounds {
    pub(super) fn includes(item: &Item) -> bool {
        item.figure().is_some_and(|figure| figure.is_container() || figure.background().is_some())
    }

    pub fn background_of(&self, item: &Item, layers: &Layers) -> Background {
        let depth_of = |item: &Item| (layers.rank(item.layer), item.order.clone());
        let mut whole = None;
        let mut parts = Vec::new();
        let mut frame: Option<&Item> = None;
        // A connector may lead out of its frame, and a frame has its name outside.
        let can_be_clipped = item.connector().is_none() && !item.is_container();
        let _ = self.index.search(item.bounds, &mut |other| {
            let depth = depth_of(other);
            let is_shown = || {
                !layers.get(other.layer).hidden
                    && self.moment.as_ref().is_none_or(|moment| moment.shows(other))
            };
            let is_innermost = || {
                frame.is_none_or(|frame| (other.bounds.area(), other.id) < (frame.bounds.area(), frame.id))
            };
            if can_be_clipped && other.clips() && is_shown() && is_innermost() && other.holds(item) {
                frame = Some(other);
            }
            if let Some((color, size)) =
                other.figure().and_then(|figure| figure.background().zip(figure.size()))
                && depth < depth_of(item)
                && is_shown()
            {
                let color = BackgroundColor { color, item: other.clone() };
                let rect = Rect::at(DVec2::ZERO, size);
                if !rect.encloses(item.bounds.transformed(other.placement.inverse())) {
                    parts.push((
                        depth,
                        color,
                        rect.corners().map(|corner| other.placement.transform_point2(corner)),
                    ));
                } else if whole.as_ref().is_none_or(|(topmost, _)| *topmost < depth) {
                    whole = Some((depth, color));
                }
            }
            ControlFlow::Continue(())
        });
        parts.retain(|(depth, ..)| whole.as_ref().is_none_or(|(topmost, _)| *topmost < *depth));
        parts.sort_by(|(a, ..), (b, ..)| b.cmp(a));
        Background {
            whole: whole.map(|(_, color)| color),
            parts: parts.into_iter().map(|(_, color, corners)| (color, corners)).collect(),
            clip: frame.and_then(|frame| clip_of(frame, item)),
        }
    }

    /// Returns the pages and frames, in no particular order.
    pub(super) fn containers(&self) -> Vec<&Arc<Item>> {
        let mut containers = Vec::new();
        let _ = self.index.search(Rect::EVERYTHING, &mut |item| {
            if item.is_container() {
                containers.push(item);
            }
            ControlFlow::Continue(())
        });
        containers
    }
}

/// Returns the corners of a frame, unless all of `item` is inside it.
fn clip_of(frame: &Item, item: &Item) -> Option<[DVec2; 4]> {
    let rect = Rect::at(DVec2::ZERO, frame.figure()?.size()?);
    let is_inside = rect.encloses(item.bounds.transformed(frame.placement.inverse()));
    (!is_inside).then(|| rect.corners().map(|corner| frame.placement.transform_point2(corner)))
}

#[cfg(test)]
mod tests {
    use glam::dvec2;

    use super::*;
    use crate::model::{Figure, Id, Note, Scene, Shape, ShapeKind};

    #[test]
    fn an_item_that_overhangs_two_notes_takes_the_colour_of_the_upper_one() {
        let note = |order: i64, color: Color| {
            let figure = Figure::Note(Note { color, ..Note::default() });
            Arc::new(Item::new(Id(order as u128), DVec2::ZERO, figure).at_order(order))
        };
        let notes = [note(1, Color::WHITE), note(2, Color::BLACK)];
        let wide = Figure::Shape(Shape::new(ShapeKind::Rectangle, dvec2(380.0, 20.0)));
        let wide = Item::new(Id(3), dvec2(-100.0, 80.0), wide).at_order(3);
        for indexes in [[0, 1], [1, 0]] {
            let scene = Scene::new(indexes.map(|index| notes[index].clone()), Layers::default());
            assert_eq!(scene.background_color(&wide).unwrap().color, Color::BLACK);
        }
    }
}
