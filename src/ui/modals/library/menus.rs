//! The menu of one of the library's files, and the choice of a folder to move it to.

use std::path::Path;

use lucide_icons::Icon;

use crate::i18n::tr;
use crate::library::{FileOperation, Listing, entry_name};
use crate::text::Fonts;
use crate::ui::action::{LibraryFile, NamePurpose, UiAction};
use crate::ui::modals::dialogs::titled;
use crate::ui::modals::menus::list;
use crate::ui::panel::{MODAL, Panel};
use crate::ui::theme::TARGET_SIZE;
use crate::ui::widget::Widget;
use crate::ui::{Action, LibraryAction, ViewModel};
use crate::{commands, disk};

pub fn file_menu(fonts: &Fonts, model: &ViewModel, file: &LibraryFile) -> Panel {
    list(fonts, 260.0, model.library.map(|library| items(model, library.listing, file)).unwrap_or_default())
}

fn items(model: &ViewModel, listing: &Listing, file: &LibraryFile) -> Vec<Vec<Widget>> {
    let (LibraryFile::Board(path) | LibraryFile::Template(path) | LibraryFile::Folder(path)) = file;
    let path = || path.clone();
    let rename = item(
        "library-rename",
        Icon::TextCursorInput,
        "F2",
        UiAction::AskForName(NamePurpose::Rename(path())),
    );
    let move_to = item("library-move", Icon::FolderInput, "", UiAction::AskForFolder(path()));
    let show = item("library-show", Icon::FolderSearch, "", LibraryAction::ShowInFileManager(path()));
    let trash = vec![item("library-trash", Icon::Trash, "Delete", FileOperation::Trash(path()))];
    match file {
        LibraryFile::Board(board) => {
            let pin = match listing.board(board).is_some_and(|board| board.is_pinned) {
                true => item("library-unpin", Icon::PinOff, "", FileOperation::SetPinned(path(), false)),
                false => item("library-pin", Icon::Pin, "", FileOperation::SetPinned(path(), true)),
            };
            let shortcut = model.keymap.shortcut(commands::DUPLICATE);
            let duplicate =
                item("command-duplicate", Icon::CopyPlus, &shortcut, LibraryAction::Duplicate(path()));
            vec![vec![pin, rename, duplicate, move_to, show], trash]
        }
        LibraryFile::Template(_) => {
            let edit = item("library-edit-template", Icon::Pencil, "", LibraryAction::Open(path()));
            vec![vec![edit, rename, show], trash]
        }
        LibraryFile::Folder(folder) if folder.starts_with(&listing.default_folder) => {
            vec![vec![rename, move_to, show], trash]
        }
        // A folder elsewhere may hold much that is not Inkfield's, and is never moved.
        LibraryFile::Folder(_) => {
            vec![vec![
                show,
                item("library-unlist", Icon::FolderMinus, "", FileOperation::SetListed(path(), false)),
            ]]
        }
    }
}

fn item(id: &'static str, icon: Icon, shortcut: &str, action: impl Into<Action>) -> Widget {
    Widget::row(Some(icon), tr!(id), shortcut).on_press(id, action)
}

pub fn folder_choice(fonts: &Fonts, model: &ViewModel, path: &Path) -> Panel {
    let mut column = titled(fonts, &tr!("library-move-title", name = entry_name(path)), 460.0);
    column.end_header();
    let Some(listing) = model.library.map(|library| library.listing) else { return column.finish(MODAL) };
    let is_folder = listing.folders.iter().any(|folder| folder == path);
    let (own, others): (Vec<_>, Vec<_>) =
        listing.folders.iter().partition(|folder| folder.starts_with(&listing.default_folder));
    let others = others.into_iter().filter(|_| !is_folder);
    for folder in [&listing.default_folder]
        .into_iter()
        .chain(own)
        .chain(others)
        .filter(|folder| !folder.starts_with(path))
    {
        let (icon, name) = match folder.strip_prefix(&listing.default_folder) {
            Ok(inner) if inner.as_os_str().is_empty() => (Icon::LayoutGrid, tr!("library-title")),
            Ok(inner) => (Icon::Folder, inner.display().to_string()),
            Err(_) => (Icon::FolderSymlink, disk::shown(folder)),
        };
        let operation =
            FileOperation::Move { from: path.into(), to: folder.join(path.file_name().unwrap_or_default()) };
        let row = Widget::row(Some(icon), name, "").on_press(format!("folder-{folder:?}"), operation);
        column.line(row.enabled(folder != disk::folder_of(path)), TARGET_SIZE);
    }
    column.finish(MODAL)
}
