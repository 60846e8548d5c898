//! The ids of the elements that are written, and their references to one another.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::fields::native_type;
use crate::formats::excalidraw::names::{BINDINGS, ELEMENT_LINK};
use crate::formats::excalidraw::original;
use crate::formats::foreign_json::LenientValue;
use crate::model::{BindTarget, Connector, Figure, Id, Item, ItemKind, LinkTarget, Route, Scene};

#[derive(Default)]
pub struct Relations<'a> {
    /// The items that an arrow can be bound to.
    figures: FxHashMap<Id, &'a Item>,
    /// The ids that items, their labels and groups had in Excalidraw. Of an item and its copies, the hindmost has it.
    names: FxHashMap<Id, &'a str>,
    /// The arrows that are bound to each item.
    arrows: FxHashMap<Id, Vec<Id>>,
    /// The frame that each item is in.
    frames: FxHashMap<Id, Id>,
    /// A label at the top or bottom of its box was imported as a text in a group with the box. For each such group that is
    /// still whole, these are the box and the text.
    headings: FxHashMap<Id, [Id; 2]>,
}

fn label_id(item: &Item) -> Id {
    Id(!item.id.0)
}

impl<'a> Relations<'a> {
    pub fn among(items: &[&'a Arc<Item>], scene: &'a Scene) -> Self {
        let figures = items.iter().filter(|item| item.figure().is_some_and(|figure| figure.is_bindable()));
        let mut relations =
            Self { figures: figures.map(|item| (item.id, &***item)).collect(), ..Self::default() };
        relations.find_names(items);
        for item in items {
            for target in item.targets().filter(|target| relations.figures.contains_key(target)) {
                relations.arrows.entry(target).or_default().push(item.id);
            }
        }
        relations.find_frames(items, scene);
        relations.find_headings(items);
        relations
    }

    fn find_names(&mut self, items: &[&'a Arc<Item>]) {
        let mut owners = FxHashMap::default();
        for item in items {
            let original = original::of(item);
            let groups =
                item.groups.iter().map(|group| (*group, &original["groups"][group.to_string()], true));
            let elements =
                [(item.id, &original["id"], false), (label_id(item), &original["label"]["id"], false)];
            for (id, name, is_group) in elements.into_iter().chain(groups) {
                if !name.text().is_empty() && *owners.entry((name.text(), is_group)).or_insert(id) == id {
                    self.names.insert(id, name.text());
                }
            }
        }
    }

    /// An item stays in the frame that it came in for as long as it touches it. Otherwise the smallest frame has it.
    fn find_frames(&mut self, items: &[&'a Arc<Item>], scene: &Scene) {
        let mut frames = Vec::from_iter(items.iter().filter(|item| item.kind() == ItemKind::Frame));
        frames.sort_by(|a, b| b.bounds.area().total_cmp(&a.bounds.area()));
        for frame in frames {
            let name = self.name(frame.id);
            let belongs = |item: &&Arc<Item>| {
                !item.is_container() && (frame.holds(item) || original::of(item)["frameId"] == name)
            };
            self.frames.extend(
                scene.intersecting(frame.bounds).into_iter().filter(belongs).map(|item| (item.id, frame.id)),
            );
        }
    }

    fn find_headings(&mut self, items: &[&'a Arc<Item>]) {
        let is_heading = |item: &Item| {
            item.kind() == ItemKind::Text
                && matches!(original::of(item)["verticalAlign"].text(), "top" | "bottom")
        };
        let groups: FxHashSet<Id> = items
            .iter()
            .filter(|item| is_heading(item))
            .filter_map(|item| item.groups.first().copied())
            .collect();
        let mut members: FxHashMap<Id, Vec<&Item>> = FxHashMap::default();
        for item in items {
            for group in
                item.groups.iter().filter(|group| groups.contains(group) && !self.names.contains_key(group))
            {
                members.entry(*group).or_default().push(item);
            }
        }
        for (group, members) in members {
            if let [container, text] = members[..]
                && matches!(container.figure(), Some(Figure::Shape(shape)) if native_type(shape).is_some())
                && container.text().is_empty()
                && container.holds(text)
            {
                self.headings.insert(group, [container.id, text.id]);
            }
        }
    }

    pub fn name(&self, id: Id) -> String {
        self.names.get(&id).map_or_else(|| id.to_string(), |&name| name.into())
    }

    pub fn label_name(&self, item: &Item) -> String {
        self.name(label_id(item))
    }

    pub fn is_target(&self, id: Id) -> bool {
        self.arrows.contains_key(&id)
    }

    pub fn groups(&self, item: &Item) -> Vec<String> {
        item.groups
            .iter()
            .filter(|group| !self.headings.contains_key(group))
            .map(|&group| self.name(group))
            .collect()
    }

    /// Returns an item's id, and its references to its groups, its frame, its arrows and what it links to.
    pub fn fields(&self, item: &Item) -> Value {
        let arrows = self.arrows.get(&item.id).into_iter().flatten().map(|&id| ("arrow", id));
        let heading = self
            .heading_of(item)
            .filter(|[container, _]| *container == item.id)
            .map(|[_, text]| ("text", text));
        json!({
            "id": self.name(item.id),
            "groupIds": self.groups(item),
            "frameId": self.frames.get(&item.id).map(|&frame| self.name(frame)),
            "boundElements": Value::from_iter(arrows.chain(heading).map(|(kind, id)| json!({"type": kind, "id": self.name(id)}))),
            "link": item.link().map(|link| self.link(link, original::of(item)["link"].text())),
        })
    }

    /// Returns the fields that make a text its box's label again, if it was that.
    pub fn container_fields(&self, text: &Item) -> Value {
        let fields = |[container, _]: [Id; 2]| json!({"containerId": self.name(container), "verticalAlign": original::of(text)["verticalAlign"]});
        self.heading_of(text).map(fields).unwrap_or_default()
    }

    fn heading_of(&self, item: &Item) -> Option<[Id; 2]> {
        self.headings.get(item.groups.first()?).copied()
    }

    fn link(&self, link: &str, original: &str) -> String {
        match LinkTarget::of(link) {
            _ if link == original => original.into(),
            LinkTarget::Url(url) => url.encoded(),
            LinkTarget::Item(id) if original.ends_with(&format!("?element={}", self.name(id))) => {
                original.into()
            }
            LinkTarget::Item(id) => format!("{ELEMENT_LINK}{}", self.name(id)),
        }
    }

    /// Returns the binding of a connector's end, or `None` if it is loose or is bound to ink.
    pub fn binding_fields(&self, item: &Item, connector: &Connector, end: usize) -> Option<Value> {
        let binding = connector.bindings[end]?;
        let target = BindTarget::of(self.figures.get(&binding.to)?)?;
        let name = self.name(binding.to);
        let mut original = original::of(item)[BINDINGS[end]].as_object().cloned().unwrap_or_default();
        let is_unchanged = original
            .remove("at")
            .and_then(|at| at.point())
            .is_some_and(|at| at.abs_diff_eq(binding.at, 1e-6));
        if is_unchanged
            && original.get("elementId").is_some_and(|id| *id == name)
            && connector.route != Route::Elbow
        {
            return Some(original.into());
        }
        // An elbow ends exactly at its fixed point, whereas any other arrow only aims at it.
        let point = if connector.route == Route::Elbow {
            item.placement.transform_point2(connector.ends()[end])
        } else {
            target.clone().for_binding(binding).anchor_point(binding.at)
        };
        Some(
            json!({"elementId": name, "focus": 0, "gap": 5, "fixedPoint": target.to_unit(point), "mode": "orbit"}),
        )
    }
}
