//! An item as a connector's end sees it.

use glam::{DAffine2, DVec2};

use super::{Binding, Id, Item};
use crate::geometry::{Polyline, Rect, polygon_contains, polyline};

/// The gap between an outline and the tip that points at it.
const GAP: f64 = 5.0;
/// The centre of a box, in fractions of its size.
pub(super) const CENTRE: DVec2 = DVec2::splat(0.5);

/// The box and the outline of an item that a connector can be bound to, on the board.
#[derive(Clone, Debug)]
pub struct BindTarget {
    id: Id,
    /// Maps fractions of the item's box to the board.
    from_unit: DAffine2,
    pub outline: Polyline,
    /// This is set if the box is that of the item's group, as it is in a `Binding`.
    group: Option<[DVec2; 2]>,
}

impl BindTarget {
    /// Returns `None` for an item that cannot be bound to.
    pub fn of(item: &Item) -> Option<Self> {
        let (from_unit, outline) = match item.figure() {
            Some(figure) if !figure.is_bindable() => return None,
            Some(figure) => {
                (item.placement * DAffine2::from_scale(figure.size()?), item.geometry().outline())
            }
            None => (
                DAffine2::from_scale_angle_translation(item.bounds.size(), 0.0, item.bounds.min),
                polyline::closed(item.bounds.corners().into()),
            ),
        };
        Some(Self { id: item.id, from_unit, outline, group: None })
    }

    /// Returns the box round a group. The end is bound to the largest member, so that it moves and is copied with that.
    pub fn of_group(members: &[&Item]) -> Option<Self> {
        let by_area =
            |a: &&&Item, b: &&&Item| a.bounds.area().total_cmp(&b.bounds.area()).then(a.id.cmp(&b.id));
        let largest = members.iter().filter(|item| item.connector().is_none()).max_by(by_area)?;
        Self::of(largest)?.around(members)
    }

    /// Returns the box round `members`, turned as this item is.
    pub(super) fn around(self, members: &[&Item]) -> Option<Self> {
        let points = members.iter().flat_map(|member| member.geometry().outline());
        let Rect { min, max } = Rect::enclosing(points.map(|point| self.to_unit(point)));
        min.cmplt(max).all().then(|| self.with_group(Some([min, max])))
    }

    /// Returns what an end with this binding to the item points at.
    pub fn for_binding(self, binding: Binding) -> Self {
        self.with_group(binding.group)
    }

    fn with_group(self, group: Option<[DVec2; 2]>) -> Self {
        let Some([min, max]) = group else { return self };
        let from_unit = self.from_unit * DAffine2::from_scale_angle_translation(max - min, 0.0, min);
        let corners =
            Rect::at(DVec2::ZERO, DVec2::ONE).corners().map(|corner| from_unit.transform_point2(corner));
        Self { id: self.id, from_unit, outline: polyline::closed(corners.into()), group }
    }

    pub(super) fn id(&self) -> Id {
        self.id
    }

    pub fn centre_binding(&self) -> Binding {
        Binding { to: self.id, at: CENTRE, group: self.group }
    }

    /// Returns the binding for an end that is dropped at `point`. Well inside the box, it aims at the
    /// centre. Otherwise it aims at the middle of a side within `snap_distance`, or at the point itself.
    pub fn binding_at(&self, point: DVec2, snap_distance: f64) -> Binding {
        let at = self.to_unit(point).clamp(DVec2::ZERO, DVec2::ONE);
        let sides = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|side| CENTRE + side / 2.0);
        let side = sides.into_iter().find(|&side| self.anchor_point(side).distance(point) <= snap_distance);
        let is_well_inside = (at - CENTRE).abs().max_element() < 0.35;
        Binding { at: if is_well_inside { CENTRE } else { side.unwrap_or(at) }, ..self.centre_binding() }
    }

    /// Returns the binding that keeps an end arriving at `end` from the direction of `from`.
    pub fn binding_along(&self, from: DVec2, end: DVec2) -> Binding {
        let start = self.to_unit(end);
        let direction = (start - self.to_unit(from)).normalize_or_zero();
        let nearest = start + direction * (CENTRE - start).dot(direction).max(0.0);
        Binding { at: nearest.clamp(DVec2::ZERO, DVec2::ONE), ..self.centre_binding() }
    }

    pub fn bounds(&self) -> Rect {
        Rect::enclosing(self.outline.iter().copied())
    }

    /// Maps a point on the board to fractions of the box.
    pub fn to_unit(&self, point: DVec2) -> DVec2 {
        self.from_unit.matrix2.inverse() * (point - self.from_unit.translation)
    }

    /// Maps fractions of the box to a point on the board.
    pub fn anchor_point(&self, at: DVec2) -> DVec2 {
        self.from_unit.transform_point2(at)
    }

    pub fn contains(&self, point: DVec2) -> bool {
        polygon_contains(&self.outline, point)
    }

    /// Returns where a line from `from` towards `anchor` stops, just short of the outline.
    pub(super) fn stop_point(&self, from: DVec2, anchor: DVec2) -> DVec2 {
        if self.contains(from) {
            return anchor;
        }
        // An anchor that is in the box but outside a round shape is reached by way of the centre.
        let beyond = anchor + (anchor - from).normalize_or_zero() * self.bounds().size().min_element() / 2.0;
        let crossing = polyline::first_crossing(&self.outline, from, beyond)
            .or_else(|| polyline::first_crossing(&self.outline, anchor, self.anchor_point(CENTRE)))
            .unwrap_or(anchor);
        crossing.move_towards(from, GAP.min(crossing.distance(from) / 4.0))
    }
}
