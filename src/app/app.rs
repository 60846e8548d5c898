//! The program's main type, which takes events, runs ticks and assembles frames.

use super::dispatcher;
use super::input_router::InputRouter;
use super::workspace::Workspace;
use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use glam::DVec2;

use super::accessibility::{self, BoardNodes};
use super::audience::TeacherTab;
use super::board_view::{black_screen, host_cover};
use super::clock::Clock;
use super::log_event::LogEvent;
use super::stats::Stats;
use super::{AppError, ClipboardContent, Event, Launch, Request, Wake, presentation, print};
use crate::aids::{AidPainter, Viewer};
use crate::audio;
use crate::commands::{self, FilePurpose, PasteMode};
use crate::document::{DocumentId, ImageSource, is_image_file};
use crate::editor::EditorAction;
use crate::geometry::Rect;
use crate::i18n::tr;
use crate::input::{Button, Input, Phase, Pointer};
use crate::jobs::Waker;
use crate::media;
use crate::render::{Appearance, Frame};
use crate::sharing::{Session, Status};
use crate::ui::{Action, Cursor, CursorShape, Modal};

/// How often the progress of an export is drawn again.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);

pub struct App {
    pub(super) workspace: Workspace,
    router: InputRouter,
    board_nodes: BoardNodes,
}

impl App {
    /// Begins loading the board. Nothing is written until the first `advance`.
    pub fn new(launch: Launch, waker: Waker) -> Result<Self, AppError> {
        let workspace = Workspace::new(launch, waker)?;
        Ok(Self { workspace, router: InputRouter::default(), board_nodes: BoardNodes::default() })
    }

    pub fn stats(&self) -> &Stats {
        &self.workspace.stats
    }

    pub fn stats_mut(&mut self) -> &mut Stats {
        &mut self.workspace.stats
    }

    /// Finishes every job, and saves and closes every board. Only the statistics are of use afterwards.
    pub fn shut_down(&mut self) -> Result<(), AppError> {
        self.workspace.library.finish_operation(
            &mut self.workspace.tabs,
            &mut self.workspace.window,
            Duration::MAX,
        );
        self.workspace.shapes.finish(&self.workspace.tabs);
        self.workspace.tabs.shut_down(&mut self.workspace.window)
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
        let elapsed = now.saturating_sub(self.workspace.now);
        self.workspace.now += elapsed;
        self.workspace.stats.begin_frame();
        events.sort_by_key(|(at, _)| *at);
        for (at, event) in events {
            // A log keeps microseconds, and playing it must give the very same stamps.
            let at = Duration::from_micros(at.min(self.workspace.now).as_micros() as u64);
            self.run_until(at);
            self.handle(event);
        }
        self.run_until(self.workspace.now);
        let actions = self.workspace.update(elapsed);
        self.perform_all(actions);
    }

    /// Collects the results of background work, and waits up to `timeout` for a board that is loading.
    pub fn wait_for_board(&mut self, timeout: Duration) {
        self.workspace.tabs.update(&mut self.workspace.window, timeout);
        self.workspace.handle_editor_events();
    }

    /// Returns the board, the selection and the interface, in that order.
    pub fn frame(&mut self) -> Frame {
        let options = self.workspace.frame_options();
        let tab = self.workspace.tabs.active_mut();
        let preview_scene = tab.opening.as_ref().and_then(|opening| opening.preview_scene.as_ref());
        if tab.is_blank() {
            return Frame { commands: vec![black_screen(options.viewport)] };
        }
        let (mut commands, aids) = tab.view.draw(&mut tab.document, &mut tab.editor, preview_scene, options);
        let viewer = if tab.document.lesson.is_some() || host_cover(&tab.document).is_some() {
            Viewer::Audience
        } else if self.workspace.window.audience.is_some() {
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
        self.workspace.window.ui.draw_aids(painter.finish(), options.appearance, &mut commands);
        self.workspace.lay_out();
        self.workspace.library.request_thumbnails(&self.workspace.tabs, &self.workspace.window);
        let tab = self.workspace.tabs.active_mut();
        tab.page_thumbnails.request(
            &self.workspace.window.ui.shown_pages(),
            &tab.document,
            options.appearance,
        );
        self.workspace.window.ui.draw(Appearance { background: None, ..options.appearance }, &mut commands);
        Frame { commands }
    }

    /// Describes the last frame to a screen reader.
    pub fn accessibility_tree(&mut self) -> accesskit::TreeUpdate {
        let board = self.board_nodes.describe(self.workspace.tabs.active());
        accessibility::tree(
            self.title(),
            self.workspace.window.scale,
            self.workspace.window.ui.describe(),
            board,
        )
    }

    /// Returns whether the audience window should be open.
    pub fn has_audience(&self) -> bool {
        self.workspace.window.audience.is_some()
    }

    /// Returns the frame for an audience window of `size` device pixels.
    pub fn audience_frame(&mut self, size: DVec2) -> Frame {
        let options = self.workspace.frame_options();
        let timer = self.workspace.window.timer.as_ref().map(|timer| timer.model(self.workspace.now));
        let tab = self.workspace.tabs.active_mut();
        let teacher_tab = TeacherTab {
            is_blank: tab.is_blank(),
            document: &mut tab.document,
            editor: &mut tab.editor,
            view: &mut tab.view,
            options,
            timer,
        };
        self.workspace
            .window
            .audience
            .as_mut()
            .map(|audience| audience.frame(teacher_tab, &mut self.workspace.window.ui, size))
            .unwrap_or_default()
    }

    /// Returns whether the last frame was waiting for tiles, so that a later one will show the same view better.
    pub fn is_sharpening(&self) -> bool {
        let tab = self.workspace.tabs.active();
        !tab.is_blank() && tab.view.is_sharpening(&tab.editor, self.workspace.frame_options())
    }

    pub fn wake(&self) -> Wake {
        let is_animating = self.workspace.clock.shows_overlay
            || self.workspace.is_opening()
            || (self.workspace.is_simulating() && !self.workspace.is_resting());
        if self.workspace.clock.never_idles || (is_animating && !self.workspace.window.is_minimised) {
            return Wake::NextFrame;
        }
        let next_in_log = self
            .workspace
            .tabs
            .active()
            .log
            .peek()
            .filter(|_| self.workspace.is_simulating())
            .map(|(at, _)| at);
        let next_progress = self.workspace.has_task().then(|| self.workspace.now + PROGRESS_INTERVAL);
        let file_deadlines =
            self.workspace.tabs.iter().filter_map(|tab| tab.document.file.deadline(self.workspace.now));
        let next_second =
            self.workspace.window.timer.as_ref().and_then(|timer| timer.deadline(self.workspace.now));
        let others = [
            next_in_log,
            next_progress,
            next_second,
            self.workspace.library.deadline(),
            self.workspace.lessons.deadline(),
            self.workspace.handwriting.deadline(),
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
            Event::Input(Input::Text(_)) | Event::Key(_) => {
                self.workspace.tabs.active().state().typed_item().is_some()
            }
            _ => false,
        }
    }

    pub fn is_inking(&self) -> bool {
        self.workspace.tabs.active().editor.unfinished().stroke.is_some()
    }

    /// Returns whether slides or a replay are being watched, so that the screen must not blank.
    pub fn is_presenting(&self) -> bool {
        let tab = self.workspace.tabs.active();
        self.has_audience()
            || self.workspace.lessons.microphone().is_some()
            || tab.slideshow.is_some()
            || tab.document.replay.as_ref().is_some_and(|player| !player.is_resting())
    }

    /// Returns the microphone and the speaker that should be open.
    pub fn audio(&self) -> (Option<audio::Input>, Option<audio::Output>) {
        (self.workspace.lessons.microphone().cloned(), self.workspace.lessons.speaker().cloned())
    }

    /// Returns the scale that the settings ask for, or `None` if the desktop decides it.
    pub fn chosen_scale(&self) -> Option<f64> {
        self.workspace.tabs.active().state().settings.scale.factor()
    }

    /// Frees the decoded images that have not been used since the last call. At rest, it frees all that
    /// the present view does not need.
    pub fn trim_caches(&mut self, is_at_rest: bool) {
        media::trim_caches(is_at_rest);
        if is_at_rest {
            let view = &mut self.workspace.tabs.active_mut().view;
            view.renderer.free_spare_tiles();
            if self.workspace.window.audience.is_none() {
                view.take_audience_renderer();
            }
        }
    }

    /// Shares the board that shows. An error is the message that says why it cannot be.
    pub fn host(&mut self) -> Result<(), String> {
        self.workspace.sharing.host(&mut self.workspace.tabs)
    }

    /// Returns how sharing the board that shows stands, or else the last error that the user has been shown.
    pub fn sharing_status(&self) -> Result<Status, String> {
        let status = self.workspace.tabs.active().document.session.as_ref().map(Session::status);
        status.ok_or_else(|| {
            self.workspace.window.message.as_ref().map(|banner| banner.text.clone()).unwrap_or_default()
        })
    }

    /// Returns whether the program should end.
    pub fn is_finished(&self) -> bool {
        self.workspace.tabs.is_finished()
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.workspace.window.requests)
    }

    pub fn clock(&self) -> &Clock {
        &self.workspace.clock
    }

    /// Returns the time of the last `advance`.
    pub fn now(&self) -> Duration {
        self.workspace.now
    }

    pub fn title(&self) -> String {
        let id = if self.workspace.lessons.microphone().is_some() {
            "window-title-microphone"
        } else {
            "window-title"
        };
        tr!(id, name = self.workspace.tabs.active().name())
    }

    /// Returns where text is being typed, in device pixels, for an input method to put its window beside.
    pub fn typing_area(&self) -> Option<Rect> {
        let ui = &self.workspace.window.ui;
        let in_field = ui.is_typing().then(|| Rect::around(ui.size * DVec2::new(0.4, 0.2), 0.0));
        let on_board = || {
            self.workspace
                .tabs
                .active()
                .editor
                .caret()
                .map(|caret| self.workspace.view().rect_to_screen(Rect::enclosing(caret)))
        };
        in_field.or_else(on_board).map(|area| area.scaled(self.workspace.window.scale))
    }

    pub fn cursor(&self) -> Cursor {
        let tab = self.workspace.tabs.active();
        let is_on_ui = self.workspace.window.ui.is_modal()
            || (self.router.pointer_is_on_ui() && !tab.editor.has_capture());
        Cursor {
            press_action: (!is_on_ui).then(|| tab.editor.press_action()),
            appearance: tab.appearance(&self.workspace.window),
            eraser_radius: tab.state().tools.eraser_radius(),
        }
    }

    pub fn cursor_shape(&self) -> CursorShape {
        self.workspace.window.ui.cursor_shape(self.cursor())
    }

    /// Runs the ticks, and any events of a log that is being played, up to `instant`.
    fn run_until(&mut self, instant: Duration) {
        while self.workspace.is_simulating()
            && let Some((at, tick)) = self.workspace.tabs.active().log.peek().filter(|(at, _)| *at <= instant)
        {
            self.step_to(at);
            while self.workspace.tabs.active().log.ticks < tick
                && !self.workspace.tabs.active().editor.is_resting()
            {
                self.tick();
            }
            self.workspace.tabs.active_mut().play_next();
            self.workspace.handle_editor_events();
        }
        self.step_to(instant);
    }

    fn step_to(&mut self, instant: Duration) {
        self.workspace.tabs.set_time(instant);
        if !self.workspace.is_simulating() {
            return self.workspace.clock.timeline.hold_until(instant);
        }
        if self.workspace.is_resting()
            && !self.workspace.clock.never_idles
            && !self.workspace.clock.shows_overlay
        {
            return self.workspace.clock.timeline.skip_to(instant);
        }
        let dropped_before = self.workspace.clock.timeline.step.dropped();
        let ticks = self.workspace.clock.timeline.advance_to(instant, self.workspace.now);
        let dropped = self.workspace.clock.timeline.step.dropped() - dropped_before;
        if !dropped.is_zero() {
            self.workspace
                .tabs
                .active_mut()
                .log
                .record(instant, &LogEvent::Dropped(dropped.as_micros() as u64));
        }
        for _ in 0..ticks {
            // A tick can open a menu, and the rest are then not due.
            if self.workspace.is_simulating() {
                self.tick();
            }
        }
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Input(input) => self.route(input),
            Event::Key(press) => self.route(Input::KeyDown {
                chord: self.workspace.keymap.chord_for(press),
                repeat: press.repeat,
            }),
            Event::Device(name) => self.workspace.stats.device = name,
            Event::Resized { pixels, scale } => self.resize(pixels, scale),
            Event::Minimised(is_minimised) => self.workspace.window.is_minimised = is_minimised,
            Event::DesktopChanged(desktop) => {
                self.workspace.tabs.follow_desktop(desktop, &mut self.workspace.window)
            }
            Event::ScreenReader(request) => {
                self.workspace.lay_out();
                let actions = self.workspace.with_ui(|ui, model| ui.handle_screen_reader(&request, model));
                self.perform_all(
                    actions
                        .or_else(|| Some(vec![self.board_nodes.action_for(&request)?]))
                        .unwrap_or_default(),
                );
            }
            Event::CloseRequested => self.perform_all([commands::QUIT.into()]),
            Event::AudienceClosed(cause) => {
                self.workspace.window.audience = None;
                if let Some(cause) = cause {
                    self.workspace.window.show_error(tr!("error-audience", cause = cause));
                }
            }
            Event::Dropped(path) if is_image_file(&path) => {
                self.workspace.tabs.active_mut().document.jobs.load_image(ImageSource::Dropped(path))
            }
            Event::Dropped(path) => self.perform_all([Action::FileChosen(FilePurpose::Open, path)]),
            Event::Pasted(document, content) => self.receive_paste(document, content),
            Event::Chosen(purpose, path) => {
                self.workspace.window.is_in_system_dialog = false;
                match path {
                    Some(path) if purpose == FilePurpose::ImportShapes => {
                        self.perform_all([Action::FileChosen(purpose, path)])
                    }
                    Some(path) => self.workspace.files().chosen_in_system_dialog(purpose, path),
                    None => {}
                }
            }
            Event::NoFileManager(cause) => {
                self.workspace.window.ui.toast(tr!("toast-no-file-manager", cause = cause))
            }
            Event::UrlNotOpened(cause) => {
                self.workspace.window.ui.toast(tr!("toast-link-not-opened", cause = cause))
            }
            Event::Audio(event) => self.workspace.lessons.handle(event, &mut self.workspace.window),
            Event::Printing(report) => print::report(&mut self.workspace.window, report),
            Event::NoFileDialog(purpose, start) => {
                self.workspace.window.is_in_system_dialog = false;
                self.workspace.window.ui.open(Modal::file_browser(purpose, &start));
            }
        }
        self.workspace.handle_editor_events();
    }

    fn resize(&mut self, pixels: DVec2, scale: f64) {
        self.workspace.window.scale = scale;
        self.workspace.window.ui.size = pixels.max(DVec2::ONE) / scale;
        let tab = self.workspace.tabs.active_mut();
        tab.resize(self.workspace.window.ui.size);
        if let Some(slideshow) = tab.slideshow {
            presentation::go_to_slide(tab, slideshow.index, EditorAction::JumpTo);
        }
    }

    fn receive_paste(&mut self, document: DocumentId, content: ClipboardContent) {
        let is_for_field =
            self.workspace.window.ui.is_typing() && self.workspace.tabs.active().document.id() == document;
        let Some(tab) = self.workspace.tabs.find_mut(document) else { return };
        let is_plain = tab.pending_pastes.pop_front() == Some(PasteMode::Plain);
        match content {
            ClipboardContent::Text(clipping) if is_for_field => self.route(Input::Text(clipping.text)),
            ClipboardContent::Text(clipping) if is_plain => tab.send(EditorAction::Paste(clipping.text)),
            ClipboardContent::Text(clipping) => tab.send(EditorAction::PasteStyled(clipping)),
            ClipboardContent::Image(bytes) => tab.document.jobs.load_image(ImageSource::Pasted(bytes)),
            ClipboardContent::Unreadable(cause) => {
                self.workspace.window.show_error(tr!("error-clipboard", cause = cause))
            }
            ClipboardContent::ImageFiles(paths) => {
                for path in paths {
                    tab.document.jobs.load_image(ImageSource::Chosen(path));
                }
            }
        }
    }

    fn tick(&mut self) {
        let actions = self.workspace.tick();
        self.perform_all(actions);
    }

    fn route(&mut self, input: Input) {
        self.router.route(input, &mut self.workspace);
    }

    fn perform_all(&mut self, actions: impl IntoIterator<Item = Action>) {
        dispatcher::perform_all(&mut self.workspace, actions);
    }
}
