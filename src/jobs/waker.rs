//! How other threads wake the main loop.

use std::sync::Arc;

/// Wakes the main loop from any thread, so that it collects what that thread has produced.
#[derive(Clone)]
pub struct Waker {
    wake: Arc<dyn Fn() + Send + Sync>,
    /// Lowers the calling thread's priority below the main loop's, where the system can.
    pub lower_thread_priority: fn(),
}

impl Waker {
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self { wake: Arc::new(wake), lower_thread_priority: || {} }
    }

    pub fn wake(&self) {
        (self.wake)();
    }
}

/// The default does nothing, which suits a program with no loop.
impl Default for Waker {
    fn default() -> Self {
        Self::new(|| {})
    }
}
