//! The title row that every dialog has, and the small dialogs that ask one thing.

use lucide_icons::Icon;

use crate::editor::actions::plots::PlotEdit;
use crate::editor::{EditorAction, LayerEdit};
use crate::expression;
use crate::i18n::tr;
use crate::model::{Color, ColorRole, Id};
use crate::text::Fonts;
use crate::ui::action::UiAction;
use crate::ui::field::TextField;
use crate::ui::layout::Layout;
use crate::ui::panel::{MODAL, Panel};
use crate::ui::theme::{SPACE_L, SPACE_S, TARGET_SIZE};
use crate::ui::widget::{Label, Widget};
use crate::ui::{Action, LessonAction, SharingAction};

/// Begins a dialog with its title and the button that closes it.
pub fn titled<'a>(fonts: &'a Fonts, title: &str, width: f64) -> Layout<'a> {
    titled_with(fonts, title, width, None)
}

/// Begins a dialog with its title, and with `button` beside the one that closes it.
pub fn titled_with<'a>(fonts: &'a Fonts, title: &str, width: f64, button: Option<Widget>) -> Layout<'a> {
    let mut column = Layout::column(fonts, width, SPACE_L);
    let buttons =
        Vec::from_iter(button.into_iter().chain([Widget::icon("button-close", Icon::X, UiAction::Close)]));
    column.put(
        Label { size: 16, bold: true, ..Label::new(title) },
        width - column.buttons_width(&buttons),
        TARGET_SIZE,
    );
    column.buttons(buttons);
    column.space(SPACE_S);
    column
}

/// What a dialog with one text field asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Prompt {
    LayerName,
    Color(ColorRole),
    PageNumber,
    /// The range of this axis of a plot.
    Range(usize),
    RecordingName(Id),
    /// The words of the caption with this index.
    Caption(usize),
    OwnName,
    Relay,
    /// The link of a board to join.
    Link,
}

impl Prompt {
    /// Returns what to do with the answer, which is nothing if it is not a valid one.
    pub(super) fn actions(self, answer: &str) -> Vec<Action> {
        let answer = answer.trim().to_owned();
        let actions = match self {
            Self::RecordingName(id) if !answer.is_empty() => {
                return vec![LessonAction::Rename(id, answer).into()];
            }
            Self::Caption(index) => return vec![LessonAction::SetCaption(index, answer).into()],
            Self::OwnName if !answer.is_empty() => return vec![SharingAction::Rename(answer).into()],
            Self::Relay if let Ok(relay) = answer.parse() => {
                return vec![SharingAction::UseRelay(Some(relay)).into()];
            }
            Self::Link if let Ok(link) = answer.parse() => return vec![SharingAction::Join(link).into()],
            Self::LayerName if !answer.is_empty() => vec![EditorAction::Layers(LayerEdit::Rename(answer))],
            Self::PageNumber if let Ok(number) = answer.parse::<usize>() => {
                vec![EditorAction::GoToPage(number.saturating_sub(1))]
            }
            Self::Color(role) if let Ok(color) = Color::try_from(answer.clone()).map(Color::opaque) => {
                vec![
                    EditorAction::RememberColor(color),
                    EditorAction::Restyle { to: role.property(color), last: true },
                ]
            }
            Self::Range(axis) if let Some(range) = expression::parse_range(&answer) => {
                vec![EditorAction::EditPlot(PlotEdit::Range(axis, range))]
            }
            _ => Vec::new(),
        };
        actions.into_iter().map(Action::Editor).collect()
    }

    pub(super) fn lay_out(self, fonts: &Fonts, field: &TextField) -> Panel {
        let (title, hint) = match self {
            Self::LayerName => (tr!("layer-rename"), "prompt-name"),
            Self::RecordingName(_) => (tr!("recordings-rename"), "prompt-name"),
            Self::Caption(_) => (tr!("transcript-correct"), "prompt-caption"),
            Self::OwnName => (tr!("sharing-rename"), "prompt-name"),
            Self::Relay => (tr!("prompt-relay-title"), "prompt-relay"),
            Self::Link => (tr!("prompt-link-title"), "prompt-link"),
            Self::PageNumber => (tr!("prompt-page-title"), "prompt-page-number"),
            Self::Color(_) => (tr!("color-type"), "prompt-color"),
            Self::Range(axis) => (tr!(["plot-x-range", "plot-y-range"][axis]), "prompt-range"),
        };
        let mut column = titled(
            fonts,
            &title,
            if matches!(self, Self::Caption(_) | Self::Relay | Self::Link) { 570.0 } else { 340.0 },
        );
        column.line(Widget::text_field(hint, field), TARGET_SIZE);
        column.space(SPACE_L);
        let done = Widget::button("button-done", UiAction::Submit)
            .primary()
            .enabled(!self.actions(field.text()).is_empty());
        column.buttons(vec![Widget::button("button-cancel", UiAction::Close), done]);
        column.finish(MODAL)
    }
}

pub fn confirm(fonts: &Fonts, title: &str, text: &str, answers: &[(&'static str, Action)]) -> Panel {
    let mut column = titled(fonts, title, 440.0);
    column.paragraph(Label::new(text).wrapped());
    column.space(SPACE_L);
    let mut buttons = vec![Widget::button("button-cancel", UiAction::Close)];
    for (id, action) in answers {
        let button = Widget::button(id, action.clone());
        buttons.push(if action.is_destructive() { button } else { button.primary() });
    }
    column.buttons(buttons);
    column.finish(MODAL)
}
