//! The style of what is being typed, or else of the selection, or else of the tool.

use super::{Editor, Tool};
use crate::board::{Change, Item, Restyle};

/// The style panel shows what applies to the frontmost of a large selection.
const MOST_CONSULTED: usize = 64;

impl Editor {
    /// Ink's width is in screen pixels, as the pen's is. A figure's is in board units.
    pub fn shown_styles(&self) -> Vec<Restyle> {
        if let Some(figure) = self.typed_item().and_then(|item| item.figure()) {
            return figure
                .words()
                .into_iter()
                .flat_map(|(words, _)| words.styles())
                .chain(figure.styles().into_iter().filter(|style| matches!(style, Restyle::Tint(_))))
                .collect();
        }
        let as_shown = |item: &Item| {
            let unit = self.width_unit(item);
            item.styles().into_iter().map(move |style| style.with_width_times(1.0 / unit))
        };
        match (self.selected(), self.kit.figure(self.kit.tool)) {
            ([], _) if self.kit.tool == Tool::Frame => Vec::new(),
            ([], Some(figure)) => figure.all_styles(figure.styles().len() < 2),
            ([], None) => self.kit.pen().into_iter().flat_map(|pen| pen.styles()).collect(),
            (selected, _) => {
                Restyle::distinct(selected.iter().rev().take(MOST_CONSULTED).flat_map(|item| as_shown(item)))
            }
        }
    }

    pub(super) fn restyle(&mut self, to: Restyle, last: bool) {
        if self.space.typing.is_some() {
            self.kit.choose(to);
            return self.space.restyle_typing(to);
        }
        if self.is_busy() {
            self.interrupt();
        }
        match self.kit.pen() {
            Some(pen) if self.selected().is_empty() => return self.kit.take_up(pen.restyled(to)),
            _ if self
                .selected()
                .iter()
                .all(|item| item.figure().is_some_and(|figure| figure.asset().is_none())) =>
            {
                self.kit.choose(to)
            }
            _ => {}
        }
        if !self.view_only {
            let change = Change::altering(self.selected(), |item| {
                item.restyled(to.with_width_times(self.width_unit(item)))
            });
            self.space.board.stage(change);
        }
        if last {
            self.space.board.commit();
        }
        self.space.refresh_selection();
    }

    fn width_unit(&self, item: &Item) -> f64 {
        if item.ink().is_some() { self.space.pixel() } else { 1.0 }
    }
}
