//! Converts a draw.io vertex to a shape, a text or an image, with its label.

use glam::{DAffine2, DVec2, dvec2};

use super::cells::Cell;
use super::stencil;
use super::style::Style;
use crate::formats::builder::{ImportBuilder, MIN_SIZE};
use crate::formats::conversions::value_of;
use crate::formats::data_url;
use crate::formats::diagram::{self, Label};
use crate::formats::warnings::Warnings;
use crate::geometry::{Rect, about};
use crate::model::{Figure, Id, Image, Item, Note, Shape, ShapeKind, TextContent};

const FONT_SIZE: f64 = 12.0;

/// Returns the transform from a vertex's own coordinates to the page, given its box before it is rotated.
pub fn placement_of(cell: &Cell, area: Rect) -> DAffine2 {
    let angle = cell.style.number("rotation").unwrap_or(0.0).to_radians();
    about(area.centre(), DAffine2::from_angle(angle)) * DAffine2::from_translation(area.min)
}

pub fn mirror_of(cell: &Cell) -> DAffine2 {
    diagram::mirror(cell.geometry.size, ["flipH", "flipV"].map(|key| cell.style.is_on(key)))
}

/// Returns the vertex's item, followed by its label if that is an item too.
pub fn to_items(cell: &Cell, id: Id, area: Rect, has_math: bool, builder: &mut ImportBuilder) -> Vec<Item> {
    let style = &cell.style;
    let warnings = &mut builder.warnings;
    let size = area.size().max(MIN_SIZE);
    let placement = placement_of(cell, area);
    let label = label(style, size, style.text(&cell.label, FONT_SIZE, has_math, warnings));
    let figure = match style.get("shape") {
        "group" | "text" if label.content.text.is_empty() => return Vec::new(),
        "group" => return vec![label.into_item(builder.ids.next(), placement)],
        "text" => return vec![text(style, id, label, placement, size, warnings)],
        "image" => Figure::Image(image(style, size, warnings)),
        _ => {
            let kind = stencil::kind_of(style, size).unwrap_or_else(|| {
                warnings.add_about("drew an unknown stencil as a box with its label", name_of_stencil(style));
                ShapeKind::Rectangle
            });
            Figure::Shape(shape(style, kind, size, warnings))
        }
    };
    diagram::labelled(
        Item::placed_by(id, placement * mirror_of(cell), figure),
        label,
        placement,
        &mut builder.ids,
    )
}

/// Some stencils are only a frame for the icon that another key names, and some have their whole drawing in brackets.
fn name_of_stencil(style: &Style) -> &str {
    let name = ["resIcon", "prIcon", "shape"]
        .map(|key| style.get(key))
        .into_iter()
        .find(|name| !name.is_empty())
        .unwrap_or_default();
    name.trim_start_matches("mxgraph.").split('(').next().unwrap_or_default()
}

fn shape(style: &Style, kind: ShapeKind, size: DVec2, warnings: &mut Warnings) -> Shape {
    if !style.get("image").is_empty() {
        warnings.add("left out the icon in a shape");
    }
    let radius = match style.number("arcSize") {
        _ if style.get("shape").ends_with(".terminator") => size.y / 2.0,
        _ if !style.is_on("rounded") => 0.0,
        diameter if style.is_on("absoluteArcSize") || kind != ShapeKind::Rectangle => {
            diameter.unwrap_or(20.0) / 2.0
        }
        percent => size.min_element() * percent.unwrap_or(15.0) / 100.0,
    };
    let mut shape = Shape {
        radius: radius.clamp(0.0, size.min_element() / 2.0),
        style: style.of_shape(warnings),
        ..Shape::new(kind, size)
    };
    if matches!(style.get("shape"), "swimlane" | "table" | "umlLifeline") {
        shape.radius = 0.0;
    }
    if matches!(style.get("shape"), "partialRectangle" | "tableRow") {
        shape.form = open_box(["top", "right", "bottom", "left"].map(|side| style.get(side) != "0"))
            .unwrap_or_else(|| {
                shape.style.width = 0.0;
                ShapeKind::Rectangle
            });
    }
    shape
}

/// Returns the outline of a box that draws only some of its sides, clockwise from the top, or `None` if it draws none.
fn open_box(sides: [bool; 4]) -> Option<ShapeKind> {
    const CORNERS: [[f64; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
    let starts = Vec::from_iter((0..4).filter(|&side| sides[side] && !sides[(side + 3) % 4]));
    let [start] = starts[..] else { return sides.contains(&true).then_some(ShapeKind::Rectangle) };
    let count = sides.iter().filter(|&&is_drawn| is_drawn).count();
    let there_and_back = (0..=count).chain((1..count).rev());
    Some(diagram::polygon(&Vec::from_iter(there_and_back.map(|step| CORNERS[(start + step) % 4]))))
}

fn image(style: &Style, size: DVec2, warnings: &mut Warnings) -> Image {
    // A semicolon would end the value, so the URL does not say that it is in base64.
    let url = match style.get("image").split_once(',') {
        Some((kind, data)) if !data.starts_with(['%', '<']) => format!("{kind};base64,{data}"),
        _ => style.get("image").into(),
    };
    Image {
        size,
        opacity: (style.opacity("opacity") * 255.0).round() as u8,
        asset: data_url::image(&url, warnings),
        ..Image::default()
    }
}

fn text(
    style: &Style,
    id: Id,
    label: Label,
    placement: DAffine2,
    size: DVec2,
    warnings: &mut Warnings,
) -> Item {
    let box_style = style.of_shape(warnings);
    if box_style.width > 0.0 {
        warnings.add("left out the border of a text");
    }
    match box_style.fill {
        Some(color) if size.min_element() > FONT_SIZE => {
            Item::placed_by(id, placement, Figure::Note(Note { size, color, content: label.content }))
        }
        _ => label.into_item(id, placement),
    }
}

fn label(style: &Style, size: DVec2, content: TextContent) -> Label {
    let beside = dvec2(
        value_of(&[("left", -1.0), ("right", 1.0)], style.get("labelPosition")).unwrap_or(0.0),
        value_of(&[("top", -1.0), ("bottom", 1.0)], style.get("verticalLabelPosition")).unwrap_or(0.0),
    );
    let whole = Rect::at(beside * size, stencil::header_of(style, size).unwrap_or(size));
    let [left, top, right, bottom] = ["spacingLeft", "spacingTop", "spacingRight", "spacingBottom"]
        .map(|key| style.number(key).unwrap_or(0.0) + style.number("spacing").unwrap_or(2.0));
    let vertical = value_of(&[("top", 0.0), ("bottom", 1.0)], style.get("verticalAlign")).unwrap_or(0.5);
    // draw.io moves a label at the top down by this much more.
    let lowered = if vertical == 0.0 { 5.0 } else { 0.0 };
    Label {
        content,
        area: Rect::spanning(whole.min + dvec2(left, top + lowered), whole.max - dvec2(right, bottom)),
        vertical,
        wraps: style.get("whiteSpace") == "wrap" && beside == DVec2::ZERO,
        is_turned: style.get("horizontal") == "0",
    }
}
