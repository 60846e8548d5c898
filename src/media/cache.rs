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

pub struct Cache<T> {
    /// The least recently used entry comes first.
    entries: Mutex<Vec<(Key, Slot<T>)>>,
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

    fn slot(&self, key: Key) -> Slot<T> {
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        let known = entries.iter().rposition(|(other, _)| *other == key);
        let slot = known.map_or_else(Slot::default, |index| entries.remove(index).1);
        let mut bytes = 0;
        let last_evicted = entries.iter().rposition(|(_, slot)| {
            bytes +=
                ENTRY_BYTES + slot.get().and_then(|made| made.as_ref().ok()).map_or(0, |(_, bytes)| *bytes);
            bytes > self.max_bytes
        });
        entries.drain(..last_evicted.map_or(0, |last| last + 1));
        entries.push((key, slot.clone()));
        slot
    }
}

/// Runs `decode` and turns a panic into an error, so that a bad file cannot end the program.
pub fn catch_panic<T, E: From<MediaError>>(decode: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    catch_unwind(AssertUnwindSafe(decode)).unwrap_or_else(|_| Err(MediaError::DecoderPanicked.into()))
}
