//! The preview of items that are being dragged. They get their own tiles, which each frame only moves, so
//! dragging ten thousand strokes costs the same as dragging one.

use std::sync::Arc;

use glam::{DAffine2, DMat2, DVec2};
use skia_safe::BlendMode;

use super::paint::{BLEED, paint_cost};
use super::tiles::{TileCache, TileRequest};
use super::{Appearance, DrawCommand, Raster, paint_scene};
use crate::geometry::{Rect, View};
use crate::jobs::JobPool;
use crate::model::{Color, Scene};

const SPARE_TILES: usize = 64;
/// Items with up to this many points are redrawn exactly while they are rotated or scaled.
const MAX_POINTS_REDRAWN: usize = 6000;

/// The items being dragged, and the transform from their original to their current position on the board.
#[derive(Clone, Debug)]
pub struct DragPreview {
    pub scene: Arc<Scene>,
    pub transform: DAffine2,
}

pub struct DragTiles {
    pub preview: DragPreview,
    tiles: TileCache,
    is_cheap: bool,
    /// The last exact redraw, and the transform, view and window size that it was made for.
    redrawn: Option<((DAffine2, View, DVec2), DrawCommand)>,
}

impl DragTiles {
    pub fn new(preview: DragPreview, appearance: Appearance) -> Self {
        let mut points = 0;
        let is_cheap = !preview.scene.any_in(Rect::EVERYTHING, |item| {
            points += paint_cost(item, Rect::EVERYTHING);
            points > MAX_POINTS_REDRAWN
        });
        Self {
            preview,
            tiles: TileCache::new(Appearance { paper: None, ..appearance }),
            is_cheap,
            redrawn: None,
        }
    }

    pub fn draw(&mut self, view: View, size: DVec2, jobs: &JobPool, commands: &mut Vec<DrawCommand>) {
        let DragPreview { scene, transform } = &self.preview;
        let visible = view.visible(size).transformed(transform.inverse());
        let visible_bounds = |zoom: f64| scene.bounds().inflated((BLEED + 1.0) / zoom).intersection(visible);

        if transform.matrix2 == DMat2::IDENTITY {
            self.tiles.update_tiles(
                scene,
                &[TileRequest { zoom: view.zoom, area: visible_bounds(view.zoom) }],
                SPARE_TILES,
                jobs,
            );
            return self.tiles.draw(
                View { origin: view.origin - transform.translation, ..view },
                size,
                None,
                commands,
            );
        }
        if visible_bounds(view.zoom).is_empty() {
            return;
        }
        if self.is_cheap {
            let cache_key = (*transform, view, size);
            self.redrawn.take_if(|(drawn, _)| *drawn != cache_key);
            let draw = || (cache_key, redraw(&self.preview, self.tiles.appearance(), view, size));
            return commands.push(self.redrawn.get_or_insert_with(draw).1.clone());
        }
        // The tiles are redrawn each time the scale doubles or halves, and are never much larger than the
        // window.
        let growth = transform.matrix2.determinant().abs().sqrt();
        let max_growth =
            1.5 * size.max_element() / (visible_bounds(view.zoom).size().max_element() * view.zoom);
        let zoom = view.zoom * growth.log2().round().min(max_growth.log2().floor()).exp2();
        let area = visible_bounds(zoom);
        self.tiles.update_tiles(scene, &[TileRequest { zoom, area }], SPARE_TILES, jobs);

        let tile_view = View { origin: (area.min * zoom).floor() / zoom, zoom };
        let to_board =
            DAffine2::from_mat2_translation(DMat2::from_diagonal(DVec2::splat(1.0 / zoom)), tile_view.origin);
        let tile_view_size = Rect::size(tile_view.rect_to_screen(area)).ceil() + 1.0;
        self.tiles.draw(tile_view, tile_view_size, Some(view.compose(*transform * to_board)), commands);
    }
}

/// Paints the transformed items without tiles, and returns the command that draws the result.
pub(super) fn redraw(
    DragPreview { scene, transform }: &DragPreview,
    appearance: Appearance,
    view: View,
    size: DVec2,
) -> DrawCommand {
    let moved = scene.items().into_iter().map(|item| Arc::new(item.transformed(*transform)));
    let moved = Scene::part_of(scene, moved);
    let pixels = view.rect_to_screen(moved.bounds()).inflated(BLEED);
    let [corner, far_corner] =
        [pixels.min.floor(), pixels.max.ceil()].map(|point| point.clamp(DVec2::ZERO, size));
    let mut raster = Raster::color(((far_corner.x - corner.x) as i32, (far_corner.y - corner.y) as i32));
    paint_scene(&mut raster, &moved, appearance, View { origin: view.to_board(corner), ..view });
    DrawCommand::stamp(raster.to_picture(), corner, Color::BLACK, BlendMode::SrcOver)
}
