//! Keeps the results of the search of all boards in step with what has been typed.

use std::time::Duration;

use crate::jobs::{Job, JobPool, Priority};
use crate::library::{Hit, Library};
use crate::search::{Excerpt, Query};
use crate::ui::MAX_RESULTS;

type Results = Vec<(Hit, Excerpt)>;

#[derive(Default)]
pub struct Search {
    pub results: Results,
    /// What the results are for, or will be once the job has finished. `None` asks for another search.
    query: Option<Query>,
    job: Option<Job<Results>>,
}

impl Search {
    pub fn is_running(&self) -> bool {
        self.job.is_some()
    }

    /// Has the search done again, because the index has changed.
    pub fn invalidate(&mut self) {
        self.query = None;
    }

    /// Takes the results if they come within `timeout`.
    pub fn collect(&mut self, timeout: Duration) {
        if let Some(result) = self.job.as_ref().and_then(|job| job.wait(timeout)) {
            self.job = None;
            self.results = result.unwrap_or_default();
        }
    }

    /// One search runs at a time, and the old results stay until it has finished.
    pub fn update(&mut self, typed: &str, library: &Library, pool: &JobPool) {
        self.collect(Duration::ZERO);
        let query = Query::new(typed);
        if self.job.is_some() || self.query.as_ref() == Some(&query) {
            return;
        }
        self.query = Some(query.clone());
        let library = library.clone();
        self.job = Some(pool.spawn(Priority::Interactive, move |_| {
            let hits =
                library.search(&query, Some(MAX_RESULTS as u32)).inspect_err(|error| log::warn!("{error}"));
            let with_excerpt = |hit: Hit| {
                let excerpt = Excerpt::of(&hit.text, &query);
                (hit, excerpt)
            };
            hits.unwrap_or_default().into_iter().map(with_excerpt).collect()
        }));
    }
}
