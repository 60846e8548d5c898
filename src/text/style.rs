//! The styles that a range of characters or a paragraph can have, on top of its text's typography.

use std::hash::{Hash, Hasher};
use std::ops::{Not, Range, RangeInclusive};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Align, FontFamily};
use crate::color::Color;

/// The deepest level of a nested list, counting from 0.
pub const MAX_INDENT: u8 = 8;
const SCALES: RangeInclusive<f64> = 0.02..=50.0;

/// How some characters differ from the rest of their text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CharStyle {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bold: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub italic: Option<bool>,
    #[serde(skip_serializing_if = "Not::not")]
    pub underline: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub strikethrough: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub code: bool,
    /// The characters are a formula's source with its dollar signs, and are shown typeset.
    #[serde(skip_serializing_if = "Not::not")]
    pub math: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<Color>,
    /// The font size as a multiple of the paragraph's, so that it follows when the text is resized.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub font: Option<FontFamily>,
    /// A URL, or the id of an item.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<Arc<str>>,
}

impl CharStyle {
    pub const PLAIN: &Self = &Self {
        bold: None,
        italic: None,
        underline: false,
        strikethrough: false,
        code: false,
        math: false,
        color: None,
        scale: None,
        font: None,
        link: None,
    };

    /// Returns the multiple of the font size that it is shown at.
    pub fn size_factor(&self) -> f64 {
        self.scale.unwrap_or(1.0).clamp(*SCALES.start(), *SCALES.end())
    }
}

impl Hash for CharStyle {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self { bold, italic, underline, strikethrough, code, math, color, scale, font, link } = self;
        (bold, italic, underline, strikethrough, code, math, color, scale.map(f64::to_bits), font, link)
            .hash(state);
    }
}

/// A range of bytes that has a style.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Span {
    pub range: Range<usize>,
    pub style: CharStyle,
}

/// Divides `range` into runs of one style each. The `spans` are in order, and do not overlap.
pub fn runs(spans: &[Span], range: Range<usize>) -> impl Iterator<Item = (Range<usize>, &CharStyle)> {
    let mut rest = &spans[spans.partition_point(|span| span.range.end <= range.start)..];
    let mut start = range.start;
    std::iter::from_fn(move || {
        let (end, style) = match rest {
            _ if start >= range.end => return None,
            [span, after @ ..] if span.range.start <= start => {
                rest = after;
                (span.range.end, &span.style)
            }
            [span, ..] => (span.range.start, CharStyle::PLAIN),
            [] => (range.end, CharStyle::PLAIN),
        };
        let end = end.min(range.end);
        Some((std::mem::replace(&mut start, end)..end, style))
    })
}

/// Returns the parts of `spans` that are in `range`, measured from its start.
pub fn spans_within(spans: &[Span], range: Range<usize>) -> Vec<Span> {
    let start = range.start;
    runs(spans, range)
        .filter(|(_, style)| *style != CharStyle::PLAIN)
        .map(|(run, style)| Span { range: run.start - start..run.end - start, style: style.clone() })
        .collect()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ParagraphKind {
    #[default]
    Body,
    Heading1,
    Heading2,
    Heading3,
    Bullet,
    Numbered,
    /// A line of a code block.
    Code,
}

impl ParagraphKind {
    pub const HEADINGS: [Self; 3] = [Self::Heading1, Self::Heading2, Self::Heading3];

    /// Returns the kind for a heading of this level, from 1. Deeper levels look like the third.
    pub fn heading(level: usize) -> Self {
        Self::HEADINGS[level.clamp(1, Self::HEADINGS.len()) - 1]
    }

    pub fn heading_level(self) -> Option<usize> {
        Self::HEADINGS.iter().position(|heading| *heading == self).map(|index| index + 1)
    }

    pub fn is_list(self) -> bool {
        matches!(self, Self::Bullet | Self::Numbered)
    }

    /// Returns its font size, as a multiple of the text's.
    pub fn size_factor(self) -> f64 {
        match self {
            Self::Heading1 => 1.7,
            Self::Heading2 => 1.35,
            Self::Heading3 => 1.1,
            Self::Code => 0.85,
            Self::Body | Self::Bullet | Self::Numbered => 1.0,
        }
    }
}

/// The style of the text between two line breaks.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct ParagraphStyle {
    #[serde(rename = "style", skip_serializing_if = "is_default")]
    pub kind: ParagraphKind,
    /// The level of a list's item, from 0.
    #[serde(skip_serializing_if = "is_default")]
    pub indent: u8,
    /// The number of a list's item, if it does not follow from the item before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub align: Option<Align>,
    /// The language that a code block is highlighted as.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<Arc<str>>,
}

impl ParagraphStyle {
    pub const PLAIN: &Self =
        &Self { kind: ParagraphKind::Body, indent: 0, number: None, align: None, language: None };

    pub fn of(kind: ParagraphKind) -> Self {
        Self { kind, ..Self::default() }
    }

    /// Returns the style of a line of code. The language is unknown if its name is empty.
    pub fn code(language: &str) -> Self {
        Self { language: (!language.is_empty()).then(|| language.into()), ..Self::of(ParagraphKind::Code) }
    }

    pub fn is_code(&self) -> bool {
        self.kind == ParagraphKind::Code
    }

    /// Returns whether this and the `next` paragraph are lines of one code block.
    pub fn shares_code_block(&self, next: &Self) -> bool {
        self.is_code() && next.is_code() && self.language == next.language
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
