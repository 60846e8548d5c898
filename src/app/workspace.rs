//! Everything that is open: the tabs, the window, and the controllers of features that span boards.

use std::time::{Duration, Instant};

use glam::DVec2;

use super::board_view::FrameOptions;
use super::clock::Clock;
use super::export_dialog::ExportDialog;
use super::files::FileChooser;
use super::handwriting::HandwritingController;
use super::lessons::LessonController;
use super::library::LibraryController;
use super::log_event::LogEvent;
use super::opening::Opening;
use super::profile::Profile;
use super::saved_state::SavedState;
use super::shape_library::ShapeLibrary;
use super::sharing::SharingController;
use super::stats::Stats;
use super::tabs::Tabs;
use super::view_model::Sources;
use super::window::Window;
use super::{AppError, Launch, Request, presentation, view_model};
use crate::commands::Keymap;
use crate::editor::{Editor, EditorAction, EditorEvent, EditorState};
use crate::geometry::View;
use crate::i18n;
use crate::input::Input;
use crate::jobs::{JobPool, Waker};
use crate::model::IdSource;
use crate::render::Viewport;
use crate::settings::SettingsFile;
use crate::ui::{Action, Ui, ViewModel};

pub struct Workspace {
    pub tabs: Tabs,
    pub window: Window,
    pub clock: Clock,
    pub stats: Stats,
    pub keymap: Keymap,
    pub library: LibraryController,
    pub lessons: LessonController,
    pub handwriting: HandwritingController,
    pub sharing: SharingController,
    pub shapes: ShapeLibrary,
    pub export_dialog: ExportDialog,
    /// The time of the last frame.
    pub now: Duration,
}

impl Workspace {
    pub fn new(launch: Launch, waker: Waker) -> Result<Self, AppError> {
        let mut settings_file = SettingsFile::load(&launch.folders.settings_file());
        let keymap = Keymap::new(&mut settings_file);
        let saved = SavedState::load(&launch.folders);
        saved.clean_up_after_moves();
        let header = launch.header(settings_file.settings, saved.tools.clone());
        i18n::set_language(header.settings.language.or(header.system_language));
        let ids = IdSource::seeded(header.id_seed);
        let mut state =
            EditorState::new(header.window, header.settings, header.tools.clone(), ids, header.start_time);
        state.replays_old_log = header.version < 3;
        let editor = Editor::new(state);
        let pool = JobPool::new(waker);
        let mut profile = Profile::new(launch.folders.clone(), launch.is_unattended(), pool.clone());
        let (openings, active) = match launch.source() {
            Some(source) => (vec![Opening { is_from_command_line: true, ..Opening::new(source) }], 0),
            None if launch.is_unattended() => (Vec::new(), 0),
            None => profile.restore_tabs(&saved),
        };
        // Boards had no pattern of their own when version 1 logs were recorded.
        let pattern = (header.version > 1).then_some(header.settings.paper);
        let mut tabs = Tabs::new(editor, pattern, openings, active, profile, pool);
        let log = &mut tabs.active_mut().log;
        if let Some(path) = launch.record {
            log.start_recording(&path, &header).map_err(|cause| AppError::Record { path, cause })?;
        }
        if let Some(recorded) = launch.replay {
            log.play(recorded);
        }
        let mut window = Window::new(Ui::new(header.window), launch.desktop, header.system_language);
        window.warn(settings_file.problems);
        window.is_welcoming = launch.is_first_launch;
        Ok(Self {
            stats: Stats::new(launch.never_idle),
            tabs,
            window,
            clock: Clock::new(header.update_hz, launch.time_scale, launch.never_idle, launch.debug),
            keymap,
            library: LibraryController::default(),
            sharing: SharingController::new(launch.sharing, &saved),
            lessons: LessonController::new(saved.microphone),
            shapes: ShapeLibrary::default(),
            handwriting: HandwritingController::default(),
            export_dialog: ExportDialog::new(saved.export),
            now: Duration::ZERO,
        })
    }

    /// Collects the results of background work, once for each frame. Returns what the interface asks for as a result.
    pub fn update(&mut self, elapsed: Duration) -> Vec<Action> {
        self.sharing.update(&mut self.tabs, &mut self.window);
        let tab = self.tabs.active_mut();
        tab.editor.prepare_frame(&mut tab.document);
        if self.is_opening() || self.has_task() {
            self.window.ui.spin(elapsed.as_secs_f64());
        }
        self.library.update(&mut self.tabs, &mut self.window, self.now);
        self.shapes.update(&self.tabs, &mut self.window);
        self.tabs.update(&mut self.window, Duration::ZERO);
        self.handle_editor_events();
        let is_simulating = self.is_simulating();
        self.lessons.update(&mut self.tabs, &mut self.window, is_simulating);
        let has_new_ink =
            self.handwriting.update(&mut self.tabs, &mut self.window, self.library.take_change(), self.now);
        if has_new_ink {
            self.library.search_again(&self.tabs, &self.window);
        }
        self.export_dialog.update_preview(self.tabs.active(), &self.window, self.tabs.pool());
        let has_more_to_find = self.tabs.active_mut().update_for_panels(&self.window) || has_new_ink;
        if has_more_to_find { self.with_ui(Ui::refresh_matches).into_iter().collect() } else { Vec::new() }
    }

    /// Runs one fixed step: the editor's tools, strokes and camera, then any replay, then the interface.
    /// Returns what a long press asks for.
    pub fn tick(&mut self) -> Vec<Action> {
        let started = Instant::now();
        let dt = self.clock.timeline.step.seconds();
        self.tabs.active_mut().tick(dt);
        presentation::tick(self.tabs.active_mut(), dt);
        let long_press = self.window.ui.tick(dt);
        self.stats.record_update(self.now, started.elapsed());
        self.handle_editor_events();
        long_press.into_iter().collect()
    }

    /// Returns whether time is being simulated. It is derived each time, so no flag can be left wrong.
    pub fn is_simulating(&self) -> bool {
        let waits_for_user = self.window.ui.pauses_simulation() || self.window.is_in_system_dialog;
        !self.is_opening() && !waits_for_user && !self.window.is_minimised && !self.clock.is_paused
    }

    pub fn lay_out(&mut self) {
        let alpha = self.clock.alpha();
        self.with_ui(|ui, model| ui.lay_out(model, alpha));
    }

    pub fn with_ui<T>(&mut self, use_ui: impl FnOnce(&mut Ui, &ViewModel) -> T) -> T {
        let Self {
            tabs,
            window,
            keymap,
            export_dialog,
            library,
            lessons,
            handwriting,
            sharing,
            shapes,
            clock,
            stats,
            now,
        } = self;
        let sources = Sources {
            tabs,
            keymap,
            export_dialog,
            library,
            lessons,
            handwriting,
            sharing,
            shapes,
            clock,
            stats,
        };
        let model = view_model::build(sources, window.status(*now));
        use_ui(&mut window.ui, &model)
    }

    /// Follows the window to a size of `pixels` device pixels, with `scale` of them to a logical one.
    pub fn resize(&mut self, pixels: DVec2, scale: f64) {
        self.window.scale = scale;
        self.window.ui.size = pixels.max(DVec2::ONE) / scale;
        let tab = self.tabs.active_mut();
        tab.resize(self.window.ui.size);
        if let Some(slideshow) = tab.slideshow {
            presentation::go_to_slide(tab, slideshow.index, EditorAction::JumpTo);
        }
    }

    pub fn files(&mut self) -> FileChooser<'_> {
        FileChooser { tabs: &mut self.tabs, window: &mut self.window, export_dialog: &mut self.export_dialog }
    }

    /// Returns whether a job is running whose progress shows.
    pub fn has_task(&self) -> bool {
        self.tabs.running_export().is_some()
            || self.lessons.task().is_some()
            || self.handwriting.task().is_some()
    }

    pub fn is_opening(&self) -> bool {
        self.tabs.active().opening.is_some()
    }

    pub fn is_resting(&self) -> bool {
        self.tabs.active().is_resting() && self.window.ui.is_resting()
    }

    /// Returns the view between the last two ticks, in logical pixels.
    pub fn view(&self) -> View {
        self.tabs.active().state().camera.view_at(self.clock.alpha())
    }

    pub fn frame_options(&self) -> FrameOptions {
        let tab = self.tabs.active();
        let scale = self.window.scale;
        let view = self.view();
        // A camera that is not being stepped will stay where it is, so that view is worth sharpening.
        let settling = if self.is_simulating() { tab.state().camera.settling_view() } else { Some(view) };
        let is_presenting = tab.slideshow.is_some() || tab.document.replay.is_some();
        FrameOptions {
            appearance: tab.appearance(&self.window),
            viewport: Viewport {
                view: view.magnified(scale),
                settling: settling.map(|view| view.magnified(scale)),
                size: (self.window.ui.size * scale).round(),
            },
            view,
            alpha: self.clock.alpha(),
            is_simulating: self.is_simulating(),
            shows_overview: tab.opening.as_ref().is_some_and(Opening::shows_overview),
            wants_thumbnail: tab.state().settings.minimap && self.window.ui.shows_panels() && !is_presenting,
        }
    }

    pub fn handle_editor_events(&mut self) {
        for event in self.tabs.take_editor_events() {
            match event {
                EditorEvent::Toast(text) => self.window.ui.toast(text),
                EditorEvent::Copy(clipping) => self.window.requests.push(Request::Copy(clipping)),
                EditorEvent::OpenUrl(url) => self.window.open_url(url),
                EditorEvent::ContextMenu(at) => {
                    self.window.ui.open_context_menu(at);
                    self.release_board_for_modal();
                }
                EditorEvent::Listen(item) => self.lessons.listen(item, &mut self.tabs, &mut self.window),
                EditorEvent::UndoGesture => {}
            }
        }
    }

    /// A modal takes the releases that the board is waiting for, so the board must stop waiting.
    pub fn release_board_for_modal(&mut self) {
        if self.window.ui.is_modal() || self.window.is_in_system_dialog {
            self.tabs.active_mut().send(LogEvent::Input(Input::FocusLost));
        }
    }
}
