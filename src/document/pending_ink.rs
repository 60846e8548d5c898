//! Keeps new items safe while the board's file is busy with a large edit.
//!
//! Entries reach the file in order, so a stroke that follows a paste of 100,000 items would wait seconds
//! behind it. Meanwhile it is saved as a small board of its own, which opening the board takes in.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::DocumentFile;
use crate::disk;
use crate::history::{Entry, History, Stacks};
use crate::jobs::{Job, JobPool, Priority, Progress};
use crate::library::Folders;
use crate::model::{Change, Id, Item, Layers, Scene};
use crate::store::{self, Snapshot};

/// An edit of more bytes than this takes noticeably longer to save than a stroke does.
const LARGE_EDIT_BYTES: usize = 2 << 20;

#[derive(Default)]
pub struct PendingInk {
    /// The items that were added after a large edit that is still being saved, if there is one.
    items: Option<FxHashMap<Id, Arc<Item>>>,
    /// The board's own file has all of the items once its log reaches this number.
    next_entry: u64,
    has_changed: bool,
    /// The file that holds the items, if there may be one.
    path: Option<PathBuf>,
    job: Option<Job<()>>,
}

impl PendingInk {
    /// Returns what a crash kept from the board at `board`, whose log ends before `next_entry`. The file
    /// that holds it is removed once the board has been saved.
    pub fn recover(&mut self, board: &Path, next_entry: u64, folders: &Folders) -> Vec<Arc<Item>> {
        let path = folders.pending_ink_file(board);
        let Ok(pending) = store::read(&path, &Progress::default()) else { return Vec::new() };
        self.path = Some(path);
        if pending.history.numbers().end > next_entry { pending.items } else { Vec::new() }
    }

    pub fn note(&mut self, entry: &Entry) {
        let Change { removed, added, .. } = &*entry.change;
        let assets = || added.iter().filter_map(|item| item.asset()).map(|asset| asset.len()).sum::<usize>();
        // The number of items settles it for the largest edits, without a look at each.
        let has_many_items = (removed.len() + added.len()) * size_of::<Item>() > LARGE_EDIT_BYTES;
        if has_many_items || entry.change.bytes() + assets() > LARGE_EDIT_BYTES {
            self.items.get_or_insert_default();
        } else if let Some(items) = &mut self.items {
            let is_kept = |item: &&Arc<Item>| removed.is_empty() || items.contains_key(&item.id);
            let kept: Vec<_> = added.iter().filter(is_kept).map(|item| (item.id, item.clone())).collect();
            for item in removed {
                items.remove(&item.id);
            }
            items.extend(kept);
            self.next_entry = entry.number + 1;
            self.has_changed = true;
        }
    }

    /// Writes the items if they have changed, or removes their file if the board's own has caught up.
    pub fn update(&mut self, file: &DocumentFile, pool: &JobPool, timeout: Duration) {
        self.job.take_if(|job| job.wait(timeout).is_some());
        if self.job.is_some() {
            return;
        }
        if file.is_saved() {
            if let Some(path) = std::mem::take(self).path {
                let _ = std::fs::remove_file(path);
            }
        } else if let Some((items, board)) = self.items.as_ref().zip(file.path())
            && std::mem::take(&mut self.has_changed)
        {
            let path = self.path.get_or_insert_with(|| file.folders().pending_ink_file(board)).clone();
            let scene = Scene::new(items.values().cloned(), Layers::default());
            let history = History::resume(self.next_entry..self.next_entry, Stacks::default());
            let pending = Snapshot { scene, history, ..Snapshot::default() };
            self.job = Some(pool.spawn(Priority::Interactive, move |_| write(&path, &pending)));
        }
    }
}

fn write(path: &Path, pending: &Snapshot) {
    // If this fails, so will the write.
    let _ = std::fs::create_dir_all(disk::folder_of(path));
    match store::write_whole(path, pending, None, true) {
        Ok(()) => log::debug!("saved the new items up to step {}", pending.history.numbers().end),
        Err(error) => log::warn!("new work must wait for a large edit to be saved: {error}"),
    }
}
