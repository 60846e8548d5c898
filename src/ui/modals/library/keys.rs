//! What keys do to the library's entries.

use super::entry::Entry;
use super::grid::Grid;
use crate::commands::{self, Command};
use crate::input::{Chord, Key};
use crate::library::{FileOperation, Listing};
use crate::ui::action::{LibraryFile, LibrarySection, NamePurpose, UiAction};
use crate::ui::{Action, LibraryAction};

/// Returns the index that a key moves the focus to from `index`, if it is a key that does so.
pub fn move_focus(key: Key, index: usize, count: usize, grid: Grid) -> Option<usize> {
    let last = count.checked_sub(1)?;
    let is_in_last_row = index / grid.columns == last / grid.columns;
    Some(match key {
        Key::Left => index.saturating_sub(1),
        Key::Right => (index + 1).min(last),
        Key::Up => index.checked_sub(grid.columns).unwrap_or(index),
        Key::Down if is_in_last_row => index,
        Key::Down => (index + grid.columns).min(last),
        Key::PageUp => index.saturating_sub(grid.entries_per_page()),
        Key::PageDown => (index + grid.entries_per_page()).min(last),
        Key::Home => 0,
        Key::End => last,
        _ => return None,
    })
}

/// Returns what a key asks for the entry that has the focus. `command` is what the key runs on a board.
pub fn act_on(entry: Entry, chord: Chord, command: Option<&Command>, listing: &Listing) -> Option<Action> {
    let file = entry.file()?;
    if command == Some(commands::CONTEXT_MENU) {
        return Some(UiAction::OpenFileMenu(file).into());
    }
    let path = match file {
        LibraryFile::Board(path) if command == Some(commands::DUPLICATE) => {
            return Some(LibraryAction::Duplicate(path).into());
        }
        LibraryFile::Folder(path) if !path.starts_with(&listing.default_folder) => return None,
        LibraryFile::Board(path) | LibraryFile::Template(path) | LibraryFile::Folder(path) => path,
    };
    match chord.key {
        Key::Function(2) => Some(UiAction::AskForName(NamePurpose::Rename(path)).into()),
        Key::Delete => Some(FileOperation::Trash(path).into()),
        _ => None,
    }
}

/// Returns what a command's shortcut asks for in the library.
pub fn shortcut(command: &'static Command, section: LibrarySection) -> Option<Action> {
    if command == commands::UNDO {
        Some(LibraryAction::Undo.into())
    } else if command == commands::SEARCH_BOARDS || command == commands::FIND {
        Some(UiAction::ShowSection(LibrarySection::Search).into())
    } else if command == commands::LIBRARY && section == LibrarySection::Search {
        Some(UiAction::ShowSection(LibrarySection::All).into())
    } else {
        (command == commands::OPEN).then(|| command.into())
    }
}
