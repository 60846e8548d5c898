//! The properties that style a whole text.

use serde::{Deserialize, Serialize};

use super::FontFamily;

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
