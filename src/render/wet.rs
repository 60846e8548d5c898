//! Wet ink: a stroke in progress, kept as coverage masks in small cells over the tiles.
//!
//! Settled points are baked into the cells once, and only the tail is redrawn, so a frame's cost does not
//! depend on the stroke's length. Masks are merged by their maximum, so a live highlighter is as even as a
//! finished one.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use glam::{DAffine2, DVec2};
use skia_safe::Paint;

use super::surface::outline_path;
use super::{Appearance, DrawCommand, Picture, Raster};
use crate::geometry::{Rect, View};
use crate::ink::{Disc, InkPoint, span_bounds};
use crate::model::{Id, Item, LiveStroke, StrokeStyle};

const CELL_SIZE: i32 = 128;
/// Points are baked in batches of at least this size, and each batch overlaps the previous one by `OVERLAP`
/// points.
const BATCH: usize = 16;
const OVERLAP: usize = 3;

type Cell = [i32; 2];

/// A stroke in progress, as one frame shows it.
pub struct WetStroke<'a> {
    /// The finished item, apart from its points.
    pub template: &'a Item,
    /// The points that will not move again, and those after them.
    pub settled: &'a [InkPoint],
    pub tail: Vec<InkPoint>,
}

impl<'a> WetStroke<'a> {
    /// `tip` is a predicted point that is drawn after the stroke's last.
    pub fn of(stroke: &'a LiveStroke, is_smoothed: bool, tip: Option<InkPoint>) -> Self {
        let mut tail = stroke.tail(is_smoothed);
        tail.extend(tip);
        Self { template: stroke.template(), settled: stroke.settled(), tail }
    }

    fn style(&self) -> StrokeStyle {
        self.template.stroke().map(|stroke| stroke.style).unwrap_or_default()
    }
}

#[derive(Default)]
pub struct WetInk {
    /// The stroke, view and window that the cells were made for.
    cache_key: Option<(Id, View, DVec2)>,
    baked_points: usize,
    baked: BTreeMap<Cell, Raster>,
    tail_discs: Vec<Disc>,
    tail_cells: Vec<Cell>,
    pictures: BTreeMap<Cell, Picture>,
}

impl WetInk {
    pub fn draw(
        &mut self,
        wet: WetStroke,
        appearance: Appearance,
        view: View,
        size: DVec2,
        commands: &mut Vec<DrawCommand>,
    ) {
        let item = wet.template;
        if self.cache_key != Some((item.id, view, size)) || wet.settled.len() < self.baked_points {
            *self = Self { cache_key: Some((item.id, view, size)), ..Self::default() };
        }
        self.update(&wet, view.compose(item.placement), Rect::at(DVec2::ZERO, size));
        let (tint, blend) = appearance.ink(wet.style());
        commands.extend(
            self.pictures
                .iter()
                .map(|(&cell, picture)| DrawCommand::stamp(picture.clone(), corner(cell), tint, blend)),
        );
    }

    fn update(&mut self, wet: &WetStroke, transform: DAffine2, window: Rect) {
        // The curve through a point depends on its neighbours, so one more is taken than is drawn.
        let first = self.baked_points.saturating_sub(OVERLAP + 1);
        let settled = wet.settled;
        let discs = wet.style().discs(settled[first..].iter().chain(&wet.tail), transform);
        if discs == self.tail_discs {
            return;
        }
        let after_overlap = |baked: usize| baked.saturating_sub(OVERLAP) - first;
        let mut changed = std::mem::take(&mut self.tail_cells);

        if settled.len() > self.baked_points + BATCH {
            let range = after_overlap(self.baked_points)..settled.len() - 1 - first;
            for (cell, mask) in masks(&discs, range, window) {
                merge(self.baked.entry(cell).or_insert_with(|| Raster::mask((CELL_SIZE, CELL_SIZE))), &mask);
                changed.push(cell);
            }
            self.baked_points = settled.len() - 1;
        }
        for cell in changed {
            match self.baked.get(&cell) {
                Some(baked) => self.pictures.insert(cell, baked.to_picture()),
                None => self.pictures.remove(&cell),
            };
        }
        for (cell, mut mask) in masks(&discs, after_overlap(self.baked_points)..discs.len(), window) {
            if let Some(baked) = self.baked.get(&cell) {
                merge(&mut mask, baked);
            }
            self.pictures.insert(cell, mask.to_picture());
            self.tail_cells.push(cell);
        }
        self.tail_discs = discs;
    }
}

fn corner(cell: Cell) -> DVec2 {
    DVec2::from(cell.map(|index| f64::from(index * CELL_SIZE)))
}

/// Returns the coverage of `discs[range]` in each cell of `window` that it touches.
fn masks(discs: &[Disc], range: Range<usize>, window: Rect) -> impl Iterator<Item = (Cell, Raster)> {
    let is_curved = true;
    let mut cells = BTreeSet::new();
    for index in range.clone() {
        let bounds = span_bounds(discs, index, is_curved).inflated(1.0).intersection(window);
        let [first, last] =
            [bounds.min, bounds.max].map(|pixel| (pixel / f64::from(CELL_SIZE)).floor().as_ivec2());
        cells.extend((first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| [x, y])));
    }
    cells.into_iter().map(move |cell| {
        let mut mask = Raster::mask((CELL_SIZE, CELL_SIZE));
        let corner = corner(cell);
        let path = outline_path(
            discs,
            range.clone(),
            is_curved,
            Rect::at(corner, DVec2::splat(CELL_SIZE.into())).inflated(1.0),
        );
        mask.canvas()
            .translate((-corner.x as f32, -corner.y as f32))
            .draw_path(&path, Paint::default().set_anti_alias(true));
        (cell, mask)
    })
}

fn merge(into: &mut Raster, other: &Raster) {
    for (coverage, &added) in into.bytes.iter_mut().zip(&other.bytes) {
        *coverage = added.max(*coverage);
    }
}
