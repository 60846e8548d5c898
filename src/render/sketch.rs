//! Makes a clean line look drawn by hand.

use std::f64::consts::TAU;

use glam::DVec2;

use crate::geometry::{Polyline, polyline};

/// In wobbles: the distance between points, and the length of the slow and the quick wave.
const STEP: f64 = 6.0;
const WAVELENGTHS: [f64; 2] = [130.0, 47.0];
const MOST_POINTS: f64 = 2000.0;

/// Strays at most `wobble`. The same `seed` strays the same way, so tiles agree.
pub fn roughened(line: &[DVec2], wobble: f64, seed: u64) -> Polyline {
    let mut random = fastrand::Rng::with_seed(seed);
    let waves = [0, 1, 0, 1]
        .map(|wave| (TAU / (WAVELENGTHS[wave] * wobble * (0.7 + 0.6 * random.f64())), random.f64() * TAU));
    let stray = |distance: f64| {
        let [a, b, c, d] = waves.map(|(rate, phase)| (distance * rate + phase).sin());
        (DVec2::new(0.7 * a + 0.3 * b, 0.7 * c + 0.3 * d) * wobble).clamp_length_max(wobble)
    };
    let (step, mut travelled) = ((STEP * wobble).max(polyline::length(line) / MOST_POINTS), 0.0);
    let mut rough = vec![line[0] + stray(0.0)];
    for &[from, to] in line.array_windows() {
        let (length, parts) = (from.distance(to), (from.distance(to) / step).ceil());
        let shares = (1..=parts as u32).map(|part| f64::from(part) / parts);
        rough.extend(shares.map(|share| from.lerp(to, share) + stray(travelled + length * share)));
        travelled += length;
    }
    rough
}
