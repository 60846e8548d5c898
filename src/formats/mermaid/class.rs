//! Class diagrams. A class is a table with its name, its attributes and its methods.

use merman_model::families::class::{ClassDiagramModel, ClassMember, ClassNode};
use merman_model::text::decode_entities_minimal;

use super::graph::{Edge, Graph};
use super::style;
use crate::model::{Dash, Figure, Head};

pub fn graph(model: &ClassDiagramModel) -> Graph {
    let mut graph = Graph { has_elbows: true, ..Graph::new(&model.direction) };
    for (name, namespace) in &model.namespaces {
        graph.add(
            name,
            style::fitted(style::cluster(style::label(&namespace.label))),
            namespace.parent.as_deref(),
        );
    }
    for (name, class) in &model.classes {
        graph.add(name, record(class), class.parent.as_deref()).link = class.link.clone();
    }
    for interface in &model.interfaces {
        graph.add(&interface.id, Figure::Text(style::caption(style::label(&interface.label))), None);
    }
    let kinds = &model.constants.relation_type;
    let heads = [
        (kinds.aggregation, Head::HollowDiamond),
        (kinds.extension, Head::HollowTriangle),
        (kinds.composition, Head::Diamond),
        (kinds.dependency, Head::Arrow),
        (kinds.lollipop, Head::HollowDot),
    ];
    for relation in &model.relations {
        let shape = &relation.relation;
        let heads = [shape.type1, shape.type2]
            .map(|kind| heads.iter().find(|(own, _)| *own == kind).map_or(Head::None, |(_, head)| *head));
        let dash =
            if shape.line_type == model.constants.line_type.dotted_line { Dash::Dashed } else { Dash::Solid };
        let edge = Edge::new(
            &relation.id1,
            &relation.id2,
            style::connector(heads, dash, style::label(&relation.title)),
        );
        let end_texts = [&relation.relation_title_1, &relation.relation_title_2]
            .map(|text| text.clone().filter(|text| !text.is_empty()));
        graph.edges.push(Edge { end_texts, ..edge });
    }
    for note in &model.notes {
        graph.add(&note.id, Figure::Shape(style::note(&note.text)), note.parent.as_deref());
        let line = style::connector([Head::None; 2], Dash::Dotted, Default::default());
        graph.edges.extend(note.class_id.as_ref().map(|class| Edge::new(&note.id, class, line)));
    }
    graph
}

fn record(class: &ClassNode) -> Figure {
    let annotations: String =
        class.annotations.iter().map(|annotation| format!("«{annotation}»\n")).collect();
    let lines = |members: &[ClassMember]| {
        let line =
            |member: &ClassMember| decode_entities_minimal(member.display_text.trim_start_matches('\\'));
        members.iter().map(line).collect()
    };
    style::record(style::label(&(annotations + &class.text)), [lines(&class.members), lines(&class.methods)])
}
