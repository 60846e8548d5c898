//! How background threads reach the loop.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

/// Wakes the loop from any thread, to collect what that thread has left for it.
#[derive(Clone)]
pub struct Waker(Arc<dyn Fn() + Send + Sync>);

impl Waker {
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self(Arc::new(wake))
    }

    pub fn wake(&self) {
        self.0();
    }
}

/// For when no loop is waiting.
impl Default for Waker {
    fn default() -> Self {
        Self::new(|| {})
    }
}

/// How far along a long job is, shared between the thread that does it and the one that shows it.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<AtomicU32>);

impl Progress {
    pub fn set(&self, done: u64, total: u64) {
        self.0.store((done.min(total) * 100 / total.max(1)) as u32, Ordering::Relaxed);
    }

    pub fn percent(&self) -> u32 {
        self.0.load(Ordering::Relaxed)
    }
}

/// Lets the calling thread yield to the one that draws frames.
pub fn lower_thread_priority() {
    #[cfg(target_os = "linux")]
    // SAFETY: takes no pointers. On Linux a nice value belongs to the thread, not the process.
    unsafe {
        libc::nice(10);
    }
}
