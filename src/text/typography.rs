//! Font families, alignment and the other properties that style a text.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FontFamily {
    #[default]
    Sans,
    Serif,
    Mono,
}

impl FontFamily {
    /// Returns the font names in order of preference. The last is the generic name.
    pub fn families(self) -> &'static [&'static str] {
        match self {
            Self::Sans => &["Inter", "Segoe UI", "Helvetica Neue", "DejaVu Sans", "sans-serif"],
            // These are as narrow as any common serif font, so that imported text still fits.
            Self::Serif => &["Liberation Serif", "Times New Roman", "serif"],
            Self::Mono => &["DejaVu Sans Mono", "Consolas", "Menlo", "monospace"],
        }
    }
}

/// `Start` is the left, or the right in a paragraph that reads from right to left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Align {
    #[default]
    Start,
    Centre,
    End,
}

impl Align {
    /// Returns the fraction of any spare width that goes before the text.
    pub fn share(self) -> f64 {
        match self {
            Self::Start => 0.0,
            Self::Centre => 0.5,
            Self::End => 1.0,
        }
    }
}

/// The font, size, spacing and alignment of a text.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Typography {
    pub font: FontFamily,
    pub font_size: f64,
    /// The height of a line, as a multiple of the font size.
    pub line_height: f64,
    pub bold: bool,
    pub italic: bool,
    pub align: Align,
}

impl Default for Typography {
    fn default() -> Self {
        Self {
            font: FontFamily::Sans,
            font_size: 20.0,
            line_height: 1.25,
            bold: false,
            italic: false,
            align: Align::Start,
        }
    }
}
