//! Which of the library's contents the dialog shows, and in what order.

use std::path::{Path, PathBuf};

use super::entry::Entry;
use crate::disk;
use crate::library::{BoardEntry, BuiltIn, Listing, entry_name};
use crate::search::{self, Query};
use crate::ui::LibraryModel;
use crate::ui::action::LibrarySection;

#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    pub section: LibrarySection,
    /// The folder that the folders section shows, unless that is the default one.
    pub folder: Option<PathBuf>,
    pub sorts_by_name: bool,
}

impl Selection {
    /// Returns the folder that shows. One that has gone gives way to the default one.
    pub fn folder<'a>(&'a self, listing: &'a Listing) -> &'a Path {
        self.folder
            .as_ref()
            .filter(|folder| listing.folders.contains(folder))
            .unwrap_or(&listing.default_folder)
    }

    /// Returns the entries that match what has been typed.
    pub fn entries<'a>(&'a self, library: LibraryModel<'a>, typed: &str) -> Vec<Entry<'a>> {
        let listing = library.listing;
        let query = Query::new(typed);
        let has_name = |name: &str| query.matches(&search::normalize(name));
        let boards = || self.boards(listing, &query).into_iter();
        match self.section {
            LibrarySection::All => boards().map(Entry::Board).collect(),
            LibrarySection::Pinned => boards().filter(|board| board.is_pinned).map(Entry::Board).collect(),
            LibrarySection::Folders => {
                let folder = self.folder(listing);
                let folders = listing.folders_in(folder).filter(|folder| has_name(&entry_name(folder)));
                let boards = boards().filter(|board| disk::folder_of(&board.path).as_os_str() == folder);
                folders.map(|folder| Entry::Folder(folder)).chain(boards.map(Entry::Board)).collect()
            }
            LibrarySection::Search => {
                library.results.iter().map(|(hit, excerpt)| Entry::Result(hit, excerpt)).collect()
            }
            LibrarySection::Templates => {
                let own =
                    listing.templates.iter().filter(|template| has_name(&template.name)).map(Entry::Template);
                own.chain(
                    BuiltIn::ALL
                        .into_iter()
                        .filter(|template| has_name(&template.name()))
                        .map(Entry::BuiltIn),
                )
                .collect()
            }
        }
    }

    /// Returns the boards that match, in order, with the pinned ones first.
    fn boards<'a>(&self, listing: &'a Listing, query: &Query) -> Vec<&'a BoardEntry> {
        let mut boards: Vec<&BoardEntry> = match self.sorts_by_name {
            true => listing.by_name.iter().map(|&index| &listing.boards[index]).collect(),
            false => listing.boards.iter().collect(),
        };
        boards.retain(|board| board.matches(query));
        boards.sort_by_key(|board| !board.is_pinned);
        boards
    }
}
