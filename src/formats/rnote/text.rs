//! Reads Rnote's typed text.

use glam::DVec2;
use serde_json::Value;

use super::fields::transform_of;
use super::style::color;
use crate::formats::conversions::normalize_line_breaks;
use crate::formats::foreign_json::LenientValue;
use crate::model::{Color, Figure, Id, Item, Text, TextContent};
use crate::text::{Align, CharStyle, FontFamily, Typography};

const MIN_BOLD_WEIGHT: f64 = 600.0;

pub fn item(id: Id, stroke: &Value) -> Item {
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
    let mut content = TextContent { text: text.into(), text_color: Color::BLACK, typography };
    restyle(&mut content, style);

    for ranged in style["ranged_text_attributes"].list() {
        let [start, end] = ["start", "end"].map(|side| {
            text.floor_char_boundary(
                ranged["range"][side].whole_number().unwrap_or(0).try_into().unwrap_or(usize::MAX),
            )
        });
        let attribute = &ranged["attribute"];
        let is_decoration = attribute["underline"].is_boolean() || attribute["strikethrough"].is_boolean();
        if start == 0 && end >= text.trim_end().len() && !is_decoration {
            restyle(&mut content, attribute);
        } else if start < end {
            let font_size = content.typography.font_size;
            content.text.restyle(start..end, |style| restyle_range(style, attribute, font_size));
        }
    }
    if text.contains('\r') {
        content.text.set_text(&normalize_line_breaks(text));
    }
    // Rnote aligns lines with one another, so the maximum width matters only if the text wraps.
    let wrap = style["max_width"].number().filter(|width| (1.0..content.measure(None).x).contains(width));
    Item::new(id, DVec2::ZERO, Figure::Text(Text::new(content, wrap))).transformed(transform_of(stroke))
}

/// Applies the style properties that `fields` has, and keeps the rest.
fn restyle(TextContent { text_color, typography, .. }: &mut TextContent, fields: &Value) {
    *text_color = color(&fields["color"]).or(color(&fields["text_color"])).unwrap_or(*text_color);
    *typography = Typography {
        font: fields["font_family"].as_str().map_or(typography.font, FontFamily::named),
        font_size: fields["font_size"].number().unwrap_or(typography.font_size),
        bold: fields["font_weight"].number().map_or(typography.bold, |weight| weight >= MIN_BOLD_WEIGHT),
        italic: fields["font_style"].as_str().map_or(typography.italic, |style| style == "italic"),
        ..*typography
    };
}

/// Applies the style properties that `fields` has to a part of a text. `font_size` is that of the whole text.
fn restyle_range(style: &mut CharStyle, fields: &Value, font_size: f64) {
    *style = CharStyle {
        color: color(&fields["text_color"]).or(style.color),
        font: fields["font_family"].as_str().map(FontFamily::named).or(style.font),
        scale: fields["font_size"].number().map(|size| size / font_size).or(style.scale),
        bold: fields["font_weight"].number().map(|weight| weight >= MIN_BOLD_WEIGHT).or(style.bold),
        italic: fields["font_style"].as_str().map(|slant| slant == "italic").or(style.italic),
        underline: fields["underline"].as_bool().unwrap_or(style.underline),
        strikethrough: fields["strikethrough"].as_bool().unwrap_or(style.strikethrough),
        ..style.clone()
    };
}
