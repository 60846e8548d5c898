//! Files that released builds wrote, which every later build must read to the same result.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::read::GzDecoder;

use super::rig::{MS, Rig};
use crate::app::RecordedLog;
use crate::history::Direction;
use crate::model::{Item, Layers};
use crate::settings::{Paper, Theme};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/release-1").join(name)
}

fn unpack(name: &str, folder: &Path) -> PathBuf {
    let mut packed = GzDecoder::new(File::open(fixture(&format!("{name}.gz"))).unwrap());
    std::io::copy(&mut packed, &mut File::create(folder.join(name)).unwrap()).unwrap();
    folder.join(name)
}

/// Undoes every step, and returns the board before each one and after the last.
fn past_boards(rig: &mut Rig) -> Vec<(Vec<Item>, Layers)> {
    let mut boards = vec![rig.board()];
    while rig.tab().document.can_step(Direction::Undo) {
        rig.keys("Ctrl+Z");
        boards.push(rig.board());
    }
    boards
}

/// Returns the steps that were compared.
fn assert_log_replays_to(log: &Path, board: PathBuf) -> usize {
    let mut replayed = Rig::with(|launch| launch.replay = Some(RecordedLog::read(log).unwrap()));
    while replayed.tab().log.is_playing() {
        replayed.now += 33 * MS;
        replayed.app.advance(replayed.now, Vec::new());
    }
    let expected = past_boards(&mut Rig::with(|launch| launch.file = Some(board)));
    assert!(past_boards(&mut replayed) == expected, "{}", log.display());
    assert!(expected[expected.len() - 1].0.is_empty());
    expected.len()
}

/// The log is of random input with every tool, and the board is what the release made of it.
#[test]
fn a_log_replays_to_the_board_and_the_history_that_the_release_saved() {
    let folder = tempfile::tempdir().unwrap();
    let [log, board] = ["input.log", "result.inkfield"].map(|name| unpack(name, folder.path()));
    assert!(assert_log_replays_to(&log, board) > 50);
}

#[test]
fn the_settings_and_pens_that_the_release_saved_come_back() {
    let rig = Rig::in_home(Arc::new(tempfile::tempdir().unwrap()), |launch| {
        for (folder, name) in
            [(&launch.folders.config, "settings.toml"), (&launch.folders.data, "state.json")]
        {
            fs::create_dir_all(folder).unwrap();
            fs::copy(fixture(name), folder.join(name)).unwrap();
        }
    });
    assert!(rig.app.window.message.is_none());
    assert_eq!((rig.state().settings.theme, rig.state().settings.paper), (Theme::Dark, Paper::Dotted));
    assert!(rig.state().settings.snap_to_grid);
    assert_eq!(rig.state().tools.pen(), Some(rig.state().tools.presets[2]));
}
