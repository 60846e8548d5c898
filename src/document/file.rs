//! Ties a document to its file, and finds it another if it has none or loses the one that it has.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Unfinished;
use super::drafts::Drafts;
use super::in_place::{InPlaceFile, Problem};
use crate::disk;
use crate::geometry::View;
use crate::history::{Entry, Stacks};
use crate::i18n::tr;
use crate::jobs::Waker;
use crate::library::Folders;
use crate::model::Origin;
use crate::store::{
    self, Access, Destination, EXTENSION, Loss, Notice, Overview, RecordingEdit, Refusal, SaveState,
    SavedLog, Snapshot, Store,
};

/// How often a board with no file tries to get one.
const RETRY_INTERVAL: Duration = Duration::from_secs(2);
/// A save that is quicker than this is not shown, or the indicator would flicker with every stroke.
const NOTICEABLE_SAVE: Duration = Duration::from_millis(150);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SaveStatus {
    Saved,
    Saving,
    Failing,
    ViewOnly,
    /// The board is not meant to be kept.
    Scratch,
    /// The board is somebody else's, and its host keeps it.
    Shared,
}

/// Something that happened to the file, which the user may need to be told.
#[derive(Clone, Debug, PartialEq)]
pub enum FileEvent {
    /// The board is now saved at this path.
    Moved(PathBuf),
    /// The file has been written afresh, without its history.
    Rewritten,
    /// What is drawn is being saved at this path, while the rest of the board is still being written.
    PartlySaved(PathBuf),
    /// The board's file was lost while it was open, and the board is now saved again.
    Recovered {
        lost: PathBuf,
        how: Loss,
        path: PathBuf,
    },
    /// Another program has changed the file that is edited in place, and the board is now what that wrote.
    Reloaded {
        path: PathBuf,
        /// Where the user's own version has been put, if that had changed too.
        kept: Option<PathBuf>,
    },
    MoveFailed {
        path: PathBuf,
        cause: String,
    },
}

pub struct DocumentFile {
    store: Store,
    /// The file that is edited in place. The store then has its working copy.
    pub(super) in_place: Option<InPlaceFile>,
    folders: Folders,
    name: String,
    /// The file that is open only for viewing, and why.
    refusal: Option<(PathBuf, Refusal)>,
    is_scratch: bool,
    deletes_on_close: bool,
    /// The file that was lost, which is reported once the board has another.
    loss: Option<(PathBuf, Loss)>,
    /// Where to try first when the board has no file. After that, the default folder is tried.
    preferred_path: Option<PathBuf>,
    next_retry: Duration,
    drafts: Drafts,
    /// The view that needs no saving. If there is none, the next view is saved.
    known_view: Option<View>,
    has_saved_view: bool,
    saving_since: Option<Duration>,
    /// What the store reported before `poll` was called.
    early_notices: Vec<Notice>,
}

impl DocumentFile {
    /// Makes the file of a board that is not saved unless the user names it.
    pub fn scratch(name: String, folders: &Folders, waker: &Waker) -> Self {
        Self { is_scratch: true, ..Self::unplaced(name, folders, waker) }
    }

    /// Makes the file of a board that will be saved in the default folder.
    pub fn unplaced(name: String, folders: &Folders, waker: &Waker) -> Self {
        Self::unplaced_with_log(name, SavedLog::default(), folders, waker)
    }

    /// Makes an unplaced file for a board whose history is in another file, which will not be written.
    pub fn unplaced_with_log(name: String, log: SavedLog, folders: &Folders, waker: &Waker) -> Self {
        Self::new(Store::new(None, log, waker.clone()), name, folders)
    }

    pub fn opened(path: &Path, access: Access, log: SavedLog, folders: &Folders, waker: &Waker) -> Self {
        match access {
            Access::Write(file) => {
                Self::new(Store::new(Some(*file), log, waker.clone()), disk::stem_of(path), folders)
            }
            Access::View(refusal) => {
                let path = path.canonicalize().unwrap_or_else(|_| path.into());
                Self {
                    refusal: Some((path.clone(), refusal)),
                    is_scratch: true,
                    ..Self::unplaced_with_log(disk::stem_of(&path), log, folders, waker)
                }
            }
        }
    }

    pub(super) fn in_place(
        file: InPlaceFile,
        access: Access,
        log: SavedLog,
        folders: &Folders,
        waker: &Waker,
    ) -> Self {
        let opened = Self::opened(file.path(), access, log, folders, waker);
        Self { in_place: Some(file), ..opened }
    }

    fn new(store: Store, name: String, folders: &Folders) -> Self {
        Self {
            store,
            in_place: None,
            folders: folders.clone(),
            name,
            refusal: None,
            is_scratch: false,
            deletes_on_close: false,
            loss: None,
            preferred_path: None,
            next_retry: Duration::ZERO,
            drafts: Drafts::default(),
            known_view: None,
            has_saved_view: false,
            saving_since: None,
            early_notices: Vec::new(),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the file that the board is saved in, or that it was read from if it can only be viewed.
    pub fn path(&self) -> Option<&Path> {
        let viewed = self.refusal.as_ref().map(|(path, _)| path.as_path());
        self.in_place.as_ref().map(InPlaceFile::path).or(self.store.path()).or(viewed)
    }

    pub fn is_in_place(&self) -> bool {
        self.in_place.is_some()
    }

    /// Returns why a file that is edited in place does not follow the board, or would not follow an edit.
    pub fn in_place_problem(&self) -> Option<Problem> {
        self.in_place.as_ref()?.problem()
    }

    /// Returns whether the board is being saved in the file at `path`.
    pub fn saves_to(&self, path: &Path) -> bool {
        self.refusal.is_none() && self.path().is_some_and(|own| disk::same_file(own, path))
    }

    pub fn refusal(&self) -> Option<Refusal> {
        self.refusal.as_ref().map(|(_, refusal)| *refusal)
    }

    /// Returns whether the board still has the name and the place that Inkfield gave it.
    pub fn is_untitled(&self) -> bool {
        crate::i18n::starts_with_message(&self.name, "name-untitled") && self.is_in_default_folder()
    }

    /// Returns whether nothing is left to save, or nothing is meant to be saved.
    pub fn is_settled(&self) -> bool {
        self.is_store_settled() && self.in_place.as_ref().is_none_or(InPlaceFile::is_written)
    }

    /// Returns whether the board's file, or its working copy, holds all of it.
    pub fn is_saved(&self) -> bool {
        self.store.path().is_some() && self.is_store_settled()
    }

    pub(super) fn folders(&self) -> &Folders {
        &self.folders
    }

    pub(super) fn saved_log(&self) -> &SavedLog {
        self.store.saved_log()
    }

    /// Starts saving a scratch board in the default folder, under another name.
    pub fn keep_as(&mut self, name: String) {
        self.name = name;
        self.is_scratch = false;
    }

    /// Asks for a board that has no file yet to be saved in `folder`.
    pub fn place_in(&mut self, folder: &Path) {
        self.preferred_path = Some(disk::unused_name(folder, &self.name, EXTENSION));
    }

    pub fn is_scratch(&self) -> bool {
        self.is_scratch
    }

    /// Returns why there is work that the board's file does not have, if there is.
    pub fn failure(&self) -> Option<String> {
        match self.store.state() {
            SaveState::Failing(cause) if !self.is_scratch => Some(cause),
            _ => {
                let file = self.in_place.as_ref().filter(|file| !file.is_written())?;
                Some(tr!(
                    "cause-in-file",
                    path = disk::shown(file.path()),
                    cause = file.problem()?.to_string()
                ))
            }
        }
    }

    pub fn status(&self, now: Duration) -> SaveStatus {
        match self.saving_since {
            _ if self.refusal.is_some() => SaveStatus::ViewOnly,
            _ if self.is_scratch => SaveStatus::Scratch,
            _ if self.failure().is_some() => SaveStatus::Failing,
            Some(since) if now >= since + NOTICEABLE_SAVE => SaveStatus::Saving,
            _ => SaveStatus::Saved,
        }
    }

    /// Returns when `update` next has something to do, even if nothing else happens.
    pub fn deadline(&self, now: Duration) -> Option<Duration> {
        let timers = self.drafts.deadlines().chain(self.saving_since.map(|since| since + NOTICEABLE_SAVE));
        let retry = self.needs_file().then_some(self.next_retry);
        let in_place = self.in_place.as_ref().and_then(InPlaceFile::deadline);
        timers.filter(|&due| due > now).chain(retry).chain(in_place).min()
    }

    pub(super) fn save(&mut self, entry: Entry, stacks: Stacks) {
        if let Some(file) = &mut self.in_place {
            file.note_edit(entry.number + 1);
        }
        if entry.origin == Origin::LOCAL {
            self.drafts = Drafts::default();
        }
        self.store.save(entry, stacks);
        // Once it has been drawn on, a board must reopen where it was left, and not be fitted.
        if !self.has_saved_view {
            self.known_view = None;
        }
    }

    pub(super) fn save_recording(&mut self, edit: RecordingEdit) {
        self.store.save_recording(edit);
    }

    pub fn save_drafts(&mut self, unfinished: Unfinished, now: Duration) {
        self.drafts.update(unfinished, &mut self.store, now);
    }

    pub fn save_view(&mut self, view: View) {
        if self.known_view.replace(view) != Some(view) {
            self.store.save_view(view);
            self.has_saved_view = true;
        }
    }

    /// Notes the view that the board opened with, which needs no saving.
    pub fn set_initial_view(&mut self, view: View) {
        self.known_view = Some(view);
    }

    pub fn save_overview(&self, view: View, overview: Overview) {
        self.store.save_overview(view, overview);
    }

    /// Collects what the writer thread has to report.
    pub fn poll(&mut self, now: Duration) -> Vec<FileEvent> {
        let notices = [std::mem::take(&mut self.early_notices), self.store.poll()].concat();
        let events = notices.into_iter().filter_map(|notice| self.handle(notice)).collect();
        let is_saving = self.store.state() == SaveState::Saving
            || self.store.is_moving()
            || self.in_place.as_ref().is_some_and(InPlaceFile::is_writing);
        self.saving_since = is_saving.then_some(self.saving_since.unwrap_or(now));
        events
    }

    /// Returns the path to try next, if the board has no file and it is time to try for one.
    pub fn path_to_try(&mut self, now: Duration) -> Option<PathBuf> {
        if !self.needs_file() || now < self.next_retry {
            return None;
        }
        let preferred = self.preferred_path.take();
        self.next_retry = if preferred.is_some() { now } else { now + RETRY_INTERVAL };
        Some(preferred.unwrap_or_else(|| self.folders.new_board_path(&self.name)))
    }

    /// Writes the board to `path`, and goes on saving it there. The old file stays if the user placed it.
    pub fn move_to(&mut self, path: PathBuf, overwrite: bool, board: Snapshot, view: View) {
        let remove_old = self.store.path().is_some() && self.is_in_default_folder();
        let destination = Destination { path, overwrite, remove_old };
        self.store.move_to(destination, board, Some(view));
        // The new file has no draft, so the next one must start from the stroke's first point.
        self.drafts = Drafts::default();
    }

    /// Writes the board afresh over its own file, which drops all that `board` does not hold.
    pub(super) fn rewrite(&mut self, board: Snapshot) {
        // A move that is under way holds the old contents, and decides which file is the board's.
        if self.store.is_moving() {
            self.store.flush();
            let notices = self.store.poll();
            self.early_notices.extend(notices);
        }
        if let Some(path) = self.store.path().map(Path::to_owned) {
            self.store.move_to(
                Destination { path, overwrite: false, remove_old: false },
                board,
                self.known_view,
            );
            self.drafts = Drafts::default();
        }
    }

    /// Waits until all that is queued has been tried, and lets the next try for a file come at once.
    pub fn flush(&mut self) {
        self.store.flush();
        self.next_retry = Duration::ZERO;
    }

    /// Writes the board to a new file wherever one can be made, and returns its path.
    pub fn rescue(&self, board: &Snapshot) -> Option<PathBuf> {
        let name = tr!("name-rescued", name = &self.name);
        let paths =
            [self.folders.new_board_path(&name), disk::unused_name(&std::env::temp_dir(), &name, EXTENSION)];
        // The history is left out if there is no room for it, or it cannot be read.
        let without_history = Snapshot { scene: board.scene.clone(), ..Snapshot::default() };
        let write = |board| paths.iter().find(|path| store::write_whole(path, board, None, false).is_ok());
        [board, &without_history].into_iter().find_map(write).cloned()
    }

    /// Has the board's file deleted when it is closed. Of a file that is edited in place, only the working copy is.
    pub fn delete_on_close(&mut self) {
        self.deletes_on_close = true;
    }

    pub(super) fn close(self) {
        if self.deletes_on_close || self.in_place.as_ref().is_some_and(InPlaceFile::is_written) {
            self.store.discard();
            if let Some(file) = self.in_place {
                file.clean_up();
            }
        }
    }

    fn is_store_settled(&self) -> bool {
        !self.store.is_moving() && (self.is_scratch || self.store.state() == SaveState::Saved)
    }

    /// Returns whether the board is in the default folder, or is on its way there.
    pub fn is_in_default_folder(&self) -> bool {
        self.store.path().map_or(!self.is_scratch, |path| self.folders.is_in_default_folder(path))
    }

    fn needs_file(&self) -> bool {
        !self.is_scratch && self.store.path().is_none() && !self.store.is_moving()
    }

    fn handle(&mut self, notice: Notice) -> Option<FileEvent> {
        match notice {
            // Where a working copy is kept is of no interest to the user.
            Notice::PartlySaved(_) | Notice::Moved(_) if self.in_place.is_some() => None,
            Notice::PartlySaved(path) => Some(FileEvent::PartlySaved(path)),
            Notice::Rewritten => Some(FileEvent::Rewritten),
            Notice::Moved(path) => {
                self.name = disk::stem_of(&path);
                self.is_scratch = false;
                Some(match self.loss.take() {
                    Some((lost, how)) => FileEvent::Recovered { lost, how, path },
                    None => FileEvent::Moved(path),
                })
            }
            Notice::Lost(path, how) => {
                let beside = || {
                    disk::unused_name(disk::folder_of(&path), &tr!("name-kept", name = &self.name), EXTENSION)
                };
                self.preferred_path =
                    Some(if path.symlink_metadata().is_ok() { beside() } else { path.clone() });
                self.next_retry = Duration::ZERO;
                self.loss = Some((path, how));
                None
            }
            // With no file at all, `failure` already reports the cause.
            Notice::NotMoved(path, cause) => (self.store.path().is_some() || self.is_scratch)
                .then_some(FileEvent::MoveFailed { path, cause }),
        }
    }
}
