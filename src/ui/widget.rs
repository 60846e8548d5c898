//! The widgets, as plain values. A panel is painted again only when they change.

use std::borrow::Cow;

use glam::DVec2;
use lucide_icons::Icon;

use super::Action;
use super::action::UiAction;
use super::field::TextField;
use super::slider::Slider;
use crate::editor::EditorAction;
use crate::geometry::Rect;
use crate::i18n::tr;
use crate::input::Step;
use crate::library::ThumbnailKey;
use crate::model::{Color, Id, Item, StrokeStyle};
use crate::render::Picture;
use crate::search::Excerpt;
use crate::text::FontFamily;

/// An arrow key moves a slider by this fraction of its track.
const SLIDER_STEP: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    Plain,
    Muted,
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub text: String,
    pub size: u8,
    pub bold: bool,
    pub tone: Tone,
    /// The horizontal alignment, from 0 for the left to 1 for the right.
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

/// A board, a template or a folder in the library.
#[derive(Clone, Debug, PartialEq)]
pub struct Card {
    pub title: String,
    pub detail: Label,
    /// The thumbnail that it should show.
    pub key: Option<ThumbnailKey>,
    pub picture: Option<Picture>,
    /// What shows in place of a picture.
    pub icon: Option<Glyph>,
    pub is_pinned: bool,
    /// Short texts over the bottom of the picture, such as the name of its folder.
    pub tags: Vec<String>,
}

/// A page or a frame in the sidebar.
#[derive(Clone, Debug, PartialEq)]
pub struct PageCard {
    pub id: Id,
    pub title: String,
    /// The size that its picture is shown at.
    pub size: DVec2,
    pub picture: Option<Picture>,
}

/// What a widget looks like.
#[derive(Clone, Debug, PartialEq)]
pub enum Visual {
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
    Card(Box<Card>),
    Page(PageCard),
    /// An entry of the shape library.
    Shape {
        name: String,
        picture: Picture,
    },
    /// The line that shows where a dragged row will go.
    DropMarker,
    /// A text that a search has found, over a line that says where.
    SearchResult {
        icon: Glyph,
        excerpt: Excerpt,
        detail: String,
    },
    /// A board's name in the strip of tabs, with room on its right for the button that closes it.
    Tab(Label),
    Swatch(Color),
    /// The colour of a fill or a note.
    Paper(Color),
    /// An item drawn round the origin, to show a style.
    Sample(Box<Item>),
    /// A formula's source, which is shown typeset.
    Formula(&'static str),
    /// A font's name, written in that font.
    FontSample {
        font: FontFamily,
        name: String,
    },
    Picture(Picture),
    /// The QR code of a text.
    QrCode(String),
    /// A sample of a pen's line.
    Pen(StrokeStyle),
    Switch(bool),
    Slider(f64),
    /// How loud a sound is, from 0 to 1.
    Meter(f64),
    /// Hue, saturation and value, each from 0 to 1.
    Hues([f64; 3]),
    Shades([f64; 3]),
    TextField {
        field: TextField,
        hint: String,
    },
    Divider,
    /// How far round it has turned, from 0 to 1.
    Spinner(f64),
    Graph(Vec<f32>),
    /// The rectangles are within the widget.
    Minimap {
        picture: Picture,
        bounds: Rect,
        view: Rect,
    },
}

/// What a widget does when it is pressed.
#[derive(Clone, Debug, PartialEq)]
pub enum Trigger {
    None,
    Press(Action),
    /// The second action is for a long press or a right click.
    PressOrHold(Action, Action),
    Drag(Slider),
    /// A press shows the tab with this index, a drag moves it, and a middle click closes it.
    Tab(usize),
    /// A press inserts the shape library's entry with this index, and a drag puts it where it is dropped.
    Shape(usize),
    /// A press goes to the page with this index, a drag moves it among `count`, and a right click opens its menu.
    Page {
        index: usize,
        count: usize,
    },
}

/// Identifies a widget within its panel. It depends on neither the language nor the layout.
pub type WidgetId = Cow<'static, str>;

/// What kind of control a widget is, in the terms that screen readers use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Button,
    ToggleButton,
    MenuItem,
    Tab,
    Switch,
    Slider,
    TextField,
    Label,
    Image,
    Separator,
    ProgressIndicator,
}

#[derive(Clone, Debug)]
pub struct Widget {
    /// A widget that does nothing may be left without an id, and its panel then numbers it.
    pub id: WidgetId,
    /// Its place, from the panel's top left.
    pub rect: Rect,
    pub visual: Visual,
    pub trigger: Trigger,
    pub tooltip: String,
    /// Whether it is selected, if it is something that can be.
    pub selected: Option<bool>,
    pub disabled: bool,
    /// It is under the pointer, or has the keyboard's focus.
    pub highlighted: bool,
    /// It has the focus, and the user is working by keyboard, so it has a ring round it.
    pub focused: bool,
}

impl Widget {
    pub fn new(visual: Visual) -> Self {
        Self {
            id: WidgetId::default(),
            rect: Rect::EMPTY,
            visual,
            trigger: Trigger::None,
            tooltip: String::new(),
            selected: None,
            disabled: false,
            highlighted: false,
            focused: false,
        }
    }

    /// Makes an icon button. `id` is also the message that is its tooltip.
    pub fn icon(id: &'static str, icon: Icon, action: impl Into<Action>) -> Self {
        Self::new(Visual::Icon(icon.into(), Tone::Plain)).on_press(id, action).tooltip(tr!(id))
    }

    /// Makes a button. `id` is also the message that is its text.
    pub fn button(id: &'static str, action: impl Into<Action>) -> Self {
        Self::new(Visual::Button { text: tr!(id), primary: false }).on_press(id, action)
    }

    /// Makes a line of a menu or a list, with `detail` on its right.
    pub fn row(icon: Option<Icon>, text: impl Into<String>, detail: impl Into<String>) -> Self {
        Self::new(Visual::Row { icon: icon.map(Glyph::from), text: text.into(), detail: detail.into() })
    }

    /// Makes a text field. `id` is also the message that shows while it is empty.
    pub fn text_field(id: &'static str, field: &TextField) -> Self {
        Self { id: id.into(), ..Self::new(Visual::TextField { field: field.clone(), hint: tr!(id) }) }
    }

    pub fn slider(slider: Slider, value: f64) -> Self {
        Self::new(Visual::Slider(slider.fraction(value))).on_drag(slider)
    }

    /// Makes a button the dialog's main one.
    pub fn primary(mut self) -> Self {
        if let Visual::Button { primary, .. } = &mut self.visual {
            *primary = true;
        }
        self
    }

    pub fn on_press(self, id: impl Into<WidgetId>, action: impl Into<Action>) -> Self {
        Self { id: id.into(), trigger: Trigger::Press(action.into()), ..self }
    }

    pub fn on_drag(self, slider: Slider) -> Self {
        Self { id: slider.id().into(), trigger: Trigger::Drag(slider), ..self }
    }

    pub fn tooltip(self, tooltip: String) -> Self {
        Self { tooltip, ..self }
    }

    pub fn selected(self, selected: bool) -> Self {
        Self { selected: Some(selected), ..self }
    }

    pub fn enabled(self, enabled: bool) -> Self {
        Self { disabled: !enabled, ..self }
    }

    pub fn is_selected(&self) -> bool {
        self.selected == Some(true)
    }

    /// Returns what pressing it by keyboard asks for.
    pub fn action(&self) -> Option<Action> {
        match self.trigger {
            _ if self.disabled => None,
            Trigger::Press(ref action) | Trigger::PressOrHold(ref action, _) => Some(action.clone()),
            Trigger::Shape(index) => Some(UiAction::InsertShape(index, None).into()),
            Trigger::Tab(index) => Some(Action::SelectTab(index)),
            Trigger::Page { index, .. } => Some(EditorAction::GoToPage(index).into()),
            Trigger::None | Trigger::Drag(_) => None,
        }
    }

    /// Returns how far along its track a slider is.
    pub fn fraction(&self) -> Option<f64> {
        match self.visual {
            Visual::Slider(fraction) | Visual::Hues([fraction, ..]) | Visual::Shades([_, fraction, _]) => {
                Some(fraction)
            }
            _ => None,
        }
    }

    /// Returns what moving a slider to `fraction` of its track asks for.
    pub fn slide_to(&self, fraction: f64) -> Option<Action> {
        let Trigger::Drag(slider) = self.trigger else { return None };
        let down = if let Visual::Shades([.., value]) = self.visual { 1.0 - value } else { 0.0 };
        Some(slider.action(DVec2::new(fraction.clamp(0.0, 1.0), down), true)).filter(|_| fraction.is_finite())
    }

    /// Returns what moving a slider by one step asks for.
    pub fn slide(&self, step: Step) -> Option<Action> {
        self.slide_to(self.fraction()? + if step == Step::Next { SLIDER_STEP } else { -SLIDER_STEP })
    }

    pub fn is_interactive(&self) -> bool {
        self.trigger != Trigger::None && !self.disabled
    }

    /// Returns the words that it shows.
    pub fn text(&self) -> &str {
        match &self.visual {
            Visual::Label(Label { text, .. })
            | Visual::Tab(Label { text, .. })
            | Visual::Button { text, .. }
            | Visual::FontSample { name: text, .. }
            | Visual::Shape { name: text, .. }
            | Visual::Row { text, .. } => text,
            Visual::Card(card) => &card.title,
            Visual::Page(page) => &page.title,
            Visual::SearchResult { excerpt, .. } => &excerpt.text,
            _ => "",
        }
    }

    pub fn role(&self) -> Role {
        match (&self.visual, &self.trigger) {
            (_, Trigger::Drag(_)) => Role::Slider,
            (_, Trigger::Tab(_)) => Role::Tab,
            (Visual::TextField { .. }, _) => Role::TextField,
            (Visual::Divider, _) => Role::Separator,
            (Visual::Spinner(_) | Visual::Meter(_), _) => Role::ProgressIndicator,
            (Visual::Label(_), Trigger::None) => Role::Label,
            (_, Trigger::None) => Role::Image,
            (Visual::Switch(_), _) => Role::Switch,
            (Visual::Row { .. } | Visual::FontSample { .. }, _) => Role::MenuItem,
            _ if self.selected.is_some() => Role::ToggleButton,
            _ => Role::Button,
        }
    }
}

impl From<Label> for Widget {
    fn from(label: Label) -> Self {
        Self::new(Visual::Label(label))
    }
}
