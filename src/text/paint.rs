//! The colours that text and formulas are painted in.

use crate::color::Color;

/// A text's colour as it is stored, and the kind of background that it has to stay readable on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextPaint {
    pub color: Color,
    pub is_on_dark: bool,
}

impl Default for TextPaint {
    fn default() -> Self {
        Self { color: Color::BLACK, is_on_dark: false }
    }
}

impl TextPaint {
    /// Returns the text's colour as it is shown.
    pub fn shown(self) -> Color {
        if self.is_on_dark { self.color.lightened() } else { self.color }
    }

    /// Returns the paint for a part that has its `own` colour, if it has one. The text's opacity applies to it.
    pub fn with_color(self, own: Option<Color>) -> Self {
        let opacity = f64::from(self.color.alpha()) / 255.0;
        Self { color: own.map_or(self.color, |own| own.faded(opacity)), ..self }
    }

    /// Returns whichever of two colours suits the background.
    pub(super) fn pick(self, [on_light, on_dark]: [u32; 2]) -> Color {
        Color::rgb(if self.is_on_dark { on_dark } else { on_light })
    }

    /// Returns the colour of a formula that has a mistake.
    pub(super) fn error_color(self) -> Color {
        self.pick([0xc92a2a, 0xffa8a0])
    }
}

pub(super) fn solid(color: Color) -> skia_safe::Paint {
    let mut paint = skia_safe::Paint::default();
    paint.set_anti_alias(true).set_color(color.argb());
    paint
}
