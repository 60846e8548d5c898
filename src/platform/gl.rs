//! The direct uses of OpenGL: fences, resets, the renderer's name, and counts of draw calls and triangles.

use std::ffi::{CStr, c_char, c_void};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use sdl2::VideoSubsystem;

const RENDERER: u32 = 0x1f01;
const PRIMITIVES_GENERATED: u32 = 0x8c87;
const QUERY_RESULT: u32 = 0x8866;
const SYNC_GPU_COMMANDS_COMPLETE: u32 = 0x9117;
const SYNC_FLUSH_COMMANDS_BIT: u32 = 1;
const NO_ERROR: u32 = 0;
/// A hidden window may never be given its next buffer, and must not stop the loop.
const FENCE_TIMEOUT_NS: u64 = 100_000_000;

static DRAW_CALLS: AtomicU32 = AtomicU32::new(0);

/// Returns the GL function called `name`, if there is one.
///
/// # Safety
///
/// `F` must be the pointer type of that function.
pub unsafe fn function<F: Copy>(video: &VideoSubsystem, name: &str) -> Option<F> {
    let address = video.gl_get_proc_address(name);
    // SAFETY: the caller vouches for the type, and the address is not null.
    (!address.is_null()).then(|| unsafe { std::mem::transmute_copy(&address) })
}

/// Returns whether the renderer with this name draws on the CPU.
pub fn is_software(renderer: &str) -> bool {
    renderer.starts_with("llvmpipe")
}

/// Returns the address that Skia should call for `name`. Draw functions get a wrapper that counts calls.
pub fn address_for_skia(video: &VideoSubsystem, name: &str) -> *const c_void {
    macro_rules! counted {
        ($($argument:ident: $kind:ty),*) => {{
            static REAL: OnceLock<unsafe extern "system" fn($($kind),*)> = OnceLock::new();
            unsafe extern "system" fn wrapper($($argument: $kind),*) {
                DRAW_CALLS.fetch_add(1, Ordering::Relaxed);
                if let Some(real) = REAL.get() {
                    // SAFETY: Skia's own arguments go to the function that Skia meant to call.
                    unsafe { real($($argument),*) };
                }
            }
            // SAFETY: each use below spells out the signature that OpenGL gives the function.
            match unsafe { function(video, name) } {
                Some(real) => {
                    REAL.get_or_init(|| real);
                    wrapper as *const c_void
                }
                None => std::ptr::null(),
            }
        }};
    }
    type Indices = *const c_void;
    match name {
        // Given this function, Skia would query EGL even when the context is not an EGL context.
        "eglGetCurrentDisplay" => std::ptr::null(),
        "glDrawArrays" => counted!(mode: u32, first: i32, count: i32),
        "glDrawArraysInstanced" => counted!(mode: u32, first: i32, count: i32, instances: i32),
        "glDrawArraysInstancedBaseInstance" => {
            counted!(mode: u32, first: i32, count: i32, instances: i32, base: u32)
        }
        "glDrawElements" => counted!(mode: u32, count: i32, kind: u32, indices: Indices),
        "glDrawRangeElements" => {
            counted!(mode: u32, start: u32, end: u32, count: i32, kind: u32, indices: Indices)
        }
        "glDrawElementsInstanced" => {
            counted!(mode: u32, count: i32, kind: u32, indices: Indices, instances: i32)
        }
        "glDrawElementsInstancedBaseVertexBaseInstance" => {
            counted!(mode: u32, count: i32, kind: u32, indices: Indices, instances: i32, vertex: i32, base: u32)
        }
        "glMultiDrawArraysIndirect" => counted!(mode: u32, commands: Indices, count: i32, stride: i32),
        "glMultiDrawElementsIndirect" => {
            counted!(mode: u32, kind: u32, commands: Indices, count: i32, stride: i32)
        }
        _ => video.gl_get_proc_address(name).cast(),
    }
}

/// Waits for the GPU. It must be used only while the context that it was loaded in is current.
pub struct Fences {
    create: unsafe extern "system" fn(u32, u32) -> *const c_void,
    wait: unsafe extern "system" fn(*const c_void, u32, u64) -> u32,
    delete: unsafe extern "system" fn(*const c_void),
}

impl Fences {
    pub fn load(video: &VideoSubsystem) -> Option<Self> {
        // SAFETY: these are the signatures of OpenGL 3.3.
        unsafe {
            Some(Self {
                create: function(video, "glFenceSync")?,
                wait: function(video, "glClientWaitSync")?,
                delete: function(video, "glDeleteSync")?,
            })
        }
    }

    /// Waits until the GPU has run every command so far.
    pub fn wait_for_gpu(&self) {
        // SAFETY: the context is current, and the fence is its own. OpenGL rejects a null fence harmlessly.
        unsafe {
            let fence = (self.create)(SYNC_GPU_COMMANDS_COMPLETE, 0);
            (self.wait)(fence, SYNC_FLUSH_COMMANDS_BIT, FENCE_TIMEOUT_NS);
            (self.delete)(fence);
        }
    }
}

/// Asks whether the GPU has been reset, which destroys the current context.
pub struct ResetStatus(unsafe extern "system" fn() -> u32);

impl ResetStatus {
    /// Returns `None` if the driver cannot tell.
    pub fn load(video: &VideoSubsystem) -> Option<Self> {
        // SAFETY: this is the signature that the extension gives the function.
        let status = unsafe { function(video, "glGetGraphicsResetStatusARB") };
        status.filter(|_| video.gl_extension_supported("GL_ARB_robustness")).map(Self)
    }

    pub fn has_reset(&self) -> bool {
        // SAFETY: takes no arguments, and may be called on a context that has been lost.
        unsafe { (self.0)() != NO_ERROR }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct DrawCounts {
    pub draw_calls: u32,
    pub triangles: u32,
}

/// Counts draw calls and triangles. It must be used only while the context that it was loaded in is
/// current.
pub struct DrawMeter {
    pub renderer: String,
    query: u32,
    begin: unsafe extern "system" fn(u32, u32),
    end: unsafe extern "system" fn(u32),
    result: unsafe extern "system" fn(u32, u32, *mut u32),
    finish: unsafe extern "system" fn(),
}

impl DrawMeter {
    pub fn load(video: &VideoSubsystem) -> Option<Self> {
        let mut query = 0;
        // SAFETY: these are the signatures of OpenGL 3.3, a context is current, and the name is checked
        // for null.
        unsafe {
            let name =
                function::<unsafe extern "system" fn(u32) -> *const c_char>(video, "glGetString")?(RENDERER);
            function::<unsafe extern "system" fn(i32, *mut u32)>(video, "glGenQueries")?(1, &raw mut query);
            Some(Self {
                renderer: CStr::from_ptr(name.as_ref()?).to_string_lossy().into_owned(),
                query,
                begin: function(video, "glBeginQuery")?,
                end: function(video, "glEndQuery")?,
                result: function(video, "glGetQueryObjectuiv")?,
                finish: function(video, "glFinish")?,
            })
        }
    }

    /// Runs `draw`, waits for the GPU to finish, and returns the number of draw calls and triangles.
    pub fn measure(&self, draw: impl FnOnce()) -> DrawCounts {
        let mut triangles = 0;
        DRAW_CALLS.store(0, Ordering::Relaxed);
        // SAFETY: the context is current, the query is its own, and Skia runs no query of this kind.
        unsafe {
            (self.begin)(PRIMITIVES_GENERATED, self.query);
            draw();
            (self.end)(PRIMITIVES_GENERATED);
            (self.finish)();
            (self.result)(self.query, QUERY_RESULT, &raw mut triangles);
        }
        DrawCounts { draw_calls: DRAW_CALLS.load(Ordering::Relaxed), triangles }
    }
}
