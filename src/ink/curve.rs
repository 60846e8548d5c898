//! The curve that runs through a stroke's points.

use glam::DVec2;

use super::Disc;
use crate::geometry::{Rect, distance_to_segment};

/// The cosine of the sharpest turn that is rounded. A sharper turn is kept as a corner.
const CORNER_COSINE: f64 = 0.3;

/// The cubic Bézier curve from one point to the next.
#[derive(Clone, Copy, Debug)]
pub struct Span(pub [DVec2; 4]);

impl Span {
    /// Returns the span that begins at `discs[index]`. A curved span depends on one point before it and two
    /// after.
    pub fn of(discs: &[Disc], index: usize, is_curved: bool) -> Self {
        if is_curved {
            Self::curved(discs, index)
        } else {
            Self::through(None, discs[index].centre, discs[index + 1].centre, None)
        }
    }

    pub fn curved(discs: &[Disc], index: usize) -> Self {
        let neighbour = |index: usize| discs.get(index).map(|disc| disc.centre);
        Self::through(
            neighbour(index.wrapping_sub(1)),
            discs[index].centre,
            discs[index + 1].centre,
            neighbour(index + 2),
        )
    }

    fn through(before: Option<DVec2>, from: DVec2, to: DVec2, after: Option<DVec2>) -> Self {
        Self([from, from + handle(before, from, to), to + handle(after, to, from), to])
    }

    pub fn at(self, t: f64) -> DVec2 {
        self.split(t).1.0[0]
    }

    pub fn split(self, t: f64) -> (Self, Self) {
        let [a, b, c, d] = self.0;
        let mix = |from: DVec2, to: DVec2| from + (to - from) * t;
        let (ab, bc, cd) = (mix(a, b), mix(b, c), mix(c, d));
        let (abc, bcd) = (mix(ab, bc), mix(bc, cd));
        let middle = mix(abc, bcd);
        (Self([a, ab, abc, middle]), Self([middle, bcd, cd, d]))
    }

    /// Returns an upper bound on the curve's distance from its chord.
    pub fn max_deviation(self) -> f64 {
        let [a, b, c, d] = self.0;
        0.75 * distance_to_segment(b, a, d).max(distance_to_segment(c, a, d))
    }
}

/// Returns the offset from `at` to its control point in the direction of `next`.
fn handle(before: Option<DVec2>, at: DVec2, next: DVec2) -> DVec2 {
    let ahead = next - at;
    let Some(behind) = before.map(|before| at - before) else {
        return ahead / 3.0;
    };
    let behind_length = behind.length();
    let ahead_length = ahead.length();
    if behind.dot(ahead) <= CORNER_COSINE * behind_length * ahead_length {
        return ahead / 3.0;
    }
    // Centripetal weights, and a handle no longer than the previous span, stop uneven spacing from bending
    // a long straight span.
    let direction =
        behind / behind_length * ahead_length.sqrt() + ahead / ahead_length * behind_length.sqrt();
    direction.normalize_or_zero() * (ahead_length / 3.0).min(behind_length)
}

/// Returns the bounds of the ink from `discs[index]` to the next disc, or of that disc alone if it is the
/// last.
pub fn span_bounds(discs: &[Disc], index: usize, is_curved: bool) -> Rect {
    let from = discs[index];
    match discs.get(index + 1) {
        None => Rect::around(from.centre, from.radius),
        Some(to) if is_curved => {
            Rect::enclosing(Span::curved(discs, index).0).inflated(from.radius.max(to.radius))
        }
        Some(to) => Rect::spanning(from.centre, to.centre).inflated(from.radius.max(to.radius)),
    }
}

/// Returns whether `is_covered` holds for rectangles that enclose all of a stroke's ink. A rectangle for
/// which it fails is tried again in smaller parts, down to about `min_size`.
pub fn is_enclosed(
    discs: &[Disc],
    is_curved: bool,
    min_size: f64,
    is_covered: &impl Fn(Rect) -> bool,
) -> bool {
    fn holds(span: Span, radius: f64, min_size: f64, is_covered: &impl Fn(Rect) -> bool) -> bool {
        let hull = Rect::enclosing(span.0);
        is_covered(hull.inflated(radius))
            || (hull.size().max_element() > min_size
                && <[Span; 2]>::from(span.split(0.5))
                    .into_iter()
                    .all(|half| holds(half, radius, min_size, is_covered)))
    }
    match discs {
        [dot] => is_covered(Rect::around(dot.centre, dot.radius)),
        _ => discs.windows(2).enumerate().all(|(index, pair)| {
            holds(Span::of(discs, index, is_curved), pair[0].radius.max(pair[1].radius), min_size, is_covered)
        }),
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec2;

    use super::*;

    fn discs(centres: impl IntoIterator<Item = DVec2>) -> Vec<Disc> {
        centres.into_iter().map(|centre| Disc { centre, radius: 1.0 }).collect()
    }

    #[test]
    fn a_circle_of_few_points_is_round_between_them() {
        let ring = discs((0..12).map(|step| DVec2::from_angle(f64::from(step) * 0.5) * 100.0));
        assert!((Span::curved(&ring, 5).at(0.5).length() - 100.0).abs() < 0.1);
    }

    #[test]
    fn corners_and_repeated_points_stay_straight() {
        let corner = discs([dvec2(0.0, 0.0), dvec2(50.0, 0.0), dvec2(50.0, 50.0), dvec2(50.0, 50.0)]);
        for index in 0..3 {
            assert!(Span::curved(&corner, index).max_deviation() < 1e-12);
        }
    }
}
