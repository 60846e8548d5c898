//! Gives recordings their captions in the background, one at a time.

use rustc_hash::FxHashSet;

use crate::app::tabs::Tabs;
use crate::app::window::Window;
use crate::document::DocumentId;
use crate::i18n::tr;
use crate::jobs::{Job, Priority};
use crate::model::Id;
use crate::recognition::{self, Model, RecognitionError};
use crate::recording::{Caption, Details, Recording};
use crate::store::RecordingEdit;
use crate::ui::Task;

#[derive(Default)]
pub struct Transcriber {
    work: Option<Work>,
    /// The recordings that are transcribed only if the user asks, because that was tried or there was no model.
    passed_over: FxHashSet<Id>,
}

enum Work {
    Downloading(Job<Result<(), RecognitionError>>),
    Transcribing {
        job: Job<Result<Vec<Caption>, RecognitionError>>,
        document: DocumentId,
        recording: Id,
        name: String,
    },
}

impl Transcriber {
    pub fn is_working(&self) -> bool {
        self.work.is_some()
    }

    pub fn task(&self) -> Option<Task> {
        let (text, progress) = match self.work.as_ref()? {
            Work::Downloading(job) => (tr!("task-downloading-speech"), job.progress()),
            Work::Transcribing { job, name, .. } => (tr!("task-transcribing", name = name), job.progress()),
        };
        Some(Task { text, percent: progress.percent() })
    }

    /// Has a recording transcribed, and downloads the model if it is not installed.
    pub fn request(&mut self, recording: Id, tabs: &Tabs) {
        self.passed_over.remove(&recording);
        let models = tabs.profile.folders.models.clone();
        if !models.has(Model::SPEECH) && self.work.is_none() {
            let install = move |progress: &_| recognition::install(Model::SPEECH, &models, progress);
            self.work = Some(Work::Downloading(tabs.pool().spawn(Priority::Recognition, install)));
        }
    }

    pub fn cancel(&mut self) {
        self.work = None;
    }

    /// Collects the work that has finished, and starts on a recording of the board that shows if one needs it.
    /// Returns whether a recording has got its captions.
    pub fn update(&mut self, tabs: &mut Tabs, window: &mut Window) -> bool {
        let outcome = match &self.work {
            None => {
                self.start_next(tabs);
                return false;
            }
            Some(Work::Downloading(job)) => {
                job.poll().map(|result| result.map(|outcome| outcome.map(|()| false)))
            }
            Some(Work::Transcribing { job, document, recording, .. }) => {
                let recording = *recording;
                let document = tabs.find_mut(*document).map(|tab| &mut tab.document);
                let details = document
                    .as_ref()
                    .and_then(|document| document.recording(recording))
                    .map(|found| found.details.clone());
                let Some((document, details)) = document.zip(details) else {
                    // It is taken up again when its board is next opened.
                    self.passed_over.remove(&recording);
                    self.cancel();
                    return false;
                };
                let save = |captions| {
                    document.edit_recordings(RecordingEdit::SetDetails(
                        recording,
                        Details { captions: Some(captions), ..details },
                    ));
                    true
                };
                job.poll().map(|result| result.map(|outcome| outcome.map(save)))
            }
        };
        let Some(outcome) = outcome else { return false };
        self.work = None;
        let cause = match outcome {
            Ok(Ok(has_captions)) => {
                self.start_next(tabs);
                return has_captions;
            }
            Ok(Err(error)) => error.to_string(),
            Err(panicked) => panicked.to_string(),
        };
        window.show_error(tr!("error-transcribe", cause = cause));
        false
    }

    fn start_next(&mut self, tabs: &Tabs) {
        let document = &tabs.active().document;
        let is_recording = tabs.iter().any(|tab| tab.recorder.is_some());
        if is_recording || tabs.profile.is_read_only || document.file.refusal().is_some() {
            return;
        }
        let models = &tabs.profile.folders.models;
        let needs_captions = |recording: &&Recording| {
            recording.details.captions.is_none() && self.passed_over.insert(recording.id)
        };
        if let Some(recording) =
            document.recordings().iter().rev().find(needs_captions).filter(|_| models.has(Model::SPEECH))
        {
            let (copy, models) = (recording.clone(), models.clone());
            let job = tabs.pool().spawn(Priority::Recognition, move |progress| {
                recognition::transcribe(&copy, &models, progress)
            });
            let name = recording.details.name.clone();
            self.work =
                Some(Work::Transcribing { job, document: document.id(), recording: recording.id, name });
        }
    }
}
