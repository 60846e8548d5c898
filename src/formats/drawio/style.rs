//! A cell's style, such as `ellipse;fillColor=#dae8fc;html=1`: names of built-in styles, and keys with values.

use std::collections::BTreeMap;

use crate::formats::conversions::{normalize_line_breaks, parse_decimal, value_of};
use crate::formats::markup;
use crate::formats::warnings::Warnings;
use crate::model::{Color, Dash, Pattern, ShapeStyle, TextContent};
use crate::text::{Align, FontFamily, RichText, Typography, inline_math};

/// What the named styles of draw.io's default style sheet set. Any other name is taken for that of a shape.
const NAMED: [(&str, &str); 6] = [
    ("text", "shape=text;fillColor=none;strokeColor=none;align=left;verticalAlign=top"),
    ("edgeLabel", "shape=text;fillColor=none;strokeColor=none;align=left;verticalAlign=top;fontSize=11"),
    ("group", "shape=group;fillColor=none;strokeColor=none;verticalAlign=top"),
    ("swimlane", "shape=swimlane;fontStyle=1;startSize=23"),
    ("image", "shape=image;verticalAlign=top;verticalLabelPosition=bottom"),
    ("label", "shape=label;fontStyle=1;align=left;spacingLeft=52;rounded=1"),
];
const PATTERNS: [(&str, Pattern); 4] = [
    ("solid", Pattern::Solid),
    ("hachure", Pattern::Hatched),
    ("hatch", Pattern::Hatched),
    ("cross-hatch", Pattern::CrossHatched),
];
const LINE_HEIGHT: f64 = 1.2;
/// Numbers are clamped to this, so that arithmetic cannot overflow.
const MAX_NUMBER: f64 = 1e9;

#[derive(Default)]
pub struct Style(BTreeMap<String, String>);

/// Parses a colour. Of a `light-dark()` pair, it returns the light theme's.
pub fn parse_color(value: &str) -> Option<Color> {
    let light = |pair: &'_ str| {
        pair.split_inclusive(')')
            .next()
            .filter(|_| pair.starts_with("rgb"))
            .or(pair.split(',').next())
            .map(String::from)
    };
    Color::try_from(value.strip_prefix("light-dark(").and_then(light).unwrap_or_else(|| value.into())).ok()
}

impl Style {
    pub fn parse(text: &str) -> Self {
        let mut style = Self::default();
        for part in text.split(';').map(str::trim).filter(|part| !part.is_empty()) {
            match (part.split_once('='), value_of(&NAMED, part)) {
                (Some((key, value)), _) => drop(style.0.insert(key.into(), value.into())),
                (None, Some(named)) => style.0.extend(Self::parse(named).0),
                (None, None) => drop(style.0.entry("shape".into()).or_insert_with(|| part.into())),
            }
        }
        style
    }

    /// Returns a value, which is empty if it is absent.
    pub fn get(&self, key: &str) -> &str {
        self.0.get(key).map_or("", String::as_str)
    }

    pub fn is_on(&self, key: &str) -> bool {
        matches!(self.get(key), "1" | "true")
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        parse_decimal(self.get(key))
            .filter(|number| number.is_finite())
            .map(|number| number.clamp(-MAX_NUMBER, MAX_NUMBER))
    }

    /// Returns how opaque a part is, from 0 to 1.
    pub fn opacity(&self, key: &str) -> f64 {
        self.number(key).map_or(1.0, |percent| percent.clamp(0.0, 100.0) / 100.0)
    }

    pub fn color(&self, key: &str, default: Color) -> Option<Color> {
        (self.get(key) != "none").then(|| parse_color(self.get(key)).unwrap_or(default))
    }

    pub fn of_shape(&self, warnings: &mut Warnings) -> ShapeStyle {
        let faded = |color: Color, key: &str| color.faded(self.opacity("opacity") * self.opacity(key));
        let line = self.color("strokeColor", Color::BLACK);
        let mut fill = self.color("fillColor", Color::WHITE);
        if let Some((fill, end)) = fill.as_mut().zip(parse_color(self.get("gradientColor"))) {
            warnings.add("made a gradient one colour");
            fill.0 = std::array::from_fn(|channel| fill.0[channel].midpoint(end.0[channel]));
        }
        if self.is_on("shadow") {
            warnings.add("left out a shadow");
        }
        let sketchy = self.is_on("sketch") || self.is_on("comic");
        ShapeStyle {
            color: faded(line.unwrap_or(Color::BLACK), "strokeOpacity"),
            width: line.map_or(0.0, |_| self.number("strokeWidth").unwrap_or(1.0).max(0.0)),
            dash: match self.get("dashPattern").split(' ').next() {
                _ if !self.is_on("dashed") => Dash::Solid,
                Some("1") => Dash::Dotted,
                _ => Dash::Dashed,
            },
            sketchy,
            fill: fill.map(|fill| faded(fill, "fillOpacity")).filter(|fill| fill.alpha() > 0),
            pattern: value_of(&PATTERNS, self.get("fillStyle")).unwrap_or(if self.is_on("sketch") {
                Pattern::Hatched
            } else {
                Pattern::Solid
            }),
        }
    }

    /// Returns a label in this style. `font_size` is for a style that has none.
    pub fn text(&self, label: &str, font_size: f64, has_math: bool, warnings: &mut Warnings) -> TextContent {
        let font_size = self.number("fontSize").filter(|&size| size >= 1.0).unwrap_or(font_size);
        let mut label = if self.is_on("noLabel") { String::new() } else { normalize_line_breaks(label) };
        if has_math {
            label = ["$$", "\\(", "\\)"].iter().fold(label, |label, delimiter| label.replace(delimiter, "$"));
        }
        let is_html = self.is_on("html") && label.contains(['<', '&']);
        let mut text = if is_html { read_html(&label, font_size, warnings) } else { label.into() };
        text = text.slice(0..text.trim_end().len());
        if has_math {
            let whole = 0..text.len();
            inline_math::mark(&mut text, whole);
        }
        let [bold, italic, underline, strikethrough] =
            [1, 2, 4, 8].map(|flag| self.number("fontStyle").unwrap_or(0.0) as u8 & flag != 0);
        text.restyle_all(|style| {
            style.underline |= underline;
            style.strikethrough |= strikethrough;
        });
        let typography = Typography {
            font: match self.get("fontFamily").split(',').next().unwrap_or_default() {
                "" | "Helvetica" | "Arial" => FontFamily::Sans,
                name => FontFamily::named(name.trim_matches(['\'', '"'])),
            },
            font_size,
            line_height: LINE_HEIGHT,
            bold,
            italic,
            align: value_of(&[("left", Align::Start), ("right", Align::End)], self.get("align"))
                .unwrap_or(Align::Centre),
        };
        let text_color =
            self.color("fontColor", Color::BLACK).unwrap_or(Color::BLACK).faded(self.opacity("textOpacity"));
        TextContent { text, text_color, typography }
    }
}

fn read_html(html: &str, font_size: f64, warnings: &mut Warnings) -> RichText {
    for (tag, what) in [("<img", "an image"), ("<hr", "a dividing line"), ("<table", "the lines of a table")]
    {
        if html.contains(tag) {
            warnings.add(format!("left out {what} inside a label"));
        }
    }
    let mut text = markup::read_label(&html.replace('\n', "<br>"), font_size).unwrap_or_else(|| {
        warnings.add("left out a label with too much HTML");
        RichText::default()
    });
    let mut backgrounds = html
        .split("background-color:")
        .skip(1)
        .filter_map(|rest| parse_color(rest.split([';', '"']).next()?.trim()));
    if backgrounds.any(|color| color.alpha() > 0 && color != Color::WHITE) {
        warnings.add("left out the colour behind a part of a label");
        // White letters would not show without it.
        text.restyle_all(|style| style.color = style.color.filter(|&color| color != Color::WHITE));
    }
    text
}
