//! A scene as a picture, drawn by the code that draws the window.

use glam::DVec2;

use crate::board::Scene;
use crate::geometry::View;
use crate::render::{Look, Raster, paint_scene};

/// In pixels. A larger picture is drawn at a smaller scale.
const LONGEST_SIDE: f64 = 4096.0;
const MARGIN: f64 = 16.0;

/// All that shows of `scene`, on white, at `zoom` pixels to a unit if that fits. None if nothing shows.
pub fn picture(scene: &Scene, zoom: f64) -> Option<Raster> {
    let content = Some(scene.shown_bounds()).filter(|content| !content.is_empty())?;
    let zoom = zoom.min((LONGEST_SIDE - 2.0 * MARGIN) / content.size().max_element());
    let size = (content.size() * zoom + 2.0 * MARGIN).round();
    let mut raster = Raster::color((size.x as i32, size.y as i32));
    let look = Look::PRINT;
    paint_scene(&mut raster, scene, look, View::pinned(content.min, DVec2::splat(MARGIN), zoom));
    Some(raster)
}
