//! Walks the tree of cells on a page, which gives each its place, its layer and its groups.

use glam::DVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::{Cell, Diagram};
use super::edge::{self, Terminal};
use super::vertex;
use crate::formats::ReadError;
use crate::formats::builder::ImportBuilder;
use crate::formats::diagram::{self, Targets};
use crate::formats::error::LimitError;
use crate::geometry::{Rect, polyline};
use crate::jobs::Progress;
use crate::model::{Id, Item, Layer, Layers};
use crate::text::Align;

/// A label that is further than this from its edge stays a text of its own.
const MAX_LABEL_DISTANCE: f64 = 20.0;

pub fn page_id(name: &str) -> Id {
    format!("page/{name}").into()
}

/// What a cell has from the cells that it is in.
#[derive(Clone)]
struct Place {
    /// A vertex's box on the page. Any other cell has its parent's.
    area: Rect,
    layer: Id,
    groups: Vec<Id>,
    depth: usize,
}

pub struct PageReader<'a> {
    page: &'a Diagram,
    number: usize,
    builder: &'a mut ImportBuilder,
    /// The children of each cell, by its id, from back to front. A cell's entry is removed as it is visited.
    children: FxHashMap<&'a str, Vec<&'a Cell>>,
    /// The vertices and edges, from back to front.
    placed: Vec<(&'a Cell, Place)>,
}

impl<'a> PageReader<'a> {
    pub fn new(page: &'a Diagram, number: usize, builder: &'a mut ImportBuilder) -> Self {
        let ids: FxHashSet<&str> = page.cells.iter().map(|cell| &*cell.id).collect();
        let mut children: FxHashMap<&str, Vec<&Cell>> = FxHashMap::default();
        for cell in &page.cells {
            children
                .entry(if ids.contains(&*cell.parent) { &cell.parent } else { "" })
                .or_default()
                .push(cell);
        }
        Self { page, number, builder, children, placed: Vec::new() }
    }

    /// Returns the page's items from back to front.
    pub fn read(mut self, progress: &Progress) -> Result<Vec<Item>, ReadError> {
        self.place_children(
            "",
            &Place {
                area: Rect::around(DVec2::ZERO, 0.0),
                layer: Layer::FIRST,
                groups: Vec::new(),
                depth: 0,
            },
        )?;
        let placed = std::mem::take(&mut self.placed);
        let mut items = Vec::new();
        for (done, (cell, place)) in placed.iter().enumerate() {
            progress.checkpoint(done, placed.len())?;
            let own = if cell.is_edge {
                Vec::new()
            } else {
                vertex::to_items(cell, self.id_of(cell), place.area, self.page.has_math, self.builder)
            };
            items.push(self.finished(own, cell, place));
        }
        let mut terminals: FxHashMap<&str, _> = placed
            .iter()
            .filter(|(cell, _)| !cell.is_edge)
            .map(|(cell, place)| (&*cell.id, (*cell, place.area)))
            .collect();
        let targets = Targets::among(items.iter().flatten());
        // An edge may end on the middle of another, which then has to be routed first.
        let mut waiting = Vec::from_iter(placed.iter().enumerate().filter(|(_, (cell, _))| cell.is_edge));
        let edge_ids: FxHashSet<&str> =
            waiting.iter().map(|(_, (cell, _))| &*cell.id).filter(|id| !id.is_empty()).collect();
        let ends_on_edge = |cell: &Cell| cell.terminals.iter().any(|name| edge_ids.contains(&**name));
        waiting.sort_by_key(|(_, (cell, _))| ends_on_edge(cell));
        let mut edges = Vec::new();
        for (index, (cell, place)) in waiting {
            progress.checkpoint(index, placed.len())?;
            if ends_on_edge(cell) {
                self.builder.warnings.add("left loose the end of an edge that is attached to another edge");
            }
            let ends = cell.terminals.each_ref().map(|name| {
                terminals.get(&**name).map(|&(cell, area)| Terminal { cell, id: self.id_of(cell), area })
            });
            let own = self.edge_items(cell, place, ends, &targets);
            if let Some(line) =
                own.first().filter(|_| !cell.id.is_empty()).map(|connector| connector.geometry().outline())
            {
                terminals.insert(
                    &cell.id,
                    (cell, Rect::around(polyline::point_along(&line, polyline::length(&line) / 2.0), 0.0)),
                );
            }
            edges.push((index, self.finished(own, cell, place)));
        }
        for (index, own) in edges {
            items[index] = own;
        }
        for _ in self.children.values().flatten().filter(|cell| cell.is_vertex || cell.is_edge) {
            self.builder.warnings.add("skipped a cell that is not inside any layer");
        }
        Ok(items.into_iter().flatten().collect())
    }

    /// Ids are unique only within a page. A container's id is also that of the group of it and its contents.
    fn id_of(&self, cell: &Cell) -> Id {
        format!("{}/{}", self.number, cell.id).into()
    }

    fn place_children(&mut self, parent: &str, outer: &Place) -> Result<(), LimitError> {
        diagram::check_depth(outer.depth)?;
        for (index, cell) in self.children.remove(parent).unwrap_or_default().into_iter().enumerate() {
            let mut place = Place { depth: outer.depth + 1, ..outer.clone() };
            let geometry = &cell.geometry;
            if cell.is_vertex {
                let position = if geometry.is_relative {
                    geometry.position * outer.area.size() + geometry.offset
                } else {
                    geometry.position
                };
                place.area = Rect::at(outer.area.min + position, geometry.size);
                if self.children.contains_key(&*cell.id) {
                    place.groups.insert(0, self.id_of(cell));
                }
            }
            if cell.is_vertex || cell.is_edge {
                if cell.is_hidden {
                    place.layer = self.hidden_layer();
                }
                self.placed.push((cell, place.clone()));
            } else if outer.depth == 1 && (index > 0 || cell.is_hidden) {
                // The pages are on the first layer, so a hidden layer is never that one.
                let name =
                    if cell.label.is_empty() { format!("Layer {}", index + 1) } else { cell.label.clone() };
                place.layer = self.layer(name, cell.is_hidden, cell.style.is_on("locked"));
            }
            if cell.is_collapsed {
                place.layer = self.hidden_layer();
            }
            if !cell.is_edge {
                self.place_children(&cell.id, &place)?;
            }
        }
        Ok(())
    }

    fn hidden_layer(&mut self) -> Id {
        self.layer("Hidden or collapsed".into(), true, false)
    }

    /// Pages share the layers that are alike.
    fn layer(&mut self, name: String, hidden: bool, locked: bool) -> Id {
        let layers = &mut self.builder.layers;
        if let Some(layer) = layers.iter().find(|layer| layer.name == name && layer.hidden == hidden) {
            return layer.id;
        }
        if layers.len() < Layers::MAX {
            layers.push(Layer { hidden, locked, ..Layer::new(self.builder.ids.next(), name) });
        } else {
            self.builder.warnings.add(format!("merged a layer past the {}th", Layers::MAX));
        }
        layers[layers.len() - 1].id
    }

    /// Returns an edge's connector, followed by those of its labels that cannot be the connector's own.
    fn edge_items(
        &mut self,
        cell: &Cell,
        place: &Place,
        terminals: [Option<Terminal>; 2],
        targets: &Targets,
    ) -> Vec<Item> {
        let has_math = self.page.has_math;
        let Some(mut connector) = edge::to_item(
            cell,
            self.id_of(cell),
            place.area.min,
            terminals,
            targets,
            &mut self.builder.warnings,
        ) else {
            self.builder.warnings.add("skipped an edge with an end that is nowhere");
            return Vec::new();
        };
        if !self.builder.check_item(&connector) {
            return Vec::new();
        }
        let line = connector.geometry().outline();
        let mut others = Vec::new();
        let children = self.children.remove(&*cell.id).unwrap_or_default();
        for owner in [cell].into_iter().chain(children) {
            let point = edge::label_point(&connector, owner);
            let is_near = polyline::point_along(&line, polyline::distance_along(&line, point))
                .distance(point)
                <= MAX_LABEL_DISTANCE;
            if owner.is_edge || (is_near && owner.style.get("shape") == "text" && connector.text().is_empty())
            {
                let mut label =
                    owner.style.text(&owner.label, edge::FONT_SIZE, has_math, &mut self.builder.warnings);
                label.typography.align = Align::Centre;
                connector = edge::with_label(&connector, label, point);
            } else {
                others.extend(vertex::to_items(
                    owner,
                    self.id_of(owner),
                    Rect::at(point, owner.geometry.size),
                    has_math,
                    self.builder,
                ));
            }
        }
        [connector].into_iter().chain(others).collect()
    }

    /// Gives a cell's items its layer and groups, and the first of them its link.
    fn finished(&mut self, mut items: Vec<Item>, cell: &Cell, place: &Place) -> Vec<Item> {
        if let Some(first) = items.first_mut().filter(|_| !cell.link.is_empty()) {
            match cell.link.strip_prefix("data:") {
                None => *first = first.with_link(Some(&cell.link)),
                Some(action) if let Some(page) = action.strip_prefix("page/id,") => {
                    *first = first.with_link(Some(&page_id(page).to_string()))
                }
                Some(_) => self.builder.warnings.add("left out a link that runs an action"),
            }
        }
        let finish = |item: Item| Item {
            layer: place.layer,
            groups: [&item.groups[..], &place.groups].concat().into(),
            locked: cell.style.is_on("locked"),
            ..item
        };
        items.into_iter().map(finish).collect()
    }
}
