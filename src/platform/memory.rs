//! Returns freed memory to the system. Tiles are allocated and freed by the thousand, and glibc would keep
//! the gaps that they leave, about 25 MB per hour of work.

use std::time::Duration;

const INTERVAL: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Trimmer {
    last: Duration,
}

impl Trimmer {
    /// Trims the heap if that is due. It is called once per frame, so that no timer wakes an idle program.
    pub fn keep_up(&mut self, now: Duration) {
        if now >= self.last + INTERVAL {
            self.last = now;
            #[cfg(all(target_os = "linux", target_env = "gnu"))]
            // SAFETY: takes no pointers, and may be called from any thread.
            std::thread::spawn(|| unsafe { libc::malloc_trim(0) });
        }
    }
}
