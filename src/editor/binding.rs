//! What the ends of a connector bind to as they are dropped, and the route that it then takes.

use std::sync::Arc;

use glam::DVec2;

use super::sample::Sample;
use super::selection::{top_level_bounds, top_level_id, with_group_members};
use super::{Context, EditorState};
use crate::geometry::Rect;
use crate::ink::Sweep;
use crate::model::{
    BindTarget, Binding, Connector, Figure, Head, Id, Item, ItemKind, Route, Router, routing,
};

/// An end binds to an item within this many pixels.
pub const BIND_DISTANCE: f64 = 10.0;
/// An end in a gap of a group binds to the group if a member is within this many pixels.
const GROUP_REACH: f64 = 80.0;

/// Returns a connector with its ends on their items, and out of the way of all else that is shown.
pub fn routed(cx: &Context, item: &Item) -> Item {
    let target_of = |id| cx.bind_target(id);
    let direct = routing::route(item, target_of);
    if cx.state.replays_old_log {
        return direct;
    }
    let mut router = Router::new(cx.state.scene(), [item.id].into_iter().collect(), Vec::new());
    router.add(&router.spread(&direct, target_of), target_of)
}

/// Makes a new connector in the style of `arrow`, which is bound to the centres of two items.
pub fn arrow_between(cx: &mut Context, ends: [&Item; 2], arrow: Connector, route: Route) -> Item {
    let mut connector = Connector {
        points: ends.map(|item| item.bounds.centre()).into(),
        bindings: ends.map(|item| Some(BindTarget::of(item)?.centre_binding())),
        ..arrow
    };
    connector.set_route(route);
    let item = cx.new_item(DVec2::ZERO, Figure::Connector(connector), cx.state.now);
    routing::route(&item, |id| cx.bind_target(id))
}

/// Returns the bindings of a connector from an item to itself, if `point` is on that item.
pub fn self_loop(cx: &Context, id: Id, point: DVec2) -> Option<[Option<Binding>; 2]> {
    let item = cx.item(id).filter(|item| !item.is_container() && item.geometry().surrounds(point))?;
    (!cx.state.replays_old_log).then_some([Some(BindTarget::of(item)?.centre_binding()); 2])
}

/// Binds a connector as though each of its ends had just been dropped. Any other item is returned unchanged.
pub fn bind_ends(cx: &Context, item: Item) -> Item {
    let Some(connector) = item.connector() else { return item };
    let ends = item.geometry().to_board(connector.ends().into());
    let bindings = [0, 1].map(|end| {
        let mut sample = Sample::default();
        sample.pointer.position = cx.state.camera.view().to_screen(ends[end]);
        binding_under(cx.state, &item, sample, Some(ends[1 - end]))
    });
    let bound =
        item.with_content(DVec2::ZERO, Figure::Connector(Connector { bindings, ..connector.clone() }));
    routing::route(&bound, |id| cx.bind_target(id))
}

/// Returns what an end of `connector` would bind to at `sample`, given where its other end is. A plain
/// line binds to nothing, and nor does any end while Ctrl is held.
pub fn binding_under(
    state: &EditorState,
    connector: &Item,
    sample: Sample,
    other_end: Option<DVec2>,
) -> Option<Binding> {
    let connector = connector.connector()?;
    if sample.modifiers().ctrl || (connector.heads == [Head::None; 2] && connector.bindings == [None; 2]) {
        return None;
    }
    let view = state.camera.view();
    let point = state.to_board(sample);
    let sweep = Sweep { from: sample.pixel(), to: sample.pixel(), radius: BIND_DISTANCE };
    let is_loop_on = |id: Id| {
        !state.replays_old_log
            && connector.bindings.iter().all(|binding| binding.is_some_and(|binding| binding.to == id))
    };
    let is_hit = |item: &Item| {
        let geometry = item.geometry();
        match item.figure() {
            None => geometry.is_crossed_by(view, Sweep { radius: 2.0, ..sweep }),
            Some(figure) if figure.is_container() => geometry.is_crossed_by(view, sweep),
            Some(_) => {
                (geometry.surrounds(point) || geometry.is_crossed_by(view, sweep))
                    && other_end
                        .is_none_or(|other_end| !reaches(state, item, other_end) || is_loop_on(item.id))
            }
        }
    };
    let hits = state
        .scene()
        .visible_in([view.rect_to_board(sweep.bounds())])
        .into_iter()
        .filter(|item| is_hit(item));
    // The user means a box and not the writing in it, and an inner box and not the one round it.
    let hit = hits.filter_map(|item| Some((item, BindTarget::of(item)?))).min_by(|(a, _), (b, _)| {
        a.stroke().is_some().cmp(&b.stroke().is_some()).then(a.bounds.area().total_cmp(&b.bounds.area()))
    });
    // A box with a label is a thing of its own. Any other member of a group is a part of a drawing.
    let item = hit.as_ref().map(|(item, _)| *item);
    let is_own_box = item.is_some_and(|item| item.kind() != ItemKind::Text && !item.text().is_empty());
    let group =
        (!is_own_box && !state.replays_old_log).then(|| group_at(state, item, point, other_end)).flatten();
    let target = group.or(hit.map(|(_, target)| target))?;
    Some(target.binding_at(point, BIND_DISTANCE * state.pixel_size()))
}

/// Returns whether `point` is inside an item, or so near its outline that an end there would bind to it.
pub fn reaches(state: &EditorState, item: &Item, point: DVec2) -> bool {
    let view = state.camera.view();
    let sweep = Sweep { from: view.to_screen(point), to: view.to_screen(point), radius: BIND_DISTANCE };
    item.geometry().surrounds(point) || (!state.replays_old_log && item.geometry().is_crossed_by(view, sweep))
}

/// Returns the smallest group at `point` that the connector's other end is outside of. If an item is `hit`, only its
/// group counts.
fn group_at(
    state: &EditorState,
    hit: Option<&Arc<Item>>,
    point: DVec2,
    other_end: Option<DVec2>,
) -> Option<BindTarget> {
    let scene = state.scene();
    let mut near = hit.map_or_else(
        || scene.visible_in([Rect::around(point, GROUP_REACH * state.pixel_size())]),
        |hit| vec![hit],
    );
    near.retain(|item| !item.groups.is_empty());
    let mut members = with_group_members(scene, near);
    let is_meant = |bounds: &Rect| {
        (hit.is_some() || bounds.contains(point)) && other_end.is_none_or(|end| !bounds.contains(end))
    };
    let groups = top_level_bounds(members.iter().copied()).into_iter().filter(|(_, bounds)| is_meant(bounds));
    let (group, _) = groups.min_by(|(_, a), (_, b)| a.area().total_cmp(&b.area()))?;
    members.retain(|item| top_level_id(item) == group);
    BindTarget::of_group(&Vec::from_iter(members.into_iter().map(Arc::as_ref)))
}
