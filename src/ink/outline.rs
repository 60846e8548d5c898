//! The shape that a stroke covers: the union of a disc swept along its curve.

use std::f64::consts::PI;
use std::ops::Range;

use glam::DVec2;

use super::curve::Span;
use crate::geometry::{Rect, distance_to_segment};

/// Halving this often takes any curve or arc below the precision of `f64`.
const DEEPEST: u32 = 40;
/// A polygon that reaches further past the clip is cut back, so that `f32` can hold it exactly enough.
const OVERHANG: f64 = 2048.0;

/// The nib's footprint at one point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Disc {
    pub centre: DVec2,
    pub radius: f64,
}

impl Disc {
    fn covers(self, other: Self, slack: f64) -> bool {
        self.centre.distance(other.centre) + other.radius <= self.radius + slack
    }
}

/// Gives `emit` polygons that, filled together by the non-zero rule, cover `discs[range]`.
///
/// They are right within `tolerance` inside `clip`, and rough or missing outside it, so the work
/// follows what can be seen however far the stroke is enlarged.
pub fn outline(
    discs: &[Disc],
    range: Range<usize>,
    curved: bool,
    clip: Rect,
    tolerance: f64,
    mut emit: impl FnMut(&[DVec2]),
) {
    let mut tracer = Tracer { clip, tolerance, run: Vec::new(), polygon: Vec::new() };
    if range.len() == 1 {
        tracer.run.push(discs[range.start]);
    }
    for index in range.start..range.end.saturating_sub(1) {
        let (from, to) = (discs[index], discs[index + 1]);
        let reach = from.radius.max(to.radius) + (to.centre - from.centre).abs().element_sum() / 3.0;
        if !Rect::spanning(from.centre, to.centre).inflated(reach).intersects(clip) {
            tracer.close_run(&mut emit);
            continue;
        }
        if tracer.run.is_empty() {
            tracer.run.push(from);
        }
        if curved {
            tracer.follow(Span::of(discs, index, true), [from.radius, to.radius], 0);
        } else {
            tracer.extend_run(to);
        }
    }
    tracer.close_run(&mut emit);
}

struct Tracer {
    clip: Rect,
    tolerance: f64,
    /// Discs joined by straight lines, none inside its neighbour.
    run: Vec<Disc>,
    polygon: Vec<DVec2>,
}

/// The straight piece from one disc of a run to the next.
#[derive(Clone, Copy)]
struct Link {
    length: f64,
    heading: f64,
    /// The angle from the heading to where the piece's side touches both discs.
    flank: f64,
}

impl Link {
    fn between(from: Disc, to: Disc) -> Self {
        let (along, length) = (to.centre - from.centre, from.centre.distance(to.centre));
        let flank = ((from.radius - to.radius) / length).clamp(-1.0, 1.0).acos();
        Self { length, heading: along.to_angle(), flank }
    }

    fn reversed(self) -> Self {
        Self { heading: self.heading + PI, flank: PI - self.flank, ..self }
    }

    fn turn_to(self, next: Self) -> f64 {
        (next.heading - self.heading + PI).rem_euclid(2.0 * PI) - PI
    }
}

impl Tracer {
    fn follow(&mut self, span: Span, radii: [f64; 2], depth: u32) {
        let (bulge, [from, _, _, to]) = (span.bulge(), span.0);
        let middle = radii[0].midpoint(radii[1]);
        let edge_is_out_of_sight = || {
            let gap = (distance_to_segment(self.clip.centre(), from, to) - middle).abs();
            gap > bulge + (radii[0] - radii[1]).abs() + self.clip.size().length()
        };
        if bulge <= self.tolerance || depth == DEEPEST || edge_is_out_of_sight() {
            self.extend_run(Disc { centre: to, radius: radii[1] });
        } else {
            let (first, second) = span.split(0.5);
            self.follow(first, [radii[0], middle], depth + 1);
            self.follow(second, [middle, radii[1]], depth + 1);
        }
    }

    /// A disc inside its neighbour has no tangent with it, so the larger stands for both.
    fn extend_run(&mut self, disc: Disc) {
        if self.run.last().is_some_and(|last| last.covers(disc, self.tolerance)) {
            return;
        }
        while self.run.pop_if(|last| disc.covers(*last, 0.0)).is_some() {}
        self.run.push(disc);
    }

    /// Walks down one side of the run, round its end, and back up the other side.
    fn close_run(&mut self, emit: &mut impl FnMut(&[DVec2])) {
        let run = std::mem::take(&mut self.run);
        let links: Vec<Link> = run.windows(2).map(|pair| Link::between(pair[0], pair[1])).collect();
        self.polygon.clear();
        match (&run[..], &links[..]) {
            ([], _) => return,
            (&[dot], _) => self.arc(dot, 0.0, -2.0 * PI, 0),
            _ => {
                let last = links.len() - 1;
                self.join(run[0], links[0].reversed(), links[0], -PI);
                for (pair, &disc) in links.windows(2).zip(&run[1..]) {
                    self.join(disc, pair[0], pair[1], pair[0].turn_to(pair[1]));
                }
                self.join(run[last + 1], links[last], links[last].reversed(), -PI);
                for (pair, &disc) in links.windows(2).zip(&run[1..]).rev() {
                    self.join(disc, pair[1].reversed(), pair[0].reversed(), -pair[0].turn_to(pair[1]));
                }
            }
        }
        let limit = self.clip.inflated(OVERHANG);
        if !self.polygon.iter().all(|&point| limit.contains(point)) {
            cut_back(&mut self.polygon, limit);
        }
        emit(&self.polygon);
    }

    fn join(&mut self, disc: Disc, arriving: Link, leaving: Link, turn: f64) {
        let start = arriving.heading + arriving.flank;
        let sweep = turn + leaving.flank - arriving.flank;
        let on_rim = |angle: f64, radius: f64| disc.centre + DVec2::from_angle(angle) * radius;
        let slight = sweep.abs() < 0.6 && disc.radius * sweep * sweep <= 8.0 * self.tolerance;
        if slight && disc.radius * sweep < arriving.length.min(leaving.length) {
            self.polygon.push(on_rim(start + sweep / 2.0, disc.radius / (sweep / 2.0).cos()));
        } else if sweep < 0.0 {
            self.polygon.push(on_rim(start, disc.radius));
            self.arc(disc, start, sweep, 0);
        } else {
            // Going by way of the centre keeps the winding positive inside a tight bend.
            self.polygon.extend([
                on_rim(start, disc.radius),
                disc.centre,
                on_rim(start + sweep, disc.radius),
            ]);
        }
    }

    /// Adds an arc of the disc's rim, less its first point.
    fn arc(&mut self, disc: Disc, start: f64, sweep: f64, depth: u32) {
        let on_rim = |angle: f64| disc.centre + DVec2::from_angle(angle) * disc.radius;
        let (end, sag) = (on_rim(start + sweep), disc.radius * sweep * sweep / 8.0);
        let out_of_sight = || !Rect::spanning(on_rim(start), end).inflated(sag).intersects(self.clip);
        if sweep.abs() < 1.0 && (sag <= self.tolerance || depth == DEEPEST || out_of_sight()) {
            self.polygon.push(end);
        } else {
            self.arc(disc, start, sweep / 2.0, depth + 1);
            self.arc(disc, start + sweep / 2.0, sweep / 2.0, depth + 1);
        }
    }
}

/// Clips by Sutherland and Hodgman's method, which leaves the winding inside `limit` as it was.
pub fn cut_back(polygon: &mut Vec<DVec2>, limit: Rect) {
    for (axis, edge, inward) in
        [(0, limit.min.x, 1.0), (1, limit.min.y, 1.0), (0, limit.max.x, -1.0), (1, limit.max.y, -1.0)]
    {
        let whole = std::mem::take(polygon);
        for (&from, &to) in whole.iter().zip(whole.iter().cycle().skip(1)) {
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

    use super::*;
    use crate::geometry::polygon_contains;

    fn polygons(discs: &[Disc], curved: bool, clip: Rect) -> Vec<Vec<DVec2>> {
        let mut all = Vec::new();
        outline(discs, 0..discs.len(), curved, clip, 0.02, |polygon| all.push(polygon.to_vec()));
        all
    }

    fn is_inked(polygons: &[Vec<DVec2>], point: DVec2) -> bool {
        polygons.iter().any(|polygon| polygon_contains(polygon, point))
    }

    /// The distance from `point` to the swept discs, by brute force; negative inside.
    fn depth(discs: &[Disc], point: DVec2) -> f64 {
        let along = |pair: &[Disc], t: f64| {
            point.distance(pair[0].centre.lerp(pair[1].centre, t))
                - pair[0].radius * (1.0 - t)
                - pair[1].radius * t
        };
        let steps = || (0..=100).map(|step| f64::from(step) / 100.0);
        discs.windows(2).flat_map(|pair| steps().map(move |t| along(pair, t))).fold(f64::MAX, f64::min)
    }

    #[test]
    fn tangled_strokes_cover_just_what_their_discs_sweep() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..150 {
            let (mut centre, mut radius, stride) = (DVec2::ZERO, 3.0, [1.0, 4.0, 12.0][random.usize(..3)]);
            let discs: Vec<Disc> = (0..8)
                .map(|_| {
                    let step = dvec2(random.i32(-2..=2).into(), random.i32(-2..=2).into()) * stride / 2.0;
                    centre += step;
                    radius = (radius + (random.f64() - 0.5) * step.length()).clamp(1.0, 6.0);
                    Disc { centre, radius }
                })
                .collect();
            let shape = polygons(&discs, false, Rect::around(DVec2::ZERO, 200.0));
            for _ in 0..100 {
                let point =
                    discs[random.usize(..8)].centre + (dvec2(random.f64(), random.f64()) - 0.5) * 14.0;
                let depth = depth(&discs, point);
                assert!(
                    depth.abs() < 0.2 || is_inked(&shape, point) == (depth < 0.0),
                    "{point} of {discs:?}"
                );
            }
        }
    }

    #[test]
    fn one_point_is_a_round_dot() {
        let dot =
            polygons(&[Disc { centre: DVec2::ZERO, radius: 5.0 }], true, Rect::around(DVec2::ZERO, 9.0));
        assert!(dot[0].len() >= 16 && dot[0].iter().all(|point| (point.length() - 5.0).abs() < 1e-9));
    }

    #[test]
    fn a_hugely_enlarged_edge_is_exact_and_cheap() {
        let (radius, clip) = (1e10, Rect::around(DVec2::ZERO, 128.0));
        let end = DVec2::from_angle(0.3) * -radius;
        let discs =
            [end - dvec2(9e10, 4e10), end - dvec2(5e10, 0.0), end].map(|centre| Disc { centre, radius });
        let shape = polygons(&discs, true, clip);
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
        let seen: Vec<DVec2> =
            polygons(&ring, true, clip).concat().into_iter().filter(|&p| clip.contains(p)).collect();
        assert!(seen.len() > 3);
        assert!(seen.windows(3).all(|p| (p[1] - p[0]).angle_to(p[2] - p[1]).abs() < 0.01));
    }
}
