//! Entity relationship diagrams. An entity is a table with its name and its attributes.

use merman_model::families::er::{ErAttribute, ErDiagramModel};

use super::graph::{Edge, Graph};
use super::style;
use crate::model::{Dash, Head};

pub fn graph(model: &ErDiagramModel) -> Graph {
    let mut graph = Graph { has_elbows: true, ..Graph::new(&model.direction) };
    for entity in model.entities.values() {
        let name = if entity.alias.is_empty() { &entity.label } else { &entity.alias };
        graph.add(
            &entity.id,
            style::record(style::label(name), [entity.attributes.iter().map(line_of).collect()]),
            None,
        );
    }
    for subgraph in &model.subgraphs {
        graph.add(&subgraph.id, style::fitted(style::cluster(style::label(&subgraph.title))), None);
    }
    for subgraph in &model.subgraphs {
        let members = subgraph
            .nodes
            .iter()
            .map(|name| model.entities.get(name).map_or(name, |entity| &entity.id).clone());
        graph.adopt(&subgraph.id, &Vec::from_iter(members));
    }
    for relationship in &model.relationships {
        let kind = &relationship.rel_spec;
        // Each cardinality is named after the entity at the other end.
        let heads = [&kind.card_b, &kind.card_a].map(|cardinality| match cardinality.as_str() {
            "ONLY_ONE" => Head::ExactlyOne,
            "ZERO_OR_ONE" => Head::ZeroOrOne,
            "ONE_OR_MORE" => Head::OneOrMany,
            "ZERO_OR_MORE" => Head::ZeroOrMany,
            _ => Head::None,
        });
        let dash = if kind.rel_type == "IDENTIFYING" { Dash::Solid } else { Dash::Dashed };
        let connector = style::connector(heads, dash, style::label(&relationship.role_a));
        graph.edges.push(Edge::new(&relationship.entity_a, &relationship.entity_b, connector));
    }
    graph
}

fn line_of(ErAttribute { ty, name, keys, comment, .. }: &ErAttribute) -> String {
    let mut line = format!("{name}: {ty}");
    if !keys.is_empty() {
        line += &format!(" [{}]", keys.join(", "));
    }
    if !comment.is_empty() {
        line += &format!(" – {comment}");
    }
    line
}
