//! Shape recognition: finds the line, arrow, triangle, rectangle or ellipse that a rough stroke resembles.

use std::f64::consts::PI;

use glam::DVec2;

use crate::geometry::{Polyline, Rect, distance_to_segment, polyline};

const SAMPLES: usize = 64;
/// The minimum size of a shape, in screen pixels. Anything smaller is treated as handwriting.
const MIN_SIZE: f64 = 56.0;
/// The maximum deviation of a line, and the maximum mean error of a closed shape, as fractions of its size.
const MAX_LINE_DEVIATION: f64 = 0.06;
const MAX_MEAN_ERROR: f64 = 0.04;
/// A shape that is rotated by less than this angle is made upright.
const SNAP_ANGLE: f64 = 9f64.to_radians();

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sketch {
    Line([DVec2; 2]),
    Arrow([DVec2; 2]),
    Triangle([DVec2; 3]),
    Rectangle(RotatedRect),
    Ellipse(RotatedRect),
}

/// A rectangle that is rotated about its centre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RotatedRect {
    pub centre: DVec2,
    pub size: DVec2,
    pub angle: f64,
}

impl RotatedRect {
    fn enclosing(points: &[DVec2], angle: f64) -> Self {
        let rotation = DVec2::from_angle(angle);
        let upright = Rect::enclosing(points.iter().map(|&point| rotation.with_y(-rotation.y).rotate(point)));
        Self { centre: rotation.rotate(upright.centre()), size: upright.size(), angle }
    }

    fn transform(self, line: Polyline) -> Polyline {
        line.into_iter()
            .map(|point| self.centre + DVec2::from_angle(self.angle).rotate(point * self.size / 2.0))
            .collect()
    }
}

impl Sketch {
    /// Returns the shape that `stroke` resembles, if any. `pixel` is the size of a screen pixel in the
    /// stroke's units.
    pub fn recognise(stroke: &[DVec2], pixel: f64) -> Option<Self> {
        let size = Rect::enclosing(stroke.iter().copied()).size().length();
        let length = polyline::length(stroke);
        if stroke.len() < 2 || size < MIN_SIZE * pixel {
            return None;
        }
        let points: Polyline = (0..SAMPLES)
            .map(|index| polyline::point_along(stroke, length * index as f64 / (SAMPLES - 1) as f64))
            .collect();
        fit_line(&points)
            .map(Self::Line)
            .or_else(|| fit_arrow(&points))
            .or_else(|| fit_closed_shape(&points, size))
    }

    fn outline(self) -> Polyline {
        match self {
            Self::Line(ends) | Self::Arrow(ends) => ends.into(),
            Self::Triangle(corners) => polyline::closed(corners.into()),
            Self::Rectangle(rotated) => {
                rotated.transform(polyline::closed(Rect::around(DVec2::ZERO, 1.0).corners().into()))
            }
            Self::Ellipse(rotated) => {
                rotated.transform(polyline::arc(DVec2::ZERO, DVec2::ONE, [0.0, 1.0], 0.005))
            }
        }
    }

    /// Returns the mean distance of `points` from the shape's outline.
    fn mean_error(self, points: &[DVec2]) -> f64 {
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

fn fit_line(points: &[DVec2]) -> Option<[DVec2; 2]> {
    let (from, to) = (*points.first()?, *points.last()?);
    let is_near_chord = points
        .iter()
        .all(|&point| distance_to_segment(point, from, to) <= MAX_LINE_DEVIATION * from.distance(to));
    (is_near_chord && polyline::length(points) < 1.15 * from.distance(to)).then_some([from, to])
}

/// Recognises an arrow drawn in one stroke: a shaft and then a barb on each side.
fn fit_arrow(points: &[DVec2]) -> Option<Sketch> {
    let distance_from_start = |index: usize| points[index].distance(points[0]);
    let tip =
        (1..points.len()).find(|&index| distance_from_start(index) < distance_from_start(index - 1))? - 1;
    let [from, to] = fit_line(&points[..=tip])?;
    let head: Rect = Rect::enclosing(
        points[tip..]
            .iter()
            .map(|&point| (to - from).with_y(from.y - to.y).rotate(point - to) / from.distance_squared(to)),
    );
    let has_barbs = head.min.y < -0.025 && head.max.y > 0.025 && head.min.x < -0.04;
    (has_barbs && Rect { min: DVec2::new(-0.45, -0.35), max: DVec2::new(0.1, 0.35) }.encloses(head))
        .then_some(Sketch::Arrow([from, to]))
}

fn fit_closed_shape(points: &[DVec2], size: f64) -> Option<Sketch> {
    let ends = SAMPLES / 8;
    points[..ends]
        .iter()
        .find(|start| points[SAMPLES - ends..].iter().any(|end| start.distance(*end) < 0.18 * size))?;
    let best_of = |make: fn(RotatedRect) -> Sketch| {
        let at = |angle: f64| (make(RotatedRect::enclosing(points, angle)).mean_error(points), angle);
        let (mean_error, angle) = (-22..23)
            .map(|step| at(f64::from(step) * PI / 90.0))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or_default();
        (mean_error, make(RotatedRect::enclosing(points, if angle.abs() < SNAP_ANGLE { 0.0 } else { angle })))
    };
    let triangle = Sketch::Triangle(largest_triangle(points));
    let fits =
        [best_of(Sketch::Ellipse), best_of(Sketch::Rectangle), (triangle.mean_error(points), triangle)];
    let (mean_error, sketch) = fits.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
    let laps = polyline::length(points) / polyline::length(&sketch.outline());
    let breadth = RotatedRect::enclosing(points, 0.0).size.element_product().sqrt();
    (mean_error < MAX_MEAN_ERROR * breadth && (0.8..1.3).contains(&laps)).then_some(match sketch {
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
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    /// Returns the path through `corners`, rotated by `angle`, with a hand tremor that starts at `phase`.
    fn rough(corners: &[DVec2], angle: f64, phase: f64) -> Polyline {
        let rotation = DVec2::from_angle(angle);
        let length = polyline::length(corners);
        let at = |step: u32| {
            let along = length * f64::from(step) / 200.0;
            rotation.rotate(
                polyline::point_along(corners, along)
                    + dvec2((along / 37.0 + phase).sin(), (along / 51.0).cos()) * 3.0,
            )
        };
        (0..=200).map(at).collect()
    }

    fn through(corners: &[[i32; 2]]) -> Polyline {
        corners.iter().map(|&[x, y]| dvec2(x.into(), y.into())).collect()
    }

    fn assert_rough_shapes_are_recognised(angle: f64, phase: f64) {
        let oval = |height: f64| polyline::arc(DVec2::ZERO, dvec2(100.0, height), [0.0, 1.04], 0.1);
        let recognise = |corners: Polyline| Sketch::recognise(&rough(&corners, angle, phase), 1.0).unwrap();
        assert!(matches!(recognise(through(&[[0, 0], [200, 0]])), Sketch::Line(_)));
        let arrow = through(&[[0, 0], [200, 0], [170, -20], [200, 0], [170, 20]]);
        assert!(matches!(recognise(arrow), Sketch::Arrow(_)));
        let triangle = through(&[[0, 0], [200, 0], [90, 150], [8, 12]]);
        assert!(matches!(recognise(triangle), Sketch::Triangle(_)));
        let rectangle = through(&[[0, 0], [200, 0], [204, 120], [0, 116], [0, 10]]);
        assert!(matches!(recognise(rectangle), Sketch::Rectangle(_)));
        assert!(matches!(recognise(oval(55.0)), Sketch::Ellipse(oval) if oval.size.x != oval.size.y));
        assert!(matches!(recognise(oval(94.0)), Sketch::Ellipse(circle) if circle.size.x == circle.size.y));
    }

    proptest! {
        #![proptest_config(seeded(8))]

        #[test]
        fn rough_shapes_are_told_apart(angle in 0.0..6.3, phase in 0.0..6.0) {
            assert_rough_shapes_are_recognised(angle, phase);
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
