//! Converts tldraw's arrows and lines to connectors.

use glam::DVec2;
use serde_json::Value;

use super::ink::position;
use super::style::{ARROW_LABEL_SIZES, Style};
use crate::formats::conversions::value_of;
use crate::formats::diagram::Targets;
use crate::formats::error::ItemError;
use crate::formats::foreign_json::LenientValue;
use crate::formats::warnings::Warnings;
use crate::geometry::{Polyline, polyline};
use crate::model::{BindTarget, Binding, Connector, Head, Id, Item, Route, ShapeStyle, elbow, routing};

/// Each head when the arrow has no fill, and when it has one.
const HEADS: [(&str, [Head; 2]); 7] = [
    ("none", [Head::None; 2]),
    ("arrow", [Head::Arrow; 2]),
    ("triangle", [Head::HollowTriangle, Head::Triangle]),
    ("dot", [Head::HollowDot, Head::Dot]),
    ("diamond", [Head::HollowDiamond, Head::Diamond]),
    ("bar", [Head::Bar; 2]),
    ("pipe", [Head::None; 2]),
];
const ENDS: [&str; 2] = ["start", "end"];
/// tldraw draws an arrow straight if it bends by less than this.
const MIN_BEND: f64 = 8.0;
const ARC_STEPS: u32 = 64;

pub fn line(style: Style) -> Result<Connector, ItemError> {
    let mut points = match style.props.get("points").unwrap_or(&style.props["handles"]) {
        Value::Object(points) => Vec::from_iter(points.values().filter(|point| point.is_object())),
        other => Vec::from_iter(other.list()),
    };
    points.sort_by_key(|point| point["index"].text());
    let points: Polyline =
        points.into_iter().map(position).collect::<Option<_>>().ok_or(ItemError::IncompletePoint)?;
    let route = match points.len() {
        0 | 1 => return Err(ItemError::TooFewPoints),
        3.. if style.props["spline"] == "cubic" => Route::Curved,
        _ => Route::Straight,
    };
    Ok(Connector { route, style: style.of_shape(), ..Connector::new(points) })
}

/// Returns an arrow that is straight and unbound, for `routed` to finish.
pub fn unrouted(style: Style, warnings: &mut Warnings) -> Connector {
    let line = style.of_shape();
    let heads = [("arrowheadStart", "none"), ("arrowheadEnd", "arrow")].map(|(key, default)| {
        let forms = value_of(&HEADS, style.props[key].as_str().unwrap_or(default)).unwrap_or_else(|| {
            warnings.add("gave an arrow the nearest head that Inkfield has");
            [Head::HollowDiamond, Head::Diamond]
        });
        forms[usize::from(line.fill.is_some())]
    });
    let mut connector = Connector {
        heads,
        style: ShapeStyle { fill: None, ..line },
        label: style.text(ARROW_LABEL_SIZES, "labelColor", warnings),
        label_position: style.props["labelPosition"]
            .number()
            .map(|share| share.clamp(0.0, 1.0))
            .filter(|&share| share != 0.5),
        ..Connector::new(ENDS.map(|end| position(&style.props[end]).unwrap_or_default()).into())
    };
    connector.set_label(connector.label.text.clone());
    connector
}

/// Binds an arrow's ends and bends it. Before bindings were records, they were in the arrow's own `start` and `end`.
pub fn routed(item: &Item, props: &Value, records: [Option<&Value>; 2], targets: &Targets) -> Item {
    let Some(mut connector) = item.connector().cloned() else { return item.clone() };
    connector.points = item.geometry().to_board(connector.points);
    let bound = [0, 1].map(|end| {
        let (name, fields) = records[end]
            .map_or((&props[ENDS[end]]["boundShapeId"], &props[ENDS[end]]), |record| {
                (&record["toId"], &record["props"])
            });
        let target = targets.item_or_group(Id::from(name.as_str()?.to_owned()))?;
        let centre = target.centre_binding();
        let precise = position(&fields["normalizedAnchor"]).filter(|_| fields["isPrecise"] != false);
        let at = precise.map_or(centre.at, |at| at.clamp(DVec2::ZERO, DVec2::ONE));
        connector.bindings[end] = Some(Binding { at, ..centre });
        connector.points[end] = target.anchor_point(at);
        Some(target)
    });
    let bend = props["bend"].number().unwrap_or(0.0);
    if props["kind"] == "elbow" {
        connector.route = Route::Elbow;
    } else if bend.abs() >= MIN_BEND
        && let Some(arc) = arc(connector.ends(), bend)
    {
        follow_arc(&mut connector, arc, &bound);
    }
    let routed = routing::route(&item.with_connector(connector), |id| targets.item(id));
    props["elbowMidPoint"].number().and_then(|share| with_middle_segment_at(&routed, share)).unwrap_or(routed)
}

/// Moves the middle one of an elbow's three segments to `share` of the way between its ends, unless it is there.
fn with_middle_segment_at(item: &Item, share: f64) -> Option<Item> {
    let connector = item.connector().filter(|connector| connector.route == Route::Elbow && share != 0.5)?;
    let [start, first, second, end] = item.geometry().to_board(connector.points.clone())[..] else {
        return None;
    };
    let points =
        elbow::with_segment_at(&[start, first, second, end], 1, start.lerp(end, share.clamp(0.1, 0.9)));
    ((first - start).dot(end - second) > 0.0)
        .then(|| item.with_connector(Connector { points, pinned: true, ..connector.clone() }))
}

/// Returns the part of a circle between two ends whose middle is `bend` to the side of the line between them.
fn arc([start, end]: [DVec2; 2], bend: f64) -> Option<Polyline> {
    let half_chord = start.distance(end) / 2.0;
    let radius = (half_chord * half_chord + bend * bend) / (2.0 * bend);
    let centre = start.midpoint(end) + (end - start).try_normalize()?.perp() * (bend - radius);
    let sweep = -4.0 * (bend / half_chord).atan();
    Some(
        (0..=ARC_STEPS)
            .map(|step| {
                centre
                    + DVec2::from_angle(sweep * f64::from(step) / f64::from(ARC_STEPS)).rotate(start - centre)
            })
            .collect(),
    )
}

/// Makes a connector a curve along the part of `arc` that is outside its targets.
fn follow_arc(connector: &mut Connector, arc: Polyline, targets: &[Option<BindTarget>; 2]) {
    let is_outside =
        |end: usize, point: DVec2| targets[end].as_ref().is_none_or(|target| !target.contains(point));
    let first = arc.iter().position(|&point| is_outside(0, point)).unwrap_or(0);
    let last = arc.iter().rposition(|&point| is_outside(1, point)).unwrap_or(arc.len() - 1);
    let shown = if first < last { &arc[first..=last] } else { &arc[..] };
    let length = polyline::length(shown);
    // One bend is easiest to edit, but cannot follow a deep arc.
    let steps = if length > 1.05 * shown[0].distance(shown[shown.len() - 1]) { 4 } else { 2 };
    let points: Polyline =
        (0..=steps).map(|step| polyline::point_along(shown, length * step as f64 / steps as f64)).collect();
    for (end, [tip, neighbour]) in [[0, 1], [steps, steps - 1]].into_iter().enumerate() {
        connector.bindings[end] =
            targets[end].as_ref().map(|target| target.binding_along(points[neighbour], points[tip]));
    }
    connector.route = Route::Curved;
    connector.points = points;
}
