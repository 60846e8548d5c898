//! Where the user's boards and settings are kept.

use std::path::{Path, PathBuf};

use crate::disk;
use crate::store::EXTENSION;

#[derive(Clone, Debug)]
pub struct Folders {
    pub config: PathBuf,
    pub data: PathBuf,
    /// Where file dialogs begin.
    pub documents: PathBuf,
}

impl Folders {
    pub fn of_user() -> Option<Self> {
        let project = directories::ProjectDirs::from("", "", "inkfield")?;
        let user = directories::UserDirs::new()?;
        let documents = user.document_dir().filter(|folder| folder.is_dir()).unwrap_or(user.home_dir());
        Some(Self {
            config: project.config_dir().into(),
            data: project.data_dir().into(),
            documents: documents.into(),
        })
    }

    pub fn settings_file(&self) -> PathBuf {
        self.config.join("settings.toml")
    }

    pub fn state_file(&self) -> PathBuf {
        self.data.join("state.json")
    }

    /// Returns where a board's newest items are kept while its own file is busy.
    pub fn pending_ink_file(&self, board: &Path) -> PathBuf {
        let key = xxhash_rust::xxh3::xxh3_128(board.as_os_str().as_encoded_bytes());
        self.data.join("pending").join(format!("{key:032x}.{EXTENSION}"))
    }

    /// Returns an unused path in the default folder, which holds the boards that the user has not placed.
    pub fn new_board_path(&self, name: &str) -> PathBuf {
        // If this fails, so will writing the board, and that is reported.
        let _ = std::fs::create_dir_all(self.default_folder());
        disk::unused_name(&self.default_folder(), name, EXTENSION)
    }

    pub fn is_in_default_folder(&self, board: &Path) -> bool {
        disk::same_file(disk::folder_of(board), &self.default_folder())
    }

    fn default_folder(&self) -> PathBuf {
        self.data.join("boards")
    }

    #[cfg(test)]
    pub fn under(root: &Path) -> Self {
        Self { config: root.join("config"), data: root.join("data"), documents: root.into() }
    }
}
