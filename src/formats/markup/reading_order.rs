//! Puts items in the order in which a person would read them.

use crate::geometry::Rect;
use crate::model::Item;

/// Past this depth, rows and columns are not divided further.
const MAX_DEPTH: usize = 16;
const X: usize = 0;
const Y: usize = 1;

/// Divides the items into rows at the gaps that cross them all, each row into columns, and so on.
pub fn in_reading_order(items: Vec<&Item>) -> Vec<&Item> {
    let area = |item: &Item| item.geometry().text_corners().map_or(item.bounds, Rect::enclosing);
    let mut placed: Vec<(Rect, &Item)> = items.into_iter().map(|item| (area(item), item)).collect();
    sort(&mut placed, Y, 0);
    placed.into_iter().map(|(_, item)| item).collect()
}

fn sort(items: &mut [(Rect, &Item)], axis: usize, depth: usize) {
    items.sort_by(|(a, _), (b, _)| a.min[axis].total_cmp(&b.min[axis]));
    // What overlaps both ways is left sorted from the top down.
    if items.len() < 2 || (depth >= MAX_DEPTH && axis == Y) {
        return;
    }
    let mut end = f64::NEG_INFINITY;
    let overlaps = |(previous, _): &(Rect, &Item), (next, _): &(Rect, &Item)| {
        end = end.max(previous.max[axis]);
        next.min[axis] < end
    };
    for group in items.chunk_by_mut(overlaps) {
        sort(group, if axis == X { Y } else { X }, depth + 1);
    }
}
