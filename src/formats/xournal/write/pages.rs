//! Assigns every item to a page, since Xournal++ has nothing outside its pages.

use std::sync::Arc;

use glam::{DAffine2, DVec2};
use rustc_hash::FxHashMap;

use crate::formats::warnings::Warnings;
use crate::formats::writing::visible_items;
use crate::geometry::Rect;
use crate::model::{Color, Figure, Id, Item, ItemKind, Page, Scene};

/// The margin of the extra page for the items that lie on no page.
const MARGIN: f64 = 32.0;

pub struct OutputPage<'a> {
    pub page: Page,
    /// Maps the board to the page's own coordinates.
    pub from_board: DAffine2,
    /// The items on the page, from back to front.
    pub items: Vec<&'a Arc<Item>>,
}

impl<'a> OutputPage<'a> {
    /// Returns the board's pages in order, and then one that fits the items on no page. There is at least
    /// one.
    pub fn for_scene(scene: &'a Scene, warnings: &mut Warnings) -> Vec<Self> {
        let mut pages = Vec::new();
        let mut page_of_item = FxHashMap::<Id, usize>::default();
        for slide in scene.slides() {
            let Some(Figure::Page(page)) = slide.figure() else { continue };
            for item in scene.intersecting(slide.bounds) {
                // Of two pages that it overlaps, an item belongs to the one under its middle.
                if slide.bounds.contains(item.bounds.centre()) || !page_of_item.contains_key(&item.id) {
                    page_of_item.insert(item.id, pages.len());
                }
            }
            if slide.placement.matrix2.x_axis.to_angle().abs() > 1e-6 {
                warnings.add("turned a rotated page back, with what is on it");
            }
            pages.push(Self { page: page.clone(), from_board: slide.placement.inverse(), items: Vec::new() });
        }
        let mut off_page = Vec::new();
        for item in visible_items(scene, warnings).into_iter().filter(|item| item.kind() != ItemKind::Page) {
            match page_of_item.get(&item.id) {
                Some(&index) => pages[index].items.push(item),
                None => off_page.push(item),
            }
        }
        if !pages.is_empty() && !off_page.is_empty() {
            warnings.add("put what lay on no page onto one more");
        }
        if pages.is_empty() || !off_page.is_empty() {
            let content: Rect = off_page.iter().map(|item| item.bounds).collect();
            let area =
                if off_page.is_empty() { Rect::at(DVec2::ZERO, Page::A4) } else { content.inflated(MARGIN) };
            let color = scene.layers().paper().unwrap_or(Color::WHITE);
            let page = Page { size: area.size(), color, ..Page::default() };
            pages.push(Self { page, from_board: DAffine2::from_translation(-area.min), items: off_page });
        }
        pages
    }
}
