//! The program as the platform sees it: it takes events and the time, and says what to show and when to wake.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use glam::DVec2;

use super::accessibility::{self, BoardNodes};
use super::clock::Clock;
use super::dispatcher::perform_all;
use super::input_router::InputRouter;
use super::stats::Stats;
use super::workspace::Workspace;
use super::{AppError, ClipboardContent, Event, Launch, Request, Wake, frame, print, simulation};
use crate::audio;
use crate::commands::{self, FilePurpose, PasteMode};
use crate::document::{DocumentId, ImageSource, is_image_file};
use crate::editor::EditorAction;
use crate::geometry::Rect;
use crate::i18n::tr;
use crate::input::{Button, Input, Phase, Pointer};
use crate::jobs::Waker;
use crate::media;
use crate::render::Frame;
use crate::sharing::{Session, Status};
use crate::ui::{Action, Cursor, CursorShape, Modal};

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
        let Workspace { tabs, window, library, shapes, .. } = &mut self.workspace;
        library.finish_operation(tabs, window, Duration::MAX);
        shapes.finish(tabs);
        tabs.shut_down(window)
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
            simulation::run_until(&mut self.workspace, at);
            self.handle(event);
        }
        let now = self.workspace.now;
        simulation::run_until(&mut self.workspace, now);
        let actions = self.workspace.update(elapsed);
        perform_all(&mut self.workspace, actions);
    }

    /// Collects the results of background work, and waits up to `timeout` for a board that is loading.
    pub fn wait_for_board(&mut self, timeout: Duration) {
        self.workspace.tabs.update(&mut self.workspace.window, timeout);
        self.workspace.handle_editor_events();
    }

    /// Returns the board, the selection and the interface, in that order.
    pub fn frame(&mut self) -> Frame {
        frame::main_window(&mut self.workspace)
    }

    /// Describes the last frame to a screen reader.
    pub fn accessibility_tree(&mut self) -> accesskit::TreeUpdate {
        let Workspace { tabs, window, .. } = &self.workspace;
        let board = self.board_nodes.describe(tabs.active());
        accessibility::tree(self.title(), window.scale, window.ui.describe(), board)
    }

    /// Returns whether the audience window should be open.
    pub fn has_audience(&self) -> bool {
        self.workspace.window.audience.is_some()
    }

    /// Returns the frame for an audience window of `size` device pixels.
    pub fn audience_frame(&mut self, size: DVec2) -> Frame {
        frame::audience_window(&mut self.workspace, size)
    }

    /// Returns whether the last frame was waiting for tiles, so that a later one will show the same view better.
    pub fn is_sharpening(&self) -> bool {
        let tab = self.workspace.tabs.active();
        !tab.is_blank() && tab.view.is_sharpening(&tab.editor, self.workspace.frame_options())
    }

    pub fn wake(&self) -> Wake {
        simulation::wake(&self.workspace)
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
        let Workspace { tabs, window, .. } = &self.workspace;
        let status = tabs.active().document.session.as_ref().map(Session::status);
        status.ok_or_else(|| window.message.as_ref().map(|banner| banner.text.clone()).unwrap_or_default())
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
        let Workspace { tabs, window, .. } = &self.workspace;
        let area = if window.ui.is_typing() {
            Rect::around(window.ui.size * DVec2::new(0.4, 0.2), 0.0)
        } else {
            self.workspace.view().rect_to_screen(Rect::enclosing(tabs.active().editor.caret()?))
        };
        Some(area.scaled(window.scale))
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

    fn handle(&mut self, event: Event) {
        let workspace = &mut self.workspace;
        let Workspace { tabs, window, .. } = workspace;
        match event {
            Event::Input(input) => self.router.route(input, workspace),
            Event::Key(press) => {
                let chord = workspace.keymap.chord_for(press);
                self.router.route(Input::KeyDown { chord, repeat: press.repeat }, workspace);
            }
            Event::Device(name) => workspace.stats.device = name,
            Event::Resized { pixels, scale } => workspace.resize(pixels, scale),
            Event::Minimised(is_minimised) => window.is_minimised = is_minimised,
            Event::DesktopChanged(desktop) => tabs.follow_desktop(desktop, window),
            Event::ScreenReader(request) => {
                workspace.lay_out();
                match workspace.with_ui(|ui, model| ui.handle_screen_reader(&request, model)) {
                    Some(actions) => perform_all(workspace, actions),
                    None => perform_all(workspace, self.board_nodes.action_for(&request)),
                }
            }
            Event::CloseRequested => perform_all(workspace, [commands::QUIT.into()]),
            Event::AudienceClosed(cause) => {
                window.audience = None;
                if let Some(cause) = cause {
                    window.show_error(tr!("error-audience", cause = cause));
                }
            }
            Event::Dropped(path) if is_image_file(&path) => {
                tabs.active_mut().document.jobs.load_image(ImageSource::Dropped(path))
            }
            Event::Dropped(path) => perform_all(workspace, [Action::FileChosen(FilePurpose::Open, path)]),
            Event::Pasted(document, content) => self.receive_paste(document, content),
            Event::Chosen(purpose, path) => {
                window.is_in_system_dialog = false;
                match path {
                    Some(path) if purpose == FilePurpose::ImportShapes => {
                        perform_all(workspace, [Action::FileChosen(purpose, path)])
                    }
                    Some(path) => workspace.files().chosen_in_system_dialog(purpose, path),
                    None => {}
                }
            }
            Event::NoFileManager(cause) => window.ui.toast(tr!("toast-no-file-manager", cause = cause)),
            Event::UrlNotOpened(cause) => window.ui.toast(tr!("toast-link-not-opened", cause = cause)),
            Event::Audio(event) => workspace.lessons.handle(event, window),
            Event::Printing(report) => print::report(window, report),
            Event::NoFileDialog(purpose, start) => {
                window.is_in_system_dialog = false;
                window.ui.open(Modal::file_browser(purpose, &start));
            }
        }
        self.workspace.handle_editor_events();
    }

    fn receive_paste(&mut self, document: DocumentId, content: ClipboardContent) {
        let Workspace { tabs, window, .. } = &mut self.workspace;
        let is_for_field = window.ui.is_typing() && tabs.active().document.id() == document;
        let Some(tab) = tabs.find_mut(document) else { return };
        let is_plain = tab.pending_pastes.pop_front() == Some(PasteMode::Plain);
        match content {
            ClipboardContent::Text(clipping) if is_for_field => {
                self.router.route(Input::Text(clipping.text), &mut self.workspace)
            }
            ClipboardContent::Text(clipping) if is_plain => tab.send(EditorAction::Paste(clipping.text)),
            ClipboardContent::Text(clipping) => tab.send(EditorAction::PasteStyled(clipping)),
            ClipboardContent::Image(bytes) => tab.document.jobs.load_image(ImageSource::Pasted(bytes)),
            ClipboardContent::Unreadable(cause) => window.show_error(tr!("error-clipboard", cause = cause)),
            ClipboardContent::ImageFiles(paths) => {
                for path in paths {
                    tab.document.jobs.load_image(ImageSource::Chosen(path));
                }
            }
        }
    }
}
