//! The text that a figure holds.

use std::ops::Range;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::geometry::Rect;
use crate::model::{Color, StyleProperty};
use crate::text::{Align, Block, MAX_BYTES, RichText, TextPaint, Typography};

/// The font sizes that can be drawn, in board units.
pub const VALID_FONT_SIZES: Range<f64> = 1e-9..1e9;

/// The text of a label, a note or a text item.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TextContent {
    #[serde(flatten)]
    pub text: RichText,
    pub text_color: Color,
    #[serde(flatten)]
    pub typography: Typography,
}

/// Where a figure's text goes. Text that would not fit is set smaller, so a board looks whole with
/// whatever fonts a machine has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextArea {
    pub rect: Rect,
    pub wraps: bool,
    /// Whether the text is centred vertically.
    pub is_centred: bool,
}

impl Default for TextContent {
    fn default() -> Self {
        Self { text: RichText::default(), text_color: Color::BLACK, typography: Typography::default() }
    }
}

impl TextContent {
    /// Returns empty, centred text.
    pub fn label() -> Self {
        Self { typography: Typography { align: Align::Centre, ..Typography::default() }, ..Self::default() }
    }

    /// Returns the size of the text when its lines break at the width `wrap`.
    pub fn measure(&self, wrap: Option<f64>) -> DVec2 {
        if self.is_valid() {
            Block::lay_out(&self.text, self.typography, wrap, TextPaint::default()).size
        } else {
            DVec2::ONE
        }
    }

    pub fn is_valid(&self) -> bool {
        let Typography { font_size, line_height, .. } = self.typography;
        self.text.len() <= MAX_BYTES
            && VALID_FONT_SIZES.contains(&font_size)
            && (0.1..=10.0).contains(&line_height)
    }

    pub fn styles(&self) -> [StyleProperty; 7] {
        let Typography { font, font_size, bold, italic, align, .. } = self.typography;
        [
            StyleProperty::Color(self.text_color.opaque()),
            StyleProperty::Opacity(self.text_color.alpha()),
            StyleProperty::FontSize(font_size),
            StyleProperty::Font(font),
            StyleProperty::Bold(bold),
            StyleProperty::Italic(italic),
            StyleProperty::Align(align),
        ]
    }

    /// Sets a property for all of the text, in place of any value that a part of it has. Parts keep their
    /// sizes relative to the whole.
    pub fn set_style(&mut self, property: StyleProperty) {
        if !self.text.is_plain() {
            self.clear_overrides(property);
        }
        match property {
            StyleProperty::Color(color) | StyleProperty::TextColor(color) => {
                self.text_color = color.with_alpha(self.text_color.alpha())
            }
            StyleProperty::Opacity(alpha) => self.text_color = self.text_color.with_alpha(alpha),
            StyleProperty::FontSize(size) => self.typography.font_size = size,
            StyleProperty::Font(font) => self.typography.font = font,
            StyleProperty::Bold(bold) => self.typography.bold = bold,
            StyleProperty::Italic(italic) => self.typography.italic = italic,
            StyleProperty::Align(align) => self.typography.align = align,
            _ => {}
        }
    }

    fn clear_overrides(&mut self, property: StyleProperty) {
        match property {
            StyleProperty::Color(_) | StyleProperty::TextColor(_) => {
                self.text.restyle_all(|style| style.color = None)
            }
            StyleProperty::Font(_) => self.text.restyle_all(|style| style.font = None),
            StyleProperty::Bold(_) => self.text.restyle_all(|style| style.bold = None),
            StyleProperty::Italic(_) => self.text.restyle_all(|style| style.italic = None),
            StyleProperty::Align(_) => self.text.restyle_all_paragraphs(|style| style.align = None),
            _ => {}
        }
    }
}
