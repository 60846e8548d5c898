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

pub struct Journal {
    folder: PathBuf,
    updates: File,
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

    pub fn start(folder: &Path, keys: &RoomKeys, board: &SharedBoard) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        #[cfg(unix)]
        fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        let path = folder.join(UPDATES_FILE);
        Replacement::write(&path, &framed(&board.difference_from(&Default::default())))?;
        let updates = File::options().append(true).open(path)?;
        let journal = Self { folder: folder.into(), updates, unwritten: VecDeque::new() };
        journal.save_keys(keys)?;
        Ok(journal)
    }

    pub fn save_keys(&self, keys: &RoomKeys) -> io::Result<()> {
        Replacement::write(&self.folder.join(KEYS_FILE), &serde_json::to_vec(keys)?)
    }

    pub fn add(&mut self, update: &[u8], reports: u64) {
        self.unwritten.push_back((reports, framed(update)));
    }

    /// Writes the updates that the board's file has, now that it has this many reports.
    pub fn write_up_to(&mut self, saved_reports: u64) -> io::Result<()> {
        while let Some((_, bytes)) = self.unwritten.pop_front_if(|(reports, _)| *reports <= saved_reports) {
            Write::write_all(&mut self.updates, &bytes)?;
        }
        Ok(())
    }

    pub fn delete(self) -> io::Result<()> {
        drop(self.updates);
        fs::remove_dir_all(self.folder)
    }
}

fn framed(update: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    bytes.write_buf(update);
    bytes
}
