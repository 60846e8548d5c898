//! How the interface responds to the pointer: hovering, pressing, holding, dragging and scrolling.

use glam::DVec2;

use super::Action;
use super::action::{Menu, UiAction};
use super::panel_stack::{PanelStack, WidgetPath};
use super::slider::{Mixture, Slider, color_of};
use super::widget::{Trigger, WidgetId};
use crate::editor::EditorAction;
use crate::geometry::Rect;
use crate::input::{Button, Device, Phase, Pointer};
use crate::motion::TimedState;

/// A press that moves this many pixels in a panel that can scroll is a scroll.
const SCROLL_THRESHOLD: f64 = 8.0;
/// A drag this near the right edge of a panel that can scroll moves its scroll bar.
const SCROLL_BAR_WIDTH: f64 = 20.0;
/// A page that is dragged this near the top or the bottom of its list scrolls it, by this many pixels a second.
const EDGE_SCROLL_MARGIN: f64 = 32.0;
const EDGE_SCROLL_SPEED: f64 = 900.0;
const TOOLTIP_SECONDS: f64 = 0.45;
const LONG_PRESS_SECONDS: f64 = 0.6;

/// A press that began on the interface.
#[derive(Clone, Debug)]
struct Press {
    source: (Device, Button),
    panel: &'static str,
    /// Where the pressed widget is in the window.
    rect: Rect,
    trigger: Trigger,
    start: DVec2,
    start_scroll: f64,
    position: DVec2,
    /// The pressed page or shape is being dragged.
    is_dragging: bool,
    widget: WidgetId,
}

pub struct PointerState {
    hover: TimedState<Option<WidgetPath>>,
    press: TimedState<Option<Press>>,
    /// Where the widget that was last pressed is, for a menu to drop down from.
    pub last_pressed: Rect,
    /// What was last mixed, while the colour picker is open.
    pub color_picker: Option<Mixture>,
}

impl PointerState {
    pub fn new() -> Self {
        Self {
            hover: TimedState::default(),
            press: TimedState::default(),
            last_pressed: Rect::EMPTY,
            color_picker: None,
        }
    }

    pub fn hovered(&self) -> Option<&WidgetPath> {
        self.hover.state.as_ref()
    }

    /// Returns the widget whose tooltip should show.
    pub fn tooltip_target(&self) -> Option<&WidgetPath> {
        self.hovered().filter(|_| self.hover.time_in_state() >= TOOLTIP_SECONDS && !self.is_pressed())
    }

    pub fn is_pressed(&self) -> bool {
        self.press.state.is_some()
    }

    pub fn dragged_slider(&self) -> Option<Slider> {
        if let Trigger::Drag(slider) = self.press.state.as_ref()?.trigger { Some(slider) } else { None }
    }

    /// Returns the page or the shape that is being dragged, and where the pointer has it.
    pub fn dragged(&self) -> Option<(WidgetPath, DVec2)> {
        let press = self.press.state.as_ref().filter(|press| press.is_dragging)?;
        Some((WidgetPath { panel: press.panel, widget: press.widget.clone() }, press.position))
    }

    /// Returns the index of the page that the one being dragged would go before.
    pub fn drop_position(&self, stack: &PanelStack) -> Option<usize> {
        let press = self.press.state.as_ref().filter(|press| press.is_dragging)?;
        let Trigger::Page { index, count } = press.trigger else { return None };
        let scrolled = stack.get(press.panel)?.content.scroll - press.start_scroll;
        let rows = (press.position.y + scrolled - press.rect.min.y) / press.rect.size().y;
        Some(index.saturating_add_signed(rows.round() as isize).min(count))
    }

    /// Scrolls a list for one fixed step, if a page is being dragged at its edge.
    pub fn scroll_at_edge(&self, stack: &mut PanelStack, dt: f64) {
        let is_dragged_page =
            |press: &&Press| press.is_dragging && matches!(press.trigger, Trigger::Page { .. });
        let Some(press) = self.press.state.as_ref().filter(is_dragged_page) else { return };
        let Some(panel) = stack.get(press.panel) else { return };
        let top = panel.position.y + panel.content.header + EDGE_SCROLL_MARGIN;
        let bottom = panel.rect().max.y - EDGE_SCROLL_MARGIN;
        let depth = (press.position.y - bottom).max(0.0) + (press.position.y - top).min(0.0);
        stack.scroll_by(press.panel, depth / EDGE_SCROLL_MARGIN * EDGE_SCROLL_SPEED * dt);
    }

    /// Returns whether a tick would change nothing.
    pub fn is_resting(&self) -> bool {
        !self.is_pressed() && (self.hovered().is_none() || self.tooltip_target().is_some())
    }

    /// Runs one fixed step, and returns what a long press asks for.
    pub fn tick(&mut self, dt: f64) -> Option<Action> {
        self.hover.step(dt);
        self.press.step(dt);
        let is_long = self.press.time_in_state() >= LONG_PRESS_SECONDS;
        let press = self.press.state.as_mut().filter(|_| is_long)?;
        let Trigger::PressOrHold(_, action) = press.trigger.clone() else { return None };
        press.trigger = Trigger::None;
        Some(action)
    }

    pub fn clear_hover(&mut self) {
        self.hover.enter(None);
    }

    /// Forgets both the hover and any press, since their panel has gone.
    pub fn reset(&mut self) {
        self.clear_hover();
        self.press.enter(None);
    }

    /// Ends any press without a click, and keeps the value that a slider had reached.
    pub fn end_press(&mut self) -> Vec<Action> {
        self.press.enter(None).map(|press| self.drag(&press, true)).unwrap_or_default()
    }

    pub fn handle(&mut self, pointer: Pointer, stack: &mut PanelStack, is_modal: bool) -> Vec<Action> {
        let Pointer { phase, device, position, .. } = pointer;
        let under = stack.at(position, is_modal).and_then(|panel| {
            Some(WidgetPath { panel: panel.name, widget: panel.widget_at(position)?.id.clone() })
        });
        match (phase, self.press.state.clone()) {
            (Phase::Down(button), press)
                if press.as_ref().is_none_or(|press| press.source == (device, button)) =>
            {
                self.begin_press((device, button), position, stack, is_modal)
            }
            (Phase::Move, None) if under != self.hover.state => {
                self.hover.enter(under);
                Vec::new()
            }
            (Phase::Move, Some(press)) if press.source.0 == device => {
                self.move_press(Press { position, ..press }, stack)
            }
            (Phase::Up(button), Some(press)) if press.source == (device, button) => {
                // A finger is not over anything once it has lifted.
                self.hover.enter(under.filter(|_| device != Device::Finger));
                let dropped_at = self.drop_position(stack);
                let dragged = self.end_press();
                match (press.trigger, button) {
                    (Trigger::Page { index: from, .. }, _) if let Some(before) = dropped_at => {
                        vec![EditorAction::MovePage { from, to: before - usize::from(before > from) }.into()]
                    }
                    (Trigger::Shape(index), Button::Left) if stack.at(position, is_modal).is_none() => {
                        vec![UiAction::InsertShape(index, Some(position)).into()]
                    }
                    _ if !press.rect.contains(position) => dragged,
                    (Trigger::Shape(index), Button::Left) => vec![UiAction::InsertShape(index, None).into()],
                    (Trigger::Page { index, .. }, Button::Left) => vec![EditorAction::GoToPage(index).into()],
                    (Trigger::Page { index, .. }, Button::Right) => {
                        vec![EditorAction::GoToPage(index).into(), UiAction::DropDown(Menu::Thumbnail).into()]
                    }
                    (Trigger::Tab(index), Button::Middle) => vec![Action::CloseTab(index)],
                    (Trigger::PressOrHold(_, action), Button::Right)
                    | (Trigger::Press(action) | Trigger::PressOrHold(action, _), Button::Left) => {
                        vec![action]
                    }
                    _ => dragged,
                }
            }
            _ => Vec::new(),
        }
    }

    fn begin_press(
        &mut self,
        source: (Device, Button),
        position: DVec2,
        stack: &PanelStack,
        is_modal: bool,
    ) -> Vec<Action> {
        let Some(panel) = stack.at(position, is_modal) else { return vec![UiAction::Close.into()] };
        let widget = panel.widget_at(position).filter(|widget| widget.is_interactive());
        let press = Press {
            source,
            panel: panel.name,
            rect: widget.map_or(Rect::EMPTY, |widget| panel.rect_of(widget)),
            trigger: widget.map_or(Trigger::None, |widget| widget.trigger.clone()),
            start: position,
            start_scroll: panel.content.scroll,
            position,
            is_dragging: false,
            widget: widget.map(|widget| widget.id.clone()).unwrap_or_default(),
        };
        self.last_pressed = press.rect;
        self.press.enter(Some(press.clone()));
        match (&press.trigger, source.1) {
            (&Trigger::Tab(index), Button::Left) => vec![Action::SelectTab(index)],
            _ => self.drag(&press, false),
        }
    }

    fn move_press(&mut self, mut press: Press, stack: &mut PanelStack) -> Vec<Action> {
        let distance = press.start.y - press.position.y;
        if let (&Trigger::Tab(index), Button::Left) = (&press.trigger, press.source.1) {
            let places = ((press.position.x - press.rect.min.x) / press.rect.size().x).floor();
            return vec![Action::MoveTab(index.saturating_add_signed(places as isize))];
        }
        // A finger scrolls the list instead.
        if matches!((&press.trigger, press.source), (Trigger::Page { .. } | Trigger::Shape(_), (device, Button::Left)) if device != Device::Finger)
        {
            press.is_dragging |= press.start.distance(press.position) > SCROLL_THRESHOLD;
        } else if let Some(panel) = stack.get(press.panel).filter(|panel| panel.content.scroll_limit() > 0.0)
            && self.dragged_slider().is_none()
            && (distance.abs() > SCROLL_THRESHOLD || press.trigger == Trigger::None)
        {
            let track = Rect { min: panel.position + DVec2::Y * panel.content.header, ..panel.rect() };
            let is_on_bar = press.rect.is_empty() && press.start.x > track.max.x - SCROLL_BAR_WIDTH;
            let along_bar = (press.position.y - track.min.y) / track.size().y * panel.content.scroll_limit();
            press.trigger = Trigger::None;
            stack.scroll_to(press.panel, if is_on_bar { along_bar } else { press.start_scroll + distance });
        }
        self.press.state = Some(press.clone());
        self.drag(&press, false)
    }

    /// Returns what a press on a slider asks for. `is_last` is set when the drag ends.
    fn drag(&mut self, press: &Press, is_last: bool) -> Vec<Action> {
        let Trigger::Drag(slider) = press.trigger else { return Vec::new() };
        let at = slider.fraction_at(press.rect, press.position);
        let mut actions = vec![slider.action(at, is_last)];
        if let Some(mixture) = slider.mixed(at) {
            self.color_picker = Some(mixture);
            if is_last {
                actions.push(EditorAction::RememberColor(color_of(mixture.hsv)).into());
            }
        }
        actions
    }
}
