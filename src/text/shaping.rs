//! Shapes and measures one paragraph, with caches that let an edit reshape only what it changed.

use std::cell::RefCell;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use skia_safe::FontStyle;
use skia_safe::font_style::{Slant, Weight, Width};
use skia_safe::textlayout::{
    Paragraph, ParagraphBuilder, ParagraphStyle, TextAlign, TextDirection, TextStyle,
};
use unicode_segmentation::UnicodeSegmentation;
use xxhash_rust::xxh3::xxh3_128;

use super::fonts::{emoji_families, font_collection};
use super::{Align, FontFamily, Typography};

/// All text is shaped at this size, and every width and height in this file is in its pixels.
pub const SHAPED_SIZE: f64 = 64.0;
pub const UNLIMITED_WIDTH: f32 = 1e7;
/// Each thread clears its shaped paragraphs when their text, plus this overhead for each, exceeds the limit.
const ENTRY_BYTES: usize = 40;
const MAX_SHAPED_BYTES: usize = 40_000;
/// The measurements are cleared when there are this many.
const MAX_MEASURED: usize = 30_000;

/// All that decides a paragraph's glyphs and lines, apart from its text and its width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Style {
    font: FontFamily,
    line_height_bits: u64,
    bold: bool,
    italic: bool,
    pub align: Align,
    pub is_rtl: bool,
}

impl Style {
    /// Returns the style of `paragraph`, which reads in the direction of its first letter.
    pub fn of(paragraph: &str, typography: Typography) -> Self {
        let Typography { font, line_height, bold, italic, align, .. } = typography;
        let is_rtl = unicode_bidi::get_base_direction(paragraph) == unicode_bidi::Direction::Rtl;
        Self { font, line_height_bits: line_height.to_bits(), bold, italic, align, is_rtl }
    }
}

#[derive(Debug)]
pub struct Measurements {
    pub height: f32,
    /// The width that the text has on one line.
    pub natural_width: f32,
    pub longest_word: f32,
    /// The offset at which each line after the first begins.
    pub line_starts: Box<[usize]>,
}

/// A text's hash and style, with its colour or its width.
type Key = (u128, Style, u32);

#[derive(Default)]
struct ShapedCache {
    /// Each paragraph, with the width that it was last laid out in.
    paragraphs: FxHashMap<Key, (Paragraph, f32)>,
    bytes: usize,
}

// Skia's paragraphs cannot cross threads, and take some hundred bytes a letter.
thread_local!(static SHAPED: RefCell<ShapedCache> = RefCell::default());

/// Every thread shares these, so a worker shapes only the paragraphs that it paints.
static MEASURED: LazyLock<Mutex<FxHashMap<Key, Arc<Measurements>>>> = LazyLock::new(Mutex::default);

/// Calls `use_paragraph` with `text` laid out in `width`.
pub fn with_paragraph<T>(
    text: &str,
    style: Style,
    width: f32,
    argb: u32,
    use_paragraph: impl FnOnce(&Paragraph) -> T,
) -> T {
    SHAPED.with_borrow_mut(|cache| {
        if cache.bytes > MAX_SHAPED_BYTES + text.len() {
            *cache = ShapedCache::default();
        }
        let (paragraph, old_width) =
            cache.paragraphs.entry((xxh3_128(text.as_bytes()), style, argb)).or_insert_with(|| {
                cache.bytes += text.len() + ENTRY_BYTES;
                (shape(text, style, argb), f32::NAN)
            });
        if std::mem::replace(old_width, width) != width {
            paragraph.layout(width);
        }
        use_paragraph(paragraph)
    })
}

/// Measures `text` in `width`. If that means shaping it, `argb` is the colour that it may be painted in next.
pub fn measure(text: &str, style: Style, width: f32, argb: u32) -> Arc<Measurements> {
    let key = (xxh3_128(text.as_bytes()), style, width.to_bits());
    let lock = || MEASURED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = lock().get(&key) {
        return known.clone();
    }
    let measurements = Arc::new(with_paragraph(text, style, width, argb, |paragraph| Measurements {
        height: paragraph.height(),
        natural_width: paragraph.max_intrinsic_width(),
        longest_word: paragraph.min_intrinsic_width(),
        line_starts: (1..paragraph.line_number())
            .map(|line| paragraph.get_actual_text_range(line, true).start)
            .collect(),
    }));
    let mut measured = lock();
    if measured.len() == MAX_MEASURED {
        measured.clear();
    }
    measured.insert(key, measurements.clone());
    measurements
}

fn shape(text: &str, style: Style, argb: u32) -> Paragraph {
    let weight = if style.bold { Weight::BOLD } else { Weight::NORMAL };
    let slant = if style.italic { Slant::Italic } else { Slant::Upright };
    let mut text_style = TextStyle::new();
    text_style.set_font_families(style.font.families()).set_font_size(SHAPED_SIZE as f32).set_color(argb);
    text_style.set_font_style(FontStyle::new(weight, Width::NORMAL, slant));
    let line_height = f64::from_bits(style.line_height_bits) as f32;
    text_style.set_height(line_height).set_height_override(true).set_half_leading(true);
    // Ligatures and alternates map to no character, so their text could not be searched in a PDF.
    for feature in ["liga", "calt"] {
        text_style.add_font_feature(feature, 0);
    }

    let mut paragraph_style = ParagraphStyle::new();
    paragraph_style
        .set_text_style(&text_style)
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
    let mut rest = if text.is_empty() { "\u{200b}" } else { text };
    while let Some((start, grapheme)) = rest.grapheme_indices(true).find(|(_, grapheme)| is_emoji(grapheme)) {
        // Some text fonts have monochrome emoji, so emoji fonts are requested explicitly.
        let mut emoji_style = text_style.clone();
        emoji_style.set_font_families(emoji_families());
        builder.add_text(&rest[..start]).push_style(&emoji_style).add_text(grapheme).pop();
        rest = &rest[start + grapheme.len()..];
    }
    builder.add_text(rest).build()
}

/// Returns whether a grapheme is in a pictograph block or has the emoji variation selector.
fn is_emoji(grapheme: &str) -> bool {
    grapheme.chars().any(|character| matches!(character, '\u{1f1e6}'..='\u{1faff}' | '\u{fe0f}'))
}
