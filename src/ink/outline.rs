//! The shape that a stroke covers: the union of a disc swept along its curve.

use std::f64::consts::PI;
use std::ops::Range;

use glam::DVec2;

use super::Disc;
use super::curve::Span;
use crate::geometry::{Rect, distance_to_segment, wrapped_angle};

/// The maximum subdivision depth, which takes any curve or arc below the precision of `f64`.
const MAX_DEPTH: u32 = 40;
/// A polygon that extends further than this past the clip is clipped, so that `f32` is precise enough for
/// it.
const CLIP_MARGIN: f64 = 2048.0;

/// Calls `emit` with polygons that cover `discs[range]` when filled together by the non-zero rule.
///
/// They are accurate to `tolerance` inside `clip`, and coarse or missing outside it, so the cost depends on
/// what is visible, however far the stroke is enlarged.
pub fn outline(
    discs: &[Disc],
    range: Range<usize>,
    is_curved: bool,
    clip: Rect,
    tolerance: f64,
    mut emit: impl FnMut(&[DVec2]),
) {
    let mut outliner = Outliner { clip, tolerance, run: Vec::new(), polygon: Vec::new() };
    if range.len() == 1 {
        outliner.run.push(discs[range.start]);
    }
    for index in range.start..range.end.saturating_sub(1) {
        let (from, to) = (discs[index], discs[index + 1]);
        let margin = from.radius.max(to.radius) + (to.centre - from.centre).abs().element_sum() / 3.0;
        if !Rect::spanning(from.centre, to.centre).inflated(margin).intersects(clip) {
            outliner.close_run(&mut emit);
            continue;
        }
        if outliner.run.is_empty() {
            outliner.run.push(from);
        }
        if is_curved {
            outliner.flatten(Span::curved(discs, index), [from.radius, to.radius], 0);
        } else {
            outliner.extend_run(to);
        }
    }
    outliner.close_run(&mut emit);
}

struct Outliner {
    clip: Rect,
    tolerance: f64,
    /// The current run of discs, which are joined by straight lines. None is inside its neighbour.
    run: Vec<Disc>,
    polygon: Vec<DVec2>,
}

/// The straight segment from one disc of a run to the next.
#[derive(Clone, Copy)]
struct Segment {
    length: f64,
    heading: f64,
    /// The angle from the heading to the points where the segment's side is tangent to both discs.
    tangent_angle: f64,
}

impl Segment {
    fn between(from: Disc, to: Disc) -> Self {
        let along = to.centre - from.centre;
        let length = from.centre.distance(to.centre);
        let tangent_angle = ((from.radius - to.radius) / length).clamp(-1.0, 1.0).acos();
        Self { length, heading: along.to_angle(), tangent_angle }
    }

    fn reversed(self) -> Self {
        Self { heading: self.heading + PI, tangent_angle: PI - self.tangent_angle, ..self }
    }

    fn turn_to(self, next: Self) -> f64 {
        wrapped_angle(next.heading - self.heading)
    }
}

impl Outliner {
    fn flatten(&mut self, span: Span, radii: [f64; 2], depth: u32) {
        let max_deviation = span.max_deviation();
        let [from, _, _, to] = span.0;
        let middle = radii[0].midpoint(radii[1]);
        let edge_is_clipped = || {
            let gap = (distance_to_segment(self.clip.centre(), from, to) - middle).abs();
            gap > max_deviation + (radii[0] - radii[1]).abs() + self.clip.size().length()
        };
        if max_deviation <= self.tolerance || depth == MAX_DEPTH || edge_is_clipped() {
            self.extend_run(Disc { centre: to, radius: radii[1] });
        } else {
            let (first, second) = span.split(0.5);
            self.flatten(first, [radii[0], middle], depth + 1);
            self.flatten(second, [middle, radii[1]], depth + 1);
        }
    }

    /// Appends a disc to the run. A disc inside its neighbour has no common tangent with it, so only the
    /// larger one is kept.
    fn extend_run(&mut self, disc: Disc) {
        if self.run.last().is_some_and(|last| last.covers(disc, self.tolerance)) {
            return;
        }
        while self.run.pop_if(|last| disc.covers(*last, 0.0)).is_some() {}
        self.run.push(disc);
    }

    /// Emits the run's outline, going down one side, round the end and back up the other side.
    fn close_run(&mut self, emit: &mut impl FnMut(&[DVec2])) {
        let run = std::mem::take(&mut self.run);
        let segments: Vec<Segment> = run.windows(2).map(|pair| Segment::between(pair[0], pair[1])).collect();
        self.polygon.clear();
        match (&run[..], &segments[..]) {
            ([], _) => return,
            (&[dot], _) => self.arc(dot, 0.0, -2.0 * PI, 0),
            _ => {
                let last = segments.len() - 1;
                self.join(run[0], segments[0].reversed(), segments[0], -PI);
                for (pair, &disc) in segments.windows(2).zip(&run[1..]) {
                    self.join(disc, pair[0], pair[1], pair[0].turn_to(pair[1]));
                }
                self.join(run[last + 1], segments[last], segments[last].reversed(), -PI);
                for (pair, &disc) in segments.windows(2).zip(&run[1..]).rev() {
                    self.join(disc, pair[1].reversed(), pair[0].reversed(), -pair[0].turn_to(pair[1]));
                }
            }
        }
        let limit = self.clip.inflated(CLIP_MARGIN);
        if !self.polygon.iter().all(|&point| limit.contains(point)) {
            clip_polygon(&mut self.polygon, limit);
        }
        emit(&self.polygon);
    }

    fn join(&mut self, disc: Disc, incoming: Segment, outgoing: Segment, turn: f64) {
        let start = incoming.heading + incoming.tangent_angle;
        let sweep = turn + outgoing.tangent_angle - incoming.tangent_angle;
        let on_rim = |angle: f64, radius: f64| disc.centre + DVec2::from_angle(angle) * radius;
        let is_shallow = sweep.abs() < 0.6 && disc.radius * sweep * sweep <= 8.0 * self.tolerance;
        if is_shallow && disc.radius * sweep < incoming.length.min(outgoing.length) {
            self.polygon.push(on_rim(start + sweep / 2.0, disc.radius / (sweep / 2.0).cos()));
        } else if sweep < 0.0 {
            self.polygon.push(on_rim(start, disc.radius));
            self.arc(disc, start, sweep, 0);
        } else {
            // Passing through the centre keeps the winding positive inside a tight bend.
            self.polygon.extend([
                on_rim(start, disc.radius),
                disc.centre,
                on_rim(start + sweep, disc.radius),
            ]);
        }
    }

    /// Adds an arc of the disc's rim, except its first point.
    fn arc(&mut self, disc: Disc, start: f64, sweep: f64, depth: u32) {
        let on_rim = |angle: f64| disc.centre + DVec2::from_angle(angle) * disc.radius;
        let end = on_rim(start + sweep);
        let sag = disc.radius * sweep * sweep / 8.0;
        let is_clipped = || !Rect::spanning(on_rim(start), end).inflated(sag).intersects(self.clip);
        if sweep.abs() < 1.0 && (sag <= self.tolerance || depth == MAX_DEPTH || is_clipped()) {
            self.polygon.push(end);
        } else {
            self.arc(disc, start, sweep / 2.0, depth + 1);
            self.arc(disc, start + sweep / 2.0, sweep / 2.0, depth + 1);
        }
    }
}

/// Clips a polygon with the Sutherland–Hodgman algorithm, which preserves the winding inside `limit`.
pub fn clip_polygon(polygon: &mut Vec<DVec2>, limit: Rect) {
    for (axis, edge, inward) in
        [(0, limit.min.x, 1.0), (1, limit.min.y, 1.0), (0, limit.max.x, -1.0), (1, limit.max.y, -1.0)]
    {
        let input = std::mem::take(polygon);
        for (&from, &to) in input.iter().zip(input.iter().cycle().skip(1)) {
            let [here, there] = [from, to].map(|point| (point[axis] - edge) * inward);
            if here >= 0.0 {
                polygon.push(from);
            }
            if (here >= 0.0) != (there >= 0.0) {
                let mut crossing = from + (to - from) * (here / (here - there));
                crossing[axis] = edge;
                polygon.push(crossing);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec2;
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::geometry::polygon_contains;
    use crate::testing::seeded;

    const CURVED: bool = true;
    const STRAIGHT: bool = false;

    fn polygons(discs: &[Disc], is_curved: bool, clip: Rect) -> Vec<Vec<DVec2>> {
        let mut all = Vec::new();
        outline(discs, 0..discs.len(), is_curved, clip, 0.02, |polygon| all.push(polygon.to_vec()));
        all
    }

    fn is_inked(polygons: &[Vec<DVec2>], point: DVec2) -> bool {
        polygons.iter().any(|polygon| polygon_contains(polygon, point))
    }

    /// Returns the signed distance from `point` to the swept discs, by brute force. It is negative inside.
    fn signed_distance(discs: &[Disc], point: DVec2) -> f64 {
        let along = |pair: &[Disc], t: f64| {
            point.distance(pair[0].centre.lerp(pair[1].centre, t))
                - pair[0].radius * (1.0 - t)
                - pair[1].radius * t
        };
        let steps = || (0..=100).map(|step| f64::from(step) / 100.0);
        discs.windows(2).flat_map(|pair| steps().map(move |t| along(pair, t))).fold(f64::MAX, f64::min)
    }

    /// Generates eight discs on a coarse grid, so that they often double back or coincide.
    fn tangled_stroke() -> impl Strategy<Value = Vec<Disc>> {
        let stride = prop_oneof![Just(1.0), Just(4.0), Just(12.0)];
        let moves = vec((-2..=2, -2..=2, -0.5..0.5), 8);
        (stride, moves).prop_map(|(stride, moves): (f64, Vec<(i32, i32, f64)>)| {
            let mut disc = Disc { centre: DVec2::ZERO, radius: 3.0 };
            let mut discs = Vec::new();
            for (x, y, growth) in moves {
                let step = dvec2(x.into(), y.into()) * stride / 2.0;
                disc.centre += step;
                disc.radius = (disc.radius + growth * step.length()).clamp(1.0, 6.0);
                discs.push(disc);
            }
            discs
        })
    }

    proptest! {
        #![proptest_config(seeded(150))]

        #[test]
        fn tangled_strokes_cover_exactly_what_their_discs_sweep(
            discs in tangled_stroke(),
            probes in vec((0..8usize, -7.0..7.0, -7.0..7.0), 100),
        ) {
            let shape = polygons(&discs, STRAIGHT, Rect::around(DVec2::ZERO, 200.0));
            for (index, x, y) in probes {
                let point = discs[index].centre + dvec2(x, y);
                let distance = signed_distance(&discs, point);
                let is_on_edge = distance.abs() < 0.2;
                prop_assert!(is_on_edge || is_inked(&shape, point) == (distance < 0.0), "at {point}");
            }
        }
    }

    #[test]
    fn one_point_is_a_round_dot() {
        let dot =
            polygons(&[Disc { centre: DVec2::ZERO, radius: 5.0 }], CURVED, Rect::around(DVec2::ZERO, 9.0));
        assert!(dot[0].len() >= 16 && dot[0].iter().all(|point| (point.length() - 5.0).abs() < 1e-9));
    }

    #[test]
    fn a_hugely_enlarged_edge_is_exact_and_cheap() {
        let radius = 1e10;
        let clip = Rect::around(DVec2::ZERO, 128.0);
        let end = DVec2::from_angle(0.3) * -radius;
        let discs =
            [end - dvec2(9e10, 4e10), end - dvec2(5e10, 0.0), end].map(|centre| Disc { centre, radius });
        let shape = polygons(&discs, CURVED, clip);
        assert!(is_inked(&shape, DVec2::from_angle(0.3) * -0.1));
        assert!(!is_inked(&shape, DVec2::from_angle(0.3) * 0.1));
        assert!(shape.concat().len() < 100);
        assert!(shape.concat().iter().all(|point| point.abs().max_element() < 3000.0));
    }

    #[test]
    fn an_enlarged_curve_has_no_visible_corners() {
        let ring: Vec<Disc> = (0..20)
            .map(|step| Disc { centre: DVec2::from_angle(f64::from(step) * 0.2) * 1e5, radius: 1e4 })
            .collect();
        let clip = Rect::around(DVec2::from_angle(2.0) * 1.1e5, 500.0);
        let visible: Vec<DVec2> =
            polygons(&ring, CURVED, clip).concat().into_iter().filter(|&p| clip.contains(p)).collect();
        assert!(visible.len() > 3);
        assert!(visible.windows(3).all(|p| (p[1] - p[0]).angle_to(p[2] - p[1]).abs() < 0.01));
    }
}
