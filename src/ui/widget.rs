//! The widgets, as plain values. A panel is painted again only when they change.

use glam::DVec2;
use lucide_icons::Icon;

use super::Action;
use super::field::Field;
use super::slide::Slide;
use crate::geometry::Rect;
use crate::model::{Color, Item, StrokeStyle};
use crate::render::Picture;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    Plain,
    Muted,
    Trouble,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub text: String,
    pub size: u8,
    pub bold: bool,
    pub tone: Tone,
    /// From 0, for the left, to 1.
    pub align: f32,
    pub lines: usize,
}

impl Label {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), size: 13, bold: false, tone: Tone::Plain, align: 0.0, lines: 1 }
    }

    pub fn muted(text: impl Into<String>) -> Self {
        Self { tone: Tone::Muted, ..Self::new(text) }
    }

    pub fn caption(text: impl Into<String>) -> Self {
        Self { size: 12, ..Self::muted(text) }
    }

    pub fn aligned(self, align: f32) -> Self {
        Self { align, ..self }
    }

    pub fn wrapped(self) -> Self {
        Self { lines: 6, ..self }
    }
}

/// A character of the icon font.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glyph(pub char);

impl From<Icon> for Glyph {
    fn from(icon: Icon) -> Self {
        Self(icon.unicode())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Face {
    Icon(Glyph, Tone),
    Label(Label),
    Button {
        text: String,
        primary: bool,
    },
    /// A line of a menu or list.
    Row {
        icon: Option<Glyph>,
        text: String,
        detail: String,
    },
    Swatch(Color),
    /// The colour of a fill or a note.
    Paper(Color),
    /// An item drawn round the origin, to show a style.
    Sample(Box<Item>),
    Picture(Picture),
    /// A sample of a pen's line.
    Pen(StrokeStyle),
    Switch(bool),
    Slider(f64),
    /// Hue, saturation and value, each from 0 to 1.
    Hues([f64; 3]),
    Shades([f64; 3]),
    Field {
        field: Field,
        hint: &'static str,
    },
    Divider,
    /// How far round it has turned, from 0 to 1.
    Spinner(f64),
    Graph(Vec<f32>),
    /// Rectangles within the widget: where the picture goes, and the view.
    Map {
        picture: Picture,
        place: Rect,
        view: Rect,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Trigger {
    None,
    Press(Action),
    /// The second is for a long press or a right click.
    PressOrHold(Action, Action),
    Slide(Slide),
}

#[derive(Clone, Debug)]
pub struct Widget {
    /// From the panel's top left.
    pub rect: Rect,
    pub face: Face,
    pub trigger: Trigger,
    pub tip: String,
    pub chosen: bool,
    pub disabled: bool,
    /// Under the pointer, or where the keyboard is.
    pub hot: bool,
}

impl Widget {
    pub fn new(face: Face) -> Self {
        Self {
            rect: Rect::EMPTY,
            face,
            trigger: Trigger::None,
            tip: String::new(),
            chosen: false,
            disabled: false,
            hot: false,
        }
    }

    pub fn icon(icon: Icon) -> Self {
        Self::new(Face::Icon(icon.into(), Tone::Plain))
    }

    pub fn button(text: impl Into<String>, primary: bool) -> Self {
        Self::new(Face::Button { text: text.into(), primary })
    }

    pub fn row(icon: Option<Icon>, text: impl Into<String>, detail: impl Into<String>) -> Self {
        Self::new(Face::Row { icon: icon.map(Glyph::from), text: text.into(), detail: detail.into() })
    }

    pub fn does(self, action: impl Into<Action>) -> Self {
        Self { trigger: Trigger::Press(action.into()), ..self }
    }

    pub fn slides(self, slide: Slide) -> Self {
        Self { trigger: Trigger::Slide(slide), ..self }
    }

    pub fn tip(self, tip: impl Into<String>) -> Self {
        Self { tip: tip.into(), ..self }
    }

    pub fn chosen(self, chosen: bool) -> Self {
        Self { chosen, ..self }
    }

    pub fn enabled(self, enabled: bool) -> Self {
        Self { disabled: !enabled, ..self }
    }

    pub fn responds(&self) -> bool {
        self.trigger != Trigger::None && !self.disabled
    }
}

impl From<Label> for Widget {
    fn from(label: Label) -> Self {
        Self::new(Face::Label(label))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Surface {
    Card,
    Trouble,
    /// Dark on light paper and light on dark, for tooltips and toasts.
    Inverse,
    Bare,
}

/// All that decides a panel's pixels.
#[derive(Clone, Debug)]
pub struct Sheet {
    pub size: DVec2,
    pub surface: Surface,
    pub widgets: Vec<Widget>,
    /// Widgets that begin below this stay below it, and scroll if the panel is too short for them.
    pub header: f64,
    pub content_height: f64,
    pub scroll: f64,
}

impl Sheet {
    /// Whether painting either gives the same pixels. What a widget does and says is not painted.
    pub fn looks_like(&self, other: &Self) -> bool {
        fn painted(widget: &Widget) -> impl PartialEq {
            (widget.rect, &widget.face, widget.chosen, widget.disabled, widget.hot)
        }
        let frame =
            |sheet: &Self| (sheet.size, sheet.surface, sheet.header, sheet.content_height, sheet.scroll);
        frame(self) == frame(other) && self.widgets.iter().map(painted).eq(other.widgets.iter().map(painted))
    }

    pub fn scroll_limit(&self) -> f64 {
        (self.content_height - self.size.y).max(0.0)
    }

    /// Where a widget is once scrolled, and the part of the panel that it may show in.
    pub fn placed(&self, widget: &Widget) -> (Rect, Rect) {
        let whole = Rect::at(DVec2::ZERO, self.size);
        if widget.rect.min.y < self.header {
            return (widget.rect, whole);
        }
        (widget.rect.translated(DVec2::NEG_Y * self.scroll), Rect { min: DVec2::Y * self.header, ..whole })
    }
}

#[derive(Clone, Debug)]
pub struct Panel {
    pub name: &'static str,
    /// Of its top left, in the window.
    pub position: DVec2,
    pub sheet: Sheet,
    pub opacity: f64,
    /// Presses go through it to whatever is beneath.
    pub passive: bool,
}

impl Panel {
    pub fn rect(&self) -> Rect {
        Rect::at(self.position, self.sheet.size)
    }

    /// In the window.
    pub fn rect_of(&self, widget: usize) -> Rect {
        self.sheet.placed(&self.sheet.widgets[widget]).0.translated(self.position)
    }

    pub fn widget_at(&self, point: DVec2) -> Option<usize> {
        self.sheet.widgets.iter().rposition(|widget| {
            let (rect, clip) = self.sheet.placed(widget);
            rect.intersection(clip).contains(point - self.position)
                && (widget.responds() || !widget.tip.is_empty())
        })
    }

    /// Puts it in `area`: (0, 0) is the top left and (1, 1) the bottom right. Too tall, it scrolls.
    pub fn within(mut self, area: Rect, anchor: [f64; 2]) -> Self {
        self.sheet.size.y = self.sheet.size.y.min(area.size().y.max(48.0)).floor();
        self.position = (area.min + (area.size() - self.sheet.size) * DVec2::from(anchor)).round();
        self
    }

    /// Puts its top left at `point`, or as near as stays in `area`.
    pub fn near(self, point: DVec2, area: Rect) -> Self {
        let mut panel = self.within(area, [0.0, 0.0]);
        panel.position = point.min(area.max - panel.sheet.size).max(area.min).round();
        panel
    }

    pub fn on(mut self, surface: Surface) -> Self {
        self.sheet.surface = surface;
        self
    }

    pub fn passive(self) -> Self {
        Self { passive: true, ..self }
    }
}
