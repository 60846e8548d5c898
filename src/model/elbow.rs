//! Connector routes made of horizontal and vertical segments.

use glam::{DVec2, dvec2};

use super::BindTarget;
use crate::geometry::{Polyline, Rect, polyline};

/// How far a route keeps from the boxes at its ends, where there is room.
const CLEARANCE: f64 = 24.0;
/// The cost of a bend, as a length.
const BEND_COST: f64 = 40.0;
/// The cost of crossing a box or doubling back, as a length.
const COLLISION_COST: f64 = 1e5;
pub(super) const DIRECTIONS: [DVec2; 4] = [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y];
/// Coordinates closer than this differ only by rounding.
const EPSILON: f64 = 1e-4;

/// One end of a connector.
#[derive(Clone, Copy)]
pub struct Endpoint<'a> {
    pub anchor: DVec2,
    pub target: Option<&'a BindTarget>,
    /// The connector may leave by any side of the target.
    pub is_centred: bool,
}

impl Endpoint<'_> {
    /// Returns where a line from `from` to this end stops.
    pub fn stop_point(self, from: DVec2) -> DVec2 {
        self.target.map_or(self.anchor, |target| target.stop_point(from, self.anchor))
    }

    pub(super) fn bounds(self) -> Rect {
        self.target.map_or(Rect::around(self.anchor, 0.0), BindTarget::bounds)
    }

    /// Returns the way out in `direction`, in the same form as `exits`.
    pub(super) fn exit(self, direction: DVec2, clearance: f64) -> [DVec2; 2] {
        let clear = self.bounds().inflated(clearance);
        let outside = (self.anchor + direction * clear.size()).clamp(clear.min, clear.max);
        let along = direction.abs();
        [self.stop_point(outside) * along + outside * (1.0 - along), outside]
    }

    /// Returns each way out, as the end itself and the first point that is `clearance` clear of the box.
    pub(super) fn exits(self, clearance: f64) -> Vec<[DVec2; 2]> {
        let Some(target) = self.target else { return vec![[self.anchor; 2]] };
        let mut exits = DIRECTIONS.map(|direction| self.exit(direction, clearance)).to_vec();
        if !self.is_centred {
            let depth = |[_, outside]: &[DVec2; 2]| {
                (outside.distance(self.anchor) - clearance)
                    / ((outside - self.anchor).abs().normalize_or_zero().dot(target.bounds().size()))
            };
            exits.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
            exits.truncate(1);
        }
        exits
    }
}

/// Returns the shortest route with few bends that keeps out of both boxes.
pub fn route([start, end]: [Endpoint; 2]) -> Polyline {
    let boxes = [start.bounds(), end.bounds()];
    let both_are_centred = start.is_centred && end.is_centred;
    if both_are_centred && start.target.map(BindTarget::id) == end.target.map(BindTarget::id) {
        return round_corner(start);
    }
    let gaps = (boxes[0].min - boxes[1].max).max(boxes[1].min - boxes[0].max);
    let apart = gaps.max_element();
    // Two boxes that may be left by any side are joined by those that face each other.
    let axis = DVec2::AXES[gaps.max_position()];
    let is_allowed = |[end, clear]: &[DVec2; 2]| {
        !(both_are_centred && apart > 0.0) || (clear - end).perp_dot(axis).abs() < EPSILON
    };
    let clearance = if apart > 0.0 { CLEARANCE.min(apart / 2.0) } else { CLEARANCE };
    let around = boxes[0].union(boxes[1]).inflated(clearance);
    let mut best = (f64::INFINITY, vec![start.anchor, end.anchor]);
    for [first, from] in start.exits(clearance).into_iter().filter(is_allowed) {
        for [last, to] in end.exits(clearance).into_iter().filter(is_allowed) {
            for lane in [from.midpoint(to), from, to, around.min, around.max] {
                for [a, b] in
                    [[from.with_x(lane.x), to.with_x(lane.x)], [from.with_y(lane.y), to.with_y(lane.y)]]
                {
                    let line = simplified(&[first, from, a, b, to, last]);
                    // A free end has no side to leave by, so it arrives along the longer way.
                    let cost = cost_of(&line, boxes)
                        - 1e-3
                            * (line[line.len() - 1] - line[line.len() - 2])
                                .abs()
                                .normalize_or_zero()
                                .dot((to - from).abs().normalize_or_zero());
                    if cost < best.0 - EPSILON {
                        best = (cost, line);
                    }
                }
            }
        }
    }
    best.1
}

/// Returns the route of a box that points to itself: out of its right side, and in at its top.
fn round_corner(centre: Endpoint) -> Polyline {
    let quarter = centre.bounds().size() / 4.0;
    let [first, from] =
        Endpoint { anchor: centre.anchor - DVec2::Y * quarter, ..centre }.exit(DVec2::X, 1.5 * CLEARANCE);
    let [last, to] =
        Endpoint { anchor: centre.anchor + DVec2::X * quarter, ..centre }.exit(DVec2::NEG_Y, 1.5 * CLEARANCE);
    simplified(&[first, from, from.with_y(to.y), to, last])
}

/// Brings the ends of a route that the user has adjusted to their endpoints, moving only the corners
/// next to them. Returns false if that cannot be done.
pub fn stretch(points: &mut [DVec2], endpoints: [Endpoint; 2]) -> bool {
    let last = points.len() - 1;
    let is_horizontal = |a: DVec2, b: DVec2| (a.y - b.y).abs() < EPSILON;
    if last < 2
        || (last > 2
            && !points[1..last].windows(2).all(|pair| (pair[0] - pair[1]).abs().min_element() < EPSILON))
    {
        return false;
    }
    // An end that has been dragged is off its axis, so the segment after tells which way it ran.
    let axes = [(0, 1, 2), (last, last - 1, last - 2)].map(|(end, corner, next)| {
        if last == 2 && (points[end] - points[corner]).abs().min_element() < EPSILON {
            is_horizontal(points[end], points[corner])
        } else {
            !is_horizontal(points[corner], points[next])
        }
    });
    for ((end, corner), (endpoint, horizontal)) in
        [(0, 1), (last, last - 1)].into_iter().zip(endpoints.into_iter().zip(axes))
    {
        let across = usize::from(horizontal);
        points[corner][across] = endpoint.anchor[across];
        if endpoint.target.is_some_and(|target| target.contains(points[corner])) {
            return false;
        }
        points[end] = endpoint.stop_point(points[corner]);
        points[end][across] = endpoint.anchor[across];
    }
    points.windows(2).all(|pair| (pair[0] - pair[1]).abs().min_element() < EPSILON)
}

/// Moves segment number `index` sideways to pass through `to`. The ends stay where they are, and
/// gain a corner if necessary.
pub fn with_segment_at(points: &[DVec2], mut index: usize, to: DVec2) -> Polyline {
    let mut points = points.to_vec();
    let stub = |end: DVec2, next: DVec2| [end.move_towards(next, CLEARANCE.min(end.distance(next) / 3.0)); 2];
    if index == 0 {
        points.splice(1..1, stub(points[0], points[1]));
        index = 2;
    }
    if index + 2 == points.len() {
        points.splice(index + 1..index + 1, stub(points[index + 1], points[index]));
    }
    let across = (points[index + 1] - points[index]).abs().min_position();
    for point in &mut points[index..index + 2] {
        point[across] = to[across];
    }
    simplified(&points)
}

/// Removes repeated and collinear points. At least two points remain.
pub fn simplified(points: &[DVec2]) -> Polyline {
    let mut kept = vec![points[0]];
    for &point in &points[1..] {
        match kept[..] {
            [.., last] if last.abs_diff_eq(point, EPSILON) => {}
            [.., before, ref mut last]
                if (*last - before).normalize().dot((point - *last).normalize()) > 0.999 =>
            {
                *last = point
            }
            _ => kept.push(point),
        }
    }
    if kept.len() == 1 {
        kept.push(points[0] + dvec2(EPSILON, 0.0));
    }
    kept
}

fn cost_of(line: &[DVec2], boxes: [Rect; 2]) -> f64 {
    let last = line.len() - 2;
    // A route starts inside the bounds of a round or turned shape.
    let crossings = line.array_windows().enumerate().flat_map(|(index, &[a, b])| {
        let barred = [index > 0, index < last]
            .into_iter()
            .zip(boxes)
            .filter(|(barred, rect)| *barred && rect.area() > 0.0);
        barred.filter_map(move |(_, rect)| polyline::stretch_within(a, b, rect.inflated(-EPSILON)))
    });
    let reversals = line.array_windows().filter(|&&[a, b, c]| (b - a).dot(c - b) < -EPSILON);
    polyline::length(line)
        + BEND_COST * last as f64
        + COLLISION_COST * (crossings.count() + reversals.count()) as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Figure, Id, Item, Shape, ShapeKind};

    fn target(at: DVec2, form: ShapeKind) -> BindTarget {
        BindTarget::of(&Item::new(Id(1), at, Figure::Shape(Shape::new(form, dvec2(120.0, 60.0))))).unwrap()
    }

    #[test]
    fn routes_are_square_and_keep_out_of_their_boxes() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..300 {
            let offset = DVec2::from_angle(random.f64() * 6.3) * (200.0 + random.f64() * 300.0);
            let targets = [target(DVec2::ZERO, ShapeKind::Rectangle), target(offset, ShapeKind::Ellipse)];
            let endpoints = targets.each_ref().map(|target| {
                let at = random.choice([[0.5, 0.5], [0.0, 0.5], [1.0, 0.5], [0.5, 0.0], [0.5, 1.0]]).unwrap();
                Endpoint {
                    anchor: target.anchor_point(at.into()),
                    target: Some(target),
                    is_centred: at == [0.5, 0.5],
                }
            });
            let line = route(endpoints);
            for &[a, b] in line.array_windows() {
                assert!((a - b).abs().min_element() < 1e-6, "{line:?}");
                assert!(
                    targets.iter().all(|target| polyline::first_crossing(&target.outline, a, b).is_none()),
                    "{line:?}"
                );
            }
        }
    }

    #[test]
    fn dragging_an_only_segment_keeps_both_ends() {
        let line = with_segment_at(&[DVec2::ZERO, dvec2(200.0, 0.0)], 0, dvec2(100.0, 50.0));
        let corners = [[0.0, 0.0], [24.0, 0.0], [24.0, 50.0], [176.0, 50.0], [176.0, 0.0], [200.0, 0.0]];
        assert_eq!(line, corners.map(DVec2::from));
    }
}
