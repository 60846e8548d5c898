//! The window, with a GPU-backed Skia surface on its GL context.

use std::time::Duration;

use anyhow::{Context, Error, Result};
use glam::{DVec2, UVec2};
use sdl2::VideoSubsystem;
use sdl2::mouse::{Cursor, SystemCursor};
use sdl2::pixels::PixelFormatEnum;
use sdl2::video::{FullscreenType, GLContext, GLProfile, SwapInterval, Window};
use skia_safe::gpu::{self, DirectContext, SurfaceOrigin};
use skia_safe::{ColorType, EncodedImageFormat, IRect, Surface};

use super::Partial;
use super::gl::{Meter, address_for_skia};
use crate::render::Frame;
use crate::ui::{CursorShape, SMALLEST_WINDOW};

const STENCIL_BITS: u8 = 8;
const USUAL_REFRESH_HZ: u32 = 60;
/// Skia may keep this many bytes of textures for each pixel of the window: the tiles' own budget.
const TEXTURE_BYTES_PER_PIXEL: usize = 24;

/// Rust drops fields from top to bottom, and each of these needs the ones below it while it goes:
/// pictures, the surface, Skia's context, the GL context, the window.
pub struct Display {
    shown: Frame,
    surface: Surface,
    skia: DirectContext,
    meter: Meter,
    partial: Option<Partial>,
    _gl: GLContext,
    cursor: Option<Cursor>,
    pub window: Window,
    pub vsync: bool,
}

impl Display {
    /// `size` is in logical pixels, and `scale` is what the system will not apply by itself.
    pub fn open(video: &VideoSubsystem, size: DVec2, scale: f64, wants_vsync: bool) -> Result<Self> {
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
            .build()?;
        let gl = window.gl_create_context().map_err(Error::msg)?;
        let interval = if wants_vsync { SwapInterval::VSync } else { SwapInterval::Immediate };
        let vsync = video.gl_set_swap_interval(interval).is_ok() && wants_vsync && screen.is_some();

        let meter = Meter::load(video).context("its functions cannot be found")?;
        let interface = gpu::gl::Interface::new_load_with(|name| address_for_skia(video, name))
            .context("Skia cannot load it")?;
        let mut skia = gpu::direct_contexts::make_gl(interface, None).context("Skia cannot use it")?;
        log::info!("drawing with {}, vsync {}", meter.renderer, if vsync { "on" } else { "off" });
        Ok(Self {
            shown: Frame::default(),
            surface: wrap_window(&mut skia, &window)?,
            skia,
            // A copy cannot wait for the display, so it is used only where a swap would not either.
            partial: Partial::load(&window, &meter.renderer).filter(|_| !vsync),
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

    /// Device pixels to one of SDL's units.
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
                .unwrap_or(USUAL_REFRESH_HZ)
    }

    /// Keeps the window large enough for the interface at `scale`, if the screen is.
    pub fn limit_size(&mut self, scale: f64) {
        let screen = self
            .window
            .display_index()
            .and_then(|index| self.window.subsystem().display_usable_bounds(index));
        let least = (SMALLEST_WINDOW * scale / self.density())
            .as_uvec2()
            .min(screen.map_or(UVec2::ONE, |screen| screen.size().into()));
        let _ = self.window.set_minimum_size(least.x, least.y);
    }

    /// Makes the next frame draw everything.
    pub fn forget_contents(&mut self) {
        self.shown = Frame::default();
    }

    /// Draws what differs from the last frame and shows it. Answers nothing if nothing differed, and
    /// else the draw calls and triangles, which are counted only when `measured`.
    pub fn present(&mut self, frame: Frame, measured: bool) -> Result<Option<(u32, u32)>> {
        if UVec2::from(self.window.drawable_size()).as_ivec2()
            != (self.surface.width(), self.surface.height()).into()
        {
            // Some drivers resize the back buffer only at a swap.
            self.window.gl_swap_window();
            self.surface = wrap_window(&mut self.skia, &self.window)?;
            self.forget_contents();
        }
        let whole = IRect::from_wh(self.surface.width(), self.surface.height());
        let can_slide = self.partial.as_ref().is_some_and(Partial::can_slide);
        let scroll = can_slide.then(|| frame.scroll_since(&self.shown, whole)).flatten();
        let mut damage = scroll
            .as_ref()
            .map_or_else(|| frame.damage_since(&self.shown, whole), |scroll| scroll.damage.clone());
        self.shown = frame;
        if damage.is_empty() {
            return Ok(None);
        }
        if self.partial.is_none() {
            damage = vec![whole];
        }
        let mut counts = self.draw(&damage, measured);
        if scroll.zip(self.partial.as_ref()).is_some_and(|(scroll, partial)| !partial.slide(&scroll)) {
            damage = vec![whole];
            counts = self.draw(&damage, measured);
        }
        match &self.partial {
            Some(partial) => damage.iter().for_each(|&area| partial.present(area, whole.height())),
            None => self.window.gl_swap_window(),
        }
        Ok(Some(counts))
    }

    /// The last frame as a PNG file's bytes, drawn again by the GPU and read back from it.
    pub fn screenshot(&mut self) -> Option<Vec<u8>> {
        let whole = IRect::from_wh(self.surface.width(), self.surface.height());
        self.shown.draw(self.surface.canvas(), whole);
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
        // With no display there are no cursors, and nobody to miss them.
        if let Ok(cursor) = cursor {
            cursor.set();
            self.cursor = Some(cursor);
        }
    }

    fn draw(&mut self, areas: &[IRect], measured: bool) -> (u32, u32) {
        let mut draw = || {
            areas.iter().for_each(|&area| self.shown.draw(self.surface.canvas(), area));
            self.skia.flush_and_submit();
        };
        if measured {
            return self.meter.measure(draw);
        }
        draw();
        (0, 0)
    }
}

fn wrap_window(skia: &mut DirectContext, window: &Window) -> Result<Surface> {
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
    .context("Skia cannot draw on the window")
}
