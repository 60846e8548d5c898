//! Ink of an even width that runs exactly through given points, as instruments and marks draw it.

use std::time::Duration;

use glam::{DAffine2, DVec2};

use crate::editor::Context;
use crate::ink::{InkPoint, Nib, Points, decimal_step, rounded};
use crate::model::{Content, Item, Stroke, StrokeStyle};

/// Points are rounded to this fraction of the ink's width.
const PRECISION: f64 = 1e-5;

/// Returns a dot in the colour and width of the pen that is in use, or was last.
pub fn template(cx: &mut Context, at: Duration) -> Item {
    let pen = cx.state.tools.pen_or_last();
    let nib = if pen.nib == Nib::Highlighter { pen.nib } else { Nib::Fineliner };
    let style = StrokeStyle { nib, width: pen.width * cx.state.pixel_size(), ..pen };
    cx.new_item(
        DVec2::ZERO,
        Content::Stroke(Stroke { style, points: Points::pack(&[InkPoint::default()]), decoration: None }),
        at,
    )
}

/// Returns the template as a stroke along `path`, drawn at an even speed.
pub fn along(template: &Item, path: &[DVec2], duration: Duration) -> Item {
    let decimals = decimal_step(template.stroke().map_or(1.0, |stroke| stroke.style.width) * PRECISION);
    let interval = duration.as_secs_f64() * 1000.0 / (path.len() - 1).max(1) as f64;
    let point = |(index, position): (usize, &DVec2)| InkPoint {
        position: (position - path[0]).map(|coordinate| rounded(coordinate, decimals)),
        pressure: InkPoint::ORDINARY_PRESSURE,
        milliseconds: rounded(index as f64 * interval, 1),
        ..InkPoint::default()
    };
    Item { placement: DAffine2::from_translation(path[0]), ..template.clone() }
        .with_points(&Vec::from_iter(path.iter().enumerate().map(point)))
}
