//! Layout of text on the board. Text is shaped at one size and scaled, so that lines break in the same
//! places at every zoom.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use glam::{DVec2, Vec2, dvec2, vec2};
use rustc_hash::FxHashMap;
use skia_safe::Canvas;
use skia_safe::textlayout::{Paragraph, RectHeightStyle, RectWidthStyle, TextBox, TextDirection};
use unicode_segmentation::UnicodeSegmentation;
use xxhash_rust::xxh3::xxh3_128;

use super::shaping::{self, SHAPED_SIZE, Style, UNLIMITED_WIDTH};
use super::{Align, Typography, segments};
use crate::geometry::Rect;

/// Each thread clears its cache when the cached text, plus this overhead per entry, exceeds the limit.
const ENTRY_BYTES: usize = 200;
const MAX_CACHED_BYTES: usize = 1_000_000;
/// Text that does not fit is shrunk by this factor, up to `MAX_SHRINKS` times.
const SHRINK_FACTOR: f64 = 0.92;
const MAX_SHRINKS: usize = 24;
/// Comparing two texts line by line means shaping, so it is done only for this many segments.
const MAX_COMPARED_SEGMENTS: usize = 3;

#[derive(Default)]
struct Cache {
    blocks: FxHashMap<(u128, [u64; 2], Style, u32), Rc<Block>>,
    bytes: usize,
}

thread_local!(static CACHE: RefCell<Cache> = RefCell::default());

/// A laid-out text. Positions are measured from its top left, in the units of the font size. Offsets are in
/// bytes. It knows where each segment lies, and shapes one only to paint it or to look inside it.
pub struct Block {
    text: String,
    segments: Vec<Segment>,
    argb: u32,
    longest_word: f32,
    /// The number of units per shaped pixel.
    scale: f64,
    pub size: DVec2,
}

/// The text between two line breaks or, if that is long, a part of it. Its lengths are in shaped pixels.
struct Segment {
    range: Range<usize>,
    style: Style,
    origin: Vec2,
    /// The width that it is aligned in, and its height.
    size: Vec2,
    /// It goes on where the previous segment's line ends.
    continues_line: bool,
}

impl Segment {
    /// Returns the share of any spare width that goes to the left of its text.
    fn left_share(&self) -> f32 {
        let share = self.style.align.share() as f32;
        if self.style.is_rtl { 1.0 - share } else { share }
    }

    /// Returns its box, with room for the accents, tails and emoji that reach out of their lines.
    fn painted_area(&self) -> Rect {
        Rect::at(self.origin.as_dvec2(), self.size.as_dvec2()).inflated(SHAPED_SIZE)
    }
}

/// One visual line, after wrapping.
#[derive(PartialEq)]
pub struct Line<'a> {
    pub text: &'a str,
    /// The left end of the line's baseline.
    pub origin: DVec2,
    pub width: f64,
    pub is_rtl: bool,
}

impl Block {
    /// Returns the layout of `text`. Without a `wrap` width, lines break only at newlines.
    pub fn lay_out(text: &str, typography: Typography, wrap: Option<f64>, argb: u32) -> Rc<Self> {
        let numbers = [typography.font_size, wrap.unwrap_or(-1.0)].map(f64::to_bits);
        let key = (xxh3_128(text.as_bytes()), numbers, Style::of("", typography), argb);
        CACHE.with_borrow_mut(|cache| {
            if let Some(block) = cache.blocks.get(&key) {
                return block.clone();
            }
            if cache.bytes > MAX_CACHED_BYTES {
                *cache = Cache::default();
            }
            cache.bytes += text.len() + ENTRY_BYTES;
            cache.blocks.entry(key).or_insert(Rc::new(Self::new(text, typography, wrap, argb))).clone()
        })
    }

    /// Returns the layout of `text`, shrunk if necessary to fit in `available` without breaking a word.
    pub fn fitted(
        text: &str,
        mut typography: Typography,
        available: DVec2,
        wraps: bool,
        argb: u32,
    ) -> Rc<Self> {
        let requested_size = typography.font_size;
        let wrap = wraps.then_some(available.x);
        let mut block = Self::lay_out(text, typography, wrap, argb);
        for _ in 0..MAX_SHRINKS {
            let fit = (available / block.size).min_element();
            let breaks_a_word = f64::from(block.longest_word) * block.scale > available.x * 1.001
                && typography.font_size > requested_size / 2.0;
            if (fit >= 0.999 && !breaks_a_word) || fit <= 0.0 {
                break;
            }
            typography.font_size *= if wraps { fit.sqrt().min(SHRINK_FACTOR) } else { fit.min(0.999) };
            block = Self::lay_out(text, typography, wrap, argb);
        }
        block
    }

    fn new(text: &str, typography: Typography, wrap: Option<f64>, argb: u32) -> Self {
        let scale = typography.font_size / SHAPED_SIZE;
        let wrap_width = wrap.map(|wrap| ((wrap / scale) as f32).min(UNLIMITED_WIDTH));
        let mut segments: Vec<Segment> = Vec::new();
        let mut longest_word = 0f32;
        let mut height = 0f32;
        let mut start = 0;
        for paragraph in text.split('\n') {
            let style = Style::of(paragraph, typography);
            for (index, part) in segments::split(paragraph, style, wrap_width).into_iter().enumerate() {
                let measured = shaping::measure(part, style, wrap_width.unwrap_or(UNLIMITED_WIDTH), argb);
                let before = segments.last().filter(|_| index > 0 && wrap.is_none());
                let origin =
                    before.map_or(vec2(0.0, height), |before| before.origin + Vec2::X * before.size.x);
                let size = vec2(measured.natural_width, measured.height);
                let continues_line = before.is_some();
                segments.push(Segment {
                    range: start..start + part.len(),
                    style,
                    origin,
                    size,
                    continues_line,
                });
                longest_word = longest_word.max(measured.longest_word);
                height = height.max(origin.y + size.y);
                start += part.len();
            }
            start += 1;
        }
        let natural_width =
            || segments.iter().map(|each| each.origin.x + each.size.x).fold(0.0, f32::max) + 1.0;
        let width = wrap_width.unwrap_or_else(natural_width);
        for line in segments.chunk_by_mut(|_, next| next.continues_line) {
            align(line, width);
        }
        let size = dvec2(wrap.unwrap_or(f64::from(width) * scale), f64::from(height) * scale);
        Self { text: text.into(), segments, argb, longest_word, scale, size }
    }

    /// Returns the actual font size, which is smaller than requested if the text had to shrink.
    pub fn font_size(&self) -> f64 {
        self.scale * SHAPED_SIZE
    }

    pub fn paint(&self, canvas: &Canvas) {
        let _restore = skia_safe::AutoCanvasRestore::guard(canvas, true);
        canvas.scale((self.scale as f32, self.scale as f32));
        let Some(clip) = canvas.local_clip_bounds() else { return };
        let clip = Rect { min: vec2(clip.left, clip.top).into(), max: vec2(clip.right, clip.bottom).into() };
        for segment in self.segments.iter().filter(|segment| segment.painted_area().intersects(clip)) {
            self.with_shaped(segment, |shaped| shaped.paint(canvas, (segment.origin.x, segment.origin.y)));
        }
    }

    /// Returns the area in which `other`, which has the same typography, looks different.
    pub fn difference(&self, other: &Self) -> Rect {
        let is_same = |(a, b): &(&Segment, &Segment)| {
            let anchor = |segment: &Segment| segment.origin + Vec2::X * segment.size.x * segment.left_share();
            a.style == b.style
                && anchor(a) == anchor(b)
                && a.size.y == b.size.y
                && self.text_of(a) == other.text_of(b)
        };
        let [ours, theirs] = without_common_ends(&self.segments, &other.segments, is_same);
        if ours.len().max(theirs.len()) > MAX_COMPARED_SEGMENTS
            || ours.iter().chain(theirs).any(|each| each.continues_line)
        {
            return ours.iter().chain(theirs).map(Segment::painted_area).collect::<Rect>().scaled(self.scale);
        }
        let [our_lines, their_lines] = [self.lines_of(ours), other.lines_of(theirs)];
        let em = self.font_size();
        let painted_area = |line: &Line| Rect {
            min: line.origin - dvec2(em, 1.5 * em),
            max: line.origin + dvec2(line.width + em, 0.75 * em),
        };
        without_common_ends(&our_lines, &their_lines, |(a, b)| a == b)
            .into_iter()
            .flatten()
            .map(painted_area)
            .collect()
    }

    pub fn lines(&self) -> Vec<Line<'_>> {
        self.lines_of(&self.segments)
    }

    fn lines_of(&self, segments: &[Segment]) -> Vec<Line<'_>> {
        let mut lines: Vec<Line> = Vec::new();
        let mut line_start = 0;
        for segment in segments {
            self.with_shaped(segment, |shaped| {
                for (number, metrics) in shaped.get_line_metrics().iter().enumerate() {
                    let mut origin =
                        (dvec2(metrics.left, metrics.baseline) + segment.origin.as_dvec2()) * self.scale;
                    let right = origin.x + metrics.width * self.scale;
                    let range = shaped.get_actual_text_range(number, false);
                    if self.text_of(segment).get(range.clone()).is_none_or(str::is_empty) {
                        continue;
                    }
                    match lines.pop_if(|_| segment.continues_line) {
                        Some(beginning) => origin = beginning.origin,
                        None => line_start = segment.range.start + range.start,
                    }
                    let text = &self.text[line_start..segment.range.start + range.end];
                    lines.push(Line { text, origin, width: right - origin.x, is_rtl: segment.style.is_rtl });
                }
            });
        }
        lines
    }

    /// Returns the caret at `offset`, as a rectangle of zero width.
    pub fn caret(&self, offset: usize) -> Rect {
        let segment = self.segment_at(offset);
        let text = self.text_of(segment);
        let (before, after) = text.split_at(text.floor_char_boundary(offset - segment.range.start));
        let first_box = |range: Range<usize>| self.boxes_in(segment, range).first().copied();
        let start_of_next = || {
            let length = after.graphemes(true).next()?.len();
            let TextBox { rect, direct } = first_box(before.len()..before.len() + length)?;
            Some((if direct == TextDirection::LTR { rect.left } else { rect.right }, rect))
        };
        let end_of_previous = || {
            let (start, _) = before.grapheme_indices(true).next_back()?;
            let TextBox { rect, direct } = first_box(start..before.len())?;
            Some((if direct == TextDirection::LTR { rect.right } else { rect.left }, rect))
        };
        let in_empty_line = || {
            let left =
                |shaped: &Paragraph| shaped.get_line_metrics().first().map_or(0.0, |line| line.left as f32);
            (self.with_shaped(segment, left), skia_safe::Rect::from_wh(0.0, segment.size.y))
        };
        let (x, rect) = start_of_next().or_else(end_of_previous).unwrap_or_else(in_empty_line);
        self.to_block_space(segment, skia_safe::Rect { left: x, right: x, ..rect })
    }

    /// Returns the offset of the grapheme boundary that is nearest to `point`.
    pub fn offset_at(&self, point: DVec2) -> usize {
        let point = (point / self.scale).as_vec2();
        let above = self.segments.partition_point(|each| each.origin.y <= point.y).max(1);
        let holds_point = |each: &&Segment| !each.continues_line || each.origin.x <= point.x;
        let segment = self.segments[..above].iter().rfind(holds_point).unwrap_or(&self.segments[0]);
        let text = self.text_of(segment);
        let inside = point - segment.origin;
        let found =
            self.with_shaped(segment, |shaped| shaped.get_glyph_position_at_coordinate((inside.x, inside.y)));
        let mut units = 0;
        let mut boundaries = text.grapheme_indices(true).map(|(offset, grapheme)| {
            let before = units;
            units += grapheme.encode_utf16().count();
            (offset, before)
        });
        let offset = boundaries
            .find(|(_, before)| *before >= found.position as usize)
            .map_or(text.len(), |(offset, _)| offset);
        // A point past the end of a wrapped line belongs to that line, not to the start of the next.
        let line = f64::from(point.y.max(segment.origin.y + 1.0)) * self.scale;
        let is_on_next_line = self.caret(segment.range.start + offset).min.y > line;
        let previous = text[..offset].grapheme_indices(true).next_back().filter(|_| is_on_next_line);
        segment.range.start + previous.map_or(offset, |(last, _)| last)
    }

    /// Returns the rectangles that a range of the text covers, as far as they may be in `area`.
    pub fn boxes(&self, range: Range<usize>, area: Rect) -> Vec<Rect> {
        let is_wanted = |segment: &&Segment| {
            range.start.max(segment.range.start) < range.end.min(segment.range.end)
                && segment.painted_area().scaled(self.scale).intersects(area)
        };
        let mut boxes = Vec::new();
        for segment in self.segments.iter().filter(is_wanted) {
            let [from, to] = [range.start, range.end].map(|end| {
                self.text_of(segment).floor_char_boundary(end.saturating_sub(segment.range.start))
            });
            boxes.extend(
                self.boxes_in(segment, from..to).iter().map(|each| self.to_block_space(segment, each.rect)),
            );
        }
        boxes
    }

    pub fn is_rtl_at(&self, offset: usize) -> bool {
        self.segment_at(offset).style.is_rtl
    }

    fn segment_at(&self, offset: usize) -> &Segment {
        &self.segments[self.segments.partition_point(|each| each.range.start <= offset) - 1]
    }

    fn text_of(&self, segment: &Segment) -> &str {
        &self.text[segment.range.clone()]
    }

    fn with_shaped<T>(&self, segment: &Segment, use_shaped: impl FnOnce(&Paragraph) -> T) -> T {
        shaping::with_paragraph(self.text_of(segment), segment.style, segment.size.x, self.argb, use_shaped)
    }

    /// Returns the boxes of a range of a segment's own bytes.
    fn boxes_in(&self, segment: &Segment, bytes: Range<usize>) -> Vec<TextBox> {
        let units = |offset: usize| self.text_of(segment)[..offset].encode_utf16().count();
        self.with_shaped(segment, |shaped| {
            shaped.get_rects_for_range(
                units(bytes.start)..units(bytes.end),
                RectHeightStyle::Max,
                RectWidthStyle::Tight,
            )
        })
    }

    fn to_block_space(&self, segment: &Segment, rect: skia_safe::Rect) -> Rect {
        let corner = |x: f32, y: f32| (vec2(x, y) + segment.origin).as_dvec2() * self.scale;
        Rect { min: corner(rect.left, rect.top), max: corner(rect.right, rect.bottom) }
    }
}

/// Returns what is left of two lists without the beginning and the end that they share.
fn without_common_ends<'a, T>(a: &'a [T], b: &'a [T], is_same: impl Fn(&(&T, &T)) -> bool) -> [&'a [T]; 2] {
    let prefix = a.iter().zip(b).take_while(&is_same).count();
    let [a, b] = [&a[prefix..], &b[prefix..]];
    let suffix = a.iter().rev().zip(b.iter().rev()).take_while(&is_same).count();
    [a, b].map(|rest| &rest[..rest.len() - suffix])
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

#[cfg(test)]
mod tests {
    use super::*;

    fn block(text: &str, wrap: Option<f64>) -> Rc<Block> {
        Block::lay_out(text, Typography::default(), wrap, 0)
    }

    #[test]
    fn every_caret_is_found_again_where_it_is_shown() {
        for text in ["one two three four five\n\nsix", "שלום עולם טוב מאוד", "مرحبا بك", "a👩‍👩‍👧e\u{301}你好"]
        {
            let block = block(text, Some(120.0));
            for offset in text.grapheme_indices(true).map(|(offset, _)| offset).chain([text.len()]) {
                assert_eq!(block.offset_at(block.caret(offset).centre()), offset, "in {text}");
            }
        }
    }

    /// Returns about 6 kB of one paragraph, mostly of words from `vocabulary`.
    fn long_paragraph(vocabulary: &str) -> String {
        let words: Vec<&str> = vocabulary.split(' ').chain(["(42)", "3.5,"]).collect();
        let mut random = fastrand::Rng::with_seed(1);
        let mut text = format!("{} ", words[0]);
        while text.len() < 6000 {
            text.extend([words[random.usize(..words.len())], " "]);
        }
        text
    }

    #[test]
    fn a_long_paragraph_is_laid_out_in_segments_just_as_it_would_be_whole() {
        let latin = "a line of several different words, which wraps שלום";
        let cases = [
            (latin, Some(400.0), Align::Start),
            (latin, Some(400.0), Align::Centre),
            (latin, None, Align::Start),
            ("שלום עולם טוב מאוד abc", Some(300.0), Align::Start),
            ("你好世界，这是一段很长的文字。", Some(300.0), Align::End),
        ];
        for (vocabulary, wrap, align) in cases {
            let text = long_paragraph(vocabulary);
            let typography = Typography { align, ..Typography::default() };
            let split = Block::lay_out(&text, typography, wrap, 0);
            assert!(split.segments.len() > 5, "{vocabulary}");
            let size = (split.size / split.scale).as_vec2();
            let style = Style::of(&text, typography);
            let segment =
                Segment { range: 0..text.len(), style, origin: Vec2::ZERO, size, continues_line: false };
            let whole = Block { text: text.clone(), segments: vec![segment], ..*split };

            let texts =
                |block: &Block| block.lines().iter().map(|line| line.text.to_owned()).collect::<Vec<_>>();
            assert_eq!(texts(&split), texts(&whole));
            let cuts = split.segments.iter().map(|segment| segment.range.start);
            for offset in cuts.chain(text.char_indices().map(|(offset, _)| offset).step_by(97)) {
                let [ours, expected] = [&split, &whole].map(|block| block.caret(offset).centre());
                // Kerning does not reach across a cut, which adds up along one very long line.
                assert!(
                    ours.distance(expected) < 0.1 + 2e-4 * expected.x,
                    "{ours} is not {expected} in {vocabulary}"
                );
                // Where two directions meet, two offsets share one place.
                let found = split.offset_at(ours + 0.2);
                assert!(
                    [offset, whole.offset_at(expected + 0.2)].contains(&found),
                    "{offset} in {vocabulary}"
                );
            }
        }
    }

    #[test]
    fn an_edit_changes_only_the_segments_around_it() {
        let text = long_paragraph("a line of several different words which wraps");
        let before = block(&text, Some(400.0));
        let word = text[3000..].find("line").unwrap() + 3000;
        let after = block(&format!("{}lane{}", &text[..word], &text[word + 4..]), Some(400.0));
        let changed = after.difference(&before);
        assert!(changed.contains(after.caret(word).centre()));
        assert!(changed.size().y < before.size.y / 4.0, "{changed:?} of {}", before.size);
        assert!(before.difference(&before).is_empty());
    }

    #[test]
    fn hebrew_starts_at_the_right() {
        let block = block("abc\nשלום", Some(200.0));
        assert!(block.caret(0).min.x < 1.0 && block.caret(4).min.x > 199.0);
        assert!(block.caret(6).min.x < block.caret(4).min.x);
    }

    #[test]
    fn text_shrinks_only_to_fit() {
        let available = dvec2(150.0, 60.0);
        let words = "many small words ".repeat(9);
        assert_eq!(Block::fitted("few", Typography::default(), available, true, 0).font_size(), 20.0);
        for wraps in [true, false] {
            let block = Block::fitted(&words, Typography::default(), available, wraps, 0);
            assert!(
                block.size.cmple(available + 0.2).all() && (block.size / available).max_element() > 0.7,
                "{}",
                block.size
            );
        }
    }
}
