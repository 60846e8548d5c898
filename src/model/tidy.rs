//! Lays out the boxes and connectors that are on a board already.

use std::sync::Arc;

use glam::DVec2;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph_layout::{self, Direction, Edge, LayoutError, Node};
use super::{BindTarget, Figure, Frame, Id, Item, ItemKind, Shape};
use crate::geometry::Rect;

/// An item or a group, with whatever is written on it.
struct Unit<'a> {
    items: Vec<&'a Item>,
    bounds: Rect,
}

impl Unit<'_> {
    /// Returns the frame, or the box with no label that is drawn round other boxes, that it is. Such a box may have a title.
    fn container(&self, units: &[Unit]) -> Option<&Item> {
        let mut others = self.items.iter().filter(|item| item.kind() != ItemKind::Text);
        let only = others.next().filter(|_| others.next().is_none())?;
        let is_round_others =
            || units.iter().any(|unit| unit.bounds != self.bounds && self.bounds.encloses(unit.bounds));
        let is_boundary = only.kind() == ItemKind::Shape && only.text().is_empty() && is_round_others();
        (only.kind() == ItemKind::Frame || is_boundary).then_some(only)
    }
}

/// Returns `items` laid out as a graph, from the same top left, in `direction` or else the one that most of its
/// connectors have. A frame or a boundary keeps its contents. Ink that is neither connected nor on a box is left out.
pub fn tidy(items: &[Arc<Item>], direction: Option<Direction>) -> Result<Vec<Item>, LayoutError> {
    let units = units_of(items)?;
    let unit_of: FxHashMap<Id, usize> = units
        .iter()
        .zip(0..)
        .flat_map(|(unit, index)| unit.items.iter().map(move |item| (item.id, index)))
        .collect();
    let edge = |item: &Item| {
        let connector = item.connector().filter(|_| !unit_of.contains_key(&item.id))?;
        let [from, to] = connector.bindings.map(|binding| unit_of.get(&binding?.to).copied());
        Some(Edge {
            ends: [from?, to?],
            label_size: item.geometry().text_corners().map_or(DVec2::ZERO, |_| connector.label_size),
            length: 1,
        })
    };
    let (connectors, edges): (Vec<&Arc<Item>>, Vec<Edge>) =
        items.iter().filter_map(|item| Some((item, edge(item)?))).unzip();
    let containers = Vec::from_iter(units.iter().map(|unit| unit.container(&units)));
    let nodes: Vec<Node> = units
        .iter()
        .map(|unit| Node { size: unit.bounds.size(), parent: parent_of(unit, &containers) })
        .collect();
    let flow: DVec2 = edges
        .iter()
        .map(|Edge { ends: [from, to], .. }| {
            (units[*to].bounds.centre() - units[*from].bounds.centre()).normalize_or_zero().abs()
        })
        .sum();
    let layout = graph_layout::lay_out(
        &nodes,
        &edges,
        direction.unwrap_or(if flow.x >= flow.y { Direction::Right } else { Direction::Down }),
    )?;

    let offset = units.iter().map(|unit| unit.bounds).collect::<Rect>().min
        - layout.boxes.iter().copied().collect::<Rect>().min;
    let mut moved = IndexMap::new();
    for ((unit, place), container) in units.iter().zip(&layout.boxes).zip(&containers) {
        for item in &unit.items {
            let mut item = item.translated(place.min + offset - unit.bounds.min);
            if container.is_some_and(|container| container.id == item.id) {
                item = item.edited(|figure| {
                    if let Figure::Frame(Frame { size, .. }) | Figure::Shape(Shape { size, .. }) = figure {
                        *size = place.size();
                    }
                });
            }
            moved.insert(item.id, item);
        }
    }
    let routed = connectors
        .into_iter()
        .zip(layout.routes)
        .map(|(item, route)| route.apply(item, offset, |id| BindTarget::of(moved.get(&id)?)));
    let routed: Vec<Item> = routed.collect();
    Ok(moved.into_values().chain(routed).collect())
}

fn units_of(items: &[Arc<Item>]) -> Result<Vec<Unit<'_>>, LayoutError> {
    let targets: FxHashSet<Id> = items.iter().flat_map(|item| item.targets()).collect();
    // A connector between two members of a group moves with it, unless the group is the whole graph.
    let is_one_group = items.iter().all(|item| item.groups.last() == items[0].groups.last());
    let mut by_top_level: IndexMap<Id, Unit> = IndexMap::new();
    for item in items.iter().filter(|item| item.page().is_none()) {
        let group = item.groups.last().filter(|_| !is_one_group);
        if item.targets().next().is_none() || group.is_some() {
            let unit = by_top_level
                .entry(*group.unwrap_or(&item.id))
                .or_insert(Unit { items: Vec::new(), bounds: Rect::EMPTY });
            unit.items.push(item);
            unit.bounds = unit.bounds.union(item.layout_bounds());
        }
    }
    let is_box = |item: &&Item| {
        targets.contains(&item.id)
            || !matches!(
                item.kind(),
                ItemKind::Stroke | ItemKind::Text | ItemKind::Formula | ItemKind::Connector
            )
    };
    let (mut units, marks): (Vec<Unit>, Vec<Unit>) =
        by_top_level.into_values().partition(|unit| unit.items.iter().any(is_box));
    if units.len() > graph_layout::MAX_NODES {
        return Err(LayoutError::TooLarge);
    }
    for mark in marks {
        if let Some(owner) = units.iter_mut().rfind(|unit| {
            unit.items[0].kind() != ItemKind::Frame && unit.bounds.contains(mark.bounds.centre())
        }) {
            owner.items.extend(mark.items);
        }
    }
    Ok(units)
}

/// Returns the index of the smallest container that holds a unit.
fn parent_of(unit: &Unit, containers: &[Option<&Item>]) -> Option<usize> {
    let holds = |container: &&Item| {
        container.layout_bounds().area() > unit.bounds.area()
            && unit.items.iter().all(|item| item.id != container.id)
            && container.holds(unit.items[0])
    };
    let holders = containers
        .iter()
        .enumerate()
        .filter_map(|(index, container)| Some((index, container.filter(holds)?.bounds.area())));
    holders.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}
