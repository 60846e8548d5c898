//! Typed text.

use glam::DVec2;
use serde_json::Value;

use super::style::color;
use super::transform_of;
use crate::formats::foreign_json::Loose;
use crate::formats::vocabulary::{face_for, with_plain_breaks};
use crate::formats::warnings::Warnings;
use crate::model::{Color, Figure, Id, Item, Text, TextContent};
use crate::text::{Align, FontFamily, Typography};

const LIGHTEST_BOLD: f64 = 600.0;

pub fn item(id: Id, stroke: &Value, warnings: &mut Warnings) -> Item {
    let (text, style) = (stroke["text"].text(), &stroke["text_style"]);
    let align = match style["alignment"].text() {
        "center" => Align::Centre,
        "end" => Align::End,
        _ => Align::Start,
    };
    let typography = Typography {
        font: FontFamily::Serif,
        font_size: 32.0,
        line_height: 1.2,
        align,
        ..Typography::default()
    };
    let mut content = TextContent { text: with_plain_breaks(text), text_color: Color::BLACK, typography };
    restyle(&mut content, style);

    // A text has one style here, so only an attribute that covers all of it can be kept.
    let mut is_plainer = false;
    for ranged in style["ranged_text_attributes"].list() {
        let (range, attribute) = (&ranged["range"], &ranged["attribute"]);
        let is_whole =
            range["start"].whole() == Some(0) && range["end"].whole() >= Some(text.trim_end().len() as u64);
        if is_whole {
            restyle(&mut content, attribute);
        }
        is_plainer |= !is_whole || attribute["underline"] == true || attribute["strikethrough"] == true;
    }
    if is_plainer {
        warnings.add("left out some styling within a text");
    }
    // Lines are aligned with one another, not within the width that they might have had.
    let wrap = style["max_width"].number().filter(|width| (1.0..content.measure(None).x).contains(width));
    Item::new(id, DVec2::ZERO, Figure::Text(Text::new(content, wrap))).transformed(transform_of(stroke))
}

/// Takes whichever sides of a style `fields` has.
fn restyle(TextContent { text_color, typography, .. }: &mut TextContent, fields: &Value) {
    *text_color = color(&fields["color"]).or(color(&fields["text_color"])).unwrap_or(*text_color);
    *typography = Typography {
        font: fields["font_family"].as_str().map_or(typography.font, face_for),
        font_size: fields["font_size"].number().unwrap_or(typography.font_size),
        bold: fields["font_weight"].number().map_or(typography.bold, |weight| weight >= LIGHTEST_BOLD),
        italic: fields["font_style"].as_str().map_or(typography.italic, |style| style == "italic"),
        ..*typography
    };
}
