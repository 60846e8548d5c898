//! The interface's state, its clock, and its marks for a frame.

use glam::{DVec2, dvec2};
use rustc_hash::FxHashMap;
use skia_safe::BlendMode;

use super::modals::{self, Asking, Menu};
use super::paint::{SHADOW, picture_of};
use super::respond::Grip;
use super::slide::Slide;
use super::theme::{GAP, SNUG, TARGET};
use super::widget::{Panel, Sheet, Trigger};
use super::{Action, Cursor, CursorShape, ExportRequest, Modal, ViewModel, panels};
use crate::editor;
use crate::geometry::Rect;
use crate::model::Color;
use crate::motion::{Animation, TimedState, Timer};
use crate::render::{Appearance, DrawCommand, Picture};
use crate::text::Fonts;

/// In seconds.
const TOOLTIP_DELAY: f64 = 0.45;
const TOAST_STAYS: f64 = 2.5;
const TOAST_FADES: f64 = 0.25;
const HOLD: f64 = 0.6;

/// A widget, by its panel's name and its place there.
pub type Spot = (&'static str, usize);

struct Toast {
    text: String,
    stay: Timer,
    fade: Animation,
}

pub struct Ui {
    pub(super) fonts: Fonts,
    /// In logical pixels.
    pub window: DVec2,
    pub(super) panels: Vec<Panel>,
    pub(super) modal: Option<Modal>,
    /// The modal's widget that Enter would press.
    pub(super) focus: Option<usize>,
    pub(super) hover: TimedState<Option<Spot>>,
    pub(super) grip: TimedState<Option<Grip>>,
    pub(super) scrolls: FxHashMap<&'static str, f64>,
    pub(super) last_pressed: Rect,
    pub(super) hidden: bool,
    pub(super) shows_layers: bool,
    /// The hue, saturation and value last mixed, while the mixer is open.
    pub(super) mixing: Option<[f64; 3]>,
    pub(super) spinner: Animation,
    toast: Option<Toast>,
    pictures: FxHashMap<&'static str, (Sheet, Appearance, Picture)>,
}

impl Ui {
    pub fn new(window: DVec2) -> Self {
        Self {
            fonts: Fonts::load(),
            window,
            panels: Vec::new(),
            modal: None,
            focus: None,
            hover: TimedState::default(),
            grip: TimedState::default(),
            scrolls: FxHashMap::default(),
            last_pressed: Rect::EMPTY,
            hidden: false,
            shows_layers: false,
            mixing: None,
            spinner: Animation::looping(1.0),
            toast: None,
            pictures: FxHashMap::default(),
        }
    }

    pub fn is_modal(&self) -> bool {
        self.modal.is_some()
    }

    /// Whether the simulation waits. It goes on behind the find bar, whose flights are meant to be seen.
    pub fn pauses(&self) -> bool {
        self.modal.as_ref().is_some_and(|modal| !matches!(modal, Modal::Find(_)))
    }

    /// What the export dialog is set to, if it is open.
    pub fn wish(&self) -> Option<ExportRequest> {
        if let Some(Modal::Export(wish)) = self.modal { Some(wish) } else { None }
    }

    pub fn is_typing(&mut self) -> bool {
        self.modal.as_mut().is_some_and(|modal| modal.field().is_some())
    }

    /// Whether the pointer is the interface's, and not the board's.
    pub fn has_pointer(&self, position: DVec2) -> bool {
        self.is_modal() || self.grip.state.is_some() || self.panel_at(position).is_some()
    }

    pub fn wants_thumbnail(&self) -> bool {
        !self.hidden
    }

    pub fn open(&mut self, modal: Modal) {
        self.close();
        (self.modal, self.toast) = (Some(modal), None);
    }

    pub fn close(&mut self) {
        (self.modal, self.focus) = (None, None);
        self.scrolls.remove(modals::NAME);
        self.hover.enter(None);
        self.grip.enter(None);
    }

    pub fn show(&mut self, panel: editor::Panel) {
        match panel {
            editor::Panel::Menu => self.open(Modal::Menu(Menu::Main, dvec2(GAP, GAP + TARGET + 2.0 * SNUG))),
            editor::Panel::Palette => self.open(Modal::Palette(Default::default())),
            editor::Panel::Pages => {
                self.open(Modal::Menu(Menu::Pages, dvec2(self.window.x / 2.0 - 140.0, self.window.y - 440.0)))
            }
            editor::Panel::GoToPage => self.open(Modal::Prompt(Asking::PageNumber, Default::default())),
            editor::Panel::Slides => self.open(Modal::Slides),
            editor::Panel::Find => self.open(Modal::Find(Default::default())),
            editor::Panel::Recent => self.open(Modal::Recent),
            editor::Panel::Help => self.open(Modal::Help),
            editor::Panel::Settings => self.open(Modal::Settings),
            editor::Panel::Layers => {
                (self.shows_layers, self.hidden) = (self.hidden || !self.shows_layers, false)
            }
            editor::Panel::HideAll => {
                self.hidden ^= true;
                self.hover.enter(None);
                self.toast = None;
                if self.hidden {
                    self.say("The panels come back with a button that shows in the top left corner");
                }
            }
            // The editor knows what it is for, and asks for it.
            editor::Panel::ContextMenu => {}
        }
    }

    pub fn show_context_menu(&mut self, at: DVec2) {
        self.open(Modal::Menu(Menu::Context, at + 2.0));
    }

    pub fn say(&mut self, text: impl Into<String>) {
        let text = text.into();
        let stay = Timer::new(TOAST_STAYS + text.len() as f64 / 40.0);
        self.toast = Some(Toast { text, stay, fade: Animation::once(TOAST_FADES) });
    }

    /// One fixed step. Answers what a long press asks for.
    pub fn tick(&mut self, dt: f64) -> Option<Action> {
        self.hover.step(dt);
        self.grip.step(dt);
        if let Some(Toast { stay, fade, .. }) = &mut self.toast {
            if stay.is_done() { fade.step(dt) } else { stay.step(dt) }
        }
        self.toast.take_if(|toast| toast.fade.is_done());
        let held = self.grip.time_in_state() >= HOLD;
        let grip = self.grip.state.as_mut().filter(|_| held)?;
        let Trigger::PressOrHold(_, action) = grip.trigger.clone() else { return None };
        grip.trigger = Trigger::None;
        Some(action)
    }

    /// Turns the spinner. It runs on real time, since it shows while the simulation waits.
    pub fn spin(&mut self, seconds: f64) {
        self.spinner.step(seconds);
    }

    /// Whether a tick would change nothing.
    pub fn is_resting(&self) -> bool {
        let awaits_tooltip = self.hover.state.is_some() && self.hover.time_in_state() < TOOLTIP_DELAY;
        self.toast.is_none() && self.grip.state.is_none() && !awaits_tooltip
    }

    /// Lays everything out afresh, for the next frame or the next press.
    pub fn lay_out(&mut self, facts: &ViewModel, alpha: f64) {
        let window = Rect::at(DVec2::ZERO, self.window);
        self.panels = panels::lay_out(self, facts, alpha);
        self.panels.extend(self.modal.as_ref().map(|modal| modal.lay_out(&self.fonts, facts, window)));
        self.settle_focus();
        for panel in &mut self.panels {
            let scroll = self.scrolls.entry(panel.name).or_default();
            *scroll = scroll.clamp(0.0, panel.sheet.scroll_limit());
            panel.sheet.scroll = scroll.round();
            let hovered = self.hover.state.filter(|(name, _)| *name == panel.name).map(|(_, widget)| widget);
            if let Some(widget) = (if panel.name == modals::NAME { self.focus } else { hovered })
                .and_then(|hot| panel.sheet.widgets.get_mut(hot))
            {
                widget.hot = true;
            }
        }
        let tooltip = self
            .hover
            .state
            .filter(|_| self.hover.time_in_state() >= TOOLTIP_DELAY && self.grip.state.is_none());
        let tooltip = tooltip.and_then(|(name, widget)| {
            let panel = self.panel(name)?;
            let tip =
                panel.sheet.widgets.get(widget).map(|widget| &widget.tip).filter(|tip| !tip.is_empty())?;
            Some(panels::tooltip(&self.fonts, tip, panel.rect_of(widget), window))
        });
        let toast = self.toast.as_ref().map(|toast| {
            let faded = if facts.editor.space.settings.reduced_motion { 0.0 } else { toast.fade.at(alpha) };
            Panel { opacity: 1.0 - faded, ..panels::toast(&self.fonts, &toast.text, window) }
        });
        self.panels.extend(tooltip.into_iter().chain(toast));
    }

    /// Adds the panels to a frame. Only one that has changed is painted again.
    pub fn mark(&mut self, look: Appearance, commands: &mut Vec<DrawCommand>) {
        self.pictures.retain(|name, (sheet, painted_in, _)| {
            *painted_in == look
                && self.panels.iter().any(|panel| panel.name == *name && panel.sheet.looks_like(sheet))
        });
        for panel in self.panels.iter().filter(|panel| panel.opacity > 0.0) {
            if panel.name == modals::NAME && !matches!(self.modal, Some(Modal::Menu(..) | Modal::Find(_))) {
                let (veil, window) = (
                    Color::BLACK.with_alpha(if look.dark { 110 } else { 50 }),
                    Rect::at(DVec2::ZERO, self.window * look.scale),
                );
                commands.push(DrawCommand::Boxes {
                    rects: vec![window.inflated(4.0)],
                    radius: 0.0,
                    fill: Some(veil),
                    edge: veil,
                    edge_width: 1.0,
                });
            }
            let paint = || (panel.sheet.clone(), look, picture_of(&panel.sheet, look, &self.fonts));
            let (_, _, picture) = self.pictures.entry(panel.name).or_insert_with(paint);
            let tint = Color::BLACK.with_alpha((panel.opacity * 255.0).round() as u8);
            commands.push(DrawCommand::stamp(
                picture.clone(),
                ((panel.position - SHADOW) * look.scale).round(),
                tint,
                BlendMode::SrcOver,
            ));
        }
    }

    pub fn cursor_shape(&self, cursor: Cursor) -> CursorShape {
        cursor.shape(&self.fonts)
    }

    /// The middle of the topmost widget whose tooltip or text begins with `name`.
    #[cfg(test)]
    pub fn find(&self, name: &str) -> Option<DVec2> {
        use super::widget::{Face, Label};
        self.panels.iter().rev().find_map(|panel| {
            let place = panel.sheet.widgets.iter().position(|widget| match &widget.face {
                Face::Label(Label { text, .. }) | Face::Button { text, .. } | Face::Row { text, .. }
                    if text.starts_with(name) =>
                {
                    true
                }
                _ => widget.tip.starts_with(name),
            })?;
            Some(panel.rect_of(place).centre())
        })
    }

    #[cfg(test)]
    pub fn panel_rects(&self) -> Vec<Rect> {
        self.panels.iter().filter(|panel| !panel.passive).map(Panel::rect).collect()
    }

    pub(super) fn sliding(&self) -> Option<Slide> {
        if let Trigger::Slide(slide) = self.grip.state.as_ref()?.trigger { Some(slide) } else { None }
    }

    pub(super) fn panel(&self, name: &str) -> Option<&Panel> {
        self.panels.iter().find(|panel| panel.name == name)
    }

    pub(super) fn panel_at(&self, position: DVec2) -> Option<&Panel> {
        let is_open_to_it = |panel: &Panel| !panel.passive && (panel.name == modals::NAME) == self.is_modal();
        self.panels.iter().rfind(|panel| is_open_to_it(panel) && panel.rect().contains(position))
    }

    fn settle_focus(&mut self) {
        if let (Some(modal), Some(Panel { sheet, .. }), None) =
            (&self.modal, self.panel(modals::NAME), self.focus)
        {
            let first_row = sheet
                .widgets
                .iter()
                .position(|widget| widget.responds() && widget.rect.min.y >= sheet.header);
            self.focus = first_row.filter(|_| modal.starts_focused());
        }
    }
}
