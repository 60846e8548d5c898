//! The panels as they were last laid out, with their scroll positions and their pictures.

use glam::DVec2;
use rustc_hash::FxHashMap;
use skia_safe::BlendMode;

use super::paint::{SHADOW, paint_panel};
use super::panel::{MODAL, Panel, PanelContent};
use super::theme::SPACE_S;
use super::widget::{Widget, WidgetId};
use crate::model::Color;
use crate::render::{Appearance, DrawCommand, Picture};
use crate::text::Fonts;

/// Identifies a widget in the window, from one layout to the next.
#[derive(Clone, Debug, PartialEq)]
pub struct WidgetPath {
    pub panel: &'static str,
    pub widget: WidgetId,
}

#[derive(Default)]
pub struct PanelStack {
    /// The panels from back to front.
    pub panels: Vec<Panel>,
    scrolls: FxHashMap<&'static str, f64>,
    pictures: FxHashMap<&'static str, (PanelContent, Appearance, Picture)>,
}

impl PanelStack {
    /// Replaces the panels, and scrolls each to where it was.
    pub fn set(&mut self, panels: Vec<Panel>) {
        self.panels = panels;
        for panel in &mut self.panels {
            let scroll = self.scrolls.entry(panel.name).or_default();
            *scroll = scroll.clamp(0.0, panel.content.scroll_limit());
            panel.content.scroll = scroll.round();
        }
    }

    pub fn get(&self, name: &str) -> Option<&Panel> {
        self.panels.iter().find(|panel| panel.name == name)
    }

    pub fn find(&self, path: &WidgetPath) -> Option<(&Panel, &Widget)> {
        let panel = self.get(path.panel)?;
        Some((panel, panel.widget(&path.widget)?))
    }

    /// Returns the topmost panel that takes a press at `position`. While `is_modal`, only the modal does.
    pub fn at(&self, position: DVec2, is_modal: bool) -> Option<&Panel> {
        let takes_input = |panel: &Panel| !panel.is_click_through && (panel.name == MODAL) == is_modal;
        self.panels.iter().rfind(|panel| takes_input(panel) && panel.rect().contains(position))
    }

    pub fn highlight(&mut self, panel: &str, id: &str) {
        let widgets = self
            .panels
            .iter_mut()
            .filter(|other| other.name == panel)
            .flat_map(|panel| &mut panel.content.widgets);
        for widget in widgets.filter(|widget| widget.id == id) {
            widget.highlighted = true;
        }
    }

    pub fn show_focus(&mut self, path: &WidgetPath) {
        let widgets = self
            .panels
            .iter_mut()
            .filter(|panel| panel.name == path.panel)
            .flat_map(|panel| &mut panel.content.widgets);
        for widget in widgets.filter(|widget| widget.id == path.widget) {
            widget.focused = true;
        }
    }

    /// Scrolls a panel as little as brings one of its widgets into view.
    pub fn reveal(&mut self, path: &WidgetPath) {
        if let Some((Panel { content, .. }, Widget { rect, .. })) = self.find(path)
            && rect.min.y >= content.header
        {
            let scroll =
                content.scroll.max(rect.max.y + SPACE_S - content.size.y).min(rect.min.y - content.header);
            self.scroll_to(path.panel, scroll);
        }
    }

    pub fn scroll_of(&self, panel: &str) -> f64 {
        self.scrolls.get(panel).copied().unwrap_or_default()
    }

    pub fn scroll_to(&mut self, panel: &'static str, offset: f64) {
        self.scrolls.insert(panel, offset);
    }

    pub fn scroll_by(&mut self, panel: &'static str, distance: f64) {
        *self.scrolls.entry(panel).or_default() += distance;
    }

    /// Adds the panels to a frame, each over its `backdrop` if it has one. Only those that have changed are painted.
    pub fn draw(
        &mut self,
        appearance: Appearance,
        fonts: &Fonts,
        commands: &mut Vec<DrawCommand>,
        backdrop: impl Fn(&'static str) -> Option<DrawCommand>,
    ) {
        self.pictures.retain(|name, (content, painted_as, _)| {
            *painted_as == appearance
                && self.panels.iter().any(|panel| panel.name == *name && panel.content.looks_like(content))
        });
        for panel in self.panels.iter().filter(|panel| panel.opacity > 0.0) {
            commands.extend(backdrop(panel.name));
            let paint =
                || (panel.content.clone(), appearance, paint_panel(&panel.content, appearance, fonts));
            let (_, _, picture) = self.pictures.entry(panel.name).or_insert_with(paint);
            let position = ((panel.position - SHADOW) * appearance.scale).round();
            let tint = Color::BLACK.with_alpha((panel.opacity * 255.0).round() as u8);
            commands.push(DrawCommand::stamp(picture.clone(), position, tint, BlendMode::SrcOver));
        }
    }
}
