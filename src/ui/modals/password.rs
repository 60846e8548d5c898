//! The dialog that asks for a PDF's password.

use std::path::PathBuf;

use super::dialogs::titled;
use crate::commands::FilePurpose;
use crate::disk;
use crate::document::Password;
use crate::i18n::tr;
use crate::text::Fonts;
use crate::ui::Action;
use crate::ui::action::UiAction;
use crate::ui::field::TextField;
use crate::ui::panel::{MODAL, Panel};
use crate::ui::theme::{SPACE_L, SPACE_S, TARGET_SIZE};
use crate::ui::widget::{Label, Tone, Widget};

#[derive(Clone, Debug, PartialEq)]
pub struct PasswordPrompt {
    pub field: TextField,
    pub purpose: FilePurpose,
    pub path: PathBuf,
    /// A password has been tried already.
    pub was_wrong: bool,
}

impl PasswordPrompt {
    pub(super) fn submit(&self) -> Action {
        Action::Unlock(self.purpose, self.path.clone(), Password::new(self.field.text()))
    }

    pub(super) fn lay_out(&self, fonts: &Fonts) -> Panel {
        let mut column = titled(fonts, &tr!("password-title"), 400.0);
        column.paragraph(Label::new(tr!("password-text", name = disk::stem_of(&self.path))).wrapped());
        column.space(SPACE_S);
        column.line(Widget::text_field("password-field", &self.field.masked()), TARGET_SIZE);
        column.space(SPACE_S);
        if self.was_wrong {
            column.paragraph(Label { tone: Tone::Error, ..Label::new(tr!("password-wrong")) });
            column.space(SPACE_S);
        }
        column.paragraph(Label::caption(tr!("password-note")).wrapped());
        column.space(SPACE_L);
        column.buttons(vec![
            Widget::button("button-cancel", UiAction::Close),
            Widget::button("button-open", UiAction::Submit).primary(),
        ]);
        column.finish(MODAL)
    }
}
