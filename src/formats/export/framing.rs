//! Which part of the board a picture shows, and at what scale. Every format frames it alike.

use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::DVec2;

use super::Export;
use crate::geometry::{Rect, View};
use crate::ink;
use crate::model::{Item, ItemKind};
use crate::render::{Appearance, Raster};

/// In pixels. A larger picture is drawn at a smaller scale.
pub const LONGEST_SIDE: u32 = 16_384;
const MAX_PIXELS: f64 = 64e6;
/// A picture that would be smaller than the first is enlarged to the second.
const SPECK: f64 = 16.0;
const ENLARGED: f64 = 256.0;
/// In board units, round anything much larger.
const MARGIN: f64 = 16.0;

#[derive(Clone, Copy, Debug)]
pub struct Framing {
    pub view: View,
    /// In whole pixels.
    pub size: DVec2,
}

impl Framing {
    /// As near to `zoom` as `longest` and the other limits allow, with a note if that is not `zoom` itself.
    pub fn of(area: Rect, zoom: f64, longest: f64, notes: &mut Vec<String>) -> Self {
        let side = area.size().max_element();
        let most = (longest / side).min((MAX_PIXELS / area.area()).sqrt());
        let used = if side * zoom < SPECK { ENLARGED.min(longest) / side } else { zoom.min(most) };
        let size = (area.size() * used).round().max(DVec2::ONE);
        if used != zoom {
            let (why, [width, height]) = (if used < zoom { "large" } else { "small" }, size.into());
            let decimals = ink::decimal_step(used / 100.0) as usize;
            notes.push(format!("the picture would be too {why}, so its scale is {used:.decimals$}: {width} by {height} pixels"));
        }
        Self { view: View { origin: area.min, zoom: used }, size }
    }

    pub fn raster(self) -> Raster {
        Raster::color((self.size.x as i32, self.size.y as i32))
    }
}

impl Export {
    pub(super) fn area(&self) -> Result<Rect> {
        let content = self.scene.visible_bounds();
        ensure!(
            self.crop.is_some() || !content.is_empty(),
            "the board is empty, so there is nothing to draw"
        );
        let paper: Rect = self.scene.pages().iter().map(|page| page.bounds).collect();
        let margin =
            if paper.encloses(content) { 0.0 } else { MARGIN.min(content.size().max_element() / 2.0) };
        Ok(self.crop.unwrap_or(content.inflated(margin)))
    }

    pub(super) fn framing(&self, longest: f64, notes: &mut Vec<String>) -> Result<Framing> {
        let area = self.area()?;
        let zoom = self.options.width.map_or(self.options.scale, |width| f64::from(width) / area.size().x);
        Ok(Framing::of(area, zoom, longest, notes))
    }

    pub(super) fn look(&self) -> Appearance {
        let look = Appearance::PRINT.on(self.scene.layers().paper());
        Appearance { paper: look.paper.filter(|_| !self.options.transparent), ..look }
    }

    /// What shows, back to front. A frame that is the picture's own edge does not.
    pub(super) fn items_in(&self, framing: Framing) -> Vec<&Arc<Item>> {
        let area = framing.view.visible(framing.size);
        let is_the_edge = |item: &Item| {
            item.kind() == ItemKind::Frame && item.bounds.inflated(1.0 / framing.view.zoom).encloses(area)
        };
        self.scene.visible_in([area]).into_iter().filter(|item| !is_the_edge(item)).collect()
    }
}
