//! The file dialog for systems that have none.

use std::path::{Path, PathBuf};

use lucide_icons::Icon;

use super::dialogs::titled;
use crate::commands::FilePurpose;
use crate::i18n::tr;
use crate::text::Fonts;
use crate::ui::Action;
use crate::ui::action::UiAction;
use crate::ui::field::TextField;
use crate::ui::panel::{MODAL, Panel};
use crate::ui::theme::{SPACE_S, TARGET_SIZE};
use crate::ui::widget::{Label, Tone, Widget};
use crate::{disk, formats, store};

/// A longer list is no use to look through, and its names can still be typed.
const MAX_ENTRIES: usize = 500;

#[derive(Clone, Debug, PartialEq)]
struct Entry {
    path: PathBuf,
    is_file: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FileBrowser {
    purpose: FilePurpose,
    folder: PathBuf,
    pub field: TextField,
    /// The folder's entries, with folders first.
    entries: Vec<Entry>,
    error: Option<String>,
}

impl FileBrowser {
    pub fn new(purpose: FilePurpose, start: &Path) -> Self {
        let (folder, name) = if start.is_dir() {
            (start, String::new())
        } else {
            (disk::folder_of(start), disk::stem_of(start))
        };
        let mut browser = Self {
            purpose,
            folder: folder.into(),
            field: TextField::with_text(name),
            entries: Vec::new(),
            error: None,
        };
        browser.browse(folder);
        browser
    }

    pub fn browse(&mut self, folder: &Path) {
        let (listing, folder) =
            match folder.canonicalize().and_then(|folder| Ok((folder.read_dir()?, folder))) {
                Ok(opened) => opened,
                Err(error) => return self.error = Some(format!("{}: {error}", disk::shown(folder))),
            };
        let extensions = match self.purpose {
            FilePurpose::Rename | FilePurpose::SaveCopy => &[store::EXTENSION],
            purpose => purpose.readable(),
        };
        self.entries = listing
            .flatten()
            .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
            .map(|entry| Entry { is_file: !entry.path().is_dir(), path: entry.path() })
            .filter(|entry| {
                !entry.is_file
                    || extensions.iter().any(|extension| formats::has_extension(&entry.path, extension))
            })
            .collect();
        self.entries.sort_by_cached_key(|entry| (entry.is_file, entry.path.to_string_lossy().to_lowercase()));
        self.entries.truncate(MAX_ENTRIES);
        self.folder = folder;
        self.error = None;
    }

    /// Acts on what has been typed: a folder is entered, and a file is chosen.
    pub fn submit(&mut self) -> Option<Action> {
        let typed = Path::new(self.field.text().trim());
        let from_home = typed.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        let path = from_home.unwrap_or_else(|| self.folder.join(typed));
        if path.is_dir() {
            self.field = TextField::default();
            self.browse(&path);
            return None;
        }
        let result = if !self.purpose.writes() {
            let existing = [path.clone(), path.with_added_extension(store::EXTENSION)]
                .into_iter()
                .find(|path| path.exists());
            existing.ok_or_else(|| tr!("file-missing", path = disk::shown(&path)))
        } else if disk::folder_of(&path).is_dir() {
            Ok(path)
        } else {
            Err(tr!("file-missing-folder", path = disk::shown(disk::folder_of(&path))))
        };
        self.error = result.as_ref().err().cloned();
        Some(Action::FileChosen(self.purpose, result.ok()?))
    }

    pub(super) fn lay_out(&self, fonts: &Fonts) -> Panel {
        let mut column = titled(fonts, &self.purpose.title(), 520.0);
        let submit = if self.purpose.writes() { "button-save" } else { "button-open" };
        let field_width = column.room() - column.button_width(&tr!(submit)) - SPACE_S;
        column.put(Widget::text_field("file-name", &self.field), field_width, TARGET_SIZE);
        column.buttons(vec![Widget::button(submit, UiAction::Submit).primary()]);
        let status = match &self.error {
            Some(error) => Label { tone: Tone::Error, ..Label::caption(error) },
            None => Label::caption(tr!("file-in-folder", path = disk::shown(&self.folder))),
        };
        column.line(status, TARGET_SIZE);
        column.end_header();
        if let Some(parent) = self.folder.parent() {
            let row = Widget::row(Some(Icon::CornerLeftUp), tr!("file-up"), "");
            column.line(row.on_press("file-up", UiAction::Browse(parent.into())), TARGET_SIZE);
        }
        for Entry { path, is_file } in &self.entries {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let (icon, action) = match is_file {
                true => (Icon::File, Action::FileChosen(self.purpose, path.clone())),
                false => (Icon::Folder, UiAction::Browse(path.clone()).into()),
            };
            column.line(
                Widget::row(Some(icon), &*name, "").on_press(format!("entry-{name}"), action),
                TARGET_SIZE,
            );
        }
        column.finish(MODAL)
    }
}
