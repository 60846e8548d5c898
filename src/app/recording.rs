//! Making a recording of a tab's board.

use std::time::Duration;

use super::tab::Tab;
use crate::i18n::tr;
use crate::lesson::{LessonError, Observed, Recorder};
use crate::model::{IdSource, PendingEdits};
use crate::recording::Details;
use crate::store::RecordingEdit;

pub fn start(tab: &mut Tab) {
    let Tab { document, editor, now, .. } = tab;
    let id = IdSource::random().next();
    let name_of = |number: usize| tr!("name-recording", number = number);
    let is_free =
        |name: &String| document.recordings().iter().all(|recording| recording.details.name != *name);
    let details = Details {
        name: (document.recordings().len() + 1..).map(name_of).find(is_free).unwrap_or_default(),
        started: editor.state().time_of_day(*now),
        first_entry: document.history().numbers().end,
        ..Details::default()
    };
    document.edit_recordings(RecordingEdit::SetDetails(id, details));
    let start_time = editor.state().time_of_day(Duration::ZERO);
    tab.recorder =
        Some(Recorder::start(id, *now, start_time, document.history(), document.jobs.pool.waker().clone()));
    observe(tab);
}

/// Records what the window shows now, and saves the sound that has been encoded. An error ends the recording.
pub fn update(tab: &mut Tab) -> Result<(), LessonError> {
    observe(tab);
    let Some(recorder) = &tab.recorder else { return Ok(()) };
    let outcome =
        recorder.take_edits().try_for_each(|edit| edit.map(|edit| tab.document.edit_recordings(edit)));
    outcome.inspect_err(|_| tab.recorder = None)
}

pub fn toggle_pause(tab: &mut Tab) {
    observe(tab);
    match &mut tab.recorder {
        Some(recorder) if recorder.is_paused() => recorder.resume(tab.now),
        Some(recorder) => recorder.pause(tab.now),
        None => {}
    }
}

/// Ends any recording, and saves the rest of it.
pub fn stop(tab: &mut Tab) -> Result<(), LessonError> {
    observe(tab);
    let mut edits = tab.recorder.take().into_iter().flat_map(|recorder| recorder.stop(tab.now));
    edits.try_for_each(|edit| edit.map(|edit| tab.document.edit_recordings(edit)))
}

fn observe(tab: &mut Tab) {
    let Tab { recorder: Some(recorder), document, editor, now, .. } = tab else { return };
    let camera = &editor.state().camera;
    let overlay = editor.overlay(document, camera.view());
    let no_edits = PendingEdits::default();
    let observed = Observed {
        area: camera.visible(),
        aids: editor.state().shown_aids(camera.view(), overlay.reading),
        laser: &overlay.laser,
        preview: editor.previewed_edits().unwrap_or(&no_edits),
        drag: editor.drag_preview().map(|drag| drag.transform),
    };
    recorder.observe(*now, document.history(), observed);
}
