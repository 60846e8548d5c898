//! One moment in a scene that holds every version of its items, as playback's does.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Item;

/// The steps during which each version is on the board. Versions share their item's id, so the key is
/// the address, which is fixed for as long as the scene holds them.
#[derive(Debug, Default)]
pub struct Lifetimes(FxHashMap<usize, Range<usize>>);

impl Lifetimes {
    /// Starts the life of a version, and returns it. One that has lived before is copied.
    pub fn begin(&mut self, item: &Arc<Item>, step: usize) -> Arc<Item> {
        let version =
            if self.0.contains_key(&address(item)) { Arc::new(Item::clone(item)) } else { item.clone() };
        self.0.insert(address(&version), step..usize::MAX);
        version
    }

    pub fn end(&mut self, version: &Item, step: usize) {
        if let Some(lifetime) = self.0.get_mut(&address(version)) {
            lifetime.end = step;
        }
    }
}

#[derive(Clone, Debug)]
pub struct Moment {
    pub lifetimes: Arc<Lifetimes>,
    pub step: usize,
}

impl Moment {
    /// An item that is not one of the versions, such as part of a stroke, always shows.
    pub fn shows(&self, version: &Item) -> bool {
        self.lifetimes.0.get(&address(version)).is_none_or(|lifetime| lifetime.contains(&self.step))
    }
}

fn address(item: &Item) -> usize {
    std::ptr::from_ref(item).addr()
}
