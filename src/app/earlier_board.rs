//! Looks for a board in which a file that has just been imported was written on before.

use std::path::{Path, PathBuf};

use crate::jobs::{Job, JobPool, Priority};
use crate::library::Library;
use crate::model::Id;

#[derive(Default)]
pub struct EarlierBoard {
    search: Option<Job<Vec<PathBuf>>>,
    found: Option<PathBuf>,
}

impl EarlierBoard {
    /// `hashes` identify the file that was imported.
    pub fn search(hashes: Vec<Id>, library: Library, pool: &JobPool) -> Self {
        let search = pool.spawn(Priority::Indexing, move |progress| {
            library
                .boards_imported_from(&hashes, progress)
                .inspect_err(|error| log::warn!("{error}"))
                .unwrap_or_default()
        });
        Self { search: Some(search), found: None }
    }

    /// Collects the search's result. `own` is the new board, which may have been written on meanwhile.
    pub fn update(&mut self, own: Option<&Path>) {
        if let Some(result) = Job::take_result(&mut self.search) {
            self.found = result.unwrap_or_default().into_iter().find(|path| Some(path.as_path()) != own);
        }
    }

    pub fn found(&self) -> Option<&Path> {
        self.found.as_deref()
    }

    #[cfg(test)]
    pub fn is_searching(&self) -> bool {
        self.search.is_some()
    }
}
