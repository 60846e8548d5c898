//! Chooses the tiles that draw a view: the sharpest available for each pixel, with no pixel drawn twice.

use glam::DVec2;
use skia_safe::region::{Iterator as Rects, RegionOp};
use skia_safe::{IRect, Region};

use super::TileKey;
use super::size::{GUTTER, TILE_SIZE};
use crate::geometry::{Rect, View};
use crate::render::surface::{rect_of_pixels, skia_rect};

/// A tile that would be drawn smaller than this many pixels is too costly and too aliased to use.
const MIN_DRAWN_SIZE: f64 = 24.0;

pub struct Piece {
    pub key: TileKey,
    /// The source rectangle, in the tile's stored pixels.
    pub from: Rect,
    pub to: Rect,
}

/// Returns the pieces that cover a window of `size`, and the parts that no tile covers.
pub fn cover(tiles: impl Iterator<Item = TileKey>, view: View, size: DVec2) -> (Vec<Piece>, Vec<IRect>) {
    let window = Rect::at(DVec2::ZERO, size);
    let on_screen = |key: TileKey| {
        let scale = view.zoom / key.zoom();
        let offset = view.origin * view.zoom;
        let placed =
            key.pixels().scaled(scale).translated(-if scale == 1.0 { offset.round() } else { offset });
        (placed.intersects(window) && scale * TILE_SIZE >= MIN_DRAWN_SIZE).then_some((key, scale, placed))
    };
    // Shrinking a tile looks better than enlarging one by as much.
    let blur = |scale: f64| if scale < 1.0 { -scale.ln() * 0.6 } else { scale.ln() };
    let mut candidates: Vec<_> = tiles.filter_map(on_screen).collect();
    candidates.sort_unstable_by(|a, b| blur(a.1).total_cmp(&blur(b.1)).then(a.0.cmp(&b.0)));

    let mut uncovered = Region::from_rect(skia_rect(window).round());
    let mut pieces = Vec::new();
    for (key, scale, placed) in candidates {
        // Neighbours round their shared edge the same way, so there is no gap or overlap.
        let pixels = skia_rect(placed.intersection(window)).round();
        let mut shown = uncovered.clone();
        if !shown.op_rect(pixels, RegionOp::Intersect) {
            continue;
        }
        uncovered.op_rect(pixels, RegionOp::Difference);
        pieces.extend(Rects::new(&shown).map(|part| {
            let to = rect_of_pixels(part);
            Piece {
                key,
                from: to.translated(-placed.min).scaled(1.0 / scale).translated(DVec2::splat(GUTTER)),
                to,
            }
        }));
    }
    (pieces, Rects::new(&uncovered).collect())
}
