//! New, open, name, copy and quit, and all that background threads report of them.

use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use glam::{DAffine2, DVec2};

use super::document::Document;
use super::errands::Done;
use super::folders::Memory;
use super::opening::{Asker, Loaded, News, Opening};
use super::recording::Cue;
use super::{App, Request};
use crate::board::{Board, Change, Item};
use crate::disk;
use crate::editor::{Command, Filing, Order};
use crate::formats::{self, Output};
use crate::geometry::View;
use crate::store::{Destination, EXTENSION, Notice};
use crate::ui::{Action, Choice, Modal};

const UNTITLED: &str = "Untitled";
/// A smaller board loads and draws about as fast as its overview would.
const OVERVIEW_ITEMS: usize = 20_000;

impl App {
    /// Waits up to `patience` for each piece of news of the board that is loading.
    pub fn wait_for_board(&mut self, patience: Duration) {
        self.collect_news(patience);
    }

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

    /// If the file cannot take the work, writes it anywhere that will.
    fn shut_down(&mut self) -> Result<()> {
        self.deliver(self.now, Cue::End);
        self.write_log(super::recording::Recorder::flush);
        if self.editor.space.board.item_count() > 0 && self.document.is_scratch {
            // Ink drawn while the board was loading has nowhere to go until it has loaded.
            self.collect_news(Duration::MAX);
        }
        let unsaved = self.unsaved_work();
        let rescue = unsaved
            .filter(|_| self.copied_revision != Some(self.editor.space.board.revision()))
            .map(|cause| self.rescue(&cause));
        self.switch(Board::default(), Document::scratch("", &self.waker));
        self.errands.wait();
        rescue.unwrap_or(Ok(()))
    }

    pub(super) fn untitled(&self) -> Document {
        Document::homeless(format!("{UNTITLED} {}", jiff::ZonedDateTime::now().date()), &self.waker)
    }

    pub(super) fn file(&mut self, filing: Filing, regardless: bool) {
        match filing {
            Filing::Open => self.ask_for_file(Choice::Open),
            Filing::Name if self.document.refusal.is_none() => self.ask_for_file(Choice::Name),
            Filing::Name | Filing::SaveCopy => self.ask_for_file(Choice::Copy),
            Filing::New | Filing::Quit if !self.may_leave(Command::File(filing).into(), regardless) => {}
            Filing::Quit => self.outcome = Some(Ok(())),
            Filing::New => {
                self.opening = None;
                self.leave_for(Board::default(), self.untitled());
                self.cue(self.now, Cue::Order(Order::Jump(View::default())));
            }
        }
    }

    pub(super) fn chosen_in_system_dialog(&mut self, at: Duration, choice: Choice, path: PathBuf) {
        let action = Action::Chose(choice, path.clone());
        // The dialog asked about the name that it was given, and not about one with an extension added.
        let was_asked = choice != Choice::Open && completed(choice, &path) == path;
        self.act(at, if was_asked { Action::Regardless(Box::new(action)) } else { action });
    }

    pub(super) fn chose(&mut self, choice: Choice, path: PathBuf, regardless: bool) {
        let path = completed(choice, &path);
        let again = Action::Chose(choice, path.clone());
        match choice {
            _ if self.document.store.path().is_some_and(|own| disk::same_file(own, &path)) => {
                self.ui.say("That is this board, and it saves itself")
            }
            Choice::Open if self.opening.is_some() => self.ui.say("Another board is still opening"),
            Choice::Open if !self.may_leave(again.clone(), regardless) => {}
            Choice::Open => self.opening = Some(Opening::start(path, Asker::Window, self.waker.clone())),
            _ if path.exists() && !regardless => self.ui.open(Modal::Confirm {
                title: "Replace this file?".into(),
                text: format!("{} exists already. What it holds would be lost.", disk::shown(&path)),
                buttons: vec![("Replace", Action::Regardless(Box::new(again)))],
            }),
            Choice::Name => {
                // A board that the user placed somewhere stays there; one that Inkfield placed moves.
                let remove_old = self.document.store.path().is_some_and(|old| self.folders.holds(old));
                self.document
                    .move_to(Destination { path, overwrite: regardless, remove_old }, &mut self.editor);
            }
            Choice::Copy => {
                let (board, view) = (&self.editor.space.board, self.editor.space.camera.view());
                let (scene, revision) = (board.snapshot().scene, board.revision());
                self.errands.run(move || {
                    let output = Output::named_by(&path).unwrap_or(Output::Inkfield);
                    output
                        .write(&path, scene, Some(view), regardless)
                        .with_context(|| format!("cannot write {}", path.display()))?;
                    Ok(Done::Copied(path, revision))
                });
            }
        }
    }

    pub(super) fn fit(&mut self, at: Duration) {
        self.cue(at, Cue::Order(Order::Jump(self.editor.view_of_all().unwrap_or_default())));
        self.fitted =
            Some(self.editor.space.camera.view()).filter(|_| self.editor.space.board.item_count() > 0);
        self.document.known_view = Some(self.editor.space.camera.view());
    }

    pub(super) fn collect_news(&mut self, patience: Duration) {
        // Another board cannot be taken up in the middle of a stroke without cutting it short.
        while !self.editor.is_busy()
            && let Some(news) = self.opening.as_ref().and_then(|opening| opening.news(patience))
        {
            self.take_news(news);
        }
        for finished in self.errands.finished() {
            match finished {
                Ok(done) => self.take_errand(done),
                Err(error) => self.report(&error),
            }
        }
        for notice in self.document.keep_up(&mut self.editor, &self.folders, self.now) {
            self.take_notice(notice);
        }
    }

    fn ask_for_file(&mut self, choice: Choice) {
        if self.opening.is_some() && choice != Choice::Open {
            return self.ui.say("The board is still opening");
        }
        let placed = self.document.path().filter(|path| !self.folders.holds(path)).map(disk::folder_of);
        let folder = placed.filter(|folder| folder.is_dir()).unwrap_or(&self.folders.documents);
        let start = match choice {
            Choice::Open => folder.into(),
            Choice::Name => folder.join(format!("{}.{EXTENSION}", self.document.name)),
            Choice::Copy => disk::unused_name(folder, &format!("{} copy", self.document.name), EXTENSION),
        };
        if !std::mem::replace(&mut self.pace.in_system_dialog, true) {
            self.requests.push(Request::ChooseFile(choice, start));
        }
    }

    /// Waits for all work to reach the disk, and answers why it did not, if it did not.
    fn unsaved_work(&mut self) -> Option<String> {
        self.cue(self.now, Cue::End);
        self.errands.wait();
        // A lost file is noticed in one round, put back in the next, and put elsewhere in a third.
        for _ in 0..4 {
            self.document.hurry();
            self.collect_news(Duration::ZERO);
            self.document.store.flush();
            if self.document.store.path().is_some()
                && self.document.store.state() == crate::store::SaveState::Saved
                && !self.document.store.is_moving()
            {
                self.collect_news(Duration::ZERO);
                if self.document.trouble().is_none() {
                    break;
                }
            }
        }
        self.document.trouble().filter(|_| {
            self.editor.space.board.item_count() > 0 || self.editor.space.board.history().can_undo()
        })
    }

    /// Asks first if leaving would lose work.
    fn may_leave(&mut self, leaving: Action, regardless: bool) -> bool {
        if regardless {
            self.copied_revision = Some(self.editor.space.board.revision());
        }
        let Some(cause) =
            self.unsaved_work().filter(|_| self.copied_revision != Some(self.editor.space.board.revision()))
        else {
            return true;
        };
        self.ui.open(Modal::Confirm {
            title: "This board is not saved".into(),
            text: format!("Its latest changes exist only in memory, because {cause}. If you leave now they will be lost."),
            buttons: vec![("Lose the changes", Action::Regardless(Box::new(leaving))), ("Save elsewhere…", Command::File(Filing::Name).into())],
        });
        false
    }

    fn rescue(&self, cause: &str) -> Result<()> {
        let (name, board) = (format!("{} (rescued)", self.document.name), self.editor.space.board.snapshot());
        let mut places =
            [self.folders.new_board(&name), disk::unused_name(&std::env::temp_dir(), &name, EXTENSION)]
                .into_iter();
        Err(match places.find(|path| crate::store::write_whole(path, &board, None, false).is_ok()) {
            Some(path) => anyhow!(
                "the board could not be saved, because {cause}; it was written to {} instead",
                path.display()
            ),
            None => anyhow!("the board's latest changes could not be saved anywhere, because {cause}"),
        })
    }

    /// Goes to another board, and removes this one's file if it was never named or drawn on.
    fn leave_for(&mut self, board: Board, document: Document) {
        let history = self.editor.space.board.history();
        let is_blank =
            self.editor.space.board.item_count() == 0 && !history.can_undo() && !history.can_redo();
        let is_unnamed = self.document.name.starts_with(UNTITLED)
            && self.document.store.path().is_some_and(|path| self.folders.holds(path));
        if self.document.path().is_some() && self.recorder.take().is_some() {
            log::warn!("recording has stopped, since a log holds one board");
        }
        let old = self.switch(board, document);
        if is_blank && is_unnamed {
            old.store.discard();
        }
        self.stage.restart(false);
    }

    fn switch(&mut self, board: Board, document: Document) -> Document {
        self.collect_own_news();
        self.document.save_view(self.editor.space.camera.view());
        if self.editor.space.board.item_count() >= OVERVIEW_ITEMS {
            self.editor.space.board.take_damage().iter().for_each(|damage| self.stage.note(damage));
            self.document.store.save_view(self.editor.space.camera.view());
            self.document.store.save_overview(self.stage.overview(self.sight()));
        }
        self.remember();
        self.editor.view_only = document.refusal.is_some();
        (self.fitted, self.copied_revision, self.thumbnail) = (None, None, None);
        let old_board = self.editor.swap_board(board);
        // Freeing a million items takes longer than a frame may.
        std::thread::spawn(move || drop(old_board));
        std::mem::replace(&mut self.document, document)
    }

    fn collect_own_news(&mut self) {
        self.editor.interrupt();
        self.document.keep_up(&mut self.editor, &self.folders, self.now);
    }

    /// Notes this board as the most recent, and the pens as they are.
    fn remember(&self) {
        if !self.is_unattended {
            let (folders, board, kit) =
                (self.folders.clone(), self.document.path().map(Path::to_owned), self.editor.kit.clone());
            self.errands.run(move || {
                Memory::update(&folders, board, kit)
                    .unwrap_or_else(|error| log::warn!("the list of recent boards was not saved: {error}"));
                Ok(Done::Quietly)
            });
        }
    }

    fn take_news(&mut self, news: News) {
        match (news, self.opening.take()) {
            (_, None) => {}
            (News::Preview(preview), Some(mut opening)) => {
                opening.previewed =
                    opening.asker != Asker::Window && self.editor.space.board.item_count() == 0;
                if opening.previewed {
                    self.cue(self.now, Cue::Order(Order::Jump(preview.view)));
                    self.stage.adopt(preview.overview);
                }
                self.opening = Some(opening);
            }
            (News::Done(Ok(loaded)), Some(opening)) => self.take_up(*loaded, &opening),
            (News::Done(Err(error)), Some(opening)) => {
                if opening.asker != Asker::Window {
                    self.stage.restart(false);
                    // Whatever was drawn while waiting becomes a board of its own.
                    if opening.asker == Asker::Habit || self.editor.space.board.item_count() > 0 {
                        self.document = self.untitled();
                    }
                }
                if opening.asker == Asker::CommandLine {
                    self.outcome = Some(Err(error))
                } else {
                    self.report(&error)
                }
            }
        }
    }

    fn take_up(&mut self, Loaded { board, view, access, warnings }: Loaded, opening: &Opening) {
        let document = match access {
            Some(access) => Document::opened(&opening.path, access, &self.waker),
            None => Document::homeless(disk::stem_of(&opening.path), &self.waker),
        };
        let waiting_view = self.editor.space.camera.view();
        let drawn_meanwhile: Vec<_> = self
            .editor
            .space
            .board
            .scene()
            .items()
            .into_iter()
            .filter(|_| opening.asker != Asker::Window)
            .cloned()
            .collect();
        if opening.asker == Asker::Window {
            self.message = None;
            self.leave_for(board, document);
        } else {
            self.switch(board, document);
            self.stage.restart(opening.previewed);
        }
        match view {
            Some(view) if !opening.previewed => self.cue(self.now, Cue::Order(Order::Jump(view))),
            Some(_) => {}
            None => self.fit(self.now),
        }
        self.document.known_view = view.or(self.document.known_view);
        self.carry_over(&drawn_meanwhile, waiting_view);
        self.remember();
        self.warn(&warnings.iter().map(|warning| format!("Import {warning}")).collect::<Vec<_>>());
    }

    /// Puts ink that was drawn while the board loaded onto it, where it was on the screen.
    fn carry_over(&mut self, items: &[std::sync::Arc<Item>], drawn_in: View) {
        let space = &mut self.editor.space;
        let (view, layer) = (space.camera.view(), space.active_layer().id);
        let onto_board =
            DAffine2::from_scale_angle_translation(DVec2::splat(drawn_in.zoom / view.zoom), 0.0, view.origin)
                * DAffine2::from_translation(-drawn_in.origin);
        for item in items {
            space.board.apply(Change::adding([Item {
                layer,
                order: space.board.next_order(),
                ..item.transformed(onto_board)
            }]));
        }
    }

    fn take_errand(&mut self, done: Done) {
        match done {
            Done::Quietly => {}
            Done::Pictured(picture) => {
                self.requests.push(Request::CopyPicture(picture));
                self.ui.say("Copied as PNG");
            }
            Done::Copied(path, revision) => {
                self.copied_revision = Some(revision);
                self.ui.say(format!("Saved a copy as {}", disk::shown(&path)));
                // A copy of a board that can only be viewed is made in order to work on it.
                if self.document.refusal.is_some() && formats::has_extension(&path, EXTENSION) {
                    self.opening = Some(Opening::start(path, Asker::Window, self.waker.clone()));
                }
            }
        }
    }

    fn take_notice(&mut self, notice: Notice) {
        match notice {
            Notice::Lost(path, how) => self.warn(&[format!(
                "{} was {how} while it was open. Nothing is lost: the board is being saved again.",
                disk::shown(&path)
            )]),
            Notice::Moved(path) => {
                if !self.folders.holds(&path) || self.message.is_some() {
                    self.ui.say(format!("Saving to {}", disk::shown(&path)));
                }
                self.remember();
            }
            // With no file at all, the banner for trouble says it.
            Notice::NotMoved(path, cause)
                if self.document.store.path().is_some() || self.document.is_scratch =>
            {
                self.report(&anyhow!("cannot write {}: {cause}", path.display()));
            }
            Notice::NotMoved(..) => {}
        }
    }
}

/// The path with `.inkfield` added, if it is to be written and has no extension that would do.
fn completed(choice: Choice, path: &Path) -> PathBuf {
    match (choice, Output::named_by(path)) {
        (Choice::Open, _) | (Choice::Copy, Some(_)) | (_, Some(Output::Inkfield)) => path.into(),
        _ => path.with_added_extension(EXTENSION),
    }
}
