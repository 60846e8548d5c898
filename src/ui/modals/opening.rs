//! Makes the dialog that a command or a widget opens, with its fields filled in.

use super::dialogs::Prompt;
use super::find::FindBar;
use super::insert_pages::InsertDialog;
use super::library::{LibraryDialog, NamePrompt};
use super::link::LinkDialog;
use super::modal::Modal;
use super::picker::Picker;
use crate::commands::PanelKind;
use crate::model::Color;
use crate::ui::ViewModel;
use crate::ui::action::{LibrarySection, NamePurpose, UiAction};
use crate::ui::field::TextField;

/// Returns `None` for a menu or a panel.
pub fn dialog_for_command(kind: PanelKind, model: &ViewModel) -> Option<Modal> {
    let empty = TextField::default();
    Some(match kind {
        PanelKind::Palette => Modal::Palette(empty),
        PanelKind::Link => Modal::Link(LinkDialog::new(model.state())),
        PanelKind::Fonts => Modal::Picker(Picker::Fonts, empty),
        PanelKind::Languages => Modal::Picker(Picker::Languages, empty),
        PanelKind::GoToPage => Modal::Prompt(Prompt::PageNumber, empty),
        PanelKind::NewPage => Modal::InsertPages(InsertDialog::new(model.state(), None)),
        PanelKind::SlideOrder => Modal::SlideOrder,
        PanelKind::Find => Modal::Find(FindBar::new(model)),
        PanelKind::Library => Modal::Library(LibraryDialog::new(LibrarySection::All)),
        PanelKind::Search => Modal::Library(LibraryDialog::new(LibrarySection::Search)),
        PanelKind::Templates => Modal::Library(LibraryDialog::new(LibrarySection::Templates)),
        PanelKind::TemplateName => {
            Modal::Name(NamePrompt::new(NamePurpose::NewTemplate, &model.tabs[model.active_tab].name))
        }
        PanelKind::Shapes => Modal::Shapes(empty),
        PanelKind::ShapeName => {
            let label = model.state().selection.items().iter().find_map(|item| item.text().lines().next());
            Modal::Name(NamePrompt::new(NamePurpose::NewShape, &format!("{:.40}", label.unwrap_or_default())))
        }
        PanelKind::Paper => Modal::Paper,
        PanelKind::Recordings => Modal::Recordings,
        PanelKind::Microphone => Modal::Microphone,
        PanelKind::Join => Modal::Prompt(Prompt::Link, empty),
        PanelKind::Help => Modal::Help,
        PanelKind::Settings => Modal::Settings,
        PanelKind::MainMenu
        | PanelKind::PagesMenu
        | PanelKind::Sidebar
        | PanelKind::Layers
        | PanelKind::All => {
            return None;
        }
    })
}

/// Returns `None` for an action that opens no dialog.
pub fn dialog_for_widget(action: &UiAction, model: &ViewModel) -> Option<Modal> {
    let prompt = |prompt, text: &str| Modal::Prompt(prompt, TextField::with_text(text));
    Some(match action {
        UiAction::TypeColor(role) => {
            prompt(Prompt::Color(*role), &model.current_color(*role).unwrap_or(Color::BLACK).to_string())
        }
        UiAction::TypeRange(axis, text) => prompt(Prompt::Range(*axis), text),
        UiAction::RenameRecording(id, name) => prompt(Prompt::RecordingName(*id), name),
        UiAction::RenameLayer => prompt(Prompt::LayerName, &model.state().active_layer().name),
        UiAction::AskForOwnName => prompt(Prompt::OwnName, model.sharing.name),
        UiAction::AskForRelay => {
            prompt(Prompt::Relay, &model.sharing.relay.map(ToString::to_string).unwrap_or_default())
        }
        UiAction::EditCaption(index, text) => {
            Modal::Prompt(Prompt::Caption(*index), TextField::ending_with(text.clone()))
        }
        UiAction::ChooseLanguage => Modal::Language,
        _ => return None,
    })
}
