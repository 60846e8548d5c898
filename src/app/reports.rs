//! Acts on what a tab's jobs and its file report, and tells the user.

use std::path::PathBuf;
use std::time::Duration;

use super::log_event::LogEvent;
use super::tab::Tab;
use super::window::Window;
use super::{Request, presentation};
use crate::commands::FilePurpose;
use crate::disk;
use crate::document::{DocumentId, FileEvent, JobError, JobResult, LoadedImage, SavedCopy};
use crate::editor::EditorAction;
use crate::formats::markup::Clipping;
use crate::geometry::View;
use crate::i18n::tr;
use crate::library::Folders;
use crate::store::Loss;
use crate::ui::{LibraryAction, Modal};

/// An image that has turned out to hold a board, or a copy in which the editing is to go on.
pub struct BoardToOpen {
    pub path: PathBuf,
    /// A copy keeps the view of its original.
    pub view: Option<View>,
    /// The document whose tab it takes the place of, if the copy has all of its edits.
    pub superseded: Option<DocumentId>,
}

/// What the tabs' reports leave to be done.
#[derive(Default)]
pub struct Reports {
    pub to_open: Vec<BoardToOpen>,
    /// The files that boards are now saved in.
    pub new_paths: Vec<PathBuf>,
    pub has_failure: bool,
}

impl Reports {
    /// Acts on one tab's finished jobs, waiting up to `timeout` for each, and keeps its file up to date.
    pub fn collect(&mut self, tab: &mut Tab, window: &mut Window, folders: &Folders, timeout: Duration) {
        tab.finish_large_edit(timeout);
        // An image that arrived now would cut short the stroke that is being drawn.
        let is_held = tab.editor.has_capture() && timeout.is_zero();
        let results = if is_held { Vec::new() } else { tab.document.jobs.take_results(timeout) };
        for result in results {
            match result {
                Ok(result) => self.to_open.extend(job_result(tab, window, result)),
                Err(error) => {
                    self.has_failure = true;
                    job_error(window, error);
                }
            }
        }
        tab.update_file();
        tab.release_saved();
        tab.earlier_board.update(tab.document.file.path());
        for event in tab.take_file_events() {
            self.new_paths.extend(file_event(window, folders, event));
        }
        if let Some(error) = tab.log.flush() {
            window.warn([tr!("banner-input-log-stopped", cause = error.to_string())]);
        }
    }
}

/// Returns a board to open, if the result leads to one.
fn job_result(tab: &mut Tab, window: &mut Window, result: JobResult) -> Option<BoardToOpen> {
    match result {
        JobResult::Image(LoadedImage::Image(asset, size)) => {
            // A replay would keep the image off the board.
            if tab.document.replay.is_some() {
                presentation::end(tab, window);
            }
            tab.send(EditorAction::InsertImage(asset, size));
        }
        JobResult::Image(LoadedImage::Scene(path)) => {
            return Some(BoardToOpen { path, view: None, superseded: None });
        }
        JobResult::Pdf(mut pdf) => {
            presentation::end(tab, window);
            tab.send(LogEvent::Interrupt);
            window
                .warn(pdf.warnings.drain(..).map(|warning| tr!("banner-import-warning", warning = warning)));
            window.ui.open(Modal::insert_pdf(tab.state(), pdf));
        }
        JobResult::Exported { path, warnings } => {
            window.ui.toast(tr!("toast-exported", path = disk::shown(&path)));
            let name = disk::stem_of(&path);
            window.warn(
                warnings
                    .into_iter()
                    .map(|warning| tr!("banner-export-warning", name = &name, warning = warning)),
            );
        }
        JobResult::ExportCancelled => window.ui.toast(tr!("toast-export-cancelled")),
        JobResult::CopySaved(SavedCopy { path, revision, takes_over }) => {
            tab.discardable_revision = revision.or(tab.discardable_revision);
            window.ui.toast(tr!("toast-copy-saved", path = disk::shown(&path)));
            if !tab.document.recordings().is_empty() {
                window.warn([tr!("banner-copy-lacks-recordings")]);
            }
            let superseded = (revision == Some(tab.document.revision())).then(|| tab.document.id());
            return takes_over.then(|| BoardToOpen {
                path,
                view: Some(tab.state().camera.view()),
                superseded,
            });
        }
        JobResult::TemplateSaved(path) => {
            window.ui.toast(tr!("toast-template-saved", name = disk::stem_of(&path)))
        }
        JobResult::Picture(Some(picture)) => {
            window.requests.push(Request::CopyPicture(picture));
            window.ui.toast(tr!("toast-copied-png"));
        }
        JobResult::Replay { player, revision } if revision == tab.document.revision() => {
            presentation::start_replay(tab, window, player)
        }
        JobResult::Svg(Some(svg)) => {
            window.requests.push(Request::Copy(Clipping::plain(svg)));
            window.ui.toast(tr!("toast-copied-svg"));
        }
        JobResult::Svg(None) | JobResult::Picture(None) | JobResult::Replay { .. } => {}
    }
    None
}

pub fn job_error(window: &mut Window, error: JobError) {
    if matches!(&error, JobError::Pdf { path, cause } if window.ask_for_password(FilePurpose::InsertPdf, path, cause))
    {
        return;
    }
    let cause = error.to_string();
    window.show_error(match error {
        JobError::Image { path: Some(path), .. } | JobError::Pdf { path, .. } => {
            tr!("error-insert", path = disk::shown(&path), cause = cause)
        }
        JobError::Image { path: None, .. } => tr!("error-paste", cause = cause),
        JobError::Write { path, .. } => tr!("error-write", path = disk::shown(&path), cause = cause),
        JobError::History(_) => tr!("error-history", cause = cause),
        JobError::Panicked(_) => tr!("error-job", cause = cause),
    });
}

/// Returns the board's new path, if it has one.
pub fn file_event(window: &mut Window, folders: &Folders, event: FileEvent) -> Option<PathBuf> {
    match event {
        FileEvent::Moved(path) => {
            if !folders.is_in_default_folder(&path) {
                window.ui.toast(tr!("toast-saving-to", path = disk::shown(&path)));
            }
            Some(path)
        }
        FileEvent::PartlySaved(path) => Some(path),
        FileEvent::Rewritten => {
            window.ui.toast(tr!("toast-history-cleared"));
            None
        }
        FileEvent::Recovered { lost, how, path } => {
            let id = if how == Loss::Replaced { "banner-file-replaced" } else { "banner-file-deleted" };
            window.warn([tr!(id, lost = disk::shown(&lost), path = disk::shown(&path))]);
            Some(path)
        }
        FileEvent::Reloaded { path, kept: None } => {
            window.ui.toast(tr!("toast-reloaded", name = disk::stem_of(&path)));
            None
        }
        FileEvent::Reloaded { path, kept: Some(kept) } => {
            window.warn([tr!("banner-both-changed", path = disk::shown(&path), kept = disk::shown(&kept))]);
            if let Some(banner) = &mut window.message {
                banner.buttons.insert(0, ("button-open-mine", LibraryAction::Open(kept).into()));
            }
            None
        }
        FileEvent::MoveFailed { path, cause } => {
            window.show_error(tr!("error-write", path = disk::shown(&path), cause = cause));
            None
        }
    }
}
