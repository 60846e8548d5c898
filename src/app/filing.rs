//! New, open, name, copy and quit, and what the user is told of how they went.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow};

use super::document::Document;
use super::errands::Done;
use super::opening::{Asker, Opening};
use super::recording::Cue;
use super::{App, Request};
use crate::disk;
use crate::editor::{Command, Filing, Order};
use crate::formats::{
    self,
    export::{Export, Output},
};
use crate::geometry::View;
use crate::model::Board;
use crate::store::{Destination, EXTENSION, Notice};
use crate::ui::{Action, Choice, Modal};

const STILL_OPENING: &str = "A board is still opening";

impl App {
    pub(super) fn file(&mut self, filing: Filing, regardless: bool) {
        match filing {
            _ if self.opening.is_some() && filing != Filing::Quit => self.ui.say(STILL_OPENING),
            Filing::Open => self.ask_for_file(Choice::Open),
            Filing::InsertImage => self.ask_for_file(Choice::Image),
            Filing::Export => self.open_export_dialog(),
            Filing::Name if self.document.refusal.is_none() => self.ask_for_file(Choice::Name),
            Filing::Name | Filing::SaveCopy => self.ask_for_file(Choice::Copy),
            Filing::New | Filing::Quit if !self.may_leave(Command::File(filing).into(), regardless) => {}
            Filing::Quit => self.outcome = Some(Ok(())),
            Filing::New => {
                self.leave_for(Board::default(), Document::untitled(&self.waker));
                self.jump_to(View::default());
            }
        }
    }

    pub(super) fn chosen_in_system_dialog(&mut self, at: Duration, choice: Choice, path: PathBuf) {
        let action = Action::Chose(choice, path.clone());
        // The dialog asked about the name that it was given, and not about one with an extension added.
        let was_asked = choice.writes() && self.completed(choice, &path) == path;
        self.act(at, if was_asked { Action::Regardless(Box::new(action)) } else { action });
    }

    pub(super) fn chose(&mut self, choice: Choice, path: PathBuf, regardless: bool) {
        let path = self.completed(choice, &path);
        let again = Action::Chose(choice, path.clone());
        match choice {
            _ if self.document.store.path().is_some_and(|own| disk::same_file(own, &path)) => {
                self.ui.say("That is this board, and it saves itself")
            }
            Choice::Image => self.insert_image(path),
            Choice::Open if self.opening.is_some() => self.ui.say(STILL_OPENING),
            Choice::Open if !self.may_leave(again.clone(), regardless) => {}
            Choice::Open => self.opening = Some(Opening::start(path, Asker::Window, self.waker.clone())),
            _ if path.exists() && !regardless => self.ui.open(Modal::Confirm {
                title: "Replace this file?".into(),
                text: format!("{} exists already. What it holds would be lost.", disk::shown(&path)),
                buttons: vec![("Replace", Action::Regardless(Box::new(again)))],
            }),
            Choice::Export => self.export(path, regardless),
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
                    Export { scene, view: Some(view), ..Export::default() }
                        .write(output, &path, regardless, &Default::default())
                        .with_context(|| format!("cannot write {}", path.display()))?;
                    Ok(Done::Copied(path, revision))
                });
            }
        }
    }

    /// Passes work to the store, and takes in what it and the errands have to report.
    pub(super) fn keep_up(&mut self) {
        for finished in self.errands.finished().into_iter().chain(self.long_errands.finished()) {
            match finished {
                Ok(done) => self.take_errand(done),
                Err(error) => self.report(&error),
            }
        }
        for notice in self.document.keep_up(&mut self.editor, &self.folders, self.now) {
            self.take_notice(notice);
        }
    }

    pub(super) fn ask_for_file(&mut self, choice: Choice) {
        let placed = self.document.path().filter(|path| !self.folders.holds(path)).map(disk::folder_of);
        let folder = placed.filter(|folder| folder.is_dir()).unwrap_or(&self.folders.documents);
        let start = match choice {
            Choice::Open | Choice::Image => folder.into(),
            Choice::Export => {
                disk::unused_name(folder, &self.document.name, self.exports.wish.output.extension())
            }
            Choice::Name => folder.join(format!("{}.{EXTENSION}", self.document.name)),
            Choice::Copy => disk::unused_name(folder, &format!("{} copy", self.document.name), EXTENSION),
        };
        if !std::mem::replace(&mut self.pace.in_system_dialog, true) {
            self.requests.push(Request::ChooseFile(choice, start));
        }
    }

    /// The path with an extension added, if it is to be written and has none that would do.
    fn completed(&self, choice: Choice, path: &Path) -> PathBuf {
        match (choice, Output::named_by(path)) {
            (Choice::Open | Choice::Image, _)
            | (Choice::Export, Some(_))
            | (Choice::Copy, Some(Output::Json))
            | (_, Some(Output::Inkfield)) => path.into(),
            (Choice::Export, None) => path.with_added_extension(self.exports.wish.output.extension()),
            _ => path.with_added_extension(EXTENSION),
        }
    }

    fn take_errand(&mut self, done: Done) {
        match done {
            Done::Quietly => {}
            Done::Previewed(wish, picture, caption) if self.ui.wish() == Some(wish) => {
                self.exports.preview = Some((picture, caption))
            }
            Done::Scripted(script, revision) if self.editor.space.board.revision() == revision => {
                self.begin_replay(script)
            }
            Done::Previewed(..) | Done::Scripted(..) => {}
            Done::FoundScene(path) => self.chose(Choice::Open, path, false),
            Done::Examined(size, asset) => self.cue(self.now, Cue::Order(Order::Place(asset, size))),
            Done::Exported(path, outcome) => {
                self.exports.running = None;
                match outcome {
                    Some(Ok(notes)) => {
                        self.ui.say(format!("Exported {}", disk::shown(&path)));
                        self.warn(
                            &notes
                                .iter()
                                .map(|note| format!("{}: {note}", disk::shown(&path)))
                                .collect::<Vec<_>>(),
                        );
                    }
                    Some(Err(error)) => self.report(&error),
                    None => self.ui.say("The export was cancelled"),
                }
            }
            Done::Pictured(picture) => {
                self.requests.push(Request::CopyPicture(picture));
                self.ui.say("Copied as PNG");
            }
            Done::Copied(path, revision) => {
                self.expendable_revision = Some(revision);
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
            Notice::Lost(path, how) => {
                self.document.loss = Some(format!("{} was {how} while it was open.", disk::shown(&path)));
            }
            Notice::Moved(path) => {
                let place = disk::shown(&path);
                match self.document.loss.take() {
                    Some(loss) => {
                        self.warn(&[format!("{loss} Nothing is lost: the board is now saved as {place}.")])
                    }
                    None if !self.folders.holds(&path) => self.ui.say(format!("Saving to {place}")),
                    None => {}
                }
                self.remember(Some(path));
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
