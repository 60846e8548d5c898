//! The dialog that inserts a blank page of any paper, or pages of a PDF.

use glam::{DVec2, dvec2};

use super::dialogs::titled;
use crate::document::InsertedPdf;
use crate::editor::actions::{page_edits, pages};
use crate::editor::{EditorAction, EditorState};
use crate::formats::export::PageRanges;
use crate::i18n::tr;
use crate::model::{Page, Ruling};
use crate::text::Fonts;
use crate::ui::Action;
use crate::ui::action::{Insertion, UiAction};
use crate::ui::field::TextField;
use crate::ui::layout::Layout;
use crate::ui::panel::{MODAL, Panel};
use crate::ui::theme::{SPACE_L, SPACE_S, TARGET_SIZE};
use crate::ui::widget::{Label, Tone, Visual, Widget};

const WIDTH: f64 = 512.0;
const COLUMNS: f64 = 4.0;

/// Each size, upright, with the message that names it.
const SIZES: [(&str, DVec2); 6] = [
    ("size-a4", Page::A4),
    ("size-letter", Page::LETTER),
    ("size-wide", dvec2(Page::WIDE.y, Page::WIDE.x)),
    ("size-a3", dvec2(1122.5, 1587.4)),
    ("size-a5", dvec2(559.4, 793.7)),
    ("size-legal", dvec2(816.0, 1344.0)),
];
const RULINGS: [(&str, Ruling); 8] = [
    ("paper-plain", Ruling::Plain),
    ("paper-ruled", Ruling::Ruled),
    ("ruling-lined", Ruling::Lined),
    ("paper-squared", Ruling::Squared),
    ("paper-dotted", Ruling::Dotted),
    ("ruling-isometric", Ruling::Isometric),
    ("ruling-isometric-dots", Ruling::IsometricDots),
    ("ruling-staves", Ruling::Staves),
];

#[derive(Clone, Debug, PartialEq)]
pub struct InsertDialog {
    pub choice: Insertion,
    /// The numbers of the PDF's pages to insert.
    pub field: TextField,
    pdf: Option<InsertedPdf>,
    /// A blank page like the one in view.
    model: Page,
}

impl InsertDialog {
    /// Without a `pdf`, it inserts a blank page.
    pub fn new(state: &EditorState, pdf: Option<InsertedPdf>) -> Self {
        let current = pages::current(state);
        let model = current.as_ref().map_or_else(Page::default, |(page, _)| page_edits::blank_like(page));
        let index = current.map_or(0, |(_, index)| index + 1);
        let field = match pdf.as_ref().map(|pdf| pdf.pages.len()) {
            Some(count @ 2..) => TextField::with_text(format!("1-{count}")),
            _ => TextField::with_text("1"),
        };
        Self { choice: Insertion { index, size: model.size, ruling: model.ruling }, field, pdf, model }
    }

    pub(super) fn has_field(&self) -> bool {
        self.pdf.is_some()
    }

    pub(super) fn submit(&self) -> Option<Action> {
        let pages = self.pages().ok()?;
        let pdf = pages.first()?.asset.clone();
        Some(EditorAction::InsertPages { index: self.choice.index, pages, pdf }.into())
    }

    pub(super) fn lay_out(&self, fonts: &Fonts, state: &EditorState) -> Panel {
        let title = self
            .pdf
            .as_ref()
            .map_or_else(|| tr!("insert-blank-title"), |pdf| tr!("insert-pdf-title", name = &pdf.name));
        let mut column = titled(fonts, &title, WIDTH);
        column.end_header();
        let pages = self.pages();
        match &self.pdf {
            Some(pdf) => {
                column.heading(&tr!("insert-range", count = pdf.pages.len()), "");
                column.line(Widget::text_field("page-ranges", &self.field), TARGET_SIZE);
            }
            None => self.paper_rows(&mut column),
        }
        self.position_row(&mut column, state);
        column.space(SPACE_L);
        let status = match &pages {
            Ok(pages) => Label::caption(tr!("insert-count", count = pages.len())),
            Err(cause) => Label { tone: Tone::Error, lines: 2, ..Label::caption(cause) },
        };
        column.put(status, WIDTH * 0.6, TARGET_SIZE);
        column.buttons(vec![
            Widget::button("button-cancel", UiAction::Close),
            Widget::button("insert-submit", UiAction::Submit).primary().enabled(pages.is_ok()),
        ]);
        column.finish(MODAL)
    }

    /// Returns the pages to insert, or what is wrong with the numbers that have been typed.
    fn pages(&self) -> Result<Vec<Page>, String> {
        let Insertion { size, ruling, .. } = self.choice;
        let Some(pdf) = &self.pdf else {
            let spacing =
                if ruling == self.model.ruling { self.model.spacing } else { ruling.default_spacing() };
            return Ok(vec![Page { size, ruling, spacing, ..self.model.clone() }]);
        };
        let ranges = self.field.text().parse::<PageRanges>().map_err(|_| tr!("page-ranges-wrong"))?;
        if ranges.highest() > pdf.pages.len() {
            return Err(tr!("insert-no-such-page", number = ranges.highest()));
        }
        Ok(pdf
            .pages
            .iter()
            .zip(1..)
            .filter(|(_, number)| ranges.contains(*number))
            .map(|(page, _)| page.clone())
            .collect())
    }

    fn paper_rows(&self, column: &mut Layout) {
        let choice = self.choice;
        let upright = dvec2(choice.size.min_element(), choice.size.max_element());
        let turned = |size: DVec2| dvec2(size.y, size.x);
        let is_landscape = choice.size != upright;
        column.heading(&tr!("insert-size"), "");
        if !SIZES.iter().any(|(_, size)| *size == self.model.size || turned(*size) == self.model.size) {
            self.button(column, "size-same", tr!("size-same"), Insertion { size: self.model.size, ..choice });
        }
        for (id, size) in SIZES {
            let lies_across = is_landscape || (turned(size) == Page::WIDE && size != upright);
            self.button(
                column,
                id,
                tr!(id),
                Insertion { size: if lies_across { turned(size) } else { size }, ..choice },
            );
        }
        column.space(SPACE_S);
        for (id, size) in [("size-portrait", upright), ("size-landscape", turned(upright))] {
            self.button(column, id, tr!(id), Insertion { size, ..choice });
        }
        column.heading(&tr!("insert-paper"), "");
        for (id, ruling) in RULINGS {
            self.button(column, id, tr!(id), Insertion { ruling, ..choice });
        }
    }

    fn position_row(&self, column: &mut Layout, state: &EditorState) {
        let Some((_, current)) = pages::current(state) else { return };
        let count = state.scene().pages().len();
        column.heading(&tr!("insert-position"), "");
        let positions = [
            ("insert-at-start", 0, current > 0),
            ("insert-before", current, true),
            ("insert-after", current + 1, true),
            ("insert-at-end", count, current + 1 < count),
        ];
        for (id, index, _) in positions.into_iter().filter(|(.., differs)| *differs) {
            self.button(column, id, tr!(id, number = current + 1), Insertion { index, ..self.choice });
        }
    }

    fn button(&self, column: &mut Layout, id: &'static str, text: String, choice: Insertion) {
        let button =
            Widget::new(Visual::Button { text, primary: false }).on_press(id, UiAction::SetInsertion(choice));
        column.put(button.selected(choice == self.choice), WIDTH / COLUMNS, TARGET_SIZE);
    }
}
