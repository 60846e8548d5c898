//! The style of what is being typed, or else of the selection, or else of the tool.

use super::{Editor, Tool};
use crate::model::{Change, Item, StyleProperty};

/// The style panel shows what applies to the frontmost of a large selection.
const MAX_CONSULTED: usize = 64;

impl Editor {
    /// Ink's width is in screen pixels, as the pen's is. A figure's is in board units.
    pub fn shown_styles(&self) -> Vec<StyleProperty> {
        if let Some(figure) = self.typed_item().and_then(|item| item.figure()) {
            return figure
                .text_content()
                .into_iter()
                .flat_map(|(words, _)| words.styles())
                .chain(
                    figure.styles().into_iter().filter(|style| matches!(style, StyleProperty::NoteColor(_))),
                )
                .collect();
        }
        let as_shown = |item: &Item| {
            let unit = self.width_unit(item);
            item.styles().into_iter().map(move |style| style.scale_width(1.0 / unit))
        };
        match (self.selected(), self.kit.figure(self.kit.tool)) {
            ([], _) if self.kit.tool == Tool::Frame => Vec::new(),
            ([], Some(figure)) => {
                if figure.styles().len() < 2 {
                    StyleProperty::distinct(figure.styles().into_iter().chain(figure.text_styles()))
                } else {
                    figure.styles()
                }
            }
            ([], None) => self.kit.pen().into_iter().flat_map(|pen| pen.properties()).collect(),
            (selected, _) => StyleProperty::distinct(
                selected.iter().rev().take(MAX_CONSULTED).flat_map(|item| as_shown(item)),
            ),
        }
    }

    pub(super) fn restyle(&mut self, to: StyleProperty, last: bool) {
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
                item.restyled(to.scale_width(self.width_unit(item)))
            });
            self.space.board.stage(change);
        }
        if last {
            self.space.board.commit();
        }
        self.space.refresh_selection();
    }

    fn width_unit(&self, item: &Item) -> f64 {
        if item.stroke().is_some() { self.space.pixel() } else { 1.0 }
    }
}
