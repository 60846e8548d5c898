//! The program's main type, which routes events, runs ticks and assembles frames.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::time::{Duration, Instant};

use glam::DVec2;

use super::accessibility::{self, BoardNodes};
use super::audience::{Audience, TeacherTab};
use super::board_view::{FrameOptions, black_screen, host_cover};
use super::clock::Clock;
use super::export_dialog::ExportDialog;
use super::files::FileChooser;
use super::handwriting::HandwritingController;
use super::lessons::LessonController;
use super::library::LibraryController;
use super::log_event::LogEvent;
use super::opening::Opening;
use super::palette_press::PalettePress;
use super::profile::{Profile, SavedState};
use super::shape_library::ShapeLibrary;
use super::sharing::SharingController;
use super::stats::Stats;
use super::tabs::Tabs;
use super::view_model::Sources;
use super::window::Window;
use super::{
    AppError, ClipboardContent, Event, Launch, Request, Wake, presentation, print, recording, view_model,
};
use crate::aids::{AidPainter, Viewer};
use crate::audio;
use crate::commands::{
    self, Command, DebugControl, FilePurpose, HandwritingPurpose, Host, Keymap, PanelKind, PasteMode,
    SharingControl, TabControl, TeachingControl,
};
use crate::document::{DocumentId, ImageSource, is_image_file};
use crate::editor::{Editor, EditorAction, EditorEvent, EditorState};
use crate::formats::export::{Export, Options};
use crate::geometry::{Rect, View};
use crate::i18n::{self, tr};
use crate::input::{Button, Chord, Device, Input, Key, Phase, Pointer, Step, TouchPhase};
use crate::jobs::{JobPool, Waker};
use crate::media;
use crate::model::IdSource;
use crate::render::{Appearance, Frame, Viewport};
use crate::settings::{Paper, Setting, SettingsFile, Theme};
use crate::sharing::{Session, Status};
use crate::ui::{
    Action, Cursor, CursorShape, Leader, LessonAction, Modal, ShapeAction, SharingAction, Ui, ViewModel,
};

/// How often the progress of an export is drawn again.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);
/// A picture with twice the screen's density stays sharp when it is pasted and enlarged.
const COPIED_PICTURE_DENSITY: f64 = 2.0;

pub struct App {
    pub stats: Stats,
    pub(super) tabs: Tabs,
    pub(super) window: Window,
    pub(super) clock: Clock,
    pub(super) keymap: Keymap,
    pub(super) library: LibraryController,
    lessons: LessonController,
    handwriting: HandwritingController,
    sharing: SharingController,
    shapes: ShapeLibrary,
    export_dialog: ExportDialog,
    /// The time of the last `advance`.
    now: Duration,
    /// The finger that is working the interface.
    finger_on_ui: Option<u64>,
    pointer_is_on_ui: bool,
    palette_press: PalettePress,
    board_nodes: BoardNodes,
}

impl App {
    /// Begins loading the board. Nothing is written until the first `advance`.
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
            finger_on_ui: None,
            pointer_is_on_ui: false,
            palette_press: PalettePress::default(),
            board_nodes: BoardNodes::default(),
        })
    }

    /// Finishes every job, and saves and closes every board. Only the statistics are of use afterwards.
    pub fn shut_down(&mut self) -> Result<(), AppError> {
        self.library.finish_operation(&mut self.tabs, &mut self.window, Duration::MAX);
        self.shapes.finish(&self.tabs);
        self.tabs.shut_down(&mut self.window)
    }

    /// Runs `body`, then shuts `app` down, even if `body` failed or panicked.
    pub fn run_then_shut_down<T, E: From<AppError>>(
        app: &RefCell<Self>,
        body: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let outcome = panic::catch_unwind(AssertUnwindSafe(body));
        let closed = app.borrow_mut().shut_down();
        match outcome {
            Ok(outcome) => closed.map_err(E::from).and(outcome),
            Err(panic) => {
                closed.unwrap_or_else(|error| log::error!("{error}"));
                panic::resume_unwind(panic)
            }
        }
    }

    /// Runs the ticks that are due by `now`, and handles each event between the ticks that its stamp lies between.
    pub fn advance(&mut self, now: Duration, mut events: Vec<(Duration, Event)>) {
        let elapsed = now.saturating_sub(self.now);
        self.now += elapsed;
        self.stats.begin_frame();
        events.sort_by_key(|(at, _)| *at);
        for (at, event) in events {
            // A log keeps microseconds, and playing it must give the very same stamps.
            let at = Duration::from_micros(at.min(self.now).as_micros() as u64);
            self.run_until(at);
            self.handle(event);
        }
        self.run_until(self.now);
        self.sharing.update(&mut self.tabs, &mut self.window);
        let tab = self.tabs.active_mut();
        tab.editor.prepare_frame(&mut tab.document);
        if self.is_opening() || self.has_task() {
            self.window.ui.spin(elapsed.as_secs_f64());
        }
        self.library.update(&mut self.tabs, &mut self.window, self.now);
        self.shapes.update(&self.tabs, &mut self.window);
        self.wait_for_board(Duration::ZERO);
        let is_simulating = self.is_simulating();
        self.lessons.update(&mut self.tabs, &mut self.window, is_simulating);
        let has_new_ink =
            self.handwriting.update(&mut self.tabs, &mut self.window, self.library.take_change(), self.now);
        if has_new_ink {
            self.library.search_again(&self.tabs, &self.window);
        }
        if self.tabs.active_mut().update_for_panels(&self.window) || has_new_ink {
            let first_match = self.with_ui(Ui::refresh_matches);
            self.perform_all(first_match);
        }
        self.export_dialog.update_preview(self.tabs.active(), &self.window, self.tabs.pool());
    }

    /// Collects the results of background work, and waits up to `timeout` for a board that is loading.
    pub fn wait_for_board(&mut self, timeout: Duration) {
        self.tabs.update(&mut self.window, timeout);
        self.handle_editor_events();
    }

    /// Returns the board, the selection and the interface, in that order.
    pub fn frame(&mut self) -> Frame {
        let options = self.frame_options();
        let tab = self.tabs.active_mut();
        let preview_scene = tab.opening.as_ref().and_then(|opening| opening.preview_scene.as_ref());
        if tab.is_blank() {
            return Frame { commands: vec![black_screen(options.viewport)] };
        }
        let (mut commands, aids) = tab.view.draw(&mut tab.document, &mut tab.editor, preview_scene, options);
        let viewer = if tab.document.lesson.is_some() || host_cover(&tab.document).is_some() {
            Viewer::Audience
        } else if self.window.audience.is_some() {
            Viewer::TeacherAlone
        } else {
            Viewer::Teacher
        };
        let mut painter =
            AidPainter::new(options.appearance, options.viewport.drawn(), options.viewport.size, viewer);
        painter.draw(&aids);
        for person in tab.document.people() {
            if let Some(cursor) = person.presence.cursor {
                painter.cursor(cursor, person.name(), person.color());
            }
        }
        self.window.ui.draw_aids(painter.finish(), options.appearance, &mut commands);
        self.lay_out();
        self.library.request_thumbnails(&self.tabs, &self.window);
        let tab = self.tabs.active_mut();
        tab.page_thumbnails.request(&self.window.ui.shown_pages(), &tab.document, options.appearance);
        self.window.ui.draw(Appearance { background: None, ..options.appearance }, &mut commands);
        Frame { commands }
    }

    /// Describes the last frame to a screen reader.
    pub fn accessibility_tree(&mut self) -> accesskit::TreeUpdate {
        let board = self.board_nodes.describe(self.tabs.active());
        accessibility::tree(self.title(), self.window.scale, self.window.ui.describe(), board)
    }

    /// Returns whether the audience window should be open.
    pub fn has_audience(&self) -> bool {
        self.window.audience.is_some()
    }

    /// Returns the frame for an audience window of `size` device pixels.
    pub fn audience_frame(&mut self, size: DVec2) -> Frame {
        let options = self.frame_options();
        let timer = self.window.timer.as_ref().map(|timer| timer.model(self.now));
        let tab = self.tabs.active_mut();
        let teacher_tab = TeacherTab {
            is_blank: tab.is_blank(),
            document: &mut tab.document,
            editor: &mut tab.editor,
            view: &mut tab.view,
            options,
            timer,
        };
        self.window
            .audience
            .as_mut()
            .map(|audience| audience.frame(teacher_tab, &mut self.window.ui, size))
            .unwrap_or_default()
    }

    /// Returns whether the last frame was waiting for tiles, so that a later one will show the same view better.
    pub fn is_sharpening(&self) -> bool {
        let tab = self.tabs.active();
        !tab.is_blank() && tab.view.is_sharpening(&tab.editor, self.frame_options())
    }

    pub fn wake(&self) -> Wake {
        let is_animating =
            self.clock.shows_overlay || self.is_opening() || (self.is_simulating() && !self.is_resting());
        if self.clock.never_idles || (is_animating && !self.window.is_minimised) {
            return Wake::NextFrame;
        }
        let next_in_log = self.tabs.active().log.peek().filter(|_| self.is_simulating()).map(|(at, _)| at);
        let next_progress = self.has_task().then(|| self.now + PROGRESS_INTERVAL);
        let file_deadlines = self.tabs.iter().filter_map(|tab| tab.document.file.deadline(self.now));
        let next_second = self.window.timer.as_ref().and_then(|timer| timer.deadline(self.now));
        let others = [
            next_in_log,
            next_progress,
            next_second,
            self.library.deadline(),
            self.lessons.deadline(),
            self.handwriting.deadline(),
        ]
        .into_iter()
        .flatten();
        file_deadlines.chain(others).min().map_or(Wake::OnEvent, Wake::At)
    }

    /// Returns whether `event` writes on the board, which is shown at once and not at the display's pace.
    pub fn is_urgent(&self, event: &Event) -> bool {
        match event {
            Event::Input(Input::Pointer(Pointer { phase: Phase::Down(Button::Left), .. })) => true,
            Event::Input(Input::Pointer(_) | Input::Touch { .. }) => self.is_inking(),
            Event::Input(Input::Text(_)) | Event::Key(_) => self.tabs.active().state().typed_item().is_some(),
            _ => false,
        }
    }

    pub fn is_inking(&self) -> bool {
        self.tabs.active().editor.unfinished().stroke.is_some()
    }

    /// Returns whether slides or a replay are being watched, so that the screen must not blank.
    pub fn is_presenting(&self) -> bool {
        let tab = self.tabs.active();
        self.has_audience()
            || self.lessons.microphone().is_some()
            || tab.slideshow.is_some()
            || tab.document.replay.as_ref().is_some_and(|player| !player.is_resting())
    }

    /// Returns the microphone and the speaker that should be open.
    pub fn audio(&self) -> (Option<audio::Input>, Option<audio::Output>) {
        (self.lessons.microphone().cloned(), self.lessons.speaker().cloned())
    }

    /// Returns the scale that the settings ask for, or `None` if the desktop decides it.
    pub fn chosen_scale(&self) -> Option<f64> {
        self.tabs.active().state().settings.scale.factor()
    }

    /// Frees the decoded images that have not been used since the last call. At rest, it frees all that
    /// the present view does not need.
    pub fn trim_caches(&mut self, is_at_rest: bool) {
        media::trim_caches(is_at_rest);
        if is_at_rest {
            let view = &mut self.tabs.active_mut().view;
            view.renderer.free_spare_tiles();
            if self.window.audience.is_none() {
                view.take_audience_renderer();
            }
        }
    }

    /// Shares the board that shows. An error is the message that says why it cannot be.
    pub fn host(&mut self) -> Result<(), String> {
        self.sharing.host(&mut self.tabs)
    }

    /// Returns how sharing the board that shows stands, or else the last error that the user has been shown.
    pub fn sharing_status(&self) -> Result<Status, String> {
        let status = self.tabs.active().document.session.as_ref().map(Session::status);
        status
            .ok_or_else(|| self.window.message.as_ref().map(|banner| banner.text.clone()).unwrap_or_default())
    }

    /// Returns whether the program should end.
    pub fn is_finished(&self) -> bool {
        self.tabs.is_finished()
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.window.requests)
    }

    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    /// Returns the time of the last `advance`.
    pub fn now(&self) -> Duration {
        self.now
    }

    pub fn title(&self) -> String {
        let id = if self.lessons.microphone().is_some() { "window-title-microphone" } else { "window-title" };
        tr!(id, name = self.tabs.active().name())
    }

    /// Returns where text is being typed, in device pixels, for an input method to put its window beside.
    pub fn typing_area(&self) -> Option<Rect> {
        let ui = &self.window.ui;
        let in_field = ui.is_typing().then(|| Rect::around(ui.size * DVec2::new(0.4, 0.2), 0.0));
        let on_board = || {
            self.tabs.active().editor.caret().map(|caret| self.view().rect_to_screen(Rect::enclosing(caret)))
        };
        in_field.or_else(on_board).map(|area| area.scaled(self.window.scale))
    }

    pub fn cursor(&self) -> Cursor {
        let tab = self.tabs.active();
        let is_on_ui = self.window.ui.is_modal() || (self.pointer_is_on_ui && !tab.editor.has_capture());
        Cursor {
            press_action: (!is_on_ui).then(|| tab.editor.press_action()),
            appearance: tab.appearance(&self.window),
            eraser_radius: tab.state().tools.eraser_radius(),
        }
    }

    pub fn cursor_shape(&self) -> CursorShape {
        self.window.ui.cursor_shape(self.cursor())
    }

    /// Returns whether time is being simulated. It is derived each time, so no flag can be left wrong.
    pub(super) fn is_simulating(&self) -> bool {
        let waits_for_user = self.window.ui.pauses_simulation() || self.window.is_in_system_dialog;
        !self.is_opening() && !waits_for_user && !self.window.is_minimised && !self.clock.is_paused
    }

    pub(super) fn lay_out(&mut self) {
        let alpha = self.clock.alpha();
        self.with_ui(|ui, model| ui.lay_out(model, alpha));
    }

    fn with_ui<T>(&mut self, use_ui: impl FnOnce(&mut Ui, &ViewModel) -> T) -> T {
        let message = self.window.message.clone();
        let Self {
            tabs, keymap, export_dialog, library, lessons, handwriting, sharing, clock, stats, ..
        } = self;
        let model = view_model::build(
            Sources { tabs, keymap, export_dialog, library, lessons, handwriting, sharing, clock, stats },
            message,
        );
        let audience = self.window.audience.as_ref().map(Audience::mode);
        let timer = self.window.timer.as_ref().map(|timer| timer.model(self.now));
        use_ui(
            &mut self.window.ui,
            &ViewModel { shapes: self.shapes.entries.as_deref(), audience, timer, ..model },
        )
    }

    fn files(&mut self) -> FileChooser<'_> {
        FileChooser { tabs: &mut self.tabs, window: &mut self.window, export_dialog: &mut self.export_dialog }
    }

    /// Returns whether a job is running whose progress shows.
    fn has_task(&self) -> bool {
        self.tabs.running_export().is_some()
            || self.lessons.task().is_some()
            || self.handwriting.task().is_some()
    }

    fn is_opening(&self) -> bool {
        self.tabs.active().opening.is_some()
    }

    /// Returns false, and says why, while the board is opening or a file dialog is asking about it.
    fn check_not_changing(&mut self) -> bool {
        if self.is_opening() {
            self.window.ui.toast(tr!("toast-still-opening"));
            return false;
        }
        self.window.check_no_system_dialog()
    }

    fn is_resting(&self) -> bool {
        self.tabs.active().is_resting() && self.window.ui.is_resting()
    }

    /// Returns the view between the last two ticks, in logical pixels.
    fn view(&self) -> View {
        self.tabs.active().state().camera.view_at(self.clock.alpha())
    }

    fn frame_options(&self) -> FrameOptions {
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

    /// Runs the ticks, and any events of a log that is being played, up to `instant`.
    fn run_until(&mut self, instant: Duration) {
        while self.is_simulating()
            && let Some((at, tick)) = self.tabs.active().log.peek().filter(|(at, _)| *at <= instant)
        {
            self.step_to(at);
            while self.tabs.active().log.ticks < tick && !self.tabs.active().editor.is_resting() {
                self.tick();
            }
            self.tabs.active_mut().play_next();
            self.handle_editor_events();
        }
        self.step_to(instant);
    }

    fn step_to(&mut self, instant: Duration) {
        self.tabs.set_time(instant);
        if !self.is_simulating() {
            return self.clock.timeline.hold_until(instant);
        }
        if self.is_resting() && !self.clock.never_idles && !self.clock.shows_overlay {
            return self.clock.timeline.skip_to(instant);
        }
        let dropped_before = self.clock.timeline.step.dropped();
        let ticks = self.clock.timeline.advance_to(instant, self.now);
        let dropped = self.clock.timeline.step.dropped() - dropped_before;
        if !dropped.is_zero() {
            self.tabs.active_mut().log.record(instant, &LogEvent::Dropped(dropped.as_micros() as u64));
        }
        for _ in 0..ticks {
            // A tick can open a menu, and the rest are then not due.
            if self.is_simulating() {
                self.tick();
            }
        }
    }

    /// Runs one fixed step: the editor's tools, strokes and camera, then any replay, then the interface.
    fn tick(&mut self) {
        let started = Instant::now();
        let dt = self.clock.timeline.step.seconds();
        self.tabs.active_mut().tick(dt);
        presentation::tick(self.tabs.active_mut(), dt);
        let long_press = self.window.ui.tick(dt);
        self.stats.record_update(self.now, started.elapsed());
        self.handle_editor_events();
        self.perform_all(long_press);
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Input(input) => self.route(input),
            Event::Key(press) => {
                self.route(Input::KeyDown { chord: self.keymap.chord_for(press), repeat: press.repeat })
            }
            Event::Device(name) => self.stats.device = name,
            Event::Resized { pixels, scale } => self.resize(pixels, scale),
            Event::Minimised(is_minimised) => self.window.is_minimised = is_minimised,
            Event::DesktopChanged(desktop) => self.tabs.follow_desktop(desktop, &mut self.window),
            Event::ScreenReader(request) => {
                self.lay_out();
                let actions = self.with_ui(|ui, model| ui.handle_screen_reader(&request, model));
                self.perform_all(
                    actions
                        .or_else(|| Some(vec![self.board_nodes.action_for(&request)?]))
                        .unwrap_or_default(),
                );
            }
            Event::CloseRequested => self.perform_all([commands::QUIT.into()]),
            Event::AudienceClosed(cause) => {
                self.window.audience = None;
                if let Some(cause) = cause {
                    self.window.show_error(tr!("error-audience", cause = cause));
                }
            }
            Event::Dropped(path) if is_image_file(&path) => {
                self.tabs.active_mut().document.jobs.load_image(ImageSource::Dropped(path))
            }
            Event::Dropped(path) => self.perform_all([Action::FileChosen(FilePurpose::Open, path)]),
            Event::Pasted(document, content) => self.receive_paste(document, content),
            Event::Chosen(purpose, path) => {
                self.window.is_in_system_dialog = false;
                match path {
                    Some(path) if purpose == FilePurpose::ImportShapes => {
                        self.perform_all([Action::FileChosen(purpose, path)])
                    }
                    Some(path) => self.files().chosen_in_system_dialog(purpose, path),
                    None => {}
                }
            }
            Event::NoFileManager(cause) => self.window.ui.toast(tr!("toast-no-file-manager", cause = cause)),
            Event::UrlNotOpened(cause) => self.window.ui.toast(tr!("toast-link-not-opened", cause = cause)),
            Event::Audio(event) => self.lessons.handle(event, &mut self.window),
            Event::Printing(report) => print::report(&mut self.window, report),
            Event::NoFileDialog(purpose, start) => {
                self.window.is_in_system_dialog = false;
                self.window.ui.open(Modal::file_browser(purpose, &start));
            }
        }
        self.handle_editor_events();
    }

    fn resize(&mut self, pixels: DVec2, scale: f64) {
        self.window.scale = scale;
        self.window.ui.size = pixels.max(DVec2::ONE) / scale;
        let tab = self.tabs.active_mut();
        tab.resize(self.window.ui.size);
        if let Some(slideshow) = tab.slideshow {
            presentation::go_to_slide(tab, slideshow.index, EditorAction::JumpTo);
        }
    }

    fn receive_paste(&mut self, document: DocumentId, content: ClipboardContent) {
        let is_for_field = self.window.ui.is_typing() && self.tabs.active().document.id() == document;
        let Some(tab) = self.tabs.find_mut(document) else { return };
        let is_plain = tab.pending_pastes.pop_front() == Some(PasteMode::Plain);
        match content {
            ClipboardContent::Text(clipping) if is_for_field => self.route(Input::Text(clipping.text)),
            ClipboardContent::Text(clipping) if is_plain => tab.send(EditorAction::Paste(clipping.text)),
            ClipboardContent::Text(clipping) => tab.send(EditorAction::PasteStyled(clipping)),
            ClipboardContent::Image(bytes) => tab.document.jobs.load_image(ImageSource::Pasted(bytes)),
            ClipboardContent::Unreadable(cause) => {
                self.window.show_error(tr!("error-clipboard", cause = cause))
            }
            ClipboardContent::ImageFiles(paths) => {
                for path in paths {
                    tab.document.jobs.load_image(ImageSource::Chosen(path));
                }
            }
        }
    }

    /// Offers an input to the interface, then to a presentation and the shortcuts, and last to the board.
    fn route(&mut self, input: Input) {
        self.stats.record_input(self.tabs.active().now, &input);
        if matches!(input, Input::FocusLost | Input::Unplugged(_)) {
            let actions = self.window.ui.end_press();
            self.perform_all(actions);
        }
        if presentation::unblank(self.tabs.active_mut(), &input) {
            return;
        }
        if let Some(actions) = self.offer_to_ui(&input) {
            let is_on_slide = self.tabs.active().slideshow.is_some() && !self.window.ui.is_modal();
            if let Some(stroke) = self.palette_press.follow(&input, is_on_slide) {
                self.window.ui.end_press();
                self.finger_on_ui = None;
                return stroke
                    .into_iter()
                    .for_each(|input| self.tabs.active_mut().send(LogEvent::Input(input)));
            }
            return self.perform_all(actions);
        }
        if let Input::KeyDown { chord, repeat } = input {
            let tab = self.tabs.active_mut();
            let is_typing = tab.state().typed_item().is_some();
            // Ctrl+B makes a selected text bold, and otherwise shows the sidebar.
            let formats_text = is_typing
                || (self.keymap.command(chord) == Some(commands::SIDEBAR)
                    && commands::BOLD.is_enabled(&tab.editor, &tab.document));
            let command = if formats_text {
                self.keymap.command_while_typing(chord)
            } else {
                self.keymap.command(chord)
            };
            if let Some(action) = self.lessons.action_for_key(chord, command) {
                return self.perform(action.into());
            }
            if !is_typing && presentation::handle_key(tab, &mut self.window, chord, command) {
                return;
            }
            let works_now = |command: &&Command| {
                !is_typing || (is_shortcut(chord) && command.is_enabled(&tab.editor, &tab.document))
            };
            if let Some(command) = command.filter(works_now) {
                if let Some(pixels) = command.nudge() {
                    return tab.send(EditorAction::Nudge { pixels, key: chord.key });
                }
                return self.perform_all((!repeat || command.repeats).then(|| command.into()));
            }
        }
        self.lessons.watch_for_tap(self.tabs.active_mut(), &input);
        self.tabs.active_mut().send(LogEvent::Input(input));
    }

    /// Returns what the interface asks for, or `None` if the input is not for it.
    fn offer_to_ui(&mut self, input: &Input) -> Option<Vec<Action>> {
        let is_keyboard = matches!(input, Input::KeyDown { .. } | Input::Text(_) | Input::Preedit(_));
        if !is_keyboard && self.tabs.active().editor.has_capture() {
            return None;
        }
        if matches!(input, Input::KeyDown { chord: Chord { key: Key::Enter, .. }, .. }) {
            self.library.wait_for_search(&self.tabs, &self.window);
        }
        // What a press hits must not depend on when the last frame was drawn.
        if !matches!(
            input,
            Input::Pointer(Pointer { phase: Phase::Move, .. }) | Input::Touch { phase: TouchPhase::Move, .. }
        ) {
            self.lay_out();
        }
        let as_pointer = self.finger_as_pointer(input);
        let actions = self.with_ui(|ui, model| ui.handle(as_pointer.as_ref().unwrap_or(input), model));
        if let Input::Pointer(_) = input {
            self.pointer_is_on_ui = actions.is_some();
        }
        actions
    }

    /// Turns the touches of a finger that landed on the interface into what a mouse would send.
    fn finger_as_pointer(&mut self, input: &Input) -> Option<Input> {
        let &Input::Touch { finger, phase, position } = input else { return None };
        let tab = self.tabs.active();
        let phase = match (phase, self.finger_on_ui) {
            (TouchPhase::Down, None)
                if self.window.ui.has_pointer(position) && !tab.editor.rejects_touch(tab.now) =>
            {
                Phase::Down(Button::Left)
            }
            (TouchPhase::Move, Some(own)) if own == finger => Phase::Move,
            (TouchPhase::Up, Some(own)) if own == finger => Phase::Up(Button::Left),
            _ => return None,
        };
        self.finger_on_ui = (phase != Phase::Up(Button::Left)).then_some(finger);
        Some(Input::Pointer(Pointer { phase, device: Device::Finger, position, ..Pointer::default() }))
    }

    fn perform_all(&mut self, actions: impl IntoIterator<Item = Action>) {
        for action in actions {
            self.perform(action);
            self.release_board_for_modal();
        }
    }

    fn perform(&mut self, action: Action) {
        let tab = self.tabs.active_mut();
        // An export, a copy or a replay must have the edit that the user has just made.
        tab.finish_large_edit(Duration::MAX);
        match action {
            Action::Command(command) => match command.host_handler() {
                None => tab.send(command),
                Some(run) if command.is_enabled(&tab.editor, &tab.document) || self.window.ui.is_typing() => {
                    run(self)
                }
                Some(_) => {
                    if let Some(message) = command.disabled_message {
                        self.window.ui.toast(tr!(message));
                    }
                }
            },
            Action::Editor(EditorAction::Set(setting)) => {
                self.tabs.change_setting(setting);
                i18n::set_language(
                    self.tabs.active().state().settings.language.or(self.window.system_language),
                );
            }
            Action::Editor(action) => tab.send(action),
            Action::FileChosen(FilePurpose::ImportShapes, path) => {
                self.shapes.perform(ShapeAction::Import(path), &mut self.tabs);
                self.show(PanelKind::Shapes);
            }
            Action::Shapes(action) => self.shapes.perform(action, &mut self.tabs),
            Action::FileChosen(purpose, path) => self.files().chosen(purpose, path, false),
            Action::Overwrite(purpose, path) => self.files().chosen(purpose, path, true),
            Action::DiscardChanges(action) => {
                tab.discardable_revision = Some(tab.document.revision());
                self.perform(*action);
            }
            Action::OpenUrl(url) => self.window.requests.push(Request::OpenUrl(url)),
            Action::DismissMessage => self.window.message = None,
            Action::SelectTab(index) => self.tabs.select(index, &mut self.window),
            Action::CloseTab(index) => self.tabs.close(index, &mut self.window),
            Action::MoveTab(index) => self.tabs.move_active(index),
            Action::Library(action) => self.library.perform(action, &mut self.tabs, &mut self.window),
            Action::OpenEarlierBoard(path) => self.tabs.open_earlier_board(path, &mut self.window),
            Action::DismissEarlierBoard => tab.earlier_board = Default::default(),
            Action::CancelTask => {
                if !self.tabs.cancel_task(&mut self.window) && !self.handwriting.cancel_task() {
                    self.lessons.cancel_task();
                }
            }
            Action::Lesson(LessonAction::Export(id)) => {
                self.export_dialog.open(tab, &mut self.window, Some(id))
            }
            Action::Lesson(action) => self.lessons.perform(action, &mut self.tabs, &mut self.window),
            Action::Sharing(action) => self.sharing.perform(action, &mut self.tabs, &mut self.window),
            Action::InstallHandwriting => self.handwriting.install(&self.tabs),
            Action::QuitNow => self.tabs.stop_waiting(),
            Action::CancelQuit => self.tabs.is_quitting = false,
            Action::Export(request) => {
                let remembered = self.export_dialog.accept(request, tab);
                self.tabs.profile.remember_export(remembered);
                self.files().ask(FilePurpose::Export);
            }
            Action::Print(layout) => print::start(tab, &mut self.window, Some(layout)),
            Action::Unlock(purpose, path, password) => self.files().unlock(purpose, path, password),
            Action::Playback(control) => {
                if let Some(player) = &mut tab.document.replay {
                    player.control(control);
                }
            }
            Action::Restore(number) => presentation::restore(tab, &mut self.window, number),
            Action::ClearHistory => tab.send(EditorAction::ClearHistory),
            Action::GoToSlide(index) => presentation::go_to_slide(tab, index, EditorAction::FlyTo),
            Action::AddSlide => presentation::add_slide(tab),
            Action::Timer(control) => {
                if let Some(timer) = &mut self.window.timer {
                    timer.control(control, tab.now);
                }
            }
            Action::Ui(_) => {}
        }
    }

    fn handle_editor_events(&mut self) {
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
    fn release_board_for_modal(&mut self) {
        if self.window.ui.is_modal() || self.window.is_in_system_dialog {
            self.tabs.active_mut().send(LogEvent::Input(Input::FocusLost));
        }
    }
}

impl Host for App {
    fn new_board(&mut self) {
        self.tabs.new_board(None, &mut self.window);
    }

    fn change_tab(&mut self, control: TabControl) {
        let active = self.tabs.list().active_index();
        let count = self.tabs.list().len();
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
            self.files().ask(purpose);
        }
    }

    fn open_export_dialog(&mut self) {
        if self.check_not_changing() {
            self.export_dialog.open(self.tabs.active_mut(), &mut self.window, self.lessons.open_recording());
        }
    }

    fn print(&mut self) {
        if self.check_not_changing() {
            print::begin(self.tabs.active_mut(), &mut self.window);
        }
    }

    fn quit(&mut self) {
        self.tabs.quit(&mut self.window);
    }

    fn show(&mut self, panel: PanelKind) {
        use PanelKind::{Find, Library, Search, TemplateName, Templates};
        // These show or save the board, which must have the text that is being typed.
        if matches!(panel, Find | Library | Search | Templates | TemplateName) {
            self.tabs.active_mut().send(LogEvent::Interrupt);
        }
        self.with_ui(|ui, model| ui.show(panel, model));
        self.library.update(&mut self.tabs, &mut self.window, self.now);
    }

    fn move_focus(&mut self, direction: Step) {
        self.lay_out();
        self.window.ui.focus_panel(direction);
    }

    fn paste(&mut self, mode: PasteMode) {
        let tab = self.tabs.active_mut();
        tab.pending_pastes.push_back(mode);
        self.window.requests.push(Request::Paste(tab.document.id()));
    }

    fn copy_as_png(&mut self) {
        let tab = self.tabs.active_mut();
        if tab.state().is_editing_source() {
            tab.send(LogEvent::Interrupt);
        }
        let options =
            Options { scale: tab.state().camera.view().zoom * COPIED_PICTURE_DENSITY, ..Options::default() };
        let export = Export { scene: tab.selection_or_board(), options, ..Export::default() };
        tab.document.jobs.copy_picture(export);
    }

    fn copy_as_svg(&mut self) {
        let tab = self.tabs.active_mut();
        tab.send(LogEvent::Interrupt);
        tab.document.jobs.copy_svg(Export { scene: tab.selection_or_board(), ..Export::default() });
    }

    fn read_handwriting(&mut self, purpose: HandwritingPurpose) {
        self.handwriting.read_selection(purpose, &self.tabs, &mut self.window);
    }

    fn toggle_slideshow(&mut self) {
        presentation::toggle_slideshow(self.tabs.active_mut(), &mut self.window);
        if self.tabs.active().slideshow.is_some() {
            self.clock.shows_overlay = false;
            self.clock.is_paused = false;
        }
    }

    fn teach(&mut self, control: TeachingControl) {
        self.window.teach(control);
    }

    fn toggle_recording(&mut self) {
        self.lessons.toggle_recording(&mut self.tabs, &mut self.window);
    }

    fn toggle_recording_pause(&mut self) {
        match self.tabs.recording_mut() {
            Some(tab) => recording::toggle_pause(tab),
            None => self.window.ui.toast(tr!("toast-not-recording")),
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
        presentation::toggle_replay(self.tabs.active_mut(), &mut self.window);
    }

    fn toggle_history(&mut self) {
        presentation::toggle_history(self.tabs.active_mut(), &mut self.window);
    }

    fn ask_to_clear_history(&mut self) {
        if self.tabs.active().recorder.is_some() {
            return self.window.ui.toast(tr!("toast-still-recording"));
        }
        let recordings = self.tabs.active().document.recordings().len();
        // The question is about the board as it is now, so no earlier version may show behind it.
        presentation::end(self.tabs.active_mut(), &mut self.window);
        self.window.ui.open(Modal::Confirm {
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
        let is_dark = self.tabs.active().appearance(&self.window).dark;
        self.tabs.change_setting(Setting::Theme(if is_dark { Theme::Light } else { Theme::Dark }));
    }

    fn toggle_dark_pages(&mut self) {
        let Appearance { dark, dark_pages, .. } = self.tabs.active().appearance(&self.window);
        self.tabs.change_setting(Setting::DarkPages(!dark_pages));
        if !dark {
            self.toggle_theme();
        }
    }

    fn toggle_grid_snap(&mut self) {
        let snaps = !self.tabs.active().state().settings.snap_to_grid;
        self.tabs.change_setting(Setting::SnapToGrid(snaps));
        self.window.ui.toast(if snaps { tr!("toast-grid-snap-on") } else { tr!("toast-grid-snap-off") });
    }

    fn toggle_full_screen(&mut self) {
        self.window.requests.push(Request::ToggleFullScreen);
    }

    fn set_pattern(&mut self, pattern: Paper) {
        self.tabs.active_mut().send(EditorAction::SetPattern(pattern));
    }

    fn debug(&mut self, control: DebugControl) {
        match control {
            DebugControl::Overlay => self.clock.shows_overlay ^= true,
            DebugControl::Pause => self.clock.is_paused ^= true,
            DebugControl::SlowMotion => self.clock.cycle_slow_motion(),
            DebugControl::Step => {
                self.clock.is_paused = true;
                self.tick();
            }
        }
    }
}

/// Returns whether a key is a shortcut even while text is being typed, when most keys belong to the text.
fn is_shortcut(Chord { key, modifiers }: Chord) -> bool {
    // AltGr arrives as Ctrl and Alt on some systems, and types.
    matches!(key, Key::Function(_))
        || (modifiers.alt && !modifiers.ctrl && matches!(key, Key::Left | Key::Right | Key::Up | Key::Down))
        || (modifiers.ctrl
            && !modifiers.alt
            && matches!(key, Key::Char(_) | Key::Tab | Key::PageUp | Key::PageDown))
}
