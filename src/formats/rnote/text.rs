//! Reads Rnote's typed text.

use glam::DVec2;
use serde_json::Value;

use super::fields::transform_of;
use super::style::color;
use crate::formats::conversions::{font_family_for, normalize_line_breaks};
use crate::formats::foreign_json::LenientValue;
use crate::formats::warnings::Warnings;
use crate::model::{Color, Figure, Id, Item, Text, TextContent};
use crate::text::{Align, FontFamily, Typography};

const MIN_BOLD_WEIGHT: f64 = 600.0;

pub fn item(id: Id, stroke: &Value, warnings: &mut Warnings) -> Item {
    let text = stroke["text"].text();
    let style = &stroke["text_style"];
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
    let mut content = TextContent { text: normalize_line_breaks(text), text_color: Color::BLACK, typography };
    restyle(&mut content, style);

    // Inkfield's text has one style, so only an attribute that covers all of the text can be kept.
    let mut loses_style = false;
    for ranged in style["ranged_text_attributes"].list() {
        let range = &ranged["range"];
        let attribute = &ranged["attribute"];
        let is_whole = range["start"].whole_number() == Some(0)
            && range["end"].whole_number() >= Some(text.trim_end().len() as u64);
        if is_whole {
            restyle(&mut content, attribute);
        }
        loses_style |= !is_whole || attribute["underline"] == true || attribute["strikethrough"] == true;
    }
    if loses_style {
        warnings.add("left out some styling within a text");
    }
    // Rnote aligns lines with one another, so the maximum width matters only if the text wraps.
    let wrap = style["max_width"].number().filter(|width| (1.0..content.measure(None).x).contains(width));
    Item::new(id, DVec2::ZERO, Figure::Text(Text::new(content, wrap))).transformed(transform_of(stroke))
}

/// Applies the style properties that `fields` has, and keeps the rest.
fn restyle(TextContent { text_color, typography, .. }: &mut TextContent, fields: &Value) {
    *text_color = color(&fields["color"]).or(color(&fields["text_color"])).unwrap_or(*text_color);
    *typography = Typography {
        font: fields["font_family"].as_str().map_or(typography.font, font_family_for),
        font_size: fields["font_size"].number().unwrap_or(typography.font_size),
        bold: fields["font_weight"].number().map_or(typography.bold, |weight| weight >= MIN_BOLD_WEIGHT),
        italic: fields["font_style"].as_str().map_or(typography.italic, |style| style == "italic"),
        ..*typography
    };
}
