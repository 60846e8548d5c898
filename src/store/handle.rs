//! The loop's side of saving: it queues work for the writer, and learns how that went.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use super::file::BoardFile;
use super::overview::Overview;
use super::writer::{Destination, Job, Report, Write, Writer, remove_board};
use crate::geometry::View;
use crate::jobs::Waker;
use crate::model::{Entry, Item, Snapshot};

#[derive(Clone, Debug, PartialEq)]
pub enum SaveState {
    Saved,
    Saving,
    /// Work exists only in memory, for this reason.
    Trouble(String),
}

/// Something that the store's owner should act on, or tell the user.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    /// The file was "deleted or moved", or "replaced". Only `move_to` gets the board saved again.
    Lost(PathBuf, &'static str),
    Moved(PathBuf),
    NotMoved(PathBuf, String),
}

/// Saves one board. Dropping it finishes what was queued, and closes the file.
pub struct Store {
    jobs: Option<Sender<Job>>,
    reports: Receiver<Report>,
    thread: Option<JoinHandle<()>>,
    path: Option<PathBuf>,
    /// Serial numbers of the user's work. Views and overviews take none: losing one loses nothing.
    queued: u64,
    saved: u64,
    trouble: Option<String>,
    moves_under_way: u32,
}

impl Store {
    /// With no file, nothing is saved until `move_to` gives it one.
    pub fn new(file: Option<BoardFile>, waker: Waker) -> Self {
        let ((jobs, inbox), (outbox, reports)) = (mpsc::channel(), mpsc::channel());
        let path = file.as_ref().map(|file| file.path().to_owned());
        let writer = Writer::new(file, outbox, waker);
        let thread = Some(thread::spawn(move || writer.run(&inbox)));
        Self {
            jobs: Some(jobs),
            reports,
            thread,
            path,
            queued: 0,
            saved: 0,
            trouble: None,
            moves_under_way: 0,
        }
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn is_moving(&self) -> bool {
        self.moves_under_way > 0
    }

    pub fn state(&self) -> SaveState {
        match &self.trouble {
            _ if self.saved == self.queued => SaveState::Saved,
            Some(cause) => SaveState::Trouble(cause.clone()),
            None => SaveState::Saving,
        }
    }

    pub fn save(&mut self, entry: Entry) {
        self.send_work(Write::Entry(entry));
    }

    /// Saves a stroke that is still being drawn, from its point number `first_point` on.
    pub fn save_draft(&mut self, piece: Item, first_point: usize) {
        self.send_work(Write::Draft { piece: Box::new(piece), first_point });
    }

    pub fn clear_draft(&mut self) {
        self.send_work(Write::ClearDraft);
    }

    pub fn save_view(&self, view: View) {
        self.send(Job::Write(Write::View(view), self.queued));
    }

    pub fn save_overview(&self, view: View, overview: Overview) {
        self.save_view(view);
        self.send(Job::Write(Write::Overview(overview), self.queued));
    }

    /// Writes the whole board to a new file and goes on saving there. If that fails, saving goes on
    /// as before.
    pub fn move_to(&mut self, to: Destination, board: Snapshot, view: Option<View>) {
        self.queued += u64::from(self.path.is_none());
        self.moves_under_way += 1;
        self.send(Job::Move { to, board, view, serial: self.queued });
    }

    /// Waits until all that was queued has been tried. `poll` then tells how it went.
    pub fn flush(&self) {
        let (done, wait) = mpsc::channel();
        self.send(Job::Flush(done));
        let _ = wait.recv();
    }

    pub fn poll(&mut self) -> Vec<Notice> {
        let mut notices = Vec::new();
        for report in self.reports.try_iter() {
            match report {
                Report::Saved(serial) => (self.saved, self.trouble) = (serial, None),
                Report::Failed(cause) => self.trouble = Some(cause),
                Report::Lost(how) => {
                    self.queued += u64::from(self.moves_under_way == 0);
                    self.trouble = Some(format!("its file was {how}"));
                    notices.extend(self.path.take().map(|path| Notice::Lost(path, how)));
                }
                Report::Moved(path) => {
                    self.moves_under_way -= 1;
                    self.path = Some(path.clone());
                    notices.push(Notice::Moved(path));
                }
                Report::NotMoved(path, cause) => {
                    self.moves_under_way -= 1;
                    if self.path.is_none() {
                        self.queued = self.queued.max(self.saved + 1);
                        self.trouble = Some(cause.clone());
                    }
                    notices.push(Notice::NotMoved(path, cause));
                }
            }
        }
        notices
    }

    /// Closes the file and deletes it.
    pub fn discard(mut self) {
        self.flush();
        self.poll();
        let path = self.path.take();
        drop(self);
        path.as_deref().into_iter().for_each(remove_board);
    }

    fn send_work(&mut self, write: Write) {
        self.queued += 1;
        self.send(Job::Write(write, self.queued));
    }

    fn send(&self, job: Job) {
        if self.jobs.as_ref().is_none_or(|jobs| jobs.send(job).is_err()) {
            log::error!("the thread that saves the board has stopped");
        }
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.jobs = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
