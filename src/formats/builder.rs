//! What the readers of other programs' files share: the board that they build up.

use std::io;
use std::sync::Arc;

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::Import;
use super::source::past_limit;
use super::warnings::Warnings;
use crate::media;
use crate::model::{Color, Figure, IdSource, InvalidItem, Item, ItemKind, Layer, Layers, Page};
use crate::store::Contents;

const MAX_PAGES: usize = 100_000;
/// Paper with at least this luma is left to the theme.
const NEAR_WHITE: f32 = 245.0;
/// Other programs allow a box with no width or no height. A figure has at least this much.
pub const MIN_SIZE: DVec2 = DVec2::splat(0.01);

/// Items back to front, over a column of pages.
pub struct ImportBuilder {
    pub ids: IdSource,
    pub warnings: Warnings,
    pub layers: Vec<Layer>,
    /// Each with its top left.
    pub pages: Vec<(DVec2, Page)>,
    items: Vec<Arc<Item>>,
    /// For each asset seen, why it cannot be drawn, if it cannot.
    verdicts: FxHashMap<u128, Option<String>>,
}

impl ImportBuilder {
    pub fn new() -> Self {
        Self {
            ids: IdSource::random(),
            warnings: Warnings::default(),
            layers: Layers::default().into(),
            pages: Vec::new(),
            items: Vec::new(),
            verdicts: FxHashMap::default(),
        }
    }

    /// Puts an item on top, unless no board can hold it.
    pub fn add(&mut self, item: Item) {
        if !self.admits(&item) {
            return;
        }
        if let Some(asset) = item.figure().and_then(|figure| figure.asset()) {
            let examine = || media::examine(asset).err().map(|cause| cause.to_string());
            if let Some(cause) = self.verdicts.entry(asset.hash()).or_insert_with(examine) {
                self.warnings.add(format!("kept an image that cannot be shown: {cause:.120}"));
            }
        }
        self.items.push(Arc::new(Item { order: self.items.len() as f64, ..item }));
    }

    /// Warns of an item that no board can hold.
    pub fn admits(&mut self, item: &Item) -> bool {
        let article = if item.kind() == ItemKind::Image { "an" } else { "a" };
        let warn = |fault: &InvalidItem| {
            self.warnings.add(format!("skipped {article} {} with {fault}", item.kind()))
        };
        item.validate().inspect_err(warn).is_ok()
    }

    /// Puts a page at the foot of the column.
    pub fn add_page(&mut self, page: Page) -> io::Result<()> {
        if self.pages.len() == MAX_PAGES {
            return Err(past_limit(format!("it has more than {MAX_PAGES} pages")));
        }
        let top = self.pages.last().map_or(0.0, |(origin, last)| origin.y + last.size.y + Page::GAP);
        self.pages.push((DVec2::new(0.0, top), page));
        Ok(())
    }

    /// Gives the board the colour that `color` has over white.
    pub fn set_paper(&mut self, color: Color) {
        let over_white =
            |channel: u8| 255 - (u32::from(255 - channel) * u32::from(color.alpha()) / 255) as u8;
        self.layers[0].paper =
            Some(Color(color.0.map(over_white)).opaque()).filter(|paper| paper.luma() < NEAR_WHITE);
    }

    pub fn finish(mut self, format: &'static str) -> Import {
        let pages = std::mem::take(&mut self.pages);
        for (order, (origin, page)) in (-(pages.len() as i32)..).zip(pages) {
            let page = Item::new(self.ids.next(), origin, Figure::Page(page));
            if self.admits(&page) {
                self.items.push(Arc::new(Item { order: order.into(), locked: true, ..page }));
            }
        }
        let layers = self.layers.try_into().unwrap_or_default();
        let contents = Contents { items: self.items, layers, ..Contents::default() };
        Import { format, contents, warnings: self.warnings.into_lines() }
    }
}
