//! Finds the hook that a pen leaves when it skids as it lands.

use super::InkPoint;

/// A stroke is judged once it is this many pixels long, so a dot or a smaller letter is never changed.
pub const JUDGED_AT: f64 = 24.0;
/// A hook is no longer than this many pixels, and takes no more than this many milliseconds.
const MAX_LENGTH: f64 = 7.0;
const MAX_MILLISECONDS: f64 = 35.0;
/// The pen turns by at least this at the end of a hook.
const MIN_TURN: f64 = 75f64.to_radians();
/// It presses at most this much as hard during a hook as after it.
const MAX_PRESSURE_RATIO: f64 = 0.7;

/// Returns how many samples at the start of a stroke are a hook. `travelled` has the distance to each in pixels.
pub fn samples_in_hook(samples: &[InkPoint], travelled: &[f64]) -> usize {
    let mean_pressure =
        |part: &[InkPoint]| part.iter().map(|sample| sample.pressure).sum::<f64>() / part.len() as f64;
    let is_early = |&corner: &usize| {
        travelled[corner] <= MAX_LENGTH
            && samples[corner].milliseconds - samples[0].milliseconds <= MAX_MILLISECONDS
    };
    let turn_at = |corner: usize| {
        let ahead = travelled
            .partition_point(|&distance| distance < travelled[corner] + MAX_LENGTH / 2.0)
            .min(samples.len() - 1);
        let [start, middle, end] = [0, corner, ahead].map(|index| samples[index].position);
        (middle - start).angle_to(end - middle).abs()
    };
    let corners = (1..samples.len() - 1).take_while(is_early).map(|corner| (corner, turn_at(corner))).filter(
        |&(corner, turn)| {
            turn >= MIN_TURN
                && mean_pressure(&samples[..corner]) <= MAX_PRESSURE_RATIO * mean_pressure(&samples[corner..])
        },
    );
    corners.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(corner, _)| corner)
}
