//! Joins the outlines of a board's PDFs in the background, for the sidebar.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::document::Document;
use crate::jobs::{Job, Priority};
use crate::media::pdf::{self, OutlineEntry};
use crate::model::{PdfPage, Scene};
use crate::ui::OutlineRow;

#[derive(Default)]
pub struct Outline {
    pub rows: Option<Vec<OutlineRow>>,
    /// The revision of the board that was last looked at.
    revision: Option<u64>,
    /// The page of a PDF that each page showed then.
    sources: Option<Vec<Option<(u128, usize)>>>,
    job: Option<Job<Vec<OutlineRow>>>,
}

impl Outline {
    /// Reads the outlines again if the pages have changed. The old rows stay until then.
    pub fn update(&mut self, document: &Document) {
        if let Some(rows) = Job::take_result(&mut self.job) {
            self.rows = Some(rows.unwrap_or_default());
        }
        if self.revision.replace(document.revision()) == Some(document.revision()) {
            return;
        }
        let scene = document.board().scene();
        let sources = Some(scene.pages().iter().map(|page| PdfPage::of(page).map(PdfPage::source)).collect());
        if self.sources != sources {
            self.sources = sources;
            let scene = scene.clone();
            self.job = Some(document.jobs.pool.spawn(Priority::Interactive, move |_| rows(&scene)));
        }
    }
}

/// Returns each PDF's entries in turn, without those that lead to no page of the board.
fn rows(scene: &Scene) -> Vec<OutlineRow> {
    let mut pdfs = IndexMap::new();
    let mut indexes = FxHashMap::default();
    for (index, item) in scene.pages().into_iter().enumerate() {
        if let Some(page) = PdfPage::of(item) {
            pdfs.insert(page.pdf.hash(), page.pdf);
            indexes.entry(page.source()).or_insert(index);
        }
    }
    let rows_of = |(hash, pdf)| {
        on_board(pdf::outline(pdf).unwrap_or_default(), |index| indexes.get(&(hash, index)).copied())
    };
    pdfs.into_iter().flat_map(rows_of).collect()
}

/// An entry whose own page is gone stays if one that is nested in it does, and leads to where that one does.
fn on_board(entries: Vec<OutlineEntry>, board_index: impl Fn(usize) -> Option<usize>) -> Vec<OutlineRow> {
    let mut rows: Vec<OutlineRow> = Vec::new();
    // This is the shallowest entry that has been passed since the last row, or that row.
    let mut min_depth = 0;
    for OutlineEntry { title, depth, page } in entries.into_iter().rev() {
        let nested = rows.last().filter(|_| min_depth > depth).map(|row| row.page);
        match page.and_then(&board_index).or(nested) {
            Some(page) => {
                rows.push(OutlineRow { title, depth, page });
                min_depth = depth;
            }
            None => min_depth = min_depth.min(depth),
        }
    }
    rows.reverse();
    rows
}
