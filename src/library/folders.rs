//! Where the user's boards and settings are kept.

use std::path::{Path, PathBuf};

use crate::disk;
use crate::model::Id;
use crate::recognition::ModelFolder;
use crate::store::EXTENSION;

#[derive(Clone, Debug)]
pub struct Folders {
    pub config: PathBuf,
    pub data: PathBuf,
    pub cache: PathBuf,
    /// Where file dialogs begin.
    pub documents: PathBuf,
    pub models: ModelFolder,
}

impl Folders {
    pub fn of_user() -> Option<Self> {
        let project = directories::ProjectDirs::from("", "", "inkfield")?;
        let user = directories::UserDirs::new()?;
        let documents = user.document_dir().filter(|folder| folder.is_dir()).unwrap_or(user.home_dir());
        let models = std::env::var_os("INKFIELD_MODELS").filter(|folder| !folder.is_empty());
        Some(Self {
            config: project.config_dir().into(),
            data: project.data_dir().into(),
            cache: project.cache_dir().into(),
            documents: documents.into(),
            models: ModelFolder(
                models.map_or_else(|| project.data_local_dir().join("models"), PathBuf::from),
            ),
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
        self.data.join("pending").join(format!("{}.{EXTENSION}", hash_of_path(board)))
    }

    /// Returns the board that takes each edit at once while the file at `path` is edited in place.
    pub fn working_copy(&self, path: &Path) -> PathBuf {
        self.data.join("working").join(format!("{}.{EXTENSION}", hash_of_path(path)))
    }

    /// Returns where the room of a shared board is kept. A board has one for each relay, and one for no relay.
    pub fn shared_room(&self, board: &Path, relay: &str) -> PathBuf {
        self.data.join("sharing").join(format!("{}-{}", hash_of_path(board), hash_of_path(Path::new(relay))))
    }

    pub fn shapes(&self) -> PathBuf {
        self.resolved_data().join("shapes")
    }

    pub fn templates(&self) -> PathBuf {
        self.resolved_data().join("templates")
    }

    /// Returns an unused path in the default folder, which holds the boards that the user has not placed.
    pub fn new_board_path(&self, name: &str) -> PathBuf {
        // If this fails, so will writing the board, and that is reported.
        let _ = std::fs::create_dir_all(self.default_folder());
        disk::unused_name(&self.default_folder(), name, EXTENSION)
    }

    /// Returns whether `path` is in the default folder, or in any folder within that.
    pub fn is_in_default_folder(&self, path: &Path) -> bool {
        let default_folder = self.data.join("boards");
        disk::folder_of(path).ancestors().any(|folder| disk::same_file(folder, &default_folder))
    }

    pub fn default_folder(&self) -> PathBuf {
        let folder = self.resolved_data().join("boards");
        folder.canonicalize().unwrap_or(folder)
    }

    /// The paths of open boards have no links in them, and the library's must be the same.
    fn resolved_data(&self) -> PathBuf {
        self.data.canonicalize().unwrap_or_else(|_| self.data.clone())
    }

    #[cfg(test)]
    pub fn under(root: &Path) -> Self {
        Self {
            config: root.join("config"),
            data: root.join("data"),
            cache: root.join("cache"),
            documents: root.into(),
            models: ModelFolder(root.join("models")),
        }
    }
}

pub fn hash_of_path(path: &Path) -> Id {
    Id(xxhash_rust::xxh3::xxh3_128(path.as_os_str().as_encoded_bytes()))
}
