//! The library's boards and folders at one moment.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use rustc_hash::FxHashMap;

use super::index::{IndexedBoard, is_blank};
use super::scan::Scan;
use super::{Folders, LibraryState, Stamp, StoredPath};
use crate::disk;
use crate::i18n::tr;
use crate::search::{self, Query};

#[derive(Clone, Debug, PartialEq)]
pub struct BoardEntry {
    pub path: PathBuf,
    pub name: String,
    pub stamp: Stamp,
    /// When it was last edited, in milliseconds since 1970.
    pub modified: i64,
    /// The same time as it is shown.
    pub date: String,
    /// The name of its folder, unless that is the default one.
    pub folder: String,
    /// Its name and its folder's, normalized.
    name_keywords: String,
    /// The words of its date, normalized.
    date_keywords: String,
    /// The number of its items, unless it is damaged or has not been read yet.
    pub items: Option<usize>,
    /// Why it cannot be read.
    pub error: Option<String>,
    pub is_pinned: bool,
}

impl BoardEntry {
    /// Returns whether each word is in its name or its folder's, or else begins a word of its date.
    pub fn matches(&self, query: &Query) -> bool {
        let is_digit = |character: char| character.is_ascii_digit();
        // "1" finds lessons 1 and 10, but not 21.
        let is_in_name = |word: &&String| {
            let mut starts = self.name_keywords.match_indices(word.as_str()).map(|(start, _)| start);
            starts
                .any(|start| !(word.starts_with(is_digit) && self.name_keywords[..start].ends_with(is_digit)))
        };
        let is_day = |word: &String| word.len() <= 2 && word.chars().all(is_digit);
        let is_in_date = |word: &String| {
            self.date_keywords
                .split(' ')
                .any(|own| if is_day(word) { own == word } else { own.starts_with(word) })
        };
        let others: Vec<&String> = query.words().iter().filter(|word| !is_in_name(word)).collect();
        // A small number is a day of the month only beside another part of a date.
        let names_a_date = query.words().iter().any(|word| !is_day(word) && is_in_date(word));
        others.is_empty() || (names_a_date && others.into_iter().all(is_in_date))
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct Listing {
    /// The boards, newest first.
    pub boards: Vec<BoardEntry>,
    /// The indexes of `boards` in the order of their names.
    pub by_name: Vec<usize>,
    pub templates: Vec<BoardEntry>,
    pub default_folder: PathBuf,
    /// All of the other folders, in the order of their names.
    pub folders: Vec<PathBuf>,
    /// How many boards have changed since the index last read them.
    pub unread: usize,
    /// How many have handwriting that has not been read.
    pub unread_ink: usize,
    counts: FxHashMap<PathBuf, usize>,
}

impl Listing {
    pub(super) fn new(
        scan: Scan,
        indexed: &FxHashMap<PathBuf, IndexedBoard>,
        state: &LibraryState,
        folders: &Folders,
    ) -> Self {
        let mut listing = Self { default_folder: folders.default_folder(), ..Self::default() };
        let templates = folders.templates();
        let zone = TimeZone::system();
        let date_format = tr!("library-date");
        let keyword_format = tr!("library-date-keywords");
        for (path, stamp) in scan.files {
            let current = indexed.get(&path).filter(|board| board.stamp == stamp);
            listing.unread += usize::from(current.is_none());
            let is_template = path.starts_with(&templates);
            if !is_template && current.is_some_and(|board| is_blank(&path, board.is_untouched)) {
                continue;
            }
            listing.unread_ink += usize::from(
                !is_template && current.is_some_and(|board| board.has_ink && board.ink_model.is_none()),
            );
            let name = disk::stem_of(&path);
            // Most files change only because their view has, so a card keeps its place until it has been read.
            let modified = indexed.get(&path).map_or(stamp.milliseconds(), |board| board.modified);
            let time =
                Timestamp::from_millisecond(modified).unwrap_or_default().to_zoned_datetime(zone.clone());
            let folder = Some(disk::folder_of(&path)).filter(|folder| *folder != listing.default_folder);
            let folder_name = folder.and_then(Path::file_name).unwrap_or_default().to_string_lossy();
            let entry = BoardEntry {
                name_keywords: search::normalize(&format!("{name} {folder_name}")),
                date_keywords: search::normalize(&time.strftime(&keyword_format).to_string()),
                folder: folder_name.into(),
                date: time.strftime(&date_format).to_string(),
                items: current.filter(|board| board.error.is_none()).map(|board| board.items),
                error: current.and_then(|board| board.error.clone()),
                is_pinned: state.pinned.contains(&StoredPath(path.clone())),
                path,
                name,
                stamp,
                modified,
            };
            if is_template { &mut listing.templates } else { &mut listing.boards }.push(entry);
        }
        listing.boards.sort_by_key(|board| std::cmp::Reverse(board.modified));
        listing.by_name = (0..listing.boards.len()).collect();
        listing.by_name.sort_by_cached_key(|&index| name_order(&listing.boards[index].name));
        listing.templates.sort_by_cached_key(|template| name_order(&template.name));
        listing.folders =
            scan.folders.into_iter().filter(|folder| *folder != listing.default_folder).collect();
        listing.folders.sort_by_cached_key(|folder| name_order(&folder.to_string_lossy()));
        listing.counts = listing.folders.iter().map(|folder| (folder.clone(), 0)).collect();
        for folder in listing.boards.iter().flat_map(|board| board.path.ancestors().skip(1)) {
            if let Some(count) = listing.counts.get_mut(folder) {
                *count += 1;
            }
        }
        listing
    }

    pub fn board(&self, path: &Path) -> Option<&BoardEntry> {
        self.boards.iter().find(|board| board.path.as_os_str() == path)
    }

    /// Returns how many boards are in a folder, and in the folders within it.
    pub fn count_in(&self, folder: &Path) -> usize {
        self.counts.get(folder).copied().unwrap_or(0)
    }

    /// Returns the folders in `parent`. Those that are elsewhere on the disk count as in the default folder.
    pub fn folders_in<'a>(&'a self, parent: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        let listed: BTreeSet<&Path> = self.folders.iter().map(PathBuf::as_path).collect();
        self.folders.iter().filter(move |folder| {
            let own_parent = folder.parent().filter(|parent| listed.contains(parent));
            own_parent.unwrap_or(&self.default_folder) == parent
        })
    }

    /// Returns the folder that `folders_in` lists this one in.
    pub fn parent_of<'a>(&'a self, folder: &'a Path) -> &'a Path {
        let is_listed = |parent: &&Path| self.folders.iter().any(|other| other == parent);
        folder.parent().filter(is_listed).unwrap_or(&self.default_folder)
    }
}

/// Returns a key that sorts names as people do, with "Week 9" before "week 10".
fn name_order(name: &str) -> Vec<(usize, Vec<u8>)> {
    let name = search::normalize(name);
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let key = |run: &[u8]| {
        if !run[0].is_ascii_digit() {
            return (usize::MAX, run.to_vec());
        }
        let digits: Vec<u8> = run.iter().copied().skip_while(|&digit| digit == b'0').collect();
        (digits.len(), digits)
    };
    runs.map(key).collect()
}
