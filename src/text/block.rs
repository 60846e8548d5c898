//! Layout of text on the board. Text is shaped at one size and scaled, so that lines break in the same
//! places at every zoom.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use glam::{DVec2, dvec2};
use rustc_hash::FxHashMap;
use skia_safe::font_style::{Slant, Weight, Width};
use skia_safe::textlayout::{
    self as layout, ParagraphBuilder, ParagraphStyle, RectHeightStyle, RectWidthStyle, TextAlign, TextBox,
    TextDirection, TextStyle,
};
use skia_safe::{Canvas, FontStyle};
use unicode_segmentation::UnicodeSegmentation;

use super::fonts::font_collection;
use super::{Align, Typography};
use crate::geometry::Rect;

const SHAPED_SIZE: f64 = 64.0;
const EMOJI_FAMILIES: [&str; 3] = ["Noto Color Emoji", "Apple Color Emoji", "Segoe UI Emoji"];
const UNLIMITED_WIDTH: f32 = 1e7;
/// Each thread clears its cache when the cached text, plus this overhead per entry, exceeds the limit.
const ENTRY_BYTES: usize = 40;
const MAX_CACHED_BYTES: usize = 40_000;
/// Text that does not fit is shrunk by this factor, up to `MAX_SHRINKS` times.
const SHRINK_FACTOR: f64 = 0.92;
const MAX_SHRINKS: usize = 24;

#[derive(Default)]
struct Cache {
    blocks: FxHashMap<(String, [u64; 3], String), Rc<Block>>,
    bytes: usize,
}

thread_local!(static CACHE: RefCell<Cache> = RefCell::default());

/// A laid-out text. Positions are measured from its top left, in the units of the font size. Offsets are in
/// bytes.
pub struct Block {
    paragraphs: Vec<Paragraph>,
    /// The number of units per shaped pixel.
    scale: f64,
    pub size: DVec2,
}

/// The text between two line breaks. Each has its own direction.
struct Paragraph {
    text: String,
    start: usize,
    top: f32,
    is_rtl: bool,
    shaped: layout::Paragraph,
}

/// One visual line, after wrapping.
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
        let Typography { font, font_size, line_height, bold, italic, align } = typography;
        let numbers = [font_size, line_height, wrap.unwrap_or(-1.0)].map(f64::to_bits);
        let key = (text.to_owned(), numbers, format!("{:?}", (font, bold, italic, align, argb)));
        CACHE.with_borrow_mut(|cache| {
            if let Some(block) = cache.blocks.get(&key) {
                return block.clone();
            }
            if cache.bytes > MAX_CACHED_BYTES {
                *cache = Cache::default();
            }
            cache.bytes += text.len() + ENTRY_BYTES;
            cache.blocks.entry(key).or_insert(Rc::new(Self::shape(text, typography, wrap, argb))).clone()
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
            let breaks_a_word =
                block.longest_word() > available.x * 1.001 && typography.font_size > requested_size / 2.0;
            if (fit >= 0.999 && !breaks_a_word) || fit <= 0.0 {
                break;
            }
            typography.font_size *= if wraps { fit.sqrt().min(SHRINK_FACTOR) } else { fit.min(0.999) };
            block = Self::lay_out(text, typography, wrap, argb);
        }
        block
    }

    fn shape(text: &str, typography: Typography, wrap: Option<f64>, argb: u32) -> Self {
        let scale = typography.font_size / SHAPED_SIZE;
        let mut start = 0;
        let mut paragraphs = Vec::new();
        for text in text.split('\n') {
            paragraphs.push(Paragraph::shape(text, start, typography, argb));
            start += text.len() + 1;
        }
        let natural_width =
            || paragraphs.iter().map(|each| each.shaped.max_intrinsic_width()).fold(0.0, f32::max) + 1.0;
        let width = wrap.map_or_else(natural_width, |wrap| (wrap / scale) as f32);
        let mut top = 0.0;
        for paragraph in &mut paragraphs {
            paragraph.shaped.layout(width.min(UNLIMITED_WIDTH));
            paragraph.top = top;
            top += paragraph.shaped.height();
        }
        let size = dvec2(wrap.unwrap_or(f64::from(width) * scale), f64::from(top) * scale);
        Self { paragraphs, scale, size }
    }

    /// Returns the actual font size, which is smaller than requested if the text had to shrink.
    pub fn font_size(&self) -> f64 {
        self.scale * SHAPED_SIZE
    }

    fn longest_word(&self) -> f64 {
        f64::from(self.paragraphs.iter().map(|each| each.shaped.min_intrinsic_width()).fold(0.0, f32::max))
            * self.scale
    }

    pub fn paint(&self, canvas: &Canvas) {
        let _restore = skia_safe::AutoCanvasRestore::guard(canvas, true);
        canvas.scale((self.scale as f32, self.scale as f32));
        let Some(clip) = canvas.local_clip_bounds() else { return };
        for Paragraph { shaped, top, .. } in &self.paragraphs {
            if top - shaped.height() < clip.bottom && top + 2.0 * shaped.height() > clip.top {
                shaped.paint(canvas, (0.0, *top));
            }
        }
    }

    pub fn lines(&self) -> Vec<Line<'_>> {
        let mut lines = Vec::new();
        for Paragraph { text, top, is_rtl, shaped, .. } in &self.paragraphs {
            for (number, metrics) in shaped.get_line_metrics().iter().enumerate() {
                let origin = dvec2(metrics.left, metrics.baseline + f64::from(*top)) * self.scale;
                let text =
                    text.get(shaped.get_actual_text_range(number, false)).filter(|text| !text.is_empty());
                lines.extend(text.map(|text| Line {
                    text,
                    origin,
                    width: metrics.width * self.scale,
                    is_rtl: *is_rtl,
                }));
            }
        }
        lines
    }

    /// Returns the caret at `offset`, as a rectangle of zero width.
    pub fn caret(&self, offset: usize) -> Rect {
        let paragraph = self.paragraph_at(offset);
        let (before, after) =
            paragraph.text.split_at(paragraph.text.floor_char_boundary(offset - paragraph.start));
        let first_box = |range: Range<usize>| paragraph.boxes(range).first().copied();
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
        let (x, rect) = start_of_next().or_else(end_of_previous).unwrap_or_else(|| paragraph.empty_caret());
        self.to_block_space(paragraph, skia_safe::Rect { left: x, right: x, ..rect })
    }

    /// Returns the offset of the grapheme boundary that is nearest to `point`.
    pub fn offset_at(&self, point: DVec2) -> usize {
        let point = (point / self.scale).as_vec2();
        let Paragraph { text, start, top, shaped, .. } =
            &self.paragraphs[self.paragraphs.partition_point(|each| each.top <= point.y).saturating_sub(1)];
        let found = shaped.get_glyph_position_at_coordinate((point.x, point.y - top));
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
        let is_on_next_line =
            self.caret(start + offset).min.y > f64::from(point.y.max(*top + 1.0)) * self.scale;
        start
            + text[..offset]
                .grapheme_indices(true)
                .next_back()
                .filter(|_| is_on_next_line)
                .map_or(offset, |(last, _)| last)
    }

    /// Returns the rectangles that a range of the text covers.
    pub fn boxes(&self, range: Range<usize>) -> Vec<Rect> {
        let within = |paragraph: &Paragraph| {
            let [from, to] = [range.start, range.end]
                .map(|end| paragraph.text.floor_char_boundary(end.saturating_sub(paragraph.start)));
            paragraph
                .boxes(from..to)
                .into_iter()
                .map(|each| self.to_block_space(paragraph, each.rect))
                .collect::<Vec<_>>()
        };
        self.paragraphs.iter().flat_map(within).collect()
    }

    pub fn is_rtl_at(&self, offset: usize) -> bool {
        self.paragraph_at(offset).is_rtl
    }

    fn paragraph_at(&self, offset: usize) -> &Paragraph {
        &self.paragraphs[self.paragraphs.partition_point(|each| each.start <= offset) - 1]
    }

    fn to_block_space(&self, paragraph: &Paragraph, rect: skia_safe::Rect) -> Rect {
        let corner = |x: f32, y: f32| dvec2(x.into(), (y + paragraph.top).into()) * self.scale;
        Rect { min: corner(rect.left, rect.top), max: corner(rect.right, rect.bottom) }
    }
}

impl Paragraph {
    fn shape(text: &str, start: usize, typography: Typography, argb: u32) -> Self {
        let is_rtl = unicode_bidi::get_base_direction(text) == unicode_bidi::Direction::Rtl;
        let weight = if typography.bold { Weight::BOLD } else { Weight::NORMAL };
        let slant = if typography.italic { Slant::Italic } else { Slant::Upright };
        let mut text_style = TextStyle::new();
        text_style
            .set_font_families(typography.font.families())
            .set_font_size(SHAPED_SIZE as f32)
            .set_color(argb);
        text_style.set_font_style(FontStyle::new(weight, Width::NORMAL, slant));
        text_style.set_height(typography.line_height as f32).set_height_override(true).set_half_leading(true);
        // Ligatures and alternates map to no character, so their text could not be searched in a PDF.
        for feature in ["liga", "calt"] {
            text_style.add_font_feature(feature, 0);
        }

        let mut style = ParagraphStyle::new();
        style
            .set_text_style(&text_style)
            .turn_hinting_off()
            .set_apply_rounding_hack(false)
            .set_replace_tab_characters(true);
        style.set_text_direction(if is_rtl { TextDirection::RTL } else { TextDirection::LTR });
        style.set_text_align(match typography.align {
            Align::Start => TextAlign::Start,
            Align::Centre => TextAlign::Center,
            Align::End => TextAlign::End,
        });
        // Some text fonts have monochrome emoji, so colour emoji fonts are requested explicitly.
        let mut builder = ParagraphBuilder::new(&style, font_collection());
        let mut emoji = text_style.clone();
        emoji.set_font_families(&EMOJI_FAMILIES);
        let mut rest = if text.is_empty() { "\u{200b}" } else { text };
        while let Some((start, grapheme)) =
            rest.grapheme_indices(true).find(|(_, grapheme)| is_emoji(grapheme))
        {
            builder.add_text(&rest[..start]).push_style(&emoji).add_text(grapheme).pop();
            rest = &rest[start + grapheme.len()..];
        }
        let mut shaped = builder.add_text(rest).build();
        shaped.layout(UNLIMITED_WIDTH);
        Self { text: text.into(), start, top: 0.0, is_rtl, shaped }
    }

    fn boxes(&self, bytes: Range<usize>) -> Vec<TextBox> {
        let units = |offset: usize| self.text[..offset].encode_utf16().count();
        self.shaped.get_rects_for_range(
            units(bytes.start)..units(bytes.end),
            RectHeightStyle::Max,
            RectWidthStyle::Tight,
        )
    }

    fn empty_caret(&self) -> (f32, skia_safe::Rect) {
        let left = self.shaped.get_line_metrics().first().map_or(0.0, |line| line.left as f32);
        (left, skia_safe::Rect::from_wh(0.0, self.shaped.height()))
    }
}

/// Returns whether a grapheme is in a pictograph block or has the emoji variation selector.
fn is_emoji(grapheme: &str) -> bool {
    grapheme.chars().any(|character| matches!(character, '\u{1f1e6}'..='\u{1faff}' | '\u{fe0f}'))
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
