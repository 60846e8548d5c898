//! The boxes and connectors of a diagram before they have places, and how they are laid out.

use std::sync::Arc;

use glam::{DVec2, dvec2};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::style;
use crate::model::graph_layout::{self, Direction, LayoutError};
use crate::model::{BindTarget, Connector, Figure, IdSource, Item, Layers, Route, Router, Scene, routing};
use crate::text::RichText;

/// A cluster's title is this far inside its top left.
const TITLE_INSET: DVec2 = dvec2(10.0, 5.0);
/// The text at an end of an edge is this far along the edge, and leaves this gap beside it.
const END_TEXT_DISTANCE: f64 = 22.0;
const END_TEXT_GAP: f64 = 9.0;

#[derive(Default)]
pub struct Graph {
    pub direction: Direction,
    /// Whether its edges are elbows, as is usual between classes and between entities.
    pub has_elbows: bool,
    /// The nodes by their names in the diagram.
    pub nodes: IndexMap<String, Node>,
    pub edges: Vec<Edge>,
}

/// A node that is the parent of others is a cluster, whose figure is a shape of no particular size.
pub struct Node {
    pub figure: Figure,
    pub parent: Option<String>,
    pub link: Option<String>,
}

pub struct Edge {
    pub ends: [String; 2],
    /// An edge without one only affects the layout.
    pub connector: Option<Connector>,
    /// The least number of ranks that it spans.
    pub length: usize,
    /// What is written beside each end, such as a multiplicity.
    pub end_texts: [Option<String>; 2],
}

impl Edge {
    pub fn new(from: &str, to: &str, connector: Connector) -> Self {
        Self {
            ends: [from.into(), to.into()],
            connector: Some(connector),
            length: 1,
            end_texts: [None, None],
        }
    }
}

impl Graph {
    /// `direction` is one of Mermaid's names for it.
    pub fn new(direction: &str) -> Self {
        let direction = match direction {
            "BT" => Direction::Up,
            "LR" => Direction::Right,
            "RL" => Direction::Left,
            _ => Direction::Down,
        };
        Self { direction, ..Self::default() }
    }

    pub fn add(&mut self, name: &str, figure: Figure, parent: Option<&str>) -> &mut Node {
        let (index, _) =
            self.nodes.insert_full(name.into(), Node { figure, parent: parent.map(Into::into), link: None });
        &mut self.nodes[index]
    }

    /// Makes `parent` the cluster of those of `children` that have none yet.
    pub fn adopt(&mut self, parent: &str, children: &[String]) {
        for name in children {
            if let Some(child) = self.nodes.get_mut(name) {
                child.parent.get_or_insert_with(|| parent.into());
            }
        }
    }

    /// Returns the items from back to front: clusters, outermost first, then boxes, then connectors.
    pub fn lay_out(mut self, ids: &mut IdSource) -> Result<Vec<Item>, LayoutError> {
        let parents = self.parents();
        let clusters: FxHashSet<usize> = parents.iter().flatten().copied().collect();
        self.edges.retain(|edge| edge.ends.iter().all(|end| self.nodes.contains_key(end)));
        let nodes = self.nodes.values().zip(&parents).map(|(node, &parent)| graph_layout::Node {
            size: node.figure.size().unwrap_or(DVec2::ONE),
            parent,
        });
        let edges = Vec::from_iter(self.edges.iter().map(|edge| {
            graph_layout::Edge {
                ends: edge.ends.each_ref().map(|end| self.nodes.get_index_of(end).unwrap_or_default()),
                label_size: edge
                    .connector
                    .as_ref()
                    .filter(|line| !line.label.text.is_empty())
                    .map_or(DVec2::ZERO, |line| line.label_size),
                length: edge.length,
            }
        }));
        let layout = graph_layout::lay_out(&Vec::from_iter(nodes), &edges, self.direction)?;

        let mut boxes = Vec::new();
        let mut texts = Vec::new();
        for (index, (node, place)) in self.nodes.into_values().zip(&layout.boxes).enumerate() {
            let mut item =
                Item::new(ids.next(), place.min, node.figure.clone()).with_link(node.link.as_deref());
            if let Figure::Shape(mut cluster) = node.figure
                && clusters.contains(&index)
            {
                let title = style::caption(std::mem::take(&mut cluster.label.text));
                cluster.size = place.size().max(title.size + 2.0 * TITLE_INSET);
                item = item.with_content(DVec2::ZERO, Figure::Shape(cluster));
                if !title.content.text.is_empty() {
                    item.groups = vec![ids.next()].into();
                    texts.push(Item {
                        groups: item.groups.clone(),
                        ..Item::new(ids.next(), place.min + TITLE_INSET, Figure::Text(title))
                    });
                }
            }
            boxes.push(item);
        }
        let obstacles = boxes
            .iter()
            .enumerate()
            .filter(|(index, _)| !clusters.contains(index))
            .map(|(_, item)| Arc::new(item.clone()));
        let scene = Scene::new(obstacles, Layers::default());
        let mut router = Router::new(&scene, Default::default(), Vec::new());
        let mut connectors = Vec::new();
        for ((edge, placed), route) in self.edges.into_iter().zip(edges).zip(layout.routes) {
            let Some(connector) = edge.connector else { continue };
            let ends = placed.ends.map(|end| &boxes[end]);
            let bindings = ends.map(|end| Some(BindTarget::of(end)?.centre_binding()));
            let item = Item::new(
                ids.next(),
                DVec2::ZERO,
                Figure::Connector(Connector {
                    bindings,
                    route: if self.has_elbows { Route::Elbow } else { Route::Straight },
                    ..connector
                }),
            );
            let target_of = |id| BindTarget::of(ends.into_iter().find(|end| end.id == id)?);
            // An elbow from a box to itself goes round a corner, which leaves room for its label.
            let is_elbow_loop = self.has_elbows && placed.ends[0] == placed.ends[1];
            let item = if is_elbow_loop {
                routing::route(&item, target_of)
            } else {
                route.apply(&item, DVec2::ZERO, target_of)
            };
            let is_elbow = item.connector().is_some_and(|connector| connector.route == Route::Elbow);
            let item = if is_elbow { router.add(&item, target_of) } else { item };
            for (end, text) in edge.end_texts.iter().enumerate() {
                texts.extend(text.as_ref().map(|text| end_text(&item, end, style::label(text), ids)));
            }
            connectors.push(item);
        }
        let depth = |index: usize| std::iter::successors(parents[index], |&parent| parents[parent]).count();
        let mut boxes: Vec<(usize, Item)> = boxes.into_iter().enumerate().collect();
        boxes.sort_by_cached_key(|&(index, _)| (!clusters.contains(&index), depth(index)));
        Ok(boxes.into_iter().map(|(_, item)| item).chain(connectors).chain(texts).collect())
    }

    /// Returns the index of each node's parent, unless that would make the node its own ancestor.
    fn parents(&self) -> Vec<Option<usize>> {
        let mut parents: Vec<Option<usize>> = vec![None; self.nodes.len()];
        for (index, node) in self.nodes.values().enumerate().take(graph_layout::MAX_NODES) {
            let parent = node.parent.as_ref().and_then(|name| self.nodes.get_index_of(name));
            let is_cycle = std::iter::successors(parent, |&ancestor| parents[ancestor])
                .any(|ancestor| ancestor == index);
            parents[index] = parent.filter(|_| !is_cycle);
        }
        parents
    }
}

fn end_text(connector: &Item, end: usize, text: RichText, ids: &mut IdSource) -> Item {
    let line = connector.geometry().outline();
    let [tip, next] =
        if end == 0 { [line[0], line[1]] } else { [line[line.len() - 1], line[line.len() - 2]] };
    let text = style::caption(text);
    let along = (next - tip).normalize_or(DVec2::Y);
    let aside = along.perp() * ((text.size / 2.0).dot(along.perp().abs()) + END_TEXT_GAP);
    let centre = tip + along * END_TEXT_DISTANCE + aside;
    Item::new(ids.next(), centre - text.size / 2.0, Figure::Text(text))
}
