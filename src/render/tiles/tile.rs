//! One tile's position, its dirty region, and how that region is repainted.

use std::sync::Arc;

use glam::{DVec2, I64Vec2};
use skia_safe::{IRect, RoundOut};

use super::draft::{is_too_costly, thin_out};
use super::occlusion::remove_hidden;
use super::size::{GUTTER, STORED_TILE_SIZE, TILE_SIZE};
use crate::geometry::{Rect, View};
use crate::model::{Background, Item, Scene};
use crate::render::paint::{BLEED, Painter, paint_cost};
use crate::render::paper::paint_paper;
use crate::render::surface::rect_of_pixels;
use crate::render::{Appearance, Picture, Raster, skia_rect};

const WHOLE_TILE: IRect = IRect { left: 0, top: 0, right: STORED_TILE_SIZE, bottom: STORED_TILE_SIZE };

/// Beyond these limits, a tile stops tracking changes one by one and repaints their bounds.
const MAX_PATCHES: usize = 48;
const MAX_ADDITIONS: usize = 32;

/// A tile's zoom, in device pixels per board unit, and its column and row at that zoom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TileKey {
    zoom_bits: u64,
    pub position: [i64; 2],
}

impl TileKey {
    pub fn new(zoom: f64, position: [i64; 2]) -> Self {
        Self { zoom_bits: zoom.to_bits(), position }
    }

    /// Returns the tiles at `zoom` that overlap `area`.
    pub fn covering(zoom: f64, area: Rect) -> impl Iterator<Item = Self> {
        let [first, last] = if area.is_empty() {
            [I64Vec2::ONE, I64Vec2::ZERO]
        } else {
            // An area whose edge only touches a tile, allowing for rounding, does not need that tile.
            [area.min * zoom + 0.25, area.max * zoom - 0.25]
                .map(|pixel| (pixel / TILE_SIZE).floor().as_i64vec2())
        };
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| Self::new(zoom, [x, y])))
    }

    pub fn zoom(self) -> f64 {
        f64::from_bits(self.zoom_bits)
    }

    /// Returns the tile's rectangle without the gutter, in pixels from the board's origin at this zoom.
    pub fn pixels(self) -> Rect {
        Rect::at(I64Vec2::from(self.position).as_dvec2() * TILE_SIZE, DVec2::splat(TILE_SIZE))
    }

    /// Returns the view that maps the board to the stored pixels.
    pub fn view(self) -> View {
        View { origin: (self.pixels().min - GUTTER) / self.zoom(), zoom: self.zoom() }
    }

    /// Returns the part of the board in which an item can affect `patch`.
    fn area_affecting(self, patch: IRect) -> Rect {
        self.view().rect_to_board(rect_of_pixels(patch).inflated(BLEED))
    }

    /// Returns the part of the board in which an item can affect this tile.
    pub fn source_area(self) -> Rect {
        self.area_affecting(WHOLE_TILE)
    }

    /// Returns the stored pixels that an item within `area` can affect.
    fn patch(self, area: Rect) -> Option<IRect> {
        let pixels = self.view().rect_to_screen(area).inflated(BLEED);
        let pixels = pixels.intersection(Rect::at(DVec2::ZERO, DVec2::splat(STORED_TILE_SIZE.into())));
        (pixels.area() > 0.0).then(|| skia_rect(pixels).round_out())
    }
}

/// How faithfully a tile is painted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quality {
    /// Items that are buried under many others may be left out.
    Draft,
    Exact,
}

/// The changes to the board that a tile's picture does not show yet.
#[derive(Clone, Debug, Default)]
pub struct DirtyRegion {
    /// New items in front of everything in the picture, from back to front, with their backgrounds.
    additions: Vec<(Arc<Item>, Background)>,
    /// The rectangles to repaint from the scene, after the additions.
    patches: Vec<IRect>,
}

impl DirtyRegion {
    pub fn everything() -> Self {
        Self { additions: Vec::new(), patches: vec![WHOLE_TILE] }
    }

    pub fn is_clean(&self) -> bool {
        self.additions.is_empty() && self.patches.is_empty()
    }

    pub fn has_patches(&self) -> bool {
        !self.patches.is_empty()
    }

    pub fn is_everything(&self) -> bool {
        self.patches == [WHOLE_TILE]
    }

    pub fn add_on_top(&mut self, key: TileKey, item: &Arc<Item>, background: Background) {
        if self.additions.len() < MAX_ADDITIONS && item.asset().is_none() {
            self.additions.push((item.clone(), background));
        } else {
            // The patch is repainted after the earlier additions, so this item still ends up in front of
            // them.
            self.invalidate(key, item.bounds);
        }
    }

    pub fn invalidate(&mut self, key: TileKey, area: Rect) {
        let Some(patch) = key.patch(area) else { return };
        match &mut self.patches[..] {
            [only] if IRect::join(only, &patch) == *only => {}
            patches if patches.len() < MAX_PATCHES => self.patches.push(patch),
            patches => self.patches = vec![patches.iter().fold(patch, |all, each| IRect::join(&all, each))],
        }
    }

    /// Paints the additions over `picture`, which needs no query and no repainting of what is under them.
    pub fn paint_additions(&mut self, key: TileKey, appearance: Appearance, picture: &mut Picture) {
        if !self.additions.is_empty() {
            let mut raster = Raster::copy_of(picture);
            let canvas = raster.canvas();
            let mut painter = Painter::new(&canvas, appearance, key.view());
            for (item, background) in self.additions.drain(..) {
                painter.paint(&item, &background);
            }
            drop(canvas);
            *picture = raster.to_picture();
        }
    }

    /// Deducts the cost of repainting the patches from `budget`, in points. Returns whether the budget
    /// covered it.
    pub fn reserve_budget(&self, key: TileKey, scene: &Scene, budget: &mut usize) -> bool {
        const TILE_COST: usize = 600;
        let mut cost = TILE_COST;
        let mut exceeds_budget = |area: Rect| {
            scene.any_in(area, |item| {
                cost += paint_cost(item, area);
                cost > *budget
            })
        };
        let is_within_budget = TILE_COST <= *budget
            && !self.patches.iter().any(|&patch| exceeds_budget(key.area_affecting(patch)));
        // Estimating the cost takes time too, so the budget is spent even if it was too small.
        *budget = budget.saturating_sub(cost);
        is_within_budget
    }

    /// Returns `base` with its patches repainted, and their quality, which is `wanted` or better. Returns
    /// `None` if the job is cancelled first.
    pub fn repaint_patches(
        &self,
        key: TileKey,
        appearance: Appearance,
        scene: &Scene,
        base: Option<&Picture>,
        wanted: Quality,
        is_cancelled: impl Fn() -> bool,
    ) -> Option<(Picture, Quality)> {
        if is_cancelled() {
            return None;
        }
        let mut items = scene.visible_in(self.patches.iter().map(|&patch| key.area_affecting(patch)));
        let mut quality = Quality::Exact;
        if is_too_costly(&items, key.zoom()) {
            quality = wanted;
            match wanted {
                Quality::Draft => thin_out(&mut items, key.zoom()),
                Quality::Exact => remove_hidden(&mut items, key.view(), &is_cancelled),
            }
        }

        // Items are drawn whole and the patches copied out, since clipping shifts their edges a little.
        let mut fresh = Raster::color((STORED_TILE_SIZE, STORED_TILE_SIZE));
        let canvas = fresh.canvas();
        let patched =
            self.patches.iter().copied().reduce(|all, each| IRect::join(&all, &each)).unwrap_or_default();
        let needed = if base.is_some() { patched } else { WHOLE_TILE };
        paint_paper(&canvas, appearance, key.view(), needed);
        let mut painter = Painter::new(&canvas, appearance, key.view()).needing_only(needed);
        for item in items {
            if is_cancelled() {
                return None;
            }
            painter.paint(item, &scene.background_of(item));
        }
        drop(canvas);

        let Some(base) = base.filter(|_| !self.is_everything()) else {
            return Some((fresh.to_picture(), quality));
        };
        let mut repaired = Raster::copy_of(base);
        for patch in &self.patches {
            for row in patch.top..patch.bottom {
                let [start, end] =
                    [patch.left, patch.right].map(|column| 4 * (row * STORED_TILE_SIZE + column) as usize);
                repaired.bytes[start..end].copy_from_slice(&fresh.bytes[start..end]);
            }
        }
        Some((repaired.to_picture().patched_from(base, patched), quality))
    }
}
