//! What a transaction does to the connectors that its edits affect.

use std::sync::Arc;

use glam::DVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::router::{self, Router};
use super::{BindTarget, Binding, Board, Change, Connector, Figure, Id, Item, PendingEdits, Route, routing};
use crate::geometry::Rect;

/// One transaction finds detours for at most this many connectors.
const MAX_DETOURS: usize = 2000;
/// A bound end that is further than this from its item's box has come off it.
const MAX_END_GAP: f64 = 12.0;

/// Returns the connectors that are bound to groups whose boxes `edits` change, with the new boxes.
pub fn rebound_to_groups(edits: &PendingEdits, board: &Board) -> Vec<Item> {
    let versions = edits.iter().flat_map(|(id, new)| [board.get(id), new]).flatten();
    let groups: FxHashSet<Id> = versions.filter_map(|item| item.groups.last().copied()).collect();
    if groups.is_empty() {
        return Vec::new();
    }
    let is_affected = |binding: Binding| {
        binding.group.is_some()
            && board
                .get(binding.to)
                .and_then(|member| member.groups.last())
                .is_some_and(|group| groups.contains(group))
    };
    let connectors = board.bound_connectors().into_iter().filter_map(|item| edits.get(board, item.id));
    let affected: Vec<_> = connectors
        .filter(|item| {
            item.connector()
                .is_some_and(|connector| connector.bindings.into_iter().flatten().any(is_affected))
        })
        .collect();
    if affected.is_empty() {
        return Vec::new();
    }
    let unedited =
        board.scene().intersecting(Rect::EVERYTHING).into_iter().filter(|item| !edits.contains(item.id));
    let mut members_by_group: FxHashMap<Id, Vec<&Item>> = FxHashMap::default();
    for item in unedited.chain(edits.iter().filter_map(|(_, item)| item)) {
        if let Some(&group) = item.groups.last() {
            members_by_group.entry(group).or_default().push(item);
        }
    }
    let group_box = |member: &Item| {
        let members = members_by_group.get(member.groups.last()?)?;
        BindTarget::of(member)?.around(members)?.centre_binding().group
    };
    let rebind = |binding: Binding| {
        let new = edits
            .get(board, binding.to)
            .filter(|_| is_affected(binding))
            .map_or(binding.group, |member| group_box(member));
        let is_same = binding
            .group
            .zip(new)
            .is_some_and(|(old, new)| (0..2).all(|corner| old[corner].abs_diff_eq(new[corner], 1e-6)));
        if is_same { binding } else { Binding { group: new, ..binding } }
    };
    let rebound = |item: &Arc<Item>| {
        let connector = item.connector()?;
        let bindings = connector.bindings.map(|binding| binding.map(rebind));
        (bindings != connector.bindings).then(|| {
            item.with_content(DVec2::ZERO, Figure::Connector(Connector { bindings, ..connector.clone() }))
        })
    };
    affected.into_iter().filter_map(rebound).collect()
}

/// Returns the connectors that `edits` affect, with their ends on their items again.
pub fn with_ends_on_items(edits: &PendingEdits, board: &Board) -> Vec<Item> {
    let edited = edits.iter().filter_map(|(_, item)| item).filter(|item| item.connector().is_some());
    let bound = board.connectors_of(edits.iter().filter_map(|(id, _)| board.get(id)));
    let connectors = edited.chain(bound.into_iter().filter(|connector| !edits.contains(connector.id)));
    let old_target = |id| BindTarget::of(board.get(id).or_else(|| edits.get(board, id))?);
    let new_target = |id| edits.bind_target(board, id);
    let route_of = |item: &Item| item.connector().map_or(Route::Straight, |connector| connector.route);

    let reroute = |item: &Arc<Item>| {
        let connector = Item::clone(item).with_targets(|id| edits.get(board, id).map(|_| id));
        let Some(old) = board.get(item.id) else { return connector };
        let mut ends = routing::relative_ends(old, old_target)
            .into_iter()
            .zip(routing::relative_ends(&connector, new_target));
        let has_slipped =
            ends.any(|pair| matches!(pair, (Some(old), Some(new)) if !old.abs_diff_eq(new, 1e-6)));
        if has_slipped && old == item {
            routing::follow(&connector, new_target)
        } else if has_slipped || route_of(old) != route_of(item) {
            routing::route(&connector, new_target)
        } else {
            connector
        }
    };
    connectors.map(reroute).collect()
}

/// Returns the connectors that `edits` have reshaped, labelled or put a box on, moved out of the way of other items.
pub fn out_of_the_way(edits: &PendingEdits, board: &Board) -> Vec<Item> {
    let figures: Vec<&Arc<Item>> =
        edits.iter().filter_map(|(_, item)| item).filter(|item| item.figure().is_some()).collect();
    let mut due: Vec<(&Arc<Item>, Need)> =
        figures.iter().filter_map(|&item| Some((item, need_of(item, board)?))).collect();
    let moved = figures.iter().filter(|item| {
        router::is_obstacle(item) && board.get(item.id).is_none_or(|old| old.bounds != item.bounds)
    });
    let in_the_way = moved.flat_map(|item| {
        let near = board.scene().intersecting(item.bounds).into_iter();
        near.filter(|other| {
            router::is_routed_automatically(other)
                && !edits.contains(other.id)
                && router::crosses(other, item.layout_bounds())
        })
    });
    due.extend(board.scene().in_paint_order(in_the_way).into_iter().map(|item| (item, Need::Route)));
    due.truncate(MAX_DETOURS);
    if due.is_empty() {
        return Vec::new();
    }
    let due_ids: FxHashSet<Id> = due.iter().map(|(item, _)| item.id).collect();
    let edited_ids =
        edits.iter().map(|(id, _)| id).filter(|&id| board.get(id).is_some_and(|old| old.figure().is_some()));
    let others = figures.into_iter().filter(|item| !due_ids.contains(&item.id)).cloned().collect();
    let mut router = Router::new(board.scene(), edited_ids.chain(due_ids.iter().copied()).collect(), others);
    let target_of = |id| edits.bind_target(board, id);
    due.sort_by(|(a, _), (b, _)| router::shortest_first(a, b));
    let settle = |(item, need): (&Arc<Item>, Need)| match need {
        Need::Spread => router.add(&router.spread(item, target_of), target_of),
        Need::Route => router.add(item, target_of),
        Need::Label => router.add_with_route(item),
    };
    due.into_iter().map(settle).collect()
}

/// Returns the connectors that `change` has left off their items on `board`, put back on them. That happens when two
/// people's edits are merged, since each has rerouted for only their own.
pub fn reattached(change: &Change, board: &Board) -> Vec<Item> {
    let target_of = |id| BindTarget::of(board.get(id)?);
    let before: FxHashMap<Id, _> = change.removed.iter().map(|item| (item.id, item)).collect();
    let edited = Vec::from_iter(change.added.iter().filter(|item| item.targets().next().is_some()));
    let edited_ids: FxHashSet<Id> = edited.iter().map(|item| item.id).collect();
    let is_detached = |item: &Item| {
        let Some(connector) = item.connector() else { return false };
        connector.bindings.into_iter().zip(connector.ends()).any(|(binding, end)| {
            binding.is_some_and(|binding| {
                target_of(binding.to).is_none_or(|target| {
                    !target
                        .for_binding(binding)
                        .bounds()
                        .inflated(MAX_END_GAP)
                        .contains(item.placement.transform_point2(end))
                })
            })
        })
    };
    let is_left_behind = |item: &Item| {
        let has_moved = |id| {
            before
                .get(&id)
                .zip(board.get(id))
                .is_some_and(|(old, new)| old.layout_bounds() != new.layout_bounds())
        };
        !edited_ids.contains(&item.id) && item.targets().any(has_moved)
    };
    let affected =
        board.scene().in_paint_order(board.connectors_of(change.items()).into_iter().chain(edited));
    let due = affected.into_iter().filter(|item| is_detached(item) || is_left_behind(item));
    due.map(|item| routing::follow(item, target_of)).filter(|item| item.validate().is_ok()).collect()
}

/// What an edited connector has to be checked for. Each includes those after it.
#[derive(Clone, Copy)]
enum Need {
    Spread,
    Route,
    Label,
}

fn need_of(item: &Item, board: &Board) -> Option<Need> {
    let new = item.connector().filter(|connector| connector.bindings != [None; 2])?;
    let Some(old) = board.get(item.id).and_then(|old| old.connector()) else {
        // A diagram that is pasted whole keeps its routes.
        return item.targets().any(|id| board.get(id).is_some()).then_some(Need::Spread);
    };
    let targets = |connector: &Connector| connector.bindings.map(|binding| binding.map(|binding| binding.to));
    if targets(old) != targets(new) {
        Some(Need::Spread)
    } else if old.points != new.points || old.route != new.route {
        Some(Need::Route)
    } else {
        (old.label_size != new.label_size && new.label_position.is_none()).then_some(Need::Label)
    }
}
