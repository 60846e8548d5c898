//! The window, and how each frame gets into it.

use std::time::{Duration, Instant};

use glam::{DVec2, UVec2};
use sdl2::VideoSubsystem;
use sdl2::mouse::{Cursor, SystemCursor};
use sdl2::pixels::PixelFormatEnum;
use sdl2::video::{FullscreenType, Window};
use skia_safe::IRect;

use super::error::PlatformError;
use super::gl::DrawCounts;
use super::gpu::{self, Gpu, no_opengl};
use super::pacing::Swap;
#[cfg(not(target_os = "linux"))]
use super::portable::PartialPresenter;
#[cfg(target_os = "linux")]
use super::x11::PartialPresenter;
use crate::render::{Frame, Scroll};
use crate::ui::{CursorShape, MIN_WINDOW_SIZE};

const DEFAULT_REFRESH_HZ: u32 = 60;
/// A driver refuses new contexts while the GPU is being reset, which can take seconds.
const RESET_TIMEOUT: Duration = Duration::from_secs(10);
const RESET_RETRY_DELAY: Duration = Duration::from_millis(200);

/// What it took to show a frame. The counts are zero unless the frame was measured.
#[derive(Clone, Copy, Debug)]
pub struct Presentation {
    pub counts: DrawCounts,
    /// The times of the swap, if it waited for vsync.
    pub swap: Option<Swap>,
}

/// Rust drops fields from top to bottom: the frame's pictures need the GPU, and that needs the window.
pub struct Display {
    last_frame: Frame,
    gpu: Gpu,
    cursor: Option<Cursor>,
    pub window: Window,
}

impl Display {
    /// Makes the window, which may have yet to be shown. `size` is in logical pixels, and `scale` is the part of the desktop's scale that
    /// the system does not apply itself.
    pub fn open(
        title: &str,
        video: &VideoSubsystem,
        size: DVec2,
        scale: f64,
        wants_vsync: bool,
    ) -> Result<Self, PlatformError> {
        gpu::request_features(video);
        let screen =
            video.display_usable_bounds(0).ok().filter(|_| video.current_video_driver() != "offscreen");
        let size =
            (size * scale).round().as_uvec2().min(screen.map_or(UVec2::MAX, |screen| screen.size().into()));
        let mut builder = video.window(title, size.x, size.y);
        // On Windows and macOS, a screen reader has to be connected before the window is shown.
        if !cfg!(target_os = "linux") {
            builder.hidden();
        }
        let window =
            builder.opengl().resizable().allow_highdpi().position_centered().build().map_err(no_opengl)?;
        let gpu = Gpu::new(&window, wants_vsync && screen.is_some())?;
        Ok(Self { last_frame: Frame::default(), gpu, cursor: None, window })
    }

    pub fn renderer(&self) -> &str {
        self.gpu.renderer()
    }

    pub fn has_vsync(&self) -> bool {
        self.gpu.vsync
    }

    pub fn pixels(&self) -> DVec2 {
        UVec2::from(self.window.drawable_size()).as_dvec2()
    }

    /// Returns the number of device pixels per SDL window unit.
    pub fn density(&self) -> f64 {
        self.pixels().x / f64::from(self.window.size().0.max(1))
    }

    pub fn refresh_period(&self) -> Duration {
        let mode =
            self.window.display_index().and_then(|index| self.window.subsystem().current_display_mode(index));
        Duration::from_secs(1)
            / mode
                .ok()
                .and_then(|mode| u32::try_from(mode.refresh_rate).ok())
                .filter(|&hz| hz >= 20)
                .unwrap_or(DEFAULT_REFRESH_HZ)
    }

    /// Sets the window's minimum size to what the interface needs at `scale`, or to the screen's size if
    /// that is smaller.
    pub fn limit_size(&mut self, scale: f64) {
        let screen = self
            .window
            .display_index()
            .and_then(|index| self.window.subsystem().display_usable_bounds(index));
        let min_size = (MIN_WINDOW_SIZE * scale / self.density())
            .as_uvec2()
            .min(screen.map_or(UVec2::ONE, |screen| screen.size().into()));
        let _ = self.window.set_minimum_size(min_size.x, min_size.y);
    }

    /// Makes the next frame draw everything.
    pub fn forget_contents(&mut self) {
        self.last_frame = Frame::default();
    }

    /// Draws and presents what differs from the last frame, and returns `None` if nothing does. Times count
    /// from `origin`.
    pub fn present(
        &mut self,
        frame: Frame,
        measured: bool,
        origin: Instant,
    ) -> Result<Option<Presentation>, PlatformError> {
        self.gpu.make_current(&self.window);
        if self.gpu.is_lost() {
            self.replace_gpu()?;
        }
        if self.gpu.follow_size(&self.window)? {
            // Some drivers resize the back buffer only at a swap, and that swap must not show an undrawn one.
            self.gpu.draw(&frame, &[self.gpu.bounds()], false);
            self.window.gl_swap_window();
            // Mesa places the first thing that is drawn after that by the old height.
            self.gpu.draw(&frame, &[IRect::from_wh(1, 1)], false);
            self.forget_contents();
        }
        let bounds = self.gpu.bounds();
        let can_scroll = self.gpu.partial.as_ref().is_some_and(PartialPresenter::can_scroll);
        let scroll = can_scroll.then(|| Scroll::between(&self.last_frame, &frame, bounds)).flatten();
        let mut damage = scroll
            .as_ref()
            .map_or_else(|| frame.damage_since(&self.last_frame, bounds), |scroll| scroll.damage.clone());
        self.last_frame = frame;
        if damage.is_empty() {
            return Ok(None);
        }
        if self.gpu.partial.is_none() {
            damage = vec![bounds];
        }
        let mut counts = self.gpu.draw(&self.last_frame, &damage, measured);
        if scroll.zip(self.gpu.partial.as_ref()).is_some_and(|(scroll, partial)| !partial.scroll(&scroll)) {
            damage = vec![bounds];
            counts = self.gpu.draw(&self.last_frame, &damage, measured);
        }
        let swap = match &self.gpu.partial {
            Some(partial) => {
                for &area in &damage {
                    partial.present(area, bounds.height());
                }
                None
            }
            None => Some(self.gpu.swap(&self.window, origin)).filter(|_| self.gpu.vsync),
        };
        Ok(Some(Presentation { counts, swap }))
    }

    /// Returns the last frame as a PNG file.
    pub fn screenshot(&mut self) -> Option<Vec<u8>> {
        self.gpu.make_current(&self.window);
        self.gpu.screenshot(&self.last_frame)
    }

    pub fn free_textures(&mut self) {
        self.gpu.make_current(&self.window);
        self.gpu.free_textures(&self.last_frame);
    }

    pub fn keep_screen_on(&self, keeps_on: bool) {
        let video = self.window.subsystem();
        match (keeps_on, video.is_screen_saver_enabled()) {
            (true, true) => video.disable_screen_saver(),
            (false, false) => video.enable_screen_saver(),
            _ => {}
        }
    }

    pub fn toggle_full_screen(&mut self) {
        let next = if self.window.fullscreen_state() == FullscreenType::Off {
            FullscreenType::Desktop
        } else {
            FullscreenType::Off
        };
        self.window.set_fullscreen(next).unwrap_or_else(|error| log::warn!("no full screen: {error}"));
    }

    pub fn set_cursor(&mut self, shape: CursorShape) {
        let cursor = match shape {
            CursorShape::Arrow => Cursor::from_system(SystemCursor::Arrow),
            CursorShape::Text => Cursor::from_system(SystemCursor::IBeam),
            CursorShape::Crosshair => Cursor::from_system(SystemCursor::Crosshair),
            CursorShape::Move => Cursor::from_system(SystemCursor::SizeAll),
            CursorShape::Resize { slope: 1, .. } => Cursor::from_system(SystemCursor::SizeNWSE),
            CursorShape::Resize { slope: -1, .. } => Cursor::from_system(SystemCursor::SizeNESW),
            CursorShape::Resize { across, .. } => {
                Cursor::from_system(if across { SystemCursor::SizeWE } else { SystemCursor::SizeNS })
            }
            CursorShape::Drawn(mut raster) => {
                let side = raster.size().width;
                sdl2::surface::Surface::from_data(
                    &mut raster.bytes,
                    side as u32,
                    side as u32,
                    4 * side as u32,
                    PixelFormatEnum::BGRA32,
                )
                .and_then(|pixels| Cursor::from_surface(pixels, side / 2, side / 2))
            }
        };
        // Creating a cursor fails when there is no display, where none is needed.
        if let Ok(cursor) = cursor {
            cursor.set();
            self.cursor = Some(cursor);
        }
    }

    /// Makes a new context after a reset. Every picture is in main memory, so nothing else is lost.
    fn replace_gpu(&mut self) -> Result<(), PlatformError> {
        log::warn!("the graphics card was reset, so the window is drawn afresh");
        let give_up = Instant::now() + RESET_TIMEOUT;
        self.gpu = loop {
            match Gpu::new(&self.window, self.gpu.vsync) {
                Err(_) if Instant::now() < give_up => std::thread::sleep(RESET_RETRY_DELAY),
                gpu => break gpu?,
            }
        };
        self.forget_contents();
        Ok(())
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        // Skia frees its textures in whichever context is current.
        self.gpu.make_current(&self.window);
    }
}
