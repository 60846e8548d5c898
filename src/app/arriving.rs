//! Taking up a board once it has loaded.

use std::sync::Arc;
use std::time::Duration;

use glam::{DAffine2, DVec2};

use super::App;
use super::document::Document;
use super::opening::{Asker, Loaded, News, Opening};
use super::recording::Cue;
use crate::disk;
use crate::editor::Order;
use crate::geometry::View;
use crate::model::{Change, Item};

impl App {
    /// Waits up to `patience` for each piece of news of the board that is loading.
    pub fn wait_for_board(&mut self, patience: Duration) {
        // Another board cannot be taken up in the middle of a stroke without cutting it short.
        while !self.editor.is_busy()
            && let Some(news) = self.opening.as_ref().and_then(|opening| opening.news(patience))
            && let Some(mut opening) = self.opening.take()
        {
            match news {
                News::Preview(preview) => {
                    opening.previewed =
                        opening.asker != Asker::Window && self.editor.space.board.is_untouched();
                    if opening.previewed {
                        self.jump_to(preview.view);
                        self.stage.load_overview(preview.overview);
                    }
                    self.opening = Some(opening);
                }
                News::Done(Ok(loaded)) => self.take_up(*loaded, &opening),
                News::Done(Err(error)) => self.do_without(Some(error), opening.asker),
            }
        }
        self.keep_up();
    }

    pub(super) fn jump_to(&mut self, view: View) {
        self.cue(self.now, Cue::Order(Order::Jump(view)));
    }

    pub(super) fn fit(&mut self) {
        let fitting = self.editor.opening_view();
        self.jump_to(fitting.unwrap_or_default());
        let view = self.editor.space.camera.view();
        (self.fitted, self.document.known_view) = (fitting.and(Some(view)), Some(view));
    }

    fn take_up(&mut self, Loaded { board, view, access, warnings }: Loaded, opening: &Opening) {
        let document = match access {
            Some(access) => Document::opened(&opening.path, access, &self.waker),
            None => Document::homeless(disk::stem_of(&opening.path), &self.waker),
        };
        let (waiting_view, mut drawn_meanwhile) = (self.editor.space.camera.view(), Vec::new());
        if opening.asker == Asker::Window {
            self.leave_for(board, document);
        } else {
            drawn_meanwhile.extend(self.editor.space.board.scene().items().into_iter().cloned());
            self.switch(board, document).unwrap_or_else(|error| self.report(&error));
            if opening.previewed {
                self.stage.invalidate();
            } else {
                self.stage.clear();
            }
        }
        match view {
            Some(view) if !opening.previewed => self.jump_to(view),
            Some(_) => {}
            None => self.fit(),
        }
        self.document.known_view = view.or(self.document.known_view);
        self.carry_over(&drawn_meanwhile, waiting_view);
        self.remember(self.document.path().map(Into::into));
        self.warn(&warnings.iter().map(|warning| format!("The import {warning}")).collect::<Vec<_>>());
    }

    pub(super) fn cancel_opening(&mut self) {
        if let Some(opening) = self.opening.take() {
            opening.progress.cancel();
            self.do_without(None, if opening.asker == Asker::Window { Asker::Window } else { Asker::Habit });
        }
    }

    fn do_without(&mut self, error: Option<anyhow::Error>, asker: Asker) {
        if asker != Asker::Window {
            self.stage.clear();
            // Whatever was drawn while waiting becomes a board of its own.
            if asker == Asker::Habit || !self.editor.space.board.is_untouched() {
                self.document = Document::untitled(&self.waker);
            }
        }
        match error {
            Some(error) if asker == Asker::CommandLine => self.outcome = Some(Err(error)),
            Some(error) => self.report(&error),
            None => {}
        }
    }

    /// Puts ink that was drawn while the board loaded onto it, where it was on the screen.
    fn carry_over(&mut self, items: &[Arc<Item>], drawn_in: View) {
        let space = &mut self.editor.space;
        let (view, layer) = (space.camera.view(), space.active_layer().id);
        let rescale = DAffine2::from_scale(DVec2::splat(drawn_in.zoom / view.zoom));
        let onto_board =
            DAffine2::from_translation(view.origin) * rescale * DAffine2::from_translation(-drawn_in.origin);
        for item in items {
            let order = space.board.next_order();
            space.board.apply(Change::adding([Item { layer, order, ..item.transformed(onto_board) }]));
        }
        if self.editor.view_only && !items.is_empty() {
            self.warn(&["What you drew while the board loaded is kept only if you edit a copy.".into()]);
        }
    }
}
