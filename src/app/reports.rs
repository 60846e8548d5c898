//! Acts on what a tab's jobs and its file report, and tells the user.

use std::path::PathBuf;

use super::tab::Tab;
use super::window::Window;
use super::{Request, presentation};
use crate::document::{FileEvent, JobError, JobResult, LoadedImage};
use crate::editor::EditorAction;
use crate::i18n::tr;
use crate::library::Folders;
use crate::store::{EXTENSION, Loss};
use crate::{disk, formats};

/// Returns a board to open, if the result leads to one.
pub fn job_result(tab: &mut Tab, window: &mut Window, result: JobResult) -> Option<PathBuf> {
    match result {
        JobResult::Image(LoadedImage::Image(asset, size)) => {
            // A replay would keep the image off the board.
            if tab.document.replay.is_some() {
                presentation::end(tab, window);
            }
            tab.send(EditorAction::InsertImage(asset, size));
        }
        JobResult::Image(LoadedImage::Scene(path)) => return Some(path),
        JobResult::Exported { path, warnings } => {
            let path = disk::shown(&path);
            window.ui.toast(tr!("toast-exported", path = &path));
            window.warn(warnings.into_iter().map(|warning| format!("{path}: {warning}")));
        }
        JobResult::ExportCancelled => window.ui.toast(tr!("toast-export-cancelled")),
        JobResult::CopySaved { path, revision } => {
            tab.discardable_revision = revision.or(tab.discardable_revision);
            window.ui.toast(tr!("toast-copy-saved", path = disk::shown(&path)));
            // A copy of a board that can only be viewed is made in order to work on it.
            return Some(path).filter(|path| {
                tab.document.file.refusal().is_some() && formats::has_extension(path, EXTENSION)
            });
        }
        JobResult::Picture(Some(picture)) => {
            window.requests.push(Request::CopyPicture(picture));
            window.ui.toast(tr!("toast-copied-png"));
        }
        JobResult::Replay { player, revision } if revision == tab.document.revision() => {
            presentation::start_replay(tab, window, player)
        }
        JobResult::Picture(None) | JobResult::Replay { .. } => {}
    }
    None
}

pub fn job_error(window: &mut Window, error: JobError) {
    let cause = error.to_string();
    window.show_error(match error {
        JobError::Image { path: Some(path), .. } => {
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
        FileEvent::MoveFailed { path, cause } => {
            window.show_error(tr!("error-write", path = disk::shown(&path), cause = cause));
            None
        }
    }
}
