//! The threads that draw tiles, most needed first.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

use super::Key;
use super::tile::Debt;
use crate::board::Scene;
use crate::render::{Look, Picture};
use crate::signal::Waker;

const MOST_THREADS: usize = 8;
const CANCELLED: u32 = u32::MAX;

pub struct Job {
    pub key: Key,
    pub look: Look,
    pub scene: Scene,
    pub base: Option<Picture>,
    pub debt: Debt,
}

#[derive(Default)]
struct Slot {
    rank: AtomicU32,
    result: OnceLock<Picture>,
}

/// A claim on a job's result. Dropping it cancels the job.
pub struct Ticket(Arc<Slot>);

impl Ticket {
    /// Lower ranks are drawn first.
    pub fn set_rank(&self, rank: u32) {
        self.0.rank.store(rank, Ordering::Relaxed);
    }

    pub fn result(&self) -> Option<&Picture> {
        self.0.result.get()
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.set_rank(CANCELLED);
    }
}

#[derive(Default)]
struct Queue {
    jobs: Vec<(Job, Arc<Slot>)>,
    closed: bool,
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    filled: Condvar,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn next(&self) -> Option<(Job, Arc<Slot>)> {
        let waited = self.filled.wait_while(self.lock(), |queue| queue.jobs.is_empty() && !queue.closed);
        let mut queue = waited.unwrap_or_else(PoisonError::into_inner);
        // A cancelled job goes first, since it takes no time and holds memory.
        let urgency = |index: &usize| queue.jobs[*index].1.rank.load(Ordering::Relaxed).wrapping_add(1);
        let first = (0..queue.jobs.len()).min_by_key(urgency).filter(|_| !queue.closed)?;
        Some(queue.jobs.swap_remove(first))
    }
}

pub struct Workers {
    shared: Arc<Shared>,
    threads: Vec<thread::JoinHandle<()>>,
    /// Handed over together, so that the loop takes the lock once a frame at most.
    outbox: Vec<(Job, Arc<Slot>)>,
}

impl Workers {
    pub fn start(waker: &Waker) -> Self {
        let shared = Arc::<Shared>::default();
        let spawn = |_| {
            let (shared, waker) = (shared.clone(), waker.clone());
            thread::spawn(move || work(&shared, &waker))
        };
        let threads = (0..thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS))
            .map(spawn)
            .collect();
        Self { shared, threads, outbox: Vec::new() }
    }

    pub fn request(&mut self, job: Job) -> Ticket {
        let slot = Arc::<Slot>::default();
        self.outbox.push((job, slot.clone()));
        Ticket(slot)
    }

    /// Starts on what has been requested.
    pub fn dispatch(&mut self) {
        if !self.outbox.is_empty() {
            self.shared.lock().jobs.append(&mut self.outbox);
            self.shared.filled.notify_all();
        }
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.shared.lock().closed = true;
        self.shared.filled.notify_all();
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}

fn work(shared: &Shared, waker: &Waker) {
    (waker.give_way)();
    while let Some((job, slot)) = shared.next() {
        let cancelled = || slot.rank.load(Ordering::Relaxed) == CANCELLED;
        if !cancelled()
            && let Some(picture) =
                job.debt.pay_patches(job.key, job.look, &job.scene, job.base.as_ref(), cancelled)
        {
            let _ = slot.result.set(picture);
            waker.wake();
        }
    }
}
