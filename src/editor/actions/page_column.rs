//! The column that pages stand in: what belongs to each page, and making room between them.
//!
//! A page has a band of the board that runs from just above it to just above the next page, and as far to each
//! side as a margin may. An item belongs to the page whose band has its centre.

use std::sync::Arc;

use glam::{DVec2, dvec2};

use super::pages;
use crate::editor::{Context, EditorState};
use crate::geometry::Rect;
use crate::model::{Id, Item, Page, Scene};

/// Returns the distance from a page's top to that of the next one below it, or to where a next one would be.
pub fn pitch(scene: &Scene, page: Rect) -> f64 {
    let is_below =
        |other: &Rect| other.min.y >= page.max.y && other.min.x < page.max.x && page.min.x < other.max.x;
    let tops = scene.pages().into_iter().map(|other| other.bounds).filter(is_below).map(|other| other.min.y);
    tops.reduce(f64::min).map_or(page.size().y + Page::GAP, |top| top - page.min.y)
}

/// Returns a page with all that is on it and beside it, from back to front.
pub fn belongings(state: &EditorState, page: &Arc<Item>) -> Vec<Arc<Item>> {
    let top = page.bounds.min.y;
    let pitch = pitch(state.scene(), page.bounds);
    let items = between(state, page.bounds, [top, top + pitch]);
    let mut row = vec![page];
    row.extend(items.iter().filter(|item| item.page().is_some() && item.id != page.id));
    let is_own = |item: &&Arc<Item>| {
        let fits = item.page().is_none() && item.bounds.size().y <= pitch.max(page.bounds.size().y);
        item.id == page.id || (fits && pages::nearest(&row, item.bounds.centre()) == Some(0))
    };
    items.iter().filter(is_own).cloned().collect()
}

/// Returns the items in the bands of a column, from the page with one of these tops to the one before the other.
pub fn between(state: &EditorState, column: Rect, [top, bottom]: [f64; 2]) -> Vec<Arc<Item>> {
    let margin = if state.replays_old_log { column.size().x } else { Page::MAX_MARGIN };
    let area = Rect {
        min: dvec2(column.min.x - margin, top - Page::GAP / 2.0),
        max: dvec2(column.max.x + margin, bottom - Page::GAP / 2.0),
    };
    let is_inside =
        |item: &&Arc<Item>| area.min.y < item.bounds.centre().y && item.bounds.centre().y <= area.max.y;
    let scene = state.scene();
    scene
        .in_paint_order(scene.intersecting(area).into_iter().filter(is_inside))
        .into_iter()
        .cloned()
        .collect()
}

/// Previews a move of the page that has this `top`, and of all that is further down the column.
pub fn shift_from(cx: &mut Context, column: Rect, top: f64, distance: f64) {
    let below = between(cx.state, column, [top, f64::INFINITY]);
    shift(cx, &below, distance);
}

pub fn shift(cx: &mut Context, items: &[Arc<Item>], distance: f64) {
    cx.preview(&[], items.iter().map(|item| item.translated(DVec2::Y * distance)));
}

/// Returns whether each page is wholly below the one before it.
pub fn is_column(pages: &[&Arc<Item>]) -> bool {
    pages
        .array_windows()
        .all(|[above, below]| above.page().is_some() && above.bounds.max.y <= below.bounds.min.y)
}

/// Previews the numbers that put the pages or frames in this order. They need none if they lie in it.
pub fn set_order(cx: &mut Context, order: &[Id]) {
    if cx.state.replays_old_log {
        return;
    }
    let lie_in_order = cx.state.scene().slides_by_position().iter().map(|slide| &slide.id).eq(order);
    let renumber = |(&id, number): (&Id, u32)| {
        let slide = (!lie_in_order).then_some(number);
        let item = cx.item(id).filter(|item| item.figure().is_some_and(|figure| figure.slide() != slide))?;
        Some(item.edited(|figure| figure.set_slide(slide)))
    };
    let renumbered: Vec<Item> = order.iter().zip(0..).filter_map(renumber).collect();
    cx.preview(&[], renumbered);
}
