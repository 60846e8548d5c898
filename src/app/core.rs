use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use glam::DVec2;

use super::document::Document;
use super::errands::Errands;
use super::exporting::Exports;
use super::folders::Memory;
use super::images::begins_like_an_image;
use super::opening::{Asker, Opening};
use super::recording::{Cue, Header, Recorder};
use super::showing::Showing;
use super::ticking::Pace;
use super::{Folders, Replay, Stats};
use crate::disk;
use crate::editor::{Command, Editor, Filing, Keymap, Order};
use crate::geometry::View;
use crate::input::{Button, Device, Input, Phase, Pointer, TouchPhase};
use crate::jobs::Waker;
use crate::render::{Appearance, Raster, Renderer, Thumbnail};
use crate::settings::SettingsFile;
use crate::ui::{Action, Banner, Choice, Modal, Ui};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone, Debug)]
pub struct Launch {
    pub file: Option<PathBuf>,
    pub folders: Folders,
    pub update_hz: u32,
    pub time_scale: f64,
    pub debug: bool,
    pub never_idle: bool,
    pub record: Option<PathBuf>,
    pub replay: Option<Replay>,
    pub desktop_is_dark: bool,
    /// In logical pixels.
    pub window: DVec2,
    pub id_seed: u64,
    /// The time of day at time stamp zero, in milliseconds since 1970.
    pub start_time: i64,
}

/// What the platform tells the program.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Input(Input),
    /// The name of the device that the next samples come from.
    Device(String),
    /// `pixels` are device pixels, `scale` to a logical one.
    Resized {
        pixels: DVec2,
        scale: f64,
    },
    Minimised(bool),
    DesktopThemeChanged {
        is_dark: bool,
    },
    CloseRequested,
    Dropped(PathBuf),
    Pasted(String),
    /// As a file of it would be.
    PastedImage(Vec<u8>),
    /// The system's dialog has closed, having asked already about replacing a file.
    Chosen(Choice, Option<PathBuf>),
    NoFileDialog(Choice, PathBuf),
}

/// What the program asks of the platform.
pub enum Request {
    /// Starting from this folder or suggested file.
    ChooseFile(Choice, PathBuf),
    Copy(String),
    CopyPicture(Raster),
    Paste,
    ToggleFullScreen,
    /// Goes full screen, or back to however the window was.
    HoldFullScreen(bool),
}

/// When the next frame is needed, if no event comes first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wake {
    NextFrame,
    At(Duration),
    OnEvent,
}

pub struct App {
    pub stats: Stats,
    pub(super) editor: Editor,
    pub(super) ui: Ui,
    pub(super) stage: Renderer,
    pub(super) document: Document,
    pub(super) pace: Pace,
    pub(super) keymap: Keymap,
    pub(super) folders: Folders,
    pub(super) errands: Errands,
    /// Those that closing a board need not wait for.
    pub(super) long_errands: Errands,
    pub(super) exports: Exports,
    pub(super) showing: Option<Showing>,
    pub(super) waker: Waker,
    pub(super) opening: Option<Opening>,
    pub(super) recorder: Option<Recorder>,
    pub(super) replay: Option<Replay>,
    pub(super) requests: Vec<Request>,
    pub(super) now: Duration,
    pub(super) scale: f64,
    pub(super) desktop_is_dark: bool,
    pub(super) shows_overlay: bool,
    /// A timed run or a replay leaves the user's settings and recent boards alone.
    pub(super) is_unattended: bool,
    /// A banner that stays until it is dismissed.
    pub(super) message: Option<Banner>,
    pub(super) recent: Vec<PathBuf>,
    pub(super) thumbnail: Option<Thumbnail>,
    /// The view that fitted the board on opening. While it stands, a resize fits again.
    pub(super) fitted: Option<View>,
    /// A revision of the board that need not be saved: it has been copied, or the user has given it up.
    pub(super) expendable_revision: Option<u64>,
    /// The finger that is working the interface.
    finger_on_ui: Option<u64>,
    pub(super) pointer_is_on_ui: bool,
    pub(super) outcome: Option<Result<()>>,
}

impl App {
    /// Begins loading the board. Nothing is written until the first `advance`.
    pub fn new(launch: Launch, waker: Waker) -> Result<Self> {
        let (mut file, memory) =
            (SettingsFile::load(&launch.folders.settings_file()), Memory::load(&launch.folders));
        let (keymap, is_unattended) = (Keymap::new(&mut file), launch.never_idle || launch.replay.is_some());
        let last_board = memory.recent().into_iter().next().filter(|_| !is_unattended);
        let first = launch
            .file
            .map(|path| (path, Asker::CommandLine))
            .or(last_board.map(|path| (path, Asker::Habit)));
        let opening = first.map(|(path, asker)| Opening::start(path, asker, waker.clone()));

        let Launch { id_seed, start_time, window, update_hz, .. } = launch;
        let own = Header {
            inkfield_log: Header::VERSION,
            id_seed,
            start_time,
            window,
            update_hz,
            settings: file.settings,
            kit: memory.kit,
        };
        let header = launch.replay.as_ref().map_or(own, |replay| replay.header.clone());
        let record = |path: PathBuf| {
            Recorder::create(&path, &header).with_context(|| format!("cannot record to {}", path.display()))
        };
        let mut app = Self {
            stats: Stats::new(launch.never_idle),
            recorder: launch.record.map(record).transpose()?,
            pace: Pace::new(header.update_hz, launch.time_scale, launch.never_idle),
            ui: Ui::new(header.window),
            editor: Editor::new(
                header.window,
                header.settings,
                header.kit,
                header.id_seed,
                header.start_time,
            ),
            stage: Renderer::new(Appearance::PRINT, crate::jobs::JobPool::new(waker.clone())),
            document: Document::scratch("Scratch board", &waker),
            errands: Errands::new(waker.clone()),
            long_errands: Errands::new(waker.clone()),
            exports: Exports::default(),
            showing: None,
            replay: launch.replay,
            folders: launch.folders,
            desktop_is_dark: launch.desktop_is_dark,
            shows_overlay: launch.debug,
            keymap,
            waker,
            opening,
            is_unattended,
            requests: Vec::new(),
            now: Duration::ZERO,
            scale: 1.0,
            message: None,
            recent: Vec::new(),
            thumbnail: None,
            fitted: None,
            expendable_revision: None,
            finger_on_ui: None,
            pointer_is_on_ui: false,
            outcome: None,
        };
        app.stage.set_appearance(app.look());
        match &app.opening {
            Some(opening) => app.document.name = disk::stem_of(&opening.path),
            None if !is_unattended => app.document = Document::untitled(&app.waker),
            None => {}
        }
        app.warn(&file.problems);
        Ok(app)
    }

    /// Runs the ticks owed up to `now`, with each event taken between the ticks that its stamp
    /// lies between.
    pub fn advance(&mut self, now: Duration, mut events: Vec<(Duration, Event)>) {
        let elapsed = now.saturating_sub(self.now);
        self.now += elapsed;
        self.stats.begin_frame();
        events.sort_by_key(|(at, _)| *at);
        for (at, event) in events {
            // A log keeps microseconds, and a replay must see the very same stamps.
            let at = Duration::from_micros(at.min(self.now).as_micros() as u64);
            self.run_until(at);
            self.handle(at, event);
        }
        self.run_until(self.now);
        self.editor.preview();
        if self.opening.is_some() || self.exports.running.is_some() {
            self.ui.spin(elapsed.as_secs_f64());
        }
        self.wait_for_board(Duration::ZERO);
        self.preview_export();
        self.write_log(Recorder::flush);
    }

    /// Whether `event` puts ink on the board, which is shown at once and not at the display's pace.
    pub fn is_ink(&self, event: &Event) -> bool {
        match event {
            Event::Input(Input::Pointer(Pointer { phase: Phase::Down(Button::Left), .. })) => true,
            Event::Input(Input::Pointer(_) | Input::Touch { .. }) => self.editor.live_stroke().is_some(),
            _ => false,
        }
    }

    pub fn wake(&self) -> Wake {
        let is_animating =
            self.shows_overlay || self.opening.is_some() || (self.steps() && !self.is_resting());
        if self.pace.never_idles || (is_animating && !self.pace.minimised) {
            return Wake::NextFrame;
        }
        let next_cue =
            self.replay.as_ref().and_then(Replay::next).filter(|_| self.steps()).map(|line| line.at());
        let next_report = self.exports.running.as_ref().map(|_| self.now + PROGRESS_INTERVAL);
        self.document
            .deadline(self.now)
            .into_iter()
            .chain(next_cue)
            .chain(next_report)
            .min()
            .map_or(Wake::OnEvent, Wake::At)
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    /// Set once the program should end.
    pub fn take_outcome(&mut self) -> Option<Result<()>> {
        self.outcome.take()
    }

    /// As of the last `advance`.
    pub fn now(&self) -> Duration {
        self.now
    }

    fn handle(&mut self, at: Duration, event: Event) {
        match event {
            Event::Input(input) => self.route(at, input),
            Event::Device(name) => self.stats.device = name,
            Event::Resized { pixels, scale } => self.resize(at, pixels, scale),
            Event::Minimised(minimised) => self.pace.minimised = minimised,
            Event::DesktopThemeChanged { is_dark } => self.desktop_is_dark = is_dark,
            Event::CloseRequested => self.act(at, Command::File(Filing::Quit).into()),
            Event::Dropped(path) if begins_like_an_image(&path) => self.drop_image(path),
            Event::PastedImage(bytes) => self.paste_image(bytes),
            Event::Dropped(path) => self.act(at, Action::Chose(Choice::Open, path)),
            Event::Pasted(text) if self.ui.is_typing() => self.route(at, Input::Text(text)),
            Event::Pasted(text) => self.act(at, Order::Paste(text).into()),
            Event::Chosen(choice, path) => {
                self.pace.in_system_dialog = false;
                path.into_iter().for_each(|path| self.chosen_in_system_dialog(at, choice, path));
            }
            Event::NoFileDialog(choice, start) => {
                self.pace.in_system_dialog = false;
                self.ui.open(Modal::chooser(choice, &start));
            }
        }
    }

    fn resize(&mut self, at: Duration, pixels: DVec2, scale: f64) {
        (self.scale, self.ui.window) = (scale, pixels.max(DVec2::ONE) / scale);
        self.stage.set_appearance(self.look());
        self.cue(at, Cue::Order(Order::Resize(self.ui.window)));
        if let Some(Showing::Slides { number, .. }) = self.showing {
            self.go_to_slide(number, Order::Jump);
        } else if self.fitted == Some(self.editor.space.camera.view()) {
            self.fit();
        }
    }

    /// Offers an input to the interface, then the shortcuts, then the board.
    fn route(&mut self, at: Duration, input: Input) {
        match input {
            Input::Pointer(pointer) => self.stats.note_sample(at, pointer),
            Input::Touch { position, .. } => {
                self.stats.note_sample(at, Pointer { device: Device::Finger, position, ..Pointer::default() })
            }
            Input::FocusLost | Input::Unplugged(_) => {
                self.ui.let_go().into_iter().for_each(|action| self.act(at, action))
            }
            _ => {}
        }
        if self.unblank_on(&input) {
            return;
        }
        let is_placed = !matches!(input, Input::KeyDown { .. } | Input::Text(_) | Input::Preedit(_));
        if !(is_placed && self.editor.is_held()) {
            // What a press hits must not depend on when the last frame was drawn.
            if !matches!(
                input,
                Input::Pointer(Pointer { phase: Phase::Move, .. })
                    | Input::Touch { phase: TouchPhase::Move, .. }
            ) {
                self.lay_out();
            }
            let for_ui = self.as_pointer_on_ui(at, &input);
            let actions = self.with_facts(|ui, facts| ui.respond(for_ui.as_ref().unwrap_or(&input), facts));
            self.pointer_is_on_ui =
                if let Input::Pointer(_) = input { actions.is_some() } else { self.pointer_is_on_ui };
            if let Some(actions) = actions {
                return actions.into_iter().for_each(|action| self.act(at, action));
            }
        }
        let is_typing = self.editor.typed_item().is_some();
        if let Input::KeyDown { chord, .. } = input
            && !is_typing
            && self.show_takes(at, chord)
        {
            return;
        }
        match input {
            Input::KeyDown { chord, repeat }
                if let Some(command) = self
                    .keymap
                    .command(chord)
                    .filter(|command| !is_typing || command.works_while_typing(chord)) =>
            {
                if !repeat || command.repeats() {
                    self.act(at, command.into());
                }
            }
            input => self.cue(at, Cue::Input(input)),
        }
    }

    /// A finger that lands on the interface works it as a mouse would.
    fn as_pointer_on_ui(&mut self, at: Duration, input: &Input) -> Option<Input> {
        let &Input::Touch { finger, phase, position } = input else { return None };
        let phase = match (phase, self.finger_on_ui) {
            (TouchPhase::Down, None) if self.ui.has_pointer(position) && !self.editor.rejects_touch(at) => {
                Phase::Down(Button::Left)
            }
            (TouchPhase::Move, Some(own)) if own == finger => Phase::Move,
            (TouchPhase::Up, Some(own)) if own == finger => Phase::Up(Button::Left),
            _ => return None,
        };
        self.finger_on_ui = (phase != Phase::Up(Button::Left)).then_some(finger);
        Some(Input::Pointer(Pointer { phase, device: Device::Finger, position, ..Pointer::default() }))
    }
}
