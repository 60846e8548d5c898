//! Makes a clean line look hand-drawn.
//!
//! Each side is a stroke of its own, which misses its corners a little and bows on the way. Its wobble is laid out
//! in fractions of its length, so resizing a shape stretches the wobble and does not change it.

use std::f64::consts::{PI, TAU};

use glam::DVec2;

use crate::geometry::{Polyline, polyline};

/// A straight stretch is divided so that a stroke has at least this many segments.
const SEGMENTS: f64 = 24.0;
/// A short stroke wobbles by little more than its length divided by this.
const LENGTH_PER_WOBBLE: f64 = 40.0;
/// The share of the wobble by which one pass differs from another.
const PASS_VARIATION: f64 = 0.45;
/// A line has a corner where the cosine of its turn is below the first, or below the second between long segments.
const SHARP_TURN: f64 = 0.5;
const GENTLE_TURN: f64 = 0.94;
const LONG_SEGMENT: f64 = 12.0;
/// A stroke all the way round goes on past its start by this share of its length.
const OVERLAP: f64 = 0.06;

/// Returns strokes that are within `wobble` of `line`. The same `seed` gives the same strokes, so tiles agree.
/// Each `pass` over a line has nearly the same course.
pub fn roughen(line: &[DVec2], wobble: f64, seed: u64, pass: u64) -> Vec<Polyline> {
    let [mut shared, mut own] = [seed, !seed ^ pass].map(fastrand::Rng::with_seed);
    let direction = |random: &mut fastrand::Rng| DVec2::from_angle(random.f64() * TAU);
    let mut random = || direction(&mut shared).lerp(direction(&mut own), PASS_VARIATION);
    let corners: Vec<usize> =
        (1..line.len().saturating_sub(1)).filter(|&index| is_corner(&line[index - 1..=index + 1])).collect();
    if corners.is_empty() && line.len() > 3 && line.first() == line.last() {
        let length = polyline::length(line);
        let twice = [line, &line[1..]].concat();
        return vec![stroke(&twice, length * (1.0 + OVERLAP), 5, wobble, &mut random)];
    }
    let edges: Vec<usize> = [0].into_iter().chain(corners).chain([line.len() - 1]).collect();
    let sides = edges.array_windows().map(|&[start, end]| &line[start..=end]);
    sides.map(|side| stroke(side, polyline::length(side), 2, wobble, &mut random)).collect()
}

fn is_corner(points: &[DVec2]) -> bool {
    let [before, after] = [points[1] - points[0], points[2] - points[1]];
    let is_long = before.length().min(after.length()) > LONG_SEGMENT;
    let turn =
        before.try_normalize().zip(after.try_normalize()).map_or(1.0, |(before, after)| before.dot(after));
    turn < if is_long { GENTLE_TURN } else { SHARP_TURN }
}

/// Returns the first `length` of `line`, displaced by a curve through random offsets at its ends and at the ends
/// of `bows` equal parts.
fn stroke(
    line: &[DVec2],
    length: f64,
    bows: usize,
    wobble: f64,
    random: &mut impl FnMut() -> DVec2,
) -> Polyline {
    let reach = wobble.min(length / LENGTH_PER_WOBBLE + wobble / 4.0);
    let offsets: Vec<DVec2> = (0..=bows).map(|_| random() * reach).collect();
    let offset_at = |distance: f64| {
        let place = distance / length.max(f64::MIN_POSITIVE) * bows as f64;
        let index = (place as usize).min(bows - 1);
        offsets[index].lerp(offsets[index + 1], (1.0 - ((place - index as f64) * PI).cos()) / 2.0)
    };
    let mut travelled = 0.0;
    let mut rough = vec![line[0] + offsets[0]];
    for &[from, to] in line.array_windows() {
        let used = from.distance(to).min(length - travelled);
        let parts = (used / length * SEGMENTS).ceil();
        let distances = (1..=parts as u32).map(|part| used * f64::from(part) / parts);
        rough.extend(
            distances.map(|distance| from.move_towards(to, distance) + offset_at(travelled + distance)),
        );
        travelled += used;
    }
    rough
}

#[cfg(test)]
mod tests {
    use glam::dvec2;

    use super::*;
    use crate::geometry::Rect;

    #[test]
    fn resizing_a_shape_stretches_its_wobble_and_does_not_change_it() {
        let offsets = |size: DVec2| {
            let outline = polyline::closed(Rect::at(DVec2::ZERO, size).corners().into());
            let sides = roughen(&outline, 3.0, 7, 0).into_iter().zip(outline.array_windows());
            let offsets = sides.flat_map(|(side, &[from, to])| {
                [0, 12, 24].map(|index| side[index] - from.lerp(to, index as f64 / SEGMENTS))
            });
            Vec::from_iter(offsets)
        };
        let [small, large] = [dvec2(160.0, 90.0), dvec2(417.0, 233.0)].map(offsets);
        assert_eq!(small.len(), 12);
        assert!(
            small
                .iter()
                .zip(large)
                .all(|(small, large)| small.abs_diff_eq(large, 1e-9) && small.length() <= 3.0 + 1e-9)
        );
        assert!(small.iter().any(|offset| offset.length() > 1.5));
    }
}
