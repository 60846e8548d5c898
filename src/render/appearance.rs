//! The theme and paper, and how they change the colours of items.

use skia_safe::BlendMode;

use super::theme::Theme;
use crate::ink::Nib;
use crate::model::{BackgroundColor, Color, Paint, StrokeStyle};
use crate::settings::Paper;
use crate::text::TextPaint;

/// The opacity at which a fully opaque highlighter is drawn.
const HIGHLIGHT_ON_LIGHT: f32 = 0.5;
const HIGHLIGHT_ON_DARK: f32 = 0.4;
/// A label that has less contrast than this with its fill is shown in black or white.
const MIN_LABEL_CONTRAST: f32 = 2.5;
/// A label in the default colour, which nobody chose for its fill, needs the contrast that WCAG asks of text.
const MIN_DEFAULT_LABEL_CONTRAST: f32 = 4.5;
/// Paper with less luma than this counts as dark.
const DARK_PAPER_LUMA: f32 = 80.0;

/// Everything that determines a tile's pixels, apart from the items and the view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Appearance {
    pub dark: bool,
    /// The interface has stronger colours and edges.
    pub high_contrast: bool,
    /// Light pages are shown dark.
    pub dark_pages: bool,
    /// The paper's pattern. With `None`, items are drawn on a transparent background.
    pub paper: Option<Paper>,
    /// The colour of the paper, if the board or a page has its own.
    pub background: Option<Color>,
    /// The number of device pixels per logical pixel.
    pub scale: f64,
    /// Lines are drawn at least this many pixels wide, if their item is large enough to keep its shape.
    pub min_line_width: f64,
}

impl Appearance {
    /// Plain white paper, which exports use.
    pub const PRINT: Self = Self {
        dark: false,
        high_contrast: false,
        dark_pages: false,
        paper: Some(Paper::Plain),
        background: None,
        scale: 1.0,
        min_line_width: 0.0,
    };

    /// Returns the appearance for an item that lies on `background`, or this appearance for `None`.
    pub fn on(self, background: Option<Color>) -> Self {
        Self { background: background.or(self.background), ..self }
    }

    /// Returns the appearance for an item that lies on another, which may be a page that is shown dark.
    pub fn over(self, background: Option<&BackgroundColor>) -> Self {
        self.on(background
            .map(|background| if self.dark_pages { background.with_dark_pages() } else { background.color }))
    }

    /// Returns the least width for the lines of an item that is `extent` pixels across.
    pub fn min_width_for(self, extent: f64) -> f64 {
        self.min_line_width.min(f64::max(0.5, extent / 6.0))
    }

    pub fn theme(self) -> Theme {
        Theme::new(self.dark, self.high_contrast)
    }

    /// Returns the dark theme for the light one and the reverse, which tooltips are drawn in.
    pub fn inverse_theme(self) -> Theme {
        Theme::new(!self.dark, self.high_contrast)
    }

    pub fn paper_color(self) -> Color {
        self.background.unwrap_or(Color::rgb(if self.dark { 0x1b1b1f } else { 0xffffff })).opaque()
    }

    pub fn paper_is_dark(self) -> bool {
        self.background.map_or(self.dark, |background| background.luma() < DARK_PAPER_LUMA)
    }

    /// Returns the colour that a figure's paint has in this theme.
    pub fn color_of(self, paint: Paint) -> Color {
        match paint {
            Paint::Ink(color) => self.adapt(color),
            Paint::Fill(color) => self.adapt_fill(color),
            Paint::Fixed(color) => color,
        }
    }

    /// Returns how to paint text of this `color`, given the `background` that its figure paints behind it.
    pub fn text_paint(self, color: Color, background: Option<Paint>) -> TextPaint {
        let background = background.map(|paint| self.color_of(paint)).filter(|color| color.alpha() > 127);
        let paint = TextPaint { color, is_on_dark: self.on(background).paper_is_dark() };
        let min_contrast =
            if color == Color::BLACK { MIN_DEFAULT_LABEL_CONTRAST } else { MIN_LABEL_CONTRAST };
        match background {
            Some(fill) if paint.shown().contrast_with(fill) < min_contrast => {
                let is_on_dark = Color::WHITE.contrast_with(fill) > Color::BLACK.contrast_with(fill);
                TextPaint { color: Color::BLACK.with_alpha(color.alpha()), is_on_dark }
            }
            _ => paint,
        }
    }

    /// Returns the displayed colour of a fill.
    fn adapt_fill(self, color: Color) -> Color {
        if self.dark && self.background.is_none() { color.dimmed() } else { color }
    }

    /// Returns the displayed colour of ink. The stored colour does not change.
    pub fn adapt(self, color: Color) -> Color {
        if self.paper_is_dark() { color.lightened() } else { color }
    }

    /// Returns a stroke's displayed colour and blend mode. A highlighter multiplies on light paper and
    /// screens on dark paper, so that it never hides ink.
    pub fn ink(self, style: StrokeStyle) -> (Color, BlendMode) {
        let color = self.adapt(style.color);
        if style.nib != Nib::Highlighter {
            return (color, BlendMode::SrcOver);
        }
        let strength = if self.paper_is_dark() { HIGHLIGHT_ON_DARK } else { HIGHLIGHT_ON_LIGHT };
        let tint = color.with_alpha((f32::from(color.alpha()) * strength).round() as u8);
        (tint, if self.paper_is_dark() { BlendMode::Screen } else { BlendMode::Multiply })
    }
}

pub fn skia_color(color: Color) -> skia_safe::Color {
    color.argb().into()
}
