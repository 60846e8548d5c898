//! Letting go of a board, for another or for good, with nothing lost on the way.

use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::App;
use super::document::Document;
use super::errands::Done;
use super::folders::Memory;
use super::recording::{Cue, Recorder};
use crate::disk;
use crate::editor::{Command, Filing};
use crate::model::Board;
use crate::store::{self, EXTENSION};
use crate::ui::{Action, Modal};

/// A smaller board loads and draws about as fast as its overview would.
const OVERVIEW_ITEMS: usize = 20_000;
/// A lost file is noticed in one round, put back in the next, and put elsewhere in a third.
const SAVING_ROUNDS: usize = 4;

impl App {
    /// Runs `body`, then saves and closes the board, even if `body` failed or panicked.
    pub fn guarded<T>(&mut self, body: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| body(self)));
        let closed = self.shut_down();
        match outcome {
            Ok(outcome) => closed.and(outcome),
            Err(panic) => {
                closed.unwrap_or_else(|error| log::error!("{error}"));
                panic::resume_unwind(panic)
            }
        }
    }

    fn shut_down(&mut self) -> Result<()> {
        self.deliver(self.now, Cue::End);
        self.write_log(Recorder::flush);
        if self.document.is_scratch && !self.editor.space.board.is_untouched() {
            // Ink drawn while the board was loading has nowhere to go until it has loaded.
            self.wait_for_board(Duration::MAX);
        }
        let secured = self.switch(Board::default(), Document::scratch("", &self.waker));
        self.exports.running.iter().for_each(|(_, progress)| progress.cancel());
        self.long_errands.wait();
        self.errands.wait();
        secured
    }

    /// Asks first if `leaving` would lose work, unless the user has been asked already.
    pub(super) fn may_leave(&mut self, leaving: Action, regardless: bool) -> bool {
        if regardless {
            self.expendable_revision = Some(self.editor.space.board.revision());
        }
        self.cue(self.now, Cue::End);
        let Some(cause) = self.unsaved_work() else { return true };
        let (lose, save) = (Action::Regardless(Box::new(leaving)), Command::File(Filing::Name).into());
        self.ui.open(Modal::Confirm {
            title: "This board is not saved".into(),
            text: format!(
                "Its latest changes exist only in memory, because {cause}. Leaving now loses them."
            ),
            buttons: vec![("Lose the changes", lose), ("Save elsewhere…", save)],
        });
        false
    }

    /// Goes to another board at the user's wish.
    pub(super) fn leave_for(&mut self, board: Board, document: Document) {
        if self.recorder.take().is_some() {
            log::warn!("recording has stopped, since a log holds one board");
        }
        self.document.discard_on_close =
            self.editor.space.board.is_untouched() && self.document.is_untitled(&self.folders);
        self.message = None;
        self.switch(board, document).unwrap_or_else(|error| self.report(&error));
        self.stage.clear();
    }

    /// Closes the open board and takes up another. Fails if the old one's file could not take its work,
    /// which has then been written anywhere that would.
    pub(super) fn switch(&mut self, board: Board, document: Document) -> Result<()> {
        self.end_show();
        self.editor.interrupt();
        let unsaved = self.unsaved_work();
        let view = self.editor.space.camera.view();
        self.document.save_view(view);
        if self.editor.space.board.item_count() >= OVERVIEW_ITEMS {
            self.note_damage();
            self.document.store.save_overview(view, self.stage.overview(self.viewport()));
        }
        self.remember(self.document.path().map(Path::to_owned));
        let secured = unsaved.map_or(Ok(()), |cause| self.rescue(&cause));

        self.editor.view_only = document.refusal.is_some();
        (self.fitted, self.expendable_revision, self.thumbnail) = (None, None, None);
        std::mem::replace(&mut self.document, document).close();
        let old = self.editor.swap_board(board);
        // Freeing a million items takes longer than a frame may.
        std::thread::spawn(move || drop(old));
        secured
    }

    /// Notes a board as the most recent, and the pens as they are.
    pub(super) fn remember(&self, board: Option<PathBuf>) {
        if !self.is_unattended {
            let (folders, kit) = (self.folders.clone(), self.editor.kit.clone());
            self.errands.run(move || {
                if let Err(error) = Memory::update(&folders, board, kit) {
                    log::warn!("the list of recent boards was not saved: {error}");
                }
                Ok(Done::Quietly)
            });
        }
    }

    /// Waits for all work to reach the disk, and answers why it did not, if that matters.
    fn unsaved_work(&mut self) -> Option<String> {
        self.errands.wait();
        self.keep_up();
        for _ in 0..SAVING_ROUNDS {
            self.document.store.flush();
            self.document.hurry();
            self.keep_up();
            if self.document.is_settled() {
                break;
            }
        }
        let board = &self.editor.space.board;
        self.document
            .trouble()
            .filter(|_| !board.is_untouched() && self.expendable_revision != Some(board.revision()))
    }

    fn rescue(&self, cause: &str) -> Result<()> {
        let (name, board) = (format!("{} (rescued)", self.document.name), self.editor.space.board.snapshot());
        let places =
            [self.folders.new_board(&name), disk::unused_name(&std::env::temp_dir(), &name, EXTENSION)];
        let rescued = places.into_iter().find(|path| store::write_whole(path, &board, None, false).is_ok());
        self.remember(rescued.clone());
        Err(match rescued {
            Some(path) => {
                anyhow!("the board was not saved, because {cause}; it went to {} instead", path.display())
            }
            None => anyhow!("the board's latest changes could not be saved anywhere, because {cause}"),
        })
    }
}
