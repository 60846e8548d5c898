//! The GL context, and the Skia surface that draws on the window through it.

use std::time::{Duration, Instant};

use glam::UVec2;
use sdl2::VideoSubsystem;
use sdl2::sys::{self, SDL_GLContextResetNotification as ResetNotification, SDL_GLattr};
use sdl2::video::{GLContext, GLProfile, SwapInterval, Window};
use skia_safe::gpu::{self, DirectContext, SurfaceOrigin};
use skia_safe::{Color, ColorType, EncodedImageFormat, IRect, Surface};

use super::error::PlatformError;
use super::gl::{DrawCounts, DrawMeter, Fences, ResetStatus, address_for_skia, is_software};
use super::pacing::{self, Swap, SwapChain};
#[cfg(not(target_os = "linux"))]
use super::portable::PartialPresenter;
#[cfg(target_os = "linux")]
use super::x11::PartialPresenter;
use crate::render::{Frame, Scaling};

/// Skia may cache this many bytes of textures per pixel of the window, which is three windows' worth.
const TEXTURE_BYTES_PER_PIXEL: usize = 12;

/// Sets what the next window and context must offer.
pub fn request_features(video: &VideoSubsystem) {
    let attributes = video.gl_attr();
    attributes.set_context_profile(GLProfile::Core);
    attributes.set_context_version(3, 3);
    // Skia draws without a stencil buffer too, and one would take as much memory as the window.
    attributes.set_stencil_size(0);
    attributes.set_depth_size(0);
    attributes.set_red_size(8);
    attributes.set_green_size(8);
    attributes.set_blue_size(8);
    // SAFETY: takes no pointers, and SDL is initialised. SDL ignores it if the driver cannot report resets.
    unsafe {
        sys::SDL_GL_SetAttribute(
            SDL_GLattr::SDL_GL_CONTEXT_RESET_NOTIFICATION,
            ResetNotification::SDL_GL_CONTEXT_RESET_LOSE_CONTEXT as i32,
        );
    }
}

/// All that is lost when the GPU is reset. It must be dropped before its window.
///
/// Rust drops fields from top to bottom, and each of these needs the ones below it when it is dropped.
pub struct Gpu {
    surface: Surface,
    skia: DirectContext,
    meter: DrawMeter,
    fences: Fences,
    reset_status: Option<ResetStatus>,
    pub partial: Option<PartialPresenter>,
    pub vsync: bool,
    gl: GLContext,
}

impl Gpu {
    pub fn new(window: &Window, wants_vsync: bool) -> Result<Self, PlatformError> {
        let video = window.subsystem();
        let gl = window.gl_create_context().map_err(no_opengl)?;
        let interval = if wants_vsync { SwapInterval::VSync } else { SwapInterval::Immediate };
        let vsync = video.gl_set_swap_interval(interval).is_ok() && wants_vsync;

        let (meter, fences) = DrawMeter::load(video)
            .zip(Fences::load(video))
            .ok_or_else(|| no_opengl("its functions cannot be found"))?;
        let interface = gpu::gl::Interface::new_load_with(|name| address_for_skia(video, name))
            .ok_or_else(|| no_opengl("Skia cannot load it"))?;
        let mut skia =
            gpu::direct_contexts::make_gl(interface, None).ok_or_else(|| no_opengl("Skia cannot use it"))?;
        log::info!("drawing with {}, vsync {}", meter.renderer, if vsync { "on" } else { "off" });
        Ok(Self {
            surface: wrap_window(&mut skia, window).map_err(no_opengl)?,
            skia,
            // A copy cannot wait for vsync, so it is used only when vsync is off.
            partial: PartialPresenter::load(window, &meter.renderer).filter(|_| !vsync),
            meter,
            fences,
            reset_status: ResetStatus::load(video),
            vsync,
            gl,
        })
    }

    /// Directs GL calls to this context, since another window may have drawn last.
    pub fn make_current(&self, window: &Window) {
        if !self.gl.is_current()
            && let Err(error) = window.gl_make_current(&self.gl)
        {
            log::warn!("the window's OpenGL context cannot be used: {error}");
        }
    }

    pub fn renderer(&self) -> &str {
        &self.meter.renderer
    }

    /// Returns whether the GPU has been reset. Skia then makes no more calls, and this value is of no use.
    pub fn is_lost(&mut self) -> bool {
        if self.reset_status.as_ref().is_some_and(ResetStatus::has_reset) {
            self.skia.abandon();
        }
        self.skia.abandoned()
    }

    pub fn bounds(&self) -> IRect {
        IRect::from_wh(self.surface.width(), self.surface.height())
    }

    /// Makes the surface as large as the window, and returns whether it had another size.
    pub fn follow_size(&mut self, window: &Window) -> Result<bool, PlatformError> {
        let size = UVec2::from(window.drawable_size()).as_ivec2();
        let has_changed = size != (self.surface.width(), self.surface.height()).into();
        if has_changed {
            self.surface = wrap_window(&mut self.skia, window)?;
        }
        Ok(has_changed)
    }

    /// Draws parts of a frame. The counts that it returns are zero unless `measured` is set.
    pub fn draw(&mut self, frame: &Frame, areas: &[IRect], measured: bool) -> DrawCounts {
        let scaling = if is_software(self.renderer()) { Scaling::Fast } else { Scaling::Smooth };
        let mut draw = || {
            for &area in areas {
                frame.draw_with(self.surface.canvas(), area, scaling);
            }
            self.skia.flush_and_submit();
        };
        if measured {
            return self.meter.measure(draw);
        }
        draw();
        DrawCounts::default()
    }

    /// Shows what has been drawn. The times that it returns count from `origin`.
    pub fn swap(&mut self, window: &Window, origin: Instant) -> Swap {
        pacing::show(&mut WindowChain { gpu: self, window, origin })
    }

    /// Returns a frame as a PNG file, drawn on the GPU and read back.
    pub fn screenshot(&mut self, frame: &Frame) -> Option<Vec<u8>> {
        let bounds = self.bounds();
        frame.draw(self.surface.canvas(), bounds);
        let picture = self.surface.image_snapshot();
        Some(picture.encode(&mut self.skia, EncodedImageFormat::PNG, None)?.to_vec())
    }

    /// Frees the textures if frames draw only their damage, which needs few of them.
    pub fn free_textures(&mut self, last_frame: &Frame) {
        if self.partial.is_some() {
            // The driver holds on to the textures of its last few batches, so those are replaced by tiny ones.
            for _ in 0..4 {
                self.draw(last_frame, &[IRect::from_wh(1, 1)], false);
                self.fences.wait_for_gpu();
            }
            self.skia.perform_deferred_cleanup(Duration::ZERO, None);
        }
    }
}

struct WindowChain<'a> {
    gpu: &'a mut Gpu,
    window: &'a Window,
    origin: Instant,
}

impl SwapChain for WindowChain<'_> {
    fn now(&self) -> Duration {
        self.origin.elapsed()
    }

    fn finish_drawing(&mut self) {
        self.gpu.fences.wait_for_gpu();
    }

    fn swap(&mut self) {
        self.window.gl_swap_window();
    }

    /// Drawing a pixel needs the next buffer, which the display gives back when it takes the last one.
    fn wait_until_shown(&mut self) {
        let canvas = self.gpu.surface.canvas();
        canvas.save();
        canvas.clip_irect(IRect::from_wh(1, 1), None).clear(Color::BLACK).restore();
        self.gpu.skia.flush_and_submit();
        self.gpu.fences.wait_for_gpu();
    }
}

pub fn no_opengl(cause: impl ToString) -> PlatformError {
    PlatformError::NoOpenGl(cause.to_string())
}

fn wrap_window(skia: &mut DirectContext, window: &Window) -> Result<Surface, PlatformError> {
    let (width, height) = window.drawable_size();
    skia.set_resource_cache_limit((width as usize * height as usize).max(1 << 20) * TEXTURE_BYTES_PER_PIXEL);
    let framebuffer =
        gpu::gl::FramebufferInfo { fboid: 0, format: gpu::gl::Format::RGBA8.into(), ..Default::default() };
    let target = gpu::backend_render_targets::make_gl(
        (width.max(1) as i32, height.max(1) as i32),
        None,
        0,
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
