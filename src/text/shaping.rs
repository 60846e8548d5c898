//! Shapes and measures one paragraph, with caches that let an edit reshape only what it changed.

use std::cell::RefCell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use skia_safe::font_style::{Slant, Weight, Width};
use skia_safe::textlayout::{
    Paragraph, ParagraphBuilder, TextAlign, TextDecoration, TextDecorationStyle, TextDirection, TextStyle,
};
use skia_safe::{Font, FontHinting, FontStyle};
use unicode_segmentation::UnicodeSegmentation;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::fonts::{emoji_families, font_collection};
use super::shaped::{Inline, InlineFormula, Shaped};
use super::style::{self, Span};
use super::{
    Align, CharStyle, FontFamily, ParagraphKind, ParagraphStyle, TextPaint, TypesetFormula, Typography,
    inline_math,
};
use crate::color::Color;

/// Body text is shaped at this size, and every width and height in this file is in its pixels.
pub const SHAPED_SIZE: f64 = 64.0;
pub const UNLIMITED_WIDTH: f32 = 1e7;
/// Each thread clears its shaped paragraphs when their text, plus this overhead for each, exceeds the limit.
const ENTRY_BYTES: usize = 40;
const MAX_SHAPED_BYTES: usize = 40_000;
/// The measurements are cleared when there are this many.
const MAX_MEASURED: usize = 30_000;
/// Tab stops are this many ems apart, which is four letters of the monospace font.
const TAB_SPACING: f32 = 2.408;
/// A tab that would be narrower than this many ems goes to the next stop.
const MIN_TAB_WIDTH: f32 = 0.1;
/// Widening a tab can move it to the next line, so its width is worked out up to this many times.
const MAX_TAB_PASSES: usize = 4;
/// After this many tabs and formulas in a paragraph, the rest are shown as spaces and as source.
const MAX_INLINES: usize = 500;
/// Monospace letters look larger than those round them, and a formula's look smaller.
const CODE_SIZE: f64 = 0.9;
const FORMULA_SIZE: f64 = 1.15;
/// The room above and below a formula, in ems.
const FORMULA_PADDING: f64 = 0.12;
const LINK_COLORS: [u32; 2] = [0x1864ab, 0x74c0fc];

/// All that decides a paragraph's glyphs and lines, apart from its text, its spans and its width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Style {
    font: FontFamily,
    kind: ParagraphKind,
    line_height_bits: u64,
    bold: bool,
    italic: bool,
    pub align: Align,
    pub is_rtl: bool,
}

/// How some characters look, with nothing left to inherit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ResolvedStyle {
    pub font: FontFamily,
    /// The font size, as a multiple of the text's.
    pub scale: f64,
    pub bold: bool,
    pub italic: bool,
    pub underline: bool,
    pub strikethrough: bool,
    pub color: Color,
}

impl Style {
    /// Returns the style of a paragraph, which reads in the direction of its first letter unless it is code.
    pub fn of(text: &str, paragraph: &ParagraphStyle, typography: Typography) -> Self {
        let Typography { font, line_height, bold, italic, align, .. } = typography;
        let is_code = paragraph.is_code();
        Self {
            font: if is_code { FontFamily::Mono } else { font },
            kind: paragraph.kind,
            line_height_bits: if is_code { line_height.max(1.4) } else { line_height }.to_bits(),
            bold: bold || paragraph.kind.heading_level().is_some(),
            italic,
            align: if is_code || paragraph.kind.is_list() {
                Align::Start
            } else {
                paragraph.align.unwrap_or(align)
            },
            is_rtl: !is_code && unicode_bidi::get_base_direction(text) == unicode_bidi::Direction::Rtl,
        }
    }

    pub fn is_body(self) -> bool {
        self.kind == ParagraphKind::Body
    }

    pub fn resolve(self, own: &CharStyle, paint: TextPaint) -> ResolvedStyle {
        let link_color = own.link.as_ref().map(|_| paint.pick(LINK_COLORS));
        ResolvedStyle {
            font: if own.code { FontFamily::Mono } else { own.font.unwrap_or(self.font) },
            scale: self.kind.size_factor() * own.size_factor() * if own.code { CODE_SIZE } else { 1.0 },
            bold: own.bold.unwrap_or(self.bold),
            italic: own.italic.unwrap_or(self.italic),
            underline: own.underline || own.link.is_some(),
            strikethrough: own.strikethrough,
            color: paint.with_color(own.color.or(link_color)).shown(),
        }
    }
}

/// A paragraph, or a part of one, to be shaped.
#[derive(Clone, PartialEq)]
pub struct Source<'a> {
    pub text: &'a str,
    pub spans: Vec<Span>,
    pub style: Style,
}

impl Source<'_> {
    pub fn slice(&self, range: Range<usize>) -> Self {
        Self {
            text: &self.text[range.clone()],
            spans: style::spans_within(&self.spans, range),
            style: self.style,
        }
    }

    fn fingerprint(&self) -> u128 {
        let mut styles = DefaultHasher::new();
        (&self.spans, self.style).hash(&mut styles);
        xxh3_128_with_seed(self.text.as_bytes(), styles.finish())
    }
}

#[derive(Debug)]
pub struct Measurements {
    pub height: f32,
    /// The distance from the top to the first line's baseline.
    pub baseline: f32,
    /// The width that the text has on one line.
    pub natural_width: f32,
    pub longest_word: f32,
    /// The offset at which each line after the first begins.
    pub line_starts: Box<[usize]>,
}

#[derive(Default)]
struct ShapedCache {
    /// Each paragraph, with the width that it was last laid out in.
    paragraphs: FxHashMap<(u128, TextPaint), (Shaped, f32)>,
    bytes: usize,
}

// Skia's paragraphs cannot cross threads, and take some hundred bytes a letter.
thread_local!(static SHAPED: RefCell<ShapedCache> = RefCell::default());

/// Measurements by the source's fingerprint and the width.
type MeasuredCache = FxHashMap<(u128, u32), Arc<Measurements>>;

/// Every thread shares these, so a worker shapes only the paragraphs that it paints.
static MEASURED: LazyLock<Mutex<MeasuredCache>> = LazyLock::new(Mutex::default);

/// Calls `use_shaped` with `source` laid out in `width`.
pub fn with_shaped<T>(
    source: &Source,
    width: f32,
    paint: TextPaint,
    use_shaped: impl FnOnce(&Shaped) -> T,
) -> T {
    SHAPED.with_borrow_mut(|cache| {
        if cache.bytes > MAX_SHAPED_BYTES + source.text.len() {
            *cache = ShapedCache::default();
        }
        let (shaped, old_width) =
            cache.paragraphs.entry((source.fingerprint(), paint)).or_insert_with(|| {
                cache.bytes += source.text.len() + ENTRY_BYTES;
                let inlines = inlines_of(source, width, paint);
                (
                    Shaped { paragraph: shape(source, &inlines, paint), text: source.text.into(), inlines },
                    f32::NAN,
                )
            });
        if std::mem::replace(old_width, width) != width {
            refit_formulas(shaped, source, width, paint);
            shaped.paragraph.layout(width);
            for _ in 0..MAX_TAB_PASSES {
                if !fit_tabs(shaped, source.style) {
                    break;
                }
                shaped.paragraph = shape(source, &shaped.inlines, paint);
                shaped.paragraph.layout(width);
            }
        }
        use_shaped(shaped)
    })
}

/// Measures `source` in `width`. If that means shaping it, `paint` is what it may be painted with next.
pub fn measure(source: &Source, width: f32, paint: TextPaint) -> Arc<Measurements> {
    let key = (source.fingerprint(), width.to_bits());
    let lock = || MEASURED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = lock().get(&key) {
        return known.clone();
    }
    let measurements = Arc::new(with_shaped(source, width, paint, |shaped| {
        let paragraph = &shaped.paragraph;
        Measurements {
            height: paragraph.height(),
            baseline: paragraph.get_line_metrics_at(0).map_or(0.0, |line| line.baseline as f32),
            natural_width: paragraph.max_intrinsic_width(),
            longest_word: paragraph.min_intrinsic_width(),
            line_starts: (1..paragraph.line_number()).map(|line| shaped.line_range(line).start).collect(),
        }
    }));
    let mut measured = lock();
    if measured.len() == MAX_MEASURED {
        measured.clear();
    }
    measured.insert(key, measurements.clone());
    measurements
}

/// Shapes a paragraph again if the sizes of its formulas are different in this `width`.
fn refit_formulas(shaped: &mut Shaped, source: &Source, width: f32, paint: TextPaint) {
    let sizes = |inlines: &[Inline]| -> Vec<f64> {
        inlines.iter().filter_map(|inline| Some(inline.formula.as_ref()?.font_size)).collect()
    };
    let inlines = inlines_of(source, width, paint);
    if sizes(&inlines) != sizes(&shaped.inlines) {
        shaped.paragraph = shape(source, &inlines, paint);
        shaped.inlines = inlines;
    }
}

/// Returns the tabs, and the formulas that can be typeset, in order. A formula cannot wrap, so it is made
/// smaller if it is wider than `max_width`.
fn inlines_of(source: &Source, max_width: f32, paint: TextPaint) -> Vec<Inline> {
    let mut inlines = Vec::new();
    let add_tabs = |inlines: &mut Vec<Inline>, range: Range<usize>| {
        let tabs = source.text[range.clone()].match_indices('\t').map(|(offset, _)| range.start + offset);
        inlines.extend(tabs.map(|tab| Inline {
            range: tab..tab + 1,
            width: SHAPED_SIZE as f32,
            formula: None,
        }));
    };
    let mut done = 0;
    let stretches =
        source.spans.chunk_by(|a, b| a.style.math && b.style.math && a.range.end == b.range.start);
    for spans in stretches.filter(|spans| spans[0].style.math) {
        let start = spans[0].range.start;
        for found in inline_math::find(&source.text[start..spans[spans.len() - 1].range.end]) {
            let range = start + found.start..start + found.end;
            let (tex, math_style) = inline_math::source(&source.text[range.clone()]);
            let Ok(typeset) = TypesetFormula::new(tex, math_style) else { continue };
            let own = style::runs(spans, range.clone()).next().map_or(CharStyle::PLAIN, |(_, style)| style);
            let font_size = SHAPED_SIZE * FORMULA_SIZE * source.style.resolve(own, paint).scale;
            let font_size = font_size.min(f64::from((max_width - 1.0).max(1.0)) / typeset.size.x);
            let width = (typeset.size.x * font_size) as f32;
            add_tabs(&mut inlines, std::mem::replace(&mut done, range.end)..range.start);
            let formula = Some(InlineFormula { typeset, font_size, paint: paint.with_color(own.color) });
            inlines.push(Inline { range, width, formula });
        }
    }
    add_tabs(&mut inlines, done..source.text.len());
    inlines.truncate(MAX_INLINES);
    inlines
}

/// Sets each tab's width so that it ends at a tab stop of its line. Returns whether any has changed.
fn fit_tabs(shaped: &mut Shaped, style: Style) -> bool {
    let em = (SHAPED_SIZE * style.kind.size_factor()) as f32;
    let spacing = TAB_SPACING * em;
    let mut has_changed = false;
    // This holds a line's top, and how far its tabs so far have moved what follows them.
    let mut shift = (f32::NAN, 0.0);
    for index in 0..shaped.inlines.len() {
        let tab = Some(&shaped.inlines[index]).filter(|inline| inline.formula.is_none());
        let Some(rect) = tab.and_then(|tab| shaped.boxes(tab.range.clone()).pop()).map(|found| found.rect)
        else {
            continue;
        };
        let line = shaped.line_at(rect.top);
        let [left, right] =
            line.map_or([0.0; 2], |line| [line.left, line.left + line.width].map(|x| x as f32));
        if shift.0 != rect.top {
            shift = (rect.top, 0.0);
        }
        let start = shift.1 + if style.is_rtl { right - rect.right } else { rect.left - left };
        let width = (((start + MIN_TAB_WIDTH * em) / spacing).floor() + 1.0) * spacing - start;
        let growth = width - shaped.inlines[index].width;
        if growth.abs() > 1.0 {
            shaped.inlines[index].width = width;
            shift.1 += growth;
            has_changed = true;
        }
    }
    has_changed
}

fn shape(source: &Source, inlines: &[Inline], paint: TextPaint) -> Paragraph {
    let style = source.style;
    let plain = text_style(style, CharStyle::PLAIN, paint);
    let mut paragraph_style = skia_safe::textlayout::ParagraphStyle::new();
    paragraph_style
        .set_text_style(&plain)
        .turn_hinting_off()
        .set_apply_rounding_hack(false)
        .set_replace_tab_characters(true)
        .set_text_direction(if style.is_rtl { TextDirection::RTL } else { TextDirection::LTR })
        .set_text_align(match style.align {
            Align::Start => TextAlign::Start,
            Align::Centre => TextAlign::Center,
            Align::End => TextAlign::End,
        });
    let mut builder = ParagraphBuilder::new(&paragraph_style, font_collection());
    let add_runs = |builder: &mut ParagraphBuilder, range: Range<usize>| {
        for (run, own) in style::runs(&source.spans, range) {
            add_text(builder, &source.text[run], &text_style(style, own, paint));
        }
    };
    let mut done = 0;
    for inline in inlines {
        add_runs(&mut builder, std::mem::replace(&mut done, inline.range.end)..inline.range.start);
        builder.push_style(&spacer_style(inline, &plain)).add_text(inline.spacer().to_string()).pop();
    }
    add_runs(&mut builder, done..source.text.len());
    if source.text.is_empty() {
        builder.add_text("\u{200b}");
    }
    builder.build()
}

/// Returns the style in which an inline's blank character is as wide and as tall as the inline, and no less
/// tall than `plain` text. Skia's own placeholders would do, but it keeps them in order from left to right
/// even in a line that reads from right to left.
fn spacer_style(inline: &Inline, plain: &TextStyle) -> TextStyle {
    let mut style = plain.clone();
    style.set_font_families(&FontFamily::Sans.families()).set_font_style(FontStyle::normal()).set_color(0);
    let (space_width, middle) = em_metrics(&style);
    let text_middle = em_metrics(plain).1 * plain.font_size();
    let [mut top, mut bottom] =
        [-0.5, 0.5].map(|side| text_middle + side * plain.height() * plain.font_size());
    if let Some(InlineFormula { typeset, font_size, .. }) = &inline.formula {
        top = top.min((-(typeset.ascent + FORMULA_PADDING) * font_size) as f32);
        bottom = bottom.max(((typeset.size.y - typeset.ascent + FORMULA_PADDING) * font_size) as f32);
    }
    let font_size = inline.width / space_width;
    style.set_font_size(font_size).set_height((bottom - top) / font_size);
    // Skia counts the shift twice when it works out the height of a line.
    style.set_baseline_shift((top.midpoint(bottom) - middle * font_size) / 2.0);
    style
}

/// Returns the width of a space in a style's font, and how far below the baseline the middle of a line is, in ems.
fn em_metrics(style: &TextStyle) -> (f32, f32) {
    const SIZE: f32 = 1000.0;
    let families: Vec<String> = style.font_families().iter().map(String::from).collect();
    let mut collection = font_collection();
    let typeface = collection.find_typefaces(&families, style.font_style()).into_iter().next();
    let mut font = typeface
        .or_else(|| collection.default_fallback())
        .map_or_else(Font::default, |typeface| Font::new(typeface, SIZE));
    font.set_hinting(FontHinting::None).set_linear_metrics(true).set_subpixel(true);
    let (_, metrics) = font.metrics();
    ((font.measure_str(" ", None).0 / SIZE).max(0.01), metrics.ascent.midpoint(metrics.descent) / SIZE)
}

fn text_style(style: Style, own: &CharStyle, paint: TextPaint) -> TextStyle {
    let ResolvedStyle { font, scale, bold, italic, underline, strikethrough, color } =
        style.resolve(own, paint);
    let weight = if bold { Weight::BOLD } else { Weight::NORMAL };
    let slant = if italic { Slant::Italic } else { Slant::Upright };
    let mut text_style = TextStyle::new();
    text_style
        .set_font_families(&font.families())
        .set_font_size((SHAPED_SIZE * scale) as f32)
        .set_color(color.argb());
    text_style.set_font_style(FontStyle::new(weight, Width::NORMAL, slant));
    let line_height = f64::from_bits(style.line_height_bits) as f32;
    text_style.set_height(line_height).set_height_override(true).set_half_leading(true);
    // Ligatures and alternates map to no character, so their text could not be searched in a PDF.
    for feature in ["liga", "calt"] {
        text_style.add_font_feature(feature, 0);
    }
    let mut decoration = TextDecoration::empty();
    // The source of a formula is shown only if it has a mistake.
    decoration.set(TextDecoration::UNDERLINE, underline || own.math);
    decoration.set(TextDecoration::LINE_THROUGH, strikethrough);
    text_style.set_decoration_type(decoration);
    text_style.set_decoration_color(if own.math { paint.error_color() } else { color }.argb());
    if own.math {
        text_style.set_decoration_style(TextDecorationStyle::Wavy);
    }
    text_style
}

fn add_text(builder: &mut ParagraphBuilder, mut text: &str, style: &TextStyle) {
    builder.push_style(style);
    while let Some((start, grapheme)) = text.grapheme_indices(true).find(|(_, grapheme)| is_emoji(grapheme)) {
        // Some text fonts have monochrome emoji, so emoji fonts are requested explicitly.
        let mut emoji_style = style.clone();
        emoji_style.set_font_families(emoji_families());
        builder.add_text(&text[..start]).push_style(&emoji_style).add_text(grapheme).pop();
        text = &text[start + grapheme.len()..];
    }
    builder.add_text(text).pop();
}

/// Returns whether a grapheme is in a pictograph block or has the emoji variation selector.
fn is_emoji(grapheme: &str) -> bool {
    grapheme.chars().any(|character| matches!(character, '\u{1f1e6}'..='\u{1faff}' | '\u{fe0f}'))
}
