use std::ops::ControlFlow;
use std::sync::Arc;

use super::index::Index;
use super::{Item, Layers};
use crate::geometry::Rect;

/// What is on a board at one moment. Cheap to copy, and safe to hand to another thread.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub(super) index: Index,
    pub(super) layers: Layers,
}

impl Scene {
    pub fn new(items: impl IntoIterator<Item = Arc<Item>>, layers: Layers) -> Self {
        Self { index: Index::packed(items), layers }
    }

    pub fn layers(&self) -> &Layers {
        &self.layers
    }

    /// Of everything, hidden or not.
    pub fn bounds(&self) -> Rect {
        self.index.bounds()
    }

    /// Of what is on layers that show.
    pub fn shown_bounds(&self) -> Rect {
        if self.layers.all().iter().all(|layer| !layer.hidden) {
            return self.bounds();
        }
        self.meeting(Rect::EVERYTHING)
            .iter()
            .filter(|item| self.shows(item))
            .map(|item| item.bounds)
            .collect()
    }

    pub fn shows(&self, item: &Item) -> bool {
        !self.layers.get(item.layer).hidden
    }

    /// The items whose bounds meet `area`, hidden or not, in no useful order.
    pub fn meeting(&self, area: Rect) -> Vec<&Arc<Item>> {
        let mut items = Vec::new();
        self.any_in(area, |item| {
            items.push(item);
            false
        });
        items
    }

    /// Whether `wanted` holds for an item that meets `area`. Stops at the first that does.
    pub fn any_in<'a>(&'a self, area: Rect, mut wanted: impl FnMut(&'a Arc<Item>) -> bool) -> bool {
        let mut visit = |item| if wanted(item) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        self.index.search(area, &mut visit).is_break()
    }

    /// Every item, hidden or not, back to front.
    pub fn items(&self) -> Vec<&Arc<Item>> {
        self.in_paint_order(self.meeting(Rect::EVERYTHING))
    }

    /// The items that show in any of `areas`, back to front.
    pub fn shown_in(&self, areas: impl IntoIterator<Item = Rect>) -> Vec<&Arc<Item>> {
        self.in_paint_order(
            areas.into_iter().flat_map(|area| self.meeting(area)).filter(|item| self.shows(item)),
        )
    }

    /// Sorts back to front, and drops repeats.
    pub fn in_paint_order<'a>(&self, items: impl IntoIterator<Item = &'a Arc<Item>>) -> Vec<&'a Arc<Item>> {
        // Keys beside the references keep the sort from chasing a pointer at every comparison.
        let mut keyed: Vec<_> =
            items.into_iter().map(|item| (self.layers.rank(item.layer), item.order, item)).collect();
        keyed.sort_unstable_by(|a, b| {
            a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then_with(|| a.2.id.cmp(&b.2.id))
        });
        keyed.dedup_by(|a, b| Arc::ptr_eq(a.2, b.2));
        keyed.into_iter().map(|(_, _, item)| item).collect()
    }
}
