//! Reads Rnote's brush strokes.

use glam::DVec2;
use serde_json::Value;

use super::fields::variant;
use super::shape::bezier;
use super::style::Style;
use crate::formats::error::ItemError;
use crate::formats::foreign_json::LenientValue;
use crate::formats::warnings::Warnings;
use crate::geometry::{Rect, polyline};
use crate::ink::{InkPoint, MAX_POINTS, Nib, rounded};
use crate::model::{self, Decoration, Id, Item};

const SEGMENTS: [&str; 7] = ["lineto", "quadbezto", "cubbezto", "line", "quadbez", "cubbez", "dot"];
/// Curves are flattened to within `TOLERANCE` units, or `RELATIVE_TOLERANCE` of their size if that is more.
const TOLERANCE: f64 = 0.03;
const RELATIVE_TOLERANCE: f64 = 1e-3;
/// The approximate fraction of its path that a textured brush's dots cover.
const TEXTURE_COVERAGE: f64 = 0.7;

pub fn item(id: Id, brush: &Value, warnings: &mut Warnings) -> Result<Item, ItemError> {
    let style = Style::of(brush);
    let mut points = points_of(&brush["path"])?;
    for point in &mut points {
        point.position = point.position.map(|coordinate| rounded(coordinate, 3));
        point.pressure = rounded(style.width_fraction(point.pressure), 3);
    }
    let mut line = style.shape_style();
    if style.kind == "textured" {
        warnings.add("drew a textured stroke smooth");
        line.color = line.color.faded(TEXTURE_COVERAGE);
    }
    let pen = model::StrokeStyle { nib: Nib::Traced, color: line.color, width: line.width };
    Ok(Item::stroke_through(id, pen, &mut points)
        .with_decoration(Decoration { fill: None, dashes: style.dashes() }))
}

/// Returns a path's points. A path is a start and segments or, before 0.5.9, a list of segments that each
/// have a start.
fn points_of(path: &Value) -> Result<Vec<InkPoint>, ItemError> {
    let mut points = Vec::from_iter(point(&path["start"]));
    for segment in path.get("segments").unwrap_or(path).list() {
        let (_, segment) = variant(segment, &SEGMENTS).ok_or(ItemError::UnsupportedSegment)?;
        let end = point(segment.get("element").unwrap_or(&segment["end"])).ok_or(ItemError::BadPoint)?;
        if points.is_empty() {
            points.extend(point(&segment["start"]));
        }
        match points.last().and_then(|&start| Some((start, bezier(start.position, segment, end.position)?))) {
            Some((start, curve)) => {
                let tolerance =
                    TOLERANCE.max(Rect::enclosing(curve).size().max_element() * RELATIVE_TOLERANCE);
                let positions: Vec<DVec2> = polyline::cubic(curve, tolerance).collect();
                let along = |(position, step): (&DVec2, u32)| InkPoint {
                    position: *position,
                    ..start.lerp(end, f64::from(step) / positions.len() as f64)
                };
                points.extend(positions.iter().zip(1..).map(along));
            }
            None => points.push(end),
        }
        if points.len() > MAX_POINTS {
            return Err(ItemError::TooManyPoints);
        }
    }
    ItemError::check_point_count(points.len())?;
    Ok(points)
}

fn point(element: &Value) -> Option<InkPoint> {
    let pressure = element["pressure"].number().unwrap_or(InkPoint::ORDINARY_PRESSURE);
    Some(InkPoint { position: element["pos"].point()?, pressure, ..InkPoint::default() })
}
