//! Reads the text of a board's PDFs in the background, for as long as the find bar is open.

use crate::jobs::{Job, JobPool, Priority};
use crate::model::{PdfPage, Scene};
use crate::search::PdfIndex;

#[derive(Default)]
pub enum PdfSearch {
    #[default]
    Idle,
    Reading(Job<PdfIndex>),
    Ready(PdfIndex),
}

impl PdfSearch {
    pub fn index(&self) -> Option<&PdfIndex> {
        if let Self::Ready(index) = self { Some(index) } else { None }
    }

    /// Starts or stops reading, and returns whether the text has just become ready.
    pub fn update(&mut self, is_finding: bool, scene: &Scene, pool: &JobPool) -> bool {
        let was_ready = self.index().is_some();
        match self {
            _ if !is_finding => *self = Self::Idle,
            Self::Idle if scene.pages().iter().all(|page| PdfPage::of(page).is_none()) => {
                *self = Self::Ready(PdfIndex::default())
            }
            Self::Idle => {
                let scene = scene.clone();
                *self = Self::Reading(
                    pool.spawn(Priority::Interactive, move |progress| PdfIndex::read(&scene, progress)),
                );
            }
            Self::Reading(job) if let Some(index) = job.poll() => {
                *self = Self::Ready(index.unwrap_or_default())
            }
            Self::Reading(_) | Self::Ready(_) => {}
        }
        !was_ready && self.index().is_some()
    }
}
