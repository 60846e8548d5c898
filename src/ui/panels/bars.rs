//! The rows of buttons along the top and the bottom.

use glam::dvec2;
use lucide_icons::Icon;

use super::PanelInputs;
use crate::commands::{self, Command};
use crate::document::SaveStatus;
use crate::editor::actions::pages;
use crate::editor::{EditorAction, Tool};
use crate::geometry::Rect;
use crate::i18n::tr;
use crate::model::PdfPage;
use crate::ui::ViewModel;
use crate::ui::action::{Menu, UiAction};
use crate::ui::layout::Layout;
use crate::ui::panel::Panel;
use crate::ui::theme::{SPACE_M, SPACE_S, TARGET_SIZE};
use crate::ui::widget::{Label, Tone, Trigger, Visual, Widget};

/// The width that is kept for the title on the left and the buttons on the right, when all share a row.
const CORNER_WIDTH: f64 = 230.0;
/// A window that is narrower than this gets a shorter toolbar.
const WIDE_WINDOW: f64 = 1000.0;
/// From this width on, the bar of pages also adds a page and records.
const ROOMY_WINDOW: f64 = 1200.0;
const MEDIUM_WINDOW: f64 = 780.0;
const MAX_NAME_WIDTH: f64 = 260.0;
const STATUS_WIDTH: f64 = 64.0;

/// Returns the toolbar's tools, in groups. The other tools are in a menu at its end.
pub fn toolbar_groups(is_narrow: bool) -> [&'static [&'static Command]; 3] {
    use commands::*;
    if is_narrow {
        [&[SELECT, HAND], &[PEN, HIGHLIGHTER, ERASER], &[RECTANGLE, ARROW, TEXT]]
    } else {
        [
            &[SELECT, LASSO, HAND],
            &[PEN, FINELINER, HIGHLIGHTER, ERASER],
            &[RECTANGLE, ELLIPSE, DIAMOND, ARROW, LINE, TEXT, NOTE],
        ]
    }
}

/// Returns the top row, with the title first, and the presets if they belong in the bottom row.
///
/// The presets go beside the tools if there is room. In a narrow window they go below the tools while
/// a pen, the eraser or the laser is the tool.
pub fn top(inputs: &PanelInputs, area: Rect) -> (Vec<Panel>, Option<Panel>) {
    let is_narrow = area.size().x < WIDE_WINDOW;
    let mut tools = tools(inputs, is_narrow).within(area, [0.5, 0.0]);
    let mut presets = presets(inputs).within(area, [0.5, 0.0]);
    let together = tools.content.size.x + SPACE_S + presets.content.size.x;
    // The title gives way to the formula tool, so that the presets stay where they are on every board.
    let formula_width = formula_tool(inputs.model, is_narrow).map_or(0.0, |_| TARGET_SIZE);
    let (top_presets, bottom_presets) = if together - formula_width + 2.0 * CORNER_WIDTH <= area.size().x {
        tools.position.x = (area.centre().x - together / 2.0).round();
        presets.position = tools.rect().corners()[1] + dvec2(SPACE_S, 0.0);
        (Some(presets), None)
    } else if is_narrow {
        presets.position.y = tools.rect().max.y + SPACE_S;
        let tools = &inputs.model.state().tools;
        ((tools.pen().is_some() || matches!(tools.tool, Tool::Eraser | Tool::Laser)).then_some(presets), None)
    } else {
        (None, Some(presets))
    };
    let title = title(inputs, tools.position.x - area.min.x - SPACE_M).within(area, [0.0, 0.0]);
    let mut corner = Layout::bar(inputs.fonts);
    if !is_narrow {
        // An empty board has nothing to export, and is most often there only until a file is opened.
        let is_empty = inputs.model.state().scene().is_empty();
        corner.square(inputs.model.icon_button(if is_empty { commands::OPEN } else { commands::EXPORT }));
        corner.square(
            inputs.model.icon_button(commands::SHARE).selected(inputs.model.sharing.status.is_some()),
        );
    }
    corner.square(inputs.model.icon_button(commands::LAYERS).selected(inputs.state.shows_layers));
    corner.square(inputs.model.icon_button(commands::PALETTE));
    corner.square(inputs.model.icon_button(commands::HELP));
    let corner = corner.finish("corner").within(area, [1.0, 0.0]);
    ([title, tools, corner].into_iter().chain(top_presets).collect(), bottom_presets)
}

fn title(&PanelInputs { fonts, model, .. }: &PanelInputs, max_width: f64) -> Panel {
    let (icon, tone, status) = match model.save_status {
        SaveStatus::Saved => (Icon::Check, Tone::Muted, tr!("status-saved")),
        SaveStatus::Saving => (Icon::RefreshCw, Tone::Muted, tr!("status-saving")),
        SaveStatus::Failing => (Icon::TriangleAlert, Tone::Error, tr!("status-failing")),
        SaveStatus::Shared => (Icon::Radio, Tone::Muted, tr!("status-shared")),
        SaveStatus::ViewOnly => (Icon::Eye, Tone::Muted, tr!("status-view-only")),
        SaveStatus::Scratch => (Icon::CircleDashed, Tone::Muted, tr!("status-scratch")),
    };
    let mut bar = Layout::bar(fonts);
    bar.square(model.icon_button(commands::MENU));
    let room = max_width - 2.0 * TARGET_SIZE - SPACE_S;
    let name = Label { bold: true, ..Label::new(model.document.file.name()).aligned(0.5) };
    let width = (bar.measure(&name, MAX_NAME_WIDTH).x + 2.0 * SPACE_S).min(room).max(TARGET_SIZE);
    bar.put(Widget { visual: Visual::Label(name), ..model.icon_button(commands::NAME) }, width, TARGET_SIZE);
    bar.put(
        Widget::new(Visual::Icon(icon.into(), tone)).tooltip(status.clone()),
        TARGET_SIZE - SPACE_S,
        TARGET_SIZE,
    );
    if room - width >= STATUS_WIDTH {
        bar.put(Label { tone, ..Label::caption(status) }, STATUS_WIDTH, TARGET_SIZE);
    }
    bar.finish("title")
}

fn tools(&PanelInputs { fonts, model, .. }: &PanelInputs, is_narrow: bool) -> Panel {
    let settings = &model.state().tools;
    let is_current = |command: &Command| command.tool() == Some(settings.tool);
    let groups = toolbar_groups(is_narrow);
    let mut bar = Layout::bar(fonts);
    if !is_narrow {
        let visual = Visual::Icon(
            (if settings.tool_locked { Icon::Lock } else { Icon::LockOpen }).into(),
            Tone::Muted,
        );
        bar.square(Widget {
            visual,
            ..model.icon_button(commands::LOCK_TOOL).selected(settings.tool_locked)
        });
    }
    for (index, group) in groups.into_iter().enumerate() {
        if index > 0 || !is_narrow {
            bar.divider();
        }
        for command in group {
            bar.square(model.icon_button(command).selected(is_current(command)));
        }
    }
    let formula = formula_tool(model, is_narrow);
    if let Some(command) = formula {
        bar.square(model.icon_button(command).selected(is_current(command)));
    }
    // A tool that was chosen from the menu shows on the menu's button.
    let in_toolbar = Vec::from_iter(groups.concat().into_iter().chain(formula));
    let from_menu = commands::ALL.iter().find(|command| is_current(command) && !in_toolbar.contains(command));
    let icon = from_menu.and_then(|command| command.icon).unwrap_or(Icon::Shapes);
    bar.square(
        Widget::icon("more-tools", icon, UiAction::DropDown(Menu::MoreTools { is_narrow }))
            .selected(from_menu.is_some()),
    );
    bar.finish("tools")
}

/// Returns the formula tool if it is in the toolbar. A board with pages is most often a worksheet or lecture notes.
fn formula_tool(model: &ViewModel, is_narrow: bool) -> Option<&'static Command> {
    (!is_narrow && pages::current(model.state()).is_some()).then_some(commands::FORMULA)
}

fn presets(&PanelInputs { fonts, model, .. }: &PanelInputs) -> Panel {
    let mut bar = Layout::bar(fonts);
    for index in 0..commands::PRESETS.len() {
        bar.square(preset(model, index));
    }
    bar.finish("presets")
}

pub fn preset(model: &ViewModel, index: usize) -> Widget {
    let (settings, command) = (&model.state().tools, commands::PRESETS[index]);
    Widget {
        id: command.name.into(),
        trigger: Trigger::PressOrHold(command.into(), EditorAction::SavePreset(index).into()),
        tooltip: tr!("preset-tooltip", command = model.tooltip(command)),
        ..Widget::new(Visual::Pen(settings.presets[index]))
            .selected(settings.pen() == Some(settings.presets[index]))
    }
}

pub fn history_and_zoom(&PanelInputs { fonts, model, .. }: &PanelInputs) -> Panel {
    let mut bar = Layout::bar(fonts);
    bar.square(model.icon_button(commands::UNDO));
    bar.square(model.icon_button(commands::REDO));
    bar.divider();
    bar.square(model.icon_button(commands::ZOOM_OUT));
    let visual = Visual::Label(Label::new(percentage(model.view.zoom)).aligned(0.5));
    bar.put(Widget { visual, ..model.icon_button(commands::ACTUAL_SIZE) }, 68.0, TARGET_SIZE);
    bar.square(model.icon_button(commands::ZOOM_IN));
    bar.square(model.icon_button(commands::FIT_ALL));
    bar.finish("zoom")
}

pub fn pages(&PanelInputs { fonts, model, state, window, .. }: &PanelInputs) -> Option<Panel> {
    let (pages, index) = pages::with_current(model.state())?;
    let kind = pages[index].kind().name();
    let position = |number| {
        Label::new(tr!("page-position", kind = kind, number = number, count = pages.len())).aligned(0.5)
    };
    let mut bar = Layout::bar(fonts);
    // The buttons stay still as the number changes.
    let width = bar.measure(&position(pages.len()), MAX_NAME_WIDTH).x + SPACE_M;
    let visual = Visual::Label(position(index + 1));
    bar.square(model.icon_button(commands::SIDEBAR).selected(state.sidebar.is_open));
    bar.square(model.icon_button(commands::PREVIOUS_PAGE).enabled(index > 0));
    bar.put(Widget { visual, ..model.icon_button(commands::GO_TO_PAGE) }, width, TARGET_SIZE);
    bar.square(model.icon_button(commands::NEXT_PAGE).enabled(index + 1 < pages.len()));
    // In a narrow window these two are only in the menus.
    if window.x >= MEDIUM_WINDOW {
        bar.square(model.icon_button(commands::FIT_WIDTH));
        if pages.iter().any(|page| PdfPage::of(page).is_some()) {
            bar.square(
                model.icon_button(commands::PDF_TEXT).selected(model.state().tools.tool == Tool::PdfText),
            );
        }
    }
    let is_roomy = window.x >= ROOMY_WINDOW;
    if is_roomy {
        bar.square(model.icon_button(commands::ADD_PAGE));
    }
    bar.square(model.icon_button(commands::PAGES));
    bar.square(model.icon_button(commands::PRESENT));
    if is_roomy {
        bar.square(model.icon_button(commands::RECORD).selected(model.lessons.recorder.is_some()));
    }
    Some(bar.finish("pages"))
}

/// With the panels hidden, a pen still needs a way to bring them back. It shows when the pointer is near.
pub fn show_panels_button(&PanelInputs { fonts, model, pointer, .. }: &PanelInputs) -> Panel {
    let mut bar = Layout::bar(fonts);
    bar.square(model.icon_button(commands::HIDE_PANELS).tooltip(tr!("show-panels")));
    let is_near =
        pointer.hovered().is_some() || model.state().pointer_position().max_element() < 4.0 * TARGET_SIZE;
    Panel { opacity: f64::from(is_near), ..bar.finish("show-panels") }
}

fn percentage(zoom: f64) -> String {
    match zoom * 100.0 {
        percent @ ..0.995 => format!("{percent:.*}%", (-percent.log10()).ceil().max(1.0) as usize),
        percent @ ..9_999.5 => format!("{percent:.0}%"),
        _ => format!("{zoom:.0}×"),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_zoom_reads_in_a_few_characters() {
        assert_eq!(
            [1e-5, 0.004, 1.0, 12.5, 1e5].map(super::percentage),
            ["0.001%", "0.4%", "100%", "1250%", "100000×"]
        );
    }
}
