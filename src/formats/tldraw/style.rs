//! What the names of tldraw's colours, sizes and fonts stand for in its light theme.

use serde_json::Value;

use super::rich_text;
use crate::formats::conversions::{normalize_line_breaks, value_of};
use crate::formats::foreign_json::LenientValue;
use crate::formats::warnings::Warnings;
use crate::model::{Color, Dash, Pattern, ShapeStyle, TextContent};
use crate::text::{Align, FontFamily, Typography};

/// The forms that each colour takes, in the order in which `COLORS` has them.
#[derive(Clone, Copy)]
pub enum Shade {
    Line,
    Tint,
    Note,
    Highlighter,
}

const COLORS: [(&str, [u32; 4]); 13] = [
    ("black", [0x1d1d1d, 0xe8e8e8, 0xfce19c, 0xfddd00]),
    ("blue", [0x4465e9, 0xdce1f8, 0x8aa3ff, 0x10acff]),
    ("green", [0x099268, 0xd3e9e3, 0x6fc896, 0x00ffc8]),
    ("grey", [0x9fa8b2, 0xeceef0, 0xc0cad3, 0xcbe7f1]),
    ("light-blue", [0x4ba1f1, 0xddedfa, 0x9bc4fd, 0x00f4ff]),
    ("light-green", [0x4cb05e, 0xdbf0e0, 0x98d08a, 0x65f641]),
    ("light-red", [0xf87777, 0xf4dadb, 0xf7a5a1, 0xff7fa3]),
    ("light-violet", [0xe085f4, 0xf5eafa, 0xdfb0f9, 0xff88ff]),
    ("orange", [0xe16919, 0xf8e2d4, 0xfaa475, 0xffa500]),
    ("red", [0xe03131, 0xf4dadb, 0xfc8282, 0xff636e]),
    ("violet", [0xae3ec9, 0xecdcf2, 0xdb91fd, 0xc77cff]),
    ("yellow", [0xf1ac4b, 0xf9f0e6, 0xfed49a, 0xfddd00]),
    ("white", [0xffffff, 0xf5f5f5, 0xffffff, 0xffffff]),
];
const FONTS: [(&str, FontFamily); 3] =
    [("sans", FontFamily::Sans), ("serif", FontFamily::Serif), ("mono", FontFamily::Mono)];
const LINE_HEIGHT: f64 = 1.35;

/// A length for each of the sizes `s`, `m`, `l` and `xl`.
pub type Sizes = [f64; 4];
pub const LINE_WIDTHS: Sizes = [2.0, 3.5, 5.0, 10.0];
pub const TEXT_SIZES: Sizes = [18.0, 24.0, 36.0, 44.0];
pub const LABEL_SIZES: Sizes = [18.0, 22.0, 26.0, 32.0];
pub const ARROW_LABEL_SIZES: Sizes = [18.0, 20.0, 24.0, 28.0];

#[derive(Clone, Copy)]
pub struct Style<'a> {
    pub props: &'a Value,
    pub opacity: f64,
}

impl Style<'_> {
    pub fn scale(self) -> f64 {
        self.props["scale"].number().filter(|&scale| scale > 0.0).unwrap_or(1.0)
    }

    pub fn length(self, sizes: Sizes) -> f64 {
        sizes[["s", "m", "l", "xl"].iter().position(|&name| self.props["size"] == name).unwrap_or(1)]
            * self.scale()
    }

    pub fn color(self, key: &str, shade: Shade) -> Color {
        Color::rgb(value_of(&COLORS, self.props[key].text()).unwrap_or(COLORS[0].1)[shade as usize])
            .faded(self.opacity)
    }

    pub fn of_shape(self) -> ShapeStyle {
        let dash = self.props["dash"].text();
        let color = self.color("color", Shade::Line);
        ShapeStyle {
            color,
            width: if dash == "none" { 0.0 } else { self.length(LINE_WIDTHS) },
            dash: value_of(&[("dashed", Dash::Dashed), ("dotted", Dash::Dotted)], dash).unwrap_or_default(),
            sketchy: dash == "draw",
            fill: match self.props["fill"].text() {
                "semi" => Some(Color::WHITE.faded(self.opacity)),
                "solid" => Some(self.color("color", Shade::Tint)),
                "pattern" | "fill" | "lined-fill" => Some(color),
                _ => None,
            },
            pattern: if self.props["fill"] == "pattern" { Pattern::Hatched } else { Pattern::Solid },
        }
    }

    /// Returns the shape's text, in the colour that `color_key` names.
    pub fn text(self, sizes: Sizes, color_key: &str, warnings: &mut Warnings) -> TextContent {
        let text = match self.props.get("richText") {
            Some(document) => rich_text::read(document, warnings),
            None => normalize_line_breaks(self.props["text"].text()).into(),
        };
        let align = match self.props["textAlign"]
            .as_str()
            .unwrap_or(self.props["align"].text())
            .trim_end_matches("-legacy")
        {
            "start" => Align::Start,
            "end" => Align::End,
            _ => Align::Centre,
        };
        let typography = Typography {
            font: value_of(&FONTS, self.props["font"].text()).unwrap_or(FontFamily::Hand),
            font_size: self.length(sizes),
            line_height: LINE_HEIGHT,
            align,
            ..Typography::default()
        };
        TextContent { text, text_color: self.color(color_key, Shade::Line), typography }
    }
}
