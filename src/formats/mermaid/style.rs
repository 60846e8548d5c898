//! Mermaid's labels and CSS, and the look of a diagram that sets none.

use glam::DVec2;
use merman_model::text::decode_mermaid_entity_placeholders;

use crate::formats::markup;
use crate::model::{
    Color, Connector, Dash, Figure, Head, Shape, ShapeKind, ShapeStyle, Table, Text, TextContent,
};
use crate::text::{Align, RichText};

pub const LINE_COLOR: Color = Color::rgb(0x343a40);
pub const FAINT_LINE_COLOR: Color = Color::rgb(0x868e96);
const BOX_FILL: Color = Color::rgb(0xe7f1ff);
const NOTE_FILL: Color = Color::rgb(0xfff0a0);
const LINE_WIDTH: f64 = 1.5;
const BOX_FONT_SIZE: f64 = 18.0;
const SMALL_FONT_SIZE: f64 = 16.0;

/// Reads a label, which may have HTML's tags and entities.
pub fn label(text: &str) -> RichText {
    let html = decode_mermaid_entity_placeholders(text.trim()).replace("\\n", "<br>").replace('\n', "<br>");
    if html.contains(['<', '&']) {
        markup::read_label(&html, BOX_FONT_SIZE).unwrap_or_else(|| text.into())
    } else {
        html.into()
    }
}

/// Reads a label as Markdown if that is its `kind`, and otherwise as `label` does.
pub fn typed_label(text: &str, kind: Option<&str>) -> RichText {
    if kind == Some("markdown") && text.contains(['*', '_', '`']) {
        markup::into_text(markup::read_markdown(&Vec::from_iter(text.lines().map(str::trim)).join("  \n")))
    } else {
        label(text)
    }
}

/// Returns a box that has no size yet.
pub fn shape(form: ShapeKind, text: RichText) -> Shape {
    let mut shape = Shape::new(form, DVec2::ONE);
    shape.style = ShapeStyle { color: LINE_COLOR, width: LINE_WIDTH, fill: Some(BOX_FILL), ..shape.style };
    shape.label.text = text;
    shape.label.typography.font_size = BOX_FONT_SIZE;
    shape
}

pub fn fitted(mut shape: Shape) -> Figure {
    shape.fit_to_label();
    Figure::Shape(shape)
}

pub fn note(text: &str) -> Shape {
    let mut note = shape(ShapeKind::Rectangle, label(text));
    note.style = ShapeStyle { color: FAINT_LINE_COLOR, width: 1.0, fill: Some(NOTE_FILL), ..note.style };
    note.label.typography.font_size = SMALL_FONT_SIZE;
    note.fit_to_label();
    note
}

/// Returns the box round a part of a diagram. Its label becomes a title.
pub fn cluster(title: RichText) -> Shape {
    let mut cluster = shape(ShapeKind::Rectangle, title);
    cluster.style = ShapeStyle { color: FAINT_LINE_COLOR, width: 1.0, fill: None, ..cluster.style };
    cluster.radius = 8.0;
    cluster
}

/// Returns a table of one column, with a centred heading over a row for each of `sections`.
pub fn record(heading: RichText, sections: impl IntoIterator<Item = Vec<String>>) -> Figure {
    let mut centred = heading.clone();
    centred.restyle_all_paragraphs(|style| style.align = Some(Align::Centre));
    let rows = [centred]
        .into_iter()
        .chain(sections.into_iter().filter(|lines| !lines.is_empty()).map(|lines| lines.join("\n").into()));
    match Table::new(rows.map(|text| vec![text]).collect(), &small(RichText::default()), true) {
        Some(mut table) => {
            table.set_fill(Default::default(), Some(BOX_FILL));
            Figure::Table(table)
        }
        None => fitted(shape(ShapeKind::Rectangle, heading)),
    }
}

pub fn caption(text: RichText) -> Text {
    Text::new(small(text), None)
}

pub fn connector(heads: [Head; 2], dash: Dash, text: RichText) -> Connector {
    let mut connector = Connector { heads, ..Connector::new(vec![DVec2::ZERO, DVec2::X]) };
    connector.style = ShapeStyle { color: LINE_COLOR, width: LINE_WIDTH, dash, ..connector.style };
    connector.label.typography.font_size = SMALL_FONT_SIZE;
    connector.set_label(text);
    connector
}

/// Applies declarations such as `fill:#f9f`. Those that have no counterpart are ignored, as a browser would.
pub fn apply_css<'a>(
    declarations: impl IntoIterator<Item = &'a String>,
    style: &mut ShapeStyle,
    label: &mut TextContent,
) {
    for (name, value) in declarations
        .into_iter()
        .flat_map(|list| list.split(';'))
        .filter_map(|declaration| declaration.split_once(':'))
    {
        let value = value.trim().trim_end_matches("!important").trim();
        let color = Color::try_from(value.to_owned()).ok();
        let pixels =
            value.trim_end_matches("px").parse::<f64>().ok().filter(|pixels| (0.0..=200.0).contains(pixels));
        match name.trim() {
            "fill" => style.fill = color.filter(|color| color.alpha() > 0),
            "stroke" => style.color = color.unwrap_or(style.color.with_alpha(0)),
            "stroke-width" => style.width = pixels.unwrap_or(style.width),
            "stroke-dasharray" if !matches!(value, "0" | "none") => style.dash = Dash::Dashed,
            "color" => label.text_color = color.unwrap_or(label.text_color),
            "font-size" => {
                label.typography.font_size =
                    pixels.filter(|&size| size > 0.0).unwrap_or(label.typography.font_size)
            }
            "font-weight" => label.typography.bold = value.starts_with("bold"),
            "font-style" => label.typography.italic = value == "italic",
            _ => {}
        }
    }
}

fn small(text: RichText) -> TextContent {
    let mut content = TextContent { text, ..TextContent::default() };
    content.typography.font_size = SMALL_FONT_SIZE;
    content
}
