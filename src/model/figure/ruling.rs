//! The lines and dots that are printed on a page.

use glam::{DVec2, dvec2};

use super::{LineWidth, Paint, Primitive};
use crate::geometry::{Polyline, Rect, polyline};
use crate::model::{Color, Ruling};

/// The blank space at the top of a ruled page.
const HEADER: f64 = 106.7;
const MARGIN: f64 = 96.0;
const BLUE: Color = Color::rgb(0xa8cdf5);
const PINK: Color = Color::rgb(0xff8fbf);
const GREY: Color = Color::rgb(0xcfd2d8);
/// A page with more rows than this in view is left plain.
const MAX_ROWS: f64 = 400.0;
const ISOMETRIC_WIDTH: f64 = 0.866;

/// Draws the ruling of a page of `size`, covering at least the `visible` part of it.
pub fn draw(ruling: Ruling, size: DVec2, gap: f64, visible: Rect) -> Vec<Primitive<'static>> {
    let primitive =
        |(lines, width, color)| Primitive::solid_lines(lines, LineWidth::Units(width), Paint::Fixed(color));
    line_sets(ruling, size, gap, visible).into_iter().map(primitive).collect()
}

/// Returns each set of lines with its width and colour.
fn line_sets(ruling: Ruling, size: DVec2, gap: f64, visible: Rect) -> Vec<(Vec<Polyline>, f64, Color)> {
    let whole = Rect::at(DVec2::ZERO, size);
    let visible = visible.inflated(gap).intersection(whole);
    if visible.is_empty() || visible.size().max_element() / gap > MAX_ROWS {
        return Vec::new();
    }
    let positions = |axis: usize, first: f64, step: f64| {
        let numbers = ((visible.min[axis] - first) / step).ceil().max(0.0) as i64
            ..=((visible.max[axis] - first) / step).floor() as i64;
        numbers.map(move |number| (number, first + number as f64 * step))
    };
    let horizontal = |y: f64| vec![dvec2(0.0, y), dvec2(size.x, y)];
    let vertical = |x: f64| vec![dvec2(x, 0.0), dvec2(x, size.y)];
    let rows = |first: f64| positions(1, first, gap).map(|(_, y)| horizontal(y));
    let dots = |step: f64, stagger: f64| {
        let column = |(number, x): (i64, f64)| {
            positions(1, gap * (1.0 - stagger * (number % 2) as f64), gap)
                .map(move |(_, y)| vec![dvec2(x, y), dvec2(x + 0.01, y)])
        };
        positions(0, step, step).flat_map(column).collect()
    };
    match ruling {
        Ruling::Plain => Vec::new(),
        Ruling::Ruled => vec![(rows(HEADER).collect(), 0.8, BLUE)],
        Ruling::Lined => vec![(rows(HEADER).collect(), 0.8, BLUE), (vec![vertical(MARGIN)], 0.8, PINK)],
        Ruling::Squared => {
            vec![(rows(gap).chain(positions(0, gap, gap).map(|(_, x)| vertical(x))).collect(), 0.7, GREY)]
        }
        Ruling::Dotted => vec![(dots(gap, 0.0), 2.0, GREY)],
        Ruling::IsometricDots => vec![(dots(gap * ISOMETRIC_WIDTH, 0.5), 2.0, GREY)],
        Ruling::Isometric => {
            let rise = size.x / ISOMETRIC_WIDTH / 2.0;
            let count = ((size.y + 2.0 * rise) / gap).min(4.0 * MAX_ROWS) as i64;
            let starts = (0..count).map(|number| dvec2(0.0, (number as f64 - (rise / gap).floor()) * gap));
            let slants =
                starts.flat_map(|start| [rise, -rise].map(|rise| (start, start + dvec2(size.x, rise))));
            let cut = slants.filter_map(|(from, to)| {
                Some(polyline::stretch_within(from, to, whole)?.map(|t| from.lerp(to, t)).into())
            });
            vec![(
                cut.chain(positions(0, 0.0, gap * ISOMETRIC_WIDTH).map(|(_, x)| vertical(x))).collect(),
                0.7,
                GREY,
            )]
        }
        // A stave is five lines, followed by a gap of eight.
        Ruling::Staves => {
            let lines = positions(1, HEADER, gap).filter(|(number, _)| number % 13 < 5);
            vec![(
                lines.map(|(_, y)| vec![dvec2(MARGIN / 2.0, y), dvec2(size.x - MARGIN / 2.0, y)]).collect(),
                0.7,
                Color::rgb(0x555555),
            )]
        }
    }
}
