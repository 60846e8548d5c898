//! How background threads reach the loop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

/// Wakes the loop from any thread, to collect what that thread has left for it.
#[derive(Clone)]
pub struct Waker {
    wake: Arc<dyn Fn() + Send + Sync>,
    /// Lets the calling thread give way to the loop's, where the system has a way to.
    pub give_way: fn(),
}

impl Waker {
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self { wake: Arc::new(wake), give_way: || {} }
    }

    pub fn wake(&self) {
        (self.wake)();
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
pub struct Progress {
    percent: Arc<AtomicU32>,
    pub cancelled: Arc<AtomicBool>,
}

impl Progress {
    pub fn set(&self, done: u64, total: u64) {
        self.percent.store((done.min(total) * 100 / total.max(1)) as u32, Ordering::Relaxed);
    }

    pub fn percent(&self) -> u32 {
        self.percent.load(Ordering::Relaxed)
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// Notes how far the job has come, and fails if it should go no further.
    pub fn reach(&self, done: usize, total: usize) -> std::io::Result<()> {
        self.set(done as u64, total as u64);
        if self.is_cancelled() { Err(std::io::Error::other("it was cancelled")) } else { Ok(()) }
    }
}
