//! Decides when to give memory back to the system, and measures how much is in use.

use std::time::Duration;

/// The caches are trimmed this often while frames are drawn, and once more this long after the last.
const INTERVAL: Duration = Duration::from_millis(500);
/// While frames are drawn, the heap is trimmed only this often, since freed memory is soon used again.
const BUSY_HEAP_INTERVAL: Duration = Duration::from_secs(10);

/// How much a trim should free.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trim {
    /// Only what has not been used since the last trim.
    Unused,
    /// The window has come to rest, so all that its picture does not need.
    AtRest,
}

#[derive(Default)]
pub struct Trimmer {
    last_trim: Duration,
    last_heap_trim: Duration,
    /// This is `None` once the window is at rest, so that no timer wakes an idle program.
    last_activity: Option<Duration>,
}

impl Trimmer {
    pub fn note_activity(&mut self, now: Duration) {
        self.last_activity = Some(now);
    }

    /// Returns when the window will count as at rest.
    pub fn deadline(&self) -> Option<Duration> {
        self.last_activity.map(|time| time + INTERVAL)
    }

    /// Calls `free` if a trim is due, and then returns what that freed to the system.
    pub fn trim(&mut self, now: Duration, free: impl FnOnce(Trim)) {
        let Some(rest) = self.deadline() else { return };
        if now >= rest {
            self.last_activity = None;
            free(Trim::AtRest);
        } else if now >= self.last_trim + INTERVAL {
            free(Trim::Unused);
        } else {
            return;
        }
        self.last_trim = now;
        if now >= rest || now >= self.last_heap_trim + BUSY_HEAP_INTERVAL {
            self.last_heap_trim = now;
            trim_heap();
        }
    }
}

/// Stops glibc from tuning itself. Once a large block such as a model had been freed, it would keep twice that much
/// at the end of each thread's heap, where `malloc_trim` does not reach.
pub fn configure_allocator() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: takes no pointers.
    unsafe {
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 << 20);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
    }
}

/// Tiles are allocated and freed by the thousand, and glibc would keep the gaps that they leave.
fn trim_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: takes no pointers, and may be called from any thread.
    std::thread::spawn(|| unsafe { libc::malloc_trim(0) });
}

/// Returns the most memory that the process has had resident, where the system says.
pub fn peak_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes: f64 =
        status.split_whitespace().skip_while(|word| *word != "VmHWM:").nth(1)?.parse().ok()?;
    Some((kilobytes / 1024.0).round())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_at_rest_is_trimmed_once_and_then_sets_no_timer() {
        let mut trimmer = Trimmer::default();
        let mut trims = Vec::new();
        for milliseconds in (0..3000).step_by(100) {
            let now = Duration::from_millis(milliseconds);
            if milliseconds <= 600 {
                trimmer.note_activity(now);
            }
            trimmer.trim(now, |trim| trims.push((milliseconds, trim)));
        }
        assert_eq!(trims, [(500, Trim::Unused), (1000, Trim::Unused), (1100, Trim::AtRest)]);
        assert_eq!(trimmer.deadline(), None);
    }
}
