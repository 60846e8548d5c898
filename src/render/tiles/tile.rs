//! One tile: where it is, what it owes the board, and how it catches up.

use std::sync::Arc;

use glam::{DVec2, I64Vec2};
use skia_safe::{IRect, RoundOut};

use crate::geometry::{Rect, View};
use crate::model::{Background, Item, Scene};
use crate::render::paint::{BLEED, Painter, cost_of};
use crate::render::paper::paint_paper;
use crate::render::{Appearance, Picture, Raster, skia_rect};

pub const SIDE: f64 = 256.0;
/// A border of the neighbours' pixels lets a tile be scaled smoothly with no seam.
pub const GUTTER: f64 = 1.0;
pub const STORED_SIDE: i32 = (SIDE + 2.0 * GUTTER) as i32;
const WHOLE: IRect = IRect { left: 0, top: 0, right: STORED_SIDE, bottom: STORED_SIDE };

/// Past these, a tile stops keeping count and redraws one rectangle round it all.
const MAX_PATCHES: usize = 48;
const MAX_ADDITIONS: usize = 32;

/// A tile's zoom, in device pixels to a board unit, and its column and row at that zoom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    zoom_bits: u64,
    pub place: [i64; 2],
}

impl Key {
    pub fn new(zoom: f64, place: [i64; 2]) -> Self {
        Self { zoom_bits: zoom.to_bits(), place }
    }

    /// The tiles at `zoom` that show any of `area`.
    pub fn covering(zoom: f64, area: Rect) -> impl Iterator<Item = Self> {
        let [first, last] = if area.is_empty() {
            [I64Vec2::ONE, I64Vec2::ZERO]
        } else {
            // An edge that only touches a tile, give or take rounding, does not need it.
            [area.min * zoom + 0.25, area.max * zoom - 0.25].map(|pixel| (pixel / SIDE).floor().as_i64vec2())
        };
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| Self::new(zoom, [x, y])))
    }

    pub fn zoom(self) -> f64 {
        f64::from_bits(self.zoom_bits)
    }

    /// In pixels from the board's origin at this zoom, without the gutter.
    pub fn pixels(self) -> Rect {
        Rect::at(I64Vec2::from(self.place).as_dvec2() * SIDE, DVec2::splat(SIDE))
    }

    /// Maps the board to the stored pixels.
    pub fn view(self) -> View {
        View { origin: (self.pixels().min - GUTTER) / self.zoom(), zoom: self.zoom() }
    }

    /// The part of the board where an item can leave paint in `patch`.
    fn reach(self, patch: IRect) -> Rect {
        let corner = |x: i32, y: i32| DVec2::new(x.into(), y.into());
        let patch = Rect { min: corner(patch.left, patch.top), max: corner(patch.right, patch.bottom) };
        self.view().rect_to_board(patch.inflated(BLEED))
    }

    pub fn whole_reach(self) -> Rect {
        self.reach(WHOLE)
    }

    /// The stored pixels that an item within `area` can paint.
    fn patch(self, area: Rect) -> Option<IRect> {
        let pixels = self.view().rect_to_screen(area).inflated(BLEED);
        let pixels = pixels.intersection(Rect::at(DVec2::ZERO, DVec2::splat(STORED_SIDE.into())));
        (pixels.area() > 0.0).then(|| skia_rect(pixels).round_out())
    }
}

/// What has happened on the board that a tile's picture does not show yet.
#[derive(Clone, Debug, Default)]
pub struct DirtyRegion {
    /// Items in front of all that the picture shows, back to front, and what they lie on.
    additions: Vec<(Arc<Item>, Background)>,
    /// Parts to draw again from the board, after those.
    patches: Vec<IRect>,
}

impl DirtyRegion {
    pub fn everything() -> Self {
        Self { additions: Vec::new(), patches: vec![WHOLE] }
    }

    pub fn is_paid(&self) -> bool {
        self.additions.is_empty() && self.patches.is_empty()
    }

    pub fn add_on_top(&mut self, key: Key, item: &Arc<Item>, background_of: Background) {
        if self.additions.len() < MAX_ADDITIONS && !item.has_asset() {
            self.additions.push((item.clone(), background_of));
        } else {
            // Painting the earlier ones later would put them over this one, were it not for the patch.
            self.spoil(key, item.bounds);
        }
    }

    pub fn spoil(&mut self, key: Key, area: Rect) {
        let Some(patch) = key.patch(area) else { return };
        match &mut self.patches[..] {
            [only] if IRect::join(only, &patch) == *only => {}
            patches if patches.len() < MAX_PATCHES => self.patches.push(patch),
            patches => self.patches = vec![patches.iter().fold(patch, |all, each| IRect::join(&all, each))],
        }
    }

    /// Paints the additions, which needs no search and no redrawing of what lies under them.
    pub fn pay_additions(&mut self, key: Key, look: Appearance, picture: &mut Picture) {
        if !self.additions.is_empty() {
            let mut raster = Raster::copy_of(picture);
            let canvas = raster.canvas();
            let mut painter = Painter::new(&canvas, look, key.view());
            self.additions.drain(..).for_each(|(item, background_of)| painter.paint(&item, &background_of));
            drop(canvas);
            *picture = raster.to_picture();
        }
    }

    /// Takes the cost of redrawing the patches from `budget`, which counts points, if it is there.
    pub fn afford(&self, key: Key, scene: &Scene, budget: &mut usize) -> bool {
        const TILE_COST: usize = 600;
        let mut cost = TILE_COST;
        let mut overspends = |item: &Arc<Item>| {
            cost += cost_of(item);
            cost > *budget
        };
        let affordable = TILE_COST <= *budget
            && !self.patches.iter().any(|&patch| scene.any_in(key.reach(patch), &mut overspends));
        // Looking was work too, so a refusal uses up the budget as well.
        *budget = budget.saturating_sub(cost);
        affordable
    }

    /// `base` with its patches drawn again, unless `cancelled` says to stop first.
    pub fn pay_patches(
        &self,
        key: Key,
        look: Appearance,
        scene: &Scene,
        base: Option<&Picture>,
        cancelled: impl Fn() -> bool,
    ) -> Option<Picture> {
        // Items are drawn whole and the patches copied out, since clipping shifts their edges a little.
        let mut fresh = Raster::color((STORED_SIDE, STORED_SIDE));
        let canvas = fresh.canvas();
        paint_paper(&canvas, look, key.view(), WHOLE);
        let mut painter = Painter::new(&canvas, look, key.view());
        for item in scene.visible_in(self.patches.iter().map(|&patch| key.reach(patch))) {
            if cancelled() {
                return None;
            }
            painter.paint(item, &scene.background_of(item));
        }
        drop(canvas);

        let Some(mut mended) = base.filter(|_| self.patches != [WHOLE]).map(Raster::copy_of) else {
            return Some(fresh.to_picture());
        };
        for patch in &self.patches {
            for row in patch.top..patch.bottom {
                let [start, end] =
                    [patch.left, patch.right].map(|column| 4 * (row * STORED_SIDE + column) as usize);
                mended.bytes[start..end].copy_from_slice(&fresh.bytes[start..end]);
            }
        }
        Some(mended.to_picture())
    }
}
