use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::board::{Color, Restyle};
use crate::geometry::Rect;
use crate::text::{Align, Block, MOST_BYTES, Typography};

/// The text of a label, a note or a text item.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Words {
    pub text: String,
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
    /// From top to bottom.
    pub is_centred: bool,
}

impl Default for Words {
    fn default() -> Self {
        Self { text: String::new(), text_color: Color::BLACK, typography: Typography::default() }
    }
}

impl Words {
    /// Empty and centred.
    pub fn label() -> Self {
        Self { typography: Typography { align: Align::Centre, ..Typography::default() }, ..Self::default() }
    }

    pub fn measure(&self, wrap: Option<f64>) -> DVec2 {
        if self.is_sound() { Block::lay_out(&self.text, self.typography, wrap, 0).size } else { DVec2::ONE }
    }

    pub fn is_sound(&self) -> bool {
        let Typography { font_size, line_height, .. } = self.typography;
        self.text.len() <= MOST_BYTES
            && (1e-9..1e9).contains(&font_size)
            && (0.1..=10.0).contains(&line_height)
    }

    pub fn styles(&self) -> [Restyle; 7] {
        let Typography { font, font_size, bold, italic, align, .. } = self.typography;
        [
            Restyle::Color(self.text_color.opaque()),
            Restyle::Opacity(self.text_color.alpha()),
            Restyle::FontSize(font_size),
            Restyle::Font(font),
            Restyle::Bold(bold),
            Restyle::Italic(italic),
            Restyle::Align(align),
        ]
    }

    pub fn restyle(&mut self, to: Restyle) {
        match to {
            Restyle::Color(color) => self.text_color = color.with_alpha(self.text_color.alpha()),
            Restyle::Opacity(alpha) => self.text_color = self.text_color.with_alpha(alpha),
            Restyle::FontSize(size) => self.typography.font_size = size,
            Restyle::Font(font) => self.typography.font = font,
            Restyle::Bold(bold) => self.typography.bold = bold,
            Restyle::Italic(italic) => self.typography.italic = italic,
            Restyle::Align(align) => self.typography.align = align,
            _ => {}
        }
    }
}
