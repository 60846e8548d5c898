use skia_safe::BlendMode;

use crate::board::{Color, Style};
use crate::ink::Nib;
use crate::settings::Paper;

/// How strongly a fully opaque highlighter tints.
const HIGHLIGHT_ON_LIGHT: f32 = 0.5;
const HIGHLIGHT_ON_DARK: f32 = 0.4;

/// All that decides a tile's pixels besides the items and the view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub dark: bool,
    /// With none, the ink is drawn on nothing and the rest is transparent.
    pub paper: Option<Paper>,
    /// Device pixels to a logical one.
    pub scale: f64,
}

impl Look {
    pub fn paper_color(self) -> Color {
        Color::rgb(if self.dark { 0x1b1b1f } else { 0xffffff })
    }

    /// The colour as shown. On dark paper, dark ink is lightened, the more the darker it is, with its
    /// hue kept; the board itself is not touched.
    pub fn adapt(self, color: Color) -> Color {
        let [red, green, blue, alpha] = color.0;
        let luma = 0.299 * f32::from(red) + 0.587 * f32::from(green) + 0.114 * f32::from(blue);
        let lift = if self.dark { (236.0 * (1.0 - luma / 150.0).max(0.0).powi(2)) as u8 } else { 0 };
        Color([red.saturating_add(lift), green.saturating_add(lift), blue.saturating_add(lift), alpha])
    }

    /// A highlighter multiplies on light paper and screens on dark, so it never hides ink on either.
    pub fn ink(self, style: Style) -> (Color, BlendMode) {
        let color = self.adapt(style.color);
        if style.nib != Nib::Highlighter {
            return (color, BlendMode::SrcOver);
        }
        let strength = if self.dark { HIGHLIGHT_ON_DARK } else { HIGHLIGHT_ON_LIGHT };
        let tint = color.with_alpha((f32::from(color.alpha()) * strength).round() as u8);
        (tint, if self.dark { BlendMode::Screen } else { BlendMode::Multiply })
    }
}

pub fn skia_color(color: Color) -> skia_safe::Color {
    let [red, green, blue, alpha] = color.0;
    skia_safe::Color::from_argb(alpha, red, green, blue)
}
