//! A shaped paragraph, in which each tab and formula is one blank character.
//!
//! Skia counts some offsets in UTF-16 and others in UTF-8, both in the text with those characters. The
//! methods here take and return offsets of bytes in the original text.

use std::ops::Range;
use std::rc::Rc;

use glam::Vec2;
use skia_safe::textlayout::{LineMetrics, Paragraph, RectHeightStyle, RectWidthStyle, TextBox};

use super::{TextPaint, TypesetFormula};

/// A part of the text that is not drawn as glyphs.
#[derive(Clone)]
pub struct Inline {
    pub range: Range<usize>,
    pub width: f32,
    /// A tab has no formula.
    pub formula: Option<InlineFormula>,
}

impl Inline {
    /// Returns the character that keeps its place. Unlike a tab, a no-break space is never dropped at a line's end.
    pub fn spacer(&self) -> char {
        if self.formula.is_some() { '\u{a0}' } else { '\t' }
    }
}

#[derive(Clone)]
pub struct InlineFormula {
    pub typeset: Rc<TypesetFormula>,
    pub font_size: f64,
    pub paint: TextPaint,
}

pub struct Shaped {
    pub paragraph: Paragraph,
    pub text: String,
    pub inlines: Vec<Inline>,
}

impl Shaped {
    /// Returns the boxes of a range, each as tall as its line. A formula is covered whole or not at all.
    pub fn boxes(&self, range: Range<usize>) -> Vec<TextBox> {
        self.boxes_with(range, RectHeightStyle::Max)
    }

    /// Returns the boxes of a range, each only as tall as its own font.
    pub fn tight_boxes(&self, range: Range<usize>) -> Vec<TextBox> {
        self.boxes_with(range, RectHeightStyle::Tight)
    }

    /// Returns the left end of an inline's baseline.
    pub fn origin_of(&self, inline: &Inline) -> Option<Vec2> {
        let rect = self.boxes(inline.range.clone()).pop()?.rect;
        Some(Vec2::new(rect.left, self.line_at(rect.top)?.baseline as f32))
    }

    /// Returns the line that has its top at `top`.
    pub fn line_at(&self, top: f32) -> Option<LineMetrics<'_>> {
        self.paragraph.get_line_metrics().into_iter().find(|line| line.baseline as f32 > top)
    }

    /// Returns the offset that is nearest to `point`.
    pub fn offset_at(&self, point: Vec2) -> usize {
        let target = self.paragraph.get_glyph_position_at_coordinate((point.x, point.y)).position as usize;
        let mut units = 0;
        let is_reached = |(_, character): &(Range<usize>, char)| {
            units += character.len_utf16();
            units > target
        };
        self.characters().find(is_reached).map_or(self.text.len(), |(range, _)| range.start)
    }

    /// Returns the range of a line, without the spaces at its end.
    pub fn line_range(&self, line: usize) -> Range<usize> {
        let range = self.paragraph.get_actual_text_range(line, false);
        self.offset_of_byte(range.start)..self.offset_of_byte(range.end)
    }

    fn boxes_with(&self, range: Range<usize>, height: RectHeightStyle) -> Vec<TextBox> {
        let mut units = 0..0;
        for (own, character) in self.characters().take_while(|(own, _)| own.start < range.end) {
            units.start += if own.end <= range.start { character.len_utf16() } else { 0 };
            units.end += character.len_utf16();
        }
        self.paragraph.get_rects_for_range(units, height, RectWidthStyle::Tight)
    }

    /// Returns each character that Skia was given, with the range of the text that it stands for.
    fn characters(&self) -> impl Iterator<Item = (Range<usize>, char)> {
        let mut inlines = self.inlines.iter().peekable();
        let mut start = 0;
        std::iter::from_fn(move || {
            let (end, character) = match inlines.next_if(|inline| inline.range.start == start) {
                Some(inline) => (inline.range.end, inline.spacer()),
                None => self.text[start..].chars().next().map(|next| (start + next.len_utf8(), next))?,
            };
            Some((std::mem::replace(&mut start, end)..end, character))
        })
    }

    fn offset_of_byte(&self, mut offset: usize) -> usize {
        for inline in &self.inlines {
            if offset < inline.range.start + inline.spacer().len_utf8() {
                break;
            }
            offset = offset + inline.range.len() - inline.spacer().len_utf8();
        }
        offset
    }
}
