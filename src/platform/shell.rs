//! The main loop: wait, advance, draw.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use glam::DVec2;

use super::audience::AudienceWindow;
use super::audio::AudioDevices;
use super::clipboard::{Clipboard, ClipboardRequest};
use super::display::{Display, Presentation};
use super::error::{PlatformError, RunError};
use super::events::Events;
use super::gl::DrawCounts;
use super::memory::{self, Trim, Trimmer};
use super::pacing::Pacer;
use super::screen_reader::ScreenReader;
use super::typing::Typing;
use super::video::{self, Target};
use super::{desktop, icon};
use crate::app::{App, Event, Launch, Presented, Request, Wake};
use crate::settings::SettingsFile;
use crate::ui::Cursor;

/// A board that loads this quickly is shown in the first frame.
const BRIEF_LOAD: Duration = Duration::from_millis(100);
/// The longest that a screenshot waits for its tiles.
const TILE_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug)]
pub struct RunOptions {
    pub vsync: bool,
    /// The run ends after this long, and is drawn offscreen if there is no display.
    pub run_for: Option<Duration>,
    pub screenshot: bool,
}

/// A run that has ended, with its board saved.
pub struct FinishedRun {
    pub app: Rc<RefCell<App>>,
    pub seconds: f64,
    /// The time from the launch until the board was first drawn sharply, if it was.
    pub until_sharp: Option<Duration>,
    pub vsync: bool,
    pub screenshot: Option<Vec<u8>>,
}

/// Its methods borrow the app only between calls of SDL, so that a fatal error in one can still save the board.
pub struct Shell {
    clipboard: Clipboard,
    /// On Windows, this and the screen reader each wrap the window's procedure, so the later must be dropped first.
    #[cfg(not(target_os = "linux"))]
    _hook: Option<Box<super::Hook>>,
    screen_reader: Option<ScreenReader>,
    audio: AudioDevices,
    events: Events,
    audience: Option<AudienceWindow>,
    display: Display,
    options: RunOptions,
    /// The instant that time stamps count from.
    origin: Instant,
    first_sharp: Option<Instant>,
    pacer: Pacer,
    trimmer: Trimmer,
    cursor: Option<Cursor>,
    typing: Typing,
    /// The window is full screen only because a slideshow is running.
    went_full_screen: bool,
}

impl Shell {
    /// Runs the program until it ends. However it ends, even by a panic, the board is saved first.
    pub fn run(launch: Launch, options: RunOptions) -> Result<FinishedRun, RunError> {
        let launched = Instant::now();
        let scale = SettingsFile::load(&launch.folders.settings_file()).settings.scale.factor();
        let size = launch.replay.as_ref().map_or(launch.window, |replay| replay.header.window);
        let must_be_loaded = options.run_for.is_some() || launch.record.is_some() || launch.replay.is_some();
        let target = if options.run_for.is_some() { Target::Any } else { Target::Screen };
        let mut shell = match Self::open(size, scale, options, target) {
            Err(error) if target == Target::Any => {
                log::info!("drawing offscreen: {error}");
                Self::open(size, scale, options, Target::Offscreen)
            }
            opened => opened,
        }?;
        let stop = shell.catch_signals().map_err(RunError::Signals)?;
        let app = Rc::new(RefCell::new(App::new(launch, shell.events.mailbox.waker.clone())?));
        app.borrow_mut().stats_mut().renderer = shell.display.renderer().into();
        #[cfg(target_os = "linux")]
        if shell.display.window.subsystem().current_video_driver() == "x11" {
            super::x11::save_on_fatal_error(&app);
        }
        let (seconds, screenshot) = App::run_then_shut_down(&app, || {
            shell.start(&app, must_be_loaded)?;
            shell.main_loop(&app, &stop)?;
            let seconds = app.borrow().now().as_secs_f64();
            Ok::<_, RunError>((seconds, options.screenshot.then(|| shell.screenshot(&app)).transpose()?))
        })?;
        let until_sharp = shell.first_sharp.map(|time| time - launched);
        Ok(FinishedRun { app, seconds, until_sharp, vsync: shell.display.has_vsync(), screenshot })
    }

    fn open(
        size: DVec2,
        chosen_scale: Option<f64>,
        options: RunOptions,
        target: Target,
    ) -> Result<Self, PlatformError> {
        memory::configure_allocator();
        let video = video::start(target)?;
        #[cfg(target_os = "linux")]
        let scale =
            (video.current_video_driver() == "x11").then(super::x11::desktop_scale).flatten().unwrap_or(1.0);
        #[cfg(not(target_os = "linux"))]
        let scale = 1.0;
        let mut display =
            Display::open("Inkfield", &video, size, chosen_scale.unwrap_or(scale), options.vsync)?;
        icon::set(&mut display.window);
        let mut events = Events::new(&video.sdl(), scale)?;
        #[cfg(target_os = "linux")]
        let clipboard = {
            super::settings_portal::watch(events.mailbox.clone());
            super::linux::connect(&display.window, &mut events)
        };
        #[cfg(not(target_os = "linux"))]
        let clipboard = Box::new(super::clipboard::PortableClipboard);
        events.choose_scale(chosen_scale, &mut display);
        let screen_reader = ScreenReader::connect(&display.window, events.mailbox.clone());
        display.window.show();
        Ok(Self {
            clipboard: Clipboard::start(clipboard, events.mailbox.clone()),
            screen_reader,
            #[cfg(not(target_os = "linux"))]
            _hook: super::Hook::install(
                &display.window,
                events.native.sender.clone(),
                events.mailbox.clone(),
            ),
            audio: AudioDevices::new(video.sdl()),
            events,
            audience: None,
            display,
            options,
            origin: Instant::now(),
            first_sharp: None,
            pacer: Pacer::default(),
            trimmer: Trimmer::default(),
            cursor: None,
            typing: Typing::new(&video),
            went_full_screen: false,
        })
    }

    fn catch_signals(&self) -> std::io::Result<Arc<AtomicBool>> {
        let stop = Arc::new(AtomicBool::new(false));
        #[cfg(unix)]
        {
            use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
            let mut signals = signal_hook::iterator::Signals::new([SIGTERM, SIGINT, SIGHUP, SIGQUIT])?;
            let stop = stop.clone();
            let waker = self.events.mailbox.waker.clone();
            std::thread::spawn(move || {
                for _ in &mut signals {
                    stop.store(true, Ordering::Relaxed);
                    waker.wake();
                }
            });
        }
        Ok(stop)
    }

    /// A timed, recorded or replayed run starts its clock once the board has loaded and the shaders have compiled.
    fn start(&mut self, app: &RefCell<App>, must_be_loaded: bool) -> Result<(), PlatformError> {
        let mut events = Vec::new();
        self.events.wait(Some(Instant::now()), &mut self.display, &mut events);
        app.borrow_mut()
            .advance(Duration::ZERO, events.into_iter().map(|(_, event)| (Duration::ZERO, event)).collect());
        app.borrow_mut().wait_for_board(if must_be_loaded { Duration::MAX } else { BRIEF_LOAD });
        if must_be_loaded {
            let frame = app.borrow_mut().frame();
            self.display.present(frame, false, self.origin)?;
            self.origin = Instant::now();
        }
        Ok(())
    }

    fn main_loop(&mut self, app: &RefCell<App>, stop: &AtomicBool) -> Result<(), PlatformError> {
        let mut events = Vec::new();
        let mut wake = Wake::NextFrame;
        loop {
            if app.borrow().is_finished() {
                return Ok(());
            }
            let deadline = match wake {
                Wake::NextFrame => Some(self.pacer.due().min(self.options.run_for.unwrap_or(Duration::MAX))),
                Wake::At(time) => Some(time.min(self.trimmer.deadline().unwrap_or(time))),
                Wake::OnEvent => self.trimmer.deadline(),
            };
            let for_audience =
                self.audience.as_ref().and_then(AudienceWindow::deadline).filter(|_| wake != Wake::NextFrame);
            let deadline = deadline.into_iter().chain(for_audience).min();
            self.events.wait(deadline.map(|time| self.origin + time), &mut self.display, &mut events);

            let now = self.origin.elapsed();
            let is_last =
                stop.load(Ordering::Relaxed) || self.options.run_for.is_some_and(|length| now >= length);
            let is_urgent = events.iter().any(|(_, event)| app.borrow().is_urgent(event));
            if !is_last && !self.pacer.may_begin(now, is_urgent) {
                wake = Wake::NextFrame;
                continue;
            }
            // A job that ends while the window is at rest may have freed memory too.
            if !events.is_empty() || self.trimmer.deadline().is_none() {
                self.trimmer.note_activity(now);
            }
            let stamped = |(at, event): (Instant, Event)| (at.saturating_duration_since(self.origin), event);
            app.borrow_mut().advance(now, events.drain(..).map(stamped).collect());
            self.handle_requests(app);
            self.draw(app, now)?;
            self.update_audience(app);
            self.update_screen_reader(app);
            if is_last {
                return Ok(());
            }
            self.trim(app, now);
            wake = app.borrow().wake();
        }
    }

    fn draw(&mut self, app: &RefCell<App>, began: Duration) -> Result<(), PlatformError> {
        let started = self.origin.elapsed();
        let is_timed = self.options.run_for.is_some();
        if is_timed {
            // A timed run measures whole frames, though nothing in them has changed.
            self.display.forget_contents();
        }
        let drawn = if self.display.window.is_minimized() {
            None
        } else {
            let frame = app.borrow_mut().frame();
            let is_measured = is_timed || app.borrow().clock().shows_overlay;
            self.display.present(frame, is_measured, self.origin)?
        };
        let now = self.origin.elapsed();
        let swap = drawn.and_then(|drawn| drawn.swap);
        if let Some(Presentation { counts: DrawCounts { draw_calls, triangles }, .. }) = drawn {
            let took = swap.map_or(now, |swap| swap.drawn) - started;
            app.borrow_mut().stats_mut().record_frame(Presented { at: now, took, draw_calls, triangles });
            self.trimmer.note_activity(now);
        }
        if self.first_sharp.is_none() && !app.borrow().is_sharpening() {
            self.first_sharp = Some(Instant::now());
        }
        let period = self.display.refresh_period();
        match swap {
            Some(swap) => self.pacer.note_swap(began, swap, period, app.borrow().is_inking()),
            None => self.pacer.note_frame(began, period),
        }
        Ok(())
    }

    /// Opens, closes and draws the audience window. If it fails, only it is closed.
    fn update_audience(&mut self, app: &RefCell<App>) {
        if let Err(error) = self.draw_audience(app) {
            self.audience = None;
            self.events.mailbox.send(Event::AudienceClosed(Some(error.to_string())));
        }
    }

    fn draw_audience(&mut self, app: &RefCell<App>) -> Result<(), PlatformError> {
        let audience = match &mut self.audience {
            audience if !app.borrow().has_audience() => {
                *audience = None;
                return Ok(());
            }
            Some(audience) => audience,
            closed => closed.insert(AudienceWindow::open(&mut self.display.window)?),
        };
        audience.follow_screens(&mut self.display.window);
        if std::mem::take(&mut self.events.is_audience_exposed) {
            audience.display.forget_contents();
        }
        audience.draw(|size| app.borrow_mut().audience_frame(size), self.origin)
    }

    fn trim(&mut self, app: &RefCell<App>, now: Duration) {
        self.trimmer.trim(now, |trim| {
            app.borrow_mut().trim_caches(trim == Trim::AtRest);
            if trim == Trim::AtRest {
                self.display.free_textures();
            }
        });
    }

    /// Does what the program asked, and keeps the window's title, cursor and keyboard in step with it.
    fn handle_requests(&mut self, app: &RefCell<App>) {
        let requests = app.borrow_mut().take_requests();
        for request in requests {
            match request {
                Request::Copy(clipping) => self.clipboard.send(ClipboardRequest::Copy(clipping)),
                Request::CopyPicture(picture) => self.clipboard.send(ClipboardRequest::CopyPicture(picture)),
                Request::Paste(document) => self.clipboard.send(ClipboardRequest::Paste(document)),
                Request::ChooseFile(purpose, start) => {
                    desktop::choose_file(purpose, start, &self.display.window, self.events.mailbox.clone())
                }
                Request::ShowInFileManager(path) => {
                    desktop::show_in_file_manager(path, self.events.mailbox.clone())
                }
                Request::OpenUrl(url) => desktop::open_url(url, self.events.mailbox.clone()),
                Request::Print(job) => super::print::print(job, self.events.mailbox.clone()),
                Request::ListMicrophones => {
                    self.events.mailbox.send(Event::Audio(self.audio.list_microphones()))
                }
                Request::HoldFullScreen(holds) => self.hold_full_screen(holds),
                Request::ToggleFullScreen => self.display.toggle_full_screen(),
            }
        }
        let (microphone, speaker) = app.borrow().audio();
        let failures =
            [self.audio.update_microphone(microphone, self.origin), self.audio.update_speaker(speaker)];
        for failure in failures.into_iter().flatten() {
            self.events.mailbox.send(Event::Audio(failure));
        }
        let title = app.borrow().title();
        if self.display.window.title() != title {
            let _ = self.display.window.set_title(&title);
        }
        let is_presenting = app.borrow().is_presenting();
        self.display.keep_screen_on(is_presenting);
        let scale = app.borrow().chosen_scale();
        self.events.choose_scale(scale, &mut self.display);
        let typing_area = app.borrow().typing_area();
        self.typing.follow(typing_area.map(|area| area.scaled(1.0 / self.display.density())));
        if self.cursor.replace(app.borrow().cursor()) != self.cursor {
            let shape = app.borrow().cursor_shape();
            self.display.set_cursor(shape);
        }
    }

    /// Describing the window would delay ink, so it waits for the end of a stroke.
    fn update_screen_reader(&mut self, app: &RefCell<App>) {
        if let Some(screen_reader) = self.screen_reader.as_mut().filter(|_| !app.borrow().is_inking()) {
            screen_reader.update(&self.display.window, || app.borrow_mut().accessibility_tree());
        }
    }

    fn hold_full_screen(&mut self, holds: bool) {
        let is_full = self.display.window.fullscreen_state() != sdl2::video::FullscreenType::Off;
        let must_toggle = if holds { !is_full } else { is_full && self.went_full_screen };
        if must_toggle {
            self.display.toggle_full_screen();
        }
        self.went_full_screen = holds && !is_full;
    }

    fn screenshot(&mut self, app: &RefCell<App>) -> Result<Vec<u8>, PlatformError> {
        let give_up = Instant::now() + TILE_TIMEOUT;
        while app.borrow().is_sharpening() && Instant::now() < give_up {
            self.events.wait(Some(give_up), &mut self.display, &mut Vec::new());
            let frame = app.borrow_mut().frame();
            self.display.present(frame, false, self.origin)?;
        }
        self.display.screenshot().ok_or(PlatformError::NoScreenshot)
    }
}
