use lucide_icons::Icon;

use super::NAME;
use crate::editor::{Editor, Order};
use crate::model::Id;
use crate::text::Fonts;
use crate::ui::Action;
use crate::ui::field::Field;
use crate::ui::layout::Layout;
use crate::ui::respond::Own;
use crate::ui::theme::TARGET;
use crate::ui::widget::{Face, Label, Panel, Widget};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Finder {
    pub field: Field,
    /// What `found` was found for.
    query: String,
    found: Vec<Id>,
    current: usize,
}

impl Finder {
    /// Searches again if the text has changed, and goes to the first match.
    pub fn search(&mut self, editor: &Editor) -> Option<Action> {
        if self.query == self.field.text() {
            return None;
        }
        self.query = self.field.text().into();
        (self.found, self.current) = (editor.find(&self.query), 0);
        self.reveal()
    }

    pub fn step(&mut self, forward: bool) -> Option<Action> {
        self.current = (self.current + if forward { 1 } else { self.found.len().checked_sub(1)? })
            .checked_rem(self.found.len())?;
        self.reveal()
    }

    pub(super) fn lay_out(&self, fonts: &Fonts) -> Panel {
        let mut bar = Layout::bar(fonts);
        bar.put(Widget::new(Face::Field { field: self.field.clone(), hint: "Find text" }), 220.0, TARGET);
        let count = match self.found.len() {
            0 if self.query.trim().is_empty() => String::new(),
            0 => "No match".into(),
            count => format!("{} of {count}", self.current + 1),
        };
        bar.put(Label::muted(count).aligned(0.5), 88.0, TARGET);
        for (icon, tip, forward) in
            [(Icon::ChevronUp, "Previous match", false), (Icon::ChevronDown, "Next match", true)]
        {
            bar.square(
                Widget::icon(icon).tip(tip).does(Own::NextMatch(forward)).enabled(!self.found.is_empty()),
            );
        }
        bar.square(Widget::icon(Icon::X).does(Own::Close));
        bar.finish(NAME)
    }

    fn reveal(&self) -> Option<Action> {
        self.found.get(self.current).map(|&id| Order::Reveal(id).into())
    }
}
