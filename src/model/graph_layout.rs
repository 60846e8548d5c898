//! Lays out a graph in ranks, with dugong, which is a port of dagre.

use dugong::graphlib::{self, GraphOptions};
use dugong::{EdgeLabel, GraphLabel, NodeLabel, RankDir};
use glam::{DVec2, dvec2};

use super::{BindTarget, Connector, Figure, Id, Item, Route, routing};
use crate::geometry::{Polyline, Rect, distance_to_segment};

pub const MAX_NODES: usize = 1000;
pub const MAX_EDGES: usize = 2000;
const NODE_GAP: f64 = 56.0;
const RANK_GAP: f64 = 84.0;
const EDGE_GAP: f64 = 28.0;
/// The room that is kept on each side of a node for an edge to itself.
const LOOP_ROOM: f64 = 40.0;
/// An edge is drawn straight past a bend that is less than this far out of line.
const MIN_BEND: f64 = 6.0;

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum LayoutError {
    #[error("it has more than {MAX_NODES} boxes or {MAX_EDGES} connectors")]
    TooLarge,
    #[error("it cannot be laid out")]
    Failed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Direction {
    #[default]
    Down,
    Up,
    Right,
    Left,
}

/// A node that is the parent of others is a cluster, and gets the size that they need.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub size: DVec2,
    pub parent: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// The indexes of the nodes that it leads from and to.
    pub ends: [usize; 2],
    pub label_size: DVec2,
    /// The least number of ranks that it spans.
    pub length: usize,
}

pub struct Layout {
    pub boxes: Vec<Rect>,
    pub routes: Vec<EdgeRoute>,
}

#[derive(Clone, Debug, Default)]
pub struct EdgeRoute {
    /// The points that it passes through between its two nodes.
    bends: Polyline,
    label: Option<DVec2>,
}

/// Returns the box of each node and the route of each edge. No node may be its own ancestor.
pub fn lay_out(nodes: &[Node], edges: &[Edge], direction: Direction) -> Result<Layout, LayoutError> {
    if nodes.len() > MAX_NODES || edges.len() > MAX_EDGES {
        return Err(LayoutError::TooLarge);
    }
    let mut first_children = vec![None; nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev() {
        if let Some(parent) = node.parent {
            first_children[parent] = Some(index);
        }
    }
    // An edge cannot end on a cluster, so it ends on a node inside.
    let leaf =
        |node: usize| std::iter::successors(Some(node), |&node| first_children[node]).last().unwrap_or(node);
    let mut graph = graphlib::Graph::new(GraphOptions { multigraph: true, compound: true, directed: true });
    let rankdir = match direction {
        Direction::Down => RankDir::TB,
        Direction::Up => RankDir::BT,
        Direction::Right => RankDir::LR,
        Direction::Left => RankDir::RL,
    };
    graph.set_graph(GraphLabel {
        rankdir,
        nodesep: NODE_GAP,
        ranksep: RANK_GAP,
        edgesep: EDGE_GAP,
        ..GraphLabel::default()
    });
    for (index, node) in nodes.iter().enumerate() {
        let has_loop = edges.iter().any(|edge| edge.ends == [index; 2]);
        let size = node.size + if has_loop { 2.0 * LOOP_ROOM } else { 0.0 };
        graph
            .set_node(index.to_string(), NodeLabel { width: size.x, height: size.y, ..NodeLabel::default() });
    }
    for (index, node) in nodes.iter().enumerate() {
        if let Some(parent) = node.parent {
            graph.set_parent(index.to_string(), parent.to_string());
        }
    }
    for (index, edge) in edges.iter().enumerate().filter(|(_, edge)| leaf(edge.ends[0]) != leaf(edge.ends[1]))
    {
        let [from, to] = edge.ends.map(|end| leaf(end).to_string());
        let [width, height] = edge.label_size.into();
        let label =
            EdgeLabel { width, height, minlen: edge.length.max(1), weight: 1.0, ..EdgeLabel::default() };
        graph.set_edge_named(from, to, Some(index.to_string()), Some(label));
    }
    dugong::layout(&mut graph).map_err(|_| LayoutError::Failed)?;

    let place = |(index, node): (usize, &Node)| {
        let placed = graph.node(&index.to_string())?;
        let size =
            if first_children[index].is_some() { dvec2(placed.width, placed.height) } else { node.size };
        Some(Rect::centred(dvec2(placed.x?, placed.y?), size))
    };
    let boxes: Vec<Rect> =
        nodes.iter().enumerate().map(place).collect::<Option<_>>().ok_or(LayoutError::Failed)?;
    let route = |(index, edge): (usize, &Edge)| {
        let [from, to] = edge.ends.map(|end| leaf(end).to_string());
        let placed = graph.edge(&from, &to, Some(&index.to_string()))?;
        let is_outside =
            |point: &DVec2| edge.ends.iter().all(|&end| !boxes[end].inflated(1.0).contains(*point));
        let points = Vec::from_iter(placed.points.iter().map(|point| dvec2(point.x, point.y)));
        // These are where a B-spline with the layout's points would pass, so the curve does not overshoot.
        let smoothed =
            points.array_windows().map(|&[before, point, after]| (before + 4.0 * point + after) / 6.0);
        let bends = smoothed.filter(is_outside).collect();
        Some(EdgeRoute { bends, label: placed.x.zip(placed.y).map(DVec2::from).filter(is_outside) })
    };
    let routes = edges.iter().enumerate().map(|edge| route(edge).unwrap_or_default()).collect();
    Ok(Layout { boxes, routes })
}

impl EdgeRoute {
    /// Returns a connector along this route moved by `offset`, with its ends aimed at the centres of its items. An
    /// elbow finds its own way, as does a connector from an item to itself.
    pub fn apply(&self, item: &Item, offset: DVec2, target_of: impl Fn(Id) -> Option<BindTarget>) -> Item {
        let Some(connector) = item.connector() else { return item.clone() };
        let [Some(from), Some(to)] = routing::targets(connector, &target_of) else { return item.clone() };
        let bends = self.bends.iter().map(|bend| bend + offset);
        let points = without_slight_bends(
            [from.bounds().centre()].into_iter().chain(bends).chain([to.bounds().centre()]).collect(),
        );
        let route = match points.len() {
            _ if connector.route == Route::Elbow || from.id() == to.id() => Route::Elbow,
            2 => Route::Straight,
            _ => Route::Curved,
        };
        let bindings = [&from, &to].map(|target| Some(target.centre_binding()));
        let connector =
            Connector { points, route, bindings, pinned: false, label_position: None, ..connector.clone() };
        let routed = routing::route(&item.with_connector(connector), target_of);
        let Some(label) = self.label.filter(|_| route != Route::Elbow && !item.text().is_empty()) else {
            return routed;
        };
        let label = routed.geometry().to_local(label + offset);
        routed.edited(|figure| {
            if let Figure::Connector(connector) = figure {
                connector.label_position = Some(connector.position_near(label));
            }
        })
    }
}

fn without_slight_bends(points: Polyline) -> Polyline {
    let mut kept = vec![points[0]];
    for &[bend, next] in points[1..].array_windows() {
        if distance_to_segment(bend, kept[kept.len() - 1], next) >= MIN_BEND {
            kept.push(bend);
        }
    }
    kept.extend(points.last());
    kept
}
