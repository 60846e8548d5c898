//! Hands freed memory back to the system. Tiles come and go by the thousand, and glibc would keep the
//! holes that they leave, some 25 MB for each hour of work.

use std::time::Duration;

const INTERVAL: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Trimmer {
    last: Duration,
}

impl Trimmer {
    /// Called with each frame, so that nothing wakes a program at rest.
    pub fn keep_up(&mut self, now: Duration) {
        if now >= self.last + INTERVAL {
            self.last = now;
            #[cfg(all(target_os = "linux", target_env = "gnu"))]
            // SAFETY: takes no pointers, and may be called from any thread.
            std::thread::spawn(|| unsafe { libc::malloc_trim(0) });
        }
    }
}
