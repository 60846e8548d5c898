//! Reads Mermaid's flowcharts and its sequence, class, state and entity diagrams. merman parses the text.

mod class;
mod entity;
mod flowchart;
mod graph;
mod sequence;
mod state;
mod style;
#[cfg(test)]
mod tests;

use glam::DVec2;
use merman_core::{Error, SemanticParser};
use merman_model::SemanticDiagramModel as Model;

use super::Import;
use super::builder::ImportBuilder;
use super::error::MermaidError;
use crate::geometry::Rect;
use crate::model::{Figure, Item, Text, TextContent};

pub const FORMAT: &str = "mermaid";
pub const EXTENSIONS: [&str; 2] = ["mmd", "mermaid"];
pub const MAX_BYTES: usize = 500_000;
const TITLE_SIZE: f64 = 28.0;

/// Returns whether `text` begins as one of the diagrams that `read` knows. Prose that begins with "graph" does not.
pub fn is_diagram(text: &str) -> bool {
    let source = without_fence(text);
    let statement = header(&source).1.split([';', '%']).next().unwrap_or_default();
    match statement.split_whitespace().collect::<Vec<_>>()[..] {
        ["graph" | "flowchart", "TB" | "TD" | "BT" | "LR" | "RL", ..] => true,
        ["flowchart" | "graph"] => source.contains("--"),
        [
            "sequenceDiagram" | "classDiagram" | "classDiagram-v2" | "stateDiagram" | "stateDiagram-v2"
            | "erDiagram",
            ..,
        ] => true,
        _ => text.trim_start().starts_with("```mermaid"),
    }
}

pub fn read(text: &str) -> Result<Import, MermaidError> {
    if text.len() > MAX_BYTES {
        return Err(MermaidError::TooLong { max_bytes: MAX_BYTES });
    }
    let source = without_fence(text);
    // Front matter must come first of all.
    let parsed = SemanticParser::new()
        .parse_diagram_sync(source.trim_start())
        .map_err(|error| explain(&error, &source))?;
    let mut builder = ImportBuilder::new();
    let mut title = parsed.metadata.title;
    let items = match &parsed.model {
        Model::Flowchart(model) => {
            flowchart::graph(model, &mut builder.warnings).lay_out(&mut builder.ids)?
        }
        Model::Class(model) => class::graph(model).lay_out(&mut builder.ids)?,
        Model::State(model) => state::graph(model).lay_out(&mut builder.ids)?,
        Model::Er(model) => entity::graph(model).lay_out(&mut builder.ids)?,
        Model::Sequence(model) => {
            title = title.or(model.title.clone());
            sequence::draw(model, &mut builder)?
        }
        _ => return Err(unsupported(&source)),
    };
    if items.is_empty() {
        return Err(MermaidError::Empty);
    }
    let bounds: Rect = items.iter().map(|item| item.bounds).collect();
    let title = title.map(|title| {
        let mut content = TextContent { text: style::label(&title), ..TextContent::default() };
        content.typography.font_size = TITLE_SIZE;
        let text = Text::new(content, None);
        let origin =
            DVec2::new(bounds.centre().x - text.size.x / 2.0, bounds.min.y - text.size.y - TITLE_SIZE);
        Item::new(builder.ids.next(), origin, Figure::Text(text))
    });
    for item in items.into_iter().chain(title) {
        builder.add(item);
    }
    Ok(builder.finish(FORMAT))
}

/// Blanks the lines of a Markdown fence, so that the others keep their numbers.
fn without_fence(text: &str) -> String {
    let lines = text.trim_start_matches('\u{feff}').lines();
    lines.flat_map(|line| [if line.trim_start().starts_with("```") { "" } else { line }, "\n"]).collect()
}

/// Returns the line that names the kind of diagram, and its number. Front matter and comments come before it.
fn header(source: &str) -> (usize, &str) {
    let mut is_in_front_matter = false;
    let mut is_in_directive = false;
    let is_header = |(_, line): &(usize, &str)| {
        is_in_front_matter ^= *line == "---";
        let is_skipped = is_in_front_matter
            || is_in_directive
            || line.is_empty()
            || *line == "---"
            || line.starts_with("%%");
        is_in_directive = (is_in_directive || line.starts_with("%%{")) && !line.ends_with("}%%");
        !is_skipped
    };
    (1..).zip(source.lines().map(str::trim)).find(is_header).unwrap_or((1, ""))
}

fn explain(error: &Error, source: &str) -> MermaidError {
    let (span, message) = match error {
        Error::UnsupportedDiagram { .. } | Error::DetectType(_) => return unsupported(source),
        Error::DiagramParse { diagnostic, .. } => (diagnostic.span(), diagnostic.message().to_owned()),
        other => (None, other.to_string()),
    };
    let Some(span) = span else { return MermaidError::Invalid(message) };
    // A mistake that is noticed only at the end belongs to the last line that has anything on it.
    let start = source.floor_char_boundary(
        (source.len() - source.trim_start().len() + span.start).min(source.trim_end().len()),
    );
    MermaidError::Syntax { line: 1 + source[..start].matches('\n').count(), message }
}

fn unsupported(source: &str) -> MermaidError {
    let (line, header) = header(source);
    MermaidError::UnsupportedKind { line, kind: header.split_whitespace().next().unwrap_or_default().into() }
}
