//! The thread that owns a board's file.
//!
//! Writing a whole board is slow, so another thread does that while this one goes on saving to the
//! present file. The new file is then given the writes that it missed, and takes over.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use rusqlite::Connection;

use super::RecordingEdit;
use super::delta::DeltaEncoder;
use super::error::{Result, StoreError};
use super::file::{self, BoardFile, Loss, remove_board};
use super::lock::is_in_use;
use super::log_rows::LogRows;
use super::overview::Overview;
use super::saved_log::{LogSource, SavedLog};
use super::snapshot::Snapshot;
use super::write::{self, NewFile};
use crate::disk;
use crate::geometry::View;
use crate::history::{Entry, History, Stacks};
use crate::jobs::Waker;
use crate::model::{Item, Origin, Scene};

/// After this long without a write, the write-ahead log is checkpointed into the file.
const CHECKPOINT_DELAY: Duration = Duration::from_millis(200);
/// How often a failed write is tried again, and the file checked for having gone.
const RETRY_INTERVAL: Duration = Duration::from_secs(1);

pub enum Write {
    /// An entry, and the local user's stacks after it.
    Entry(Entry, Stacks),
    Draft {
        piece: Box<Item>,
        first_point: usize,
    },
    ClearDraft,
    View(View),
    Overview(Overview),
    Recording(RecordingEdit),
}

/// The file to which a board is to be saved from now on. It may be the present one.
#[derive(Clone, Debug)]
pub struct Destination {
    pub path: PathBuf,
    pub overwrite: bool,
    /// Whether to delete the old file once the new one is safe.
    pub remove_old: bool,
}

#[derive(Clone)]
pub struct Move {
    pub to: Destination,
    pub board: Snapshot,
    pub view: Option<View>,
    /// Where the thread that writes the new file sends it. This also keeps the writer running until then.
    pub commands: Sender<Command>,
}

/// What the writer thread is asked to do.
pub enum Command {
    /// A write and its serial number.
    Write(Write, u64),
    Move(Box<Move>, u64),
    /// The new file for the oldest move.
    Built(Result<Box<NewFile>>),
    /// A request to finish any move, try every pending write once more, and then reply.
    Flush(Sender<()>),
}

pub enum Report {
    /// Everything up to this serial number is on disk.
    Saved(u64),
    Failed(String),
    /// The file is no longer ours, and nothing is saved until the board is moved.
    Lost(Loss),
    /// What is drawn before the board has been written whole is being saved at this path.
    PartlySaved(PathBuf),
    Moved(PathBuf),
    NotMoved(PathBuf, String),
}

struct PendingMove {
    request: Box<Move>,
    /// The writes that came after the snapshot.
    missed: Vec<Arc<Write>>,
}

pub struct Writer {
    file: Option<BoardFile>,
    /// The file holds only the entries that are in memory, until the oldest move finishes.
    is_partial: bool,
    saved_log: SavedLog,
    /// The writes that are not on disk yet.
    backlog: Vec<Arc<Write>>,
    /// The serial number of the last write in the backlog.
    serial: u64,
    /// The first of these is being written.
    moves: VecDeque<PendingMove>,
    flushes: Vec<Sender<()>>,
    is_checkpointed: bool,
    reports: Sender<Report>,
    waker: Waker,
}

impl Writer {
    pub fn new(file: Option<BoardFile>, saved_log: SavedLog, reports: Sender<Report>, waker: Waker) -> Self {
        Self {
            file,
            is_partial: false,
            saved_log,
            backlog: Vec::new(),
            serial: 0,
            moves: VecDeque::new(),
            flushes: Vec::new(),
            is_checkpointed: false,
            reports,
            waker,
        }
    }

    pub fn run(mut self, commands: &Receiver<Command>) {
        loop {
            let wait = if self.is_checkpointed || !self.backlog.is_empty() {
                RETRY_INTERVAL
            } else {
                CHECKPOINT_DELAY
            };
            match commands.recv_timeout(wait) {
                // Commands that arrived during the last sync share the next one.
                Ok(command) => {
                    for command in std::iter::once(command).chain(commands.try_iter()) {
                        self.handle(command);
                    }
                }
                Err(RecvTimeoutError::Timeout) => self.checkpoint(),
                Err(RecvTimeoutError::Disconnected) => break,
            }
            self.save();
            if self.moves.is_empty() {
                self.flushes.clear();
            }
        }
        self.save();
    }

    fn handle(&mut self, command: Command) {
        match command {
            Command::Write(write, serial) => {
                let write = Arc::new(write);
                for pending in &mut self.moves {
                    pending.missed.push(write.clone());
                }
                // While the disk is full, the part that is being recorded would pile up in every length.
                if let Write::Recording(edit) = &*write {
                    self.backlog.retain(|earlier| !earlier.is_superseded_by(edit));
                }
                self.backlog.push(write);
                self.serial = serial;
            }
            Command::Move(request, serial) => {
                // With no file this drops the backlog, all of which is in the snapshot.
                self.save();
                self.serial = serial;
                self.moves.push_back(PendingMove { request, missed: Vec::new() });
                if self.moves.len() == 1 {
                    self.start_move();
                }
            }
            Command::Built(new) => {
                self.finish_move(new);
                self.start_move();
            }
            Command::Flush(done) => self.flushes.push(done),
        }
    }

    fn save(&mut self) {
        self.detect_loss();
        if self.file.is_none() && self.backlog.iter().any(|write| write.is_work()) {
            self.start_partial_file();
        }
        let Some(file) = &mut self.file else {
            // Only a move can save the board now, and that brings all of it.
            return self.backlog.clear();
        };
        if self.backlog.is_empty() {
            return;
        }
        let outcome = file.write(|connection| apply(connection, &self.backlog));
        let has_large_wal = file.has_large_wal();
        self.is_checkpointed = false;
        match outcome {
            Ok(()) => {
                self.report_saved();
                if has_large_wal {
                    self.checkpoint();
                }
            }
            Err(error) => self.report(Report::Failed(error.to_string())),
        }
    }

    fn report_saved(&mut self) {
        if let Some(count) = self.backlog.drain(..).filter_map(|write| write.entry_count()).next_back() {
            log::debug!("saved to step {count}");
        }
        self.report(Report::Saved(self.serial));
    }

    fn detect_loss(&mut self) {
        let Some(loss) = self.file.as_ref().and_then(BoardFile::loss) else { return };
        let Some(mut file) = self.file.take() else { return };
        if !std::mem::take(&mut self.is_partial) {
            // A file that was deleted or renamed can still be read until it is closed.
            let rows = file.read_if_intact(|connection| {
                let numbers = "SELECT first_entry, next_entry FROM board";
                let (first, next) = connection.query_row(numbers, [], |row| <(i64, i64)>::try_from(row))?;
                LogRows::read(connection, first as u64..next as u64, usize::MAX)
            });
            self.saved_log.set(rows.map_or(LogSource::Nothing, LogSource::Memory));
        }
        file.abandon();
        self.report(Report::Lost(loss));
    }

    fn checkpoint(&mut self) {
        self.detect_loss();
        if let Some(file) = &mut self.file
            && !self.is_checkpointed
        {
            self.is_checkpointed = file.checkpoint();
        }
    }

    fn start_move(&mut self) {
        let Some(PendingMove { request, .. }) = self.moves.front() else { return };
        let Move { to, board, view, commands } = Move::clone(request);
        std::thread::spawn(move || {
            let build = std::panic::AssertUnwindSafe(|| NewFile::build(&to.path, &board, view).map(Box::new));
            let new = std::panic::catch_unwind(build).unwrap_or(Err(StoreError::WriteFailed));
            let _ = commands.send(Command::Built(new));
        });
    }

    /// Gives a board that is still waiting for its first file an empty one at the same path, so that
    /// what is drawn meanwhile is saved at once.
    fn start_partial_file(&mut self) {
        let Some(PendingMove { request, missed }) = self.moves.front() else { return };
        let scene = Scene::new([], request.board.scene.layers().clone());
        let history = &request.board.history;
        let first = history.saved_numbers().end;
        let empty = Snapshot {
            scene,
            history: History::resume(first..first, Stacks::default()),
            recordings: request.board.recordings.clone(),
            ..Snapshot::default()
        };
        let create = || {
            let mut new = NewFile::build(&request.to.path, &empty, request.view)?;
            new.amend(write::mark_partial)?;
            file::install(new.close()?, false)?;
            BoardFile::adopt(&request.to.path)
        };
        match create() {
            Ok(file) => {
                // The entries from before the snapshot may be in no file either.
                let stacks = history.stacks(Origin::LOCAL);
                let earlier = history.recent().map(|entry| Arc::new(Write::Entry(entry.clone(), stacks)));
                self.backlog = earlier.chain(missed.iter().cloned()).collect();
                self.report(Report::PartlySaved(file.path().into()));
                self.file = Some(file);
                self.is_partial = true;
            }
            Err(error) => log::debug!("new work must wait for the whole board to be written: {error}"),
        }
    }

    fn finish_move(&mut self, new: Result<Box<NewFile>>) {
        // The old file should be complete, in case it stays or the move fails.
        if self.file.is_some() {
            self.save();
        }
        let Some(PendingMove { request, missed }) = self.moves.pop_front() else { return };
        match new.and_then(|new| self.switch_to(*new, &request.to, &missed)) {
            Ok(path) => {
                self.backlog = missed;
                self.report(Report::Moved(path));
                self.report_saved();
            }
            Err(error) => {
                // A partial file stays on the disk, since it may be the only one with the newest work.
                self.file.take_if(|_| self.is_partial);
                self.report(Report::NotMoved(request.to.path, error.while_writing().to_string()));
            }
        }
        self.is_partial = false;
    }

    fn switch_to(&mut self, mut new: NewFile, to: &Destination, missed: &[Arc<Write>]) -> Result<PathBuf> {
        new.amend(|connection| apply(connection, missed))?;
        let path = new.target().to_owned();
        let replacement = new.close()?;
        let file = if let Some(own) = self.file.take_if(|own| disk::same_file(own.path(), &path)) {
            // If this fails the old file is still there, and is taken up again.
            own.replace(replacement).inspect_err(|_| self.file = BoardFile::relock(&path).ok())?
        } else if is_in_use(&path) {
            return Err(StoreError::InUse);
        } else {
            file::install(replacement, to.overwrite)?;
            BoardFile::adopt(&path)?
        };
        let path = file.path().to_owned();
        self.saved_log.set(LogSource::File(path.clone()));
        if let Some(old) = self.file.replace(file) {
            let old_path = old.path().to_owned();
            if old.loss().is_some() {
                old.abandon();
            } else if to.remove_old {
                drop(old);
                remove_board(&old_path);
            }
        }
        Ok(path)
    }

    fn report(&self, report: Report) {
        let _ = self.reports.send(report);
        self.waker.wake();
    }
}

impl Write {
    /// Returns whether losing it would lose some of the user's work.
    fn is_work(&self) -> bool {
        matches!(self, Self::Entry(..) | Self::Draft { .. } | Self::Recording(_))
    }

    fn is_superseded_by(&self, edit: &RecordingEdit) -> bool {
        matches!(self, Self::Recording(own) if edit.supersedes(own))
    }

    fn entry_count(&self) -> Option<u64> {
        if let Self::Entry(entry, _) = self { Some(entry.number + 1) } else { None }
    }
}

fn apply(connection: &Connection, writes: &[Arc<Write>]) -> Result<()> {
    let mut encoder = DeltaEncoder::new();
    for write in writes {
        match &**write {
            Write::Entry(entry, stacks) => write::write_entry(connection, &mut encoder, entry, *stacks)?,
            Write::Draft { piece, first_point } => write::write_draft(connection, piece, *first_point)?,
            Write::ClearDraft => write::clear_draft(connection)?,
            Write::View(view) => write::write_view(connection, *view)?,
            Write::Overview(overview) => overview.write(connection)?,
            Write::Recording(edit) => edit.write(connection)?,
        }
    }
    Ok(())
}
