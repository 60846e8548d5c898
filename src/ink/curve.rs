//! The curve that runs through a stroke's points.

use glam::DVec2;

use super::Disc;
use crate::geometry::{Rect, distance_to_segment};

/// The cosine of the sharpest turn that is rounded. A sharper one is a corner, and stays one.
const CORNER: f64 = 0.3;

/// The cubic Bézier curve from one point to the next.
#[derive(Clone, Copy, Debug)]
pub struct Span(pub [DVec2; 4]);

impl Span {
    /// The span that begins at `discs[index]`. It depends on one point before it and two after.
    pub fn of(discs: &[Disc], index: usize, curved: bool) -> Self {
        let (from, to) = (discs[index].centre, discs[index + 1].centre);
        let neighbour = |index: usize| discs.get(index).filter(|_| curved).map(|disc| disc.centre);
        let leaving = handle(neighbour(index.wrapping_sub(1)), from, to);
        let arriving = handle(neighbour(index + 2), to, from);
        Self([from, from + leaving, to + arriving, to])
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

    /// The furthest that the curve can stray from its chord.
    pub fn bulge(self) -> f64 {
        let [a, b, c, d] = self.0;
        0.75 * distance_to_segment(b, a, d).max(distance_to_segment(c, a, d))
    }
}

/// The offset from `at` to its control point on the way to `next`.
fn handle(before: Option<DVec2>, at: DVec2, next: DVec2) -> DVec2 {
    let ahead = next - at;
    let Some(behind) = before.map(|before| at - before) else {
        return ahead / 3.0;
    };
    let (back, forth) = (behind.length(), ahead.length());
    if behind.dot(ahead) <= CORNER * back * forth {
        return ahead / 3.0;
    }
    // Centripetal weights, and a handle no longer than its short neighbour, keep uneven spacing
    // from bowing a long straight span.
    let direction = behind / back * forth.sqrt() + ahead / forth * back.sqrt();
    direction.normalize_or_zero() * (forth / 3.0).min(back)
}

/// A rectangle that holds all the ink from `discs[index]` to the next disc, if there is one.
pub fn span_bounds(discs: &[Disc], index: usize, curved: bool) -> Rect {
    let from = discs[index];
    match discs.get(index + 1) {
        None => Rect::around(from.centre, from.radius),
        Some(to) if curved => {
            Rect::enclosing(Span::of(discs, index, true).0).inflated(from.radius.max(to.radius))
        }
        Some(to) => Rect::spanning(from.centre, to.centre).inflated(from.radius.max(to.radius)),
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
        assert!((Span::of(&ring, 5, true).at(0.5).length() - 100.0).abs() < 0.1);
    }

    #[test]
    fn corners_and_repeated_points_stay_straight() {
        let corner = discs([dvec2(0.0, 0.0), dvec2(50.0, 0.0), dvec2(50.0, 50.0), dvec2(50.0, 50.0)]);
        for index in 0..3 {
            assert!(Span::of(&corner, index, true).bulge() < 1e-12);
        }
    }
}
