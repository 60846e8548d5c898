use skia_safe::BlendMode;

use crate::ink::Nib;
use crate::model::{Color, Paint, StrokeStyle, TextContent};
use crate::settings::Paper;

/// How strongly a fully opaque highlighter tints.
const HIGHLIGHT_ON_LIGHT: f32 = 0.5;
const HIGHLIGHT_ON_DARK: f32 = 0.4;
/// Paper with less luma than this counts as dark.
const DARK_PAPER: f32 = 80.0;

/// All that decides a tile's pixels besides the items and the view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Appearance {
    pub dark: bool,
    /// With none, the ink is drawn on nothing and the rest is transparent.
    pub paper: Option<Paper>,
    /// The colour of the paper, where the board or a page has its own.
    pub ground: Option<Color>,
    /// Device pixels to a logical one.
    pub scale: f64,
}

impl Appearance {
    /// White and plain, as pictures and documents are made.
    pub const PRINT: Self = Self { dark: false, paper: Some(Paper::Plain), ground: None, scale: 1.0 };

    /// For what lies on `ground`, if it lies on anything.
    pub fn on(self, ground: Option<Color>) -> Self {
        Self { ground: ground.or(self.ground), ..self }
    }

    pub fn paper_color(self) -> Color {
        self.ground.unwrap_or(Color::rgb(if self.dark { 0x1b1b1f } else { 0xffffff })).opaque()
    }

    pub fn paper_is_dark(self) -> bool {
        self.ground.map_or(self.dark, |ground| ground.luma() < DARK_PAPER)
    }

    /// Returns the colour that a figure's paint has in this theme.
    pub fn color_of(self, paint: Paint) -> Color {
        match paint {
            Paint::Ink(color) => self.adapt(color),
            Paint::Fill(color) => self.adapt_fill(color),
            Paint::Fixed(color) => color,
        }
    }

    /// Returns the colour of text, adapted to the `background` that its figure paints behind it.
    pub fn text_color(self, content: &TextContent, background: Option<Paint>) -> Color {
        let background = background.map(|paint| self.color_of(paint)).filter(|color| color.alpha() > 127);
        self.on(background).adapt(content.text_color)
    }

    /// A fill as shown. The dark theme dims pale ones, so that the ink which it lightens shows on them.
    fn adapt_fill(self, color: Color) -> Color {
        let kept = if self.dark && self.ground.is_none() { (70.0 / color.luma()).min(1.0) } else { 1.0 };
        let [red, green, blue, _] = color.0.map(|channel| (f32::from(channel) * kept) as u8);
        Color([red, green, blue, color.alpha()])
    }

    /// The colour as shown. On dark paper, dark ink is lightened, the more the darker it is, with its
    /// hue kept; the board itself is not touched.
    pub fn adapt(self, color: Color) -> Color {
        let [red, green, blue, alpha] = color.0;

        let lift = if self.paper_is_dark() {
            (236.0 * (1.0 - color.luma() / 150.0).max(0.0).powi(2)) as u8
        } else {
            0
        };
        Color([red.saturating_add(lift), green.saturating_add(lift), blue.saturating_add(lift), alpha])
    }

    /// A highlighter multiplies on light paper and screens on dark, so it never hides ink on either.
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
