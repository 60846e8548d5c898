//! Carries out the actions of the interface, and the commands that are not the editor's own.

use std::time::Duration;

use super::log_event::LogEvent;
use super::workspace::Workspace;
use super::{Request, presentation, print, recording};
use crate::commands::{
    DebugControl, FilePurpose, HandwritingPurpose, Host, PanelKind, PasteMode, SharingControl, TabControl,
    TeachingControl,
};
use crate::editor::EditorAction;
use crate::formats::export::{Export, Options};
use crate::i18n::{self, tr};
use crate::input::Step;
use crate::render::Appearance;
use crate::settings::{Paper, Setting, Theme};
use crate::ui::{Action, Leader, LessonAction, Modal, ShapeAction, SharingAction};

/// A picture with twice the screen's density stays sharp when it is pasted and enlarged.
const COPIED_PICTURE_DENSITY: f64 = 2.0;

pub fn perform_all(workspace: &mut Workspace, actions: impl IntoIterator<Item = Action>) {
    Dispatcher { workspace }.perform_all(actions);
}

pub struct Dispatcher<'a> {
    pub workspace: &'a mut Workspace,
}

impl Dispatcher<'_> {
    fn perform_all(&mut self, actions: impl IntoIterator<Item = Action>) {
        for action in actions {
            self.perform(action);
            self.workspace.release_board_for_modal();
        }
    }

    fn perform(&mut self, action: Action) {
        let Workspace { tabs, window, library, lessons, handwriting, sharing, shapes, export_dialog, .. } =
            self.workspace;
        let tab = tabs.active_mut();
        // An export, a copy or a replay must have the edit that the user has just made.
        tab.finish_large_edit(Duration::MAX);
        match action {
            Action::Command(command) => match command.host_handler() {
                None => tab.send(command),
                Some(run) if command.is_enabled(&tab.editor, &tab.document) || window.ui.is_typing() => {
                    run(self)
                }
                Some(_) => {
                    if let Some(message) = command.disabled_message {
                        window.ui.toast(tr!(message));
                    }
                }
            },
            Action::Editor(EditorAction::Set(setting)) => {
                tabs.change_setting(setting);
                i18n::set_language(tabs.active().state().settings.language.or(window.system_language));
            }
            Action::Editor(action) => tab.send(action),
            Action::FileChosen(FilePurpose::ImportShapes, path) => {
                shapes.perform(ShapeAction::Import(path), tabs);
                self.show(PanelKind::Shapes);
            }
            Action::Shapes(action) => shapes.perform(action, tabs),
            Action::FileChosen(purpose, path) => self.workspace.files().chosen(purpose, path, false),
            Action::Overwrite(purpose, path) => self.workspace.files().chosen(purpose, path, true),
            Action::DiscardChanges(action) => {
                tab.discardable_revision = Some(tab.document.revision());
                self.perform(*action);
            }
            Action::OpenUrl(url) => window.requests.push(Request::OpenUrl(url)),
            Action::DismissMessage => window.message = None,
            Action::SelectTab(index) => tabs.select(index, window),
            Action::CloseTab(index) => tabs.close(index, window),
            Action::MoveTab(index) => tabs.move_active(index),
            Action::Library(action) => library.perform(action, tabs, window),
            Action::OpenEarlierBoard(path) => tabs.open_earlier_board(path, window),
            Action::DismissEarlierBoard => tab.earlier_board = Default::default(),
            Action::CancelTask => {
                if !tabs.cancel_task(window) && !handwriting.cancel_task() {
                    lessons.cancel_task();
                }
            }
            Action::Lesson(LessonAction::Export(id)) => export_dialog.open(tab, window, Some(id)),
            Action::Lesson(action) => lessons.perform(action, tabs, window),
            Action::Sharing(action) => sharing.perform(action, tabs, window),
            Action::InstallHandwriting => handwriting.install(tabs),
            Action::QuitNow => tabs.stop_waiting(),
            Action::CancelQuit => tabs.is_quitting = false,
            Action::Export(request) => {
                let remembered = export_dialog.accept(request, tab);
                tabs.profile.remember_export(remembered);
                self.workspace.files().ask(FilePurpose::Export);
            }
            Action::Print(layout) => print::start(tab, window, Some(layout)),
            Action::Unlock(purpose, path, password) => self.workspace.files().unlock(purpose, path, password),
            Action::Playback(control) => {
                if let Some(player) = &mut tab.document.replay {
                    player.control(control);
                }
            }
            Action::Restore(number) => presentation::restore(tab, window, number),
            Action::ClearHistory => tab.send(EditorAction::ClearHistory),
            Action::GoToSlide(index) => presentation::go_to_slide(tab, index, EditorAction::FlyTo),
            Action::AddSlide => presentation::add_slide(tab),
            Action::Timer(control) => {
                if let Some(timer) = &mut window.timer {
                    timer.control(control, tab.now);
                }
            }
            Action::Ui(_) => {}
        }
    }

    /// Returns false, and says why, while the board is opening or a file dialog is asking about it.
    fn check_not_changing(&mut self) -> bool {
        if self.workspace.is_opening() {
            self.workspace.window.ui.toast(tr!("toast-still-opening"));
            return false;
        }
        self.workspace.window.check_no_system_dialog()
    }
}

impl Host for Dispatcher<'_> {
    fn new_board(&mut self) {
        self.workspace.tabs.new_board(None, &mut self.workspace.window);
    }

    fn change_tab(&mut self, control: TabControl) {
        let active = self.workspace.tabs.list().active_index();
        let count = self.workspace.tabs.list().len();
        self.perform(match control {
            TabControl::Next => Action::SelectTab((active + 1) % count),
            TabControl::Previous => Action::SelectTab((active + count - 1) % count),
            TabControl::MoveLeft => Action::MoveTab(active.saturating_sub(1)),
            TabControl::MoveRight => Action::MoveTab(active + 1),
            TabControl::Close => Action::CloseTab(active),
        });
    }

    fn choose_file(&mut self, purpose: FilePurpose) {
        if purpose == FilePurpose::Open || self.check_not_changing() {
            self.workspace.files().ask(purpose);
        }
    }

    fn open_export_dialog(&mut self) {
        if self.check_not_changing() {
            let Workspace { tabs, window, lessons, export_dialog, .. } = self.workspace;
            export_dialog.open(tabs.active_mut(), window, lessons.open_recording());
        }
    }

    fn print(&mut self) {
        if self.check_not_changing() {
            print::begin(self.workspace.tabs.active_mut(), &mut self.workspace.window);
        }
    }

    fn quit(&mut self) {
        self.workspace.tabs.quit(&mut self.workspace.window);
    }

    fn show(&mut self, panel: PanelKind) {
        use PanelKind::{Find, Library, Search, TemplateName, Templates};
        // These show or save the board, which must have the text that is being typed.
        if matches!(panel, Find | Library | Search | Templates | TemplateName) {
            self.workspace.tabs.active_mut().send(LogEvent::Interrupt);
        }
        self.workspace.with_ui(|ui, model| ui.show(panel, model));
        let Workspace { tabs, window, library, now, .. } = self.workspace;
        library.update(tabs, window, *now);
    }

    fn move_focus(&mut self, direction: Step) {
        self.workspace.lay_out();
        self.workspace.window.ui.focus_panel(direction);
    }

    fn paste(&mut self, mode: PasteMode) {
        let tab = self.workspace.tabs.active_mut();
        tab.pending_pastes.push_back(mode);
        self.workspace.window.requests.push(Request::Paste(tab.document.id()));
    }

    fn copy_as_png(&mut self) {
        let tab = self.workspace.tabs.active_mut();
        if tab.state().is_editing_source() {
            tab.send(LogEvent::Interrupt);
        }
        let options =
            Options { scale: tab.state().camera.view().zoom * COPIED_PICTURE_DENSITY, ..Options::default() };
        let export = Export { scene: tab.selection_or_board(), options, ..Export::default() };
        tab.document.jobs.copy_picture(export);
    }

    fn copy_as_svg(&mut self) {
        let tab = self.workspace.tabs.active_mut();
        tab.send(LogEvent::Interrupt);
        tab.document.jobs.copy_svg(Export { scene: tab.selection_or_board(), ..Export::default() });
    }

    fn read_handwriting(&mut self, purpose: HandwritingPurpose) {
        let Workspace { tabs, window, handwriting, .. } = self.workspace;
        handwriting.read_selection(purpose, tabs, window);
    }

    fn toggle_slideshow(&mut self) {
        let Workspace { tabs, window, clock, .. } = self.workspace;
        presentation::toggle_slideshow(tabs.active_mut(), window);
        if tabs.active().slideshow.is_some() {
            clock.shows_overlay = false;
            clock.is_paused = false;
        }
    }

    fn teach(&mut self, control: TeachingControl) {
        self.workspace.window.teach(control);
    }

    fn toggle_recording(&mut self) {
        let Workspace { tabs, window, lessons, .. } = self.workspace;
        lessons.toggle_recording(tabs, window);
    }

    fn toggle_recording_pause(&mut self) {
        match self.workspace.tabs.recording_mut() {
            Some(tab) => recording::toggle_pause(tab),
            None => self.workspace.window.ui.toast(tr!("toast-not-recording")),
        }
    }

    fn share(&mut self, control: SharingControl) {
        self.perform(Action::Sharing(match control {
            SharingControl::Share => SharingAction::Share,
            SharingControl::Stop => SharingAction::Stop,
            SharingControl::FollowHost => SharingAction::ToggleFollowing(Leader::Host),
            SharingControl::Summon => SharingAction::Summon,
        }));
    }

    fn toggle_replay(&mut self) {
        presentation::toggle_replay(self.workspace.tabs.active_mut(), &mut self.workspace.window);
    }

    fn toggle_history(&mut self) {
        presentation::toggle_history(self.workspace.tabs.active_mut(), &mut self.workspace.window);
    }

    fn ask_to_clear_history(&mut self) {
        let Workspace { tabs, window, .. } = self.workspace;
        if tabs.active().recorder.is_some() {
            return window.ui.toast(tr!("toast-still-recording"));
        }
        let recordings = tabs.active().document.recordings().len();
        // The question is about the board as it is now, so no earlier version may show behind it.
        presentation::end(tabs.active_mut(), window);
        window.ui.open(Modal::Confirm {
            title: tr!("clear-history-title"),
            text: if recordings == 0 {
                tr!("clear-history-text")
            } else {
                tr!("clear-history-recordings", count = recordings)
            },
            buttons: vec![("clear-history-confirm", Action::ClearHistory)],
        });
    }

    fn toggle_theme(&mut self) {
        let Workspace { tabs, window, .. } = self.workspace;
        let is_dark = tabs.active().appearance(window).dark;
        tabs.change_setting(Setting::Theme(if is_dark { Theme::Light } else { Theme::Dark }));
    }

    fn toggle_dark_pages(&mut self) {
        let Appearance { dark, dark_pages, .. } =
            self.workspace.tabs.active().appearance(&self.workspace.window);
        self.workspace.tabs.change_setting(Setting::DarkPages(!dark_pages));
        if !dark {
            self.toggle_theme();
        }
    }

    fn toggle_grid_snap(&mut self) {
        let Workspace { tabs, window, .. } = self.workspace;
        let snaps = !tabs.active().state().settings.snap_to_grid;
        tabs.change_setting(Setting::SnapToGrid(snaps));
        window.ui.toast(if snaps { tr!("toast-grid-snap-on") } else { tr!("toast-grid-snap-off") });
    }

    fn toggle_full_screen(&mut self) {
        self.workspace.window.requests.push(Request::ToggleFullScreen);
    }

    fn set_pattern(&mut self, pattern: Paper) {
        self.workspace.tabs.active_mut().send(EditorAction::SetPattern(pattern));
    }

    fn debug(&mut self, control: DebugControl) {
        match control {
            DebugControl::Overlay => self.workspace.clock.shows_overlay ^= true,
            DebugControl::Pause => self.workspace.clock.is_paused ^= true,
            DebugControl::SlowMotion => self.workspace.clock.cycle_slow_motion(),
            DebugControl::Step => {
                self.workspace.clock.is_paused = true;
                let actions = self.workspace.tick();
                self.perform_all(actions);
            }
        }
    }
}
