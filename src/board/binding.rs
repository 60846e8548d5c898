//! Keeps connectors' ends on the items that they are bound to.

use glam::{DAffine2, DVec2};

use super::elbow::{self, Terminal};
use super::{Binding, Connector, Figure, Id, Item, Route};
use crate::geometry::{Polyline, Rect, polygon_contains, polyline};

/// Between an outline and the tip that points at it.
const GAP: f64 = 5.0;
const CENTRE: DVec2 = DVec2::splat(0.5);

/// An item as a connector sees it.
#[derive(Clone, Debug)]
pub struct Hull {
    id: Id,
    /// From fractions of its box to the board.
    from_unit: DAffine2,
    pub outline: Polyline,
}

impl Hull {
    /// None for what cannot be bound to.
    pub fn of(item: &Item) -> Option<Self> {
        let (from_unit, outline) = match item.figure() {
            Some(Figure::Page(_)) => return None,
            Some(figure) => (item.placement * DAffine2::from_scale(figure.size()?), item.contour()),
            None => (
                DAffine2::from_scale_angle_translation(item.bounds.size(), 0.0, item.bounds.min),
                polyline::closed(item.bounds.corners().into()),
            ),
        };
        Some(Self { id: item.id, from_unit, outline })
    }

    pub fn centred(&self) -> Binding {
        Binding { to: self.id, at: CENTRE }
    }

    /// For an end dropped at `point`. Well inside, it aims at the centre; nearer the outline, at the
    /// point itself, or at the middle of a side that is within `pull`.
    pub fn binding_at(&self, point: DVec2, pull: f64) -> Binding {
        let at = self.to_unit(point).clamp(DVec2::ZERO, DVec2::ONE);
        let sides = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|side| CENTRE + side / 2.0);
        let side = sides.into_iter().find(|&side| self.aim(side).distance(point) <= pull);
        let is_deep = (at - CENTRE).abs().max_element() < 0.35;
        Binding { to: self.id, at: if is_deep { CENTRE } else { side.unwrap_or(at) } }
    }

    /// For an end that arrives at `end` from `from`, and should go on doing so.
    pub fn binding_along(&self, from: DVec2, end: DVec2) -> Binding {
        let (start, direction) =
            (self.to_unit(end), (self.to_unit(end) - self.to_unit(from)).normalize_or_zero());
        let nearest = start + direction * (CENTRE - start).dot(direction).max(0.0);
        Binding { to: self.id, at: nearest.clamp(DVec2::ZERO, DVec2::ONE) }
    }

    pub fn bounds(&self) -> Rect {
        Rect::enclosing(self.outline.iter().copied())
    }

    pub(super) fn to_unit(&self, point: DVec2) -> DVec2 {
        self.from_unit.matrix2.inverse() * (point - self.from_unit.translation)
    }

    pub(super) fn aim(&self, at: DVec2) -> DVec2 {
        self.from_unit.transform_point2(at)
    }

    pub(super) fn contains(&self, point: DVec2) -> bool {
        polygon_contains(&self.outline, point)
    }

    /// Where a line from `from` towards `aim` stops.
    pub(super) fn meet(&self, from: DVec2, aim: DVec2) -> DVec2 {
        if self.contains(from) {
            return aim;
        }
        // An aim in the box but outside a round shape is reached by way of the centre.
        let beyond = aim + (aim - from).normalize_or_zero() * self.bounds().size().min_element() / 2.0;
        let crossing = polyline::first_crossing(&self.outline, from, beyond)
            .or_else(|| polyline::first_crossing(&self.outline, aim, self.aim(CENTRE)));
        let crossing = crossing.unwrap_or(aim);
        crossing.move_towards(from, GAP.min(crossing.distance(from) / 4.0))
    }
}

impl Item {
    /// A connector with its bound ends on their items and, if it is an elbow, its corners between
    /// them. An end whose item `hull_of` does not know comes loose.
    pub fn routed(&self, hull_of: impl Fn(Id) -> Option<Hull>) -> Self {
        let Some(connector) = self.connector() else { return self.clone() };
        let mut routed = Connector { points: self.placed(connector.points.clone()), ..connector.clone() };
        let hulls = connector.bindings.map(|binding| hull_of(binding?.to));
        let terminals = [0, 1].map(|end| {
            routed.bindings[end].take_if(|_| hulls[end].is_none());
            let bound = hulls[end].as_ref().zip(routed.bindings[end]);
            Terminal {
                aim: bound.map_or(routed.ends()[end], |(hull, binding)| hull.aim(binding.at)),
                hull: hulls[end].as_ref(),
                is_centred: bound.is_some_and(|(_, binding)| binding.at == CENTRE),
            }
        });
        if routed.route == Route::Elbow {
            routed.pinned = routed.pinned && elbow::stretch(&mut routed.points, terminals);
            if !routed.pinned {
                routed.points = elbow::route(terminals);
            }
        } else {
            meet_ends(&mut routed.points, terminals);
        }
        self.laid(routed)
    }

    /// The same after its items have moved. A curve's bends go part of the way with its ends.
    pub fn following(&self, hull_of: impl Fn(Id) -> Option<Hull>) -> Self {
        let routed = self.routed(&hull_of);
        let (Some(before), Some(after)) =
            (self.connector(), routed.connector().filter(|after| after.route == Route::Curved))
        else {
            return routed;
        };
        let (old, mut new) = (self.placed(before.points.clone()), routed.placed(after.points.clone()));
        let last = old.len() - 1;
        let shifts = [new[0] - old[0], new[last] - old[last]];
        (1..last).for_each(|bend| new[bend] += shifts[0].lerp(shifts[1], bend as f64 / last as f64));
        self.laid(Connector { points: new, ..after.clone() }).routed(hull_of)
    }

    /// With a connector whose points are on the board.
    pub fn laid(&self, mut connector: Connector) -> Self {
        let origin = connector.points[0];
        connector.points.iter_mut().for_each(|point| *point -= origin);
        let placement = DAffine2::from_translation(origin);
        Self { placement, content: Figure::Connector(connector).into(), groups: self.groups.clone(), ..*self }
            .measured()
    }

    /// The items that it is bound to.
    pub fn targets(&self) -> impl Iterator<Item = Id> + use<> {
        self.connector()
            .map(|connector| connector.bindings)
            .into_iter()
            .flatten()
            .flatten()
            .map(|binding| binding.to)
    }

    /// With each binding turned to the item that `rename` gives, or undone.
    pub fn rebound(mut self, rename: impl Fn(Id) -> Option<Id>) -> Self {
        if let super::Content::Figure(figure) = &mut self.content
            && let Figure::Connector(connector) = &mut **figure
        {
            connector.bindings =
                connector.bindings.map(|binding| Some(Binding { to: rename(binding?.to)?, ..binding? }));
        }
        self
    }

    /// Where each bound end lies in its item's box. While that stays the same, there is nothing to follow.
    pub(super) fn footing(&self, hull_of: impl Fn(Id) -> Option<Hull>) -> [Option<DVec2>; 2] {
        [0, 1].map(|end| {
            let connector = self.connector()?;
            Some(
                hull_of(connector.bindings[end]?.to)?
                    .to_unit(self.placement.transform_point2(connector.ends()[end])),
            )
        })
    }
}

fn meet_ends(points: &mut [DVec2], terminals: [Terminal; 2]) {
    let last = points.len() - 1;
    for (end, place, neighbour) in [(0, 0, 1), (1, last, last - 1)] {
        let from = if last == 1 { terminals[1 - end].aim } else { points[neighbour] };
        points[place] = terminals[end].meet(from);
    }
}
