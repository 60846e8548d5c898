//! The text of one page, and where each character of it is.

use std::ops::Range;

use glam::{DAffine2, DVec2};
use unicode_segmentation::UnicodeSegmentation;

use super::glyphs::Glyph;
use super::lines::Line;
use super::paragraphs;
use super::span::TextSpan;
use crate::geometry::Rect;

/// To a pointer, a line that is above or below counts as this many times as far as one that is beside it.
const VERTICAL_WEIGHT: f64 = 4.0;

/// Offsets are in bytes. Positions are in the unit square, whose origin is the top left of the page as it is shown.
#[derive(Debug)]
pub struct PageText {
    text: String,
    lines: Vec<PlacedLine>,
    /// The page's size, in the units of the lines.
    size: DVec2,
}

#[derive(Debug)]
struct PlacedLine {
    /// The offset at which it begins.
    start: usize,
    span: Glyph,
    extents: Box<[[f32; 2]]>,
}

impl PageText {
    pub(super) fn new(lines: Vec<Line>, size: DVec2) -> Self {
        let (text, starts) = paragraphs::join(&lines);
        let place = |(line, start): (Line, usize)| PlacedLine {
            start,
            span: line.span,
            extents: line.extents.into(),
        };
        Self { text, lines: lines.into_iter().zip(starts).map(place).collect(), size }
    }

    /// Returns the text in reading order. Each paragraph is one line, and a broken word has a soft hyphen.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Returns the range of each paragraph.
    pub fn paragraphs(&self) -> impl Iterator<Item = Range<usize>> {
        let mut start = 0;
        self.text.match_indices('\n').map(move |(end, _)| std::mem::replace(&mut start, end + 1)..end)
    }

    /// Returns the place of a range on each line that has a part of it.
    pub fn spans(&self, range: Range<usize>) -> Vec<TextSpan> {
        let first = self.lines.partition_point(|line| line.start <= range.start).saturating_sub(1);
        let lines = self.lines[first..].iter().take_while(|line| line.start < range.end);
        let span = |line: &PlacedLine| {
            let extents =
                self.characters(line).filter(|(own, _)| range.contains(&own.start)).map(|(_, extent)| extent);
            let extent = extents.reduce(|[from, to], [left, right]| [from.min(left), to.max(right)])?;
            Some(line.span.span_between(extent).transformed(DAffine2::from_scale(self.size.recip())))
        };
        lines.filter_map(span).collect()
    }

    pub fn bounds(&self, range: Range<usize>) -> Rect {
        Rect::enclosing(self.spans(range).into_iter().flat_map(TextSpan::corners))
    }

    /// Returns the offset between two characters that is nearest to `point`.
    pub fn offset_at(&self, point: DVec2) -> usize {
        let Some((range, [left, right], along)) = self.character_at(point) else { return 0 };
        let is_rtl =
            unicode_bidi::get_base_direction(&self.text[range.clone()]) == unicode_bidi::Direction::Rtl;
        if (along > left.midpoint(right)) != is_rtl { range.end } else { range.start }
    }

    /// Returns the range of the word that is nearest to `point`.
    pub fn word_at(&self, point: DVec2) -> Range<usize> {
        let offset = self.character_at(point).map_or(0, |(range, ..)| range.start);
        let mut words = self.text.split_word_bound_indices().map(|(start, word)| start..start + word.len());
        words.find(|word| word.contains(&offset)).unwrap_or_default()
    }

    /// Returns the range of the paragraph that is nearest to `point`.
    pub fn paragraph_at(&self, point: DVec2) -> Range<usize> {
        let offset = self.offset_at(point);
        self.paragraphs().find(|paragraph| offset <= paragraph.end).unwrap_or_default()
    }

    pub(super) fn bytes(&self) -> usize {
        let line_bytes = |line: &PlacedLine| size_of::<PlacedLine>() + size_of_val(&*line.extents);
        self.text.len() + self.lines.iter().map(line_bytes).sum::<usize>()
    }

    /// Returns the range and the extent of the nearest character, and how far along its line `point` is.
    fn character_at(&self, point: DVec2) -> Option<(Range<usize>, [f64; 2], f64)> {
        let point = point * self.size;
        let outside = |value: f64, [from, to]: [f64; 2]| (from - value).max(value - to).max(0.0);
        let distance = |PlacedLine { span, .. }: &PlacedLine| {
            let offset = span.offset_to(point);
            let height = [-TextSpan::ASCENT, TextSpan::DESCENT].map(|ems| ems * span.font_size);
            outside(offset.x, [0.0, span.width]) + VERTICAL_WEIGHT * outside(offset.y, height)
        };
        let line = self.lines.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let along = line.span.offset_to(point).x;
        let (range, extent) = self
            .characters(line)
            .min_by(|(_, a), (_, b)| outside(along, *a).total_cmp(&outside(along, *b)))?;
        Some((range, extent, along))
    }

    fn characters(&self, line: &PlacedLine) -> impl Iterator<Item = (Range<usize>, [f64; 2])> {
        let characters = self.text[line.start..].char_indices().zip(&line.extents);
        characters.map(|((offset, character), extent)| {
            let start = line.start + offset;
            (start..start + character.len_utf8(), extent.map(f64::from))
        })
    }
}
