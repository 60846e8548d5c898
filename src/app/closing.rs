//! Leaves a tab, and closes its board with nothing lost.

use std::time::Duration;

use super::board_view::BoardView;
use super::input_log::InputLog;
use super::profile::Profile;
use super::tab::Tab;
use super::window::Window;
use super::{AppError, participation, presentation, recording, reports};
use crate::disk;
use crate::i18n::tr;

/// Ends all that a tab does in the window, and gives its tiles back.
pub fn leave(tab: &mut Tab, window: &mut Window) {
    presentation::end(tab, window);
    tab.editor.interrupt(&mut tab.document);
    tab.update_file();
    tab.save_view_and_overview(window.scale);
    tab.view = BoardView::new(&tab.document.jobs.pool);
    tab.log.flush();
    tab.log = InputLog::default();
}

pub fn stop_recording(tab: &mut Tab) {
    if let Err(error) = recording::stop(tab) {
        log::warn!("the end of the recording was not saved: {error}");
    }
}

/// Gets a tab's work onto the disk. If its file will not take it, it goes anywhere that will.
pub fn secure(tab: &mut Tab, profile: &mut Profile) -> Result<(), AppError> {
    if let Err(error) = participation::stop(tab, false) {
        log::warn!("sharing did not end cleanly: {error}");
    }
    let failure = tab.flush();
    tab.release_saved();
    let result = match failure {
        None => Ok(()),
        Some(cause) => {
            let Some(path) = tab.document.file.rescue(&tab.document.snapshot()) else {
                return Err(AppError::NotSaved { cause });
            };
            profile.remember(Some(path.clone()), &tab.state().tools);
            Err(AppError::Rescued { cause, path })
        }
    };
    // The edits that are only in a working copy have been rescued, or else the user has given them up.
    if tab.document.file.is_in_place() && tab.document.file.failure().is_some() {
        tab.document.file.delete_on_close();
    }
    result
}

/// Secures and closes a tab while the program goes on, and tells the user of any failure.
pub fn secure_and_close(mut tab: Tab, window: &mut Window, profile: &mut Profile) {
    match secure(&mut tab, profile) {
        Err(AppError::Rescued { cause, path }) => {
            window.show_error(tr!("error-rescued", cause = cause, path = disk::shown(&path)))
        }
        Err(error) => window.show_error(tr!(
            "error-not-saved",
            cause = tab.document.file.failure().unwrap_or(error.to_string())
        )),
        Ok(()) => {}
    }
    for event in tab.take_file_events() {
        reports::file_event(window, &profile.folders, event);
    }
    close(tab, window);
}

/// Closes a tab that has been secured, once any export has finished.
pub fn close(mut tab: Tab, window: &mut Window) {
    if let Some((path, _)) = tab.document.jobs.running_export() {
        log::warn!("waiting for the export of {} to finish", path.display());
    }
    if let Some(Err(error)) = tab.document.jobs.take_export(Duration::MAX) {
        reports::job_error(window, error);
    }
    tab.document.close();
}
