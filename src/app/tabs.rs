//! The open tabs, from opening a board to closing it with nothing lost.
//!
//! A tab that the user has closed lives on, unseen, until its jobs have finished, so that their results
//! go to the board that asked for them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::DesktopPreferences;
use super::log_event::LogEvent;
use super::opening::{AfterOpening, Opening};
use super::profile::Profile;
use super::reports::{BoardToOpen, Reports};
use super::tab::Tab;
use super::tab_list::TabList;
use super::window::Window;
use super::{AppError, closing, loading};
use crate::commands::{self, FilePurpose};
use crate::disk;
use crate::document::{BoardSource, Document, DocumentFile, DocumentId, OpenError};
use crate::editor::{Editor, EditorAction, EditorEvent};
use crate::i18n::tr;
use crate::jobs::{JobPool, Progress};
use crate::library::{self, Folders, Template};
use crate::settings::{Paper, Setting, SettingsFile};
use crate::ui::{Action, Modal, TAB_STRIP_HEIGHT};

pub struct Tabs {
    list: TabList,
    closing: Vec<Tab>,
    pub profile: Profile,
    /// The user has asked to quit, and the program does so once no tab is busy.
    pub is_quitting: bool,
    /// Why the file on the command line did not open, until another board is opened.
    launch_error: Option<AppError>,
    pool: JobPool,
}

impl Tabs {
    /// Makes a tab for each of `openings`, or else one with a new board, and starts loading the `active` one.
    /// A new board gets `pattern` as its own.
    pub fn new(
        editor: Editor,
        pattern: Option<Paper>,
        mut openings: Vec<Opening>,
        active: usize,
        profile: Profile,
        pool: JobPool,
    ) -> Self {
        let first = (active < openings.len()).then(|| openings.remove(active));
        let new_tab = |editor, opening: Option<Opening>| {
            let file = match opening {
                None if profile.is_read_only => {
                    DocumentFile::scratch(tr!("name-scratch"), &profile.folders, pool.waker())
                }
                _ => first_file(opening.as_ref(), &profile.folders, &pool),
            };
            Tab::new(Document::empty(pattern, file, &pool), editor, opening, Duration::ZERO)
        };
        let others = openings.into_iter().map(|opening| new_tab(editor.fork(), Some(opening)));
        let mut tabs: Vec<Tab> = others.collect();
        tabs.insert(active, new_tab(editor, first));
        loading::start(&mut tabs[active], &profile);
        let list = TabList::new(tabs, active);
        Self { list, closing: Vec::new(), profile, is_quitting: false, launch_error: None, pool }
    }

    pub fn active(&self) -> &Tab {
        self.list.get(self.list.active_index())
    }

    pub fn active_mut(&mut self) -> &mut Tab {
        self.list.get_mut(self.list.active_index())
    }

    /// Returns the tabs that the user sees.
    pub fn list(&self) -> &TabList {
        &self.list
    }

    /// Returns every tab, including those that are closing.
    pub fn iter(&self) -> impl Iterator<Item = &Tab> {
        self.list.iter().chain(&self.closing)
    }

    pub fn find_mut(&mut self, id: DocumentId) -> Option<&mut Tab> {
        self.iter_mut().find(|tab| tab.document.id() == id)
    }

    /// Returns the tab in which a recording is being made.
    pub fn recording_mut(&mut self) -> Option<&mut Tab> {
        self.iter_mut().find(|tab| tab.recorder.is_some())
    }

    pub fn pool(&self) -> &JobPool {
        &self.pool
    }

    pub fn set_time(&mut self, now: Duration) {
        for tab in self.iter_mut() {
            tab.now = now;
        }
    }

    pub fn running_export(&self) -> Option<(&Path, &Progress)> {
        self.iter().find_map(|tab| tab.document.jobs.running_export())
    }

    pub fn take_editor_events(&mut self) -> Vec<EditorEvent> {
        self.iter_mut().flat_map(Tab::take_editor_events).collect()
    }

    pub fn change_setting(&mut self, setting: Setting) {
        if !self.active().state().settings.has(setting) {
            self.profile.save_setting(setting);
        }
        for tab in self.iter_mut() {
            tab.send(EditorAction::Set(setting));
        }
    }

    /// Takes up a change in the desktop's preferences, without saving it as a setting.
    pub fn follow_desktop(&mut self, desktop: DesktopPreferences, window: &mut Window) {
        let before = std::mem::replace(&mut window.desktop, desktop);
        if (before.high_contrast, before.reduced_motion) != (desktop.high_contrast, desktop.reduced_motion) {
            let settings =
                desktop.applied_to(SettingsFile::load(&self.profile.folders.settings_file()).settings);
            for tab in self.iter_mut() {
                tab.send(EditorAction::Set(Setting::HighContrast(settings.high_contrast)));
                tab.send(EditorAction::Set(Setting::ReducedMotion(settings.reduced_motion)));
            }
        }
    }

    /// Opens a new board in a new tab. It is saved in `folder`, or else in the default one.
    pub fn new_board(&mut self, folder: Option<&Path>, window: &mut Window) {
        if window.check_no_system_dialog() {
            self.add(None, window);
            if let Some(folder) = folder {
                self.active_mut().document.file.place_in(folder);
            }
        }
    }

    pub fn new_from_template(&mut self, template: Template, window: &mut Window) {
        self.open(BoardSource::Template(template, untitled_name()), None, window);
    }

    /// Goes to the tab of a board that the user has chosen, or opens it in a new tab, which takes the place
    /// of a blank one. `then` is done once the board shows.
    pub fn open(&mut self, source: BoardSource, then: Option<AfterOpening>, window: &mut Window) {
        if !window.check_no_system_dialog() {
            return;
        }
        let has_board = |tab: &Tab| tab.path().zip(source.path()).is_some_and(|(a, b)| disk::same_file(a, b));
        if let Some(index) = self.closing.iter().position(has_board) {
            self.list.push(self.closing.remove(index));
        }
        let found = self.list.iter().position(has_board);
        match found {
            // A board that could only be viewed may be free to edit by now.
            Some(index) if self.list.get(index).document.file.refusal().is_some() => {
                self.unload(index, window);
                self.activate(index, window);
            }
            Some(index) => self.activate(index, window),
            None => {
                let blank = self.active().is_unused().then_some(self.list.active_index());
                self.add(Some(Opening::new(source)), window);
                if let Some(index) = blank {
                    self.remove(index, window);
                }
            }
        }
        let tab = self.active_mut();
        match (&mut tab.opening, then) {
            (Some(opening), then) => opening.then = then.or(opening.then.take()),
            (None, Some(then)) => tab.follow_up(then),
            (None, None) => {}
        }
    }

    /// Opens the board that the active one's file was imported into before. The new import goes if it is unused.
    pub fn open_earlier_board(&mut self, path: PathBuf, window: &mut Window) {
        let import = self.list.active_index();
        self.open(BoardSource::InPlace(path), None, window);
        if self.list.active_index() != import && self.list.get(import).is_needless_import() {
            self.remove(import, window);
        } else {
            self.list.get_mut(import).earlier_board = Default::default();
        }
    }

    pub fn select(&mut self, index: usize, window: &mut Window) {
        if index < self.list.len() && window.check_no_system_dialog() {
            self.activate(index, window);
        }
    }

    pub fn move_active(&mut self, index: usize) {
        if index != self.list.active_index() {
            self.list.move_active(index);
            self.remember();
        }
    }

    /// Closes a tab, unless that would lose work. Closing the only one leaves a new board.
    pub fn close(&mut self, index: usize, window: &mut Window) {
        if index < self.list.len()
            && window.check_no_system_dialog()
            && self.may_close(index, window, Action::CloseTab(index))
        {
            self.remove(index, window);
        }
    }

    /// Waits until the file at `path` has all of its board's edits, if that is open.
    pub fn flush(&mut self, path: &Path) {
        for tab in self.iter_mut().filter(|tab| tab.document.file.saves_to(path)) {
            tab.flush();
        }
    }

    /// Closes the boards at or under `path` so that they can be moved, and keeps their tabs until `release`.
    /// Returns false if a board is busy or is not saved.
    pub fn hold(&mut self, path: &Path, window: &mut Window) -> bool {
        let is_affected =
            |tab: &Tab| tab.path().is_some_and(|own| own.starts_with(path) || disk::same_file(own, path));
        for index in (0..self.list.len()).rev() {
            if is_affected(self.list.get(index)) {
                self.update_opening(index, window, Duration::MAX);
            }
        }
        let affected: Vec<usize> =
            (0..self.list.len()).filter(|&index| is_affected(self.list.get(index))).collect();
        let is_ready = |tab: &mut Tab| !tab.is_busy() && tab.recorder.is_none() && tab.flush().is_none();
        if self.closing.iter().any(is_affected)
            || !affected.iter().all(|&index| is_ready(self.list.get_mut(index)))
        {
            return false;
        }
        for index in affected {
            self.unload(index, window);
            if let Some(opening) = &mut self.list.get_mut(index).opening {
                opening.is_held = true;
            }
        }
        true
    }

    /// Lets the tabs that `hold` kept load again, from where their boards are now. The others are closed.
    pub fn release(&mut self, moved: Option<(&Path, &Path)>, window: &mut Window) {
        for index in (0..self.list.len()).rev() {
            let Some(opening) = self.list.get_mut(index).opening.as_mut().filter(|opening| opening.is_held)
            else {
                continue;
            };
            let old = opening.source.path().unwrap_or(Path::new(""));
            let path = moved.and_then(|(from, to)| library::moved(old, from, to)).unwrap_or(old.into());
            let exists = path.exists();
            opening.source = BoardSource::InPlace(path);
            opening.is_held = false;
            if !exists {
                self.remove(index, window);
            }
        }
        self.remember();
    }

    /// Cancels the board that is opening, or else the export that is running. Returns false if there is neither.
    pub fn cancel_task(&mut self, window: &mut Window) -> bool {
        if self.active().opening.is_some() {
            self.give_up_opening(self.list.active_index(), window);
        } else if let Some((_, progress)) = self.running_export() {
            progress.cancel();
        } else {
            return false;
        }
        true
    }

    pub fn quit(&mut self, window: &mut Window) {
        self.is_quitting =
            (0..self.list.len()).all(|index| self.may_close(index, window, commands::QUIT.into()));
    }

    /// Gives up on the clipboard, whose owner may never answer, and cancels any export.
    pub fn stop_waiting(&mut self) {
        for tab in self.iter_mut() {
            tab.pending_pastes.clear();
            if let Some((_, progress)) = tab.document.jobs.running_export() {
                progress.cancel();
            }
        }
    }

    /// Returns whether the program should end now.
    pub fn is_finished(&self) -> bool {
        let is_unattended_failure = self.launch_error.is_some() && self.profile.is_read_only;
        is_unattended_failure || (self.is_quitting && !self.iter().any(Tab::is_busy))
    }

    /// Collects what every background thread has produced, and closes the tabs that have no more to do.
    /// It waits up to `load_timeout` for the active tab's board to load.
    pub fn update(&mut self, window: &mut Window, load_timeout: Duration) {
        let top_inset = if self.list.len() > 1 { TAB_STRIP_HEIGHT } else { 0.0 };
        for tab in self.list.iter_mut().filter(|tab| tab.state().camera.top_inset != top_inset) {
            tab.send(EditorAction::SetTopInset(top_inset));
        }
        // A log that has been played has said what the panels were, and its view must stay as it ended.
        let side_panels = window.ui.side_panels();
        if self.active().state().side_panels != side_panels && !self.profile.is_read_only {
            self.active_mut().send(EditorAction::SetSidePanels(side_panels));
        }
        let active = self.list.active_index();
        loading::start(self.list.get_mut(active), &self.profile);
        for index in (0..self.list.len()).rev() {
            self.update_opening(index, window, if index == active { load_timeout } else { Duration::ZERO });
        }
        self.collect_reports(window, Duration::ZERO);
        for error in self.profile.take_errors(Duration::ZERO) {
            let path = disk::shown(&self.profile.folders.settings_file());
            window.show_error(tr!("error-write", path = path, cause = error.to_string()));
        }
        self.close_finished(window);
    }

    /// Finishes every job and saves every board. No tab is left afterwards.
    pub fn shut_down(&mut self, window: &mut Window) -> Result<(), AppError> {
        if self.list.len() == 0 {
            return Ok(());
        }
        self.is_quitting = true;
        for tab in self.iter_mut() {
            tab.deliver(LogEvent::Interrupt);
            closing::stop_recording(tab);
            tab.pending_pastes.clear();
        }
        self.collect_reports(window, Duration::MAX);
        for index in (0..self.list.len()).rev() {
            self.finish_opening_if_drawn_on(index, window);
        }
        for index in (0..self.list.len()).rev() {
            if index != self.list.active_index() && self.list.get(index).is_unused() {
                self.remove(index, window);
            }
        }
        self.close_finished(window);
        let launch_error = self.launch_error.take().filter(|_| self.active().document.is_untouched());
        if launch_error.is_some() {
            // The blank board that stood in for a bad file must not become the last board.
            self.active_mut().document.file.delete_on_close();
        }
        closing::leave(self.active_mut(), window);
        for tab in self.iter_mut() {
            tab.flush();
        }
        // This tells where the untitled boards have been put.
        self.collect_reports(window, Duration::ZERO);
        self.remember();

        let mut result = launch_error.map_or(Ok(()), Err);
        let mut tabs = self.list.take_all();
        tabs.append(&mut self.closing);
        for tab in &mut tabs {
            tab.opening = None;
            if tab.is_needless_import() {
                tab.document.file.delete_on_close();
            }
            result = closing::secure(tab, &mut self.profile).and(result);
        }
        for tab in tabs {
            closing::close(tab, window);
        }
        self.profile.take_errors(Duration::MAX);
        result
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Tab> {
        self.list.iter_mut().chain(&mut self.closing)
    }

    /// Returns whether a tab is safe to close. If it is not, shows it and asks the user about `request`.
    fn may_close(&mut self, index: usize, window: &mut Window, request: Action) -> bool {
        let tab = self.list.get_mut(index);
        tab.send(LogEvent::Interrupt);
        closing::stop_recording(tab);
        if tab.flush().is_some() {
            // A copy that is being written may hold the unsaved work. The user is leaving, so it is not opened.
            Reports::default().collect(tab, window, &self.profile.folders, Duration::MAX);
        }
        let Some(cause) = tab.flush() else { return true };
        self.activate(index, window);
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

    /// Adds a tab and shows it. Without an `opening`, it has a new board.
    fn add(&mut self, opening: Option<Opening>, window: &mut Window) {
        let tab = self.make_tab(opening);
        let index = self.list.push(tab);
        self.launch_error = None;
        self.activate(index, window);
    }

    fn make_tab(&self, opening: Option<Opening>) -> Tab {
        let file = first_file(opening.as_ref(), &self.profile.folders, &self.pool);
        let document = Document::empty(Some(self.active().state().settings.paper), file, &self.pool);
        let active = self.active();
        Tab::new(document, active.editor.fork(), opening, active.now)
    }

    fn activate(&mut self, index: usize, window: &mut Window) {
        if index != self.list.active_index() {
            if self.active().log.is_recording() {
                log::warn!("recording has stopped, since a log holds one board");
            }
            closing::leave(self.active_mut(), window);
            self.list.activate(index);
            window.message = None;
            self.active_mut().resize(window.ui.size);
            self.remember();
        }
        loading::start(self.list.get_mut(index), &self.profile);
    }

    /// Takes a tab out of the list, to be closed once its jobs have finished.
    fn remove(&mut self, index: usize, window: &mut Window) {
        if index == self.list.active_index() {
            match self.list.previous() {
                Some(previous) => self.activate(previous, window),
                None => self.add(None, window),
            }
        }
        // What was drawn while a board loaded stays as a board of its own.
        let mut tab = self.list.remove(index);
        tab.opening = None;
        self.closing.push(tab);
        self.remember();
    }

    /// Closes the boards that have left the list and have no more to do. One that was never used is deleted.
    fn close_finished(&mut self, window: &mut Window) {
        for mut tab in self.closing.extract_if(.., |tab| !tab.is_busy()) {
            if tab.is_unused() || tab.is_needless_import() {
                tab.document.file.delete_on_close();
            }
            closing::secure_and_close(tab, window, &mut self.profile);
        }
    }

    /// Closes a tab's board, which loads again when the tab is next shown.
    fn unload(&mut self, index: usize, window: &mut Window) {
        let Some(path) = self.list.get(index).path().map(Path::to_owned) else { return };
        // A file that is edited in place does not store the view.
        let old = self.list.get(index);
        let then = old
            .document
            .file
            .is_in_place()
            .then(|| AfterOpening::Edit(EditorAction::JumpTo(old.state().camera.view())));
        let opening = Opening { then, ..Opening::new(BoardSource::InPlace(path)) };
        let mut stand_in = self.make_tab(Some(opening));
        stand_in.editor.take_over_from(&self.active().editor);
        let mut tab = std::mem::replace(self.list.get_mut(index), stand_in);
        closing::leave(&mut tab, window);
        closing::secure_and_close(tab, window, &mut self.profile);
    }

    /// Records the open boards and the tools for the next launch.
    fn remember(&mut self) {
        self.profile.set_tabs(self.list.iter().filter_map(Tab::path).map(Path::to_owned).collect());
        let tab = self.list.get(self.list.active_index());
        // A board that fails to load must not be the one that the next launch opens.
        let path = tab.document.file.path().filter(|_| tab.opening.is_none());
        self.profile.remember(path.map(Path::to_owned), &tab.state().tools);
    }

    /// Acts on every tab's finished jobs, waiting up to `timeout` for each, and keeps the files up to date.
    fn collect_reports(&mut self, window: &mut Window, timeout: Duration) {
        let mut reports = Reports::default();
        for tab in self.list.iter_mut().chain(&mut self.closing) {
            reports.collect(tab, window, &self.profile.folders, timeout);
        }
        // The window stays, so that the user sees what went wrong.
        self.is_quitting &= !reports.has_failure;
        for path in reports.new_paths.iter().cloned() {
            self.profile.remember(Some(path), &self.list.get(self.list.active_index()).state().tools);
        }
        if !reports.new_paths.is_empty() {
            self.remember();
        }
        if !self.is_quitting {
            for BoardToOpen { path, view, superseded } in reports.to_open {
                let then = view.map(|view| AfterOpening::Edit(EditorAction::JumpTo(view)));
                self.open(BoardSource::File(path), then, window);
                let index = self.list.iter().position(|tab| Some(tab.document.id()) == superseded);
                if let Some(index) = index.filter(|&index| index != self.list.active_index()) {
                    self.remove(index, window);
                }
            }
        }
    }

    fn update_opening(&mut self, index: usize, window: &mut Window, timeout: Duration) {
        match loading::update(self.list.get_mut(index), window, &self.profile, timeout) {
            Ok(true) => self.remember(),
            Ok(false) => {}
            Err(cause) => self.fail_opening(index, cause, window),
        }
    }

    /// What was drawn while a board was loading has nowhere to go until it has loaded.
    fn finish_opening_if_drawn_on(&mut self, index: usize, window: &mut Window) {
        if !self.list.get(index).document.is_untouched() {
            self.update_opening(index, window, Duration::MAX);
        }
    }

    fn fail_opening(&mut self, index: usize, cause: OpenError, window: &mut Window) {
        let Some(Opening { source, is_from_command_line, .. }) = self.list.get_mut(index).opening.take()
        else {
            return;
        };
        let path = source.path().map_or_else(|| source.name().into(), Path::to_owned);
        let is_fatal = is_from_command_line && self.profile.is_read_only;
        if !is_fatal {
            self.give_up_opening(index, window);
            if !matches!(&cause, OpenError::Read(cause) if window.ask_for_password(FilePurpose::Open, &path, cause))
            {
                window.show_error(tr!("error-open", path = disk::shown(&path), cause = cause.to_string()));
            }
        }
        if is_from_command_line {
            self.launch_error = Some(AppError::Open { path, cause });
        }
    }

    /// Closes the tab of a board that will not load. If the scratch board that stood in for it has been drawn
    /// on, or is the only one, it becomes a board of its own.
    fn give_up_opening(&mut self, index: usize, window: &mut Window) {
        let has_others = self.list.len() > 1;
        let tab = self.list.get_mut(index);
        tab.opening = None;
        if has_others && tab.document.is_untouched() && !tab.editor.has_gesture() {
            return self.remove(index, window);
        }
        if tab.document.file.is_scratch() {
            tab.document.file.keep_as(untitled_name());
        }
        tab.view.clear();
    }
}

/// Returns the file of a tab's first board: the scratch one that stands in for `opening`, or else a new one.
fn first_file(opening: Option<&Opening>, folders: &Folders, pool: &JobPool) -> DocumentFile {
    match opening {
        Some(opening) => DocumentFile::scratch(opening.source.name(), folders, pool.waker()),
        None => DocumentFile::unplaced(untitled_name(), folders, pool.waker()),
    }
}

fn untitled_name() -> String {
    format!("{} {}", tr!("name-untitled"), jiff::ZonedDateTime::now().date())
}
