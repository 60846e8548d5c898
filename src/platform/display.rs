//! The window, with a GPU-backed Skia surface on its GL context.

use std::time::Duration;

use glam::{DVec2, UVec2};
use sdl2::VideoSubsystem;
use sdl2::mouse::{Cursor, SystemCursor};
use sdl2::pixels::PixelFormatEnum;
use sdl2::video::{FullscreenType, GLContext, GLProfile, SwapInterval, Window};
use skia_safe::gpu::{self, DirectContext, SurfaceOrigin};
use skia_safe::{ColorType, EncodedImageFormat, IRect, Surface};

use super::PartialPresenter;
use super::error::PlatformError;
use super::gl::{DrawMeter, address_for_skia};
use crate::render::{Frame, Scroll};
use crate::ui::{CursorShape, MIN_WINDOW_SIZE};

const STENCIL_BITS: u8 = 8;
const DEFAULT_REFRESH_HZ: u32 = 60;
/// Skia may cache this many bytes of textures per pixel of the window, which matches the tile cache's
/// budget.
const TEXTURE_BYTES_PER_PIXEL: usize = 24;

/// Rust drops fields from top to bottom, and each of these needs the ones below it when it is dropped: the
/// frame's pictures, the surface, Skia's context, the GL context and the window.
pub struct Display {
    last_frame: Frame,
    surface: Surface,
    skia: DirectContext,
    meter: DrawMeter,
    partial: Option<PartialPresenter>,
    _gl: GLContext,
    cursor: Option<Cursor>,
    pub window: Window,
    pub vsync: bool,
}

impl Display {
    /// Opens the window. `size` is in logical pixels, and `scale` is the part of the desktop's scale that
    /// the system does not apply itself.
    pub fn open(
        video: &VideoSubsystem,
        size: DVec2,
        scale: f64,
        wants_vsync: bool,
    ) -> Result<Self, PlatformError> {
        let attributes = video.gl_attr();
        attributes.set_context_profile(GLProfile::Core);
        attributes.set_context_version(3, 3);
        attributes.set_stencil_size(STENCIL_BITS);
        attributes.set_depth_size(0);
        attributes.set_red_size(8);
        attributes.set_green_size(8);
        attributes.set_blue_size(8);

        let screen =
            video.display_usable_bounds(0).ok().filter(|_| video.current_video_driver() != "offscreen");
        let size =
            (size * scale).round().as_uvec2().min(screen.map_or(UVec2::MAX, |screen| screen.size().into()));
        let window = video
            .window("Inkfield", size.x, size.y)
            .opengl()
            .resizable()
            .allow_highdpi()
            .position_centered()
            .build()
            .map_err(no_opengl)?;
        let gl = window.gl_create_context().map_err(no_opengl)?;
        let interval = if wants_vsync { SwapInterval::VSync } else { SwapInterval::Immediate };
        let vsync = video.gl_set_swap_interval(interval).is_ok() && wants_vsync && screen.is_some();

        let meter = DrawMeter::load(video).ok_or_else(|| no_opengl("its functions cannot be found"))?;
        let interface = gpu::gl::Interface::new_load_with(|name| address_for_skia(video, name))
            .ok_or_else(|| no_opengl("Skia cannot load it"))?;
        let mut skia =
            gpu::direct_contexts::make_gl(interface, None).ok_or_else(|| no_opengl("Skia cannot use it"))?;
        log::info!("drawing with {}, vsync {}", meter.renderer, if vsync { "on" } else { "off" });
        Ok(Self {
            last_frame: Frame::default(),
            surface: wrap_window(&mut skia, &window).map_err(no_opengl)?,
            skia,
            // A copy cannot wait for vsync, so it is used only when vsync is off.
            partial: PartialPresenter::load(&window, &meter.renderer).filter(|_| !vsync),
            meter,
            _gl: gl,
            cursor: None,
            window,
            vsync,
        })
    }

    pub fn renderer(&self) -> &str {
        &self.meter.renderer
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

    /// Draws and presents what differs from the last frame. Returns `None` if nothing differs, and
    /// otherwise the number of draw calls and triangles, which are counted only if `measured` is set.
    pub fn present(&mut self, frame: Frame, measured: bool) -> Result<Option<(u32, u32)>, PlatformError> {
        if UVec2::from(self.window.drawable_size()).as_ivec2()
            != (self.surface.width(), self.surface.height()).into()
        {
            // Some drivers resize the back buffer only at a swap.
            self.window.gl_swap_window();
            self.surface = wrap_window(&mut self.skia, &self.window)?;
            self.forget_contents();
        }
        let bounds = IRect::from_wh(self.surface.width(), self.surface.height());
        let can_scroll = self.partial.as_ref().is_some_and(PartialPresenter::can_scroll);
        let scroll = can_scroll.then(|| Scroll::between(&self.last_frame, &frame, bounds)).flatten();
        let mut damage = scroll
            .as_ref()
            .map_or_else(|| frame.damage_since(&self.last_frame, bounds), |scroll| scroll.damage.clone());
        self.last_frame = frame;
        if damage.is_empty() {
            return Ok(None);
        }
        if self.partial.is_none() {
            damage = vec![bounds];
        }
        let mut counts = self.draw(&damage, measured);
        if scroll.zip(self.partial.as_ref()).is_some_and(|(scroll, partial)| !partial.scroll(&scroll)) {
            damage = vec![bounds];
            counts = self.draw(&damage, measured);
        }
        match &self.partial {
            Some(partial) => {
                for &area in &damage {
                    partial.present(area, bounds.height());
                }
            }
            None => self.window.gl_swap_window(),
        }
        Ok(Some(counts))
    }

    /// Returns the last frame as a PNG file, redrawn on the GPU and read back.
    pub fn screenshot(&mut self) -> Option<Vec<u8>> {
        let bounds = IRect::from_wh(self.surface.width(), self.surface.height());
        self.last_frame.draw(self.surface.canvas(), bounds);
        let picture = self.surface.image_snapshot();
        Some(picture.encode(&mut self.skia, EncodedImageFormat::PNG, None)?.to_vec())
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

    fn draw(&mut self, areas: &[IRect], measured: bool) -> (u32, u32) {
        let mut draw = || {
            for &area in areas {
                self.last_frame.draw(self.surface.canvas(), area);
            }
            self.skia.flush_and_submit();
        };
        if measured {
            return self.meter.measure(draw);
        }
        draw();
        (0, 0)
    }
}

fn no_opengl(cause: impl ToString) -> PlatformError {
    PlatformError::NoOpenGl(cause.to_string())
}

fn wrap_window(skia: &mut DirectContext, window: &Window) -> Result<Surface, PlatformError> {
    let (width, height) = window.drawable_size();
    skia.set_resource_cache_limit((width as usize * height as usize).max(1 << 20) * TEXTURE_BYTES_PER_PIXEL);
    let framebuffer =
        gpu::gl::FramebufferInfo { fboid: 0, format: gpu::gl::Format::RGBA8.into(), ..Default::default() };
    let target = gpu::backend_render_targets::make_gl(
        (width.max(1) as i32, height.max(1) as i32),
        0,
        STENCIL_BITS.into(),
        framebuffer,
    );
    gpu::surfaces::wrap_backend_render_target(
        skia,
        &target,
        SurfaceOrigin::BottomLeft,
        ColorType::RGBA8888,
        None,
        None,
    )
    .ok_or(PlatformError::NoSurface)
}
