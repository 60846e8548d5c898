//! Xournal++ has nothing but pages, so every item must be given one.

use std::sync::Arc;

use glam::{DAffine2, DVec2};
use rustc_hash::FxHashMap;

use crate::formats::outgoing::shown_items;
use crate::formats::warnings::Warnings;
use crate::geometry::Rect;
use crate::model::{Color, Figure, Id, Item, ItemKind, Page, Scene};

/// Round what lies on no page.
const MARGIN: f64 = 32.0;

pub struct Sheet<'a> {
    pub page: Page,
    /// To the page's own coordinates.
    pub from_board: DAffine2,
    /// Back to front.
    pub items: Vec<&'a Arc<Item>>,
}

impl<'a> Sheet<'a> {
    /// The board's pages in order, and then one fitted to whatever lies on none. There is at least one.
    pub fn all_of(scene: &'a Scene, warnings: &mut Warnings) -> Vec<Self> {
        let (mut sheets, mut homes) = (Vec::new(), FxHashMap::<Id, usize>::default());
        for slide in scene.slides() {
            let Some(Figure::Page(page)) = slide.figure() else { continue };
            for item in scene.intersecting(slide.bounds) {
                // Of two pages that it overlaps, an item belongs to the one under its middle.
                if slide.bounds.contains(item.bounds.centre()) || !homes.contains_key(&item.id) {
                    homes.insert(item.id, sheets.len());
                }
            }
            sheets.push(Self {
                page: page.clone(),
                from_board: slide.placement.inverse(),
                items: Vec::new(),
            });
        }
        let mut strays = Vec::new();
        for item in shown_items(scene, warnings).into_iter().filter(|item| item.kind() != ItemKind::Page) {
            homes.get(&item.id).map_or(&mut strays, |&home| &mut sheets[home].items).push(item);
        }
        if !sheets.is_empty() && !strays.is_empty() {
            warnings.add("put what lay on no page onto one more");
        }
        if sheets.is_empty() || !strays.is_empty() {
            let content: Rect = strays.iter().map(|item| item.bounds).collect();
            let area =
                if strays.is_empty() { Rect::at(DVec2::ZERO, Page::A4) } else { content.inflated(MARGIN) };
            let color = scene.layers().paper().unwrap_or(Color::WHITE);
            let page = Page { size: area.size(), color, ..Page::default() };
            sheets.push(Self { page, from_board: DAffine2::from_translation(-area.min), items: strays });
        }
        sheets
    }
}
