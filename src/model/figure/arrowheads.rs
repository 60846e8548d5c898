//! The arrowheads at a connector's ends.

use glam::{DVec2, dvec2};

use crate::geometry::{Polyline, polyline};
use crate::model::Head;

pub struct Arrowhead {
    pub line: Polyline,
    pub is_filled: bool,
}

/// Places `head` at the start of `line`, and shortens `line` so that it does not show inside the head.
pub fn attach(head: Head, length: f64, line: &mut Polyline, tolerance: f64) -> Option<Arrowhead> {
    let (shape, depth) = unit_shape(head, tolerance / length)?;
    let tip = line[0];
    let back = (polyline::point_along(line, length) - tip).normalize_or_zero() * length;
    if depth > 0.0 {
        let hidden = line.iter().take_while(|point| point.distance(tip) < depth * length).count();
        line.splice(..hidden.min(line.len() - 1), [tip + back * depth]);
    }
    Some(Arrowhead {
        line: shape.into_iter().map(|point| tip + back.rotate(point)).collect(),
        is_filled: matches!(head, Head::Triangle | Head::Dot | Head::Diamond),
    })
}

/// Returns a head of length 1 with its tip at the origin, and how far along x the connector begins.
fn unit_shape(head: Head, tolerance: f64) -> Option<(Polyline, f64)> {
    let wings = |x: f64, y: f64, tip: f64| vec![dvec2(x, y), dvec2(tip, 0.0), dvec2(x, -y)];
    Some(match head {
        Head::None => return None,
        Head::Arrow => (wings(0.88, 0.45, 0.0), 0.0),
        Head::Bar => (wings(0.0, 0.5, 0.0), 0.0),
        Head::CrowsFoot => (wings(0.0, 0.5, 0.9), 0.0),
        Head::Triangle | Head::HollowTriangle => (polyline::closed(wings(0.9, 0.42, 0.0)), 0.9),
        Head::Diamond | Head::HollowDiamond => {
            (polyline::closed([wings(0.6, 0.38, 0.0), vec![dvec2(1.2, 0.0)]].concat()), 1.2)
        }
        Head::Dot | Head::HollowDot => {
            (polyline::arc(dvec2(0.35, 0.0), DVec2::splat(0.35), [0.0, 1.0], tolerance), 0.7)
        }
    })
}
