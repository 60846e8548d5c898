//! Colours.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How much red, green and blue each add to brightness.
const LUMA_WEIGHTS: [f32; 3] = [0.299, 0.587, 0.114];

/// Red, green, blue and opacity in sRGB, not premultiplied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Color(pub [u8; 4]);

impl Color {
    pub const BLACK: Self = Self::rgb(0x000000);
    pub const WHITE: Self = Self::rgb(0xffffff);

    pub const fn rgb(hex: u32) -> Self {
        Self((hex << 8 | 0xff).to_be_bytes())
    }

    pub fn alpha(self) -> u8 {
        self.0[3]
    }

    pub fn with_alpha(self, alpha: u8) -> Self {
        let [red, green, blue, _] = self.0;
        Self([red, green, blue, alpha])
    }

    pub fn argb(self) -> u32 {
        u32::from_be_bytes(self.0).rotate_right(8)
    }

    /// Returns its brightness, from 0 to 255.
    pub fn luma(self) -> f32 {
        let [red, green, blue, _] = self.0.map(f32::from);
        LUMA_WEIGHTS[0] * red + LUMA_WEIGHTS[1] * green + LUMA_WEIGHTS[2] * blue
    }

    /// Returns the contrast between two colours as WCAG measures it, from 1 to 21.
    pub fn contrast_with(self, other: Self) -> f32 {
        let [a, b] = [self, other].map(|Self([red, green, blue, _])| {
            let [red, green, blue, _] =
                csscolorparser::Color::from_rgba8(red, green, blue, u8::MAX).to_linear_rgba();
            0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05
        });
        a.max(b) / a.min(b)
    }

    /// Multiplies its opacity by `factor`.
    pub fn faded(self, factor: f64) -> Self {
        self.with_alpha((f64::from(self.alpha()) * factor).round() as u8)
    }

    /// Returns the colour that ink has on a dark background. Darker ink is lightened more, and keeps its hue.
    pub fn lightened(self) -> Self {
        let [red, green, blue, alpha] = self.0;
        let boost = (236.0 * (1.0 - self.luma() / 150.0).max(0.0).powi(2)) as u8;
        Self([red.saturating_add(boost), green.saturating_add(boost), blue.saturating_add(boost), alpha])
    }

    /// Returns the colour that a fill has on a dark background, so that lightened ink shows on it.
    pub fn dimmed(self) -> Self {
        let brightness = (70.0 / self.luma()).min(1.0);
        let [red, green, blue, _] = self.0.map(|channel| (f32::from(channel) * brightness) as u8);
        Self([red, green, blue, self.alpha()])
    }

    /// Returns the colour that it has on a page that is shown dark.
    pub fn darkened(self) -> Self {
        let channels = self.0.map(|channel| f32::from(channel) / 255.0);
        let matrix = Self::darkening_matrix();
        Self(std::array::from_fn(|row| {
            let weights = &matrix[5 * row..5 * (row + 1)];
            let sum: f32 =
                weights.iter().zip(channels.iter().chain(&[1.0])).map(|(weight, value)| weight * value).sum();
            (sum * 255.0).round() as u8
        }))
    }

    /// Returns the colour matrix, row by row, that swaps light for dark and keeps hues. White becomes a dark
    /// grey that still stands out from the board.
    pub fn darkening_matrix() -> [f32; 20] {
        const FROM_WHITE: f32 = 0.15;
        const FROM_BLACK: f32 = 0.9;
        let contrast = FROM_BLACK - FROM_WHITE;
        std::array::from_fn(|index| match (index / 5, index % 5) {
            (3, 3) => 1.0,
            (3, _) | (_, 3) => 0.0,
            (_, 4) => FROM_BLACK,
            (row, column) => contrast * (f32::from(row == column) - 2.0 * LUMA_WEIGHTS[column]),
        })
    }

    pub fn opaque(self) -> Self {
        self.with_alpha(0xff)
    }
}

impl fmt::Display for Color {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match u32::from_be_bytes(self.0) {
            rgba if self.alpha() == 0xff => write!(out, "#{:06x}", rgba >> 8),
            rgba => write!(out, "#{rgba:08x}"),
        }
    }
}

impl From<Color> for String {
    fn from(color: Color) -> Self {
        color.to_string()
    }
}

/// Reads any CSS colour.
impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let color = csscolorparser::parse(&text).map_err(|_| format!("\"{text:.40}\" is not a colour"))?;
        Ok(Self(color.to_rgba8()))
    }
}
