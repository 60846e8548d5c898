//! Sequence diagrams. Each participant is a group of a box and a lifeline, and messages are bound to the lifelines.

use glam::{DVec2, dvec2};
use merman_model::families::sequence::{
    SequenceControlRole, SequenceControlSemantics, SequenceDiagramModel, SequenceMessage,
    SequenceMessageKind, SequenceMessageMarker, SequenceMessagePayload, SequenceMessageStroke,
    SequenceNotePlacement,
};

use super::style;
use crate::formats::builder::ImportBuilder;
use crate::geometry::Rect;
use crate::model::graph_layout::{LayoutError, MAX_EDGES, MAX_NODES};
use crate::model::{
    Binding, Color, Connector, Dash, Figure, Head, Id, IdSource, Item, Route, Shape, ShapeKind,
};

/// The gaps between rows, between participants' boxes, and inside a block such as a loop.
const ROW_GAP: f64 = 20.0;
const COLUMN_GAP: f64 = 40.0;
const BLOCK_PADDING: f64 = 14.0;
/// The length of a message's line that shows on each side of its label.
const LINE_BESIDE_LABEL: f64 = 36.0;
const LIFELINE_WIDTH: f64 = 1.5;
const ACTIVATION_WIDTH: f64 = 10.0;

struct Participant {
    head: Shape,
    x: f64,
    lifeline: Id,
    group: Id,
    /// The heights at which its open activations began.
    activations: Vec<f64>,
}

/// A loop or the like that has not ended yet.
struct Block {
    area: Rect,
    /// The top of each of its sections, and the condition that is written there.
    sections: Vec<(f64, String)>,
}

/// The diagram as far as it has been drawn, from the top down.
struct Sequence<'a> {
    ids: &'a mut IdSource,
    participants: Vec<Participant>,
    blocks: Vec<Block>,
    y: f64,
    /// Activations are behind the messages, and notes and blocks in front.
    behind: Vec<Item>,
    in_front: Vec<Item>,
    /// Each message, with the indexes of its participants.
    messages: Vec<(Connector, [usize; 2])>,
}

pub fn draw(model: &SequenceDiagramModel, builder: &mut ImportBuilder) -> Result<Vec<Item>, LayoutError> {
    if model.actor_order.len() > MAX_NODES || model.messages.len() > MAX_EDGES {
        return Err(LayoutError::TooLarge);
    }
    if !model.boxes.is_empty() {
        builder.warnings.add("left out a box round participants");
    }
    if !model.created_actors.is_empty() || !model.destroyed_actors.is_empty() {
        builder.warnings.add("drew a participant that is created or destroyed from top to bottom");
    }
    let index_of =
        |name: &Option<String>| model.actor_order.iter().position(|actor| Some(actor) == name.as_ref());
    let ends_of = |message: &SequenceMessage| Some([index_of(&message.from)?, index_of(&message.to)?]);
    let connectors = connectors(&model.messages);
    let mut participants = participants(model, &mut builder.ids);
    let labels = model
        .messages
        .iter()
        .zip(&connectors)
        .filter_map(|(message, line)| Some((ends_of(message)?, line.as_ref()?.label_size.x)));
    place_columns(&mut participants, labels);
    let y = participants.iter().map(|participant| participant.head.size.y).fold(0.0, f64::max);
    let mut sequence = Sequence {
        ids: &mut builder.ids,
        participants,
        blocks: Vec::new(),
        y,
        behind: Vec::new(),
        in_front: Vec::new(),
        messages: Vec::new(),
    };
    for (message, connector) in model.messages.iter().zip(connectors) {
        match (message.semantic_kind(), ends_of(message), index_of(&message.from)) {
            (_, Some(ends), _) if let Some(connector) = connector => sequence.message(connector, ends),
            (SequenceMessageKind::Note, Some(ends), _) => sequence.note(message, ends),
            (SequenceMessageKind::ActivationStart, _, Some(index)) => sequence.activate(index),
            (SequenceMessageKind::ActivationEnd, _, Some(index)) => sequence.deactivate(index),
            _ if let Some(control) = message.control_semantics() => {
                sequence.control(control, message.message_text())
            }
            _ => {}
        }
    }
    Ok(sequence.finish(y))
}

fn participants(model: &SequenceDiagramModel, ids: &mut IdSource) -> Vec<Participant> {
    let actors = model.actor_order.iter().filter_map(|name| model.actors.get(name));
    let participants = actors.map(|actor| {
        let form = match actor.actor_type.as_str() {
            "actor" => ShapeKind::Person,
            "database" => ShapeKind::Cylinder,
            "queue" => ShapeKind::Queue,
            _ => ShapeKind::Rectangle,
        };
        let mut head = style::shape(form, style::label(&actor.description));
        head.fit_to_label();
        Participant { head, x: 0.0, lifeline: ids.next(), group: ids.next(), activations: Vec::new() }
    });
    participants.collect()
}

/// Returns a connector for each statement that is a message, numbered where `autonumber` is on.
fn connectors(messages: &[SequenceMessage]) -> Vec<Option<Connector>> {
    let [mut number, mut step] = [1.0; 2];
    let mut is_numbered = false;
    let connector = |message: &SequenceMessage| {
        if let SequenceMessagePayload::Autonumber(setting) = &message.message {
            number = setting.start.unwrap_or(number);
            step = setting.step.unwrap_or(step);
            is_numbered = setting.visible;
        }
        let signal = message.signal_semantics()?;
        let heads = [signal.source_marker, signal.target_marker].map(|marker| match marker {
            SequenceMessageMarker::None => Head::None,
            SequenceMessageMarker::Cross => Head::Cross,
            SequenceMessageMarker::Filled => Head::Triangle,
            _ => Head::Arrow,
        });
        let text = if is_numbered {
            format!("{number}. {}", message.message_text())
        } else {
            message.message_text().into()
        };
        number += step;
        let dash = if signal.stroke == SequenceMessageStroke::Dotted { Dash::Dashed } else { Dash::Solid };
        Some(style::connector(heads, dash, style::label(&text)))
    };
    messages.iter().map(connector).collect()
}

/// Puts each participant as far left as leaves room for the boxes, and for labels of these widths between them.
fn place_columns(participants: &mut [Participant], labels: impl Iterator<Item = ([usize; 2], f64)>) {
    let mut needs = vec![Vec::new(); participants.len() + 1];
    for ([from, to], width) in labels {
        needs[if from == to { from + 1 } else { from.max(to) }]
            .push((from.min(to), width + 2.0 * LINE_BESIDE_LABEL));
    }
    for index in 1..participants.len() {
        let [before, own] = [&participants[index - 1], &participants[index]];
        let beside = before.x + before.head.size.x.midpoint(own.head.size.x) + COLUMN_GAP;
        participants[index].x = needs[index]
            .iter()
            .map(|&(left, width)| participants[left].x + width)
            .fold(beside, f64::max)
            .round();
    }
}

impl Sequence<'_> {
    fn message(&mut self, mut connector: Connector, ends: [usize; 2]) {
        let [from, to] = ends.map(|end| self.participants[end].x);
        let height = connector.label_size.y;
        let top = self.y + ROW_GAP;
        if ends[0] == ends[1] {
            let far = from + connector.label_size.x / 2.0 + LINE_BESIDE_LABEL;
            let bottom = top + height + 2.0 * BLOCK_PADDING;
            let near = from + ACTIVATION_WIDTH / 2.0;
            connector.points =
                vec![dvec2(near, top), dvec2(far, top), dvec2(far, bottom), dvec2(near, bottom)];
            (connector.route, connector.pinned) = (Route::Elbow, true);
            self.occupy(Rect::spanning(dvec2(from, top), dvec2(far + connector.label_size.x / 2.0, bottom)));
        } else {
            let inset = (to - from).signum() * ACTIVATION_WIDTH / 2.0;
            connector.points = [from + inset, to - inset].map(|x| dvec2(x, top + height / 2.0)).into();
            self.occupy(Rect::spanning(dvec2(from, top), dvec2(to, top + height)));
        }
        self.messages.push((connector, ends));
    }

    fn note(&mut self, message: &SequenceMessage, ends: [usize; 2]) {
        let [from, to] = ends.map(|end| self.participants[end].x);
        let mut note = style::note(message.message_text());
        note.size.x = note.size.x.max((to - from).abs() + COLUMN_GAP);
        let left = match message.note_placement() {
            Some(SequenceNotePlacement::LeftOf) => from - BLOCK_PADDING - note.size.x,
            Some(SequenceNotePlacement::RightOf) => from + BLOCK_PADDING,
            _ => from.midpoint(to) - note.size.x / 2.0,
        };
        let area = Rect::at(dvec2(left, self.y + ROW_GAP), note.size);
        self.occupy(area);
        self.in_front.push(Item::new(self.ids.next(), area.min, Figure::Shape(note)));
    }

    /// Returns the height of the last message, at which an activation begins or ends.
    fn last_arrival(&self) -> f64 {
        self.messages.last().map_or(self.y, |(connector, _)| connector.ends()[1].y)
    }

    fn activate(&mut self, index: usize) {
        let top = self.last_arrival();
        self.participants[index].activations.push(top);
    }

    fn deactivate(&mut self, index: usize) {
        let bottom = self.last_arrival();
        let participant = &mut self.participants[index];
        let Some(top) = participant.activations.pop() else { return };
        let left = participant.x + ACTIVATION_WIDTH * (participant.activations.len() as f64 - 1.0) / 2.0;
        let bar = Shape {
            size: dvec2(ACTIVATION_WIDTH, (bottom - top).max(ROW_GAP)),
            ..style::shape(ShapeKind::Rectangle, Default::default())
        };
        let item = Item::new(self.ids.next(), dvec2(left, top), Figure::Shape(bar));
        self.behind.insert(0, Item { groups: vec![participant.group].into(), ..item });
    }

    fn control(
        &mut self,
        SequenceControlSemantics { kind, role, .. }: SequenceControlSemantics,
        condition: &str,
    ) {
        if role == SequenceControlRole::End {
            return self.end_block();
        }
        if role == SequenceControlRole::Start {
            self.blocks.push(Block { area: Rect::EMPTY, sections: Vec::new() });
        }
        let keyword = if role == SequenceControlRole::Start {
            kind.keyword()
        } else {
            kind.separator_keyword().unwrap_or_default()
        };
        // The text of a `rect` is its colour.
        let title = match (keyword, condition) {
            ("rect", _) => String::new(),
            (_, "") => format!("<b>{keyword}</b>"),
            _ => format!("<b>{keyword}</b> [{condition}]"),
        };
        let top = self.y + ROW_GAP;
        self.y = top + if title.is_empty() { 0.0 } else { style::caption(style::label(&title)).size.y };
        if let Some(block) = self.blocks.last_mut() {
            block.sections.push((top, title));
        }
    }

    fn end_block(&mut self) {
        let Some(Block { area, sections }) = self.blocks.pop() else { return };
        let titles = Vec::from_iter(sections.iter().map(|(_, title)| style::caption(style::label(title))));
        let left = if area.is_empty() { 0.0 } else { area.min.x } - BLOCK_PADDING;
        // The titles begin just past the first lifeline.
        let mut lifelines = self.participants.iter().map(|participant| participant.x);
        let title_x = lifelines.find(|&x| x > left).unwrap_or(left) + BLOCK_PADDING;
        let right =
            titles.iter().map(|title| title_x + title.size.x).fold(area.max.x, f64::max) + BLOCK_PADDING;
        let area = Rect { min: dvec2(left, sections[0].0), max: dvec2(right, self.y + BLOCK_PADDING) };
        let groups = vec![self.ids.next()];
        let mut add = |origin, figure| {
            self.in_front
                .push(Item { groups: groups.clone().into(), ..Item::new(self.ids.next(), origin, figure) })
        };
        add(area.min, Figure::Shape(Shape { size: area.size(), ..style::cluster(Default::default()) }));
        for (index, ((top, _), title)) in sections.into_iter().zip(titles).enumerate() {
            if index > 0 {
                let mut divider = style::connector([Head::None; 2], Dash::Dashed, Default::default());
                divider.points[1].x = area.size().x;
                (divider.style.color, divider.style.width) = (style::FAINT_LINE_COLOR, 1.0);
                add(dvec2(left, top), Figure::Connector(divider));
            }
            if !title.content.text.is_empty() {
                add(dvec2(title_x, top + 4.0), Figure::Text(title));
            }
        }
        self.occupy(area);
    }

    /// Moves down past `area`, which the open block must enclose.
    fn occupy(&mut self, area: Rect) {
        self.y = area.max.y;
        if let Some(block) = self.blocks.last_mut() {
            block.area = block.area.union(area);
        }
    }

    /// Returns the items from back to front. The lifelines begin at `top`.
    fn finish(mut self, top: f64) -> Vec<Item> {
        for index in 0..self.participants.len() {
            while !self.participants[index].activations.is_empty() {
                self.deactivate(index);
            }
        }
        let length = self.y + 1.5 * ROW_GAP - top;
        let mut items = Vec::new();
        for Participant { head, x, lifeline, group, .. } in &self.participants {
            let mut line = Shape::new(ShapeKind::Rectangle, dvec2(LIFELINE_WIDTH, length));
            (line.style.width, line.style.fill) = (0.0, Some(Color::rgb(0xadb5bd)));
            let left = x - head.size.x / 2.0;
            let parts = [
                (*lifeline, dvec2(x - LIFELINE_WIDTH / 2.0, top), line),
                (self.ids.next(), dvec2(left, top - head.size.y), head.clone()),
                (self.ids.next(), dvec2(left, top + length), head.clone()),
            ];
            items.extend(parts.map(|(id, origin, shape)| Item {
                groups: vec![*group].into(),
                ..Item::new(id, origin, Figure::Shape(shape))
            }));
        }
        items.append(&mut self.behind);
        for (connector, ends) in self.messages {
            let bindings = [0, 1].map(|end| {
                let at = dvec2(0.5, (connector.ends()[end].y - top) / length);
                Some(Binding { to: self.participants[ends[end]].lifeline, at, group: None })
            });
            let connector = Connector { bindings, ..connector };
            items.push(
                Item::new(self.ids.next(), DVec2::ZERO, Figure::Connector(connector.clone()))
                    .with_connector(connector),
            );
        }
        items.append(&mut self.in_front);
        items
    }
}
