//! Which menu or dialog is open, with its state.

use std::path::{Path, PathBuf};

use glam::{DVec2, dvec2};

use super::dialogs::{self, Prompt};
use super::export::ExportForm;
use super::file_browser::FileBrowser;
use super::find::FindBar;
use super::insert_pages::InsertDialog;
use super::library::{self, LibraryDialog, NamePrompt};
use super::link::LinkDialog;
use super::password::PasswordPrompt;
use super::picker::Picker;
use super::{export, help, menus, paper, recordings, settings, shapes, sharing, slides};
use crate::commands::{self, Command, FilePurpose};
use crate::document::InsertedPdf;
use crate::editor::{EditorAction, EditorState};
use crate::geometry::Rect;
use crate::text::Fonts;
use crate::ui::action::{LibraryFile, Menu, UiAction};
use crate::ui::field::TextField;
use crate::ui::panel::Panel;
use crate::ui::theme::{SPACE_L, SPACE_M, TARGET_SIZE};
use crate::ui::{Action, ExportChoices, LessonAction, ShapeAction, SharingAction, ViewModel};

#[derive(Clone, Debug, PartialEq)]
pub enum Modal {
    /// A menu, and the position of its top left.
    Menu(Menu, DVec2),
    Palette(TextField),
    Picker(Picker, TextField),
    Link(LinkDialog),
    /// The shape library, and what it is searched for.
    Shapes(TextField),
    Library(LibraryDialog),
    /// The menu of one of the library's files, and the position of its top left.
    FileMenu(LibraryFile, DVec2),
    /// The choice of a folder to move this board or folder to.
    FolderChoice(PathBuf),
    Name(NamePrompt),
    Paper,
    Help,
    Settings,
    Language,
    SlideOrder,
    Recordings,
    Microphone,
    Sharing,
    Export(ExportForm),
    InsertPages(InsertDialog),
    Password(PasswordPrompt),
    Find(FindBar),
    FileBrowser(FileBrowser),
    Prompt(Prompt, TextField),
    /// A question. Enter presses the first button that destroys nothing, if there is one.
    Confirm {
        title: String,
        text: String,
        /// Each button's message id, and its action.
        buttons: Vec<(&'static str, Action)>,
    },
}

impl Modal {
    /// Makes the file dialog for a system that has none. `start` is a folder to open or a file to suggest.
    pub fn file_browser(purpose: FilePurpose, start: &Path) -> Self {
        Self::FileBrowser(FileBrowser::new(purpose, start))
    }

    /// `page` is the number that the field for a choice of pages starts with.
    pub fn export(choices: ExportChoices, page: usize) -> Self {
        Self::Export(ExportForm { choices, field: TextField::with_text(page.to_string()) })
    }

    pub fn insert_pdf(state: &EditorState, pdf: InsertedPdf) -> Self {
        Self::InsertPages(InsertDialog::new(state, Some(pdf)))
    }

    pub fn password(purpose: FilePurpose, path: PathBuf, was_wrong: bool) -> Self {
        Self::Password(PasswordPrompt { field: TextField::default(), purpose, path, was_wrong })
    }

    pub(in crate::ui) fn has_field(&self) -> bool {
        match self {
            Self::Export(form) => form.has_field(),
            Self::InsertPages(dialog) => dialog.has_field(),
            _ => matches!(
                self,
                Self::Password(_)
                    | Self::Shapes(_)
                    | Self::Palette(_)
                    | Self::Picker(..)
                    | Self::Link(_)
                    | Self::Prompt(..)
                    | Self::FileBrowser(_)
                    | Self::Find(_)
                    | Self::Library(_)
                    | Self::Name(_)
            ),
        }
    }

    pub(in crate::ui) fn field_mut(&mut self) -> Option<&mut TextField> {
        match self {
            Self::Shapes(field) | Self::Palette(field) | Self::Picker(_, field) | Self::Prompt(_, field) => {
                Some(field)
            }
            Self::Link(dialog) => Some(&mut dialog.field),
            Self::FileBrowser(browser) => Some(&mut browser.field),
            Self::Find(bar) => Some(&mut bar.field),
            Self::Library(dialog) => Some(&mut dialog.field),
            Self::Name(prompt) => Some(&mut prompt.field),
            Self::Password(prompt) => Some(&mut prompt.field),
            Self::Export(form) => form.has_field().then_some(&mut form.field),
            Self::InsertPages(dialog) => dialog.has_field().then_some(&mut dialog.field),
            _ => None,
        }
    }

    /// Returns whether the first row has the focus at first, so that Enter takes it.
    pub(in crate::ui) fn starts_focused(&self) -> bool {
        matches!(self, Self::Palette(_) | Self::Picker(..) | Self::Link(_) | Self::Shapes(_))
    }

    /// Returns whether it stays open once the program has been asked for `action`.
    pub(in crate::ui) fn stays_open_after(&self, action: &Action) -> bool {
        match action {
            Action::Command(command) => {
                *command == commands::PASTE && self.has_field() && !matches!(self, Self::Palette(_))
            }
            Action::Editor(action) => matches!(
                action,
                EditorAction::Set(_)
                    | EditorAction::SetPattern(_)
                    | EditorAction::SetBackground(_)
                    | EditorAction::ShowPhrase { .. }
                    | EditorAction::ClearMatches
                    | EditorAction::ShowInk(_)
                    | EditorAction::SwapSlides(_)
            ),
            Action::Lesson(LessonAction::Play(..)) => matches!(self, Self::Find(_)),
            Action::Shapes(ShapeAction::Delete(_))
            | Action::InstallHandwriting
            | Action::Lesson(LessonAction::ChooseMicrophone(_))
            | Action::Sharing(
                SharingAction::Copy(_) | SharingAction::ShowCode(_) | SharingAction::Control(_),
            ) => true,
            _ => false,
        }
    }

    pub(in crate::ui) fn opening_command(&self) -> Option<&'static Command> {
        Some(match self {
            Self::Menu(Menu::Context | Menu::Arrange, _) => commands::CONTEXT_MENU,
            Self::Menu(Menu::Pages | Menu::ThisPage, _) => commands::PAGES,
            Self::Menu(..) => commands::MENU,
            Self::Palette(_) => commands::PALETTE,
            Self::Library(_) => commands::LIBRARY,
            Self::FileMenu(..) => commands::CONTEXT_MENU,
            Self::Paper => commands::PAPER,
            Self::Shapes(_) => commands::SHAPE_LIBRARY,
            Self::Link(_) => commands::LINK,
            Self::Help => commands::HELP,
            Self::Settings | Self::Language => commands::SETTINGS,
            Self::SlideOrder => commands::SLIDES,
            Self::Recordings => commands::RECORDINGS,
            Self::Microphone => commands::MICROPHONE,
            Self::Sharing => commands::SHARE,
            Self::Find(_) => commands::FIND,
            Self::Prompt(Prompt::PageNumber, _) => commands::GO_TO_PAGE,
            Self::Export(_)
            | Self::InsertPages(_)
            | Self::Password(_)
            | Self::Picker(..)
            | Self::FileBrowser(_)
            | Self::Prompt(..)
            | Self::Confirm { .. }
            | Self::FolderChoice(_)
            | Self::Name(_) => return None,
        })
    }

    /// Handles an action of one of its own widgets, and returns the actions that follow from it.
    pub(in crate::ui) fn perform(&mut self, action: UiAction) -> Vec<Action> {
        let result = match (action, self) {
            (UiAction::Submit, Self::Prompt(prompt, field)) => return prompt.actions(field.text()),
            (UiAction::Submit, Self::FileBrowser(browser)) => browser.submit(),
            (UiAction::Submit, Self::Name(prompt)) => prompt.submit(),
            (action, Self::Library(dialog)) => {
                dialog.perform(action);
                None
            }
            (UiAction::Submit, Self::Export(form)) => form.request().map(Action::Export),
            (UiAction::Submit, Self::InsertPages(dialog)) => dialog.submit(),
            (UiAction::Submit, Self::Password(prompt)) => Some(prompt.submit()),
            (UiAction::SetInsertion(choice), Self::InsertPages(dialog)) => {
                dialog.choice = choice;
                None
            }
            (UiAction::Submit, Self::Confirm { buttons, .. }) => {
                buttons.iter().map(|(_, action)| action).find(|action| !action.is_destructive()).cloned()
            }
            (UiAction::NextMatch, Self::Find(bar)) => bar.advance(1),
            (UiAction::PreviousMatch, Self::Find(bar)) => bar.advance(-1),
            (UiAction::Browse(folder), Self::FileBrowser(browser)) => {
                browser.browse(&folder);
                None
            }
            (UiAction::SetExport(choices), Self::Export(form)) => {
                form.choices = choices;
                None
            }
            _ => None,
        };
        Vec::from_iter(result)
    }

    /// Only a list that is too long to lay out whole needs `scroll`, and the widget that has the `focus`.
    pub(in crate::ui) fn lay_out(
        &self,
        fonts: &Fonts,
        model: &ViewModel,
        window: Rect,
        scroll: f64,
        focus: Option<&str>,
    ) -> Panel {
        let area = window.inflated(-SPACE_M);
        // Lists hang from a fixed line, so that their tops stay still as they grow and shrink.
        let top = area.min.y + (area.size().y * 0.14).round();
        let list_area =
            Rect { min: area.min.with_y(top), max: area.max.with_y((top + 480.0).min(area.max.y)) };
        match self {
            Self::Menu(menu, at) => menus::menu(fonts, model, *menu).near(*at, area),
            Self::Palette(field) => menus::palette(fonts, model, field).within(list_area, [0.5, 0.0]),
            Self::Picker(picker, field) => {
                picker.lay_out(fonts, model.state(), field).within(list_area, [0.5, 0.0])
            }
            Self::Shapes(field) => {
                let between_bars =
                    Rect::centred(area.centre(), area.size() - DVec2::Y * 2.0 * (TARGET_SIZE + SPACE_L));
                shapes::panel(fonts, model, field).within(between_bars, [1.0, 0.0])
            }
            Self::Link(dialog) => dialog.lay_out(fonts, model).within(list_area, [0.5, 0.0]),
            Self::Library(dialog) => {
                dialog.lay_out(fonts, model, area.size(), scroll, focus).within(area, [0.5, 0.5])
            }
            Self::FileMenu(file, at) => library::file_menu(fonts, model, file).near(*at, area),
            Self::FolderChoice(path) => {
                library::folder_choice(fonts, model, path).within(list_area, [0.5, 0.0])
            }
            Self::Name(prompt) => prompt.lay_out(fonts).within(area, [0.5, 0.4]),
            Self::Paper => paper::dialog(fonts, model.state()).within(area, [0.5, 0.4]),
            Self::FileBrowser(browser) => browser.lay_out(fonts).within(list_area, [0.5, 0.0]),
            Self::SlideOrder => slides::dialog(fonts, model).within(list_area, [0.5, 0.0]),
            Self::Recordings => recordings::dialog(fonts, model).within(list_area, [0.5, 0.0]),
            Self::Microphone => recordings::microphone_dialog(fonts, model).within(list_area, [0.5, 0.0]),
            Self::Sharing => sharing::dialog(fonts, model).within(
                Rect { min: area.min.with_y(top.min(area.max.y - 560.0).max(area.min.y)), ..area },
                [0.5, 0.0],
            ),
            Self::InsertPages(dialog) => dialog.lay_out(fonts, model.state()).within(area, [0.5, 0.4]),
            Self::Password(prompt) => prompt.lay_out(fonts).within(area, [0.5, 0.4]),
            Self::Export(form) => export::dialog(fonts, model, form, area.size().y)
                .near(area.centre() - export::MAX_SIZE / 2.0, area),
            Self::Find(bar) => {
                let rows = if model.tabs.len() > 1 { 2.0 } else { 1.0 };
                let below_toolbar =
                    Rect { min: area.min + dvec2(0.0, rows * (TARGET_SIZE + SPACE_L)), ..area };
                bar.lay_out(fonts, model).within(below_toolbar, [1.0, 0.0])
            }
            Self::Help => help::dialog(fonts, model, area.size().x).within(area, [0.5, 0.5]),
            Self::Settings => settings::dialog(fonts, model.state().settings).within(area, [0.5, 0.5]),
            Self::Language => settings::languages(fonts, model.state().settings).within(area, [0.5, 0.5]),
            Self::Prompt(prompt, field) => prompt.lay_out(fonts, field).within(area, [0.5, 0.4]),
            Self::Confirm { title, text, buttons } => {
                dialogs::confirm(fonts, title, text, buttons).within(area, [0.5, 0.4])
            }
        }
    }
}
