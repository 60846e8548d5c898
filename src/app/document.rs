//! Ties the open board to its file: passes on each step, drafts a long stroke or text, and finds the board
//! another home if it loses the one it has.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::Folders;
use crate::disk;
use crate::editor::Editor;
use crate::geometry::View;
use crate::jobs::Waker;
use crate::model::{Id, Item, LiveStroke};
use crate::store::{Access, Destination, EXTENSION, Notice, Refusal, SaveState, Store};
use crate::ui::Saving;

const UNTITLED: &str = "Untitled";
/// Well inside the promised second, with the write itself allowed for.
const DRAFT_INTERVAL: Duration = Duration::from_millis(700);
const HOMING_INTERVAL: Duration = Duration::from_secs(2);
/// A save quicker than this is not shown, or the sign would flicker with every stroke.
const NOTICEABLE: Duration = Duration::from_millis(150);

/// How much of the live stroke the file has.
struct Draft {
    id: Id,
    samples: usize,
    settled: usize,
    due: Duration,
}

pub struct Document {
    pub store: Store,
    pub name: String,
    /// The file that is open only for viewing, and why.
    pub refusal: Option<(PathBuf, Refusal)>,
    /// It is not meant to have a file.
    pub is_scratch: bool,
    /// It was never named or drawn on, and its file would only be clutter.
    pub discard_on_close: bool,
    /// What became of its last file, to be told once it has another.
    pub loss: Option<String>,
    /// Where to try first, if it has no file. After that the data folder is tried.
    preferred_home: Option<PathBuf>,
    next_homing: Duration,
    draft: Option<Draft>,
    /// The text being typed as the file has it, and when to look at it again if it has changed since.
    typed: (Option<Arc<Item>>, Option<Duration>),
    /// The view that needs no saving. With none, whatever view comes next is saved.
    pub known_view: Option<View>,
    view_is_in_file: bool,
    saving_since: Option<Duration>,
}

impl Document {
    pub fn scratch(name: &str, waker: &Waker) -> Self {
        Self { is_scratch: true, ..Self::homeless(name.into(), waker) }
    }

    /// Gets a file in the data folder as soon as it is kept up.
    pub fn homeless(name: String, waker: &Waker) -> Self {
        Self::new(Store::new(None, waker.clone()), name)
    }

    pub fn untitled(waker: &Waker) -> Self {
        Self::homeless(format!("{UNTITLED} {}", jiff::ZonedDateTime::now().date()), waker)
    }

    pub fn opened(path: &Path, access: Access, waker: &Waker) -> Self {
        match access {
            Access::Write(file) => Self::new(Store::new(Some(*file), waker.clone()), disk::stem_of(path)),
            Access::View(refusal) => {
                let path = path.canonicalize().unwrap_or_else(|_| path.into());
                Self {
                    name: disk::stem_of(&path),
                    refusal: Some((path, refusal)),
                    ..Self::scratch("", waker)
                }
            }
        }
    }

    fn new(store: Store, name: String) -> Self {
        Self {
            store,
            name,
            refusal: None,
            is_scratch: false,
            discard_on_close: false,
            loss: None,
            preferred_home: None,
            next_homing: Duration::ZERO,
            draft: None,
            typed: (None, None),
            known_view: None,
            view_is_in_file: false,
            saving_since: None,
        }
    }

    pub fn path(&self) -> Option<&Path> {
        self.store.path().or(self.refusal.as_ref().map(|(path, _)| path.as_path()))
    }

    pub fn is_untitled(&self, folders: &Folders) -> bool {
        self.name.starts_with(UNTITLED) && self.store.path().is_some_and(|path| folders.holds(path))
    }

    /// Whether there is nothing left to save, or nothing that is meant to be.
    pub fn is_settled(&self) -> bool {
        !self.store.is_moving() && (self.is_scratch || self.store.state() == SaveState::Saved)
    }

    pub fn close(self) {
        if self.discard_on_close {
            self.store.discard();
        }
    }

    /// Why there is work that exists only in memory, if there is.
    pub fn trouble(&self) -> Option<String> {
        match self.store.state() {
            SaveState::Trouble(cause) if !self.is_scratch => Some(cause),
            _ => None,
        }
    }

    pub fn saving(&self, now: Duration) -> Saving {
        match self.saving_since {
            _ if self.refusal.is_some() => Saving::ViewOnly,
            _ if self.is_scratch => Saving::Never,
            _ if self.trouble().is_some() => Saving::Trouble,
            Some(since) if now >= since + NOTICEABLE => Saving::UnderWay,
            _ => Saving::Saved,
        }
    }

    /// When `keep_up` next has something to do, even if nothing else happens.
    pub fn deadline(&self, now: Duration) -> Option<Duration> {
        let homing = self.needs_home().then_some(self.next_homing);
        let timers = [
            self.draft.as_ref().map(|draft| draft.due),
            self.typed.1,
            self.saving_since.map(|since| since + NOTICEABLE),
        ];
        timers.into_iter().flatten().filter(|&due| due > now).chain(homing).min()
    }

    /// Hands the store all that has happened, and answers what it has to report.
    pub fn keep_up(&mut self, editor: &mut Editor, folders: &Folders, now: Duration) -> Vec<Notice> {
        for entry in editor.space.board.take_journal() {
            self.store.save(entry);
            (self.draft, self.typed) = (None, (None, None));
            // Once drawn on, a board must reopen where it was left and not be fitted.
            self.known_view = self.known_view.filter(|_| self.view_is_in_file);
        }
        self.draft_stroke(editor.live_stroke(), now);
        self.draft_text(editor.typed_item().filter(|item| !item.text().trim().is_empty()), now);
        if editor.is_resting() {
            self.save_view(editor.space.camera.view());
        }

        let notices = self.store.poll();
        notices.iter().for_each(|notice| self.heed(notice));
        if self.needs_home() && now >= self.next_homing {
            let preferred = self.preferred_home.take();
            self.next_homing = if preferred.is_some() { now } else { now + HOMING_INTERVAL };
            let path = preferred.unwrap_or_else(|| folders.new_board(&self.name));
            self.move_to(Destination { path, overwrite: false, remove_old: false }, editor);
        }
        let is_saving = self.store.state() == SaveState::Saving || self.store.is_moving();
        self.saving_since = is_saving.then_some(self.saving_since.unwrap_or(now));
        notices
    }

    pub fn save_view(&mut self, view: View) {
        if self.known_view.replace(view) != Some(view) {
            self.store.save_view(view);
            self.view_is_in_file = true;
        }
    }

    /// Makes the next `keep_up` try for a home at once.
    pub fn hurry(&mut self) {
        self.next_homing = Duration::ZERO;
    }

    pub fn move_to(&mut self, to: Destination, editor: &mut Editor) {
        editor.space.board.take_journal().into_iter().for_each(|entry| self.store.save(entry));
        self.store.move_to(to, editor.space.board.snapshot(), Some(editor.space.camera.view()));
        // The new file has no draft, so the next one must start from the stroke's first point.
        (self.draft, self.typed) = (None, (None, None));
    }

    fn needs_home(&self) -> bool {
        !self.is_scratch && self.store.path().is_none() && !self.store.is_moving()
    }

    fn heed(&mut self, notice: &Notice) {
        match notice {
            Notice::Moved(path) => (self.name, self.is_scratch) = (disk::stem_of(path), false),
            Notice::Lost(path, _) => {
                let beside =
                    || disk::unused_name(disk::folder_of(path), &format!("{} (kept)", self.name), EXTENSION);
                self.preferred_home =
                    Some(if path.symlink_metadata().is_ok() { beside() } else { path.clone() });
                self.hurry();
            }
            Notice::NotMoved(..) => {}
        }
    }

    fn draft_text(&mut self, item: Option<&Arc<Item>>, now: Duration) {
        let (saved, due) = &mut self.typed;
        match item {
            _ if saved.as_ref() == item => *due = None,
            Some(_) if now < *due.get_or_insert(now + DRAFT_INTERVAL) => {}
            Some(item) => {
                self.store.save_draft(Item::clone(item), 0);
                self.typed = (Some(item.clone()), None);
            }
            None => {
                self.store.clear_draft();
                self.typed = (None, None);
            }
        }
    }

    fn draft_stroke(&mut self, stroke: Option<&LiveStroke>, now: Duration) {
        let id = stroke.map(|stroke| stroke.template().id);
        if self.draft.take_if(|draft| Some(draft.id) != id).is_some_and(|discarded| discarded.samples > 0) {
            self.store.clear_draft();
        }
        let Some((stroke, id)) = stroke.zip(id) else { return };
        let draft = self.draft.get_or_insert(Draft { id, samples: 0, settled: 0, due: now + DRAFT_INTERVAL });
        if now >= draft.due && stroke.sample_count() > draft.samples {
            self.store.save_draft(stroke.item_from(draft.settled), draft.settled);
            *draft = Draft {
                id,
                samples: stroke.sample_count(),
                settled: stroke.settled().len(),
                due: now + DRAFT_INTERVAL,
            };
        }
    }
}
