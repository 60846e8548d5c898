//! Layout of text on the board. Text is shaped at one size and scaled, so that lines break in the same
//! places at every zoom.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use glam::{DVec2, Vec2, dvec2, vec2};
use rustc_hash::FxHashMap;
use skia_safe::Canvas;
use skia_safe::textlayout::{TextBox, TextDirection};
use unicode_segmentation::UnicodeSegmentation;

use super::layout::{Layout, Segment};
use super::paint::solid;
use super::shaped::Shaped;
use super::shaping::{self, SHAPED_SIZE, Source, Style, UNLIMITED_WIDTH};
use super::{ParagraphStyle, RichText, TextPaint, TypesetFormula, Typography, inline_math, style};
use crate::geometry::Rect;

/// Each thread clears its cache when the cached text, plus this overhead per entry, exceeds the limit.
const ENTRY_BYTES: usize = 200;
const MAX_CACHED_BYTES: usize = 1_000_000;
/// Text that does not fit is shrunk by this factor, up to `MAX_SHRINKS` times.
const SHRINK_FACTOR: f64 = 0.92;
const MAX_SHRINKS: usize = 24;
/// Comparing two texts line by line means shaping, so it is done only for this many segments.
const MAX_COMPARED_SEGMENTS: usize = 3;
/// The background of code has the text's colour at this opacity, and corners of this radius in shaped pixels.
const CODE_TINT: f64 = 0.07;
const CODE_RADIUS: f32 = 16.0;

#[derive(Default)]
struct Cache {
    blocks: FxHashMap<(u128, [u64; 2], Style, TextPaint), Rc<Block>>,
    bytes: usize,
}

thread_local!(static CACHE: RefCell<Cache> = RefCell::default());

/// A laid-out text. Positions are measured from its top left, in the units of the font size. Offsets are in
/// bytes. It knows where each segment lies, and shapes one only to paint it or to look inside it.
pub struct Block {
    text: String,
    pub(super) layout: Layout,
    pub(super) paint: TextPaint,
    /// The number of units per shaped pixel.
    pub(super) scale: f64,
    pub size: DVec2,
}

/// A formula within a text.
pub struct PlacedFormula<'a> {
    pub tex: &'a str,
    pub typeset: Rc<TypesetFormula>,
    /// The position of its top left.
    pub origin: DVec2,
    pub font_size: f64,
    pub paint: TextPaint,
}

/// One visual line, after wrapping.
pub struct Line<'a> {
    pub text: &'a str,
    /// The offset at which it begins.
    pub start: usize,
    /// The left end of the line's baseline.
    pub origin: DVec2,
    pub width: f64,
    pub is_rtl: bool,
}

impl Block {
    /// Returns the layout of `text`. Without a `wrap` width, lines break only at newlines.
    pub fn lay_out(text: &RichText, typography: Typography, wrap: Option<f64>, paint: TextPaint) -> Rc<Self> {
        let numbers = [typography.font_size, wrap.unwrap_or(-1.0)].map(f64::to_bits);
        let key = (text.fingerprint(), numbers, Style::of("", ParagraphStyle::PLAIN, typography), paint);
        CACHE.with_borrow_mut(|cache| {
            if let Some(block) = cache.blocks.get(&key) {
                return block.clone();
            }
            if cache.bytes > MAX_CACHED_BYTES {
                *cache = Cache::default();
            }
            cache.bytes += text.len() + ENTRY_BYTES;
            cache.blocks.entry(key).or_insert(Rc::new(Self::new(text, typography, wrap, paint))).clone()
        })
    }

    /// Returns the layout of `text`, shrunk if necessary to fit in `available` without breaking a word.
    pub fn fitted(
        text: &RichText,
        mut typography: Typography,
        available: DVec2,
        wraps: bool,
        paint: TextPaint,
    ) -> Rc<Self> {
        let requested_size = typography.font_size;
        let wrap = wraps.then_some(available.x);
        let mut block = Self::lay_out(text, typography, wrap, paint);
        for _ in 0..MAX_SHRINKS {
            let fit = (available / block.size).min_element();
            let breaks_a_word = f64::from(block.layout.longest_word) * block.scale > available.x * 1.001
                && typography.font_size > requested_size / 2.0;
            if (fit >= 0.999 && !breaks_a_word) || fit <= 0.0 {
                break;
            }
            typography.font_size *= if wraps { fit.sqrt().min(SHRINK_FACTOR) } else { fit.min(0.999) };
            block = Self::lay_out(text, typography, wrap, paint);
        }
        block
    }

    fn new(text: &RichText, typography: Typography, wrap: Option<f64>, paint: TextPaint) -> Self {
        let scale = typography.font_size / SHAPED_SIZE;
        let wrap_width = wrap.map(|wrap| ((wrap / scale) as f32).min(UNLIMITED_WIDTH));
        let layout = Layout::new(text, typography, wrap_width, paint);
        let size = dvec2(wrap.unwrap_or(f64::from(layout.size.x) * scale), f64::from(layout.size.y) * scale);
        Self { text: text.to_string(), layout, paint, scale, size }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns the actual font size, which is smaller than requested if the text had to shrink.
    pub fn font_size(&self) -> f64 {
        self.scale * SHAPED_SIZE
    }

    pub fn paint(&self, canvas: &Canvas) {
        self.paint_graphics(canvas);
        let _restore = skia_safe::AutoCanvasRestore::guard(canvas, true);
        canvas.scale((self.scale as f32, self.scale as f32));
        let clip = clip_of(canvas);
        for segment in self.layout.segments.iter().filter(|segment| segment.painted_area().intersects(clip)) {
            self.with_shaped(segment, |shaped| {
                shaped.paragraph.paint(canvas, <(f32, f32)>::from(segment.origin))
            });
        }
        for marker in &self.layout.markers {
            if Rect::around(marker.origin.as_dvec2(), f64::from(marker.width) + 2.0 * SHAPED_SIZE)
                .intersects(clip)
            {
                let paint =
                    |shaped: &Shaped| shaped.paragraph.paint(canvas, <(f32, f32)>::from(marker.origin));
                shaping::with_shaped(&marker.source(), UNLIMITED_WIDTH, self.paint, paint);
            }
        }
    }

    /// Paints all that is not glyphs: the backgrounds of code, and the formulas.
    pub fn paint_graphics(&self, canvas: &Canvas) {
        let clip = clip_of(canvas);
        let mut backgrounds: Vec<Rect> =
            self.layout.code_backgrounds.iter().map(|background| background.scaled(self.scale)).collect();
        for span in self.layout.spans.iter().filter(|span| span.style.code) {
            let boxes = self.boxes_by(span.range.clone(), clip, Shaped::tight_boxes);
            backgrounds.extend(
                boxes.into_iter().map(|rect| {
                    Rect::centred(rect.centre(), rect.size() + DVec2::X * 0.2 * self.font_size())
                }),
            );
        }
        let radius = CODE_RADIUS * self.scale as f32;
        for background in backgrounds {
            let [left, top, right, bottom] = background.edges().map(|edge| edge as f32);
            let rect = skia_safe::Rect { left, top, right, bottom };
            canvas.draw_round_rect(rect, radius, radius, &solid(self.paint.shown().faded(CODE_TINT)));
        }
        for formula in self.formulas(clip) {
            let _restore = skia_safe::AutoCanvasRestore::guard(canvas, true);
            canvas.translate(<(f32, f32)>::from(formula.origin.as_vec2()));
            formula.typeset.paint(canvas, formula.font_size, formula.paint);
        }
    }

    /// Returns the formulas that are typeset, as far as they may be in `area`.
    pub fn formulas(&self, area: Rect) -> Vec<PlacedFormula<'_>> {
        let mut formulas = Vec::new();
        let has_math = |segment: &&Segment| {
            style::runs(&self.layout.spans, segment.range.clone()).any(|(_, style)| style.math)
        };
        for segment in self.segments_in(0..self.text.len(), area).filter(has_math) {
            self.with_shaped(segment, |shaped| {
                for inline in &shaped.inlines {
                    let Some(formula) = &inline.formula else { continue };
                    let Some(baseline) = shaped.origin_of(inline) else { continue };
                    let font_size = formula.font_size * self.scale;
                    formulas.push(PlacedFormula {
                        tex: inline_math::source(&self.text_of(segment)[inline.range.clone()]).0,
                        typeset: formula.typeset.clone(),
                        origin: (segment.origin + baseline).as_dvec2() * self.scale
                            - DVec2::Y * formula.typeset.ascent * font_size,
                        font_size,
                        paint: formula.paint,
                    });
                }
            });
        }
        formulas
    }

    /// Returns each link with a rectangle that it covers, as far as those may be in `area`.
    pub fn links(&self, area: Rect) -> Vec<(&str, Rect)> {
        let mut links = Vec::new();
        for span in &self.layout.spans {
            if let Some(link) = &span.style.link {
                links.extend(self.boxes(span.range.clone(), area).into_iter().map(|rect| (&**link, rect)));
            }
        }
        links
    }

    /// Returns the area in which `other`, which has the same typography, looks different.
    pub fn difference(&self, other: &Self) -> Rect {
        if self.layout.markers != other.layout.markers
            || self.layout.code_backgrounds != other.layout.code_backgrounds
        {
            return Rect::at(DVec2::ZERO, self.size.max(other.size)).inflated(self.font_size());
        }
        let is_same = |(a, b): &(&Segment, &Segment)| {
            let anchor = |segment: &Segment| segment.origin + Vec2::X * segment.size.x * segment.left_share();
            anchor(a) == anchor(b) && a.size.y == b.size.y && self.source_of(a) == other.source_of(b)
        };
        let [ours, theirs] = without_common_ends(&self.layout.segments, &other.layout.segments, is_same);
        // Lines are compared by their characters alone, and are taken to be of one height.
        let is_plain = |block: &Self, segment: &Segment| {
            !segment.continues_line && segment.style.is_body() && block.source_of(segment).spans.is_empty()
        };
        if ours.len().max(theirs.len()) > MAX_COMPARED_SEGMENTS
            || !ours.iter().all(|each| is_plain(self, each))
            || !theirs.iter().all(|each| is_plain(other, each))
        {
            return ours.iter().chain(theirs).map(Segment::painted_area).collect::<Rect>().scaled(self.scale);
        }
        let [our_lines, their_lines] = [self.lines_of(ours), other.lines_of(theirs)];
        let em = self.font_size();
        let painted_area = |line: &Line| Rect {
            min: line.origin - dvec2(em, 1.5 * em),
            max: line.origin + dvec2(line.width + em, 0.75 * em),
        };
        without_common_ends(&our_lines, &their_lines, |(a, b)| {
            (a.text, a.origin, a.width, a.is_rtl) == (b.text, b.origin, b.width, b.is_rtl)
        })
        .into_iter()
        .flatten()
        .map(painted_area)
        .collect()
    }

    pub fn lines(&self) -> Vec<Line<'_>> {
        self.lines_of(&self.layout.segments)
    }

    fn lines_of(&self, segments: &[Segment]) -> Vec<Line<'_>> {
        let mut lines: Vec<Line> = Vec::new();
        let mut line_start = 0;
        for segment in segments {
            self.with_shaped(segment, |shaped| {
                for (number, metrics) in shaped.paragraph.get_line_metrics().iter().enumerate() {
                    let mut origin =
                        (dvec2(metrics.left, metrics.baseline) + segment.origin.as_dvec2()) * self.scale;
                    let right = origin.x + metrics.width * self.scale;
                    let range = shaped.line_range(number);
                    if self.text_of(segment).get(range.clone()).is_none_or(str::is_empty) {
                        continue;
                    }
                    match lines.pop_if(|_| segment.continues_line) {
                        Some(beginning) => origin = beginning.origin,
                        None => line_start = segment.range.start + range.start,
                    }
                    let text = &self.text[line_start..segment.range.start + range.end];
                    lines.push(Line {
                        text,
                        start: line_start,
                        origin,
                        width: right - origin.x,
                        is_rtl: segment.style.is_rtl,
                    });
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
        let first_box =
            |range: Range<usize>| self.with_shaped(segment, |shaped| shaped.boxes(range)).first().copied();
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
            let left = |shaped: &Shaped| {
                shaped.paragraph.get_line_metrics().first().map_or(0.0, |line| line.left as f32)
            };
            (self.with_shaped(segment, left), skia_safe::Rect::from_wh(0.0, segment.size.y))
        };
        let (x, rect) = start_of_next().or_else(end_of_previous).unwrap_or_else(in_empty_line);
        self.to_block_space(segment, skia_safe::Rect { left: x, right: x, ..rect })
    }

    /// Returns the offset of the grapheme boundary that is nearest to `point`.
    pub fn offset_at(&self, point: DVec2) -> usize {
        let point = (point / self.scale).as_vec2();
        let above = self.layout.segments.partition_point(|each| each.origin.y <= point.y).max(1);
        let holds_point = |each: &&Segment| !each.continues_line || each.origin.x <= point.x;
        let segment =
            self.layout.segments[..above].iter().rfind(holds_point).unwrap_or(&self.layout.segments[0]);
        let text = self.text_of(segment);
        let inside = point - segment.origin;
        let found = self.with_shaped(segment, |shaped| shaped.offset_at(inside));
        let mut boundaries = text.grapheme_indices(true).map(|(offset, _)| offset);
        let found = boundaries.find(|&offset| offset >= found).unwrap_or(text.len());
        // Exactly between two letters that read from right to left, Skia can be one letter out.
        let distance = |offset: usize| {
            self.caret(segment.range.start + offset).centre().distance(point.as_dvec2() * self.scale)
        };
        let next = boundaries.next().unwrap_or(text.len());
        let offset =
            if segment.style.is_rtl && distance(next) + 1e-3 < distance(found) { next } else { found };
        // A point past the end of a wrapped line belongs to that line, not to the start of the next.
        let line = f64::from(point.y.max(segment.origin.y + 1.0)) * self.scale;
        let is_on_next_line = self.caret(segment.range.start + offset).min.y > line;
        let previous = text[..offset].grapheme_indices(true).next_back().filter(|_| is_on_next_line);
        segment.range.start + previous.map_or(offset, |(last, _)| last)
    }

    /// Returns the rectangles that a range of the text covers, as far as they may be in `area`.
    pub fn boxes(&self, range: Range<usize>, area: Rect) -> Vec<Rect> {
        self.boxes_by(range, area, Shaped::boxes)
    }

    pub fn is_rtl_at(&self, offset: usize) -> bool {
        self.segment_at(offset).style.is_rtl
    }

    pub(super) fn segment_at(&self, offset: usize) -> &Segment {
        &self.layout.segments[self.layout.segments.partition_point(|each| each.range.start <= offset) - 1]
    }

    fn text_of(&self, segment: &Segment) -> &str {
        &self.text[segment.range.clone()]
    }

    /// Returns the segments that have a part of `range`, and may show in `area`.
    pub(super) fn segments_in(&self, range: Range<usize>, area: Rect) -> impl Iterator<Item = &Segment> {
        let segments = &self.layout.segments;
        segments[segments.partition_point(|each| each.range.end <= range.start)..]
            .iter()
            .take_while(move |each| each.range.start < range.end && !range.is_empty())
            .filter(move |each| {
                !each.range.is_empty() && each.painted_area().scaled(self.scale).intersects(area)
            })
    }

    fn source_of(&self, segment: &Segment) -> Source<'_> {
        let spans = style::spans_within(&self.layout.spans, segment.range.clone());
        Source { text: self.text_of(segment), spans, style: segment.style }
    }

    pub(super) fn with_shaped<T>(&self, segment: &Segment, use_shaped: impl FnOnce(&Shaped) -> T) -> T {
        shaping::with_shaped(&self.source_of(segment), segment.size.x, self.paint, use_shaped)
    }

    fn boxes_by(
        &self,
        range: Range<usize>,
        area: Rect,
        boxes_of: fn(&Shaped, Range<usize>) -> Vec<TextBox>,
    ) -> Vec<Rect> {
        let mut boxes = Vec::new();
        for segment in self.segments_in(range.clone(), area) {
            let [from, to] = [range.start, range.end].map(|end| {
                self.text_of(segment).floor_char_boundary(end.saturating_sub(segment.range.start))
            });
            let found = self.with_shaped(segment, |shaped| boxes_of(shaped, from..to));
            boxes.extend(found.iter().map(|each| self.to_block_space(segment, each.rect)));
        }
        boxes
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

/// Returns the part of a canvas that can be painted on, in its present coordinates.
fn clip_of(canvas: &Canvas) -> Rect {
    let corners = |clip: skia_safe::Rect| Rect {
        min: vec2(clip.left, clip.top).into(),
        max: vec2(clip.right, clip.bottom).into(),
    };
    canvas.local_clip_bounds().map_or(Rect::EMPTY, corners)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::{Align, ParagraphKind};

    fn block(text: &str, wrap: Option<f64>) -> Rc<Block> {
        Block::lay_out(&text.into(), Typography::default(), wrap, TextPaint::default())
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
            let split = Block::lay_out(&text.as_str().into(), typography, wrap, TextPaint::default());
            assert!(split.layout.segments.len() > 5, "{vocabulary}");
            let size = (split.size / split.scale).as_vec2();
            let style = Style::of(&text, ParagraphStyle::PLAIN, typography);
            let segment =
                Segment { range: 0..text.len(), style, origin: Vec2::ZERO, size, continues_line: false };
            let whole = Block {
                text: text.clone(),
                layout: Layout { segments: vec![segment], ..Layout::default() },
                ..*split
            };

            let texts =
                |block: &Block| block.lines().iter().map(|line| line.text.to_owned()).collect::<Vec<_>>();
            assert_eq!(texts(&split), texts(&whole));
            let cuts = split.layout.segments.iter().map(|segment| segment.range.start);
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

    fn styled(text: &str, kind: ParagraphKind, wrap: Option<f64>) -> Rc<Block> {
        let mut rich = RichText::in_paragraphs(text, &ParagraphStyle::of(kind));
        inline_math::mark(&mut rich, 0..text.len());
        Block::lay_out(&rich, Typography::default(), wrap, TextPaint::default())
    }

    #[test]
    fn tabs_end_at_the_same_stops_on_every_line() {
        for (text, wrap) in
            [("x\ty\tsum\n1\t20\t21\n300\t4\t304\n\t\tz", None), ("א\tב\tג\nאבג\tדה\tו", Some(300.0))]
        {
            let block = block(text, wrap);
            let after_tabs: Vec<f64> =
                text.match_indices('\t').map(|(tab, _)| block.caret(tab + 1).min.x).collect();
            for line in after_tabs.chunks(2) {
                assert!(
                    (line[0] - after_tabs[0]).abs() < 0.5 && (line[1] - after_tabs[1]).abs() < 0.5,
                    "{after_tabs:?}"
                );
            }
            assert!((after_tabs[1] - after_tabs[0]).abs() > 40.0);
        }
        let heights = ["a\nb\nc", "a\tb\n\t\n\tc"].map(|text| block(text, None).size.y);
        assert!((heights[0] - heights[1]).abs() < 1.0, "{heights:?}");
    }

    #[test]
    fn carets_are_found_again_round_formulas_and_tabs_in_every_kind_of_paragraph() {
        for kind in [ParagraphKind::Body, ParagraphKind::Heading1, ParagraphKind::Numbered] {
            for text in ["é $\\frac{a}{b}$ and\t$x$ wrap round\n$y$", "שלום $1+2$ עולם\tטוב"] {
                let block = styled(text, kind, Some(200.0));
                let formulas: Vec<_> = inline_math::find(text);
                assert_eq!(block.formulas(Rect::EVERYTHING).len(), formulas.len());
                let is_outside =
                    |offset: &usize| formulas.iter().all(|each| *offset <= each.start || *offset >= each.end);
                for offset in
                    text.char_indices().map(|(offset, _)| offset).chain([text.len()]).filter(is_outside)
                {
                    assert_eq!(block.offset_at(block.caret(offset).centre()), offset, "{kind:?} in {text}");
                }
            }
        }
    }

    #[test]
    fn a_long_paragraph_is_never_cut_inside_a_formula() {
        let text = "the sum $a + b + c + d$ of ".repeat(200);
        for wrap in [None, Some(300.0)] {
            let block = styled(&text, ParagraphKind::Body, wrap);
            assert!(block.layout.segments.len() > 3);
            assert_eq!(block.formulas(Rect::EVERYTHING).len(), 200);
        }
    }

    #[test]
    fn a_list_has_its_markers_on_the_side_that_it_reads_from() {
        let block = styled("abc\nשלום", ParagraphKind::Bullet, Some(200.0));
        let [left, right] = [0, 1].map(|index| f64::from(block.layout.markers[index].origin.x) * block.scale);
        assert!(0.0 < left && left < block.caret(0).min.x);
        assert!(block.caret(4).min.x < right && right < 200.0);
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
        let words = RichText::from("many small words ".repeat(9));
        assert_eq!(
            Block::fitted(&"few".into(), Typography::default(), available, true, TextPaint::default())
                .font_size(),
            20.0
        );
        for wraps in [true, false] {
            let block = Block::fitted(&words, Typography::default(), available, wraps, TextPaint::default());
            assert!(
                block.size.cmple(available + 0.2).all() && (block.size / available).max_element() > 0.7,
                "{}",
                block.size
            );
        }
    }
}
