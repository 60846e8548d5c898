//! Stacks a text's paragraphs, with the markers of lists and the backgrounds of code blocks.
//!
//! Lengths are in shaped pixels, from the text's top left.

use std::ops::Range;

use glam::{Vec2, dvec2, vec2};

use super::rich_text::Paragraph;
use super::shaping::{self, SHAPED_SIZE, Source, Style, UNLIMITED_WIDTH};
use super::style::{self, Span};
use super::{Align, CharStyle, ParagraphKind, RichText, TextPaint, Typography, highlight, segments};
use crate::geometry::Rect;

const EM: f32 = SHAPED_SIZE as f32;
/// How far each level of a list is indented, and the gap between a marker and its item.
const LIST_INDENT: f32 = 1.5 * EM;
const MARKER_GAP: f32 = 0.4 * EM;
const BULLETS: [&str; 3] = ["•", "◦", "▪"];
/// The room between code and the edge of its background.
const CODE_PADDING: f32 = 0.5 * EM;
/// The room between a heading or a code block and the paragraphs beside it.
const BLOCK_GAP: f32 = 0.3 * EM;

/// The text between two line breaks or, if that is long, a part of it.
pub struct Segment {
    pub range: Range<usize>,
    pub style: Style,
    pub origin: Vec2,
    /// The width that it is aligned in, and its height.
    pub size: Vec2,
    /// It goes on where the previous segment's line ends.
    pub continues_line: bool,
}

impl Segment {
    /// Returns the share of any spare width that goes to the left of its text.
    pub fn left_share(&self) -> f32 {
        let share = self.style.align.share() as f32;
        if self.style.is_rtl { 1.0 - share } else { share }
    }

    /// Returns its box, with room for the accents, tails and emoji that reach out of their lines.
    pub fn painted_area(&self) -> Rect {
        Rect::at(self.origin.as_dvec2(), self.size.as_dvec2()).inflated(SHAPED_SIZE)
    }
}

/// The bullet or the number of a list's item.
#[derive(PartialEq)]
pub struct Marker {
    pub text: String,
    pub style: Style,
    pub origin: Vec2,
    pub width: f32,
    /// The distance from `origin` down to its baseline.
    pub baseline: f32,
}

impl Marker {
    pub fn source(&self) -> Source<'_> {
        Source { text: &self.text, spans: Vec::new(), style: self.style }
    }
}

#[derive(Default)]
pub struct Layout {
    /// The text's own spans, and the colours of its code.
    pub spans: Vec<Span>,
    pub segments: Vec<Segment>,
    pub markers: Vec<Marker>,
    pub code_backgrounds: Vec<Rect>,
    pub longest_word: f32,
    pub size: Vec2,
}

/// A paragraph whose place across the text is still to be decided, once the text's width is known.
struct Row {
    segments: Range<usize>,
    /// The room that is kept free on its left and on its right.
    insets: [f32; 2],
    marker: Option<Marker>,
}

impl Layout {
    /// Without a `wrap` width, lines break only at newlines.
    pub fn new(text: &RichText, typography: Typography, wrap: Option<f32>, paint: TextPaint) -> Self {
        let paragraphs: Vec<Paragraph> = text.paragraphs().collect();
        let mut layout = Self { spans: with_highlights(text, &paragraphs, paint), ..Self::default() };
        let widest_number = paragraphs.iter().filter_map(|paragraph| paragraph.number).max().unwrap_or(1);
        let number_room = widest_number.max(1).ilog10() as f32 * 0.6 * EM;
        let mut rows = Vec::new();
        let mut previous_kind = None;
        for block in paragraphs.chunk_by(|a, b| a.style.shares_code_block(b.style)) {
            let kind = block[0].style.kind;
            layout.size.y += previous_kind.replace(kind).map_or(0.0, |previous| gap_between(previous, kind));
            let top = layout.size.y;
            let padding = if kind == ParagraphKind::Code { CODE_PADDING } else { 0.0 };
            layout.size.y += padding;
            for paragraph in block {
                let style = Style::of(&text[paragraph.range.clone()], paragraph.style, typography);
                let levels = if kind.is_list() { f32::from(paragraph.style.indent) + 1.0 } else { 0.0 };
                let indent = levels * LIST_INDENT + paragraph.number.map_or(0.0, |_| number_room);
                let insets = if style.is_rtl { [0.0, indent] } else { [indent + padding, padding] };
                rows.push(layout.add_paragraph(text, paragraph, style, insets, wrap, paint));
            }
            layout.size.y += padding;
            if kind == ParagraphKind::Code {
                layout
                    .code_backgrounds
                    .push(Rect { min: dvec2(0.0, top.into()), max: dvec2(0.0, layout.size.y.into()) });
            }
        }
        layout.size.x = wrap.unwrap_or(layout.size.x + 1.0);
        for row in rows {
            layout.place(row);
        }
        for background in &mut layout.code_backgrounds {
            background.max.x = layout.size.x.into();
        }
        layout
    }

    fn add_paragraph(
        &mut self,
        text: &str,
        paragraph: &Paragraph,
        style: Style,
        insets: [f32; 2],
        wrap: Option<f32>,
        paint: TextPaint,
    ) -> Row {
        let Range { start, end } = paragraph.range;
        let source =
            Source { text: &text[start..end], spans: style::spans_within(&self.spans, start..end), style };
        let inset = insets[0] + insets[1];
        let wrap = wrap.map(|width| inner_width(width, insets));
        let first = self.segments.len();
        let mut marker = None;
        for (index, part) in segments::split(&source, wrap).into_iter().enumerate() {
            let measured =
                shaping::measure(&source.slice(part.clone()), wrap.unwrap_or(UNLIMITED_WIDTH), paint);
            if index == 0 {
                marker = marker_of(paragraph, style, self.size.y + measured.baseline, paint);
            }
            let before = self.segments.last().filter(|_| index > 0 && wrap.is_none());
            let origin =
                before.map_or(vec2(0.0, self.size.y), |before| before.origin + Vec2::X * before.size.x);
            let size = vec2(measured.natural_width, measured.height);
            let range = start + part.start..start + part.end;
            self.segments.push(Segment { range, style, origin, size, continues_line: before.is_some() });
            self.longest_word = self.longest_word.max(measured.longest_word + inset);
            self.size = self.size.max(origin + size + Vec2::X * inset);
        }
        Row { segments: first..self.segments.len(), insets, marker }
    }

    fn place(&mut self, Row { segments, insets, marker }: Row) {
        let width = inner_width(self.size.x, insets);
        let segments = &mut self.segments[segments];
        if let Some(mut marker) = marker {
            marker.origin.x = match segments[0].style.is_rtl {
                true => width + MARKER_GAP,
                false => insets[0] - MARKER_GAP - marker.width,
            };
            self.markers.push(marker);
        }
        for line in segments.chunk_by_mut(|_, next| next.continues_line) {
            align(line, width);
        }
        for segment in segments {
            segment.origin.x += insets[0];
        }
    }
}

fn inner_width(width: f32, [left, right]: [f32; 2]) -> f32 {
    (width - left - right).max(width.min(EM))
}

fn gap_between(above: ParagraphKind, below: ParagraphKind) -> f32 {
    let stands_apart = |kind: ParagraphKind| kind == ParagraphKind::Code || kind.heading_level().is_some();
    if stands_apart(above) || stands_apart(below) { BLOCK_GAP } else { 0.0 }
}

fn marker_of(paragraph: &Paragraph, mut style: Style, baseline: f32, paint: TextPaint) -> Option<Marker> {
    let text = match (paragraph.style.kind, paragraph.number) {
        (_, Some(number)) if style.is_rtl => format!(".{number}"),
        (_, Some(number)) => format!("{number}."),
        (ParagraphKind::Bullet, _) => BULLETS[usize::from(paragraph.style.indent) % BULLETS.len()].into(),
        _ => return None,
    };
    style.is_rtl = false;
    let measured =
        shaping::measure(&Source { text: &text, spans: Vec::new(), style }, UNLIMITED_WIDTH, paint);
    let origin = vec2(0.0, baseline - measured.baseline);
    Some(Marker { text, style, origin, width: measured.natural_width, baseline: measured.baseline })
}

/// Returns a text's spans, with the colours of its code blocks wherever it has no style of its own.
fn with_highlights(text: &RichText, paragraphs: &[Paragraph], paint: TextPaint) -> Vec<Span> {
    let mut spans = text.spans().to_vec();
    for block in paragraphs.chunk_by(|a, b| a.style.shares_code_block(b.style)) {
        let Some(language) = block[0].style.language.as_ref().filter(|_| block[0].style.is_code()) else {
            continue;
        };
        let lines: Vec<&str> = block.iter().map(|line| &text[line.range.clone()]).collect();
        for (line, tokens) in block.iter().zip(highlight::tokens(language, &lines)) {
            for (token, colors) in tokens {
                let style = CharStyle { color: Some(paint.pick(colors)), ..CharStyle::default() };
                let runs = text.runs(line.range.start + token.start..line.range.start + token.end);
                let plain_runs = runs.filter(|(_, own)| *own == CharStyle::PLAIN);
                spans.extend(plain_runs.map(|(range, _)| Span { range, style: style.clone() }));
            }
        }
    }
    spans.sort_by_key(|span| span.range.start);
    spans
}

/// Gives the segments that share a line their places in a block of `width`.
fn align(line: &mut [Segment], width: f32) {
    if let [only] = line {
        only.size.x = width.min(UNLIMITED_WIDTH);
        return;
    }
    let spare = width - line.iter().map(|segment| segment.size.x).sum::<f32>();
    for segment in line {
        segment.origin.x += spare * segment.left_share();
        segment.style.align = Align::Start;
        // In exactly its own width, rounding could make the segment wrap.
        segment.size.x += 1.0;
    }
}
