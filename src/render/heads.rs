//! The marks at a connector's ends.

use glam::{DVec2, dvec2};

use crate::board::{Connector, Head};
use crate::geometry::{Polyline, polyline};

pub struct Mark {
    pub lines: Vec<Polyline>,
    /// Its first line encloses paint.
    pub is_filled: bool,
}

/// Also shortens `line`, the connector's own, so that it does not show inside a head.
pub fn heads_of(connector: &Connector, line: &mut Polyline, tolerance: f64) -> Vec<Mark> {
    let length = connector.head_length();
    let mark_at_start = |head: Head| {
        let (lines, depth) = drawing(head, tolerance / length);
        let (tip, back) =
            (line[0], (polyline::point_along(line, length) - line[0]).normalize_or_zero() * length);
        if depth > 0.0 {
            let inside = line.iter().take_while(|point| point.distance(tip) < depth * length).count();
            line.splice(..inside.min(line.len() - 1), [tip + back * depth]);
        }
        line.reverse();
        let placed = lines.iter().map(|line| line.iter().map(|&point| tip + back.rotate(point)).collect());
        Mark {
            lines: placed.collect(),
            is_filled: matches!(head, Head::Triangle | Head::Dot | Head::Diamond),
        }
    };
    connector.heads.map(mark_at_start).into_iter().filter(|mark| !mark.lines.is_empty()).collect()
}

/// With the tip at the origin and the line along x, in head lengths; and where the line should begin.
fn drawing(head: Head, tolerance: f64) -> (Vec<Polyline>, f64) {
    let wings = |x: f64, y: f64, tip: f64| vec![dvec2(x, y), dvec2(tip, 0.0), dvec2(x, -y)];
    match head {
        Head::None => (Vec::new(), 0.0),
        Head::Arrow => (vec![wings(0.88, 0.45, 0.0)], 0.0),
        Head::Bar => (vec![wings(0.0, 0.5, 0.0)], 0.0),
        Head::CrowsFoot => (vec![wings(0.0, 0.5, 0.9)], 0.0),
        Head::Triangle | Head::HollowTriangle => (vec![polyline::closed(wings(0.9, 0.42, 0.0))], 0.9),
        Head::Diamond | Head::HollowDiamond => {
            (vec![polyline::closed([wings(0.6, 0.38, 0.0), vec![dvec2(1.2, 0.0)]].concat())], 1.2)
        }
        Head::Dot | Head::HollowDot => {
            (vec![polyline::arc(dvec2(0.35, 0.0), DVec2::splat(0.35), [0.0, 1.0], tolerance)], 0.7)
        }
    }
}
