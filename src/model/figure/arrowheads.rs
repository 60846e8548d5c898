//! The arrowheads at a connector's ends.

use glam::{DVec2, dvec2};

use crate::geometry::{Polyline, polyline};
use crate::model::Head;

pub struct Arrowhead {
    /// If the head is filled, the first of these is its outline.
    pub lines: Vec<Polyline>,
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
        lines: shape
            .iter()
            .map(|part| part.iter().map(|&point| tip + back.rotate(point)).collect())
            .collect(),
        is_filled: matches!(head, Head::Triangle | Head::Dot | Head::Diamond),
    })
}

/// Returns a head of length 1 with its tip at the origin, and how far along x the connector begins.
fn unit_shape(head: Head, tolerance: f64) -> Option<(Vec<Polyline>, f64)> {
    let wings = |x: f64, y: f64, tip: f64| vec![dvec2(x, y), dvec2(tip, 0.0), dvec2(x, -y)];
    let bar = |x: f64| wings(x, 0.5, x);
    let ring =
        |x: f64, radius: f64| polyline::arc(dvec2(x, 0.0), DVec2::splat(radius), [0.0, 1.0], tolerance);
    let foot = wings(0.0, 0.5, 0.9);
    let stem = vec![DVec2::ZERO, DVec2::X * 0.9];
    Some(match head {
        Head::None => return None,
        Head::Arrow => (vec![wings(0.88, 0.45, 0.0)], 0.0),
        Head::Bar => (vec![bar(0.0)], 0.0),
        Head::CrowsFoot => (vec![foot], 0.0),
        Head::ExactlyOne => (vec![bar(0.45), bar(0.85)], 0.0),
        Head::OneOrMany => (vec![foot, bar(0.95)], 0.0),
        Head::ZeroOrOne => (vec![bar(0.45), stem, ring(1.2, 0.3)], 1.5),
        Head::ZeroOrMany => (vec![foot, stem, ring(1.2, 0.3)], 1.5),
        Head::Cross => (vec![wings(0.05, 0.35, 0.4), wings(0.75, 0.35, 0.4)], 0.0),
        Head::Triangle | Head::HollowTriangle => (vec![polyline::closed(wings(0.9, 0.42, 0.0))], 0.9),
        Head::Diamond | Head::HollowDiamond => {
            (vec![polyline::closed([wings(0.6, 0.38, 0.0), vec![dvec2(1.2, 0.0)]].concat())], 1.2)
        }
        Head::Dot | Head::HollowDot => (vec![ring(0.35, 0.35)], 0.7),
    })
}
