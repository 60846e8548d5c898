//! Keeps connectors' ends on the items that they are bound to. Any other item passes through unchanged.

use glam::DVec2;

use super::bind_target::CENTRE;
use super::elbow::{self, Endpoint};
use super::{BindTarget, Connector, Id, Item, Route};

/// Puts a connector's bound ends on their items and, for an elbow, finds the corners between them.
/// An end is unbound if `target_of` does not know its item.
pub fn route(item: &Item, target_of: impl Fn(Id) -> Option<BindTarget>) -> Item {
    let Some(connector) = item.connector() else { return item.clone() };
    let mut routed =
        Connector { points: item.geometry().to_board(connector.points.clone()), ..connector.clone() };
    let targets = targets(connector, target_of);
    for (binding, target) in routed.bindings.iter_mut().zip(&targets) {
        *binding = binding.filter(|_| target.is_some());
    }
    let endpoints = endpoints(&routed, &targets);
    if routed.route == Route::Elbow {
        routed.pinned = routed.pinned && elbow::stretch(&mut routed.points, endpoints);
        if !routed.pinned {
            routed.points = elbow::route(endpoints);
        }
    } else {
        place_ends(&mut routed.points, endpoints);
    }
    item.with_connector(routed)
}

/// Routes a connector after its items have moved. A curve's bends move part of the way with its ends.
pub fn follow(item: &Item, target_of: impl Fn(Id) -> Option<BindTarget>) -> Item {
    let routed = route(item, &target_of);
    let Some((before, after)) = item.connector().zip(routed.connector()) else { return routed };
    if after.route != Route::Curved {
        return routed;
    }
    let old_points = item.geometry().to_board(before.points.clone());
    let mut points = routed.geometry().to_board(after.points.clone());
    let last = points.len() - 1;
    let [start_shift, end_shift] = [0, last].map(|end| points[end] - old_points[end]);
    for (index, bend) in points.iter_mut().enumerate().take(last).skip(1) {
        *bend += start_shift.lerp(end_shift, index as f64 / last as f64);
    }
    route(&item.with_connector(Connector { points, ..after.clone() }), target_of)
}

/// Returns where each bound end lies in its item's box. While that is unchanged, no rerouting is needed.
pub(super) fn relative_ends(item: &Item, target_of: impl Fn(Id) -> Option<BindTarget>) -> [Option<DVec2>; 2] {
    [0, 1].map(|end| {
        let connector = item.connector()?;
        let target = target_of(connector.bindings[end]?.to)?.for_binding(connector.bindings[end]?);
        Some(target.to_unit(item.placement.transform_point2(connector.ends()[end])))
    })
}

pub(super) fn targets(
    connector: &Connector,
    target_of: impl Fn(Id) -> Option<BindTarget>,
) -> [Option<BindTarget>; 2] {
    connector.bindings.map(|binding| Some(target_of(binding?.to)?.for_binding(binding?)))
}

/// The connector's points must be on the board.
pub(super) fn endpoints<'a>(
    connector: &Connector,
    targets: &'a [Option<BindTarget>; 2],
) -> [Endpoint<'a>; 2] {
    [0, 1].map(|end| match targets[end].as_ref().zip(connector.bindings[end]) {
        Some((target, binding)) => Endpoint {
            anchor: target.anchor_point(binding.at),
            target: Some(target),
            is_centred: binding.at == CENTRE,
        },
        None => Endpoint { anchor: connector.ends()[end], target: None, is_centred: false },
    })
}

fn place_ends(points: &mut [DVec2], endpoints: [Endpoint; 2]) {
    let last = points.len() - 1;
    for (end, index, neighbour) in [(0, 0, 1), (1, last, last - 1)] {
        let from = if last == 1 { endpoints[1 - end].anchor } else { points[neighbour] };
        points[index] = endpoints[end].stop_point(from);
    }
}
