//! The stroke under the pen, kept as coverage in small cells over the tiles.
//!
//! Settled points are baked into the cells once, and only the loose end is drawn again, so a frame
//! costs the same however long the stroke is. Coverage joins by its maximum, so a highlighter is as
//! even live as it will be when finished.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{DAffine2, DVec2};
use skia_safe::Paint;

use super::surface::outline_path;
use super::{Appearance, DrawCommand, Picture, Raster};
use crate::geometry::{Rect, View};
use crate::ink::{Disc, span_bounds};
use crate::model::{Id, LiveStroke};

const CELL: i32 = 128;
/// Points are baked this many at a time or more, and each batch goes back over a few of the last.
const BATCH: usize = 16;
const OVERLAP: usize = 3;

type Place = [i32; 2];

#[derive(Default)]
pub struct WetInk {
    /// The stroke, view and window that the cells were made for.
    subject: Option<(Id, View, DVec2)>,
    baked_points: usize,
    baked: BTreeMap<Place, Raster>,
    loose_discs: Vec<Disc>,
    loose_cells: Vec<Place>,
    shown: BTreeMap<Place, Picture>,
}

impl WetInk {
    pub fn show(
        &mut self,
        stroke: &LiveStroke,
        smoothed: bool,
        look: Appearance,
        view: View,
        size: DVec2,
        commands: &mut Vec<DrawCommand>,
    ) {
        let item = stroke.template();
        if self.subject != Some((item.id, view, size)) {
            *self = Self { subject: Some((item.id, view, size)), ..Self::default() };
        }
        self.update(stroke, smoothed, view.compose(item.placement), Rect::at(DVec2::ZERO, size));
        let (tint, blend) = look.ink(stroke.style());
        commands.extend(
            self.shown
                .iter()
                .map(|(&place, picture)| DrawCommand::stamp(picture.clone(), corner(place), tint, blend)),
        );
    }

    fn update(&mut self, stroke: &LiveStroke, smoothed: bool, transform: DAffine2, window: Rect) {
        // The curve through a point depends on its neighbours, so one more is taken than is drawn.
        let first = self.baked_points.saturating_sub(OVERLAP + 1);
        let (settled, style) = (stroke.settled(), stroke.style());
        let discs = style.discs(settled[first..].iter().chain(&stroke.tail(smoothed)), transform);
        if discs == self.loose_discs {
            return;
        }
        let after_overlap = |baked: usize| baked.saturating_sub(OVERLAP) - first;
        let mut changed = std::mem::take(&mut self.loose_cells);

        if settled.len() > self.baked_points + BATCH {
            let range = after_overlap(self.baked_points)..settled.len() - 1 - first;
            for (place, mask) in masks(&discs, range, window) {
                merge(self.baked.entry(place).or_insert_with(|| Raster::mask((CELL, CELL))), &mask);
                changed.push(place);
            }
            self.baked_points = settled.len() - 1;
        }
        for place in changed {
            match self.baked.get(&place) {
                Some(baked) => self.shown.insert(place, baked.to_picture()),
                None => self.shown.remove(&place),
            };
        }
        for (place, mut mask) in masks(&discs, after_overlap(self.baked_points)..discs.len(), window) {
            self.baked.get(&place).into_iter().for_each(|baked| merge(&mut mask, baked));
            self.shown.insert(place, mask.to_picture());
            self.loose_cells.push(place);
        }
        self.loose_discs = discs;
    }
}

fn corner(place: Place) -> DVec2 {
    DVec2::from(place.map(|index| f64::from(index * CELL)))
}

/// The coverage of `discs[range]` in each cell of `window` that it reaches.
fn masks(discs: &[Disc], range: Range<usize>, window: Rect) -> impl Iterator<Item = (Place, Raster)> {
    let mut places = std::collections::BTreeSet::new();
    for reach in range.clone().map(|index| span_bounds(discs, index, true).inflated(1.0).intersection(window))
    {
        let [first, last] = [reach.min, reach.max].map(|pixel| (pixel / f64::from(CELL)).floor().as_ivec2());
        places.extend((first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| [x, y])));
    }
    places.into_iter().map(move |place| {
        let (mut mask, corner) = (Raster::mask((CELL, CELL)), corner(place));
        let path = outline_path(
            discs,
            range.clone(),
            true,
            Rect::at(corner, DVec2::splat(CELL.into())).inflated(1.0),
        );
        mask.canvas()
            .translate((-corner.x as f32, -corner.y as f32))
            .draw_path(&path, Paint::default().set_anti_alias(true));
        (place, mask)
    })
}

fn merge(into: &mut Raster, other: &Raster) {
    into.bytes.iter_mut().zip(&other.bytes).for_each(|(coverage, &more)| *coverage = more.max(*coverage));
}
