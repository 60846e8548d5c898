//! Starts and collects the jobs that read handwriting, and downloads their model.

use std::time::Duration;

use super::finding::Finding;
use super::indexer::Indexer;
use super::selection;
use crate::app::tabs::Tabs;
use crate::app::window::Window;
use crate::commands::HandwritingPurpose;
use crate::document::DocumentId;
use crate::i18n::tr;
use crate::jobs::{Job, Priority};
use crate::recognition::handwriting::InkLine;
use crate::recognition::{self, Model, RecognitionError};
use crate::ui::{Action, HandwritingModel, Modal, Task};

type Outcome<T> = Result<T, RecognitionError>;

type ReadingJob = Job<Outcome<Vec<InkLine>>>;

#[derive(Default)]
pub struct HandwritingController {
    has_model: bool,
    /// The model has failed, so nothing is read until the user asks again.
    has_failed: bool,
    download: Option<Job<Outcome<()>>>,
    finding: Option<Finding>,
    indexer: Indexer,
    /// What the selection is to be read for, once the model has been downloaded.
    postponed: Option<HandwritingPurpose>,
    selection: Option<(HandwritingPurpose, DocumentId, ReadingJob)>,
}

impl HandwritingController {
    pub fn model(&self) -> HandwritingModel<'_> {
        HandwritingModel {
            has_model: self.has_model,
            download: self.download.as_ref().map(|job| job.progress().percent()),
            lines: self.finding.as_ref().map_or(&[], |finding| &finding.lines),
            reading: self.finding.as_ref().and_then(Finding::percent_read),
        }
    }

    pub fn task(&self) -> Option<Task> {
        let download = self.download.as_ref().map(|job| ("task-downloading-handwriting", job.progress()));
        let (id, progress) = download
            .or(self.selection.as_ref().map(|(.., job)| ("task-reading-handwriting", job.progress())))?;
        Some(Task { text: tr!(id), percent: progress.percent() })
    }

    /// Returns false if there was no task.
    pub fn cancel_task(&mut self) -> bool {
        self.postponed = None;
        self.download.take().is_some() || self.selection.take().is_some()
    }

    pub fn deadline(&self) -> Option<Duration> {
        self.indexer.deadline().filter(|_| !self.has_failed)
    }

    /// Reads the selected ink, or first offers to download the model.
    pub fn read_selection(&mut self, purpose: HandwritingPurpose, tabs: &Tabs, window: &mut Window) {
        self.has_failed = false;
        let Ok(reader) = tabs.profile.library.handwriting_reader() else {
            self.postponed = Some(purpose);
            return window.ui.open(Modal::Confirm {
                title: tr!("handwriting-install-title"),
                text: tr!("handwriting-install-text", megabytes = Model::HANDWRITING.megabytes()),
                buttons: vec![("button-download", Action::InstallHandwriting)],
            });
        };
        let tab = tabs.active();
        let scene = tab.state().scene().only(tab.state().selection.items());
        let job = tabs.pool().spawn(Priority::Background, move |progress| reader.read(&scene, progress));
        self.selection = Some((purpose, tab.document.id(), job));
    }

    pub fn install(&mut self, tabs: &Tabs) {
        let models = tabs.profile.folders.models.clone();
        let install = move |progress: &_| recognition::install(Model::HANDWRITING, &models, progress);
        self.download.get_or_insert_with(|| tabs.pool().spawn(Priority::Background, install));
    }

    /// Returns whether a search that is open has more to find. `library_changed` says that its boards have been listed anew.
    pub fn update(
        &mut self,
        tabs: &mut Tabs,
        window: &mut Window,
        library_changed: bool,
        now: Duration,
    ) -> bool {
        if window.ui.is_modal() {
            self.has_model = tabs.profile.folders.models.has(Model::HANDWRITING);
        } else if self.download.is_none() {
            self.postponed = None;
        }
        if library_changed {
            self.indexer.want_library();
        }
        self.run_jobs(tabs, window, now).unwrap_or_else(|error| {
            if !matches!(error, RecognitionError::NotInstalled(_) | RecognitionError::Cancelled) {
                self.has_failed = true;
                window.show_error(tr!("error-handwriting", cause = error.to_string()));
            }
            false
        })
    }

    fn run_jobs(&mut self, tabs: &mut Tabs, window: &mut Window, now: Duration) -> Outcome<bool> {
        if let Some(outcome) = Job::take_result(&mut self.download) {
            outcome??;
            self.has_model = true;
            self.has_failed = false;
            self.indexer.want_library();
            if let Some(purpose) = self.postponed.take() {
                self.read_selection(purpose, tabs, window);
            }
        }
        // A conversion would cut short whatever the user has begun meanwhile.
        if !tabs.active().editor.has_gesture()
            && let Some((purpose, document, job)) = &self.selection
            && let Some(outcome) = job.poll()
        {
            let (purpose, document) = (*purpose, *document);
            self.selection = None;
            if let Some(tab) = tabs.find_mut(document) {
                selection::finish(purpose, outcome??, tab, window);
            }
        }
        if !window.ui.is_finding() {
            self.finding = None;
        } else if self.finding.is_none() && self.has_model {
            let scene = tabs.active().document.board().scene().clone();
            self.finding =
                Some(Finding::start(tabs.profile.library.handwriting_reader()?, scene, tabs.pool()));
        }
        let has_new_lines = self.finding.as_mut().map_or(Ok(false), Finding::update)?;
        let may_index = !self.has_failed && !tabs.profile.is_read_only;
        Ok((may_index && self.indexer.update(tabs, now)?) | has_new_lines)
    }
}
