//! One card or row of the library.

use std::path::Path;

use lucide_icons::Icon;

use crate::disk;
use crate::i18n::tr;
use crate::library::{BoardEntry, BuiltIn, Hit, Template, ThumbnailKey, entry_name};
use crate::recording::clock_time;
use crate::search::{Excerpt, Source};
use crate::ui::action::{LibraryFile, UiAction};
use crate::ui::widget::{Card, Label, Tone, Trigger, Visual, Widget};
use crate::ui::{Action, LibraryAction, LibraryModel};

#[derive(Clone, Copy)]
pub enum Entry<'a> {
    Board(&'a BoardEntry),
    Folder(&'a Path),
    Template(&'a BoardEntry),
    BuiltIn(BuiltIn),
    Result(&'a Hit, &'a Excerpt),
}

/// Returns the id of a file's card. It stays the same when the cards are sorted or others come and go.
pub fn card_id(path: &Path) -> String {
    format!("card-{path:?}")
}

impl Entry<'_> {
    pub fn id(self) -> String {
        match self {
            Self::Board(board) | Self::Template(board) => card_id(&board.path),
            Self::Folder(path) => card_id(path),
            Self::BuiltIn(template) => format!("template-{template:?}"),
            Self::Result(hit, _) => {
                format!("result-{:?}-{:?}-{:?}-{}", hit.path, hit.item, hit.spoken, hit.bounds.min)
            }
        }
    }

    pub fn file(self) -> Option<LibraryFile> {
        match self {
            Self::Board(board) => Some(LibraryFile::Board(board.path.clone())),
            Self::Template(board) => Some(LibraryFile::Template(board.path.clone())),
            Self::Folder(path) => Some(LibraryFile::Folder(path.into())),
            Self::BuiltIn(_) | Self::Result(..) => None,
        }
    }

    /// Returns what a press asks for. `typed` is what was searched for.
    pub fn action(self, typed: &str) -> Action {
        match self {
            Self::Board(BoardEntry { path, .. }) | Self::Result(Hit { path, item: None, .. }, _) => {
                LibraryAction::Open(path.clone()).into()
            }
            Self::Result(&Hit { ref path, item: Some(recording), spoken: Some(at), .. }, _) => {
                LibraryAction::OpenSpeech { path: path.clone(), recording, seconds: at.seconds }.into()
            }
            Self::Result(&Hit { ref path, source: Source::Ink, bounds, .. }, _) => {
                LibraryAction::OpenInk { path: path.clone(), bounds }.into()
            }
            Self::Result(&Hit { ref path, item: Some(item), .. }, _) => {
                LibraryAction::OpenMatch { path: path.clone(), item, query: typed.into() }.into()
            }
            Self::Folder(path) => UiAction::Browse(path.into()).into(),
            Self::Template(board) => {
                LibraryAction::NewFromTemplate(Template::File(board.path.clone())).into()
            }
            Self::BuiltIn(template) => LibraryAction::NewFromTemplate(Template::BuiltIn(template)).into(),
        }
    }

    /// Returns the line that the dialog shows about it while it has the focus.
    pub fn description(self) -> Option<String> {
        match self {
            Self::Board(BoardEntry { name, error: Some(cause), .. }) => {
                Some(tr!("library-failed", name = name, cause = cause))
            }
            Self::Board(BoardEntry { path, .. }) | Self::Result(Hit { path, .. }, _) => {
                Some(disk::shown(path))
            }
            Self::Folder(path) => Some(disk::shown(path)),
            Self::Template(_) | Self::BuiltIn(_) => None,
        }
    }

    pub fn widget(self, library: LibraryModel, typed: &str) -> Widget {
        let trigger = match self.file() {
            Some(file) => Trigger::PressOrHold(self.action(typed), UiAction::OpenFileMenu(file).into()),
            None => Trigger::Press(self.action(typed)),
        };
        Widget { id: self.id().into(), trigger, ..Widget::new(self.visual(library)) }
    }

    fn visual(self, library: LibraryModel) -> Visual {
        let card = |title, detail, key: Option<ThumbnailKey>, icon: Option<Icon>| Card {
            picture: key.as_ref().and_then(|key| library.thumbnails.get(key)?.clone()),
            icon: icon.map(Into::into),
            is_pinned: false,
            tags: Vec::new(),
            title,
            detail,
            key,
        };
        Visual::Card(Box::new(match self {
            Self::Board(board) | Self::Template(board) if board.error.is_some() => {
                let detail = Label { tone: Tone::Error, ..Label::caption(tr!("library-damaged")) };
                card(board.name.clone(), detail, None, Some(Icon::TriangleAlert))
            }
            Self::Board(board) | Self::Template(board) => {
                // A thumbnail is kept with the board's row in the index, and so waits for that.
                let key = board.items.map(|_| ThumbnailKey::File(board.path.clone(), board.stamp));
                Card {
                    is_pinned: board.is_pinned,
                    ..card(board.name.clone(), Label::caption(&board.date), key, None)
                }
            }
            Self::Folder(path) => {
                let detail = tr!("library-count", count = library.listing.count_in(path));
                let is_own = path.starts_with(&library.listing.default_folder);
                let icon = if is_own { Icon::Folder } else { Icon::FolderSymlink };
                card(entry_name(path), Label::caption(detail), None, Some(icon))
            }
            Self::BuiltIn(template) => {
                let key = Some(ThumbnailKey::BuiltIn(template));
                card(template.name(), Label::caption(template.description()), key, None)
            }
            Self::Result(hit, excerpt) => return result_row(hit, excerpt, library),
        }))
    }
}

fn result_row(hit: &Hit, excerpt: &Excerpt, library: LibraryModel) -> Visual {
    let name = hit.item.map(|_| disk::stem_of(&hit.path));
    let page = hit.page.map(|number| tr!("page-number", number = number));
    let time = hit.spoken.map(|at| tr!("library-said-at", time = clock_time(at.seconds)));
    let date = library.listing.board(&hit.path).map(|board| board.date.clone());
    let unsure = (hit.doubt > 0.0).then(|| tr!("handwriting-unsure"));
    let detail = Vec::from_iter([name, page, time, date, unsure].into_iter().flatten()).join("  ·  ");
    let icon = match hit.source {
        _ if hit.item.is_none() => Icon::File,
        Source::Speech => Icon::Mic,
        Source::Ink => Icon::PenLine,
        Source::Text | Source::Pdf => Icon::Type,
    };
    Visual::SearchResult { icon: icon.into(), excerpt: excerpt.clone(), detail }
}
