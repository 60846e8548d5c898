//! Keeps the library's dialog up to date while it shows, and does what it asks for.

use std::time::Duration;

use super::operations::Operations;
use super::search::Search;
use super::thumbnails::Thumbnails;
use crate::app::Request;
use crate::app::opening::AfterOpening;
use crate::app::tabs::Tabs;
use crate::app::window::Window;
use crate::disk;
use crate::document::BoardSource;
use crate::editor::EditorAction;
use crate::formats::export::Export;
use crate::i18n::tr;
use crate::jobs::{Job, JobPanicked, Priority};
use crate::library::{FileOperation, LibraryError, Listing};
use crate::ui::{LibraryAction, LibraryModel};

/// How often the folders are looked through for other programs' changes.
const REFRESH_INTERVAL: Duration = Duration::from_secs(2);
/// The interval while an open board is being saved, whose changes should show soon.
const SAVING_REFRESH_INTERVAL: Duration = Duration::from_millis(250);
/// The longest that the window waits for the first listing, or for results that Enter is to choose from.
const BRIEF_WAIT: Duration = Duration::from_millis(250);
/// The dialog is updated after each time that this many boards have been read.
const READS_PER_LISTING: usize = 200;

#[derive(Default)]
pub struct LibraryController {
    /// There is none while the dialog is closed.
    contents: Option<Contents>,
    operations: Operations,
}

/// What the dialog shows, and the jobs that bring it up to date.
#[derive(Default)]
struct Contents {
    listing: Option<Listing>,
    listing_job: Option<Job<Result<Listing, LibraryError>>>,
    /// This reads boards that have changed, which must not hold up a listing.
    reading_job: Option<Job<bool>>,
    next_refresh: Duration,
    /// The listing has changed since `take_change` was last called.
    has_changed: bool,
    search: Search,
    thumbnails: Thumbnails,
}

impl LibraryController {
    pub fn model(&self) -> Option<LibraryModel<'_>> {
        let contents = self.contents.as_ref()?;
        Some(LibraryModel {
            listing: contents.listing.as_ref()?,
            results: &contents.search.results,
            is_searching: contents.search.is_running(),
            thumbnails: &contents.thumbnails.pictures,
            status: self.operations.status.as_ref(),
            can_undo: self.operations.can_undo(),
        })
    }

    /// Returns when `update` next has something to do. A job wakes the program when it finishes.
    pub fn deadline(&self) -> Option<Duration> {
        self.contents
            .as_ref()
            .filter(|contents| contents.listing_job.is_none())
            .map(|contents| contents.next_refresh)
    }

    /// Returns whether a job is running whose result will change the dialog.
    #[cfg(test)]
    pub fn is_working(&self) -> bool {
        let is_working = |contents: &Contents| {
            let is_listing = contents.listing_job.is_some() || contents.reading_job.is_some();
            is_listing || contents.search.is_running() || contents.thumbnails.is_drawing()
        };
        self.operations.is_running() || self.contents.as_ref().is_some_and(is_working)
    }

    pub fn update(&mut self, tabs: &mut Tabs, window: &mut Window, now: Duration) {
        self.finish_operation(tabs, window, Duration::ZERO);
        if !window.ui.shows_library() {
            self.contents = None;
            self.operations.status = None;
            return;
        }
        let timeout = if self.contents.is_none() { BRIEF_WAIT } else { Duration::ZERO };
        let contents = self.contents.get_or_insert_default();
        contents.refresh(tabs, window, now, timeout);
        contents.thumbnails.collect();
        if let Some(typed) = window.ui.library_query() {
            contents.search.update(typed, &tabs.profile.library, tabs.pool());
        }
    }

    /// Returns whether the boards have been listed anew since the last call, and differ.
    pub fn take_change(&mut self) -> bool {
        self.contents.as_mut().is_some_and(|contents| std::mem::take(&mut contents.has_changed))
    }

    /// Lists and searches again, because more handwriting has been read.
    pub fn search_again(&mut self, tabs: &Tabs, window: &Window) {
        if let Some((contents, typed)) = self.contents.as_mut().zip(window.ui.library_query()) {
            contents.next_refresh = Duration::ZERO;
            contents.search.invalidate();
            contents.search.update(typed, &tabs.profile.library, tabs.pool());
        }
    }

    /// Waits briefly for the results of what has been typed, so that an early Enter takes the first of them.
    pub fn wait_for_search(&mut self, tabs: &Tabs, window: &Window) {
        if let Some((contents, typed)) = self.contents.as_mut().zip(window.ui.library_query()) {
            contents.search.collect(BRIEF_WAIT);
            contents.search.update(typed, &tabs.profile.library, tabs.pool());
            contents.search.collect(BRIEF_WAIT);
        }
    }

    /// Asks for the thumbnails of the cards that have just been laid out.
    pub fn request_thumbnails(&mut self, tabs: &Tabs, window: &Window) {
        if let Some(contents) = &mut self.contents {
            let style = tabs.active().thumbnail_style(window);
            contents.thumbnails.request(
                &window.ui.shown_thumbnails(),
                style,
                &tabs.profile.library,
                tabs.pool(),
            );
        }
    }

    pub fn perform(&mut self, action: LibraryAction, tabs: &mut Tabs, window: &mut Window) {
        self.finish_operation(tabs, window, Duration::MAX);
        match action {
            LibraryAction::Open(path) => tabs.open(BoardSource::InPlace(path), None, window),
            LibraryAction::OpenMatch { path, item, query } => {
                let then = AfterOpening::Edit(EditorAction::ShowMatch { item, query });
                tabs.open(BoardSource::InPlace(path), Some(then), window)
            }
            LibraryAction::OpenSpeech { path, recording, seconds } => {
                tabs.open(BoardSource::InPlace(path), Some(AfterOpening::Play(recording, seconds)), window)
            }
            LibraryAction::OpenInk { path, bounds } => tabs.open(
                BoardSource::InPlace(path),
                Some(AfterOpening::Edit(EditorAction::ShowInk(bounds))),
                window,
            ),
            LibraryAction::NewBoard(folder) => tabs.new_board(folder.as_deref(), window),
            LibraryAction::NewFromTemplate(template) => tabs.new_from_template(template, window),
            LibraryAction::SaveTemplate(name) => {
                let folder = tabs.profile.folders.templates();
                let tab = tabs.active_mut();
                let scene = tab.document.board().scene().clone();
                let export = Export { scene, view: Some(tab.state().camera.view()), ..Export::default() };
                tab.document.jobs.save_template(export, folder, name);
            }
            LibraryAction::Duplicate(from) => {
                tabs.flush(&from);
                let (name, extension) = disk::split_name(&from);
                let to =
                    disk::unused_name(disk::folder_of(&from), &tr!("name-copy", name = name), &extension);
                self.operations.start(FileOperation::Duplicate { from, to }, tabs, window);
            }
            LibraryAction::Run(operation) => self.operations.start(operation, tabs, window),
            LibraryAction::Undo => self.operations.undo(tabs, window),
            LibraryAction::ShowInFileManager(path) => window.requests.push(Request::ShowInFileManager(path)),
        }
    }

    /// Collects a file operation, if one finishes within `timeout`.
    pub fn finish_operation(&mut self, tabs: &mut Tabs, window: &mut Window, timeout: Duration) {
        if self.operations.collect(tabs, window, timeout)
            && let Some(contents) = &mut self.contents
        {
            contents.listing_job = None;
            contents.next_refresh = Duration::ZERO;
        }
    }
}

impl Contents {
    fn refresh(&mut self, tabs: &Tabs, window: &mut Window, now: Duration, timeout: Duration) {
        if Job::take_result(&mut self.reading_job) == Some(Ok(true)) {
            self.next_refresh = now;
        }
        self.collect_listing(tabs, window, Duration::ZERO);
        if self.listing_job.is_none() && now >= self.next_refresh {
            let is_saving = tabs.iter().any(|tab| !tab.document.file.is_settled());
            self.next_refresh = now + if is_saving { SAVING_REFRESH_INTERVAL } else { REFRESH_INTERVAL };
            let library = tabs.profile.library.clone();
            // This comes after any file operation, and after the record of any folder that has just been used.
            self.listing_job =
                Some(tabs.pool().spawn(Priority::Sequential, move |progress| library.refresh(0, progress)));
            self.collect_listing(tabs, window, timeout);
        }
    }

    fn collect_listing(&mut self, tabs: &Tabs, window: &mut Window, timeout: Duration) {
        let Some(result) = self.listing_job.as_ref().and_then(|job| job.wait(timeout)) else { return };
        self.listing_job = None;
        match result {
            Ok(Ok(listing)) => self.set_listing(listing, tabs),
            Ok(Err(error)) => window.show_error(tr!("error-job", cause = error.to_string())),
            Err(JobPanicked) => {}
        }
    }

    fn set_listing(&mut self, listing: Listing, tabs: &Tabs) {
        if listing.unread > 0 && self.reading_job.is_none() {
            let library = tabs.profile.library.clone();
            let read = move |progress: &_| library.update_index(READS_PER_LISTING, progress).is_ok();
            self.reading_job = Some(tabs.pool().spawn(Priority::Indexing, read));
        }
        if self.listing.as_ref() != Some(&listing) {
            self.listing = Some(listing);
            self.has_changed = true;
            self.search.invalidate();
        }
    }
}
