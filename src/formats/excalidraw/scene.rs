//! A list of elements as items, with the labels, bindings and groups that tie them together.

use glam::DVec2;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;
use serde_json::value::RawValue;

use super::element::Element;
use super::files::Files;
use crate::formats::builder::ImportBuilder;
use crate::formats::foreign_json::Loose;
use crate::model::{BindTarget, Binding, Figure, Id, Item, Route, Text, TextContent};

/// How far an item's bounds may pass its frame's before the want of clipping shows.
const OVERHANG: f64 = 24.0;

pub struct SceneReader<'a, 'json> {
    builder: &'a mut ImportBuilder,
    files: &'a mut Files<'json>,
    /// A text that has become a label leaves a gap.
    items: Vec<Option<Item>>,
    /// By Excalidraw's ids. Of two elements with one id, the first keeps it.
    places: FxHashMap<String, usize>,
    groups: FxHashMap<String, Id>,
    /// Each with the place of its item. They wait, since they may name a later element.
    ties: Vec<(usize, Tie)>,
}

enum Tie {
    Label { container: String, shown: String, typed: String, is_centred: bool },
    End { end: usize, target: String, fixed_point: Option<DVec2> },
    Frame(String),
}

impl<'a, 'json> SceneReader<'a, 'json> {
    pub fn new(builder: &'a mut ImportBuilder, files: &'a mut Files<'json>) -> Self {
        Self {
            builder,
            files,
            items: Vec::new(),
            places: FxHashMap::default(),
            groups: FxHashMap::default(),
            ties: Vec::new(),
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
        let item = match element.to_item(self.builder.ids.next(), self.files, &mut self.builder.warnings) {
            Ok(item) if self.builder.admits(&item) => item,
            Ok(_) => return,
            Err(fault) => return self.builder.warnings.add(format!("skipped an element with {fault}")),
        };
        let group = |name: &str| *self.groups.entry(name.into()).or_insert_with(|| self.builder.ids.next());
        let groups = fields["groupIds"].list().iter().filter_map(Value::as_str).map(group).collect();
        let place = self.items.len();
        self.places.entry(fields["id"].text().into()).or_insert(place);
        self.ties.extend(ties_of(&element).map(|tie| (place, tie)));
        self.items.push(Some(Item { groups, locked: fields["locked"] == true, ..item }));
    }

    /// Back to front.
    pub fn finish(mut self) -> Vec<Item> {
        let mut ties = std::mem::take(&mut self.ties);
        // Labels first, so that nothing is bound to a text that is about to go.
        ties.sort_by_key(|(_, tie)| !matches!(tie, Tie::Label { .. }));
        let mut labelled = FxHashSet::default();
        for (place, tie) in ties {
            // A tie to an element that is gone means nothing to Excalidraw either.
            let _ = match tie {
                // A container has one label. Any other stays a text.
                Tie::Label { container, .. } if !labelled.insert(container.clone()) => None,
                Tie::Label { container, shown, typed, is_centred } => {
                    self.label(place, &container, [shown, typed], is_centred)
                }
                Tie::End { end, target, fixed_point } => self.bind(place, end, &target, fixed_point),
                Tie::Frame(frame) => self.check_clipping(place, &frame),
            };
        }
        self.items.into_iter().flatten().collect()
    }

    fn named(&self, name: &str) -> Option<&Item> {
        self.items[*self.places.get(name)?].as_ref()
    }

    fn label(
        &mut self,
        place: usize,
        container: &str,
        [shown, typed]: [String; 2],
        is_centred: bool,
    ) -> Option<()> {
        let [text_slot, container] =
            self.items.get_disjoint_mut([place, *self.places.get(container)?]).ok()?;
        let (text, container) = (text_slot.as_mut()?, container.as_mut()?);
        let Figure::Text(Text { content, size, .. }) = text.figure()?.clone() else { return None };
        let labelled = match container.figure()?.clone() {
            Figure::Connector(mut connector) => {
                (connector.label, connector.label_size) = (TextContent { text: shown, ..content }, size);
                Figure::Connector(connector)
            }
            Figure::Shape(mut shape) if is_centred || size.y > shape.size.y / 2.0 => {
                shape.label = TextContent { text: typed, ..content };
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
        *text_slot = None;
        Some(())
    }

    fn bind(&mut self, place: usize, end: usize, target: &str, fixed_point: Option<DVec2>) -> Option<()> {
        let (item, target) =
            (self.items[place].as_ref()?, self.named(target).filter(|item| item.connector().is_none())?);
        let mut connector = item.connector()?.clone();
        let last = connector.points.len() - 1;
        let [neighbour, tip] = [[1, 0], [last - 1, last]][end]
            .map(|index| item.placement.transform_point2(connector.points[index]));
        connector.bindings[end] = Some(match fixed_point.filter(|_| connector.route == Route::Elbow) {
            Some(at) => Binding { to: target.id, at: at.clamp(DVec2::ZERO, DVec2::ONE) },
            None => BindTarget::of(target)?.binding_along(neighbour, tip),
        });
        self.items[place] = Some(item.with_content(DVec2::ZERO, Figure::Connector(connector)));
        Some(())
    }

    fn check_clipping(&mut self, place: usize, frame: &str) -> Option<()> {
        if !self.named(frame)?.bounds.inflated(OVERHANG).encloses(self.items[place].as_ref()?.bounds) {
            self.builder.warnings.add("showed all of an element that its frame had clipped");
        }
        Some(())
    }
}

fn ties_of(element: &Element) -> impl Iterator<Item = Tie> {
    let fields = &element.0;
    let label = fields["containerId"].as_str().map(|container| Tie::Label {
        container: container.into(),
        shown: element.shown_text(),
        typed: element.typed_text(),
        is_centred: !matches!(fields["verticalAlign"].text(), "top" | "bottom"),
    });
    let [start, end] = [(0, "startBinding"), (1, "endBinding")].map(|(end, key)| {
        let target = fields[key]["elementId"].as_str()?.into();
        Some(Tie::End { end, target, fixed_point: fields[key]["fixedPoint"].point() })
    });
    [label, start, end, fields["frameId"].as_str().map(|frame| Tie::Frame(frame.into()))]
        .into_iter()
        .flatten()
}
