//! The part of the library's dialog that does not scroll: its sections, its text field and its status line.

use lucide_icons::Icon;

use super::selection::Selection;
use crate::i18n::tr;
use crate::text::Fonts;
use crate::ui::action::{LibrarySection, NamePurpose, UiAction};
use crate::ui::field::TextField;
use crate::ui::layout::Layout;
use crate::ui::modals::handwriting::download_button;
use crate::ui::theme::{SPACE_L, SPACE_S, SPACE_XS, TARGET_SIZE};
use crate::ui::widget::{Label, Tone, Widget};
use crate::ui::{LibraryAction, LibraryModel, ViewModel};

/// Each section, with the message that names it.
const SECTIONS: [(&str, LibrarySection); 5] = [
    ("library-all", LibrarySection::All),
    ("library-pins", LibrarySection::Pinned),
    ("library-folders", LibrarySection::Folders),
    ("library-search", LibrarySection::Search),
    ("library-templates", LibrarySection::Templates),
];
const TITLE_WIDTH: f64 = 84.0;

/// `summary` is what the status line says, unless a file has just been operated on.
pub fn lay_out<'a>(
    fonts: &'a Fonts,
    width: f64,
    selection: &Selection,
    field: &TextField,
    model: &ViewModel,
    summary: String,
) -> Layout<'a> {
    // The header's edges line up with the thumbnails, which are inside their cards.
    let mut column = Layout::column(fonts, width - SPACE_S, SPACE_L);
    column.skip(SPACE_S);
    column.put(Label { size: 16, bold: true, ..Label::new(tr!("library-title")) }, TITLE_WIDTH, TARGET_SIZE);
    for (id, section) in SECTIONS {
        let button =
            Widget::button(id, UiAction::ShowSection(section)).selected(section == selection.section);
        column.put(button, column.button_width(&tr!(id)), TARGET_SIZE);
        column.skip(SPACE_XS);
    }
    column.skip(column.room() - TARGET_SIZE);
    column.square(Widget::icon("button-close", Icon::X, UiAction::Close));
    column.space(SPACE_S);
    if let Some(library) = model.library {
        add_field_row(&mut column, selection, field, library);
        column.end_row();
        let lacks_handwriting = selection.section == LibrarySection::Search && library.listing.unread_ink > 0;
        add_status_line(
            &mut column,
            library,
            summary,
            download_button(model.handwriting).filter(|_| lacks_handwriting),
        );
    }
    column.end_header();
    column
}

fn add_field_row(column: &mut Layout, selection: &Selection, field: &TextField, library: LibraryModel) {
    let listing = library.listing;
    let folder = (selection.section == LibrarySection::Folders).then(|| selection.folder(listing));
    let mut buttons = Vec::new();
    if !matches!(selection.section, LibrarySection::Search | LibrarySection::Templates) {
        let order = if selection.sorts_by_name { "library-by-name" } else { "library-by-date" };
        buttons
            .push(Widget { id: "library-order".into(), ..Widget::button(order, UiAction::ToggleSortOrder) });
        if let Some(folder) = folder.filter(|folder| folder.starts_with(&listing.default_folder)) {
            let ask = UiAction::AskForName(NamePurpose::NewFolder(folder.into()));
            buttons.push(Widget::icon("library-new-folder", Icon::FolderPlus, ask));
        }
        buttons
            .push(Widget::button("command-new", LibraryAction::NewBoard(folder.map(Into::into))).primary());
    }
    column.skip(SPACE_S);
    if let Some(folder) = folder {
        let up = Widget::icon("file-up", Icon::ArrowLeft, UiAction::Browse(listing.parent_of(folder).into()));
        column.square(up.enabled(folder != listing.default_folder));
        column.skip(SPACE_XS);
    }
    let hint = match selection.section {
        LibrarySection::Search => "library-search-hint",
        LibrarySection::Templates => "library-template-hint",
        _ => "library-filter-hint",
    };
    column.put(Widget::text_field(hint, field), column.room() - column.buttons_width(&buttons), TARGET_SIZE);
    column.buttons(buttons);
}

fn add_status_line(column: &mut Layout, library: LibraryModel, summary: String, download: Option<Widget>) {
    let label = match library.status {
        Some(status) => Label {
            tone: if status.is_error { Tone::Error } else { Tone::Plain },
            ..Label::new(&status.text)
        },
        None => Label::caption(summary),
    };
    let mut buttons = Vec::from_iter(
        (library.can_undo && library.status.is_some())
            .then(|| Widget::button("command-undo", LibraryAction::Undo)),
    );
    buttons.extend(download);
    column.space(SPACE_XS);
    column.skip(SPACE_S + 2.0);
    column.put(Label { lines: 2, ..label }, column.room() - column.buttons_width(&buttons), TARGET_SIZE);
    column.buttons(buttons);
}
