//! Reads and changes the shape library in the background, one job at a time.

use std::collections::VecDeque;
use std::path::PathBuf;

use super::tabs::Tabs;
use super::window::Window;
use crate::disk;
use crate::i18n::tr;
use crate::jobs::{Job, Priority, Progress};
use crate::library::{FileOperation, ShapeEntry, ShapeFolder};
use crate::ui::ShapeAction;

type Change = Box<dyn FnOnce(&ShapeFolder, &Progress) -> Report + Send>;

/// What the user is told about a change.
enum Report {
    Done { message: String, warnings: Vec<String> },
    Failed(String),
}

impl Report {
    fn done(message: String) -> Self {
        Self::Done { message, warnings: Vec::new() }
    }
}

#[derive(Default)]
pub struct ShapeLibrary {
    /// The entries are held only while their panel is open.
    pub entries: Option<Vec<ShapeEntry>>,
    listing: Option<Job<Vec<ShapeEntry>>>,
    waiting: VecDeque<Change>,
    running: Option<Job<Report>>,
}

impl ShapeLibrary {
    pub fn perform(&mut self, action: ShapeAction, tabs: &mut Tabs) {
        self.waiting.push_back(match action {
            ShapeAction::Save(name) => {
                let tab = tabs.active_mut();
                let items = tab.editor.context(&mut tab.document).selection_with_contents();
                Box::new(move |folder, _| match folder.save(&name, &items) {
                    Ok(()) => Report::done(tr!("toast-shape-saved", name = name)),
                    Err(cause) => Report::Failed(tr!(
                        "error-write",
                        path = disk::shown(&folder.0),
                        cause = cause.to_string()
                    )),
                })
            }
            ShapeAction::Delete(path) => {
                let folders = tabs.profile.folders.clone();
                let name = disk::stem_of(&path);
                Box::new(move |_, _| match FileOperation::Trash(path).run(&folders) {
                    Ok(_) => Report::done(tr!("library-trashed", name = name)),
                    Err(cause) => {
                        Report::Failed(tr!("library-failed", name = name, cause = cause.to_string()))
                    }
                })
            }
            ShapeAction::Import(path) => Box::new(|folder, progress| import(folder, path, progress)),
        });
    }

    /// Collects the jobs' results, and starts whatever is next.
    pub fn update(&mut self, tabs: &Tabs, window: &mut Window) {
        let report = Job::take_result(&mut self.running);
        let has_changed = report.is_some();
        if let Some(report) = report {
            match report.unwrap_or_else(|cause| Report::Failed(tr!("error-job", cause = cause.to_string()))) {
                Report::Done { message, warnings } => {
                    window.ui.toast(message);
                    window.warn(warnings);
                }
                Report::Failed(message) => window.show_error(message),
            }
        }
        let folder = || ShapeFolder(tabs.profile.folders.shapes());
        if self.running.is_none()
            && let Some(change) = self.waiting.pop_front()
        {
            let folder = folder();
            self.running =
                Some(tabs.pool().spawn(Priority::Interactive, move |progress| change(&folder, progress)));
        }
        if let Some(entries) = Job::take_result(&mut self.listing) {
            self.entries = Some(entries.unwrap_or_default());
        }
        if !window.ui.shows_shapes() {
            self.listing = None;
            self.entries = None;
        } else if has_changed || (self.entries.is_none() && self.listing.is_none()) {
            let folder = folder();
            let style = tabs.active().thumbnail_style(window);
            self.listing = Some(
                tabs.pool().spawn(Priority::Interactive, move |progress| folder.entries(style, progress)),
            );
        }
    }

    /// Waits for the changes that the user has asked for, so that quitting loses none.
    pub fn finish(&mut self, tabs: &Tabs) {
        if let Some(job) = self.running.take() {
            job.wait(std::time::Duration::MAX);
        }
        for change in self.waiting.drain(..) {
            change(&ShapeFolder(tabs.profile.folders.shapes()), &Progress::default());
        }
    }
}

fn import(folder: &ShapeFolder, path: PathBuf, progress: &Progress) -> Report {
    match folder.import(&path, progress) {
        Ok((count, warnings)) => Report::Done {
            message: tr!("toast-shapes-imported", count = count),
            warnings: warnings
                .into_iter()
                .map(|warning| tr!("banner-import-warning", warning = warning))
                .collect(),
        },
        Err(cause) => Report::Failed(tr!("error-open", path = disk::shown(&path), cause = cause.to_string())),
    }
}
