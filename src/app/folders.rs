//! Where the user's things are kept, and what is remembered between launches.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::disk;
use crate::editor::ToolSettings;
use crate::store::EXTENSION;

const MAX_RECENT: usize = 20;

#[derive(Clone, Debug)]
pub struct Folders {
    pub config: PathBuf,
    pub data: PathBuf,
    /// Where dialogs begin.
    pub documents: PathBuf,
}

impl Folders {
    pub fn of_user() -> Option<Self> {
        let (own, user) =
            (directories::ProjectDirs::from("", "", "inkfield")?, directories::UserDirs::new()?);
        let documents = user.document_dir().filter(|folder| folder.is_dir()).unwrap_or(user.home_dir());
        Some(Self {
            config: own.config_dir().into(),
            data: own.data_dir().into(),
            documents: documents.into(),
        })
    }

    pub fn settings_file(&self) -> PathBuf {
        self.config.join("settings.toml")
    }

    pub fn memory_file(&self) -> PathBuf {
        self.data.join("state.json")
    }

    /// A free name among the boards that the user has not placed anywhere.
    pub fn new_board(&self, name: &str) -> PathBuf {
        // If this fails, so will writing the board, and that is reported.
        let _ = std::fs::create_dir_all(self.boards());
        disk::unused_name(&self.boards(), name, EXTENSION)
    }

    pub fn holds(&self, board: &Path) -> bool {
        disk::same_file(disk::folder_of(board), &self.boards())
    }

    fn boards(&self) -> PathBuf {
        self.data.join("boards")
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    /// Newest first.
    recent: Vec<StoredPath>,
    pub kit: ToolSettings,
}

/// JSON has no way to write a name that is not Unicode, except as its bytes.
#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum StoredPath {
    Text(String),
    Raw(std::ffi::OsString),
}

impl Memory {
    /// Nothing in it is precious, so a missing or bad file is as good as an empty one.
    pub fn load(folders: &Folders) -> Self {
        std::fs::read(folders.memory_file())
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default()
    }

    /// Those that still exist, newest first.
    pub fn recent(&self) -> Vec<PathBuf> {
        let path = |stored: &StoredPath| match stored {
            StoredPath::Text(text) => PathBuf::from(text),
            StoredPath::Raw(raw) => PathBuf::from(raw),
        };
        self.recent.iter().map(path).filter(|path| path.exists()).collect()
    }

    /// Adds to the file as it is now, since another window may have written it meanwhile.
    pub fn update(folders: &Folders, board: Option<PathBuf>, kit: ToolSettings) -> anyhow::Result<()> {
        let mut recent = Self::load(folders).recent();
        recent.retain(|other| Some(other) != board.as_ref());
        let stored = |path: PathBuf| {
            path.into_os_string().into_string().map_or_else(StoredPath::Raw, StoredPath::Text)
        };
        let recent = board.into_iter().chain(recent).take(MAX_RECENT).map(stored).collect();
        Ok(disk::write(&folders.memory_file(), &serde_json::to_vec(&Self { recent, kit })?)?)
    }
}
