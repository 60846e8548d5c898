//! Reads handwriting that nobody has searched for yet, so that a later search need not wait.

use std::time::Duration;

use crate::app::tabs::Tabs;
use crate::document::DocumentId;
use crate::geometry::Rect;
use crate::jobs::{Job, Priority};
use crate::model::Scene;
use crate::recognition::RecognitionError;

/// What is in view is read once the board has not changed for this long.
const QUIET_TIME: Duration = Duration::from_secs(3);
/// With more than this around the view, the user is not writing words.
const MAX_ITEMS_AROUND_VIEW: usize = 5000;

#[derive(Default)]
pub struct Indexer {
    /// The board that showed last, and its revision.
    seen: Option<(DocumentId, u64)>,
    /// When the writing in view is to be read.
    due: Option<Duration>,
    /// The library's search has been opened, and its boards have not all been read since.
    is_library_wanted: bool,
    /// It returns whether it has read one of the library's boards.
    job: Option<Job<Result<bool, RecognitionError>>>,
}

impl Indexer {
    pub fn deadline(&self) -> Option<Duration> {
        self.due.filter(|_| self.job.is_none())
    }

    pub fn want_library(&mut self) {
        self.is_library_wanted = true;
    }

    /// Collects a job that has finished and starts the next. Returns whether the library's index has changed.
    pub fn update(&mut self, tabs: &Tabs, now: Duration) -> Result<bool, RecognitionError> {
        let tab = tabs.active();
        let current = (tab.document.id(), tab.document.revision());
        let is_edited = self.seen.replace(current).is_some_and(|seen| seen.0 == current.0 && seen != current);
        if is_edited || (self.due.is_some() && tab.editor.has_gesture()) {
            self.due = Some(now + QUIET_TIME);
        }

        let mut has_changed = false;
        if let Some(outcome) = Job::take_result(&mut self.job) {
            has_changed = outcome??;
            self.is_library_wanted |= has_changed;
        }
        if self.job.is_none() {
            if self.due.take_if(|due| *due <= now).is_some() {
                self.read_view(tabs)?;
            } else if std::mem::take(&mut self.is_library_wanted) {
                self.read_next_board(tabs)?;
            }
        }
        Ok(has_changed)
    }

    fn read_view(&mut self, tabs: &Tabs) -> Result<(), RecognitionError> {
        let reader = tabs.profile.library.handwriting_reader()?;
        let whole = tabs.active().document.board().scene().clone();
        let view = tabs.active().state().camera.visible();
        self.job = Some(tabs.pool().spawn(Priority::Handwriting, move |progress| {
            // A line that is partly in view has to be read whole.
            let around =
                whole.intersecting(Rect::centred(view.centre(), view.size() * glam::dvec2(3.0, 1.2)));
            if around.len() <= MAX_ITEMS_AROUND_VIEW {
                reader.read(&Scene::part_of(&whole, around.into_iter().cloned()), progress)?;
            }
            Ok(false)
        }));
        Ok(())
    }

    fn read_next_board(&mut self, tabs: &Tabs) -> Result<(), RecognitionError> {
        let library = tabs.profile.library.clone();
        let reader = library.handwriting_reader()?;
        self.job = Some(tabs.pool().spawn(Priority::Handwriting, move |progress| {
            let unread = library.boards_with_unread_ink(Some(&reader)).unwrap_or_default();
            unread.first().map_or(Ok(false), |path| library.read_ink(path, &reader, progress).map(|()| true))
        }));
        Ok(())
    }
}
