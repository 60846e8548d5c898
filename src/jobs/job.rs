//! The handle through which a job's owner follows it and collects its result.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use super::Progress;

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("an internal error stopped it")]
pub struct JobPanicked;

/// Only the holder of this handle can get the job's result. Dropping it cancels the job.
pub struct Job<T> {
    pub(super) progress: Progress,
    pub(super) rank: Arc<AtomicU32>,
    pub(super) result: Receiver<T>,
}

impl<T> Job<T> {
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Among the waiting jobs of one priority, the one with the lowest rank starts first.
    pub fn set_rank(&self, rank: u32) {
        self.rank.store(rank, Ordering::Relaxed);
    }

    /// Returns the result if the job has finished. The handle must not be asked again after that.
    pub fn poll(&self) -> Option<Result<T, JobPanicked>> {
        self.wait(Duration::ZERO)
    }

    /// Returns the result if there is a job and it has finished, and then leaves `None` in its place.
    pub fn take_result(job: &mut Option<Self>) -> Option<Result<T, JobPanicked>> {
        let result = job.as_ref()?.poll()?;
        *job = None;
        Some(result)
    }

    /// Returns the result if the job finishes within `timeout`. The handle must not be asked again after that.
    pub fn wait(&self, timeout: Duration) -> Option<Result<T, JobPanicked>> {
        match self.result.recv_timeout(timeout) {
            Ok(result) => Some(Ok(result)),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Err(JobPanicked)),
        }
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
        // A cancelled job goes first, since it takes no time and holds memory.
        self.set_rank(0);
    }
}
