//! A PDF whose pages are on their way into a board.

use std::path::Path;

use super::Password;
use crate::disk;
use crate::formats::{self, ReadError};
use crate::jobs::Progress;
use crate::model::Page;

#[derive(Clone, Debug, PartialEq)]
pub struct InsertedPdf {
    pub name: String,
    /// All of its pages, of which there is at least one.
    pub pages: Vec<Page>,
    pub warnings: Vec<String>,
}

impl InsertedPdf {
    pub(super) fn read(
        path: &Path,
        password: Option<&Password>,
        progress: &Progress,
    ) -> Result<Self, ReadError> {
        let import = formats::read_pdf(path, password.map(Password::as_str), progress)?;
        let pages = import.contents.items.iter().filter_map(|item| item.page().cloned()).collect();
        Ok(Self { name: disk::stem_of(path), pages, warnings: import.warnings })
    }
}
