//! Keeps a host's room on disk, so that it can carry on after the board is closed or the program is killed.
//!
//! The board's own file stays the only copy that matters. On carrying on, whatever differs between it and the journal is
//! taken for the host's edit. So an update is written only once the board's file has it, or it would be undone.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use yrs::encoding::write::Write as Encode;

use super::crdt::SharedBoard;
use super::hosting::RoomKeys;
use super::wire::Reader;
use crate::disk::Replacement;

const KEYS_FILE: &str = "keys.json";
const UPDATES_FILE: &str = "updates";

/// A failure to write does not stop the sharing. It is logged, and the folder is left with an earlier state of the
/// board, but never with links that the host has since revoked.
pub struct Journal {
    folder: PathBuf,
    /// This is `None` once a write has failed.
    updates: Option<File>,
    /// The updates that are not written yet, each with the number of reports that the board's file must have first.
    unwritten: VecDeque<(u64, Vec<u8>)>,
}

impl Journal {
    /// Loads a room into `board`, and returns its keys. An update that a kill has cut short is left out.
    pub fn load(folder: &Path, board: &mut SharedBoard) -> Option<RoomKeys> {
        let keys = serde_json::from_slice(&fs::read(folder.join(KEYS_FILE)).ok()?).ok()?;
        let updates = fs::read(folder.join(UPDATES_FILE)).ok()?;
        let mut reader = Reader(&updates);
        board.apply(reader.bytes().ok()?).ok()?;
        while reader.bytes().and_then(|update| board.apply(update)).is_ok() {}
        Some(keys)
    }

    /// Replaces whatever `folder` has with the room as it is now.
    pub fn start(folder: &Path, keys: &RoomKeys, board: &SharedBoard) -> Self {
        let mut journal = Self { folder: folder.into(), updates: None, unwritten: VecDeque::new() };
        // The keys go first, so that a kill cannot leave another board's links with this board's updates.
        if journal.save_keys(keys) {
            journal.updates = create_updates(folder, board).inspect_err(warn).ok();
        }
        journal
    }

    /// Returns whether the keys were saved. If not, the old ones are removed, and the next room has new links.
    pub fn save_keys(&self, keys: &RoomKeys) -> bool {
        let is_saved = write_keys(&self.folder, keys).inspect_err(warn).is_ok();
        if !is_saved {
            let _ = fs::remove_file(self.folder.join(KEYS_FILE));
        }
        is_saved
    }

    /// Queues an update, to be written once the board's file has this many reports.
    pub fn add(&mut self, update: &[u8], reports: u64) {
        if self.updates.is_some() {
            self.unwritten.push_back((reports, framed(update)));
        }
    }

    /// Writes the updates that the board's file has, now that it has this many reports.
    pub fn write_up_to(&mut self, saved_reports: u64) {
        while let Some((_, bytes)) = self.unwritten.pop_front_if(|(reports, _)| *reports <= saved_reports) {
            self.updates.take_if(|file| Write::write_all(file, &bytes).inspect_err(warn).is_err());
        }
    }

    pub fn delete(self) -> io::Result<()> {
        drop(self.updates);
        if self.folder.is_dir() { fs::remove_dir_all(self.folder) } else { Ok(()) }
    }
}

fn write_keys(folder: &Path, keys: &RoomKeys) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    #[cfg(unix)]
    fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    Replacement::write(&folder.join(KEYS_FILE), &serde_json::to_vec(keys)?)
}

/// Writes the whole document as the first update, and opens the file for more.
fn create_updates(folder: &Path, board: &SharedBoard) -> io::Result<File> {
    let path = folder.join(UPDATES_FILE);
    Replacement::write(&path, &framed(&board.difference_from(&Default::default())))?;
    File::options().append(true).open(path)
}

fn warn(error: &io::Error) {
    log::warn!("the shared room cannot be kept for the next time: {error}");
}

fn framed(update: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    bytes.write_buf(update);
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sharing::assets::Assets;
    use crate::sharing::{HostControl, LinkKind};

    #[test]
    fn links_are_revoked_and_ended_on_disk_after_an_update_could_not_be_written() {
        let home = tempfile::tempdir().unwrap();
        let folder = home.path().join("room");
        let mut board = SharedBoard::new(Assets::default());
        let mut keys = RoomKeys::new().unwrap();
        let mut journal = Journal::start(&folder, &keys, &board);
        journal.updates = Some(File::open(folder.join(UPDATES_FILE)).unwrap());
        journal.add(b"update", 1);
        journal.write_up_to(1);
        assert!(journal.updates.is_none());

        keys.control(HostControl::Revoke(LinkKind::Edit)).unwrap();
        assert!(journal.save_keys(&keys));
        assert_eq!(Journal::load(&folder, &mut board).unwrap().policy(), keys.policy());
        journal.delete().unwrap();
        assert!(!folder.exists());
    }
}
