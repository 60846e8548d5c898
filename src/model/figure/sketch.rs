//! Makes a clean line look hand-drawn.

use std::f64::consts::TAU;

use glam::DVec2;

use crate::geometry::{Polyline, polyline};

/// The distance between points, as a multiple of the wobble.
const STEP: f64 = 6.0;
/// The lengths of the slow and the quick wave, as multiples of the wobble.
const WAVELENGTHS: [f64; 2] = [130.0, 47.0];
const MAX_POINTS: f64 = 2000.0;

/// Returns `line` displaced by at most `wobble`. The same `seed` gives the same line, so tiles agree.
pub fn roughen(line: &[DVec2], wobble: f64, seed: u64) -> Polyline {
    let mut random = fastrand::Rng::with_seed(seed);
    let waves = [0, 1, 0, 1].map(|wave| {
        let frequency = TAU / (WAVELENGTHS[wave] * wobble * (0.7 + 0.6 * random.f64()));
        (frequency, random.f64() * TAU)
    });
    let offset_at = |distance: f64| {
        let [a, b, c, d] = waves.map(|(frequency, phase)| (distance * frequency + phase).sin());
        (DVec2::new(0.7 * a + 0.3 * b, 0.7 * c + 0.3 * d) * wobble).clamp_length_max(wobble)
    };
    let step = (STEP * wobble).max(polyline::length(line) / MAX_POINTS);
    let mut travelled = 0.0;
    let mut rough = vec![line[0] + offset_at(0.0)];
    for &[from, to] in line.array_windows() {
        let length = from.distance(to);
        let parts = (length / step).ceil();
        let fractions = (1..=parts as u32).map(|part| f64::from(part) / parts);
        rough.extend(fractions.map(|t| from.lerp(to, t) + offset_at(travelled + length * t)));
        travelled += length;
    }
    rough
}
