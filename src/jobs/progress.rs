//! Progress and cancellation.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

/// How far a job has come and whether it should stop, shared between its thread and its owner.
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

    /// Records how far the job has come, and fails if it has been cancelled.
    pub fn checkpoint(&self, done: usize, total: usize) -> std::io::Result<()> {
        self.set(done as u64, total as u64);
        if self.is_cancelled() { Err(std::io::Error::other("it was cancelled")) } else { Ok(()) }
    }
}
