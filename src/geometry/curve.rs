//! The segments and circular arcs that a construction is made of.

use std::f64::consts::{PI, TAU};

use glam::DVec2;

use super::Polyline;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Curve {
    Segment([DVec2; 2]),
    /// Its angles are in radians, and `sweep` is positive.
    Arc {
        centre: DVec2,
        radius: f64,
        start: f64,
        sweep: f64,
    },
}

/// Returns the same direction as `angle`, from minus half a turn to half a turn.
pub fn wrapped_angle(angle: f64) -> f64 {
    (angle + PI).rem_euclid(TAU) - PI
}

impl Curve {
    pub fn circle(centre: DVec2, radius: f64) -> Self {
        Self::Arc { centre, radius, start: 0.0, sweep: TAU }
    }

    /// Returns the segment or the arc that `points` run along, if none is further from it than `tolerance`.
    pub fn through(points: &[DVec2], tolerance: f64) -> Option<Self> {
        let &[first, .., last] = points else { return None };
        let fits = |curve: &Self| points.iter().all(|&point| curve.distance_to(point) <= tolerance);
        let arc = || {
            let [b, c] = [1, 2].map(|thirds| points[points.len() * thirds / 3] - first);
            let centre =
                first + (b * c.length_squared() - c * b.length_squared()).perp() / (2.0 * b.perp_dot(c));
            let turn: f64 =
                points.array_windows().map(|[from, to]| (from - centre).angle_to(to - centre)).sum();
            let start = (if turn > 0.0 { first } else { last } - centre).to_angle();
            Some(Self::Arc { centre, radius: centre.distance(first), start, sweep: turn.abs().min(TAU) })
        };
        // Any three points lie on some circle.
        Some(Self::Segment([first, last]))
            .filter(fits)
            .or_else(|| arc().filter(|arc| points.len() > 4 && fits(arc)))
    }

    pub fn length(self) -> f64 {
        match self {
            Self::Segment([from, to]) => from.distance(to),
            Self::Arc { radius, sweep, .. } => radius * sweep,
        }
    }

    /// Returns the point that is `distance` along it, which may be past either end.
    pub fn point_at(self, distance: f64) -> DVec2 {
        match self {
            Self::Segment([from, to]) => from + (to - from).normalize_or_zero() * distance,
            Self::Arc { centre, radius, start, .. } => {
                centre + DVec2::from_angle(start + distance / radius.max(f64::MIN_POSITIVE)) * radius
            }
        }
    }

    /// Returns how far along it `point` is, which may be past either end.
    pub fn distance_along(self, point: DVec2) -> f64 {
        match self {
            Self::Segment([from, to]) => (point - from).dot((to - from).normalize_or_zero()),
            Self::Arc { centre, radius, start, sweep } => {
                radius * (sweep / 2.0 + wrapped_angle((point - centre).to_angle() - start - sweep / 2.0))
            }
        }
    }

    pub fn distance_to(self, point: DVec2) -> f64 {
        self.point_at(self.distance_along(point).max(0.0).min(self.length())).distance(point)
    }

    /// Returns the part between two distances along it, to within `tolerance`.
    pub fn between(self, distances: [f64; 2], tolerance: f64) -> Polyline {
        let count = match self {
            Self::Segment(_) => 1,
            Self::Arc { radius, .. } => (((distances[1] - distances[0]).abs()
                / (8.0 * radius * tolerance).sqrt()) as usize)
                .clamp(8, 2000),
        };
        (0..=count)
            .map(|step| {
                self.point_at(distances[0] + (distances[1] - distances[0]) * step as f64 / count as f64)
            })
            .collect()
    }

    /// Returns its ends, and the middle of a segment or the centre of an arc.
    pub fn landmarks(self) -> Vec<DVec2> {
        match self {
            Self::Segment([from, to]) => vec![from, to, from.midpoint(to)],
            Self::Arc { centre, sweep, .. } if sweep > TAU - 1e-3 => vec![centre],
            Self::Arc { centre, .. } => vec![self.point_at(0.0), self.point_at(self.length()), centre],
        }
    }

    /// Returns the points where the two cross or touch, to within `tolerance`.
    pub fn intersections(self, other: Self, tolerance: f64) -> Vec<DVec2> {
        let either_side = |foot: DVec2, direction: DVec2, squared: f64| {
            [1.0, -1.0].map(|side| foot + direction * side * squared.max(0.0).sqrt()).to_vec()
        };
        let mut points = match (self, other) {
            (Self::Segment([a, b]), Self::Segment([c, d])) => {
                vec![a + (b - a) * (c - a).perp_dot(d - c) / (b - a).perp_dot(d - c)]
            }
            (line @ Self::Segment([from, to]), Self::Arc { centre, radius, .. })
            | (Self::Arc { centre, radius, .. }, line @ Self::Segment([from, to])) => {
                let foot = line.point_at(line.distance_along(centre));
                either_side(foot, (to - from).normalize(), radius * radius - foot.distance_squared(centre))
            }
            (
                Self::Arc { centre, radius, .. },
                Self::Arc { centre: other_centre, radius: other_radius, .. },
            ) => {
                let (direction, apart) = (other_centre - centre).normalize_and_length();
                let along = (radius * radius - other_radius * other_radius + apart * apart) / (2.0 * apart);
                if apart > tolerance {
                    either_side(centre + direction * along, direction.perp(), radius * radius - along * along)
                } else {
                    Vec::new()
                }
            }
        };
        points.retain(|&point| {
            point.is_finite() && self.distance_to(point) <= tolerance && other.distance_to(point) <= tolerance
        });
        points
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec2;

    use super::*;

    #[test]
    fn arcs_and_segments_are_recognised_from_their_points_in_either_direction() {
        let circle = Curve::circle(dvec2(30.0, -20.0), 50.0);
        for distances in [[10.0, 90.0], [90.0, 10.0], [0.0, circle.length()]] {
            let points = circle.between(distances, 0.01);
            let arc = Curve::through(&points, 1e-6).unwrap();
            assert!(arc.landmarks().last().unwrap().abs_diff_eq(dvec2(30.0, -20.0), 1e-6));
            assert!((arc.length() - (distances[1] - distances[0]).abs()).abs() < 1e-6);
        }
        let wavy = Vec::from_iter((0..20).map(|x| dvec2(x.into(), f64::from(x).sin())));
        assert_eq!(Curve::through(&wavy, 0.01), None);
        assert_eq!(Curve::through(&wavy[..2], 0.01), Some(Curve::Segment([wavy[0], wavy[1]])));
    }

    #[test]
    fn curves_cross_only_within_their_ends() {
        let upper = Curve::Arc { centre: DVec2::ZERO, radius: 5.0, start: 0.0, sweep: PI };
        let rounded = |a: Curve, b: Curve| {
            Vec::from_iter(a.intersections(b, 1e-9).iter().map(|point| (point * 1e6).round() / 1e6))
        };
        assert_eq!(rounded(upper, Curve::circle(dvec2(6.0, 0.0), 5.0)), [dvec2(3.0, 4.0)]);
        let level = Curve::Segment([dvec2(0.0, 3.0), dvec2(9.0, 3.0)]);
        assert_eq!(rounded(level, upper), [dvec2(4.0, 3.0)]);
        assert_eq!(rounded(level, Curve::Segment([dvec2(2.0, 0.0), dvec2(2.0, 9.0)])), [dvec2(2.0, 3.0)]);
        assert!(rounded(level, level).is_empty() && rounded(upper, upper).is_empty());
    }
}
