//! The find bar.

use lucide_icons::Icon;

use super::handwriting::{DOWNLOAD_WIDTH, download_button};
use crate::commands;
use crate::editor::EditorAction;
use crate::editor::actions::pages;
use crate::geometry::Rect;
use crate::i18n::tr;
use crate::recognition::handwriting::InkMatch;
use crate::recording::clock_time;
use crate::search::{self, Excerpt, Match, Phrase, Query};
use crate::text::Fonts;
use crate::ui::action::UiAction;
use crate::ui::field::TextField;
use crate::ui::layout::Layout;
use crate::ui::panel::{MODAL, Panel};
use crate::ui::theme::{SPACE_L, SPACE_S, TARGET_SIZE};
use crate::ui::widget::{Label, Widget};
use crate::ui::{Action, LessonAction, ViewModel};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FindBar {
    pub field: TextField,
    /// The text that `matches` were found for.
    query: String,
    /// Whether the board's PDFs had been read by then.
    covers_pdfs: bool,
    /// The matches in the lines of handwriting that had been read by then, and the number of those lines.
    ink: Vec<InkMatch>,
    line_count: usize,
    matches: Vec<Match>,
    current: usize,
    /// The current match is speech that has not been played. Typing alone plays nothing.
    is_unplayed: bool,
    /// The top of the page that was in view when the bar opened. The search starts there.
    start: Option<f64>,
}

impl FindBar {
    pub fn new(model: &ViewModel) -> Self {
        Self { start: pages::current(model.state()).map(|(page, _)| page.bounds.min.y), ..Self::default() }
    }

    /// Searches again if the text has changed or more has been read, and goes to the first match.
    pub fn search(&mut self, model: &ViewModel) -> Option<Action> {
        let is_same_query = self.query == self.field.text();
        let lines = model.handwriting.lines;
        if is_same_query && self.covers_pdfs == model.pdf_index.is_some() && self.line_count == lines.len() {
            return None;
        }
        let shown = self.matches.get(self.current).copied().filter(|_| is_same_query);
        self.query = self.field.text().into();
        self.covers_pdfs = model.pdf_index.is_some();
        if !is_same_query || lines.len() < self.line_count {
            self.ink.clear();
            self.line_count = 0;
        }
        self.ink.extend(search::find_in_ink(&lines[self.line_count..], &self.query));
        self.line_count = lines.len();
        self.matches = search::find(
            model.state().scene(),
            model.pdf_index,
            &self.ink,
            model.document.recordings(),
            &Phrase::new(&self.query),
        );
        if let Some(index) = self.matches.iter().position(|found| Some(*found) == shown) {
            self.current = index;
            return None;
        }
        let is_after_start = |found: &Match| self.start.is_none_or(|start| found.top >= start);
        self.current = self.matches.iter().position(is_after_start).unwrap_or(0);
        self.is_unplayed = false;
        self.advance(0).or_else(|| (!is_same_query).then(|| EditorAction::ClearMatches.into()))
    }

    /// Goes forward or back by `count` matches, wrapping round at the ends.
    pub fn advance(&mut self, count: isize) -> Option<Action> {
        let is_typed = count == 0;
        let count = if std::mem::take(&mut self.is_unplayed) { count.min(0) } else { count };
        self.current =
            (self.current as isize + count).checked_rem_euclid(self.matches.len() as isize)? as usize;
        let Match { item, occurrence, seconds, ink, .. } = self.matches[self.current];
        if let Some(word) = ink {
            return Some(EditorAction::ShowInk(word).into());
        }
        if let Some(seconds) = seconds {
            self.is_unplayed = is_typed;
            return Some(if is_typed {
                EditorAction::ClearMatches.into()
            } else {
                LessonAction::Play(item, seconds).into()
            });
        }
        Some(EditorAction::ShowPhrase { item, phrase: self.query.clone(), occurrence }.into())
    }

    pub(super) fn lay_out(&self, fonts: &Fonts, model: &ViewModel) -> Panel {
        let mut bar = Layout::bar(fonts);
        if model.is_enabled(commands::HIGHLIGHT_PDF_TEXT) {
            bar.square(
                model.icon_button(commands::HIGHLIGHT_PDF_TEXT).tooltip(commands::HIGHLIGHT_PDF_TEXT.label()),
            );
        }
        bar.put(Widget::text_field("find-query", &self.field), 220.0, TARGET_SIZE);
        let status = match self.matches.len() {
            0 if self.query.trim().is_empty() => String::new(),
            0 if !self.covers_pdfs || model.handwriting.reading.is_some() => tr!("find-reading"),
            0 => tr!("find-no-match"),
            count => tr!("find-position", number = self.current + 1, count = count),
        };
        bar.put(Label::muted(status).aligned(0.5), 104.0, TARGET_SIZE);
        let has_matches = !self.matches.is_empty();
        bar.square(
            Widget::icon("find-previous", Icon::ChevronUp, UiAction::PreviousMatch).enabled(has_matches),
        );
        bar.square(Widget::icon("find-next", Icon::ChevronDown, UiAction::NextMatch).enabled(has_matches));
        bar.square(Widget::icon("button-close", Icon::X, UiAction::Close));
        let width = bar.used_width();
        if let Some(&Match { item, occurrence, seconds: Some(seconds), .. }) = self.matches.get(self.current)
            && let Some(caption) = model
                .document
                .recording(item)
                .and_then(|recording| recording.details.captions.as_ref()?.get(occurrence))
        {
            bar.end_row();
            let row = Widget::row(
                Some(Icon::Play),
                Excerpt::of(&caption.text, &Query::new(&self.query)).text,
                clock_time(seconds),
            );
            bar.put(row.on_press("find-play", LessonAction::Play(item, seconds)), width, TARGET_SIZE);
        }
        if let Some(percent) = model.handwriting.reading.filter(|&percent| percent > 0) {
            bar.end_row();
            bar.skip(SPACE_S);
            let progress = Label::caption(format!("{} · {percent}%", tr!("task-reading-handwriting")));
            bar.put(progress, width - SPACE_S, SPACE_L + SPACE_S);
        }
        let has_ink = model.state().scene().any_in(Rect::EVERYTHING, |item| item.stroke().is_some());
        if let Some(button) = download_button(model.handwriting).filter(|_| has_ink) {
            bar.end_row();
            bar.skip(SPACE_S);
            bar.put(
                Label::caption(tr!("handwriting-not-searched")),
                width - DOWNLOAD_WIDTH - SPACE_S,
                TARGET_SIZE,
            );
            bar.put(button, DOWNLOAD_WIDTH, TARGET_SIZE);
        }
        bar.finish(MODAL)
    }
}
