//! Reads Rnote's closed shapes as shapes, and its open ones as connectors.

use glam::DVec2;
use serde_json::Value;

use super::fields::{transform_of, variant};
use super::style::Style;
use crate::formats::builder::MIN_SIZE;
use crate::formats::error::ItemError;
use crate::formats::foreign_json::LenientValue;
use crate::geometry::{Polyline, Rect, polyline};
use crate::model::{Connector, Figure, Head, Id, Item, Route, Shape, ShapeKind, ShapeStyle};

const KINDS: [&str; 8] = ["rect", "ellipse", "polygon", "line", "arrow", "polyline", "quadbez", "cubbez"];
/// A Bézier curve becomes a curve through points. There are enough points for straight lines to follow it
/// within this fraction of its size.
const RELATIVE_TOLERANCE: f64 = 5e-3;

pub fn item(id: Id, stroke: &Value) -> Result<Item, ItemError> {
    let (kind, fields) = variant(&stroke["shape"], &KINDS).ok_or(ItemError::UnsupportedShape)?;
    let style = Style::of(stroke).shape_style();
    let shape = |form, size| Shape { style, ..Shape::new(form, size) };
    let item = match kind {
        "rect" => centred(id, fields, |size| Figure::Shape(shape(ShapeKind::Rectangle, size))),
        "ellipse" => centred(id, fields, |size| Figure::Shape(shape(ShapeKind::Ellipse, size))),
        "polygon" => path_of(fields).map(|corners| {
            let (polygon, origin) = shape(ShapeKind::default(), DVec2::ONE).with_corners(&corners);
            Item::new(id, origin, Figure::Shape(polygon))
        }),
        _ => connector(id, kind, fields, style),
    };
    item.ok_or(ItemError::BadPoint)
}

/// Returns an item that fills an Rnote rectangle or ellipse, which is centred on the origin and then
/// transformed.
pub fn centred(id: Id, fields: &Value, figure: impl FnOnce(DVec2) -> Figure) -> Option<Item> {
    let half = fields["cuboid"]["half_extents"].point().or(fields["radii"].point())?;
    let size = (2.0 * half.abs()).max(MIN_SIZE);
    Some(Item::new(id, -size / 2.0, figure(size)).transformed(transform_of(fields)))
}

/// Returns a segment as a cubic curve, if `fields` has the control points of a quadratic or a cubic.
pub fn bezier(start: DVec2, fields: &Value, end: DVec2) -> Option<[DVec2; 4]> {
    Some(match fields["cp"].point() {
        Some(control) => [start, start.lerp(control, 2.0 / 3.0), end.lerp(control, 2.0 / 3.0), end],
        None => [start, fields["cp1"].point()?, fields["cp2"].point()?, end],
    })
}

fn connector(id: Id, kind: &str, fields: &Value, style: ShapeStyle) -> Option<Item> {
    let start = fields["start"].point()?;
    let end = fields["end"].point().or(fields["tip"].point());
    let (route, points) = match kind {
        "polyline" => (Route::Straight, path_of(fields)?),
        "line" | "arrow" => (Route::Straight, vec![start, end?]),
        _ => {
            let curve = bezier(start, fields, end?)?;
            let rest =
                polyline::cubic(curve, Rect::enclosing(curve).size().max_element() * RELATIVE_TOLERANCE);
            (Route::Curved, [start].into_iter().chain(rest).collect())
        }
    };
    let connector = Connector {
        route,
        heads: [Head::None, if kind == "arrow" { Head::Arrow } else { Head::None }],
        style: ShapeStyle { fill: style.fill.filter(|_| points.len() > 2), ..style },
        ..Connector::new(points.iter().map(|point| point - start).collect())
    };
    Some(Item::new(id, start, Figure::Connector(connector)))
}

fn path_of(fields: &Value) -> Option<Polyline> {
    [&fields["start"]].into_iter().chain(fields["path"].list()).map(LenientValue::point).collect()
}
