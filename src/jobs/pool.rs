//! The threads, and the queues that they take jobs from.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::{self, JoinHandle};

use super::{Job, Progress, Waker};

const MAX_TILE_THREADS: usize = 8;

/// Each priority has threads of its own, so that a long export never holds up a tile or a pasted image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Priority {
    /// The user is waiting for it, as for a board to open.
    Interactive,
    /// A small write that must not overtake earlier ones, such as saving a setting.
    Sequential,
    /// A tile, or other work that the picture waits for. These use every core, but give way to the main loop.
    Tile,
    /// The exact picture of a tile that shows a draft, which can take far longer than any other tile.
    Refinement,
    /// Long work, such as an export. It gives way to the main loop.
    Background,
    /// Reading the library's boards for its index. It gives way to the main loop.
    Indexing,
    /// Downloading or running a recognition model. It gives way to the main loop.
    Recognition,
    /// Reading handwriting that nobody is waiting for. It gives way to the main loop.
    Handwriting,
}

impl Priority {
    const COUNT: usize = 8;

    fn max_threads(self) -> usize {
        match self {
            Self::Sequential | Self::Refinement | Self::Indexing | Self::Recognition | Self::Handwriting => 1,
            Self::Interactive | Self::Background => 2,
            Self::Tile => thread::available_parallelism().map_or(1, usize::from).min(MAX_TILE_THREADS),
        }
    }
}

struct Task {
    rank: Arc<AtomicU32>,
    run: Box<dyn FnOnce() + Send>,
}

#[derive(Default)]
struct QueueState {
    /// The tasks that have not started, oldest first.
    waiting: Vec<Task>,
    threads: Vec<JoinHandle<()>>,
    max_threads: Option<usize>,
    idle_threads: usize,
    is_closed: bool,
}

#[derive(Default)]
struct Queue {
    state: Mutex<QueueState>,
    has_work: Condvar,
}

impl Queue {
    fn lock(&self) -> MutexGuard<'_, QueueState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for the most urgent task. Returns `None` once the queue is closed and empty.
    fn next(&self) -> Option<Task> {
        let mut state = self.lock();
        state.idle_threads += 1;
        let woken = self.has_work.wait_while(state, |state| state.waiting.is_empty() && !state.is_closed);
        state = woken.unwrap_or_else(PoisonError::into_inner);
        state.idle_threads -= 1;
        let first = (0..state.waiting.len())
            .min_by_key(|&index| state.waiting[index].rank.load(Ordering::Relaxed))?;
        Some(state.waiting.remove(first))
    }
}

/// Dropping the queues lets the threads finish what is waiting, and joins them.
#[derive(Default)]
struct Queues([Arc<Queue>; Priority::COUNT]);

impl Drop for Queues {
    fn drop(&mut self) {
        for queue in &self.0 {
            let threads = {
                let mut state = queue.lock();
                state.is_closed = true;
                std::mem::take(&mut state.threads)
            };
            queue.has_work.notify_all();
            for thread in threads {
                let _ = thread.join();
            }
        }
    }
}

/// A handle to the pool, which is cheap to clone. A thread starts only when a job first needs it.
#[derive(Clone, Default)]
pub struct JobPool {
    queues: Arc<Queues>,
    waker: Waker,
}

impl JobPool {
    /// `waker` is called whenever a job finishes.
    pub fn new(waker: Waker) -> Self {
        Self { queues: Arc::default(), waker }
    }

    pub fn waker(&self) -> &Waker {
        &self.waker
    }

    pub fn spawn<T: Send + 'static>(
        &self,
        priority: Priority,
        work: impl FnOnce(&Progress) -> T + Send + 'static,
    ) -> Job<T> {
        self.spawn_ranked(priority, 0, work)
    }

    /// Queues `work`, which runs even if it is cancelled first, and should then return quickly.
    pub fn spawn_ranked<T: Send + 'static>(
        &self,
        priority: Priority,
        rank: u32,
        work: impl FnOnce(&Progress) -> T + Send + 'static,
    ) -> Job<T> {
        let (sender, result) = mpsc::sync_channel(1);
        let job = Job { progress: Progress::default(), rank: Arc::new(rank.into()), result };
        let progress = job.progress.clone();
        let waker = self.waker.clone();
        let run = move || {
            // After a panic the sender is dropped unused, which tells the owner.
            let outcome = panic::catch_unwind(AssertUnwindSafe(move || sender.send(work(&progress)).is_ok()));
            if outcome.unwrap_or(true) {
                waker.wake();
            }
        };
        self.push(priority, Task { rank: job.rank.clone(), run: Box::new(run) });
        job
    }

    /// Drops `value` on another thread. Freeing a million items takes longer than a frame may.
    pub fn drop_later(&self, value: impl Send + 'static) {
        self.push(Priority::Background, Task { rank: Arc::default(), run: Box::new(move || drop(value)) });
    }

    fn push(&self, priority: Priority, task: Task) {
        let queue = &self.queues.0[priority as usize];
        let mut state = queue.lock();
        state.waiting.push(task);
        let max_threads = *state.max_threads.get_or_insert_with(|| priority.max_threads());
        if state.waiting.len() > state.idle_threads && state.threads.len() < max_threads {
            let queue = queue.clone();
            let lower_thread_priority = self.waker.lower_thread_priority;
            state.threads.push(thread::spawn(move || {
                if !matches!(priority, Priority::Interactive | Priority::Sequential) {
                    lower_thread_priority();
                }
                while let Some(task) = queue.next() {
                    (task.run)();
                }
            }));
        }
        drop(state);
        queue.has_work.notify_one();
    }

    /// Keeps every thread of a priority busy until the returned value is dropped.
    #[cfg(test)]
    pub fn block(&self, priority: Priority) -> impl Sized + use<> {
        let block_one_thread = |_| {
            let (release, released) = mpsc::channel::<()>();
            let (start, started) = mpsc::channel::<()>();
            self.spawn(priority, move |_| {
                drop(start);
                let _ = released.recv();
            });
            let _ = started.recv();
            release
        };
        (0..priority.max_threads()).map(block_one_thread).collect::<Vec<_>>()
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::jobs::JobPanicked;

    fn result_of<T>(job: &Job<T>) -> Result<T, JobPanicked> {
        job.wait(Duration::from_secs(30)).expect("the job never finished")
    }

    #[test]
    fn waiting_jobs_start_by_rank_and_then_in_order() {
        let pool = JobPool::default();
        let blocked = pool.block(Priority::Sequential);
        let started = Arc::new(AtomicU32::new(0));
        let jobs = [5, 1, 5, 9].map(|rank| {
            let started = started.clone();
            pool.spawn_ranked(Priority::Sequential, rank, move |_| started.fetch_add(1, Ordering::Relaxed))
        });
        jobs[3].set_rank(2);
        drop(blocked);
        assert_eq!(jobs.each_ref().map(result_of), [2, 0, 3, 1].map(Ok));
    }

    #[test]
    fn background_work_holds_up_no_other_priority() {
        let pool = JobPool::default();
        let _blocked = pool.block(Priority::Background);
        let waiting = pool.spawn(Priority::Background, |_| ());
        for priority in [Priority::Interactive, Priority::Sequential, Priority::Tile] {
            assert_eq!(result_of(&pool.spawn(priority, |_| 7)), Ok(7));
        }
        assert_eq!(waiting.poll(), None);
    }

    #[test]
    fn dropping_a_handle_cancels_its_job() {
        let pool = JobPool::default();
        let blocked = pool.block(Priority::Sequential);
        let (report, reported) = mpsc::channel();
        drop(pool.spawn(Priority::Sequential, move |progress| report.send(progress.is_cancelled())));
        drop(blocked);
        assert_eq!(reported.recv(), Ok(true));
    }

    #[test]
    fn a_panic_reaches_the_owner_and_the_thread_goes_on() {
        let pool = JobPool::default();
        let broken = pool.spawn(Priority::Sequential, |_| -> u8 { panic!("a bug") });
        let next = pool.spawn(Priority::Sequential, |_| 1);
        assert_eq!([broken, next].each_ref().map(result_of), [Err(JobPanicked), Ok(1)]);
    }
}
