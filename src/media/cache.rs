//! A cache of recently decoded assets, shared by every thread.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::MediaError;

/// An asset's hash, and which rendering of it this is.
pub type Key = (u128, [u32; 2]);
/// A value with its size in bytes, or the error that making it gave.
type Slot<T> = Arc<OnceLock<Result<(T, usize), MediaError>>>;

/// Every entry counts for this much more, so that failures and tiny values are evicted too.
const ENTRY_BYTES: usize = 16 << 10;

struct Entry<T> {
    key: Key,
    slot: Slot<T>,
    is_used_since_trim: bool,
}

impl<T> Entry<T> {
    fn bytes(&self) -> usize {
        ENTRY_BYTES + self.slot.get().and_then(|made| made.as_ref().ok()).map_or(0, |(_, bytes)| *bytes)
    }
}

pub struct Cache<T> {
    /// The least recently used entry comes first.
    entries: Mutex<Vec<Entry<T>>>,
    max_bytes: usize,
}

impl<T: Clone> Cache<T> {
    pub const fn new(max_bytes: usize) -> Self {
        Self { entries: Mutex::new(Vec::new()), max_bytes }
    }

    /// Returns the value for `key`, calling `make` if it is not cached. Other threads that ask meanwhile
    /// wait.
    pub fn get(
        &self,
        key: Key,
        make: impl FnOnce() -> Result<(T, usize), MediaError>,
    ) -> Result<T, MediaError> {
        let slot = self.slot(key);
        let made = slot.get_or_init(|| catch_panic(make));
        made.as_ref().map(|(value, _)| value.clone()).map_err(MediaError::clone)
    }

    /// Evicts what has not been used since the last call, apart from the newest `kept_bytes`. With `all`,
    /// it evicts what has been used too.
    pub fn trim(&self, kept_bytes: usize, all: bool) {
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        let unused = entries.partition_point(|entry| all || !entry.is_used_since_trim);
        let evicted = unused.min(count_beyond(&entries, kept_bytes));
        entries.drain(..evicted);
        for entry in entries.iter_mut() {
            entry.is_used_since_trim = false;
        }
    }

    fn slot(&self, key: Key) -> Slot<T> {
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        let known = entries.iter().rposition(|entry| entry.key == key);
        let slot = known.map_or_else(Slot::default, |index| entries.remove(index).slot);
        let evicted = count_beyond(&entries, self.max_bytes);
        entries.drain(..evicted);
        entries.push(Entry { key, slot: slot.clone(), is_used_since_trim: true });
        slot
    }
}

/// Returns how many of the oldest entries must go for the rest to fit in `max_bytes`.
fn count_beyond<T>(entries: &[Entry<T>], max_bytes: usize) -> usize {
    let mut bytes = 0;
    let last_evicted = entries.iter().rposition(|entry| {
        bytes += entry.bytes();
        bytes > max_bytes
    });
    last_evicted.map_or(0, |last| last + 1)
}

/// Runs `decode` and turns a panic into an error, so that a bad file cannot end the program.
pub fn catch_panic<T, E: From<MediaError>>(decode: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    catch_unwind(AssertUnwindSafe(decode)).unwrap_or_else(|_| Err(MediaError::DecoderPanicked.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trim_keeps_what_is_in_use_and_the_newest_of_the_rest() {
        const SIZE: usize = 1 << 20;
        let cache = Cache::new(100 * SIZE);
        let use_all =
            |ids: &[u128]| ids.iter().for_each(|&id| cache.get((id, [0, 0]), || Ok(((), SIZE))).unwrap());
        let cached = || cache.entries.lock().unwrap().iter().map(|entry| entry.key.0).collect::<Vec<_>>();
        use_all(&[1, 2, 3, 4, 5]);
        cache.trim(0, false);
        use_all(&[1, 2]);
        cache.trim(3 * (SIZE + ENTRY_BYTES), false);
        assert_eq!(cached(), [5, 1, 2]);
        use_all(&[1, 2]);
        cache.trim(SIZE + ENTRY_BYTES, true);
        assert_eq!(cached(), [2]);
    }
}
