//! Flowcharts.

use merman_model::families::flowchart::{
    FlowEdge, FlowEdgeMarker, FlowEdgeStroke, FlowEdgeVisibility, FlowNode, FlowchartModel,
};

use super::graph::{Edge, Graph};
use super::style;
use crate::formats::diagram::polygon;
use crate::formats::warnings::Warnings;
use crate::model::{Dash, Figure, Head, ROUNDED_RADIUS, Shape, ShapeKind};

const THICK_WIDTH: f64 = 3.5;

pub fn graph(model: &FlowchartModel, warnings: &mut Warnings) -> Graph {
    let mut graph = Graph::new(model.direction.as_deref().unwrap_or_default());
    let of_classes = |classes: &[String]| {
        Vec::from_iter(classes.iter().filter_map(|class| model.class_defs.get(class)).flatten())
    };
    for node in model.nodes.iter().filter(|node| !node.is_subgraph_anchor()) {
        let mut shape = shape_of(node, warnings);
        let css =
            of_classes(&["default".into()]).into_iter().chain(of_classes(&node.classes)).chain(&node.styles);
        style::apply_css(css, &mut shape.style, &mut shape.label);
        shape.fit_to_label();
        if node.layout_shape.as_deref().is_some_and(|name| name.contains("circ")) {
            shape.size = glam::DVec2::splat(shape.size.max_element());
        }
        graph.add(&node.id, Figure::Shape(shape), None).link = node.link.clone();
    }
    for (index, subgraph) in model.subgraphs.iter().enumerate() {
        let mut cluster = style::cluster(style::typed_label(&subgraph.title, subgraph.label_type.as_deref()));
        let (classes, styles) = model.effective_subgraph_css(index, subgraph);
        style::apply_css(
            of_classes(classes).into_iter().chain(styles),
            &mut cluster.style,
            &mut cluster.label,
        );
        graph.add(&subgraph.id, style::fitted(cluster), None);
        if subgraph.dir.is_some() && subgraph.dir != model.direction && subgraph.has_explicit_dir {
            warnings.add("laid out a subgraph in the direction of the whole diagram, and not in its own");
        }
    }
    for subgraph in &model.subgraphs {
        graph.adopt(&subgraph.id, &subgraph.nodes);
    }
    let default_css = model.edge_defaults.as_ref().map_or(&[][..], |defaults| &defaults.style);
    graph.edges = model.edges.iter().map(|edge| edge_of(edge, default_css)).collect();
    graph
}

fn shape_of(node: &FlowNode, warnings: &mut Warnings) -> Shape {
    let name = node.layout_shape.as_deref().unwrap_or("rect");
    let form = match name {
        "squareRect" | "rect" | "rectangle" | "proc" | "process" | "text" | "roundedRect" | "rounded"
        | "event" | "stadium" | "pill" | "terminal" | "subroutine" | "subproc" | "fr-rect" => {
            ShapeKind::Rectangle
        }
        "circle" | "circ" | "doublecircle" | "dbl-circ" | "ellipse" => ShapeKind::Ellipse,
        "diamond" | "diam" | "decision" | "question" => ShapeKind::Diamond,
        "cylinder" | "cyl" | "db" | "database" | "lin-cyl" | "disk" => ShapeKind::Cylinder,
        "h-cyl" | "das" | "horizontal-cylinder" => ShapeKind::Queue,
        "hexagon" | "hex" | "prepare" => ShapeKind::Hexagon,
        "lean_right" | "lean-r" | "lean-right" | "in-out" => ShapeKind::Parallelogram,
        "doc" | "document" | "docs" | "lin-doc" | "tag-doc" => ShapeKind::Document,
        "tri" | "triangle" | "extract" => ShapeKind::Triangle,
        "cloud" => ShapeKind::Cloud,
        "person" => ShapeKind::Person,
        "lean_left" | "lean-l" | "lean-left" | "out-in" => {
            polygon(&[[0.0, 0.0], [0.86, 0.0], [1.0, 1.0], [0.14, 1.0]])
        }
        "trapezoid" | "trap-b" | "priority" => polygon(&[[0.14, 0.0], [0.86, 0.0], [1.0, 1.0], [0.0, 1.0]]),
        "inv_trapezoid" | "trap-t" | "manual" => polygon(&[[0.0, 0.0], [1.0, 0.0], [0.86, 1.0], [0.14, 1.0]]),
        "odd" | "rect_left_inv_arrow" => {
            polygon(&[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [0.12, 0.5]])
        }
        _ => {
            warnings.add(format!("made the shape \"{name:.40}\" a rectangle"));
            ShapeKind::Rectangle
        }
    };
    if node.icon.is_some() || node.img.is_some() {
        warnings.add("left out a node's icon or image");
    }
    let mut shape = style::shape(
        form,
        style::typed_label(node.label.as_deref().unwrap_or(&node.id), node.label_type.as_deref()),
    );
    match name {
        "roundedRect" | "rounded" | "event" => shape.radius = ROUNDED_RADIUS / 2.0,
        "stadium" | "pill" | "terminal" => shape.radius = 2.0 * ROUNDED_RADIUS,
        "doublecircle" | "dbl-circ" | "subroutine" | "subproc" | "fr-rect" => shape.style.width = THICK_WIDTH,
        "text" => (shape.style.width, shape.style.fill) = (0.0, None),
        _ => {}
    }
    shape
}

fn edge_of(edge: &FlowEdge, default_css: &[String]) -> Edge {
    let heads = [edge.start_marker, edge.end_marker].map(|marker| match marker {
        FlowEdgeMarker::None => Head::None,
        FlowEdgeMarker::Point => Head::Triangle,
        FlowEdgeMarker::Circle => Head::Dot,
        FlowEdgeMarker::Cross => Head::Cross,
    });
    let mut connector = style::connector(
        heads,
        if edge.stroke_kind == FlowEdgeStroke::Dotted { Dash::Dashed } else { Dash::Solid },
        Default::default(),
    );
    if edge.stroke_kind == FlowEdgeStroke::Thick {
        connector.style.width = THICK_WIDTH;
    }
    style::apply_css(default_css.iter().chain(&edge.style), &mut connector.style, &mut connector.label);
    connector.style.fill = None;
    connector
        .set_label(style::typed_label(edge.label.as_deref().unwrap_or_default(), edge.label_type.as_deref()));
    let mut result = Edge { length: edge.length, ..Edge::new(&edge.from, &edge.to, connector) };
    result.connector.take_if(|_| edge.visibility == FlowEdgeVisibility::Invisible);
    result
}
