//! Tells which plain shape a rough stroke was meant to be, if any.

use std::f64::consts::PI;

use glam::DVec2;

use crate::geometry::{Polyline, Rect, distance_to_segment, polyline};

const SAMPLES: usize = 64;
/// In screen pixels. Anything smaller is taken for handwriting.
const SMALLEST: f64 = 56.0;
/// As shares of its size: how far a line may bow, and how far a closed shape may stray on average.
const MAX_BOW: f64 = 0.06;
const MAX_STRAY: f64 = 0.04;
/// A shape that leans by less than this was meant to be upright.
const UPRIGHT: f64 = 9f64.to_radians();

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sketch {
    Line([DVec2; 2]),
    Arrow([DVec2; 2]),
    Triangle([DVec2; 3]),
    Rectangle(RotatedRect),
    Ellipse(RotatedRect),
}

/// A box turned about its centre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RotatedRect {
    pub centre: DVec2,
    pub size: DVec2,
    pub angle: f64,
}

impl RotatedRect {
    fn round(points: &[DVec2], angle: f64) -> Self {
        let turn = DVec2::from_angle(angle);
        let upright = Rect::enclosing(points.iter().map(|&point| turn.with_y(-turn.y).rotate(point)));
        Self { centre: turn.rotate(upright.centre()), size: upright.size(), angle }
    }

    fn placed(self, line: Polyline) -> Polyline {
        line.into_iter()
            .map(|point| self.centre + DVec2::from_angle(self.angle).rotate(point * self.size / 2.0))
            .collect()
    }
}

impl Sketch {
    /// `pixel` is the size of a screen pixel in the stroke's units.
    pub fn recognise(stroke: &[DVec2], pixel: f64) -> Option<Self> {
        let (size, length) =
            (Rect::enclosing(stroke.iter().copied()).size().length(), polyline::length(stroke));
        if stroke.len() < 2 || size < SMALLEST * pixel {
            return None;
        }
        let points: Polyline = (0..SAMPLES)
            .map(|index| polyline::point_along(stroke, length * index as f64 / (SAMPLES - 1) as f64))
            .collect();
        straight(&points).map(Self::Line).or_else(|| arrow(&points)).or_else(|| closed(&points, size))
    }

    fn outline(self) -> Polyline {
        match self {
            Self::Line(ends) | Self::Arrow(ends) => ends.into(),
            Self::Triangle(corners) => polyline::closed(corners.into()),
            Self::Rectangle(rotated) => {
                rotated.placed(polyline::closed(Rect::around(DVec2::ZERO, 1.0).corners().into()))
            }
            Self::Ellipse(rotated) => {
                rotated.placed(polyline::arc(DVec2::ZERO, DVec2::ONE, [0.0, 1.0], 0.005))
            }
        }
    }

    /// The mean distance of `points` from its outline.
    fn stray(self, points: &[DVec2]) -> f64 {
        let outline = self.outline();
        let gap = |&point: &DVec2| {
            outline
                .array_windows()
                .map(|&[a, b]| distance_to_segment(point, a, b))
                .fold(f64::INFINITY, f64::min)
        };
        points.iter().map(gap).sum::<f64>() / points.len() as f64
    }
}

fn straight(points: &[DVec2]) -> Option<[DVec2; 2]> {
    let (from, to) = (*points.first()?, *points.last()?);
    let keeps_close =
        points.iter().all(|&point| distance_to_segment(point, from, to) <= MAX_BOW * from.distance(to));
    (keeps_close && polyline::length(points) < 1.15 * from.distance(to)).then_some([from, to])
}

/// A shaft, and then a barb on each side without lifting the pen.
fn arrow(points: &[DVec2]) -> Option<Sketch> {
    let reach = |index: usize| points[index].distance(points[0]);
    let tip = (1..points.len()).find(|&index| reach(index) < reach(index - 1))? - 1;
    let [from, to] = straight(&points[..=tip])?;
    let head: Rect = Rect::enclosing(
        points[tip..]
            .iter()
            .map(|&point| (to - from).with_y(from.y - to.y).rotate(point - to) / from.distance_squared(to)),
    );
    let has_barbs = head.min.y < -0.025 && head.max.y > 0.025 && head.min.x < -0.04;
    (has_barbs && Rect { min: DVec2::new(-0.45, -0.35), max: DVec2::new(0.1, 0.35) }.encloses(head))
        .then_some(Sketch::Arrow([from, to]))
}

fn closed(points: &[DVec2], size: f64) -> Option<Sketch> {
    let ends = SAMPLES / 8;
    points[..ends]
        .iter()
        .find(|start| points[SAMPLES - ends..].iter().any(|end| start.distance(*end) < 0.18 * size))?;
    let best_of = |make: fn(RotatedRect) -> Sketch| {
        let at = |angle: f64| (make(RotatedRect::round(points, angle)).stray(points), angle);
        let (stray, angle) = (-22..23)
            .map(|step| at(f64::from(step) * PI / 90.0))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or_default();
        (stray, make(RotatedRect::round(points, if angle.abs() < UPRIGHT { 0.0 } else { angle })))
    };
    let triangle = Sketch::Triangle(largest_triangle(points));
    let fits = [best_of(Sketch::Ellipse), best_of(Sketch::Rectangle), (triangle.stray(points), triangle)];
    let (stray, sketch) = fits.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
    let (laps, breadth) = (
        polyline::length(points) / polyline::length(&sketch.outline()),
        RotatedRect::round(points, 0.0).size.element_product().sqrt(),
    );
    (stray < MAX_STRAY * breadth && (0.8..1.3).contains(&laps)).then_some(match sketch {
        Sketch::Ellipse(RotatedRect { centre, size, .. })
            if size.max_element() < 1.2 * size.min_element() =>
        {
            Sketch::Ellipse(RotatedRect { centre, size: DVec2::splat(size.element_sum() / 2.0), angle: 0.0 })
        }
        other => other,
    })
}

fn largest_triangle(points: &[DVec2]) -> [DVec2; 3] {
    let triples = (0..points.len())
        .flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [points[c], points[b], points[a]])));
    let area = |[a, b, c]: &[DVec2; 3]| (b - a).perp_dot(c - a).abs();
    triples.max_by(|a, b| area(a).total_cmp(&area(b))).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use glam::dvec2;

    use super::*;

    /// As a shaky hand would draw it, at any angle.
    fn rough(corners: &[DVec2], seed: u64) -> Polyline {
        let mut random = fastrand::Rng::with_seed(seed);
        let (turn, phase, length) =
            (DVec2::from_angle(random.f64() * 6.3), random.f64() * 6.0, polyline::length(corners));
        let at = |step: u32| {
            let along = length * f64::from(step) / 200.0;
            turn.rotate(
                polyline::point_along(corners, along)
                    + dvec2((along / 37.0 + phase).sin(), (along / 51.0).cos()) * 3.0,
            )
        };
        (0..=200).map(at).collect()
    }

    fn through(corners: &[[i32; 2]]) -> Polyline {
        corners.iter().map(|&[x, y]| dvec2(x.into(), y.into())).collect()
    }

    #[test]
    fn rough_shapes_are_told_apart() {
        let oval = |height: f64| polyline::arc(DVec2::ZERO, dvec2(100.0, height), [0.0, 1.04], 0.1);
        for seed in 0..8 {
            let seen = |corners: Polyline| Sketch::recognise(&rough(&corners, seed), 1.0).unwrap();
            assert!(matches!(seen(through(&[[0, 0], [200, 0]])), Sketch::Line(_)));
            assert!(matches!(
                seen(through(&[[0, 0], [200, 0], [170, -20], [200, 0], [170, 20]])),
                Sketch::Arrow(_)
            ));
            assert!(matches!(seen(through(&[[0, 0], [200, 0], [90, 150], [8, 12]])), Sketch::Triangle(_)));
            assert!(matches!(
                seen(through(&[[0, 0], [200, 0], [204, 120], [0, 116], [0, 10]])),
                Sketch::Rectangle(_)
            ));
            assert!(matches!(seen(oval(55.0)), Sketch::Ellipse(oval) if oval.size.x != oval.size.y));
            assert!(matches!(seen(oval(94.0)), Sketch::Ellipse(circle) if circle.size.x == circle.size.y));
        }
    }

    #[test]
    fn handwriting_is_left_alone() {
        let loops: Polyline =
            (0..200).map(f64::from).map(|t| DVec2::from_angle(t / 6.0) * 14.0 + dvec2(t, 0.0)).collect();
        let small_o = polyline::arc(DVec2::ZERO, DVec2::splat(14.0), [0.0, 1.0], 0.1);
        let c = polyline::arc(DVec2::ZERO, DVec2::splat(60.0), [0.12, 0.88], 0.1);
        let letters = [
            &[[0, 0], [40, 90], [80, 0]][..],
            &[[0, 0], [80, 0], [0, 90], [80, 90]],
            &[[0, 0], [80, 120], [0, 120], [80, 0], [0, 0]],
        ];
        for stroke in [loops, small_o, c].into_iter().chain(letters.map(through)) {
            assert_eq!(Sketch::recognise(&stroke, 1.0), None, "{stroke:?}");
        }
    }
}
