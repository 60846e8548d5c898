//! The outlines of draw.io's common shapes. It has thousands more, which are drawn as boxes.

use std::f64::consts::TAU;

use glam::DVec2;

use super::style::Style;
use crate::formats::diagram::{block_arrow, octagon, polygon, regular_polygon, turned};
use crate::model::ShapeKind;

/// Returns the outline that a style asks for, if it is known. Where a shape has a line inside it, the outline runs along
/// that line and back.
pub fn kind_of(style: &Style, size: DVec2) -> Option<ShapeKind> {
    let quarter_turns = ["east", "south", "west", "north"]
        .iter()
        .position(|&name| name == style.get("direction"))
        .unwrap_or(0);
    let is_sideways = quarter_turns % 2 == 1;
    let size = if is_sideways { DVec2::new(size.y, size.x) } else { size };
    // This is the width of a slanted side, as a fraction of the shape's.
    let slant = |default: f64| {
        let share = if style.is_on("fixedSize") {
            style.number("size").unwrap_or(20.0) / size.x
        } else {
            style.number("size").unwrap_or(default)
        };
        share.clamp(0.0, 0.5)
    };
    let corner = |default: f64| {
        (style.number("size").unwrap_or(default) / size).clamp(DVec2::ZERO, DVec2::ONE).to_array()
    };
    let kind = match style
        .get("shape")
        .trim_start_matches("mxgraph.flowchart.")
        .trim_start_matches("mxgraph.basic.")
    {
        "" | "rect" | "rectangle" | "label" | "ext" | "tableRow" | "partialRectangle" | "terminator"
        | "mxgraph.bpmn.task" => ShapeKind::Rectangle,
        "ellipse" | "doubleEllipse" | "startState" | "endState" | "waypoint" | "start_1" | "start_2"
        | "on-page_reference" | "mxgraph.bpmn.event" => ShapeKind::Ellipse,
        "rhombus" | "decision" | "mxgraph.bpmn.gateway2" => ShapeKind::Diamond,
        "cylinder" | "cylinder2" | "cylinder3" | "datastore" | "database" if is_sideways => ShapeKind::Queue,
        "cylinder" | "cylinder2" | "cylinder3" | "datastore" | "database" => ShapeKind::Cylinder,
        "direct_data" => ShapeKind::Queue,
        "cloud" => ShapeKind::Cloud,
        "document" | "document2" | "multi-document" => ShapeKind::Document,
        "actor" | "mxgraph.c4.person" | "mxgraph.c4.person2" => ShapeKind::Person,
        "parallelogram" | "data" => ShapeKind::Parallelogram,
        "hexagon" | "preparation" if !is_sideways => ShapeKind::Hexagon,
        "hexagon" => turned(regular_polygon(6, 1.0), 1),
        "triangle" => polygon(&[[0.0, 0.0], [1.0, 0.5], [0.0, 1.0]]),
        "acute_triangle" | "extract_or_measurement" => ShapeKind::Triangle,
        "pentagon" => regular_polygon(5, 1.0),
        "octagon" | "octagon2" => octagon(),
        "star" => regular_polygon(10, 0.4),
        "line" => polygon(&[[0.0, 0.5], [1.0, 0.5]]),
        "singleArrow" | "mxgraph.arrows2.arrow" => {
            let share = |key: &str, default: f64| style.number(key).unwrap_or(default).clamp(0.0, 1.0);
            block_arrow(share("arrowSize", 0.2), share("arrowWidth", 0.3))
        }
        "trapezoid" => polygon(&[[slant(0.2), 0.0], [1.0 - slant(0.2), 0.0], [1.0, 1.0], [0.0, 1.0]]),
        "step" => polygon(&[
            [0.0, 0.0],
            [1.0 - slant(0.2), 0.0],
            [1.0, 0.5],
            [1.0 - slant(0.2), 1.0],
            [0.0, 1.0],
            [slant(0.2), 0.5],
        ]),
        "process" | "predefined_process" => {
            let [left, right] = [slant(0.1), 1.0 - slant(0.1)];
            polygon(&[
                [0.0, 0.0],
                [left, 0.0],
                [left, 1.0],
                [left, 0.0],
                [right, 0.0],
                [right, 1.0],
                [right, 0.0],
                [1.0, 0.0],
                [1.0, 1.0],
                [0.0, 1.0],
            ])
        }
        "note" | "note2" => {
            let [x, y] = corner(30.0);
            polygon(&[
                [0.0, 0.0],
                [1.0 - x, 0.0],
                [1.0 - x, y],
                [1.0, y],
                [1.0 - x, y],
                [1.0 - x, 0.0],
                [1.0, y],
                [1.0, 1.0],
                [0.0, 1.0],
            ])
        }
        "card" => {
            let [x, y] = corner(30.0);
            polygon(&[[x, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [0.0, y]])
        }
        "manualInput" | "manual_input" => {
            polygon(&[[0.0, corner(30.0)[1]], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]])
        }
        "offPageConnector" | "off-page_reference" => {
            polygon(&[[0.0, 0.0], [1.0, 0.0], [1.0, 0.625], [0.5, 1.0], [0.0, 0.625]])
        }
        "callout" => {
            let bottom = 1.0 - corner(30.0)[1];
            polygon(&[
                [0.0, 0.0],
                [1.0, 0.0],
                [1.0, bottom],
                [0.65, bottom],
                [0.5, 1.0],
                [0.5, bottom],
                [0.0, bottom],
            ])
        }
        "folder" => {
            let y = (style.number("tabHeight").unwrap_or(20.0) / size.y).clamp(0.0, 1.0);
            let x = (style.number("tabWidth").unwrap_or(60.0) / size.x).clamp(0.0, 1.0);
            polygon(&[[0.0, 0.0], [x, 0.0], [x, y], [0.0, y], [1.0, y], [1.0, 1.0], [0.0, 1.0]])
        }
        "umlActor" => stick_figure(),
        "umlFrame" => {
            let [x, y] = (header_of(style, size)? / size).to_array();
            polygon(&[
                [0.0, 0.0],
                [x, 0.0],
                [x, y],
                [0.0, y],
                [0.0, 1.0],
                [1.0, 1.0],
                [1.0, 0.0],
                [x, 0.0],
                [1.0, 0.0],
                [1.0, 1.0],
                [0.0, 1.0],
            ])
        }
        "umlLifeline" => {
            let y = corner(40.0)[1];
            polygon(&[[0.0, 0.0], [1.0, 0.0], [1.0, y], [0.5, y], [0.5, 1.0], [0.5, y], [0.0, y]])
        }
        "swimlane" | "table" => return Some(swimlane(style, header_of(style, size)? / size)),
        _ => return None,
    };
    Some(turned(kind, quarter_turns as u32))
}

/// Returns the size of the part at the top left that holds the label, for a shape that has such a part.
pub fn header_of(style: &Style, size: DVec2) -> Option<DVec2> {
    let depth = match style.get("shape") {
        "swimlane" | "table" => style.number("startSize"),
        "umlLifeline" => style.number("size"),
        "umlFrame" => {
            return Some(
                DVec2::new(style.number("width").unwrap_or(60.0), style.number("height").unwrap_or(30.0))
                    .clamp(DVec2::ZERO, size),
            );
        }
        _ => return None,
    };
    let depth = depth.unwrap_or(40.0).max(0.0);
    Some(if style.get("horizontal") == "0" { size.with_x(depth) } else { size.with_y(depth) }.min(size))
}

fn stick_figure() -> ShapeKind {
    let head = (0..=16).map(|step| {
        (DVec2::from_angle(TAU * (0.25 + f64::from(step) / 16.0)) * DVec2::new(0.25, 0.125)
            + DVec2::new(0.5, 0.125))
        .to_array()
    });
    let [shoulders, hips] = [[0.5, 1.0 / 3.0], [0.5, 2.0 / 3.0]];
    let limbs =
        [shoulders, [0.0, 1.0 / 3.0], [1.0, 1.0 / 3.0], shoulders, hips, [0.0, 1.0], hips, [1.0, 1.0], hips];
    polygon(&Vec::from_iter(head.chain(limbs)))
}

/// Only the header is filled, unless the body has a colour too.
fn swimlane(style: &Style, header: DVec2) -> ShapeKind {
    let is_at_left = header.x < 1.0;
    let depth = header.min_element();
    let corners = if matches!(style.get("swimlaneFillColor"), "" | "none") {
        vec![
            [0.0, 0.0],
            [1.0, 0.0],
            [1.0, depth],
            [0.0, depth],
            [0.0, 1.0],
            [1.0, 1.0],
            [1.0, depth],
            [1.0, 1.0],
            [0.0, 1.0],
        ]
    } else {
        vec![[0.0, 0.0], [1.0, 0.0], [1.0, depth], [0.0, depth], [1.0, depth], [1.0, 1.0], [0.0, 1.0]]
    };
    polygon(&Vec::from_iter(corners.into_iter().map(|[x, y]| if is_at_left { [y, x] } else { [x, y] })))
}
