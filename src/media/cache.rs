//! What has been decoded lately, shared by every thread.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use anyhow::{Result, anyhow};

/// An asset's hash, and which rendering of it this is.
pub type Key = (u128, [u32; 2]);
/// The value with its size in bytes, or why there is none.
type Slot<T> = Arc<OnceLock<Result<(T, usize), String>>>;

/// Counted for every entry, so that failures and specks are dropped in time too.
const ENTRY_BYTES: usize = 16 << 10;

pub struct Cache<T> {
    /// The one longest out of use comes first.
    entries: Mutex<Vec<(Key, Slot<T>)>>,
    most_bytes: usize,
}

impl<T: Clone> Cache<T> {
    pub const fn new(most_bytes: usize) -> Self {
        Self { entries: Mutex::new(Vec::new()), most_bytes }
    }

    /// A second thread that wants the same thing waits for the first to make it.
    pub fn get(&self, key: Key, make: impl FnOnce() -> Result<(T, usize)>) -> Result<T> {
        let slot = self.slot(key);
        let made = slot.get_or_init(|| guarded(make).map_err(|error| format!("{error:#}")));
        made.as_ref().map(|(value, _)| value.clone()).map_err(|cause| anyhow!("{cause}"))
    }

    fn slot(&self, key: Key) -> Slot<T> {
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        let known = entries.iter().rposition(|(other, _)| *other == key);
        let slot = known.map_or_else(Slot::default, |place| entries.remove(place).1);
        let mut bytes = 0;
        let last_dropped = entries.iter().rposition(|(_, slot)| {
            bytes +=
                ENTRY_BYTES + slot.get().and_then(|made| made.as_ref().ok()).map_or(0, |(_, bytes)| *bytes);
            bytes > self.most_bytes
        });
        entries.drain(..last_dropped.map_or(0, |last| last + 1));
        entries.push((key, slot.clone()));
        slot
    }
}

/// A decoder that trips over a bad file must not take the program with it.
pub fn guarded<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(decode)).unwrap_or_else(|_| Err(anyhow!("it is damaged")))
}
