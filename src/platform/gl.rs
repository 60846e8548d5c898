//! The direct uses of OpenGL: the renderer's name, and counts of Skia's draw calls and triangles.

use std::ffi::{CStr, c_char, c_void};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use sdl2::VideoSubsystem;

const RENDERER: u32 = 0x1f01;
const PRIMITIVES_GENERATED: u32 = 0x8c87;
const QUERY_RESULT: u32 = 0x8866;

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
    pub fn measure(&self, draw: impl FnOnce()) -> (u32, u32) {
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
        (DRAW_CALLS.load(Ordering::Relaxed), triangles)
    }
}
