//! Lists to choose one thing from: the menus and the command palette.

use lucide_icons::Icon;

use crate::commands;
use crate::editor::actions::styling;
use crate::editor::{EditorAction, Tool};
use crate::i18n::{self, tr};
use crate::model::{Head, ShapeKind, StyleProperty};
use crate::text::Fonts;
use crate::ui::action::{Menu, UiAction};
use crate::ui::field::TextField;
use crate::ui::layout::Layout;
use crate::ui::panel::{MODAL, Panel};
use crate::ui::panels::toolbar_groups;
use crate::ui::theme::{SPACE_S, SPACE_XS, TARGET_SIZE};
use crate::ui::widget::{Label, Widget};
use crate::ui::{Action, TabLabel, ViewModel, style_buttons};

pub fn menu(fonts: &Fonts, model: &ViewModel, menu: Menu) -> Panel {
    let groups = match menu {
        Menu::StartHeads => return heads(fonts, model, StyleProperty::StartHead),
        Menu::EndHeads => return heads(fonts, model, StyleProperty::EndHead),
        Menu::ShapeKinds => return shape_kinds(fonts),
        _ => groups(model, menu),
    };
    let back = menu.parent().map(|parent| {
        vec![
            Widget::row(Some(Icon::ChevronLeft), tr!("menu-back"), "")
                .on_press("menu-back", UiAction::SwitchMenu(parent)),
        ]
    });
    list(fonts, if menu == Menu::Main { 328.0 } else { 276.0 }, back.into_iter().chain(groups))
}

/// Lays out groups of items, with dividers between them.
pub fn list(fonts: &Fonts, width: f64, groups: impl IntoIterator<Item = Vec<Widget>>) -> Panel {
    let mut column = Layout::column(fonts, width, SPACE_XS);
    for (index, group) in groups.into_iter().filter(|group| !group.is_empty()).enumerate() {
        if index > 0 {
            column.divider();
        }
        for item in group {
            column.line(item, TARGET_SIZE);
        }
    }
    column.finish(MODAL)
}

/// Returns a menu's items, in groups that dividers go between.
fn groups(model: &ViewModel, menu: Menu) -> Vec<Vec<Widget>> {
    use commands::*;
    let items = |commands: &[&'static Command]| {
        commands.iter().map(|command| model.menu_item(command)).collect::<Vec<_>>()
    };
    let if_enabled =
        |commands: &[&'static Command]| items(commands).into_iter().filter(|item| !item.disabled).collect();
    let submenu = |id: &'static str, icon, menu| {
        vec![Widget::row(Some(icon), tr!(id), "›").on_press(id, UiAction::SwitchMenu(menu))]
    };
    match menu {
        Menu::Main => vec![
            [
                items(&[NEW, OPEN, LIBRARY]),
                submenu("menu-templates", Icon::LayoutTemplate, Menu::Templates),
                items(&[NAME, SAVE_COPY, EXPORT, PRINT, HISTORY]),
            ]
            .concat(),
            [
                items(&[PRESENT, REPLAY, RECORD]),
                if model.document.recordings().is_empty() { Vec::new() } else { items(&[RECORDINGS]) },
                submenu("menu-share", Icon::Users, Menu::Share),
                submenu("menu-teach", Icon::GraduationCap, Menu::Teach),
                submenu("menu-pages", Icon::Files, Menu::Pages),
                submenu("menu-edit", Icon::Pencil, Menu::Edit),
                submenu("menu-view", Icon::Eye, Menu::View),
            ]
            .concat(),
            items(&[SETTINGS, HELP, QUIT]),
        ],
        Menu::MoreTools { is_narrow } | Menu::MoreShapes { is_narrow } => {
            let in_toolbar = toolbar_groups(is_narrow).concat();
            let others = ALL
                .iter()
                .copied()
                .filter(|command| command.tool().is_some() && !in_toolbar.contains(command));
            let (shapes, mut tools): (Vec<_>, Vec<_>) =
                others.partition(|command| command.tool().and_then(Tool::shape_kind).is_some());
            if menu == (Menu::MoreShapes { is_narrow }) {
                return vec![items(&shapes)];
            }
            tools.retain(|command| ![ANGLE_MARK, EQUAL_MARK].contains(command) && model.is_enabled(command));
            tools.extend(is_narrow.then_some(LOCK_TOOL));
            vec![
                [
                    submenu("menu-shapes", Icon::Shapes, Menu::MoreShapes { is_narrow }),
                    items(&[SHAPE_LIBRARY]),
                    submenu("menu-geometry", Icon::DraftingCompass, Menu::Geometry),
                ]
                .concat(),
                items(&tools),
                items(&[INSERT_IMAGE, INSERT_PDF, ADD_PAGE]),
            ]
        }
        Menu::Geometry => {
            vec![items(&[RULER, SET_SQUARE, PROTRACTOR, COMPASS]), items(&[ANGLE_MARK, EQUAL_MARK, PLOT])]
        }
        Menu::Share => vec![items(&[SHARE, JOIN]), if_enabled(&[FOLLOW, SUMMON, STOP_SHARING])],
        Menu::Teach => vec![
            items(&[AUDIENCE]),
            items(&[RECORD, RECORDINGS, MICROPHONE, LISTEN]),
            items(&[SPOTLIGHT, CURTAIN, TIMER, LASER]),
            submenu("menu-geometry", Icon::DraftingCompass, Menu::Geometry),
        ],
        Menu::Presenting => vec![
            items(&[SPOTLIGHT, CURTAIN, TIMER]),
            items(&[RULER, SET_SQUARE, PROTRACTOR, COMPASS]),
            items(&[PLOT, REDO, AUDIENCE, RECORD]),
        ],
        Menu::Pages => vec![
            items(&[ADD_A4_PAGE, ADD_LETTER_PAGE, ADD_WIDE_PAGE, NEW_PAGE, INSERT_PDF]),
            submenu("menu-this-page", Icon::File, Menu::ThisPage),
            items(&[SIDEBAR, FIT_WIDTH, GO_TO_PAGE, SLIDES]),
        ],
        Menu::ThisPage | Menu::Thumbnail => vec![
            items(&[NEW_PAGE, INSERT_PDF, DUPLICATE_PAGE]),
            items(&[ROTATE_PAGE_LEFT, ROTATE_PAGE_RIGHT, MOVE_PAGE_UP, MOVE_PAGE_DOWN]),
            items(&[PLAIN_PAGE, RULED_PAGE, SQUARED_PAGE]),
            items(&[DELETE_PAGE]),
        ],
        Menu::Templates => vec![items(&[NEW_FROM_TEMPLATE, SAVE_AS_TEMPLATE])],
        Menu::Tabs => {
            let row = |(index, tab): (usize, &TabLabel)| {
                let row = Widget::row(Some(Icon::File), &tab.name, "").selected(index == model.active_tab);
                row.on_press(format!("tab-{index}"), Action::SelectTab(index))
            };
            vec![model.tabs.iter().enumerate().map(row).collect()]
        }
        Menu::Edit => vec![
            items(&[UNDO, REDO]),
            items(&[CUT, COPY, PASTE, PASTE_PLAIN, COPY_AS_PNG, COPY_AS_SVG]),
            items(&[SELECT_ALL, UNLOCK_ALL, FIND, SEARCH_BOARDS]),
        ],
        Menu::View => vec![
            items(&[ACTUAL_SIZE, FIT_ALL, FIT_WIDTH, FIT_SELECTION]),
            items(&[
                PAPER,
                TOGGLE_THEME,
                DARK_PAGES,
                SNAP_TO_GRID,
                SIDEBAR,
                LAYERS,
                HIDE_PANELS,
                FULL_SCREEN,
            ]),
        ],
        Menu::Context if model.state().pdf_selection().is_some() => {
            vec![items(&[COPY]), items(&[HIGHLIGHT_PDF_TEXT, UNDERLINE_PDF_TEXT, STRIKE_PDF_TEXT])]
        }
        Menu::Context if model.state().selection.is_empty() => vec![
            [
                if_enabled(&[UNLOCK]),
                items(&[PASTE, PASTE_PLAIN, COPY_AS_PNG, COPY_AS_SVG, SELECT_ALL, UNLOCK_ALL]),
            ]
            .concat(),
            items(&[PAPER, FIT_ALL, HIDE_PANELS]),
        ],
        Menu::Context => vec![
            items(&[CUT, COPY, PASTE, DUPLICATE]),
            if_enabled(&[COPY_AS_TEXT, CONVERT_TO_TEXT]),
            items(&[COPY_AS_PNG, COPY_AS_SVG, COPY_STYLE, PASTE_STYLE]),
            items(&[LINK, COPY_LINK, SAVE_SHAPE]),
            [
                if_enabled(&[PLAY_FROM_HERE, EDIT, GROUP, UNGROUP, TIDY]),
                submenu("menu-arrange", Icon::Layers2, Menu::Arrange),
                items(&[LOCK, DELETE]),
            ]
            .concat(),
        ],
        Menu::Arrange => vec![
            items(&[TO_FRONT, FORWARD, BACKWARD, TO_BACK]),
            items(&[FLIP_HORIZONTAL, FLIP_VERTICAL]),
            items(&[FIT_SELECTION]),
        ],
        Menu::StartHeads | Menu::EndHeads | Menu::ShapeKinds => Vec::new(),
    }
}

fn heads(fonts: &Fonts, model: &ViewModel, property: fn(Head) -> StyleProperty) -> Panel {
    let mut grid = Layout::column(fonts, 5.0 * TARGET_SIZE, SPACE_XS);
    for button in style_buttons::heads(property, &styling::current(model.state())) {
        grid.square(button);
    }
    grid.finish(MODAL)
}

fn shape_kinds(fonts: &Fonts) -> Panel {
    let mut grid = Layout::column(fonts, 4.0 * TARGET_SIZE, SPACE_XS);
    for (name, kind) in ShapeKind::STANDARD {
        let button = Widget::new(style_buttons::shape_sample(&kind))
            .tooltip(i18n::message(&format!("command-{name}"), None));
        grid.square(button.on_press(name, EditorAction::SetShapeKind(kind)));
    }
    grid.finish(MODAL)
}

/// Begins a list with the text field that filters it, which stays still while the list scrolls.
pub fn filtered_list(fonts: &Fonts, width: f64, field: Widget) -> Layout<'_> {
    let mut column = Layout::column(fonts, width, SPACE_S);
    column.line(field, TARGET_SIZE + SPACE_XS);
    column.space(SPACE_S);
    column.end_header();
    column
}

pub fn palette(fonts: &Fonts, model: &ViewModel, field: &TextField) -> Panel {
    let mut column = filtered_list(fonts, 460.0, Widget::text_field("palette-query", field));
    let query = field.text().trim().to_lowercase();
    let mut matches: Vec<_> = commands::ALL
        .iter()
        .map(|&command| (command, command.label().to_lowercase()))
        .filter(|(_, label)| query.split_whitespace().all(|word| label.contains(word)))
        .filter(|(command, _)| {
            model.is_enabled(command)
                && ![commands::PALETTE, commands::CANCEL, commands::RECENT].contains(command)
        })
        .collect();
    matches.sort_by_key(|(_, label)| !label.starts_with(&query));
    if matches.is_empty() {
        column.line(Label::muted(tr!("palette-no-match")).aligned(0.5), TARGET_SIZE);
    }
    for (command, _) in matches {
        column.line(model.menu_item(command), TARGET_SIZE);
    }
    column.finish(MODAL)
}
