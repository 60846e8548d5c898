//! Fetches the thumbnails of the cards that are in view.

use rustc_hash::FxHashMap;

use crate::jobs::{Job, JobPool, Priority};
use crate::library::{Library, ThumbnailKey, ThumbnailStyle};
use crate::render::Picture;

/// Past this many, the pictures that are out of view are dropped.
const MAX_KEPT: usize = 150;

#[derive(Default)]
pub struct Thumbnails {
    /// A board that cannot be drawn has no picture.
    pub pictures: FxHashMap<ThumbnailKey, Option<Picture>>,
    jobs: FxHashMap<ThumbnailKey, Job<Option<Picture>>>,
    style: ThumbnailStyle,
}

impl Thumbnails {
    pub fn collect(&mut self) {
        self.jobs.retain(|key, job| {
            let Some(result) = job.poll() else { return true };
            self.pictures.insert(key.clone(), result.ok().flatten());
            false
        });
    }

    /// Starts drawing those of `shown` that are missing, and gives up on any that have scrolled out of view.
    pub fn request(
        &mut self,
        shown: &[&ThumbnailKey],
        style: ThumbnailStyle,
        library: &Library,
        pool: &JobPool,
    ) {
        if style != self.style {
            *self = Self { style, ..Self::default() };
        }
        self.jobs.retain(|key, _| shown.contains(&key));
        if self.pictures.len() > MAX_KEPT {
            self.pictures.retain(|key, _| shown.contains(&key));
        }
        for &key in shown.iter().filter(|key| !self.pictures.contains_key(key)) {
            self.jobs.entry(key.clone()).or_insert_with_key(|key| {
                let key = key.clone();
                let library = library.clone();
                pool.spawn(Priority::Background, move |progress| library.thumbnail(&key, style, progress))
            });
        }
    }

    #[cfg(test)]
    pub fn is_drawing(&self) -> bool {
        !self.jobs.is_empty()
    }
}
