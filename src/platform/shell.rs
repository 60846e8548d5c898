//! The main loop: wait, advance, draw.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, bail};
use glam::DVec2;
use sdl2::{VideoSubsystem, hint};

use super::clipboard::{self, Errand};
use super::display::Display;
use super::events::Events;
use super::memory::Trimmer;
use super::pacing::Pacer;
use super::typing::Typing;
use super::{desktop, icon, pens};
use crate::app::{App, Event, Launch, Presented, Request, Wake};
use crate::ui::Cursor;

const NO_DISPLAY: &str = "there is no display to open a window on; \
    without one, try `--run-for 5 --screenshot out.png`";
/// A board that loads this quickly is there in the first frame.
const BRIEF_LOAD: Duration = Duration::from_millis(100);
/// The longest that a screenshot waits for its tiles.
const SHARPENING: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug)]
pub struct Wishes {
    pub vsync: bool,
    /// End after this long, and go on offscreen if there is no display.
    pub run_for: Option<Duration>,
    pub screenshot: bool,
}

/// A run that has ended, with its board saved.
pub struct Ran {
    pub app: App,
    pub seconds: f64,
    pub screenshot: Option<Vec<u8>>,
}

pub struct Shell {
    clipboard: Sender<Errand>,
    events: Events,
    display: Display,
    wishes: Wishes,
    /// Time stamp zero.
    origin: Instant,
    pacer: Pacer,
    cursor: Option<Cursor>,
    typing: Typing,
    /// For a presentation, and not because the user had.
    went_full_screen: bool,
}

impl Shell {
    /// Runs the program until it ends. However it ends, even by a panic, the board is saved first.
    pub fn run(launch: Launch, wishes: Wishes) -> Result<Ran> {
        let size = launch.replay.as_ref().map_or(launch.window, |replay| replay.header.window);
        let must_be_loaded = wishes.run_for.is_some() || launch.record.is_some() || launch.replay.is_some();
        let mut shell = match Self::open(size, wishes, false) {
            Err(error) if wishes.run_for.is_some() => {
                log::info!("going on offscreen: {error:#}");
                Self::open(size, wishes, true)
            }
            opened => opened,
        }?;
        let stop = shell.catch_signals()?;
        let mut app = App::new(launch, shell.events.mailbox.waker.clone())?;
        app.stats.renderer = shell.display.renderer().into();
        let (seconds, screenshot) = app.guarded(|app| {
            shell.start(app, must_be_loaded)?;
            shell.main_loop(app, &stop)?;
            let seconds = app.now().as_secs_f64();
            Ok((seconds, wishes.screenshot.then(|| shell.screenshot(app)).transpose()?))
        })?;
        Ok(Ran { app, seconds, screenshot })
    }

    fn open(size: DVec2, wishes: Wishes, offscreen: bool) -> Result<Self> {
        let video = start_video(offscreen, wishes.run_for.is_some())?;
        #[cfg(target_os = "linux")]
        let scale =
            (video.current_video_driver() == "x11").then(super::x11::desktop_scale).flatten().unwrap_or(1.0);
        #[cfg(not(target_os = "linux"))]
        let scale = 1.0;
        let mut display = Display::open(&video, size, scale, wishes.vsync)?;
        icon::set(&mut display.window);
        let mut events = Events::new(&video.sdl(), scale)?;
        events.pointers = pens::connect(&display.window, &events.mailbox.waker);
        desktop::watch_color_scheme(events.mailbox.clone());
        let clipboard = clipboard::start(events.mailbox.clone());
        Ok(Self {
            clipboard,
            events,
            display,
            wishes,
            origin: Instant::now(),
            pacer: Pacer::default(),
            cursor: None,
            typing: Typing::new(&video),
            went_full_screen: false,
        })
    }

    fn catch_signals(&self) -> Result<Arc<AtomicBool>> {
        let stop = Arc::new(AtomicBool::new(false));
        #[cfg(unix)]
        {
            use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
            let mut signals = signal_hook::iterator::Signals::new([SIGTERM, SIGINT, SIGHUP])?;
            let (stop, waker) = (stop.clone(), self.events.mailbox.waker.clone());
            std::thread::spawn(move || {
                for _ in &mut signals {
                    stop.store(true, Ordering::Relaxed);
                    waker.wake();
                }
            });
        }
        Ok(stop)
    }

    /// A timed, recorded or replayed run starts its clock once the board is in and the shaders are warm.
    fn start(&mut self, app: &mut App, must_be_loaded: bool) -> Result<()> {
        let mut events = Vec::new();
        self.events.wait(Some(Instant::now()), &mut self.display, &mut events);
        app.advance(Duration::ZERO, events.into_iter().map(|(_, event)| (Duration::ZERO, event)).collect());
        app.wait_for_board(if must_be_loaded { Duration::MAX } else { BRIEF_LOAD });
        if must_be_loaded {
            self.display.present(app.frame(), false)?;
            self.origin = Instant::now();
        }
        Ok(())
    }

    fn main_loop(&mut self, app: &mut App, stop: &AtomicBool) -> Result<()> {
        let (mut events, mut wake, mut trimmer) = (Vec::new(), Wake::NextFrame, Trimmer::default());
        loop {
            if let Some(outcome) = app.take_outcome() {
                return outcome;
            }
            let deadline = match wake {
                Wake::NextFrame => Some(self.pacer.due().min(self.wishes.run_for.unwrap_or(Duration::MAX))),
                Wake::At(time) => Some(time),
                Wake::OnEvent => None,
            };
            self.events.wait(deadline.map(|time| self.origin + time), &mut self.display, &mut events);

            let now = self.origin.elapsed();
            let is_last =
                stop.load(Ordering::Relaxed) || self.wishes.run_for.is_some_and(|length| now >= length);
            if now < self.pacer.due() && !is_last && !events.iter().any(|(_, event)| app.is_ink(event)) {
                wake = Wake::NextFrame;
                continue;
            }
            let stamped = |(at, event): (Instant, Event)| (at.saturating_duration_since(self.origin), event);
            app.advance(now, events.drain(..).map(stamped).collect());
            self.serve(app);
            self.draw(app, now)?;
            if is_last {
                return app.take_outcome().unwrap_or(Ok(()));
            }
            trimmer.keep_up(now);
            wake = app.wake();
        }
    }

    fn draw(&mut self, app: &mut App, began: Duration) -> Result<()> {
        let (started, is_timed) = (Instant::now(), self.wishes.run_for.is_some());
        if is_timed {
            // A timed run measures whole frames, though nothing in them has changed.
            self.display.forget_contents();
        }
        let drawn = if self.display.window.is_minimized() {
            None
        } else {
            self.display.present(app.frame(), is_timed || app.shows_overlay())?
        };
        if let Some((draw_calls, triangles)) = drawn {
            app.stats.note_frame(Presented {
                at: self.origin.elapsed(),
                took: started.elapsed(),
                draw_calls,
                triangles,
            });
        }
        self.pacer.note_frame(began, self.display.refresh_period(), self.display.vsync && drawn.is_some());
        Ok(())
    }

    /// Does what the program asked, and keeps the window's title, cursor and keyboard in step with it.
    fn serve(&mut self, app: &mut App) {
        for request in app.take_requests() {
            let errand = match request {
                Request::Copy(text) => Errand::Copy(text),
                Request::CopyPicture(picture) => Errand::CopyPicture(picture),
                Request::Paste => Errand::Paste,
                Request::ChooseFile(choice, start) => {
                    desktop::choose_file(choice, start, self.events.mailbox.clone());
                    continue;
                }
                Request::HoldFullScreen(holds) => {
                    let is_full = self.display.window.fullscreen_state() != sdl2::video::FullscreenType::Off;
                    if if holds { !is_full } else { is_full && self.went_full_screen } {
                        self.display.toggle_full_screen();
                    }
                    self.went_full_screen = holds && !is_full;
                    continue;
                }
                Request::ToggleFullScreen => {
                    self.display.toggle_full_screen();
                    continue;
                }
            };
            let _ = self.clipboard.send(errand);
        }
        if self.display.window.title() != app.title() {
            let _ = self.display.window.set_title(&app.title());
        }
        self.typing.follow(app.typing_place().map(|place| place.scaled(1.0 / self.display.density())));
        if self.cursor.replace(app.cursor()) != self.cursor {
            self.display.set_cursor(app.cursor_shape());
        }
    }

    fn screenshot(&mut self, app: &mut App) -> Result<Vec<u8>> {
        let give_up = Instant::now() + SHARPENING;
        while app.is_sharpening() && Instant::now() < give_up {
            self.events.wait(Some(give_up), &mut self.display, &mut Vec::new());
            self.display.present(app.frame(), false)?;
        }
        self.display.screenshot().context("the frame could not be read back")
    }
}

fn start_video(offscreen: bool, may_be_offscreen: bool) -> Result<VideoSubsystem> {
    for (name, value) in [
        ("SDL_APP_NAME", "Inkfield"),
        ("SDL_NO_SIGNAL_HANDLERS", "1"),
        // A long preedit then comes whole, and not in pieces.
        ("SDL_IME_SUPPORT_EXTENDED_TEXT", "1"),
        // Otherwise SDL claims the events that pens are read from.
        ("SDL_VIDEO_X11_XINPUT2", "0"),
        ("SDL_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR", "0"),
        ("SDL_VIDEO_ALLOW_SCREENSAVER", "1"),
        ("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1"),
        ("SDL_TOUCH_MOUSE_EVENTS", "0"),
        ("SDL_VIDEO_MINIMIZE_ON_FOCUS_LOSS", "0"),
    ] {
        hint::set(name, value);
    }
    // SDL passes the title through the C locale, and drops one that the locale cannot spell.
    #[cfg(target_os = "linux")]
    // SAFETY: the name is a terminated string, and no other thread uses the C locale yet.
    unsafe {
        libc::setlocale(libc::LC_CTYPE, c"C.UTF-8".as_ptr());
    }
    if offscreen {
        hint::set_with_priority("SDL_VIDEODRIVER", "offscreen", &hint::Hint::Override);
    } else if cfg!(target_os = "linux") {
        // X11 first, since pens have pressure there. The user's own SDL_VIDEODRIVER outranks this.
        hint::set(
            "SDL_VIDEODRIVER",
            if std::env::var_os("WAYLAND_DISPLAY").is_some() { "x11,wayland" } else { "x11" },
        );
    }
    let video = sdl2::init().and_then(|sdl| sdl.video()).map_err(Error::msg);
    let video = video.map_err(|error| {
        if offscreen {
            error
        } else {
            log::debug!("{error}");
            Error::msg(NO_DISPLAY)
        }
    })?;
    if !may_be_offscreen && ["offscreen", "dummy"].contains(&video.current_video_driver()) {
        bail!(NO_DISPLAY);
    }
    Ok(video)
}
