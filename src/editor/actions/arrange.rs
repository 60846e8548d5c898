//! Moving, aligning, reordering and grouping the selection.

use glam::{DAffine2, DVec2};
use rustc_hash::FxHashMap;

use crate::editor::selection::{top_level_bounds, top_level_id};
use crate::editor::{Context, EditorState};
use crate::geometry::{Grid, Rect, about};
use crate::i18n::tr;
use crate::model::{self, Id, Item, Operation, OrderKey};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axis {
    X = 0,
    Y = 1,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alignment {
    Start = -1,
    Centre = 0,
    End = 1,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reorder {
    ToFront,
    /// In front of the next item that the selection overlaps.
    Forward,
    Backward,
    ToBack,
}

pub fn nudge(cx: &mut Context, pixels: DVec2) {
    transform_selection(cx, DAffine2::from_translation(nudge_offset(cx.state, pixels)));
}

/// Returns how far a nudge goes on the board: some pixels, or one square if the selection snaps to the grid.
pub fn nudge_offset(state: &EditorState, pixels: DVec2) -> DVec2 {
    if state.settings.snap_to_grid {
        pixels.normalize_or_zero() * Grid::at_zoom(state.camera.view().zoom).spacing
    } else {
        pixels * state.pixel_size()
    }
}

pub fn flip(cx: &mut Context, axis: Axis) {
    let mirror = DAffine2::from_scale(DVec2::ONE - 2.0 * DVec2::AXES[axis as usize]);
    transform_selection(cx, about(cx.state.selection.bounds().centre(), mirror));
}

pub fn align(cx: &mut Context, axis: Axis, alignment: Alignment) {
    let index = axis as usize;
    let edge = |rect: Rect| rect.centre()[index] + f64::from(alignment as i8) * rect.size()[index] / 2.0;
    let objects = movable_objects(cx.state);
    let target = edge(objects.iter().map(|(_, bounds)| *bounds).collect());
    shift_objects(cx, axis, objects.into_iter().map(|(id, bounds)| (id, target - edge(bounds))).collect());
}

/// Makes the gaps equal, leaving the first and the last object where they are.
pub fn distribute(cx: &mut Context, axis: Axis) {
    let index = axis as usize;
    let mut objects = movable_objects(cx.state);
    objects.sort_by(|(_, a), (_, b)| a.centre()[index].total_cmp(&b.centre()[index]));
    let [(_, first), .., (_, last)] = objects[..] else { return };
    let occupied: f64 = objects.iter().map(|(_, bounds)| bounds.size()[index]).sum();
    let gap = (last.max[index] - first.min[index] - occupied) / (objects.len() - 1) as f64;
    let mut start = first.min[index];
    let mut shifts = FxHashMap::default();
    for (id, bounds) in objects {
        shifts.insert(id, start - bounds.min[index]);
        start += bounds.size()[index] + gap;
    }
    shift_objects(cx, axis, shifts);
}

pub fn reorder(cx: &mut Context, reorder: Reorder) {
    let count = cx.state.selection.items().len();
    let is_forward = matches!(reorder, Reorder::ToFront | Reorder::Forward);
    let scene = cx.state.scene();
    let first = if is_forward { scene.order_in_front() + 1 } else { scene.order_behind() - count as i64 };
    let mut orders: Vec<OrderKey> = (first..).take(count).map(OrderKey::from).collect();
    if matches!(reorder, Reorder::Forward | Reorder::Backward) {
        match next_overlapped(cx.state, is_forward) {
            None => return,
            Some((passed, Some(limit))) => {
                orders = OrderKey::between(passed.min(limit), passed.max(limit), count)
            }
            Some((_, None)) => {}
        }
    }
    let items = cx.state.selection.items().iter().zip(orders);
    cx.apply([Operation::replace(items.map(|(item, order)| Item { order, ..Item::clone(item) }))]);
}

pub fn group(cx: &mut Context) {
    let group = cx.new_id();
    cx.edit_selection(|item| Item { groups: [&item.groups[..], &[group]].concat().into(), ..item.clone() });
}

pub fn ungroup(cx: &mut Context) {
    cx.edit_selection(|item| Item {
        groups: item.groups[..item.groups.len().saturating_sub(1)].into(),
        ..item.clone()
    });
}

fn transform_selection(cx: &mut Context, transform: DAffine2) {
    cx.apply([Operation::transform(&cx.selection_with_contents(), transform)]);
}

/// Returns the order of the next item that the selection overlaps, and of the one after that.
fn next_overlapped(state: &EditorState, is_forward: bool) -> Option<(&OrderKey, Option<&OrderKey>)> {
    let compare = |a: &&OrderKey, b: &&OrderKey| if is_forward { a.cmp(b) } else { b.cmp(a) };
    let selection = &state.selection;
    let ids = selection.ids();
    let mut layers: Vec<Id> = selection.items().iter().map(|item| item.layer).collect();
    layers.dedup();
    let own_orders = selection.items().iter().map(|item| &item.order);
    let hindmost = own_orders.clone().min_by(compare)?;
    let foremost = own_orders.max_by(compare)?;
    let overlapping = state.scene().intersecting(selection.bounds()).into_iter();
    let others = overlapping.filter(|other| !ids.contains(&other.id) && layers.contains(&other.layer));
    let mut ahead: Vec<_> =
        others.map(|other| &other.order).filter(|order| compare(order, &hindmost).is_ge()).collect();
    ahead.sort_by(compare);
    ahead.dedup();
    let passed =
        ahead.partition_point(|order| compare(order, &foremost).is_lt()).min(ahead.len().checked_sub(1)?);
    Some((ahead[passed], ahead.get(passed + 1).copied()))
}

/// Returns the selected groups and ungrouped items with their bounds. A bound connector is left out,
/// since it goes where its items take it.
fn movable_objects(state: &EditorState) -> Vec<(Id, Rect)> {
    top_level_bounds(state.selection.items().iter().filter(|item| item.targets().next().is_none()))
        .into_iter()
        .collect()
}

/// Moves each selected group or item along `axis` by its entry in `shifts`, with any contents.
fn shift_objects(cx: &mut Context, axis: Axis, shifts: FxHashMap<Id, f64>) {
    let negligible = cx.state.pixel_size() * 1e-6;
    let scene = cx.state.scene();
    let mut moves = FxHashMap::default();
    for item in cx.state.selection.items() {
        let Some(&shift) = shifts.get(&top_level_id(item)).filter(|shift| shift.abs() >= negligible) else {
            continue;
        };
        if item.is_container() {
            moves.extend(scene.contents_of(item).into_iter().map(|content| (content.id, (content, shift))));
        }
        moves.entry(item.id).or_insert((item, shift));
    }
    let items = scene.in_paint_order(moves.values().map(|(item, _)| *item));
    let moved = items.into_iter().map(|item| item.translated(DVec2::AXES[axis as usize] * moves[&item.id].1));
    cx.apply([Operation::replace(moved)]);
}

/// Lays out the selected boxes and the connectors between them.
pub fn tidy(cx: &mut Context) {
    match model::tidy(&cx.selection_with_contents(), None) {
        Ok(items) => {
            let bounds = items.iter().map(|item| item.bounds).collect();
            if !cx.apply([Operation::replace(items)]).is_empty() {
                cx.state.bring_clear_of_panels(bounds);
            }
        }
        Err(cause) => cx.state.toast(tr!("toast-edit-refused", cause = cause.to_string())),
    }
}
