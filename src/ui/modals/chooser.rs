//! The file dialog for systems that have none.

use std::path::{Path, PathBuf};

use lucide_icons::Icon;

use super::{NAME, dialog};
use crate::disk;
use crate::formats;
use crate::store;
use crate::text::Fonts;
use crate::ui::field::Field;
use crate::ui::respond::Own;
use crate::ui::theme::{SNUG, TARGET};
use crate::ui::widget::{Face, Label, Panel, Tone, Widget};
use crate::ui::{Action, Choice};

/// A longer list is no use to look through, and its names can still be typed.
const MAX_LISTED: usize = 500;

#[derive(Clone, Debug, PartialEq)]
pub struct Chooser {
    choice: Choice,
    folder: PathBuf,
    pub field: Field,
    /// Folders first. `true` marks a file.
    entries: Vec<(bool, PathBuf)>,
    problem: Option<String>,
}

impl Chooser {
    pub fn new(choice: Choice, start: &Path) -> Self {
        let (folder, name) = if start.is_dir() {
            (start, String::new())
        } else {
            (disk::folder_of(start), disk::stem_of(start))
        };
        let mut chooser = Self {
            choice,
            folder: folder.into(),
            field: Field::suggesting(name),
            entries: Vec::new(),
            problem: None,
        };
        chooser.browse(folder);
        chooser
    }

    pub fn browse(&mut self, folder: &Path) {
        let listing = match folder.canonicalize().and_then(|folder| Ok((folder.read_dir()?, folder))) {
            Ok((listing, folder)) => {
                (self.folder, self.problem) = (folder, None);
                listing
            }
            Err(error) => return self.problem = Some(format!("{}: {error}", disk::shown(folder))),
        };
        let listed = match self.choice {
            Choice::Name | Choice::Copy => &[store::EXTENSION],
            choice => choice.readable(),
        };
        let is_listed = |path: &Path| listed.iter().any(|extension| formats::has_extension(path, extension));
        let shown = listing.flatten().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        self.entries = shown
            .map(|entry| (!entry.path().is_dir(), entry.path()))
            .filter(|(is_file, path)| !is_file || is_listed(path))
            .collect();
        self.entries.sort_by_cached_key(|(is_file, path)| (*is_file, path.to_string_lossy().to_lowercase()));
        self.entries.truncate(MAX_LISTED);
    }

    /// Acts on what has been typed: a folder is entered, and a file is the answer.
    pub fn submit(&mut self) -> Option<Action> {
        let typed = Path::new(self.field.text().trim());
        let from_home = typed.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        let path = from_home.unwrap_or_else(|| self.folder.join(typed));
        if path.is_dir() {
            self.field = Field::default();
            self.browse(&path);
            return None;
        }
        let completed = [path.clone(), path.with_added_extension(store::EXTENSION)]
            .into_iter()
            .find(|path| path.exists());
        match (self.choice, completed) {
            (choice, Some(path)) if !choice.writes() => return Some(Action::Chose(choice, path)),
            (choice, None) if !choice.writes() => {
                self.problem = Some(format!("There is no {}", disk::shown(&path)))
            }
            (choice, _) if disk::folder_of(&path).is_dir() => return Some(Action::Chose(choice, path)),
            _ => self.problem = Some(format!("There is no folder {}", disk::shown(disk::folder_of(&path)))),
        }
        None
    }

    pub(super) fn lay_out(&self, fonts: &Fonts) -> Panel {
        let mut column = dialog(fonts, self.choice.title(), 520.0);
        let verb = if self.choice.writes() { "Save" } else { "Open" };
        let field = Widget::new(Face::Field { field: self.field.clone(), hint: "A name or a path" });
        column.put(field, column.room() - column.button_width(verb) - SNUG, TARGET);
        column.buttons(vec![Widget::button(verb, true).does(Own::Submit)]);
        let place = Label::caption(format!("In {}", disk::shown(&self.folder)));
        column.line(
            self.problem
                .as_ref()
                .map_or(place, |problem| Label { tone: Tone::Trouble, ..Label::caption(problem) }),
            TARGET,
        );
        column.end_header();

        if let Some(parent) = self.folder.parent() {
            column.line(
                Widget::row(Some(Icon::CornerLeftUp), "Up", "").does(Own::Browse(parent.into())),
                TARGET,
            );
        }
        for (is_file, path) in &self.entries {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let row = Widget::row(Some(if *is_file { Icon::File } else { Icon::Folder }), name, "");
            column.line(
                if *is_file {
                    row.does(Action::Chose(self.choice, path.clone()))
                } else {
                    row.does(Own::Browse(path.clone()))
                },
                TARGET,
            );
        }
        column.finish(NAME)
    }
}
