//! The open tabs, from opening a board to closing it with nothing lost.
//!
//! One tab shows. A tab that the user has left stays open until its jobs have finished, so that their
//! results go to the board that asked for them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::log_event::LogEvent;
use super::profile::{Profile, SavedState};
use super::tab::Tab;
use super::window::Window;
use super::{AppError, presentation, reports};
use crate::commands;
use crate::disk;
use crate::document::{
    Document, DocumentFile, DocumentId, IfMissing, JobError, JobResult, Loaded, Loader, OpenError,
};
use crate::editor::actions::pages;
use crate::editor::{Editor, EditorAction, EditorEvent};
use crate::i18n::tr;
use crate::jobs::{JobPool, Progress};
use crate::model::Scene;
use crate::settings::Setting;
use crate::ui::{Action, Modal};

/// Why a board is being opened, which decides where it goes and what a failure leads to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OpenReason {
    CommandLine,
    /// It was the last board to be open.
    LastBoard,
    User,
}

pub struct Opening {
    pub loader: Loader,
    reason: OpenReason,
    /// The tab shows the board's stored overview, with the camera where the board was left.
    pub shows_overview: bool,
    /// What is drawn until the board has loaded, if it has thumbnails.
    pub preview_scene: Option<Scene>,
}

pub struct Tabs {
    tabs: Vec<Tab>,
    active: usize,
    pub opening: Option<Opening>,
    pub profile: Profile,
    /// The user has asked to quit, and the program does so once no tab is busy.
    pub is_quitting: bool,
    /// Why the file on the command line did not open, until another board is opened.
    launch_error: Option<AppError>,
    pool: JobPool,
}

impl Tabs {
    /// Makes the first tab. It has a scratch board while the board at `first` loads.
    pub fn new(
        editor: Editor,
        first: Option<(PathBuf, OpenReason)>,
        profile: Profile,
        pool: JobPool,
    ) -> Self {
        let file = match &first {
            Some((path, _)) => DocumentFile::scratch(disk::stem_of(path), &profile.folders, pool.waker()),
            None if profile.is_read_only => {
                DocumentFile::scratch(tr!("name-scratch"), &profile.folders, pool.waker())
            }
            None => untitled_file(&profile, &pool),
        };
        let tab = Tab::new(Document::empty(file, &pool), editor, Duration::ZERO, &pool);
        let mut tabs = Self {
            tabs: vec![tab],
            active: 0,
            opening: None,
            profile,
            is_quitting: false,
            launch_error: None,
            pool,
        };
        if let Some((path, reason)) = first {
            tabs.start_opening(path, reason);
        }
        tabs
    }

    pub fn active(&self) -> &Tab {
        &self.tabs[self.active]
    }

    pub fn active_mut(&mut self) -> &mut Tab {
        &mut self.tabs[self.active]
    }

    pub fn iter(&self) -> impl Iterator<Item = &Tab> {
        self.tabs.iter()
    }

    pub fn find_mut(&mut self, id: DocumentId) -> Option<&mut Tab> {
        self.tabs.iter_mut().find(|tab| tab.document.id() == id)
    }

    pub fn pool(&self) -> &JobPool {
        &self.pool
    }

    pub fn set_time(&mut self, now: Duration) {
        for tab in &mut self.tabs {
            tab.now = now;
        }
    }

    pub fn running_export(&self) -> Option<(&Path, &Progress)> {
        self.tabs.iter().find_map(|tab| tab.document.jobs.running_export())
    }

    pub fn take_editor_events(&mut self) -> Vec<EditorEvent> {
        self.tabs.iter_mut().flat_map(Tab::take_editor_events).collect()
    }

    pub fn change_setting(&mut self, setting: Setting) {
        if !self.active().state().settings.has(setting) {
            self.profile.save_setting(setting);
        }
        for tab in &mut self.tabs {
            tab.send(EditorAction::Set(setting));
        }
    }

    /// Reads the list of recent boards afresh, without the active one.
    pub fn list_recent_boards(&mut self) {
        let mut boards = SavedState::load(&self.profile.folders).recent_boards();
        boards.retain(|path| Some(path.as_path()) != self.active().document.file.path());
        self.profile.recent_boards = boards;
    }

    /// Returns false, and says why, while a board is opening or a file dialog is asking about this one.
    pub fn check_not_changing(&self, window: &mut Window) -> bool {
        let message = match (&self.opening, window.is_in_system_dialog) {
            (None, false) => return true,
            (Some(_), _) => tr!("toast-still-opening"),
            (None, true) => tr!("toast-dialog-open"),
        };
        window.ui.toast(message);
        false
    }

    pub fn new_board(&mut self, window: &mut Window) {
        if self.check_not_changing(window) && self.may_leave(window, commands::NEW.into()) {
            let document = Document::empty(untitled_file(&self.profile, &self.pool), &self.pool);
            self.add_tab(document, window);
        }
    }

    /// Opens a board that the user has chosen. `request` is what asks for it again after a question.
    pub fn open(&mut self, path: PathBuf, window: &mut Window, request: Action) {
        if !self.check_not_changing(window) || !self.may_leave(window, request) {
            return;
        }
        match self.tabs.iter().position(|tab| tab.document.file.saves_to(&path)) {
            Some(index) => {
                self.leave_active(window);
                self.active = index;
                self.remember_active();
            }
            None => self.start_opening(path, OpenReason::User),
        }
    }

    /// Cancels the board that is opening, or else the export that is running.
    pub fn cancel_task(&mut self) {
        if let Some(opening) = self.opening.take() {
            self.give_up_opening(opening.reason);
        } else if let Some((_, progress)) = self.running_export() {
            progress.cancel();
        }
    }

    pub fn quit(&mut self, window: &mut Window) {
        self.is_quitting = self.may_leave(window, commands::QUIT.into());
    }

    /// Gives up on the clipboard, whose owner may never answer, and cancels any export.
    pub fn stop_waiting(&mut self) {
        for tab in &mut self.tabs {
            tab.pending_pastes = 0;
            if let Some((_, progress)) = tab.document.jobs.running_export() {
                progress.cancel();
            }
        }
    }

    /// Returns whether the program should end now.
    pub fn is_finished(&self) -> bool {
        let is_unattended_failure = self.launch_error.is_some() && self.profile.is_read_only;
        is_unattended_failure || (self.is_quitting && !self.tabs.iter().any(Tab::is_busy))
    }

    /// Collects what every background thread has produced, and closes the tabs that have no more to do.
    /// It waits up to `load_timeout` for a board that is loading.
    pub fn update(&mut self, window: &mut Window, load_timeout: Duration) {
        self.update_opening(window, load_timeout);
        for index in 0..self.tabs.len() {
            self.update_tab(index, window, Duration::ZERO);
        }
        for error in self.profile.take_errors(Duration::ZERO) {
            let path = disk::shown(&self.profile.folders.settings_file());
            window.show_error(tr!("error-write", path = path, cause = error.to_string()));
        }
        while let Some(index) =
            (0..self.tabs.len()).find(|&index| index != self.active && !self.tabs[index].is_busy())
        {
            let mut tab = self.tabs.remove(index);
            self.active -= usize::from(index < self.active);
            if tab.document.is_untouched() && tab.document.file.is_untitled() {
                tab.document.file.delete_on_close();
            }
            match self.secure(&mut tab) {
                Err(AppError::Rescued { cause, path }) => {
                    window.show_error(tr!("error-rescued", cause = cause, path = disk::shown(&path)))
                }
                Err(error) => window.show_error(tr!(
                    "error-not-saved",
                    cause = tab.document.file.failure().unwrap_or(error.to_string())
                )),
                Ok(()) => {}
            }
            tab.document.close(&self.pool);
        }
    }

    /// Finishes every job and saves every board. No tab is left afterwards.
    pub fn shut_down(&mut self, window: &mut Window) -> Result<(), AppError> {
        if self.tabs.is_empty() {
            return Ok(());
        }
        for index in 0..self.tabs.len() {
            self.tabs[index].deliver(LogEvent::Interrupt);
            self.tabs[index].pending_pastes = 0;
            self.update_tab(index, window, Duration::MAX);
        }
        // What was drawn while the board was loading has nowhere to go until it has loaded.
        if self.opening.as_ref().is_some_and(|opening| opening.reason != OpenReason::User)
            && !self.active().document.is_untouched()
        {
            self.update_opening(window, Duration::MAX);
        }
        self.opening = None;
        let launch_error = self.launch_error.take().filter(|_| self.active().document.is_untouched());
        if launch_error.is_some() {
            // The blank board that stood in for a bad file must not become the last board.
            self.active_mut().document.file.delete_on_close();
        }
        self.leave_active(window);

        let mut result = launch_error.map_or(Ok(()), Err);
        let mut tabs = std::mem::take(&mut self.tabs);
        for tab in &mut tabs {
            result = self.secure(tab).and(result);
        }
        for mut tab in tabs {
            if let Some((path, _)) = tab.document.jobs.running_export() {
                log::warn!("waiting for the export of {} to finish", path.display());
            }
            if let Some(Err(error)) = tab.document.jobs.take_export(Duration::MAX) {
                reports::job_error(window, error);
            }
            tab.document.close(&self.pool);
        }
        self.profile.take_errors(Duration::MAX);
        result
    }

    /// Returns whether the active board is safe to leave. If it is not, asks the user about `request`.
    fn may_leave(&mut self, window: &mut Window, request: Action) -> bool {
        self.active_mut().send(LogEvent::Interrupt);
        if self.active_mut().flush().is_some() {
            // A copy that is being written may hold the unsaved work.
            self.update_tab(self.active, window, Duration::MAX);
        }
        let Some(cause) = self.active_mut().flush() else { return true };
        window.ui.open(Modal::Confirm {
            title: tr!("unsaved-title"),
            text: tr!("unsaved-text", cause = cause),
            buttons: vec![
                ("unsaved-discard", Action::DiscardChanges(Box::new(request))),
                ("button-save-elsewhere", commands::NAME.into()),
            ],
        });
        false
    }

    fn add_tab(&mut self, document: Document, window: &mut Window) {
        if self.active().log.is_recording() {
            log::warn!("recording has stopped, since a log holds one board");
        }
        self.leave_active(window);
        let now = self.active().now;
        let editor = self.active_mut().editor.fork();
        self.tabs.push(Tab::new(document, editor, now, &self.pool));
        self.active = self.tabs.len() - 1;
        self.launch_error = None;
        window.message = None;
    }

    /// Ends all that the active tab does in the window, and gives its tiles back.
    fn leave_active(&mut self, window: &mut Window) {
        let tab = self.active_mut();
        presentation::end(tab, window);
        tab.editor.interrupt(&mut tab.document);
        tab.flush();
        tab.save_view_and_overview(window.scale);
        tab.view.renderer.clear();
        // This tells where an untitled board has been put.
        self.report_file_events(self.active, window);
        self.remember_active();
    }

    fn remember_active(&mut self) {
        let tab = &self.tabs[self.active];
        self.profile.remember(tab.document.file.path().map(Path::to_owned), &tab.state().tools);
    }

    /// Gets a tab's work onto the disk. If its file will not take it, it goes anywhere that will.
    fn secure(&mut self, tab: &mut Tab) -> Result<(), AppError> {
        tab.log.flush();
        let failure = tab.flush();
        tab.release_saved(&self.pool);
        let Some(cause) = failure else { return Ok(()) };
        let Some(path) = tab.document.file.rescue(&tab.document.snapshot()) else {
            return Err(AppError::NotSaved { cause });
        };
        self.profile.remember(Some(path.clone()), &tab.state().tools);
        Err(AppError::Rescued { cause, path })
    }

    /// Acts on one tab's finished jobs, waiting up to `timeout` for each, and keeps its file up to date.
    fn update_tab(&mut self, index: usize, window: &mut Window, timeout: Duration) {
        let tab = &mut self.tabs[index];
        tab.finish_large_edit(timeout);
        // An image that arrived now would cut short the stroke that is being drawn.
        let is_held = index == self.active && tab.editor.has_capture() && timeout.is_zero();
        let results = if is_held { Vec::new() } else { tab.document.jobs.take_results(timeout) };
        for result in results {
            self.report_job(index, window, result);
        }
        self.tabs[index].update_file();
        self.tabs[index].release_saved(&self.pool);
        self.report_file_events(index, window);
        if let Some(error) = self.tabs[index].log.flush() {
            window.warn([tr!("banner-recording-stopped", cause = error.to_string())]);
        }
    }

    fn report_job(&mut self, index: usize, window: &mut Window, result: Result<JobResult, JobError>) {
        match result.map(|result| reports::job_result(&mut self.tabs[index], window, result)) {
            Ok(Some(path)) if self.opening.is_none() && !self.is_quitting => {
                self.start_opening(path, OpenReason::User)
            }
            Ok(_) => {}
            Err(error) => {
                // The window stays, so that the user sees what went wrong.
                self.is_quitting = false;
                reports::job_error(window, error);
            }
        }
    }

    fn report_file_events(&mut self, index: usize, window: &mut Window) {
        for event in self.tabs[index].take_file_events() {
            let path = reports::file_event(window, &self.profile.folders, event);
            if path.is_some() && index == self.active {
                self.profile.remember(path, &self.tabs[index].state().tools);
            }
        }
    }

    fn start_opening(&mut self, path: PathBuf, reason: OpenReason) {
        let if_missing = if reason == OpenReason::CommandLine { IfMissing::Create } else { IfMissing::Fail };
        self.opening = Some(Opening {
            loader: Loader::start(path, if_missing, &self.pool),
            reason,
            shows_overview: false,
            preview_scene: None,
        });
    }

    fn update_opening(&mut self, window: &mut Window, timeout: Duration) {
        let Some(opening) = &mut self.opening else { return };
        let tab = &mut self.tabs[self.active];
        let replaces_scratch = opening.reason != OpenReason::User;
        let has_work = !tab.document.is_untouched() || tab.editor.unfinished().stroke.is_some();
        if replaces_scratch && has_work && tab.document.file.is_scratch() {
            // The load may take long, and what is drawn meanwhile must not wait for it.
            let name = tr!("name-drawn-while-loading", name = tab.document.file.name());
            tab.document.file.keep_as(name);
        }
        // Changing boards now would cut a stroke short, or drop an image that is on its way to the scratch board.
        let is_receiving = tab.pending_pastes > 0 || tab.document.jobs.is_editing_or_copying();
        if tab.editor.has_gesture() || (replaces_scratch && is_receiving) {
            return;
        }
        if let Some(preview) = opening.loader.take_preview(timeout)
            && replaces_scratch
            && tab.state().scene().is_empty()
        {
            opening.shows_overview = true;
            let fitting = || pages::initial_view(preview.scene.as_ref()?, &tab.state().camera);
            tab.send(EditorAction::JumpTo(preview.view.or_else(fitting).unwrap_or_default()));
            opening.preview_scene = preview.scene;
            tab.view.renderer.clear();
            tab.view.renderer.set_appearance(tab.appearance(window));
            tab.view.renderer.load_overview(preview.overview);
        }
        let Some(result) = opening.loader.take_result(timeout, &self.profile.folders) else { return };
        let Some(opening) = self.opening.take() else { return };
        match result {
            Ok(loaded) => self.finish_opening(loaded, &opening, window),
            Err(cause) => self.fail_opening(cause, &opening, window),
        }
    }

    fn finish_opening(
        &mut self,
        Loaded { document, view, warnings }: Loaded,
        opening: &Opening,
        window: &mut Window,
    ) {
        let view_while_loading = self.active().state().camera.view();
        let scratch = if opening.reason == OpenReason::User {
            self.add_tab(document, window);
            None
        } else {
            presentation::end(self.active_mut(), window);
            Some(self.active_mut().replace_document(document))
        };
        let tab = &mut self.tabs[self.active];
        match view {
            Some(view) => {
                if !opening.shows_overview {
                    tab.send(EditorAction::JumpTo(view));
                }
                tab.document.file.set_initial_view(view);
            }
            None => tab.fit(),
        }
        window.warn(warnings);
        if let Some(mut scratch) = scratch {
            tab.carry_over(scratch.board().scene(), view_while_loading);
            if tab.state().view_only && scratch.board().item_count() > 0 {
                window.warn([tr!("banner-drawn-while-loading")]);
            }
            // An export of the scratch board is of what was drawn a moment ago, and so is quick.
            if let Some(Err(error)) = scratch.jobs.take_export(Duration::MAX) {
                reports::job_error(window, error);
            }
            if opening.shows_overview {
                tab.view.renderer.invalidate()
            } else {
                tab.view.renderer.clear()
            }
            tab.stand_in = Some(scratch);
        }
        self.remember_active();
    }

    fn fail_opening(&mut self, cause: OpenError, opening: &Opening, window: &mut Window) {
        let path = opening.loader.path().to_owned();
        let is_fatal = opening.reason == OpenReason::CommandLine && self.profile.is_read_only;
        if !is_fatal {
            window.show_error(tr!("error-open", path = disk::shown(&path), cause = cause.to_string()));
            self.give_up_opening(opening.reason);
        }
        if opening.reason == OpenReason::CommandLine {
            self.launch_error = Some(AppError::Open { path, cause });
        }
    }

    /// Makes a board of its own out of the scratch board that stood in for one that will not load.
    fn give_up_opening(&mut self, reason: OpenReason) {
        if reason != OpenReason::User {
            let tab = &mut self.tabs[self.active];
            if tab.document.file.is_scratch() {
                tab.document.file.keep_as(untitled_name());
            }
            tab.view.renderer.clear();
        }
    }
}

fn untitled_file(profile: &Profile, pool: &JobPool) -> DocumentFile {
    DocumentFile::unplaced(untitled_name(), &profile.folders, pool.waker())
}

fn untitled_name() -> String {
    format!("{} {}", tr!("name-untitled"), jiff::ZonedDateTime::now().date())
}
