//! Asks for the name of a board, a folder, a template or a shape.

use crate::disk;
use crate::i18n::tr;
use crate::library::{FileOperation, OperationError, check_name, entry_name, split_entry_name};
use crate::text::Fonts;
use crate::ui::action::{NamePurpose, UiAction};
use crate::ui::field::TextField;
use crate::ui::modals::dialogs::titled;
use crate::ui::panel::{MODAL, Panel};
use crate::ui::theme::TARGET_SIZE;
use crate::ui::widget::{Label, Tone, Widget};
use crate::ui::{Action, LibraryAction, ShapeAction};

#[derive(Clone, Debug, PartialEq)]
pub struct NamePrompt {
    purpose: NamePurpose,
    pub field: TextField,
    /// The name that was last refused, and why.
    refusal: Option<(String, String)>,
}

impl NamePrompt {
    /// `suggestion` is the name that a new template or shape starts with.
    pub fn new(purpose: NamePurpose, suggestion: &str) -> Self {
        let name = match &purpose {
            NamePurpose::Rename(path) => entry_name(path),
            NamePurpose::NewFolder(_) => String::new(),
            NamePurpose::NewTemplate | NamePurpose::NewShape => suggestion.into(),
        };
        Self { purpose, field: TextField::with_text(name), refusal: None }
    }

    /// Returns what to do with the name, unless it cannot be used.
    pub fn submit(&mut self) -> Option<Action> {
        let result = self.action();
        self.refusal = result.as_ref().err().map(|cause| (self.field.text().into(), cause.to_string()));
        result.ok()
    }

    pub fn lay_out(&self, fonts: &Fonts) -> Panel {
        let title = match &self.purpose {
            NamePurpose::Rename(path) => tr!("library-rename-title", name = entry_name(path)),
            NamePurpose::NewFolder(_) => tr!("library-new-folder"),
            NamePurpose::NewTemplate => tr!("library-template-title"),
            NamePurpose::NewShape => tr!("shapes-name-title"),
        };
        let mut column = titled(fonts, &title, 380.0);
        column.line(Widget::text_field("prompt-name", &self.field), TARGET_SIZE);
        let refusal = self.refusal.as_ref().filter(|(name, _)| name == self.field.text());
        let message = refusal.map(|(_, cause)| tr!("prompt-name-refused", cause = cause)).unwrap_or_default();
        column.line(Label { tone: Tone::Error, ..Label::caption(message) }, TARGET_SIZE);
        let done = Widget::button("button-done", UiAction::Submit).primary();
        column.buttons(vec![Widget::button("button-cancel", UiAction::Close), done]);
        column.finish(MODAL)
    }

    fn action(&self) -> Result<Action, OperationError> {
        let name = self.field.text().trim();
        check_name(name)?;
        match &self.purpose {
            NamePurpose::NewTemplate => Ok(LibraryAction::SaveTemplate(name.into()).into()),
            NamePurpose::NewShape => Ok(Action::Shapes(ShapeAction::Save(name.into()))),
            NamePurpose::NewFolder(parent) if parent.join(name).exists() => Err(OperationError::NameTaken),
            NamePurpose::NewFolder(parent) => Ok(FileOperation::CreateFolder(parent.join(name)).into()),
            NamePurpose::Rename(from) => {
                let extension = split_entry_name(from).1;
                let to = from
                    .with_file_name(format!("{}{extension}", name.strip_suffix(&extension).unwrap_or(name)));
                if to == *from {
                    Ok(UiAction::Close.into())
                } else if disk::is_name_too_long(&to) {
                    Err(OperationError::NameTooLong)
                } else if to.exists() && !disk::same_file(from, &to) {
                    Err(OperationError::NameTaken)
                } else {
                    Ok(FileOperation::Move { from: from.clone(), to }.into())
                }
            }
        }
    }
}
