//! Predicts where the pen will be by the time its ink reaches the screen.
//!
//! A hand slows down before a corner and presses less before it lifts. The prediction shrinks to nothing
//! on those signs, and on a curve, so that it seldom leaves the line that is really drawn.

use super::InkPoint;

/// How far ahead the prediction looks, in milliseconds, and the furthest that it reaches, in pixels.
const HORIZON_MS: f64 = 8.0;
const MAX_PIXELS: f64 = 8.0;
/// Speed is measured over at least this long, since time stamps and a mouse's positions are whole numbers.
const SPAN_MS: f64 = 10.0;
/// Samples that are older than this say nothing about the present motion.
const MAX_AGE_MS: f64 = 60.0;
/// There is no prediction if the path turns by this many radians from one span to the next.
const MAX_TURN: f64 = 0.6;
/// A pen that has kept less than this part of its pressure over one span is being lifted.
const LIFTING_PRESSURE: f64 = 0.85;

/// Returns a point a little ahead of the last of `samples`, if the pen is moving steadily. A screen pixel
/// measures `pixel` in their units.
pub fn predict(samples: &[InkPoint], pixel: f64) -> Option<InkPoint> {
    let last = *samples.last()?;
    let recent =
        samples.iter().rev().take_while(|sample| last.milliseconds - sample.milliseconds <= MAX_AGE_MS);
    let span_before = |end: InkPoint| {
        recent.clone().find(|sample| end.milliseconds - sample.milliseconds >= SPAN_MS).copied()
    };
    let middle = span_before(last)?;
    let first = span_before(middle)?;
    if last.pressure < middle.pressure * LIFTING_PRESSURE {
        return None;
    }
    let velocity =
        |from: InkPoint, to: InkPoint| (to.position - from.position) / (to.milliseconds - from.milliseconds);
    let earlier = velocity(first, middle);
    let later = velocity(middle, last);
    let direction = later.try_normalize()?;
    // The pen is expected to go on braking as hard as it has been, but never to speed up.
    let speed = later.length() - 1.5 * (earlier.length() - later.length()).max(0.0);
    let straightness = 1.0 - earlier.try_normalize()?.angle_to(direction).abs() / MAX_TURN;
    let distance = (speed * HORIZON_MS).min(MAX_PIXELS * pixel) * straightness;
    (speed > 0.0 && distance > pixel / 2.0)
        .then(|| InkPoint { position: last.position + direction * distance, ..last })
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use glam::{DVec2, dvec2};

    use super::*;
    use crate::geometry::distance_to_segment;

    /// Samples `milliseconds` of a path at 240 Hz. The path takes the fraction of that time that has passed.
    fn sampled(milliseconds: f64, path: impl Fn(f64) -> DVec2) -> Vec<InkPoint> {
        let count = (milliseconds * 0.24).round();
        let sample = |index: u32| {
            let t = f64::from(index) / count;
            InkPoint {
                position: path(t),
                pressure: 0.6,
                milliseconds: (t * milliseconds).round(),
                tilt: DVec2::ZERO,
            }
        };
        (0..=count as u32).map(sample).collect()
    }

    /// This is the minimum-jerk profile, which is how a hand moves from one rest to the next.
    fn by_hand(t: f64) -> f64 {
        let t = t.clamp(0.0, 1.0);
        t.powi(3) * (10.0 - 15.0 * t + 6.0 * t * t)
    }

    /// Returns how far any prediction strays from the path that the pen went on to take.
    fn overshoot(samples: &[InkPoint]) -> f64 {
        let stray = |tip: InkPoint| {
            let segments = samples.windows(2);
            segments
                .map(|pair| distance_to_segment(tip.position, pair[0].position, pair[1].position))
                .fold(f64::MAX, f64::min)
        };
        let tips: Vec<_> = (1..=samples.len()).filter_map(|count| predict(&samples[..count], 1.0)).collect();
        assert!(!tips.is_empty());
        tips.into_iter().map(stray).fold(0.0, f64::max)
    }

    #[test]
    fn a_steady_line_is_continued_by_a_short_tip() {
        for (speed, lead) in [(0.5, 4.0), (5.0, MAX_PIXELS)] {
            let line = sampled(100.0, |t| dvec2(100.0 * speed * t, 0.0));
            let tip = predict(&line, 1.0).unwrap().position;
            assert!(tip.distance(dvec2(100.0 * speed + lead, 0.0)) < 0.5, "{tip}");
        }
    }

    #[test]
    fn corners_stops_and_loops_are_not_overshot_by_more_than_a_pixel_or_two() {
        for (size, milliseconds) in [(20.0, 200.0), (60.0, 300.0), (400.0, 600.0)] {
            let corner = |t: f64| dvec2(by_hand(2.0 * t), by_hand(2.0 * t - 1.0)) * size;
            let reversal = |t: f64| dvec2(by_hand(2.0 * t) - by_hand(2.0 * t - 1.0), 0.2 * t) * size;
            let circle = |t: f64| DVec2::from_angle(TAU * by_hand(t)) * size / 2.0;
            for path in [&corner as &dyn Fn(f64) -> DVec2, &reversal, &circle] {
                let overshoot = overshoot(&sampled(milliseconds, path));
                assert!(overshoot < 2.0, "{overshoot} pixels at size {size}");
            }
        }
    }

    #[test]
    fn a_pen_that_is_being_lifted_gets_no_tip() {
        let mut flick = sampled(100.0, |t| dvec2(100.0 * t, 0.0));
        for (sample, pressure) in flick.iter_mut().rev().zip([0.2, 0.4, 0.5]) {
            sample.pressure = pressure;
        }
        assert_eq!(predict(&flick, 1.0), None);
    }
}
