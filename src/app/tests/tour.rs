//! Opens every panel, menu and dialog in turn, in any language.

use crate::app::dispatcher::Dispatcher;
use glam::DVec2;

use super::rig::Rig;
use crate::commands;
use crate::ui::{Menu, Modal};

/// Calls `inspect` with each place drawn, and with a name for the place.
pub fn visit_everything(rig: &mut Rig, mut inspect: impl FnMut(&mut Rig, &str)) {
    let mut visit = |rig: &mut Rig, place: &str| {
        rig.app.frame();
        inspect(rig, place);
        // The rest of a long list is painted only when it is scrolled to.
        for _ in 0..if rig.app.workspace.window.ui.is_modal() { 12 } else { 0 } {
            rig.keys("PageDown");
            rig.app.frame();
        }
        inspect(rig, place);
        rig.keys("Escape");
    };
    visit(rig, "an empty board");
    rig.drag([400.0, 250.0], [500.0, 260.0]);
    for tool in [
        "P",
        "M",
        "E",
        "S",
        "A",
        "R Enter",
        "T Enter",
        "N Enter",
        "X Enter",
        "Shift+T Enter",
        "Y Enter",
        "F Enter",
        "Ctrl+Enter",
        "U",
    ] {
        rig.keys(tool);
        visit(rig, tool);
        rig.keys("Escape");
    }
    for keys in [
        "Ctrl+L Ctrl+B Ctrl+A",
        "Shift+F10",
        "F1",
        "Ctrl+,",
        "Ctrl+K",
        "Ctrl+E",
        "Ctrl+F",
        "Ctrl+J",
        "Ctrl+Shift+B",
        "Ctrl+O",
        "Ctrl+S",
        "Ctrl+H",
        "Ctrl+R",
        "F9",
        "Ctrl+Alt+S",
        "Ctrl+N",
    ] {
        rig.keys(keys);
        visit(rig, keys);
    }
    rig.keys("Ctrl+Tab Ctrl+Shift+O");
    rig.until_listed();
    visit(rig, "the library");
    for command in [
        commands::PAPER,
        commands::NEW_PAGE,
        commands::RECORDINGS,
        commands::MICROPHONE,
        commands::JOIN,
        commands::TIMER,
        commands::CLEAR_HISTORY,
        commands::NEW_FROM_TEMPLATE,
        commands::SAVE_AS_TEMPLATE,
    ] {
        command.host_handler().unwrap()(&mut Dispatcher { workspace: &mut rig.app.workspace });
        visit(rig, command.name);
    }
    let menus = [
        Menu::Main,
        Menu::Edit,
        Menu::View,
        Menu::Teach,
        Menu::Share,
        Menu::Pages,
        Menu::ThisPage,
        Menu::Templates,
        Menu::Geometry,
        Menu::Arrange,
        Menu::Context,
        Menu::MoreTools { is_narrow: true },
        Menu::MoreShapes { is_narrow: true },
    ];
    for modal in menus.map(|menu| Modal::Menu(menu, DVec2::ZERO)).into_iter().chain([Modal::Language]) {
        let place = format!("{modal:?}");
        rig.app.workspace.window.ui.open(modal);
        visit(rig, &place);
    }
}
