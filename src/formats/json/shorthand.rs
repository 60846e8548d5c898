//! What a script may leave out of a diagram: the sizes of boxes, the routes of connectors, and all of the positions.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Map, Value, json};

use crate::formats::warnings::Warnings;
use crate::model::graph_layout::{Direction, MAX_EDGES};
use crate::model::{self, BindTarget, Figure, Id, Item, ItemKind, Layers, Router, Scene, routing};

const ENDS: [&str; 2] = ["from", "to"];

/// What the items that have been read so far have left out.
#[derive(Default)]
pub struct Omissions {
    /// The connectors that have `from` or `to`, each with the names that it gave.
    unrouted: FxHashMap<Id, Vec<String>>,
    unsized_shapes: FxHashSet<Id>,
    unplaced: FxHashSet<Id>,
}

impl Omissions {
    /// Gives a figure's record the fields that it needs to be read, and notes those that must be worked out later.
    pub fn fill_in(&mut self, id: Id, kind: ItemKind, fields: &mut Map<String, Value>) {
        let has_ends = kind == ItemKind::Connector
            && !fields.contains_key("bindings")
            && match ENDS.map(|end| fields.get(end).is_some_and(Value::is_string)) {
                [true, true] => true,
                ends => ends.contains(&true) && fields.contains_key("points"),
            };
        if has_ends {
            let names = ENDS.map(|end| fields.remove(end).and_then(|name| name.as_str().map(String::from)));
            let bindings =
                names.each_ref().map(|name| name.as_ref().map(|name| json!({"to": name, "at": [0.5, 0.5]})));
            fields.insert("bindings".into(), json!(bindings));
            if !fields.contains_key("points") {
                fields.insert("points".into(), json!([[0, 0], [1, 0]]));
                fields.entry("route").or_insert("elbow".into());
                fields.entry("heads").or_insert(json!(["none", "arrow"]));
                fields.entry("align").or_insert("centre".into());
            }
            self.unrouted.insert(id, names.into_iter().flatten().collect());
        } else if kind == ItemKind::Shape && !fields.contains_key("size") {
            fields.insert("size".into(), json!([100, 100]));
            fields.entry("align").or_insert("centre".into());
            self.unsized_shapes.insert(id);
        }
        if !fields.contains_key("position") {
            self.unplaced.insert(id);
        }
    }

    /// Works out what was left out, now that all of the items are known.
    pub fn complete(self, items: &mut Vec<Arc<Item>>, warnings: &mut Warnings) {
        for item in items.iter_mut().filter(|item| self.unsized_shapes.contains(&item.id)) {
            *item = Arc::new(item.edited(|figure| match figure {
                Figure::Shape(shape) if shape.label.text.is_empty() => shape.size = shape.form.default_size(),
                Figure::Shape(shape) => shape.fit_to_label(),
                _ => {}
            }));
        }
        if self.unrouted.is_empty() {
            return;
        }
        let targets: FxHashSet<Id> =
            items.iter().filter(|item| BindTarget::of(item).is_some()).map(|item| item.id).collect();
        items.retain(|item| {
            let names = self.unrouted.get(&item.id).into_iter().flatten();
            let missing = names.into_iter().find(|&name| !targets.contains(&Id::from(name.clone())));
            missing
                .inspect(|name| {
                    warnings.add(format!("skipped a connector, because no box has the id \"{name:.40}\""))
                })
                .is_none()
        });
        let is_unrouted = |item: &Item| self.unrouted.contains_key(&item.id);
        let joined: FxHashSet<Id> =
            items.iter().filter(|item| is_unrouted(item)).flat_map(|item| item.targets()).collect();
        if joined.len() > 1 && joined.is_subset(&self.unplaced) {
            let is_in_graph = |item: &&Arc<Item>| {
                is_unrouted(item)
                    || joined.contains(&item.id)
                    || (self.unplaced.contains(&item.id) && item.kind() == ItemKind::Shape)
            };
            match model::tidy(
                &Vec::from_iter(items.iter().filter(is_in_graph).cloned()),
                Some(Direction::Right),
            ) {
                Ok(placed) => replace(items, placed),
                Err(cause) => warnings.add(format!("left the boxes on top of each other, because {cause}")),
            }
        }
        let routed = route(items, is_unrouted);
        replace(items, routed);
    }
}

fn route(items: &[Arc<Item>], is_unrouted: impl Fn(&Item) -> bool) -> Vec<Item> {
    let (connectors, others): (Vec<&Arc<Item>>, Vec<&Arc<Item>>) =
        items.iter().partition(|item| is_unrouted(item));
    let by_id: FxHashMap<Id, &Item> = others.iter().map(|item| (item.id, &***item)).collect();
    let target_of = |id| BindTarget::of(by_id.get(&id)?);
    let scene =
        Scene::new(others.iter().copied().filter(|item| item.figure().is_some()).cloned(), Layers::default());
    let mut router = Router::new(&scene, FxHashSet::default(), Vec::new());
    let mut direct: Vec<Item> = connectors.iter().map(|item| routing::route(item, target_of)).collect();
    direct.sort_by(model::shortest_first);
    for item in direct.iter_mut().take(MAX_EDGES) {
        *item = router.add(&router.spread(item, target_of), target_of);
    }
    direct
}

fn replace(items: &mut [Arc<Item>], new: Vec<Item>) {
    let mut new: FxHashMap<Id, Item> =
        new.into_iter().filter(|item| item.validate().is_ok()).map(|item| (item.id, item)).collect();
    for item in items {
        if let Some(new) = new.remove(&item.id) {
            *item = Arc::new(new);
        }
    }
}
