//! The find bar.

use lucide_icons::Icon;

use crate::editor::EditorAction;
use crate::i18n::tr;
use crate::model::{Id, Scene};
use crate::search;
use crate::text::Fonts;
use crate::ui::Action;
use crate::ui::action::UiAction;
use crate::ui::field::TextField;
use crate::ui::layout::Layout;
use crate::ui::panel::{MODAL, Panel};
use crate::ui::theme::TARGET_SIZE;
use crate::ui::widget::{Label, Widget};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FindBar {
    pub field: TextField,
    /// The text that `matches` were found for.
    query: String,
    matches: Vec<Id>,
    current: usize,
}

impl FindBar {
    /// Searches again if the text has changed, and goes to the first match.
    pub fn search(&mut self, scene: &Scene) -> Option<Action> {
        if self.query == self.field.text() {
            return None;
        }
        self.query = self.field.text().into();
        self.matches = search::find(scene, &self.query);
        self.current = 0;
        self.advance(0)
    }

    /// Goes forward or back by `count` matches, wrapping round at the ends.
    pub fn advance(&mut self, count: isize) -> Option<Action> {
        self.current =
            (self.current as isize + count).checked_rem_euclid(self.matches.len() as isize)? as usize;
        Some(EditorAction::Reveal(self.matches[self.current]).into())
    }

    pub(super) fn lay_out(&self, fonts: &Fonts) -> Panel {
        let mut bar = Layout::bar(fonts);
        bar.put(Widget::text_field("find-query", &self.field), 220.0, TARGET_SIZE);
        let status = match self.matches.len() {
            0 if self.query.trim().is_empty() => String::new(),
            0 => tr!("find-no-match"),
            count => tr!("find-position", number = self.current + 1, count = count),
        };
        bar.put(Label::muted(status).aligned(0.5), 88.0, TARGET_SIZE);
        let has_matches = !self.matches.is_empty();
        bar.square(
            Widget::icon("find-previous", Icon::ChevronUp, UiAction::PreviousMatch).enabled(has_matches),
        );
        bar.square(Widget::icon("find-next", Icon::ChevronDown, UiAction::NextMatch).enabled(has_matches));
        bar.square(Widget::icon("button-close", Icon::X, UiAction::Close));
        bar.finish(MODAL)
    }
}
