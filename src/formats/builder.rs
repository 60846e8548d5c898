//! Builds up a board for the readers of other programs' files.

use std::sync::Arc;

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::Import;
use super::error::LimitError;
use super::warnings::Warnings;
use crate::ink::PointBudget;
use crate::media::{self, MediaError};
use crate::model::{Color, Figure, IdSource, Item, ItemKind, Layer, Layers, Page};
use crate::store::Contents;

pub const MAX_PAGES: usize = 100_000;
/// Paper with at least this luma counts as white, and takes the theme's colour.
const NEAR_WHITE: f32 = 245.0;
/// The least size of an imported figure. Other programs allow a box with no width or no height.
pub const MIN_SIZE: DVec2 = DVec2::splat(0.01);

/// A board that is being imported: its items from back to front, over a column of pages.
pub struct ImportBuilder {
    pub ids: IdSource,
    pub warnings: Warnings,
    pub layers: Vec<Layer>,
    /// The pages, each with its top left corner.
    pub pages: Vec<(DVec2, Page)>,
    items: Vec<Arc<Item>>,
    budget: PointBudget,
    /// The result of decoding each asset so far, by its hash.
    examined_assets: FxHashMap<u128, Result<DVec2, MediaError>>,
}

impl ImportBuilder {
    pub fn new() -> Self {
        Self {
            // A file converts to the same bytes every time.
            ids: IdSource::seeded(0),
            warnings: Warnings::default(),
            layers: Layers::default().into(),
            pages: Vec::new(),
            items: Vec::new(),
            budget: PointBudget::default(),
            examined_assets: FxHashMap::default(),
        }
    }

    /// Adds an item in front of the others, or warns if it is not valid.
    pub fn add(&mut self, item: Item) {
        if !self.check_item(&item) {
            return;
        }
        if let Some(asset) = item.figure().and_then(|figure| figure.asset())
            && let Err(cause) =
                self.examined_assets.entry(asset.hash()).or_insert_with(|| media::examine(asset))
        {
            self.warnings.add(format!("kept an image that cannot be shown: {:.120}", cause.to_string()));
        }
        self.items.push(Arc::new(item.at_order(self.items.len() as i64).within(&mut self.budget)));
    }

    /// Returns whether an item is valid, and warns if it is not.
    pub fn check_item(&mut self, item: &Item) -> bool {
        let Err(error) = item.validate() else { return true };
        let article = if item.kind() == ItemKind::Image { "an" } else { "a" };
        self.warnings.add(format!("skipped {article} {} with {error}", item.kind()));
        false
    }

    /// Adds a page at the bottom of the column.
    pub fn add_page(&mut self, page: Page) -> Result<(), LimitError> {
        if self.pages.len() == MAX_PAGES {
            return Err(LimitError::Pages { max_pages: MAX_PAGES });
        }
        let top = self.pages.last().map_or(0.0, |(origin, last)| origin.y + last.size.y + Page::GAP);
        self.pages.push((DVec2::new(0.0, top), page));
        Ok(())
    }

    /// Sets the paper to the colour that `color` has over white.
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
            if self.check_item(&page) {
                self.items.push(Arc::new(Item { locked: true, ..page.at_order(order.into()) }));
            }
        }
        let layers = self.layers.try_into().unwrap_or_default();
        let contents = Contents { items: self.items, layers, ..Contents::default() };
        Import { format, contents, warnings: self.warnings.into_lines() }
    }
}
