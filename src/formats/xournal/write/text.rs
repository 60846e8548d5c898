//! Writes texts and formulas. A text in Xournal++ has one style, so a styled one is written run by run.

use std::io::{self, Write};

use glam::{DAffine2, DVec2};

use super::values::{hex_color, is_unrotated, to_points};
use crate::formats::formula_pictures;
use crate::formats::warnings::Warnings;
use crate::formats::writing::{TextLayout, xml_text};
use crate::geometry::Rect;
use crate::media::Asset;
use crate::model::{Color, Item, TextSlot};
use crate::render::Appearance;
use crate::text::{self, Block, FontFamily, PlacedFormula, ResolvedStyle, TextPaint, Typography};

/// The distance from the top of a text in Xournal++ down to its baseline, in ems of the usual fonts.
const ASCENT: f64 = 0.93;

pub struct TextWriter<'a, W> {
    pub out: &'a mut W,
    pub appearance: Appearance,
    pub warnings: &'a mut Warnings,
}

impl<W: Write> TextWriter<'_, W> {
    pub fn text(&mut self, item: &Item, slot: TextSlot) -> io::Result<()> {
        let paint = self.appearance.text_paint(slot.content.text_color, slot.background);
        let mut content = slot.content.clone();
        content.text.restyle_all(|style| (style.link, style.underline) = (None, false));
        if content.text.is_plain() {
            if !slot.content.text.is_plain() {
                self.warnings.add("left out a text's underlines and links");
            }
            return self.plain_text(TextLayout::new(item, &content, slot.area), paint.shown());
        }
        self.warnings.add("made a styled text one text for each run, without underlines or links");
        let (block, placement) = item.geometry().typeset_in(slot.content, slot.area, paint);
        for fragment in text::fragments(&block) {
            for run in fragment.runs.iter().filter(|run| !run.text.trim().is_empty()) {
                let ResolvedStyle { font, scale, bold, italic, color, .. } = run.style;
                // The runs would collide in any font but the one that placed them.
                let font = FontFamily::Named(font.families()[0]);
                let typography = Typography {
                    font,
                    font_size: block.font_size() * scale,
                    bold,
                    italic,
                    ..Typography::default()
                };
                let corner = DVec2::new(run.left, fragment.origin.y - ASCENT * typography.font_size);
                self.element(run.text, typography, placement.transform_point2(corner), color)?;
            }
        }
        block.formulas(Rect::EVERYTHING).iter().try_for_each(|formula| self.formula(formula, placement))
    }

    /// Writes a formula with its source, and the PDF that Xournal++ shows for it.
    pub fn formula(&mut self, formula: &PlacedFormula, placement: DAffine2) -> io::Result<()> {
        if !is_unrotated(placement.matrix2) {
            self.warnings.add("set a turned formula level");
        }
        let size = formula.typeset.size * formula.font_size;
        let area = Rect::centred(placement.transform_point2(formula.origin + size / 2.0), size);
        write_formula(
            self.out,
            formula.tex,
            area,
            &formula_pictures::to_pdf(&formula.typeset, formula.font_size, formula.paint),
        )
    }

    fn plain_text(&mut self, layout: TextLayout, color: Color) -> io::Result<()> {
        let TextLayout { text, typography, size, placement } = layout;
        if !is_unrotated(placement.matrix2) {
            self.warnings.add("set a turned text level");
        }
        if text.contains('\n') && typography.align.share() > 0.0 {
            self.warnings.add("aligned a text's lines to the left");
        }
        let drawn_width =
            Block::lay_out(&text.as_str().into(), typography, None, TextPaint::default()).size.x;
        let indent = (size.x - drawn_width) * typography.align.share();
        let corner = placement.transform_point2(size / 2.0) - size / 2.0 + DVec2::X * indent;
        self.element(&text, typography, corner, color)
    }

    fn element(&mut self, text: &str, typography: Typography, corner: DVec2, color: Color) -> io::Result<()> {
        let family = xml_text(match typography.font {
            FontFamily::Sans => "Sans",
            FontFamily::Serif => "Serif",
            FontFamily::Mono => "Monospace",
            font => font.families()[0],
        });
        let weight = if typography.bold { " Bold" } else { "" };
        let slant = if typography.italic { " Italic" } else { "" };
        let [size, x, y] = [typography.font_size, corner.x, corner.y].map(to_points);
        let color = hex_color(color);
        let text = xml_text(text);
        writeln!(
            self.out,
            r#"<text font="{family}{weight}{slant}" size="{size}" x="{x}" y="{y}" color="{color}">{text}</text>"#
        )
    }
}

pub fn write_formula(out: &mut impl Write, tex: &str, area: Rect, picture: &Asset) -> io::Result<()> {
    // XML reads a line break or a tab in an attribute as a space.
    let tex = xml_text(tex).replace('\n', "&#10;").replace('\t', "&#9;");
    let [left, top, right, bottom] = area.edges().map(to_points);
    let area = format!(r#"left="{left}" top="{top}" right="{right}" bottom="{bottom}""#);
    writeln!(out, r#"<teximage text="{tex}" {area}>{}</teximage>"#, picture.to_base64()?)
}
