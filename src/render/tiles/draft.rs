//! Thins out items that are piled on each other, so that their tile can be shown long before it is exact.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::model::Item;
use crate::render::paint::paint_cost_at;

/// A tile that costs more than this, which is about a third of a second, is first drawn as a draft.
const MAX_EXACT_COST: usize = 3_000_000;
/// The cost that a draft aims for.
const DRAFT_COST: usize = 300_000;
/// Items are in the same pile if their centres and their sizes agree to within about this many pixels.
const PILE_SIZE: f64 = 32.0;

/// Removes all but the frontmost few of each pile from `items`, which are back to front, if painting them
/// all would take too long. Returns whether it removed any. An item that lies by itself is always kept.
pub fn thin_out(items: &mut Vec<&Arc<Item>>, zoom: f64) -> bool {
    let costs: Vec<usize> = items.iter().map(|item| paint_cost_at(item, zoom)).collect();
    if costs.iter().sum::<usize>() <= MAX_EXACT_COST {
        return false;
    }
    let mut pile_heights = FxHashMap::default();
    let mut cost_by_depth = vec![0; items.len()];
    let mut depths = Vec::with_capacity(items.len());
    for (item, cost) in items.iter().zip(costs).rev() {
        let size = (item.bounds.size().max_element() * zoom).max(PILE_SIZE);
        let size_class = size.log2().floor();
        // Large items hide each other from further apart.
        let cell = (item.bounds.centre() * zoom / (size_class.exp2() / 2.0)).floor().as_i64vec2();
        let height: &mut usize = pile_heights.entry((cell, size_class as i32)).or_default();
        cost_by_depth[*height] += cost;
        depths.push(*height);
        *height += 1;
    }
    let mut total = 0;
    let affordable = cost_by_depth.iter().take_while(|&cost| {
        total += cost;
        total <= DRAFT_COST
    });
    let kept_depth = affordable.count().max(1);
    let count = items.len();
    items.retain(|_| depths.pop() < Some(kept_depth));
    items.len() < count
}
