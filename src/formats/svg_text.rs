//! Writes text as SVG elements, so that it can be selected and searched.

use std::io::{self, Write};

use glam::DAffine2;

use super::writing::xml_text;
use crate::geometry::View;
use crate::model::{Item, TextSlot};
use crate::render::Appearance;
use crate::text::{self, Align, FontFamily, Fragment, ResolvedStyle, TextRun};

pub fn write_text(
    out: &mut impl Write,
    item: &Item,
    slot: TextSlot,
    appearance: Appearance,
    view: View,
) -> io::Result<()> {
    let typography = slot.content.typography;
    let paint = appearance.text_paint(slot.content.text_color, slot.background);
    let (block, placement) = item.geometry().typeset_in(slot.content, slot.area, paint);
    let transform = matrix(view.compose(placement));
    let size = block.font_size();
    let anchor = match typography.align {
        Align::Start => "start",
        Align::Centre => "middle",
        Align::End => "end",
    };
    let base = ResolvedStyle {
        font: typography.font,
        scale: 1.0,
        bold: typography.bold,
        italic: typography.italic,
        underline: false,
        strikethrough: false,
        color: paint.shown(),
    };
    write!(
        out,
        r#"<g transform="{transform}" font-family="{}" font-size="{size}" text-anchor="{anchor}" fill="{}""#,
        families(base.font),
        base.color.opaque()
    )?;
    if base.bold {
        write!(out, r#" font-weight="bold""#)?;
    }
    if base.italic {
        write!(out, r#" font-style="italic""#)?;
    }
    writeln!(out, r#" fill-opacity="{:.3}">"#, f64::from(base.color.alpha()) / 255.0)?;
    for Fragment { origin, width, is_rtl, runs } in text::fragments(&block) {
        let share = if is_rtl { 1.0 - typography.align.share() } else { typography.align.share() };
        let direction = if is_rtl { r#" direction="rtl""# } else { "" };
        let [x, y] = origin.with_x(origin.x + width * share).as_vec2().into();
        let content: String = runs.iter().map(|run| span(run, base, size)).collect();
        writeln!(out, r#"<text x="{x}" y="{y}"{direction} xml:space="preserve">{content}</text>"#)?;
    }
    writeln!(out, "</g>")
}

pub fn matrix(transform: DAffine2) -> String {
    format!("matrix({})", transform.to_cols_array().map(|value| (value as f32).to_string()).join(" "))
}

/// Returns a run's text, in a `tspan` if its style differs from `base`.
fn span(TextRun { text, style, .. }: &TextRun, base: ResolvedStyle, font_size: f64) -> String {
    let decorations = [(style.underline, "underline"), (style.strikethrough, "line-through")];
    let decoration: Vec<&str> =
        decorations.into_iter().filter_map(|(is_on, name)| is_on.then_some(name)).collect();
    let attributes = [
        (style.font != base.font, "font-family", families(style.font)),
        (style.scale != base.scale, "font-size", ((font_size * style.scale) as f32).to_string()),
        (style.bold != base.bold, "font-weight", if style.bold { "bold" } else { "normal" }.into()),
        (style.italic != base.italic, "font-style", if style.italic { "italic" } else { "normal" }.into()),
        (style.color != base.color, "fill", style.color.opaque().to_string()),
        (!decoration.is_empty(), "text-decoration", decoration.join(" ")),
    ];
    let differing = attributes.into_iter().filter(|(differs, ..)| *differs);
    let attributes: String = differing.map(|(_, name, value)| format!(r#" {name}="{value}""#)).collect();
    let text = xml_text(text);
    if attributes.is_empty() { text } else { format!("<tspan{attributes}>{text}</tspan>") }
}

fn families(font: FontFamily) -> String {
    let mut names: Vec<String> = font.families().into_iter().map(String::from).collect();
    if let FontFamily::Named(name) = font {
        names[0] = format!("'{}'", name.replace('\\', "\\\\").replace('\'', "\\'"));
    }
    xml_text(&names.join(", "))
}
