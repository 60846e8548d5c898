//! The main thread's side of saving, which queues work for the writer thread and collects its reports.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use super::file::{BoardFile, Loss, remove_board};
use super::overview::Overview;
use super::writer::{Command, Destination, Move, Report, Write, Writer};
use super::{RecordingEdit, SavedLog, Snapshot};
use crate::geometry::View;
use crate::history::{Entry, Stacks};
use crate::jobs::Waker;
use crate::model::Item;

#[derive(Clone, Debug, PartialEq)]
pub enum SaveState {
    Saved,
    Saving,
    /// Work exists only in memory, for this reason.
    Failing(String),
}

/// Something that the store's owner should act on, or tell the user.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    /// The file was lost while it was open. Only `move_to` gets the board saved again.
    Lost(PathBuf, Loss),
    /// New work is being saved at this path, while the rest of the board is still being written.
    PartlySaved(PathBuf),
    Moved(PathBuf),
    /// The board has been moved onto its own file.
    Rewritten,
    NotMoved(PathBuf, String),
}

/// Saves one board. Dropping it finishes what was queued, and closes the file.
pub struct Store {
    commands: Option<Sender<Command>>,
    reports: Receiver<Report>,
    thread: Option<JoinHandle<()>>,
    path: Option<PathBuf>,
    saved_log: SavedLog,
    /// The serial numbers of the last edit queued and the last saved. Views and overviews are not
    /// numbered, because losing one loses no work.
    queued: u64,
    saved: u64,
    failure: Option<String>,
    pending_moves: u32,
}

impl Store {
    /// Returns a store that saves to `file`. With no file, nothing is saved until `move_to` gives it one.
    pub fn new(file: Option<BoardFile>, saved_log: SavedLog, waker: Waker) -> Self {
        let (commands, inbox) = mpsc::channel();
        let (outbox, reports) = mpsc::channel();
        let path = file.as_ref().map(|file| file.path().to_owned());
        let writer = Writer::new(file, saved_log.clone(), outbox, waker);
        let thread = Some(thread::spawn(move || writer.run(&inbox)));
        Self {
            commands: Some(commands),
            reports,
            thread,
            path,
            saved_log,
            queued: 0,
            saved: 0,
            failure: None,
            pending_moves: 0,
        }
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn saved_log(&self) -> &SavedLog {
        &self.saved_log
    }

    pub fn is_moving(&self) -> bool {
        self.pending_moves > 0
    }

    pub fn state(&self) -> SaveState {
        match &self.failure {
            _ if self.saved == self.queued => SaveState::Saved,
            Some(cause) => SaveState::Failing(cause.clone()),
            None => SaveState::Saving,
        }
    }

    /// Saves an entry, and the local user's stacks as they are after it.
    pub fn save(&mut self, entry: Entry, stacks: Stacks) {
        self.send_edit(Write::Entry(entry, stacks));
    }

    /// Saves a stroke that is still being drawn, from its point number `first_point` on.
    pub fn save_draft(&mut self, piece: Item, first_point: usize) {
        self.send_edit(Write::Draft { piece: Box::new(piece), first_point });
    }

    pub fn save_recording(&mut self, edit: RecordingEdit) {
        self.send_edit(Write::Recording(edit));
    }

    pub fn clear_draft(&mut self) {
        self.send_edit(Write::ClearDraft);
    }

    pub fn save_view(&self, view: View) {
        self.send(Command::Write(Write::View(view), self.queued));
    }

    pub fn save_overview(&self, view: View, overview: Overview) {
        self.save_view(view);
        self.send(Command::Write(Write::Overview(overview), self.queued));
    }

    /// Writes the whole board to a new file and goes on saving there. Meanwhile, and if
    /// that fails, saving goes on as before.
    pub fn move_to(&mut self, to: Destination, board: Snapshot, view: Option<View>) {
        self.queued += u64::from(self.path.is_none());
        self.pending_moves += 1;
        if let Some(commands) = self.commands.clone() {
            self.send(Command::Move(Box::new(Move { to, board, view, commands }), self.queued));
        }
    }

    /// Waits until all that was queued has been tried. `poll` then tells how it went.
    pub fn flush(&self) {
        let (done, wait) = mpsc::channel();
        self.send(Command::Flush(done));
        let _ = wait.recv();
    }

    /// Updates the state from the writer's reports, and returns those that the owner should know of.
    pub fn poll(&mut self) -> Vec<Notice> {
        let mut notices = Vec::new();
        for report in self.reports.try_iter() {
            match report {
                Report::Saved(serial) => {
                    self.saved = serial;
                    self.failure = None;
                }
                Report::Failed(cause) => self.failure = Some(cause),
                Report::Lost(loss) => {
                    self.queued += u64::from(self.pending_moves == 0);
                    self.failure = Some(format!("its file was {loss}"));
                    notices.extend(self.path.take().map(|path| Notice::Lost(path, loss)));
                }
                Report::PartlySaved(path) => notices.push(Notice::PartlySaved(path)),
                Report::Moved(path) => {
                    self.pending_moves -= 1;
                    let is_same = self.path.replace(path.clone()).is_some_and(|old| old == path);
                    notices.push(if is_same { Notice::Rewritten } else { Notice::Moved(path) });
                }
                Report::NotMoved(path, cause) => {
                    self.pending_moves -= 1;
                    if self.path.is_none() {
                        self.queued = self.queued.max(self.saved + 1);
                        self.failure = Some(cause.clone());
                    }
                    notices.push(Notice::NotMoved(path, cause));
                }
            }
        }
        if self.thread.as_ref().is_some_and(JoinHandle::is_finished) {
            self.failure = Some("the thread that saves it has stopped".into());
        }
        notices
    }

    /// Closes the file and deletes it.
    pub fn discard(mut self) {
        self.flush();
        self.poll();
        let path = self.path.take();
        drop(self);
        if let Some(path) = path {
            remove_board(&path);
        }
    }

    fn send_edit(&mut self, write: Write) {
        self.queued += 1;
        self.send(Command::Write(write, self.queued));
    }

    fn send(&self, command: Command) {
        if self.commands.as_ref().is_none_or(|commands| commands.send(command).is_err()) {
            log::error!("the thread that saves the board has stopped");
        }
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.commands = None;
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}
