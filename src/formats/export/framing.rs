//! Decides which part of the board a picture shows, and at what scale, in the same way for every format.

use std::sync::Arc;

use glam::DVec2;

use super::{ExportError, Options};
use crate::geometry::{Rect, View};
use crate::ink;
use crate::model::{Item, ItemKind, Scene};
use crate::recognition::handwriting::Word;
use crate::render::{Appearance, Raster};
use crate::store::Snapshot;

/// The longest side of a PNG, in pixels. A larger picture is drawn at a smaller scale.
pub const MAX_SIDE: u32 = 16_384;
const MAX_PIXELS: f64 = 64e6;
/// A picture whose longer side would be under this many pixels is enlarged to `ENLARGED_SIDE`.
const MIN_SIDE: f64 = 16.0;
const ENLARGED_SIDE: f64 = 256.0;
/// The margin round the content, in board units. Very small content gets less.
const MARGIN: f64 = 16.0;

/// The view that a picture shows, and the picture's size.
#[derive(Clone, Copy, Debug)]
pub struct Framing {
    pub view: View,
    /// The size in whole pixels.
    pub size: DVec2,
}

impl Framing {
    /// Frames `area` as near to `zoom` as `max_side` and the other limits allow, and adds a note if the
    /// scale differs.
    pub fn of(area: Rect, zoom: f64, max_side: f64, notes: &mut Vec<String>) -> Self {
        let side = area.size().max_element();
        let max_zoom = (max_side / side).min((MAX_PIXELS / area.area()).sqrt());
        let scale =
            if side * zoom < MIN_SIDE { ENLARGED_SIDE.min(max_side) / side } else { zoom.min(max_zoom) };
        let size = (area.size() * scale).round().max(DVec2::ONE);
        if scale != zoom {
            let problem = if scale < zoom { "large" } else { "small" };
            let DVec2 { x: width, y: height } = size;
            let decimals = ink::decimal_step(scale / 100.0) as usize;
            notes.push(format!("the picture would be too {problem}, so its scale is {scale:.decimals$}: {width} by {height} pixels"));
        }
        Self { view: View { origin: area.min, zoom: scale }, size }
    }

    /// Returns whether an item is a frame round the whole picture, which is not drawn.
    pub fn is_bounded_by(self, item: &Item) -> bool {
        item.kind() == ItemKind::Frame
            && item.bounds.inflated(1.0 / self.view.zoom).encloses(self.view.visible(self.size))
    }

    pub fn raster(self) -> Raster {
        Raster::color((self.size.x as i32, self.size.y as i32))
    }
}

/// What the picture, PDF and video formats draw from.
#[derive(Clone, Copy)]
pub struct PictureSource<'a> {
    pub scene: &'a Scene,
    pub board: Option<&'a Snapshot>,
    pub crop: Option<Rect>,
    pub options: Options,
    /// The handwritten words that a PDF has as invisible text.
    pub words: &'a [Word],
}

impl<'a> PictureSource<'a> {
    /// Returns the part of the board to draw: the crop, or else everything that is visible with a margin.
    pub fn area(&self) -> Result<Rect, ExportError> {
        let content = self.scene.visible_bounds();
        if self.crop.is_none() && content.is_empty() {
            return Err(ExportError::EmptyBoard);
        }
        let paper: Rect = self.scene.pages().iter().map(|page| page.bounds).collect();
        let margin =
            if paper.encloses(content) { 0.0 } else { MARGIN.min(content.size().max_element() / 2.0) };
        Ok(self.crop.unwrap_or(content.inflated(margin)))
    }

    pub fn framing(&self, max_side: f64, notes: &mut Vec<String>) -> Result<Framing, ExportError> {
        let area = self.area()?;
        let zoom = self.options.width.map_or(self.options.scale, |width| f64::from(width) / area.size().x);
        Ok(Framing::of(area, zoom, max_side, notes))
    }

    pub fn appearance(&self) -> Appearance {
        let appearance =
            Appearance { dark: self.options.dark, ..Appearance::PRINT }.on(self.scene.layers().paper());
        Appearance { paper: appearance.paper.filter(|_| !self.options.transparent), ..appearance }
    }

    /// Returns the visible items from back to front, without any frame that is the picture's own boundary.
    pub fn items_in(&self, framing: Framing) -> Vec<&'a Arc<Item>> {
        let items = self.scene.visible_in([framing.view.visible(framing.size)]);
        items.into_iter().filter(|item| !framing.is_bounded_by(item)).collect()
    }
}
