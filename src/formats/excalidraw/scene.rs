//! Converts a list of elements to items, and resolves their labels, bindings, links, groups and frames.

use glam::DVec2;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::element::Element;
use super::files::Files;
use super::names::BINDINGS;
use super::original;
use crate::formats::builder::ImportBuilder;
use crate::formats::foreign_json::LenientValue;
use crate::model::{BindTarget, Binding, Figure, Id, Item, Route, Text, TextContent};

/// An item that overhangs its frame by more than this looks different if it is not clipped.
const MAX_OVERHANG: f64 = 24.0;

pub struct SceneReader<'a, 'json> {
    builder: &'a mut ImportBuilder,
    files: &'a mut Files<'json>,
    /// The items so far. A text that has become a label leaves `None`.
    items: Vec<Option<Item>>,
    /// The index of the item for each Excalidraw id. If two elements have one id, the first keeps it.
    indexes: FxHashMap<String, usize>,
    groups: FxHashMap<String, Id>,
    /// The references, each with the index of its item. They are resolved last, since they may name a later
    /// element.
    references: Vec<(usize, Reference)>,
}

/// A reference from one element to another.
enum Reference {
    Label { container: String, wrapped: String, original: String, is_centred: bool },
    End { end: usize, target: String, fixed_point: Option<DVec2> },
    Frame(String),
    Link(String),
}

impl<'a, 'json> SceneReader<'a, 'json> {
    pub fn new(builder: &'a mut ImportBuilder, files: &'a mut Files<'json>) -> Self {
        Self {
            builder,
            files,
            items: Vec::new(),
            indexes: FxHashMap::default(),
            groups: FxHashMap::default(),
            references: Vec::new(),
        }
    }

    pub fn add(&mut self, element: &RawValue) {
        let Ok(element) = serde_json::from_str(element.get()).map(Element) else {
            return self.builder.warnings.add("skipped an element with JSON that cannot be read");
        };
        let fields = &element.0;
        if fields["isDeleted"] == true || fields["type"] == "selection" {
            return;
        }
        let mut item = match element.to_item(self.builder.ids.next(), self.files, &mut self.builder.warnings)
        {
            Ok(item) if self.builder.check_item(&item) => item,
            Ok(_) => return,
            Err(error) => return self.builder.warnings.add(format!("skipped an element with {error}")),
        };
        let group = |name: &str| *self.groups.entry(name.into()).or_insert_with(|| self.builder.ids.next());
        let names = Vec::from_iter(fields["groupIds"].list().iter().filter_map(Value::as_str));
        let groups: Box<[Id]> = names.iter().copied().map(group).collect();
        original::edit(&mut item, |kept| {
            *kept = original::fields_of(fields, &mut self.builder.warnings);
            if !groups.is_empty() {
                kept.insert("groups".into(), groups.iter().map(Id::to_string).zip(names).collect());
            }
        });
        let index = self.items.len();
        self.indexes.entry(fields["id"].text().into()).or_insert(index);
        self.references.extend(references_of(&element).map(|reference| (index, reference)));
        self.items.push(Some(Item { groups, locked: fields["locked"] == true, ..item }));
    }

    /// Resolves the references, and returns the items from back to front.
    pub fn finish(mut self) -> Vec<Item> {
        let mut references = std::mem::take(&mut self.references);
        // Labels come first, so that no connector is bound to a text that then becomes a label.
        references.sort_by_key(|(_, reference)| !matches!(reference, Reference::Label { .. }));
        let mut labelled = FxHashSet::default();
        for (index, reference) in references {
            // A reference to a missing element is ignored, as it is in Excalidraw.
            let _ = match reference {
                // A container has one label. Any other stays a text.
                Reference::Label { container, .. } if !labelled.insert(container.clone()) => None,
                Reference::Label { container, wrapped, original, is_centred } => {
                    self.label(index, &container, [wrapped, original], is_centred)
                }
                Reference::End { end, target, fixed_point } => self.bind(index, end, &target, fixed_point),
                Reference::Link(link) => self.link(index, &link),
                Reference::Frame(frame) => self.check_clipping(index, &frame),
            };
        }
        self.items.into_iter().flatten().collect()
    }

    fn item_with_id(&self, name: &str) -> Option<&Item> {
        self.items[*self.indexes.get(name)?].as_ref()
    }

    fn label(
        &mut self,
        index: usize,
        container: &str,
        [wrapped, original]: [String; 2],
        is_centred: bool,
    ) -> Option<()> {
        let [text_slot, container] =
            self.items.get_disjoint_mut([index, *self.indexes.get(container)?]).ok()?;
        let text = text_slot.as_mut()?;
        let container = container.as_mut()?;
        let Figure::Text(Text { content, size, .. }) = text.figure()?.clone() else { return None };
        let labelled = match container.figure()?.clone() {
            Figure::Connector(mut connector) => {
                connector.label = TextContent { text: wrapped.into(), ..content };
                connector.label_size = size;
                Figure::Connector(connector)
            }
            Figure::Shape(mut shape) if is_centred || size.y > shape.size.y / 2.0 => {
                shape.label = TextContent { text: original.into(), ..content };
                Figure::Shape(shape)
            }
            // A label is always in the middle, so a heading stays a text, grouped with its box.
            _ => {
                container.groups = [&[self.builder.ids.next()], &container.groups[..]].concat().into();
                text.groups = container.groups.clone();
                return Some(());
            }
        };
        *container =
            Some(container.with_content(DVec2::ZERO, labelled)).filter(|item| item.validate().is_ok())?;
        original::edit(container, |kept| drop(kept.insert("label".into(), original::of(text).clone())));
        *text_slot = None;
        Some(())
    }

    fn bind(&mut self, index: usize, end: usize, target: &str, fixed_point: Option<DVec2>) -> Option<()> {
        let item = self.items[index].as_ref()?;
        let target = self.item_with_id(target).filter(|item| item.connector().is_none())?;
        let mut connector = item.connector()?.clone();
        let last = connector.points.len() - 1;
        let [neighbour, tip] = [[1, 0], [last - 1, last]][end]
            .map(|vertex| item.placement.transform_point2(connector.points[vertex]));
        connector.bindings[end] = Some(match fixed_point.filter(|_| connector.route == Route::Elbow) {
            Some(at) => Binding { to: target.id, at: at.clamp(DVec2::ZERO, DVec2::ONE), group: None },
            None => BindTarget::of(target)?.binding_along(neighbour, tip),
        });
        let at = connector.bindings[end].map(|binding| binding.at);
        let mut item = item.with_content(DVec2::ZERO, Figure::Connector(connector));
        original::edit(&mut item, |kept| {
            if let Some(Value::Object(binding)) = kept.get_mut(BINDINGS[end]) {
                binding.insert("at".into(), json!(at));
            }
        });
        self.items[index] = Some(item);
        Some(())
    }

    fn link(&mut self, index: usize, link: &str) -> Option<()> {
        let element = link.split_once("?element=").and_then(|(_, name)| self.item_with_id(name));
        let link = element.map_or_else(|| link.into(), |item| item.id.to_string());
        self.items[index] = Some(self.items[index].as_ref()?.with_link(Some(&link)));
        Some(())
    }

    fn check_clipping(&mut self, index: usize, frame: &str) -> Option<()> {
        let (frame, item) = self.item_with_id(frame).zip(self.items[index].as_ref())?;
        let is_clipped = frame.holds(item) && item.connector().is_none();
        if !is_clipped && !frame.bounds.inflated(MAX_OVERHANG).encloses(item.bounds) {
            self.builder.warnings.add("showed all of an element that its frame had clipped");
        }
        Some(())
    }
}

fn references_of(element: &Element) -> impl Iterator<Item = Reference> {
    let fields = &element.0;
    let label = fields["containerId"].as_str().map(|container| Reference::Label {
        container: container.into(),
        wrapped: element.wrapped_text(),
        original: element.original_text(),
        is_centred: !matches!(fields["verticalAlign"].text(), "top" | "bottom"),
    });
    let [start, end] = [0, 1].map(|end| {
        let key = BINDINGS[end];
        let target = fields[key]["elementId"].as_str()?.into();
        Some(Reference::End { end, target, fixed_point: fields[key]["fixedPoint"].point() })
    });
    let link =
        fields["link"].as_str().filter(|link| !link.is_empty()).map(|link| Reference::Link(link.into()));
    [label, start, end, link, fields["frameId"].as_str().map(|frame| Reference::Frame(frame.into()))]
        .into_iter()
        .flatten()
}
