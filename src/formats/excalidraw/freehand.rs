//! Reproduces the width and path of Excalidraw's ink, which differ from the numbers in its files.

use std::f64::consts::FRAC_PI_2;

use glam::DVec2;
use serde_json::Value;

use crate::formats::foreign_json::LenientValue;
use crate::ink::{InkPoint, Nib, rounded};

/// The size of Excalidraw's brush, in multiples of `strokeWidth`.
const BRUSH_SIZE: f64 = 4.25;
/// The width of ink that ignores pressure, in multiples of `strokeWidth`.
const CONSTANT_WIDTH: f64 = 2.8;
/// The nominal width at which a pen can be as thin and as thick as the brush, in multiples of `strokeWidth`.
const PEN_WIDTH: f64 = 5.0;
/// How quickly a simulated pressure follows the speed.
const RESPONSE: f64 = 0.275;
/// The number of points over which a simulated pressure settles at first.
const SETTLING_POINTS: usize = 10;

/// Returns the width that is drawn at `pressure`, as a multiple of `strokeWidth`.
pub fn width_factor(pressure: f64) -> f64 {
    2.0 * BRUSH_SIZE * (FRAC_PI_2 * (0.2 + 0.6 * pressure)).sin()
}

/// Returns the pressure that comes nearest to drawing that multiple of `strokeWidth`.
pub fn pressure_for(width_factor: f64) -> f64 {
    (((width_factor / (2.0 * BRUSH_SIZE)).min(1.0).asin() / FRAC_PI_2 - 0.2) / 0.6).clamp(0.0, 1.0)
}

/// Returns the nib, nominal width and points that look like a `freedraw` element through `path`.
pub fn ink(element: &Value, path: &[DVec2], stroke_width: f64) -> (Nib, f64, Vec<InkPoint>) {
    let options = &element["strokeOptions"];
    let path = streamlined(path, options["streamline"].number().unwrap_or(0.5).clamp(0.0, 1.0));
    let recorded = element["pressures"].list();
    let pressures = if element["simulatePressure"] == true || recorded.is_empty() {
        simulated_pressures(&path, BRUSH_SIZE * stroke_width)
    } else {
        let at = |index: usize| recorded[index.min(recorded.len() - 1)].number();
        (0..path.len())
            .map(|index| at(index).map_or(InkPoint::ORDINARY_PRESSURE, |p| p.clamp(0.0, 1.0)))
            .collect()
    };
    let [thinnest, thickest] = [0.0, 1.0].map(|pressure| Nib::Pen.spread_at(pressure) * PEN_WIDTH);
    let point = |(position, pressure): (&DVec2, f64)| InkPoint {
        position: position.map(|coordinate| rounded(coordinate, 4)),
        pressure: rounded((width_factor(pressure) - thinnest) / (thickest - thinnest), 3),
        ..InkPoint::default()
    };
    let mut points: Vec<InkPoint> = path.iter().zip(pressures).map(point).collect();
    points.dedup_by_key(|point| point.position);
    if options["variability"] == "constant" {
        (Nib::Fineliner, CONSTANT_WIDTH * stroke_width, points)
    } else {
        (Nib::Pen, PEN_WIDTH * stroke_width, points)
    }
}

/// Smooths a path as Excalidraw does: the ink trails behind the pointer, and catches up at the end.
fn streamlined(path: &[DVec2], streamline: f64) -> Vec<DVec2> {
    let pull = 1.0 - 0.85 * streamline;
    let mut ink = path.to_vec();
    for index in 1..path.len() - 1 {
        ink[index] = ink[index - 1].lerp(path[index], pull);
    }
    ink
}

/// Returns a pressure for each point. Points that are far apart were drawn quickly, and so lightly.
fn simulated_pressures(path: &[DVec2], brush: f64) -> Vec<f64> {
    let speeds =
        (0..path.len()).map(|index| (path[index].distance(path[index.saturating_sub(1)]) / brush).min(1.0));
    let follow = |pressure: f64, speed: f64| pressure + (1.0 - speed - pressure) * speed * RESPONSE;
    let settle = |pressure: f64, speed| pressure.midpoint(follow(pressure, speed));
    let mut pressure = speeds.clone().take(SETTLING_POINTS).fold(0.25, settle);
    let next = |speed| {
        pressure = follow(pressure, speed);
        pressure
    };
    speeds.map(next).collect()
}
