//! Brush strokes.

use anyhow::{Context, Result, ensure};
use glam::DVec2;
use serde_json::Value;

use super::shape::bezier;
use super::style::Style;
use super::variant;
use crate::formats::foreign_json::Loose;
use crate::formats::warnings::Warnings;
use crate::geometry::{Rect, polyline};
use crate::ink::{InkPoint, MAX_POINTS, Nib, rounded};
use crate::model::{self, Decoration, Id, Item};

const SEGMENTS: [&str; 7] = ["lineto", "quadbezto", "cubbezto", "line", "quadbez", "cubbez", "dot"];
/// Curves are followed to within this many units, or this share of their size if that is more.
const TOLERANCE: f64 = 0.03;
const FINENESS: f64 = 1e-3;
/// About how much of its track a textured brush's specks cover.
const TEXTURE_COVER: f64 = 0.7;

pub fn item(id: Id, brush: &Value, warnings: &mut Warnings) -> Result<Item> {
    let (style, mut points) = (Style::of(brush), points_of(&brush["path"])?);
    for point in &mut points {
        point.position = point.position.map(|coordinate| rounded(coordinate, 3));
        point.pressure = rounded(style.spread(point.pressure), 3);
    }
    let mut line = style.finish();
    if style.kind == "textured" {
        warnings.add("drew a textured stroke smooth");
        line.color = line.color.faded(TEXTURE_COVER);
    }
    let pen = model::StrokeStyle { nib: Nib::Traced, color: line.color, width: line.width };
    Ok(Item::stroke_through(id, pen, &mut points)
        .with_decoration(Decoration { fill: None, dashes: style.dashes() }))
}

/// A path is a start and segments or, before 0.5.9, a list of segments that each have a start.
fn points_of(path: &Value) -> Result<Vec<InkPoint>> {
    let mut points = Vec::from_iter(point(&path["start"]));
    for segment in path.get("segments").unwrap_or(path).list() {
        let (_, segment) = variant(segment, &SEGMENTS).context("a kind of segment that is not supported")?;
        let end = point(segment.get("element").unwrap_or(&segment["end"]))
            .context("a point that is not two numbers")?;
        if points.is_empty() {
            points.extend(point(&segment["start"]));
        }
        match points.last().and_then(|&start| Some((start, bezier(start.position, segment, end.position)?))) {
            Some((start, curve)) => {
                let tolerance = TOLERANCE.max(Rect::enclosing(curve).size().max_element() * FINENESS);
                let positions: Vec<DVec2> = polyline::cubic(curve, tolerance).collect();
                let along = |(position, step): (&DVec2, u32)| InkPoint {
                    position: *position,
                    ..start.lerp(end, f64::from(step) / positions.len() as f64)
                };
                points.extend(positions.iter().zip(1..).map(along));
            }
            None => points.push(end),
        }
        ensure!(points.len() <= MAX_POINTS, "more than {MAX_POINTS} points");
    }
    ensure!(!points.is_empty(), "no points");
    Ok(points)
}

fn point(element: &Value) -> Option<InkPoint> {
    let pressure = element["pressure"].number().unwrap_or(InkPoint::ORDINARY_PRESSURE);
    Some(InkPoint { position: element["pos"].point()?, pressure, ..InkPoint::default() })
}
