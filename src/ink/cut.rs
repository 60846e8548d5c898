//! Hit-testing and cutting strokes with a round eraser.

use std::ops::ControlFlow;

use glam::DVec2;

use super::curve::{Span, span_bounds};
use super::{Disc, InkPoint};
use crate::geometry::{Rect, closest_approach, distance_to_segment};

/// The capsule that a round tool covers between two samples.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    pub from: DVec2,
    pub to: DVec2,
    pub radius: f64,
}

impl Sweep {
    pub fn bounds(self) -> Rect {
        Rect::spanning(self.from, self.to).inflated(self.radius)
    }

    /// Returns the parameter range, within 0 to 1, over which the sweep touches the ink from `a` to `b`.
    fn overlap(self, a: Disc, b: Disc) -> Option<[f64; 2]> {
        let touched = |t: f64| {
            let radius = self.radius + a.radius + (b.radius - a.radius) * t;
            distance_to_segment(a.centre.lerp(b.centre, t), self.from, self.to) <= radius
        };
        let nearest = closest_approach([a.centre, b.centre], [self.from, self.to]);
        let within = [nearest, 0.0, 1.0].into_iter().find(|&t| touched(t))?;
        Some([0.0, 1.0].map(|end| {
            if touched(end) {
                return end;
            }
            // Both shapes are convex, so each side has one boundary, which bisection finds.
            let mut inside = within;
            let mut outside = end;
            for _ in 0..40 {
                let middle = f64::midpoint(inside, outside);
                if touched(middle) {
                    inside = middle;
                } else {
                    outside = middle;
                }
            }
            outside
        }))
    }
}

/// Reports each touched range in order, as fractional indices of the stroke's points.
fn touched_ranges(
    discs: &[Disc],
    is_curved: bool,
    sweep: Sweep,
    mut report: impl FnMut([f64; 2]) -> ControlFlow<()>,
) -> ControlFlow<()> {
    if let &[dot] = discs {
        return sweep.overlap(dot, dot).map_or(ControlFlow::Continue(()), |_| report([0.0, 0.0]));
    }
    for (index, pair) in discs.windows(2).enumerate() {
        if !span_bounds(discs, index, is_curved).intersects(sweep.bounds()) {
            continue;
        }
        let span = Span::of(discs, index, is_curved);
        let pieces = (span.max_deviation() * 16.0 / sweep.radius).sqrt().ceil().clamp(1.0, 256.0);
        let disc_at = |piece: f64| Disc {
            centre: span.at(piece / pieces),
            radius: pair[0].radius + (pair[1].radius - pair[0].radius) * piece / pieces,
        };
        for piece in (0..pieces as u32).map(f64::from) {
            if let Some(range) = sweep.overlap(disc_at(piece), disc_at(piece + 1.0)) {
                report(range.map(|t| index as f64 + (piece + t) / pieces))?;
            }
        }
    }
    ControlFlow::Continue(())
}

pub fn touches(discs: &[Disc], is_curved: bool, sweep: Sweep) -> bool {
    touched_ranges(discs, is_curved, sweep, |_| ControlFlow::Break(())).is_break()
}

/// Returns the pieces of a stroke that remain after erasing `sweep`. `discs` are `points` in the sweep's
/// coordinates. Pieces keep the stroke's own points, and gain one on the curve at each cut.
pub fn cut(points: &[InkPoint], discs: &[Disc], is_curved: bool, sweep: Sweep) -> Vec<Vec<InkPoint>> {
    let mut limits = vec![0.0];
    let _ = touched_ranges(discs, is_curved, sweep, |range| {
        limits.extend(range);
        ControlFlow::Continue(())
    });
    if limits.len() == 1 {
        return vec![points.to_vec()];
    }
    limits.push((points.len() - 1) as f64);

    let local: Vec<Disc> = points.iter().map(|point| Disc { centre: point.position, radius: 0.0 }).collect();
    let point_at = |along: f64| match (along as usize, along.fract()) {
        (index, 0.0) => points[index],
        (index, t) => InkPoint {
            position: Span::of(&local, index, is_curved).at(t),
            ..points[index].lerp(points[index + 1], t)
        },
    };
    let piece = |&[start, end]: &[f64; 2]| {
        let between = &points[start as usize + 1..end.ceil() as usize];
        [&[point_at(start)], between, &[point_at(end)]].concat()
    };
    // An earlier cut leaves an end exactly on the eraser's edge, so pieces of negligible length are
    // dropped.
    limits.as_chunks().0.iter().filter(|[start, end]| end - start > 1e-6).map(piece).collect()
}

#[cfg(test)]
mod tests {
    use glam::dvec2;

    use super::*;

    const CURVED: bool = true;
    const STRAIGHT: bool = false;

    fn line() -> (Vec<InkPoint>, Vec<Disc>) {
        let point = |x: f64| InkPoint {
            position: dvec2(x, 0.0),
            pressure: x / 100.0,
            milliseconds: x,
            tilt: DVec2::ZERO,
        };
        let points = [0.0, 20.0, 80.0, 100.0].map(point).to_vec();
        let discs = points.iter().map(|point| Disc { centre: point.position, radius: 1.0 }).collect();
        (points, discs)
    }

    #[test]
    fn a_swipe_between_samples_cuts_and_the_pieces_keep_pressure_and_time() {
        let (points, discs) = line();
        let swipe = Sweep { from: dvec2(50.0, -300.0), to: dvec2(50.0, 300.0), radius: 4.0 };
        let pieces = cut(&points, &discs, STRAIGHT, swipe);
        assert_eq!(pieces.len(), 2);
        assert_eq!((&pieces[0][..2], &pieces[1][1..]), (&points[..2], &points[2..]));
        let end = pieces[0][2];
        assert!((end.position.x - 45.0).abs() < 1e-6 && (end.pressure - 0.45).abs() < 1e-6);
        assert!((pieces[1][0].milliseconds - 55.0).abs() < 1e-6);
    }

    #[test]
    fn a_miss_changes_nothing_and_a_full_cover_leaves_nothing() {
        let (points, discs) = line();
        let along = |y: f64| Sweep { from: dvec2(-5.0, y), to: dvec2(105.0, y), radius: 4.0 };
        assert_eq!(cut(&points, &discs, CURVED, along(5.1)), [&points[..]]);
        assert!(cut(&points, &discs, CURVED, along(4.9)).is_empty());
        assert!(cut(&points[..1], &discs[..1], CURVED, along(0.0)).is_empty());
        assert!(touches(&discs, CURVED, along(4.9)) && !touches(&discs, CURVED, along(5.1)));
    }
}
