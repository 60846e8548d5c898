//! The audience window. It fills a second screen if there is one, and is an ordinary window otherwise.

use std::time::{Duration, Instant};

use glam::DVec2;
use sdl2::video::{FullscreenType, Window, WindowPos};

use super::display::Display;
use super::error::PlatformError;
use super::icon;
use crate::i18n::tr;
use crate::render::Frame;

const WINDOWED_SIZE: DVec2 = DVec2::new(960.0, 540.0);
/// It is drawn at most this often, so that most of the teacher's frames do not wait for it.
const FRAME_INTERVAL: Duration = Duration::from_millis(16);
/// A window manager has moved a window by this long after it was asked to.
const PLACING_TIME: Duration = Duration::from_secs(1);

pub struct AudienceWindow {
    pub display: Display,
    /// The number of screens when it last looked.
    screen_count: i32,
    /// When it was made to fill another screen, if it does.
    filled_at: Option<Instant>,
    last_drawn: Duration,
    /// Something may have changed since it was last drawn.
    is_stale: bool,
}

impl AudienceWindow {
    pub fn open(teacher: &mut Window) -> Result<Self, PlatformError> {
        // Waiting for a second screen's vsync would halve the rate of the first.
        let mut display =
            Display::open(&tr!("audience-title"), teacher.subsystem(), WINDOWED_SIZE, 1.0, false)?;
        icon::set(&mut display.window);
        display.window.show();
        let mut audience =
            Self { display, screen_count: 0, filled_at: None, last_drawn: Duration::ZERO, is_stale: true };
        audience.follow_screens(teacher);
        Ok(audience)
    }

    /// Returns when it has to be drawn, if it has missed a frame.
    pub fn deadline(&self) -> Option<Duration> {
        self.is_stale.then_some(self.last_drawn + FRAME_INTERVAL)
    }

    /// Draws the frame that `frame_for` makes for its size, unless it is too soon. Times count from `origin`.
    pub fn draw(
        &mut self,
        frame_for: impl FnOnce(DVec2) -> Frame,
        origin: Instant,
    ) -> Result<(), PlatformError> {
        self.is_stale = origin.elapsed() < self.last_drawn + FRAME_INTERVAL;
        if !self.is_stale {
            self.last_drawn = origin.elapsed();
            self.display.present(frame_for(self.display.pixels().max(DVec2::ONE)), false, origin)?;
        }
        Ok(())
    }

    /// Moves to a screen that has been plugged in, and stops covering the teacher's window when that screen has gone.
    pub fn follow_screens(&mut self, teacher: &mut Window) {
        let video = teacher.subsystem().clone();
        let Ok(own) = teacher.display_index().and_then(|index| video.display_bounds(index)) else { return };
        let count = video.num_video_displays().unwrap_or(1);
        let has_new_screen = std::mem::replace(&mut self.screen_count, count) < count;
        // A mirrored screen has the same corner as the teacher's.
        let mut others = (0..count)
            .filter_map(|index| video.display_bounds(index).ok())
            .filter(|screen| screen.top_left() != own.top_left());
        let window = &mut self.display.window;
        let has_been_moved_back = self.filled_at.is_some_and(|at| at.elapsed() > PLACING_TIME)
            && own.contains_point(window.position());
        let placed = if has_new_screen && let Some(screen) = others.next() {
            self.filled_at = Some(Instant::now());
            window.set_position(WindowPos::Positioned(screen.x()), WindowPos::Positioned(screen.y()));
            window.set_fullscreen(FullscreenType::Desktop)
        } else if has_been_moved_back || (count == 1 && self.filled_at.is_some()) {
            self.filled_at = None;
            window.set_fullscreen(FullscreenType::Off)
        } else {
            return;
        };
        placed.unwrap_or_else(|error| log::warn!("the audience window cannot be placed: {error}"));
        teacher.raise();
    }
}
