//! The JSON fields of a stroke.

use glam::{DVec2, dvec2};
use serde::{Deserialize, Serialize};

use crate::formats::error::ItemError;
use crate::formats::warnings::Warnings;
use crate::ink::{self, InkPoint, Nib, Points, rounded};
use crate::model::{Color, Decoration, Id, Item, Stroke, StrokeStyle};

/// The latest time of a point: about 30,000 years, which is well inside what packed points can hold.
const MAX_MILLISECONDS: f64 = 1e15;

/// The names of the fields of `Record`.
pub const FIELDS: [&str; 7] = ["nib", "color", "width", "fill", "dashes", "points", "tilt"];

/// A stroke's own fields, in board coordinates.
#[derive(Serialize, Deserialize)]
pub struct Record<Point> {
    nib: Option<Nib>,
    color: Option<Color>,
    width: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fill: Option<Color>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    dashes: Vec<f64>,
    points: Vec<Point>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tilt: Vec<DVec2>,
}

impl Record<[f64; 4]> {
    pub fn of(item: &Item, Stroke { style, points, decoration }: &Stroke) -> Self {
        let mut points = points.unpack();
        let magnitude = item.bounds.min.abs().max(item.bounds.max.abs()).max_element();
        let on_board = |point: &InkPoint| item.placement.transform_point2(point.position);
        // The points are written on the grid that reading puts them on, so a second round trip changes
        // nothing.
        let origin = on_board(&points[0]).map(|value| remove_rounding_error(value, magnitude));
        for point in &mut points {
            point.position = on_board(point) - origin;
        }
        let points = Points::pack(&points).unpack();
        let numbers = |point: &InkPoint| {
            let position = (origin + point.position).map(|value| remove_rounding_error(value, magnitude));
            [position.x, position.y, point.pressure, point.milliseconds]
        };
        let is_upright = points.iter().all(|point| point.tilt == DVec2::ZERO);
        let Decoration { fill, dashes } = decoration.as_deref().cloned().unwrap_or_default();
        Self {
            nib: Some(style.nib),
            color: Some(style.color),
            width: Some(style.width_after(item.placement)),
            fill,
            dashes: dashes.iter().map(|dash| dash * item.scale()).collect(),
            tilt: if is_upright { Vec::new() } else { points.iter().map(|point| point.tilt).collect() },
            points: points.iter().map(numbers).collect(),
        }
    }
}

impl Record<Vec<f64>> {
    pub fn into_item(self, id: Id, warnings: &mut Warnings) -> Result<Item, ItemError> {
        ItemError::check_point_count(self.points.len())?;
        let tilts = self.tilt.iter().copied().chain(std::iter::repeat(DVec2::ZERO));
        let mut points = self.points.iter().zip(tilts).map(point_of).collect::<Result<Vec<_>, _>>()?;
        if self
            .points
            .iter()
            .any(|point| point.get(2).is_some_and(|pressure| !(0.0..=1.0).contains(pressure)))
        {
            warnings.add("brought a stroke's pressure within 0 to 1");
        }
        let default = StrokeStyle::default();
        let style = StrokeStyle {
            nib: self.nib.unwrap_or(default.nib),
            color: self.color.unwrap_or(default.color),
            width: self.width.unwrap_or(default.width),
        };
        Ok(Item::stroke_through(id, style, &mut points)
            .with_decoration(Decoration { fill: self.fill, dashes: self.dashes }))
    }
}

fn point_of((numbers, tilt): (&Vec<f64>, DVec2)) -> Result<InkPoint, ItemError> {
    let &[x, y, ref rest @ ..] = &numbers[..] else { return Err(ItemError::IncompletePoint) };
    let milliseconds = rest.get(1).copied().unwrap_or(0.0);
    if milliseconds.abs() >= MAX_MILLISECONDS {
        return Err(ItemError::BadTime);
    }
    Ok(InkPoint {
        position: dvec2(x, y),
        pressure: rest.first().map_or(InkPoint::ORDINARY_PRESSURE, |pressure| pressure.clamp(0.0, 1.0)),
        milliseconds,
        tilt: tilt.clamp(DVec2::splat(-90.0), DVec2::splat(90.0)),
    })
}

/// Turns 10.299999999999999 back into the 10.3 that it was before numbers of `magnitude` were added.
fn remove_rounding_error(value: f64, magnitude: f64) -> f64 {
    let short = rounded(value, ink::decimal_step(magnitude * 1e-13)) + 0.0;
    if (short - value).abs() <= 2.0 * f64::EPSILON * magnitude { short } else { value }
}
