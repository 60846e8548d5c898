//! Thins out items that are piled on each other, so that their tile can be shown long before it is exact.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::model::Item;
use crate::render::paint::paint_cost_at;

/// A tile that costs more than this, which is about a third of a second, is first drawn as a draft.
const MAX_EXACT_COST: usize = 3_000_000;
/// The cost that a draft aims for.
const DRAFT_COST: usize = 100_000;
/// Items are in the same pile if their centres and their sizes agree to within about this many pixels.
const PILE_SIZE: f64 = 32.0;

/// Returns whether painting all of `items` would keep the user waiting.
pub fn is_too_costly(items: &[&Arc<Item>], zoom: f64) -> bool {
    let mut total = 0;
    items.iter().any(|item| {
        total += paint_cost_at(item, zoom);
        total > MAX_EXACT_COST
    })
}

/// Removes all but the frontmost few of each pile from `items`, which are back to front. An item that lies
/// by itself is always kept.
pub fn thin_out(items: &mut Vec<&Arc<Item>>, zoom: f64) {
    let mut pile_heights = FxHashMap::default();
    let mut cost_by_depth = vec![0; items.len()];
    let mut depths = Vec::with_capacity(items.len());
    for item in items.iter().rev() {
        let size = (item.bounds.size().max_element() * zoom).max(PILE_SIZE);
        let size_class = (size as u64).ilog2();
        // Large items hide each other from further apart.
        let cell = (item.bounds.centre() * zoom / (1u64 << (size_class - 1)) as f64).as_i64vec2();
        let height: &mut usize = pile_heights.entry((cell, size_class)).or_default();
        cost_by_depth[*height] += paint_cost_at(item, zoom);
        depths.push(*height);
        *height += 1;
    }
    let mut total = 0;
    let affordable = cost_by_depth.iter().take_while(|&cost| {
        total += cost;
        total <= DRAFT_COST
    });
    let kept_depth = affordable.count().max(1);
    items.retain(|_| depths.pop() < Some(kept_depth));
}
