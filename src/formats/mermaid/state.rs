//! State diagrams.

use glam::{DVec2, dvec2};
use merman_model::families::state::{StateDiagramModel, StateNode};
use serde_json::Value;

use super::graph::{Edge, Graph};
use super::style;
use crate::model::graph_layout::Direction;
use crate::model::{Color, Dash, Figure, Head, ROUNDED_RADIUS, Shape, ShapeKind};

/// Mermaid puts each note in a cluster of its own, which is not drawn.
const NOTE_CLUSTER: &str = "noteGroup";

pub fn graph(model: &StateDiagramModel) -> Graph {
    let mut graph = Graph::new(&model.direction);
    for node in model.nodes.iter().filter(|node| node.shape != NOTE_CLUSTER) {
        graph.add(&node.id, Figure::Shape(shape_of(node, graph.direction)), node.parent_id.as_deref());
    }
    for edge in &model.edges {
        let (head, dash) = if edge.classes.contains("note-edge") {
            (Head::None, Dash::Dotted)
        } else {
            (Head::Triangle, Dash::Solid)
        };
        graph.edges.push(Edge::new(
            &edge.start,
            &edge.end,
            style::connector([Head::None, head], dash, style::label(&edge.label)),
        ));
    }
    graph
}

fn shape_of(node: &StateNode, direction: Direction) -> Shape {
    let label = match &node.label {
        Some(Value::Array(lines)) => lines.iter().filter_map(Value::as_str).collect(),
        label => Vec::from_iter(label.as_ref().and_then(Value::as_str)),
    };
    let text = Vec::from_iter(label.into_iter().chain(node.description.iter().flatten().map(String::as_str)))
        .join("\n");
    let mark = |form, size: DVec2| {
        let mut mark = Shape { size, ..style::shape(form, Default::default()) };
        mark.style.fill = Some(style::LINE_COLOR);
        mark
    };
    let mut shape = match node.shape.as_str() {
        "stateStart" => return mark(ShapeKind::Ellipse, DVec2::splat(20.0)),
        "stateEnd" => {
            let mut end = mark(ShapeKind::Ellipse, DVec2::splat(20.0));
            end.style.fill = Some(Color::WHITE);
            end.style.width = 5.0;
            return end;
        }
        "fork" | "join" if matches!(direction, Direction::Down | Direction::Up) => {
            return mark(ShapeKind::Rectangle, dvec2(90.0, 8.0));
        }
        "fork" | "join" => return mark(ShapeKind::Rectangle, dvec2(8.0, 90.0)),
        "choice" => {
            return Shape {
                size: DVec2::splat(36.0),
                ..style::shape(ShapeKind::Diamond, Default::default())
            };
        }
        "note" => return style::note(&text),
        "divider" => style::cluster(Default::default()),
        _ if node.is_group => style::cluster(style::label(&text)),
        _ => Shape { radius: ROUNDED_RADIUS, ..style::shape(ShapeKind::Rectangle, style::label(&text)) },
    };
    style::apply_css(
        node.css_compiled_styles.iter().chain(&node.css_styles),
        &mut shape.style,
        &mut shape.label,
    );
    shape.fit_to_label();
    shape
}
