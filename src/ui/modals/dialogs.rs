//! Small dialogs that ask one thing.

use super::{NAME, dialog};
use crate::editor::{LayerEdit, Order};
use crate::model::{Color, StyleProperty};
use crate::text::Fonts;
use crate::ui::Action;
use crate::ui::field::Field;
use crate::ui::respond::Own;
use crate::ui::theme::{ROOMY, TARGET};
use crate::ui::widget::{Face, Label, Panel, Widget};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Asking {
    LayerName,
    Color,
    PageNumber,
}

impl Asking {
    /// What to do with the answer, if it is one.
    pub fn orders(self, answer: &str) -> Option<Vec<Order>> {
        let answer = Some(answer.trim().to_owned()).filter(|answer| !answer.is_empty())?;
        Some(match self {
            Self::LayerName => vec![Order::Layers(LayerEdit::Rename(answer))],
            Self::PageNumber => vec![Order::GoToPage(answer.parse::<usize>().ok()?.saturating_sub(1))],
            Self::Color => {
                let color = Color::try_from(answer).ok()?.opaque();
                vec![
                    Order::StyleProperty { to: StyleProperty::Color(color), last: true },
                    Order::RememberColor(color),
                ]
            }
        })
    }
}

pub fn prompt(fonts: &Fonts, asking: Asking, field: &Field) -> Panel {
    let (title, hint) = match asking {
        Asking::LayerName => ("Rename layer", "A name"),
        Asking::PageNumber => ("Go to page", "Its number"),
        Asking::Color => ("Type a colour", "#1971c2, or teal"),
    };
    let mut column = dialog(fonts, title, 340.0);
    column.line(Widget::new(Face::Field { field: field.clone(), hint }), TARGET);
    column.space(ROOMY);
    let done = Widget::button("Done", true).does(Own::Submit).enabled(asking.orders(field.text()).is_some());
    column.buttons(vec![Widget::button("Cancel", false).does(Own::Close), done]);
    column.finish(NAME)
}

pub fn confirm(fonts: &Fonts, title: &str, text: &str, buttons: &[(&'static str, Action)]) -> Panel {
    let mut column = dialog(fonts, title, 440.0);
    column.paragraph(Label::new(text).wrapped());
    column.space(ROOMY);
    let answers =
        buttons.iter().map(|(text, action)| Widget::button(*text, !action.is_risky()).does(action.clone()));
    column.buttons([Widget::button("Cancel", false).does(Own::Close)].into_iter().chain(answers).collect());
    column.finish(NAME)
}
