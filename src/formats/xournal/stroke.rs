//! Converts a `stroke` element to ink, measured in points on its page.

use glam::{DVec2, dvec2};

use super::names::{DASHES, ink_color};
use crate::formats::conversions::value_of;
use crate::formats::error::ItemError;
use crate::formats::warnings::Warnings;
use crate::formats::xml_tag::{Tag, numbers};
use crate::ink::{InkPoint, Nib, Points, rounded};
use crate::model::{Color, Decoration, Stroke, StrokeStyle};

/// The decimal places that are kept of a coordinate in points, which is far finer than any tablet.
const DECIMALS: i32 = 4;

/// The attributes of a stroke's tag, kept until its points have been read.
pub struct StrokeAttributes {
    nib: Nib,
    color: Color,
    /// The nominal width, then perhaps one for each segment.
    widths: Vec<f64>,
    decoration: Decoration,
}

impl StrokeAttributes {
    pub fn of(tag: &Tag, warnings: &mut Warnings) -> Self {
        let (nib, color) = match tag.get("tool") {
            "highlighter" => (Nib::Highlighter, ink_color(tag.get("color"))),
            "eraser" => (Nib::Traced, Color::WHITE),
            _ => (Nib::Traced, ink_color(tag.get("color"))),
        };
        if matches!(tag.get("capStyle"), "butt" | "square") {
            warnings.add("rounded a stroke's flat ends");
        }
        let fill = tag.get("fill").parse().ok().map(|alpha| color.with_alpha(alpha));
        Self {
            nib,
            color,
            widths: numbers(tag.get("width")),
            decoration: Decoration { fill, dashes: dashes(tag.get("style")) },
        }
    }

    /// Returns the origin of the stroke through the coordinates in `body`, and the stroke.
    pub fn into_stroke(self, body: &str) -> Result<(DVec2, Stroke), ItemError> {
        let coordinates = numbers(body);
        let pairs = coordinates.as_chunks::<2>().0;
        ItemError::check_point_count(pairs.len())?;
        if !coordinates.iter().all(|number| number.is_finite()) {
            return Err(ItemError::BadCoordinate);
        }

        let usable = |width: &f64| width.is_finite() && *width > 0.0;
        let segments =
            if self.nib == Nib::Highlighter { &[] } else { self.widths.get(1..).unwrap_or_default() };
        let widest = segments.iter().copied().filter(usable).reduce(f64::max);
        let width =
            widest.or(self.widths.first().copied().filter(usable)).ok_or(ItemError::Missing("width"))?;
        // A segment with no usable width, as real files have where the pen lifts, takes the last one.
        let mut current = segments.iter().copied().find(usable).unwrap_or(width);
        let position = |[x, y]: [f64; 2]| dvec2(rounded(x, DECIMALS), rounded(y, DECIMALS));
        let origin = position(pairs[0]);
        let points: Vec<InkPoint> = (pairs.iter().enumerate())
            .map(|(index, &pair)| {
                current = segments.get(index).copied().filter(usable).unwrap_or(current);
                InkPoint {
                    position: position(pair) - origin,
                    pressure: rounded(current / width, 3),
                    ..InkPoint::default()
                }
            })
            .collect();
        let style = StrokeStyle { nib: self.nib, color: self.color, width };
        Ok((origin, Stroke { style, points: Points::pack(&points), decoration: self.decoration.boxed() }))
    }
}

fn dashes(style: &str) -> Vec<f64> {
    let custom = style.strip_prefix("cust:").map(numbers);
    let drawable = custom.filter(|lengths| lengths.iter().all(|length| (0.0..1e9).contains(length)));
    drawable.or_else(|| value_of(&DASHES, style).map(Vec::from)).unwrap_or_default()
}
