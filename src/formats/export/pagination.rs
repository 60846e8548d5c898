//! Divides a board into the pages of an export: one for each page or, if there are none, each frame.

use std::sync::Arc;

use glam::DVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::options::Margins;
use super::page_ranges::PageRanges;
use crate::formats::error::ExportError;
use crate::geometry::Rect;
use crate::model::{Id, Item, ItemKind, Page, Scene};

/// An item may reach this far over the edge, as the border of a shape does, and still count as on the page.
const EDGE_TOLERANCE: f64 = 2.0;
/// The blank paper beyond the notes that enlarge a page.
const PADDING: f64 = 16.0;

pub struct OutputPage<'a> {
    pub area: Rect,
    /// The items from back to front, including hidden ones.
    pub items: Vec<&'a Arc<Item>>,
}

pub struct Pagination<'a> {
    /// There is at least one page.
    pub pages: Vec<OutputPage<'a>>,
    /// Whether the board is divided by its pages or by its frames.
    kind: ItemKind,
    margins: Margins,
    /// The number of visible items that are on no page.
    left_out: usize,
    /// The number of visible items that are only partly on a page.
    cut: usize,
}

impl<'a> Pagination<'a> {
    /// Divides the scene, and keeps the pages that are `chosen`. Frames always crop what is beside them.
    pub fn of(scene: &'a Scene, margins: Margins, chosen: Option<&PageRanges>) -> Result<Self, ExportError> {
        let slides = Slides::of(scene).ok_or(ExportError::NoPages)?;
        let count = slides.areas.len();
        if let Some(page) = chosen.map(PageRanges::highest).filter(|&page| page > count) {
            return Err(ExportError::NoSuchPage { page, count });
        }
        let is_chosen = |index: usize| chosen.is_none_or(|ranges| ranges.contains(index + 1));
        let kind = slides.kind;

        let mut pages = Vec::new();
        let mut touching = FxHashSet::default();
        let mut enclosed = FxHashSet::default();
        for (index, &area) in slides.areas.iter().enumerate() {
            let mut items = scene.intersecting(area);
            items
                .retain(|item| item.kind() != ItemKind::Page || slides.indices.get(&item.id) == Some(&index));
            for item in &items {
                touching.insert(item.id);
                if area.inflated(EDGE_TOLERANCE).encloses(item.bounds) {
                    enclosed.insert(item.id);
                }
            }
            pages.push(OutputPage { area, items });
        }

        let (mut left_out, mut cut) = (0, 0);
        for item in scene.intersecting(Rect::EVERYTHING) {
            if enclosed.contains(&item.id) || item.kind() == kind || item.kind() == ItemKind::Page {
                continue;
            }
            let nearest = slides.nearest(item.bounds.centre());
            let owner = nearest.map(|index| (index, slides.areas[index]));
            if item.kind() == ItemKind::Frame && owner.is_some_and(|(_, area)| item.bounds.encloses(area)) {
                continue;
            }
            if let Some((index, area)) = owner
                && kind == ItemKind::Page
                && margins == Margins::Keep
                && area.inflated(Page::MAX_MARGIN).encloses(item.bounds)
            {
                pages[index].items.push(item);
                if scene.is_visible(item) {
                    pages[index].area = pages[index].area.union(enlarged(area, item.bounds));
                }
            } else if scene.is_visible(item) && nearest.is_none_or(is_chosen) {
                *if touching.contains(&item.id) { &mut cut } else { &mut left_out } += 1;
            }
        }

        let pages = pages.into_iter().enumerate().filter(|(index, _)| is_chosen(*index));
        let pages = pages.map(|(_, page)| OutputPage { items: scene.in_paint_order(page.items), ..page });
        Ok(Self { pages: pages.collect(), kind, margins, left_out, cut })
    }

    pub fn left_out_warning(&self) -> Option<String> {
        let place = match (self.kind, self.margins) {
            (ItemKind::Page, Margins::Keep) => "too far from any page",
            (ItemKind::Page, Margins::Crop) => "beside the pages",
            _ => "outside the frames",
        };
        match self.left_out {
            0 => None,
            1 => Some(format!("1 item {place} is left out")),
            count => Some(format!("{count} items {place} are left out")),
        }
    }

    pub fn cut_warning(&self) -> Option<String> {
        match self.cut {
            0 => None,
            1 => Some(format!("1 item is cut off at the edge of a {}", self.kind)),
            count => Some(format!("{count} items are cut off at the edge of a {}", self.kind)),
        }
    }
}

/// Returns `page`, moved out past `notes` on each side where they reach over its edge.
fn enlarged(page: Rect, notes: Rect) -> Rect {
    let limit = page.inflated(EDGE_TOLERANCE);
    Rect {
        min: DVec2::select(notes.min.cmplt(limit.min), notes.min - PADDING, page.min),
        max: DVec2::select(notes.max.cmpgt(limit.max), notes.max + PADDING, page.max),
    }
}

/// A board's pages or frames, in order and searchable by position.
struct Slides {
    kind: ItemKind,
    areas: Vec<Rect>,
    indices: FxHashMap<Id, usize>,
    scene: Scene,
}

impl Slides {
    fn of(scene: &Scene) -> Option<Self> {
        let slides = scene.slides();
        Some(Self {
            kind: slides.first()?.kind(),
            areas: slides.iter().map(|slide| Rect::enclosing(slide.geometry().outline())).collect(),
            indices: slides.iter().map(|slide| slide.id).zip(0..).collect(),
            scene: Scene::part_of(scene, slides.into_iter().cloned()),
        })
    }

    /// Returns the index of the one that is nearest to `point`, unless all are beyond the widest margin.
    fn nearest(&self, point: DVec2) -> Option<usize> {
        let distance =
            |index: usize| point.distance(point.clamp(self.areas[index].min, self.areas[index].max));
        [Page::MAX_MARGIN / 64.0, Page::MAX_MARGIN / 8.0, Page::MAX_MARGIN].into_iter().find_map(|reach| {
            let near = self.scene.intersecting(Rect::around(point, reach)).into_iter();
            near.map(|slide| self.indices[&slide.id])
                .filter(|&index| distance(index) <= reach)
                .min_by(|&a, &b| distance(a).total_cmp(&distance(b)).then(a.cmp(&b)))
        })
    }
}
