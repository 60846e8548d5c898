//! Converts tldraw's `draw` and `highlight` shapes to strokes.

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use glam::{DVec2, DVec3, dvec2};
use half::f16;
use serde_json::Value;

use super::style::{LINE_WIDTHS, Shade, Style, TEXT_SIZES};
use crate::formats::error::ItemError;
use crate::formats::foreign_json::LenientValue;
use crate::ink::{InkPoint, Nib, rounded};
use crate::model::{Dash, Decoration, Id, Item, Pattern, StrokeStyle};

/// The width of a highlighter, as a multiple of the font size for the same size's name.
const HIGHLIGHTER_WIDTH: f64 = 1.12;

/// Returns the stroke in the shape's own coordinates.
pub fn stroke(id: Id, style: Style, is_highlighter: bool) -> Result<Item, ItemError> {
    let props = style.props;
    let segments = props["segments"].list();
    let line = style.of_shape();
    let nib = if is_highlighter {
        Nib::Highlighter
    } else if segments.iter().any(|segment| segment["type"] == "straight") {
        // Any other nib would round off the corners between straight segments.
        Nib::Traced
    } else if props["isPen"] == true {
        Nib::Pen
    } else {
        Nib::Fineliner
    };
    let stretch = DVec2::from(["scaleX", "scaleY"].map(|key| props[key].number().unwrap_or(1.0)));
    let mut points = Vec::new();
    for segment in segments {
        points.extend(samples(segment).ok_or(ItemError::BadPoint)?.into_iter().map(|sample| InkPoint {
            position: (sample.truncate() * stretch).map(|coordinate| rounded(coordinate, 3)),
            pressure: if nib == Nib::Traced { 1.0 } else { rounded(sample.z.clamp(0.0, 1.0), 3) },
            ..InkPoint::default()
        }));
    }
    points.dedup_by_key(|point| point.position);
    ItemError::check_point_count(points.len())?;
    let (color, width) = if is_highlighter {
        (style.color("color", Shade::Highlighter).faded(0.5), HIGHLIGHTER_WIDTH * style.length(TEXT_SIZES))
    } else {
        (line.color, style.length(LINE_WIDTHS) + style.scale())
    };
    let fill =
        if line.pattern == Pattern::Solid { line.fill } else { Some(style.color("color", Shade::Tint)) };
    let dashes = match line.dash {
        Dash::Solid => Vec::new(),
        Dash::Dashed => vec![2.0 * width; 2],
        Dash::Dotted => vec![width / 100.0, 2.0 * width],
    };
    let decoration = Decoration { fill: fill.filter(|_| props["isClosed"] == true), dashes };
    Ok(Item::new_stroke(id, DVec2::ZERO, StrokeStyle { nib, color, width }, &points)
        .with_decoration(decoration))
}

/// Returns each point's position and pressure. They have been a list, then 16-bit numbers in base64, and are now the
/// first point in 32-bit numbers followed by the steps to the others in 16-bit ones.
fn samples(segment: &Value) -> Option<Vec<DVec3>> {
    let decode = |digits: &str| BASE64_STANDARD_NO_PAD.decode(digits.trim_end_matches('=')).ok();
    let samples: Vec<DVec3> = match (&segment["path"], &segment["points"]) {
        (Value::String(digits), _) => {
            let bytes = decode(digits)?;
            let Some((first, steps)) = bytes.split_first_chunk::<12>() else { return Some(Vec::new()) };
            let first =
                DVec3::from(std::array::from_fn(|axis| f32::from_le_bytes(first.as_chunks().0[axis]).into()));
            let later = triples(steps).scan(first, |sample, step| {
                *sample += step;
                Some(*sample)
            });
            [first].into_iter().chain(later).collect()
        }
        (_, Value::String(digits)) => triples(&decode(digits)?).collect(),
        (_, points) => {
            let sample = |point: &Value| {
                Some(position(point)?.extend(point["z"].number().unwrap_or(InkPoint::ORDINARY_PRESSURE)))
            };
            points.list().iter().map(sample).collect::<Option<_>>()?
        }
    };
    samples.iter().all(|sample| sample.is_finite()).then_some(samples)
}

fn triples(bytes: &[u8]) -> impl Iterator<Item = DVec3> {
    bytes
        .as_chunks::<2>()
        .0
        .as_chunks::<3>()
        .0
        .iter()
        .map(|triple| triple.map(|half| f16::from_le_bytes(half).to_f64()).into())
}

pub fn position(point: &Value) -> Option<DVec2> {
    Some(dvec2(point["x"].number()?, point["y"].number()?))
}
