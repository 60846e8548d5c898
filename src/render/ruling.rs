//! The lines and dots that are printed on a page.

use glam::{DVec2, dvec2};

use crate::board::{Color, Page, Ruling};
use crate::geometry::{Polyline, Rect, polyline};

const HEADER: f64 = 106.7;
const MARGIN: f64 = 96.0;
const BLUE: Color = Color::rgb(0xa8cdf5);
const PINK: Color = Color::rgb(0xff8fbf);
const GREY: Color = Color::rgb(0xcfd2d8);
/// A page with more rows than this in sight is left plain.
const MOST_ROWS: f64 = 400.0;
const ISOMETRIC_WIDTH: f64 = 0.866;

/// Sets of lines with their width and colour, covering at least the part of the page that is `seen`.
pub fn lines_of(page: &Page, seen: Rect) -> Vec<(Vec<Polyline>, f64, Color)> {
    let (whole, gap) = (Rect::at(DVec2::ZERO, page.size), page.spacing);
    let seen = seen.inflated(gap).intersection(whole);
    if seen.is_empty() || seen.size().max_element() / gap > MOST_ROWS {
        return Vec::new();
    }
    let places = |axis: usize, first: f64, step: f64| {
        let numbers = ((seen.min[axis] - first) / step).ceil().max(0.0) as i64
            ..=((seen.max[axis] - first) / step).floor() as i64;
        numbers.map(move |number| (number, first + number as f64 * step))
    };
    let across = |y: f64| vec![dvec2(0.0, y), dvec2(page.size.x, y)];
    let down = |x: f64| vec![dvec2(x, 0.0), dvec2(x, page.size.y)];
    let rows = |first: f64| places(1, first, gap).map(|(_, y)| across(y));
    let dots = |step: f64, stagger: f64| {
        let column = |(number, x): (i64, f64)| {
            places(1, gap * (1.0 - stagger * (number % 2) as f64), gap)
                .map(move |(_, y)| vec![dvec2(x, y), dvec2(x + 0.01, y)])
        };
        places(0, step, step).flat_map(column).collect()
    };
    match page.ruling {
        Ruling::Plain => Vec::new(),
        Ruling::Ruled => vec![(rows(HEADER).collect(), 0.8, BLUE)],
        Ruling::Lined => vec![(rows(HEADER).collect(), 0.8, BLUE), (vec![down(MARGIN)], 0.8, PINK)],
        Ruling::Squared => {
            vec![(rows(gap).chain(places(0, gap, gap).map(|(_, x)| down(x))).collect(), 0.7, GREY)]
        }
        Ruling::Dotted => vec![(dots(gap, 0.0), 2.0, GREY)],
        Ruling::IsometricDots => vec![(dots(gap * ISOMETRIC_WIDTH, 0.5), 2.0, GREY)],
        Ruling::Isometric => {
            let rise = page.size.x / ISOMETRIC_WIDTH / 2.0;
            let count = ((page.size.y + 2.0 * rise) / gap).min(4.0 * MOST_ROWS) as i64;
            let starts = (0..count).map(|number| dvec2(0.0, (number as f64 - (rise / gap).floor()) * gap));
            let slants =
                starts.flat_map(|start| [rise, -rise].map(|rise| (start, start + dvec2(page.size.x, rise))));
            let cut = slants.filter_map(|(from, to)| {
                Some(polyline::stretch_within(from, to, whole)?.map(|t| from.lerp(to, t)).into())
            });
            vec![(
                cut.chain(places(0, 0.0, gap * ISOMETRIC_WIDTH).map(|(_, x)| down(x))).collect(),
                0.7,
                GREY,
            )]
        }
        // Five lines, and then the room of eight.
        Ruling::Staves => {
            let lines = places(1, HEADER, gap).filter(|(number, _)| number % 13 < 5);
            vec![(
                lines
                    .map(|(_, y)| vec![dvec2(MARGIN / 2.0, y), dvec2(page.size.x - MARGIN / 2.0, y)])
                    .collect(),
                0.7,
                Color::rgb(0x555555),
            )]
        }
    }
}
