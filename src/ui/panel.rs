//! A card of widgets, and its place in the window.

use glam::DVec2;

use super::widget::Widget;
use crate::geometry::Rect;

/// The name of the open menu or dialog.
pub const MODAL: &str = "modal";
/// The name of a dialog that has a menu or another dialog over it.
pub const BENEATH: &str = "beneath";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PanelStyle {
    Card,
    Error,
    /// Dark in the light theme and light in the dark, for tooltips and toasts.
    Inverse,
    /// No card at all.
    Bare,
}

/// All that decides a panel's pixels.
#[derive(Clone, Debug)]
pub struct PanelContent {
    pub size: DVec2,
    pub style: PanelStyle,
    pub widgets: Vec<Widget>,
    /// The header's height. Widgets below it scroll if the panel is too short for them.
    pub header: f64,
    pub content_height: f64,
    pub scroll: f64,
}

impl PanelContent {
    pub fn new(size: DVec2, mut widgets: Vec<Widget>, header: f64) -> Self {
        for (number, widget) in widgets.iter_mut().filter(|widget| widget.id.is_empty()).enumerate() {
            widget.id = format!("static-{number}").into();
        }
        Self { size, style: PanelStyle::Card, widgets, header, content_height: size.y, scroll: 0.0 }
    }

    /// Returns whether painting either gives the same pixels. What a widget does is not painted.
    pub fn looks_like(&self, other: &Self) -> bool {
        fn painted(widget: &Widget) -> impl PartialEq {
            (
                widget.rect,
                &widget.visual,
                widget.selected,
                widget.disabled,
                widget.highlighted,
                widget.focused,
            )
        }
        let frame = |content: &Self| {
            (content.size, content.style, content.header, content.content_height, content.scroll)
        };
        frame(self) == frame(other) && self.widgets.iter().map(painted).eq(other.widgets.iter().map(painted))
    }

    pub fn scroll_limit(&self) -> f64 {
        (self.content_height - self.size.y).max(0.0)
    }

    /// Returns where a widget is once it is scrolled, and the part of the panel that it is clipped to.
    pub fn visible_rect(&self, widget: &Widget) -> (Rect, Rect) {
        let whole = Rect::at(DVec2::ZERO, self.size);
        if widget.rect.min.y < self.header {
            return (widget.rect, whole);
        }
        (widget.rect.translated(DVec2::NEG_Y * self.scroll), Rect { min: DVec2::Y * self.header, ..whole })
    }
}

#[derive(Clone, Debug)]
pub struct Panel {
    /// Its stable id. No two panels that show together have the same name.
    pub name: &'static str,
    /// The position of its top left in the window.
    pub position: DVec2,
    pub content: PanelContent,
    pub opacity: f64,
    /// Presses go through it to whatever is beneath.
    pub is_click_through: bool,
    /// Screen readers speak it when it appears.
    pub is_announced: bool,
}

impl Panel {
    pub fn new(name: &'static str, content: PanelContent) -> Self {
        Self {
            name,
            position: DVec2::ZERO,
            content,
            opacity: 1.0,
            is_click_through: false,
            is_announced: false,
        }
    }

    pub fn rect(&self) -> Rect {
        Rect::at(self.position, self.content.size)
    }

    pub fn widget(&self, id: &str) -> Option<&Widget> {
        self.content.widgets.iter().find(|widget| widget.id == id)
    }

    /// Returns where one of its widgets is in the window.
    pub fn rect_of(&self, widget: &Widget) -> Rect {
        self.content.visible_rect(widget).0.translated(self.position)
    }

    /// Returns the topmost widget at a point in the window that does something or has a tooltip.
    pub fn widget_at(&self, point: DVec2) -> Option<&Widget> {
        self.content.widgets.iter().rfind(|widget| {
            let (rect, clip) = self.content.visible_rect(widget);
            rect.intersection(clip).contains(point - self.position)
                && (widget.is_interactive() || !widget.tooltip.is_empty())
        })
    }

    /// Aligns it in `area`, where (0, 0) is the top left and (1, 1) the bottom right. If it is too tall, it scrolls.
    pub fn within(mut self, area: Rect, anchor: [f64; 2]) -> Self {
        self.content.size.y = self.content.size.y.min(area.size().y.max(48.0)).floor();
        self.position = (area.min + (area.size() - self.content.size) * DVec2::from(anchor)).round();
        self
    }

    /// Puts its top left at `point`, or as near to it as keeps the panel in `area`.
    pub fn near(self, point: DVec2, area: Rect) -> Self {
        let mut panel = self.within(area, [0.0, 0.0]);
        panel.position = point.min(area.max - panel.content.size).max(area.min).round();
        panel
    }

    pub fn styled(mut self, style: PanelStyle) -> Self {
        self.content.style = style;
        self
    }

    pub fn announced(self) -> Self {
        Self { is_announced: true, ..self }
    }

    pub fn click_through(self) -> Self {
        Self { is_click_through: true, ..self }
    }
}
