//! Takes the stair-steps and tremor out of raw samples.
//!
//! Each point moves onto a parabola fitted to its neighbours on both sides, so the line does not lag
//! and curves keep their size. The neighbourhood shrinks where the path turns and towards both ends,
//! which keeps corners, small loops and the places where the pen landed and lifted.

use std::ops::RangeInclusive;

use glam::{DMat3, DVec2, DVec3, dvec3};

use super::InkPoint;

/// Lengths in screen pixels. A sample nearer than this to the last adds pressure but no point.
const SHORTEST_MOVE: f64 = 0.3;
/// At full strength, the path looked at on each side of a point, and the furthest that it may move.
const REACH: f64 = 20.0;
const FURTHEST_NUDGE: f64 = 2.4;
/// Sparse samples widen the reach, up to this.
const WIDEST_REACH: f64 = 48.0;
const PRESSURE_REACH: f64 = 5.0;
/// Turns, in radians, between which a bend goes from being noise to being meant.
const NOISE_TURN: f64 = 0.3;
const MEANT_TURN: f64 = 1.2;
/// The mouse speed, in pixels a millisecond, that draws the nominal width.
const ORDINARY_SPEED: f64 = 0.6;

#[derive(Clone, Copy, Debug)]
pub struct Smoothing {
    /// From 0, for raw samples, to 1.
    pub strength: f64,
    /// The size of a screen pixel in the samples' units.
    pub pixel: f64,
    /// Make pressure from speed, for a device that has none.
    pub pressure_from_speed: bool,
}

/// Smooths one stroke as it is drawn. The result does not depend on how often it is settled.
#[derive(Clone, Debug)]
pub struct Smoother {
    smoothing: Smoothing,
    raw: Vec<InkPoint>,
    /// Pixels along the path to each raw sample.
    travelled: Vec<f64>,
    settled: Vec<InkPoint>,
}

impl Smoother {
    pub fn new(smoothing: Smoothing, first: InkPoint) -> Self {
        Self { smoothing, raw: vec![first], travelled: vec![0.0], settled: Vec::new() }
    }

    pub fn feed(&mut self, sample: InkPoint) {
        let last = self.raw.len() - 1;
        let moved = self.raw[last].position.distance(sample.position) / self.smoothing.pixel;
        if moved < SHORTEST_MOVE {
            self.raw[last].pressure = self.raw[last].pressure.max(sample.pressure);
        } else {
            self.travelled.push(self.travelled[last] + moved);
            self.raw.push(sample);
        }
    }

    /// Fixes the points that no later sample can affect. Costs the same however long the stroke is.
    pub fn settle(&mut self) {
        while self.length() - self.travelled[self.settled.len()] > WIDEST_REACH {
            self.settled.push(self.smoothed(self.settled.len()));
        }
    }

    pub fn settled(&self) -> &[InkPoint] {
        &self.settled
    }

    /// The rest of the stroke, up to the newest sample, as it would be if the pen lifted now.
    pub fn tail(&self) -> impl Iterator<Item = InkPoint> {
        (self.settled.len()..self.raw.len()).map(|index| self.smoothed(index))
    }

    /// The same, unsmoothed.
    pub fn raw_tail(&self) -> &[InkPoint] {
        &self.raw[self.settled.len()..]
    }

    pub fn sample_count(&self) -> usize {
        self.raw.len()
    }

    /// Pixels along the path so far.
    fn length(&self) -> f64 {
        self.travelled[self.raw.len() - 1]
    }

    fn smoothed(&self, index: usize) -> InkPoint {
        let pressure = if self.smoothing.pressure_from_speed {
            self.pressure_by_speed(index)
        } else {
            self.mean_pressure(index)
        };
        let nudge = self.nudge(index).clamp_length_max(FURTHEST_NUDGE * self.smoothing.strength);
        InkPoint {
            position: self.raw[index].position + nudge * self.smoothing.pixel,
            pressure,
            ..self.raw[index]
        }
    }

    /// Pixels from the sample to the fitted curve.
    fn nudge(&self, index: usize) -> DVec2 {
        let to_an_end = self.travelled[index].min(self.length() - self.travelled[index]);
        if to_an_end == 0.0 {
            return DVec2::ZERO;
        }
        let spacing = (self.travelled[index + 1] - self.travelled[index - 1]) / 2.0;
        let widest =
            ((REACH + 6.0 * spacing) * self.smoothing.strength).min(WIDEST_REACH).min(to_an_end * 2.0);
        let meant = ((self.turn(index, widest) - NOISE_TURN) / (MEANT_TURN - NOISE_TURN)).clamp(0.0, 1.0);
        let reach = widest * (1.0 - 0.8 * meant);

        let (mut moments, mut along_x, mut along_y) = (DMat3::ZERO, DVec3::ZERO, DVec3::ZERO);
        for (other, u, weight) in self.neighbours(index, reach) {
            let (powers, offset) = (dvec3(1.0, u, u * u), self.offset(index, other));
            let weighted = powers * weight;
            moments += DMat3::from_cols(weighted, weighted * u, weighted * u * u);
            along_x += weighted * offset.x;
            along_y += weighted * offset.y;
        }
        // Fewer than three samples fix no parabola.
        if moments.determinant() < 1e-9 {
            return DVec2::ZERO;
        }
        let constant_term = moments.inverse().row(0);
        DVec2::new(constant_term.dot(along_x), constant_term.dot(along_y))
    }

    /// How sharply the path bends at a sample, judged from the bulk of it on either side.
    fn turn(&self, index: usize, reach: f64) -> f64 {
        let (mut behind, mut ahead) = (DVec2::ZERO, DVec2::ZERO);
        for (other, u, weight) in self.neighbours(index, reach) {
            *(if u < 0.0 { &mut behind } else { &mut ahead }) +=
                self.offset(index, other) * u * weight.sqrt();
        }
        behind.perp_dot(ahead).abs().atan2(behind.dot(ahead))
    }

    fn mean_pressure(&self, index: usize) -> f64 {
        let (sum, total) =
            self.neighbours(index, PRESSURE_REACH).fold((0.0, 0.0), |(sum, total), (other, _, weight)| {
                (sum + self.raw[other].pressure * weight, total + weight)
            });
        sum / total
    }

    /// A little lighter when quick. Slow is no heavier than ordinary by much, or the ends, where a
    /// mouse is always slow, would swell.
    fn pressure_by_speed(&self, index: usize) -> f64 {
        let (first, last) = self.within(index, WIDEST_REACH).into_inner();
        let first = first.min(index.saturating_sub(1));
        let milliseconds = self.raw[last].milliseconds - self.raw[first].milliseconds;
        if milliseconds <= 0.0 {
            return InkPoint::ORDINARY_PRESSURE;
        }
        let speed = (self.travelled[last] - self.travelled[first]) / milliseconds;
        InkPoint::ORDINARY_PRESSURE - 0.1 + 0.2 * ORDINARY_SPEED / (ORDINARY_SPEED + speed)
    }

    fn offset(&self, from: usize, to: usize) -> DVec2 {
        (self.raw[to].position - self.raw[from].position) / self.smoothing.pixel
    }

    fn within(&self, index: usize, reach: f64) -> RangeInclusive<usize> {
        let near = |other: &&f64| (**other - self.travelled[index]).abs() < reach;
        let before = self.travelled[..index].iter().rev().take_while(near).count();
        let after = self.travelled[index + 1..].iter().take_while(near).count();
        index - before..=index + after
    }

    /// Each sample within `reach` along the path, with its place from -1 to 1 and its weight.
    fn neighbours(&self, index: usize, reach: f64) -> impl Iterator<Item = (usize, f64, f64)> {
        self.within(index, reach).map(move |other| {
            let u = (self.travelled[other] - self.travelled[index]) / reach.max(f64::MIN_POSITIVE);
            (other, u, (1.0 - u * u).powi(2))
        })
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use glam::dvec2;

    use super::*;
    use crate::geometry::Rect;

    const USUAL: Smoothing = Smoothing { strength: 0.5, pixel: 1.0, pressure_from_speed: false };

    fn fed(smoothing: Smoothing, path: &[DVec2], settle_every: usize) -> Smoother {
        let sample = |index: usize| InkPoint {
            position: path[index],
            pressure: 0.5,
            milliseconds: index as f64 * 4.0,
            tilt: DVec2::ZERO,
        };
        let mut smoother = Smoother::new(smoothing, sample(0));
        for index in 1..path.len() {
            smoother.feed(sample(index));
            if index % settle_every == 0 {
                smoother.settle();
            }
        }
        smoother
    }

    fn whole(smoother: &Smoother) -> Vec<InkPoint> {
        smoother.settled().iter().copied().chain(smoother.tail()).collect()
    }

    fn smooth(path: &[DVec2]) -> Vec<DVec2> {
        whole(&fed(USUAL, path, 2)).iter().map(|point| point.position).collect()
    }

    fn path(count: u32, at: impl Fn(f64) -> DVec2) -> Vec<DVec2> {
        (0..=count).map(|index| at(index.into())).collect()
    }

    fn roughness(points: &[DVec2], error: impl Fn(DVec2) -> f64) -> f64 {
        let middle = &points[10..points.len() - 10];
        (middle.iter().map(|&point| error(point).powi(2)).sum::<f64>() / middle.len() as f64).sqrt()
    }

    #[test]
    fn a_mouses_stair_steps_become_a_line() {
        for slope in [0.15, 0.3, 0.7] {
            let stairs = path(200, |x| dvec2(x, (x * slope).round()));
            let error = |point: DVec2| point.y - point.x * slope;
            assert!(roughness(&smooth(&stairs), error) < 0.35 * roughness(&stairs, error), "slope {slope}");
        }
    }

    #[test]
    fn tremor_is_mostly_removed() {
        let shaky = path(400, |t| dvec2(t * 0.5, 0.7 * (t * 0.5 * TAU / 6.0).sin()));
        assert!(roughness(&smooth(&shaky), |point| point.y) < 0.35 * roughness(&shaky, |point| point.y));
    }

    #[test]
    fn the_corner_of_a_v_is_kept() {
        let v = path(80, |t| dvec2(t * 0.25, 20.0 - (t - 40.0).abs() * 0.5));
        assert!(smooth(&v)[40].distance(v[40]) < 0.35);
    }

    #[test]
    fn the_loop_of_a_six_pixel_e_stays_open() {
        let bar = path(11, |t| dvec2(-3.0 + t * 0.5, 0.0));
        let bowl = path(33, |t| DVec2::from_angle(-t / 6.0) * 3.0);
        let e = smooth(&[bar, bowl].concat());
        assert!(Rect::enclosing(e.iter().copied()).size().min_element() > 5.7);
        assert!(e.iter().all(|point| point.distance(dvec2(0.0, -1.5)) > 1.2));
    }

    #[test]
    fn the_stroke_runs_from_where_the_pen_landed_to_where_it_lifted_without_hooks() {
        let stairs = path(60, |x| dvec2(x, (x * 0.3).round()));
        let line = smooth(&stairs);
        assert_eq!((line[0], line[60]), (stairs[0], stairs[60]));
        assert!(line.windows(2).all(|pair| (pair[1] - pair[0]).angle_to(dvec2(1.0, 0.3)).abs() < 0.45));
    }

    #[test]
    fn settling_often_or_never_gives_the_same_stroke() {
        let spiral = path(600, |t| (DVec2::from_angle(t / 20.0) * t / 4.0).round());
        let by_speed = Smoothing { strength: 1.0, pressure_from_speed: true, ..USUAL };
        for smoothing in [USUAL, by_speed] {
            assert_eq!(whole(&fed(smoothing, &spiral, 1)), whole(&fed(smoothing, &spiral, usize::MAX)));
        }
    }

    #[test]
    fn no_smoothing_keeps_the_samples() {
        let stairs = path(30, |x| dvec2(x, (x * 0.3).round()));
        let raw = whole(&fed(Smoothing { strength: 0.0, ..USUAL }, &stairs, 1));
        assert!(raw.iter().map(|point| point.position).eq(stairs));
    }

    #[test]
    fn the_unsettled_tail_stays_short_on_a_stroke_of_50_000_samples() {
        let smoother = fed(USUAL, &path(50_000, |t| DVec2::from_angle(t / 100.0) * 100.0), 2);
        assert_eq!(smoother.settled().len() + smoother.raw_tail().len(), 50_001);
        assert!(smoother.raw_tail().len() < 60);
    }

    #[test]
    fn a_quick_mouse_draws_a_little_thinner_than_a_slow_one() {
        let mouse = Smoothing { pressure_from_speed: true, ..USUAL };
        let [slow, quick] =
            [0.5, 12.0].map(|stride| whole(&fed(mouse, &path(99, |t| DVec2::X * t * stride), 1))[50]);
        assert!(slow.pressure > quick.pressure + 0.1 && slow.pressure < quick.pressure + 0.2);
    }
}
