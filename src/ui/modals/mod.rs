//! Menus and dialogs. One at most is open; it takes all input, and the simulation waits for it.

mod chooser;
mod dialogs;
mod export;
mod find;
mod help;
mod menus;
mod settings;
mod slides;

use std::path::Path;

use glam::DVec2;
use lucide_icons::Icon;

use super::field::Field;
use super::layout::Layout;
use super::respond::Own;
use super::theme::{GAP, ROOMY, SNUG, TARGET};
use super::widget::{Label, Panel, Widget};
use super::{Action, Choice, ExportRequest, ViewModel};
use crate::geometry::Rect;
use crate::text::Fonts;

pub use chooser::Chooser;
pub use dialogs::Asking;
pub use menus::Menu;

pub const NAME: &str = "modal";

#[derive(Clone, Debug, PartialEq)]
pub enum Modal {
    Menu(Menu, DVec2),
    Palette(Field),
    Recent,
    Help,
    Settings,
    Slides,
    Export(ExportRequest),
    Find(find::Finder),
    Chooser(Chooser),
    Prompt(Asking, Field),
    /// Enter takes the first answer that destroys nothing, if there is one.
    Confirm {
        title: String,
        text: String,
        buttons: Vec<(&'static str, Action)>,
    },
}

impl Modal {
    /// For when the system has no file dialog. `start` is a folder to open, or a file to suggest.
    pub fn chooser(choice: Choice, start: &Path) -> Self {
        Self::Chooser(Chooser::new(choice, start))
    }

    pub(super) fn field(&mut self) -> Option<&mut Field> {
        match self {
            Self::Palette(field)
            | Self::Prompt(_, field)
            | Self::Chooser(Chooser { field, .. })
            | Self::Find(find::Finder { field, .. }) => Some(field),
            _ => None,
        }
    }

    /// Whether the keyboard starts on the first row, so that Enter takes it.
    pub(super) fn starts_focused(&self) -> bool {
        matches!(self, Self::Palette(_) | Self::Recent)
    }

    pub(super) fn lay_out(&self, fonts: &Fonts, facts: &ViewModel, window: Rect) -> Panel {
        let area = window.inflated(-GAP);
        // Lists hang from a fixed line, so that their heads stay still as they grow and shrink.
        let top = (area.size().y * 0.14).round();
        let hanging = Rect {
            min: area.min + DVec2::Y * top,
            max: area.max.with_y((area.min.y + top + 480.0).min(area.max.y)),
        };
        match self {
            Self::Menu(menu, at) => menu.lay_out(fonts, facts).near(*at, area),
            Self::Palette(field) => menus::palette(fonts, facts, field).within(hanging, [0.5, 0.0]),
            Self::Recent => menus::recent(fonts, facts).within(hanging, [0.5, 0.0]),
            Self::Chooser(chooser) => chooser.lay_out(fonts).within(hanging, [0.5, 0.0]),
            Self::Slides => slides::sheet(fonts, facts).within(hanging, [0.5, 0.0]),
            Self::Export(wish) => export::sheet(fonts, facts, *wish, area.size().y).near(
                DVec2::new(area.centre().x - export::HALF_WIDTH, area.centre().y - export::HALF_HEIGHT),
                area,
            ),
            Self::Find(finder) => finder
                .lay_out(fonts)
                .within(Rect { min: area.min + DVec2::Y * (TARGET + ROOMY), ..area }, [1.0, 0.0]),
            Self::Help => help::sheet(fonts, facts, area.size().x).within(area, [0.5, 0.5]),
            Self::Settings => settings::sheet(fonts, facts).within(area, [0.5, 0.5]),
            Self::Prompt(asking, field) => dialogs::prompt(fonts, *asking, field).within(area, [0.5, 0.4]),
            Self::Confirm { title, text, buttons } => {
                dialogs::confirm(fonts, title, text, buttons).within(area, [0.5, 0.4])
            }
        }
    }
}

/// Begins a dialog with its title and the button that closes it.
fn dialog<'a>(fonts: &'a Fonts, title: &str, width: f64) -> Layout<'a> {
    let mut column = Layout::column(fonts, width, ROOMY);
    column.put(Label { size: 16, bold: true, ..Label::new(title) }, width - TARGET, TARGET);
    column.square(Widget::icon(Icon::X).does(Own::Close));
    column.space(SNUG);
    column
}
