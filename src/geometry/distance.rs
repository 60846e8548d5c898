//! Distances between points and segments, and the point-in-polygon test.

use glam::DVec2;

/// Returns the parameter, from 0 to 1, at which the segment from `a` to `b` is nearest to `point`.
fn nearest_parameter(point: DVec2, a: DVec2, b: DVec2) -> f64 {
    let length_squared = a.distance_squared(b);
    if length_squared == 0.0 { 0.0 } else { ((point - a).dot(b - a) / length_squared).clamp(0.0, 1.0) }
}

pub fn distance_to_segment(point: DVec2, a: DVec2, b: DVec2) -> f64 {
    (point - a).distance((b - a) * nearest_parameter(point, a, b))
}

/// Returns the parameter, from 0 to 1, at which the segment from `a` to `b` is nearest to the segment from
/// `c` to `d`.
pub fn closest_approach([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> f64 {
    let crossing = (c - a).perp_dot(d - c) / (b - a).perp_dot(d - c);
    let crossing = if (0.0..=1.0).contains(&crossing) { crossing } else { 0.0 };
    let distance_at = |t: f64| distance_to_segment(a.lerp(b, t), c, d);
    [1.0, crossing, nearest_parameter(c, a, b), nearest_parameter(d, a, b)]
        .into_iter()
        .fold(0.0, |best, t| if distance_at(t) < distance_at(best) { t } else { best })
}

/// Returns whether `polygon` contains `point` by the non-zero winding rule. The polygon is closed
/// implicitly.
pub fn polygon_contains(polygon: &[DVec2], point: DVec2) -> bool {
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let winding: i32 = edges
        .filter(|(a, b)| (a.y <= point.y) != (b.y <= point.y))
        .map(|(&a, &b)| match (b.y > a.y, (b - a).perp_dot(point - a) > 0.0) {
            (true, true) => 1,
            (false, false) => -1,
            _ => 0,
        })
        .sum();
    winding != 0
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::dvec2;

    #[test]
    fn segments_are_closest_where_they_cross_or_at_an_end() {
        let horizontal = [dvec2(0.0, 0.0), dvec2(10.0, 0.0)];
        assert_eq!(closest_approach(horizontal, [dvec2(3.0, -1.0), dvec2(3.0, 1.0)]), 0.3);
        assert_eq!(closest_approach(horizontal, [dvec2(7.0, 2.0), dvec2(9.0, 8.0)]), 0.7);
        assert_eq!(closest_approach(horizontal, [dvec2(15.0, 1.0), dvec2(15.0, 1.0)]), 1.0);
    }

    #[test]
    fn a_loop_drawn_twice_still_contains_its_centre() {
        let square = [dvec2(0.0, 0.0), dvec2(4.0, 0.0), dvec2(4.0, 4.0), dvec2(0.0, 4.0)];
        assert!(polygon_contains(&[square, square].concat(), dvec2(2.0, 2.0)));
        assert!(!polygon_contains(&square, dvec2(5.0, 2.0)));
        assert!(!polygon_contains(&square, dvec2(-1.0, 2.0)));
    }
}
