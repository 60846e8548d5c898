//! Asking the user for a file, and acting on the answer.

use std::path::{Path, PathBuf};

use super::export_dialog::ExportDialog;
use super::tabs::Tabs;
use super::window::Window;
use super::{Request, presentation};
use crate::commands::FilePurpose;
use crate::disk;
use crate::document::{BoardSource, DocumentFile, ImageSource, Password, SavedCopy};
use crate::formats::export::{Export, Output};
use crate::i18n::tr;
use crate::playback::Player;
use crate::store::EXTENSION;
use crate::ui::{Action, Modal};

/// The parts of the program that choosing a file involves.
pub struct FileChooser<'a> {
    pub tabs: &'a mut Tabs,
    pub window: &'a mut Window,
    pub export_dialog: &'a mut ExportDialog,
}

impl FileChooser<'_> {
    /// Opens a file dialog, unless one is open.
    pub fn ask(self, mut purpose: FilePurpose) {
        let file = &self.tabs.active().document.file;
        if purpose == FilePurpose::Rename && needs_copy(file) {
            purpose = FilePurpose::SaveCopy;
        } else if purpose == FilePurpose::Rename && file.is_in_place() {
            return self.window.ui.toast(tr!("toast-saved-in-place"));
        }
        let folders = &self.tabs.profile.folders;
        let board_folder =
            file.path().filter(|path| !folders.is_in_default_folder(path)).map(disk::folder_of);
        let folder = board_folder.filter(|folder| folder.is_dir()).unwrap_or(&folders.documents);
        let start = match purpose {
            FilePurpose::Open
            | FilePurpose::InsertImage
            | FilePurpose::InsertPdf
            | FilePurpose::ImportShapes => folder.into(),
            FilePurpose::Export => {
                disk::unused_name(folder, file.name(), self.export_dialog.output().extension())
            }
            FilePurpose::Rename => folder.join(format!("{}.{EXTENSION}", file.name())),
            FilePurpose::SaveCopy => {
                disk::unused_name(folder, &tr!("name-copy", name = file.name()), EXTENSION)
            }
        };
        if !std::mem::replace(&mut self.window.is_in_system_dialog, true) {
            self.window.requests.push(Request::ChooseFile(purpose, start));
        }
    }

    /// Acts on the answer of the system's dialog, which has asked about replacing the name that was typed.
    pub fn chosen_in_system_dialog(self, purpose: FilePurpose, path: PathBuf) {
        let has_asked = purpose.writes() && self.with_extension(purpose, &path) == path;
        self.chosen(purpose, path, has_asked);
    }

    /// Acts on a chosen file. Unless `overwrite` is set, it asks before it replaces one.
    pub fn chosen(self, purpose: FilePurpose, path: PathBuf, overwrite: bool) {
        let path = self.with_extension(purpose, &path);
        let tab = self.tabs.active_mut();
        match purpose {
            _ if tab.document.file.saves_to(&path) => self.window.ui.toast(tr!("toast-same-board")),
            FilePurpose::InsertImage => tab.document.jobs.load_image(ImageSource::Chosen(path)),
            FilePurpose::InsertPdf => tab.document.jobs.load_pdf(path, None),
            FilePurpose::Open | FilePurpose::ImportShapes => {
                self.tabs.open(BoardSource::File(path), None, self.window)
            }
            _ if path.exists() && !overwrite => self.window.ui.open(Modal::Confirm {
                title: tr!("replace-title"),
                text: tr!("replace-text", path = disk::shown(&path)),
                buttons: vec![("button-replace", Action::Overwrite(purpose, path))],
            }),
            FilePurpose::Export => {
                let handwriting = self.tabs.profile.library.handwriting_reader().ok();
                self.export_dialog.export(self.tabs.active_mut(), path, overwrite, handwriting)
            }
            FilePurpose::Rename if Output::named_by(&path) == Some(Output::Inkfield) => {
                let file = &tab.document.file;
                let old_path = file.path().filter(|_| file.is_in_default_folder()).map(Path::to_owned);
                tab.earlier_board = Default::default();
                tab.move_to(path.clone(), overwrite);
                // If a kill comes first, this tells the next launch where to clean up.
                let tools = tab.state().tools.clone();
                self.tabs.profile.remember((!overwrite).then_some(path.clone()), &tools);
                if let Some(old_path) = old_path {
                    self.tabs.profile.follow_move(old_path, path);
                }
            }
            FilePurpose::Rename | FilePurpose::SaveCopy => {
                let earlier = presentation::history_view(tab).map(Player::scene_now);
                let revision = earlier.is_none().then(|| tab.document.revision());
                let scene = earlier.unwrap_or_else(|| tab.document.board().scene().clone());
                let export = Export { scene, view: Some(tab.state().camera.view()), ..Export::default() };
                let is_board = Output::named_by(&path) != Some(Output::Json);
                let takes_over =
                    is_board && (needs_copy(&tab.document.file) || purpose == FilePurpose::Rename);
                tab.document.jobs.save_copy(export, SavedCopy { path, revision, takes_over }, overwrite);
            }
        }
    }

    /// Reads a chosen PDF again, with its password.
    pub fn unlock(self, purpose: FilePurpose, path: PathBuf, password: Password) {
        match purpose {
            FilePurpose::InsertPdf => self.tabs.active_mut().document.jobs.load_pdf(path, Some(password)),
            _ => self.tabs.open(BoardSource::Protected(path, password), None, self.window),
        }
    }

    /// Adds an extension to a path that is to be written, unless it has one that will do.
    fn with_extension(&self, purpose: FilePurpose, path: &Path) -> PathBuf {
        match (purpose, Output::named_by(path)) {
            (FilePurpose::Open | FilePurpose::InsertImage | FilePurpose::InsertPdf, _)
            | (FilePurpose::Export, Some(_))
            | (FilePurpose::SaveCopy, Some(Output::Json))
            | (_, Some(Output::Inkfield | Output::EditableSvg)) => path.into(),
            (FilePurpose::Export, None) => path.with_added_extension(self.export_dialog.output().extension()),
            _ => path.with_added_extension(EXTENSION),
        }
    }
}

/// Returns whether a board cannot be saved in its own file, so that the user must go on working in a copy.
fn needs_copy(file: &DocumentFile) -> bool {
    file.refusal().is_some() || (file.is_in_place() && file.failure().is_some())
}
