//! Items that are being dragged. They get tiles of their own, which each frame only moves, so a drag
//! costs the same for ten thousand strokes as for one.

use std::sync::Arc;

use glam::{DAffine2, DMat2, DVec2};
use skia_safe::BlendMode;

use super::paint::{BLEED, cost_of};
use super::tiles::{Need, TileCache};
use super::{Appearance, DrawCommand, Raster, paint_scene};
use crate::geometry::{Rect, View};
use crate::jobs::JobPool;
use crate::model::{Color, Scene};

const SPARE_TILES: usize = 64;
/// Up to this many points are drawn afresh as they turn or stretch, just as they will land.
const MAX_POINTS_REDRAWN: usize = 6000;

/// Items off the board, and the transform of the board that says where they are now.
#[derive(Clone, Debug)]
pub struct DragPreview {
    pub scene: Arc<Scene>,
    pub transform: DAffine2,
}

pub struct DragTiles {
    pub lift: DragPreview,
    tiles: TileCache,
    is_light: bool,
    /// The last such drawing, and what it was of.
    redrawn: Option<((DAffine2, View, DVec2), DrawCommand)>,
}

impl DragTiles {
    pub fn new(lift: DragPreview, look: Appearance) -> Self {
        let mut points = 0;
        let is_light = !lift.scene.any_in(Rect::EVERYTHING, |item| {
            points += cost_of(item);
            points > MAX_POINTS_REDRAWN
        });
        Self { lift, tiles: TileCache::new(Appearance { paper: None, ..look }), is_light, redrawn: None }
    }

    pub fn show(&mut self, view: View, size: DVec2, jobs: &JobPool, commands: &mut Vec<DrawCommand>) {
        let DragPreview { scene, transform } = &self.lift;
        let seen = view.visible(size).transformed(transform.inverse());
        let ink = |zoom: f64| scene.bounds().inflated((BLEED + 1.0) / zoom).intersection(seen);

        if transform.matrix2 == DMat2::IDENTITY {
            self.tiles.supply(scene, &[Need { zoom: view.zoom, area: ink(view.zoom) }], SPARE_TILES, jobs);
            return self.tiles.show(
                View { origin: view.origin - transform.translation, ..view },
                size,
                None,
                commands,
            );
        }
        if ink(view.zoom).is_empty() {
            return;
        }
        if self.is_light {
            let subject = (*transform, view, size);
            self.redrawn.take_if(|(drawn, _)| *drawn != subject);
            let draw = || (subject, redraw(&self.lift, self.tiles.look(), view, size));
            return commands.push(self.redrawn.get_or_insert_with(draw).1.clone());
        }
        // Drawn again at each doubling or halving, and never much larger than the window.
        let growth = transform.matrix2.determinant().abs().sqrt();
        let roomy = 1.5 * size.max_element() / (ink(view.zoom).size().max_element() * view.zoom);
        let zoom = view.zoom * growth.log2().round().min(roomy.log2().floor()).exp2();
        let area = ink(zoom);
        self.tiles.supply(scene, &[Need { zoom, area }], SPARE_TILES, jobs);

        let sheet = View { origin: (area.min * zoom).floor() / zoom, zoom };
        let to_board =
            DAffine2::from_mat2_translation(DMat2::from_diagonal(DVec2::splat(1.0 / zoom)), sheet.origin);
        let sheet_size = Rect::size(sheet.rect_to_screen(area)).ceil() + 1.0;
        self.tiles.show(sheet, sheet_size, Some(view.compose(*transform * to_board)), commands);
    }
}

pub(super) fn redraw(
    DragPreview { scene, transform }: &DragPreview,
    look: Appearance,
    view: View,
    size: DVec2,
) -> DrawCommand {
    let moved = scene.items().into_iter().map(|item| Arc::new(item.transformed(*transform)));
    let moved = Scene::part_of(scene, moved);
    let pixels = view.rect_to_screen(moved.bounds()).inflated(BLEED);
    let [corner, far] = [pixels.min.floor(), pixels.max.ceil()].map(|point| point.clamp(DVec2::ZERO, size));
    let mut raster = Raster::color(((far.x - corner.x) as i32, (far.y - corner.y) as i32));
    paint_scene(&mut raster, &moved, look, View { origin: view.to_board(corner), ..view });
    DrawCommand::stamp(raster.to_picture(), corner, Color::BLACK, BlendMode::SrcOver)
}
