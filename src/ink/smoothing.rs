//! Removes pixel steps and hand tremor from raw samples.
//!
//! Each point moves onto a parabola fitted to its neighbours on both sides, so the line does not lag and
//! curves keep their size. The neighbourhood shrinks where the path turns and towards both ends, which
//! preserves corners, small loops and the stroke's end points.

use std::ops::RangeInclusive;

use glam::{DMat3, DVec2, DVec3, dvec3};

use super::prediction::predict;
use super::{InkPoint, hook};

/// A sample that is nearer to the last one than this many screen pixels updates its pressure but adds no
/// point.
const MIN_MOVE: f64 = 0.3;
/// The radius of the neighbourhood along the path, and the furthest that a point may move, in screen pixels
/// at full strength.
const BASE_RADIUS: f64 = 20.0;
const MAX_CORRECTION: f64 = 2.4;
/// Sparse samples widen the neighbourhood, up to this radius.
const MAX_RADIUS: f64 = 48.0;
const PRESSURE_RADIUS: f64 = 5.0;
/// A turn below the first angle, in radians, is treated as noise, and one above the second as a corner.
const NOISE_TURN: f64 = 0.3;
const CORNER_TURN: f64 = 1.2;
/// The mouse speed, in pixels per millisecond, that draws the nominal width.
const NOMINAL_SPEED: f64 = 0.6;

#[derive(Clone, Copy, Debug)]
pub struct Smoothing {
    /// The amount of smoothing, from 0 for raw samples to 1.
    pub strength: f64,
    /// The size of a screen pixel in the samples' units.
    pub pixel: f64,
    /// Whether to derive pressure from speed, for a device that reports none.
    pub pressure_from_speed: bool,
    /// Whether to remove the hook that a pen leaves if it skids as it lands.
    pub removes_hook: bool,
}

/// Smooths one stroke as it is drawn. The result does not depend on how often it is settled.
#[derive(Clone, Debug)]
pub struct Smoother {
    smoothing: Smoothing,
    raw: Vec<InkPoint>,
    /// The distance along the path to each raw sample, in pixels.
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
        if moved < MIN_MOVE {
            self.raw[last].pressure = self.raw[last].pressure.max(sample.pressure);
        } else {
            self.travelled.push(self.travelled[last] + moved);
            self.raw.push(sample);
            self.remove_hook();
        }
    }

    /// Finalises the points that no later sample can affect. The cost does not depend on the stroke's
    /// length.
    pub fn settle(&mut self) {
        while self.length() - self.travelled[self.settled.len()] > MAX_RADIUS {
            self.settled.push(self.smoothed(self.settled.len()));
        }
    }

    pub fn settled(&self) -> &[InkPoint] {
        &self.settled
    }

    /// Returns the unsettled points, smoothed as they would be if the stroke ended now.
    pub fn tail(&self) -> impl Iterator<Item = InkPoint> {
        (self.settled.len()..self.raw.len()).map(|index| self.smoothed(index))
    }

    /// Returns the unsettled points without smoothing.
    pub fn raw_tail(&self) -> &[InkPoint] {
        &self.raw[self.settled.len()..]
    }

    /// Returns where the pen is expected to be in a moment. It is no part of the stroke.
    pub fn predicted(&self) -> Option<InkPoint> {
        let tip = predict(&self.raw, self.smoothing.pixel)?;
        Some(InkPoint { pressure: self.smoothed(self.raw.len() - 1).pressure, ..tip })
    }

    pub fn sample_count(&self) -> usize {
        self.raw.len()
    }

    /// Drops the samples of a hook, once the stroke is long enough to judge. No point has settled by then.
    fn remove_hook(&mut self) {
        if self.smoothing.removes_hook && self.length() >= hook::JUDGED_AT {
            self.smoothing.removes_hook = false;
            let count = hook::samples_in_hook(&self.raw, &self.travelled);
            self.raw.drain(..count);
            self.travelled =
                self.travelled[count..].iter().map(|distance| distance - self.travelled[count]).collect();
        }
    }

    /// Returns the length of the path so far, in pixels.
    fn length(&self) -> f64 {
        self.travelled[self.raw.len() - 1]
    }

    fn smoothed(&self, index: usize) -> InkPoint {
        let pressure = if self.smoothing.pressure_from_speed {
            self.pressure_by_speed(index)
        } else {
            self.mean_pressure(index)
        };
        let correction = self.correction(index).clamp_length_max(MAX_CORRECTION * self.smoothing.strength);
        InkPoint {
            position: self.raw[index].position + correction * self.smoothing.pixel,
            pressure,
            ..self.raw[index]
        }
    }

    /// Returns the offset from the sample to the fitted curve, in pixels.
    fn correction(&self, index: usize) -> DVec2 {
        let distance_to_end = self.travelled[index].min(self.length() - self.travelled[index]);
        if distance_to_end == 0.0 {
            return DVec2::ZERO;
        }
        let spacing = (self.travelled[index + 1] - self.travelled[index - 1]) / 2.0;
        let full_radius = ((BASE_RADIUS + 6.0 * spacing) * self.smoothing.strength)
            .min(MAX_RADIUS)
            .min(distance_to_end * 2.0);
        let sharpness =
            ((self.turn(index, full_radius) - NOISE_TURN) / (CORNER_TURN - NOISE_TURN)).clamp(0.0, 1.0);
        let radius = full_radius * (1.0 - 0.8 * sharpness);

        let mut moments = DMat3::ZERO;
        let mut along_x = DVec3::ZERO;
        let mut along_y = DVec3::ZERO;
        for (other, u, weight) in self.neighbours(index, radius) {
            let powers = dvec3(1.0, u, u * u);
            let offset = self.offset(index, other);
            let weighted = powers * weight;
            moments += DMat3::from_cols(weighted, weighted * u, weighted * u * u);
            along_x += weighted * offset.x;
            along_y += weighted * offset.y;
        }
        // Fewer than three samples do not determine a parabola.
        if moments.determinant() < 1e-9 {
            return DVec2::ZERO;
        }
        let constant_term = moments.inverse().row(0);
        DVec2::new(constant_term.dot(along_x), constant_term.dot(along_y))
    }

    /// Returns the angle by which the path turns at a sample, from the weighted directions on either side.
    fn turn(&self, index: usize, radius: f64) -> f64 {
        let mut behind = DVec2::ZERO;
        let mut ahead = DVec2::ZERO;
        for (other, u, weight) in self.neighbours(index, radius) {
            let side = if u < 0.0 { &mut behind } else { &mut ahead };
            *side += self.offset(index, other) * u * weight.sqrt();
        }
        behind.perp_dot(ahead).abs().atan2(behind.dot(ahead))
    }

    fn mean_pressure(&self, index: usize) -> f64 {
        let mut sum = 0.0;
        let mut total_weight = 0.0;
        for (other, _, weight) in self.neighbours(index, PRESSURE_RADIUS) {
            sum += self.raw[other].pressure * weight;
            total_weight += weight;
        }
        sum / total_weight
    }

    /// Returns a pressure that falls slightly with speed. Slow movement adds little, because a mouse is
    /// always slow at a stroke's ends and they would swell.
    fn pressure_by_speed(&self, index: usize) -> f64 {
        let (first, last) = self.within(index, MAX_RADIUS).into_inner();
        let first = first.min(index.saturating_sub(1));
        let milliseconds = self.raw[last].milliseconds - self.raw[first].milliseconds;
        if milliseconds <= 0.0 {
            return InkPoint::ORDINARY_PRESSURE;
        }
        let speed = (self.travelled[last] - self.travelled[first]) / milliseconds;
        InkPoint::ORDINARY_PRESSURE - 0.1 + 0.2 * NOMINAL_SPEED / (NOMINAL_SPEED + speed)
    }

    fn offset(&self, from: usize, to: usize) -> DVec2 {
        (self.raw[to].position - self.raw[from].position) / self.smoothing.pixel
    }

    fn within(&self, index: usize, radius: f64) -> RangeInclusive<usize> {
        let near = |other: &&f64| (**other - self.travelled[index]).abs() < radius;
        let before = self.travelled[..index].iter().rev().take_while(near).count();
        let after = self.travelled[index + 1..].iter().take_while(near).count();
        index - before..=index + after
    }

    /// Returns the index of each sample within `radius` along the path, its relative position from -1 to 1,
    /// and its weight.
    fn neighbours(&self, index: usize, radius: f64) -> impl Iterator<Item = (usize, f64, f64)> {
        self.within(index, radius).map(move |other| {
            let u = (self.travelled[other] - self.travelled[index]) / radius.max(f64::MIN_POSITIVE);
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

    const DEFAULT: Smoothing =
        Smoothing { strength: 0.5, pixel: 1.0, pressure_from_speed: false, removes_hook: true };

    fn smoother_for(smoothing: Smoothing, path: &[DVec2], settle_every: usize) -> Smoother {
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

    fn all_points(smoother: &Smoother) -> Vec<InkPoint> {
        smoother.settled().iter().copied().chain(smoother.tail()).collect()
    }

    fn smooth(path: &[DVec2]) -> Vec<DVec2> {
        all_points(&smoother_for(DEFAULT, path, 2)).iter().map(|point| point.position).collect()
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
    fn the_stroke_keeps_its_end_points_and_has_no_hooks() {
        let stairs = path(60, |x| dvec2(x, (x * 0.3).round()));
        let line = smooth(&stairs);
        assert_eq!((line[0], line[60]), (stairs[0], stairs[60]));
        assert!(line.windows(2).all(|pair| (pair[1] - pair[0]).angle_to(dvec2(1.0, 0.3)).abs() < 0.45));
    }

    #[test]
    fn settling_often_or_never_gives_the_same_stroke() {
        let spiral = path(600, |t| (DVec2::from_angle(t / 20.0) * t / 4.0).round());
        let by_speed = Smoothing { strength: 1.0, pressure_from_speed: true, ..DEFAULT };
        for smoothing in [DEFAULT, by_speed] {
            assert_eq!(
                all_points(&smoother_for(smoothing, &spiral, 1)),
                all_points(&smoother_for(smoothing, &spiral, usize::MAX))
            );
        }
    }

    #[test]
    fn no_smoothing_keeps_the_samples() {
        let stairs = path(30, |x| dvec2(x, (x * 0.3).round()));
        let raw = all_points(&smoother_for(Smoothing { strength: 0.0, ..DEFAULT }, &stairs, 1));
        assert!(raw.iter().map(|point| point.position).eq(stairs));
    }

    #[test]
    fn the_unsettled_tail_stays_short_on_a_stroke_of_50_000_samples() {
        let smoother = smoother_for(DEFAULT, &path(50_000, |t| DVec2::from_angle(t / 100.0) * 100.0), 2);
        assert_eq!(smoother.settled().len() + smoother.raw_tail().len(), 50_001);
        assert!(smoother.raw_tail().len() < 60);
    }

    #[test]
    fn a_quick_mouse_draws_a_little_thinner_than_a_slow_one() {
        let mouse = Smoothing { pressure_from_speed: true, ..DEFAULT };
        let [slow, quick] = [0.5, 12.0]
            .map(|stride| all_points(&smoother_for(mouse, &path(99, |t| DVec2::X * t * stride), 1))[50]);
        assert!(slow.pressure > quick.pressure + 0.1 && slow.pressure < quick.pressure + 0.2);
    }

    #[test]
    fn a_quick_light_skid_is_removed_and_any_other_start_is_kept() {
        // The pen goes 4 pixels up and to the left in `milliseconds`, and then `length` pixels to the right.
        let start_of = |milliseconds: f64, pressure: f64, length: u32| {
            let sample = |position, pressure, milliseconds| InkPoint {
                position,
                pressure,
                milliseconds,
                ..InkPoint::default()
            };
            let mut smoother = Smoother::new(DEFAULT, sample(DVec2::splat(3.0), pressure, 0.0));
            smoother.feed(sample(DVec2::splat(1.5), pressure, milliseconds / 2.0));
            for step in (0..=length).map(f64::from) {
                smoother.feed(sample(DVec2::X * step, 0.6, milliseconds + 4.0 * step));
                smoother.settle();
            }
            all_points(&smoother)[0].position
        };
        assert_eq!(start_of(12.0, 0.15, 80), DVec2::ZERO);
        for (milliseconds, pressure, length) in
            [(90.0, 0.15, 80), (12.0, 0.6, 80), (12.0, 0.15, 15), (12.0, 0.15, 0)]
        {
            assert_eq!(
                start_of(milliseconds, pressure, length),
                DVec2::splat(3.0),
                "{milliseconds} {pressure} {length}"
            );
        }
    }
}
