//! The small picture of a board on its card.

use std::path::PathBuf;

use glam::DVec2;

use super::{BuiltIn, Stamp};
use crate::geometry::{Rect, View};
use crate::media;
use crate::model::Scene;
use crate::render::{Appearance, Picture, Raster, paint_scene};
use crate::settings::Paper;

/// The size in logical pixels.
pub const THUMBNAIL_SIZE: DVec2 = DVec2::new(184.0, 120.0);
const MARGIN: f64 = 8.0;
/// A board with little on it is not enlarged past this.
const MAX_ZOOM: f64 = 0.75;
const MAX_FRAMES_SHOWN: usize = 4;

/// What a thumbnail is of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ThumbnailKey {
    File(PathBuf, Stamp),
    BuiltIn(BuiltIn),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ThumbnailStyle {
    pub is_dark: bool,
    /// The number of device pixels to a logical pixel, rounded up.
    pub scale: u8,
}

/// Draws `area`, or else the top of the first page, or else the first of many frames, or else the whole board.
pub fn draw(scene: &Scene, area: Option<Rect>, style: ThumbnailStyle) -> Raster {
    let top_of_page =
        |page: Rect| Rect::at(page.min, page.size().min(THUMBNAIL_SIZE * page.size().x / THUMBNAIL_SIZE.x));
    let first_page = || scene.pages().first().map(|page| top_of_page(page.bounds));
    let first_frame = || {
        Some(scene.slides()).filter(|frames| frames.len() > MAX_FRAMES_SHOWN).map(|frames| frames[0].bounds)
    };
    let area = area.or_else(first_page).or_else(first_frame).unwrap_or_else(|| scene.visible_bounds());
    draw_area(scene, area, THUMBNAIL_SIZE, style)
}

/// Draws all of a scene, in a picture of `size` logical pixels.
pub fn draw_whole(scene: &Scene, size: DVec2, style: ThumbnailStyle) -> Raster {
    draw_area(scene, scene.visible_bounds(), size, style)
}

fn draw_area(scene: &Scene, area: Rect, size: DVec2, style: ThumbnailStyle) -> Raster {
    let (view, paper) = if area.is_empty() {
        (View { origin: DVec2::splat(-MARGIN), zoom: 1.0 }, scene.layers().pattern())
    } else {
        let zoom = ((size - 2.0 * MARGIN) / area.size()).min_element().min(MAX_ZOOM);
        // At this size a pattern would hide the ink.
        (View::pinned(area.centre(), size / 2.0, zoom), None)
    };
    let scale = f64::from(style.scale);
    let paper = paper.or(Some(Paper::Plain));
    let size = size * scale;
    let mut raster = Raster::color((size.x as i32, size.y as i32));
    let appearance = Appearance { dark: style.is_dark, paper, scale, ..Appearance::PRINT };
    paint_scene(&mut raster, scene, appearance, view.magnified(scale));
    raster
}

pub fn encode(raster: Raster) -> Option<Vec<u8>> {
    let size = raster.size();
    media::encode_png(&raster.into_rgba(), [size.width as u32, size.height as u32]).ok()
}

pub fn decode(png: &[u8]) -> Option<Picture> {
    let image = image::load_from_memory(png).ok()?.into_rgba8();
    let mut raster = Raster::color((image.width() as i32, image.height() as i32));
    for (pixel, &image::Rgba([red, green, blue, _])) in
        raster.bytes.as_chunks_mut().0.iter_mut().zip(image.pixels())
    {
        *pixel = [blue, green, red, u8::MAX];
    }
    Some(raster.to_picture())
}
