//! Files that released builds wrote, which every later build must read to the same result.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::read::GzDecoder;

use super::rig::{MS, Rig};
use crate::app::RecordedLog;
use crate::history::Direction;
use crate::model::testing::{contents, edit};
use crate::model::{Item, Layers, Operation, Origin};
use crate::settings::{Paper, Theme};
use crate::store;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/release-1").join(name)
}

fn unpack(name: &str, folder: &Path) -> PathBuf {
    let mut packed = GzDecoder::new(File::open(fixture(&format!("{name}.gz"))).unwrap());
    std::io::copy(&mut packed, &mut File::create(folder.join(name)).unwrap()).unwrap();
    folder.join(name)
}

/// Returns the boards without the numbers that stand for the items' order, which the lists are in anyway.
fn without_orders(mut boards: Vec<(Vec<Item>, Layers)>) -> Vec<(Vec<Item>, Layers)> {
    for item in boards.iter_mut().flat_map(|(items, _)| items) {
        *item = item.clone().at_order(0);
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
    let expected = without_orders(Rig::with(|launch| launch.file = Some(board)).past_boards());
    assert!(without_orders(replayed.past_boards()) == expected, "{}", log.display());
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
    assert!(rig.app.workspace.window.message.is_none());
    assert_eq!((rig.state().settings.theme, rig.state().settings.paper), (Theme::Dark, Paper::Dotted));
    assert!(rig.state().settings.snap_to_grid);
    assert_eq!(rig.state().tools.pen(), Some(rig.state().tools.presets[2]));
}

#[test]
fn a_version_1_board_is_migrated_only_for_editing_and_then_undoes_to_its_beginning() {
    let folder = tempfile::tempdir().unwrap();
    let fixtures = ["../format-1.inkfield", "../format-1-figures.inkfield"].map(fixture);
    for source in fixtures.into_iter().chain([unpack("result.inkfield", folder.path())]) {
        let path = folder.path().join("board.inkfield");
        fs::copy(&source, &path).unwrap();
        let old = store::read(&path, &Default::default()).unwrap().into_snapshot();
        let entries = old.entries_from(0).unwrap();
        store::check(&path).unwrap();
        assert!(fs::read(&path).unwrap() == fs::read(&source).unwrap());

        Rig::with(|launch| launch.file = Some(path.clone())).close();
        let version: i32 = rusqlite::Connection::open(&path)
            .unwrap()
            .pragma_query_value(None, "user_version", |row| row.get(0))
            .unwrap();
        assert_eq!(version, 2);
        let mut rig = Rig::with(|launch| launch.file = Some(path.clone()));
        assert_eq!(rig.board(), contents(&old.scene));
        assert_eq!(rig.tab().document.snapshot().entries_from(0).unwrap().len(), entries.len());
        assert_eq!(
            rig.tab().document.can_step(Direction::Redo),
            old.history.top(Direction::Redo, Origin::LOCAL).is_some()
        );

        // The beginning is worked out here from the steps as version 1 stored them.
        let mut beginning = store::read(&source, &Default::default()).unwrap().into_board();
        for entry in entries.iter().rev() {
            edit(&mut beginning, Operation::Restore(Arc::new(entry.change.inverted())));
        }
        assert_eq!(rig.past_boards().pop(), Some(contents(beginning.scene())));
        rig.close();
        store::check(&path).unwrap();
    }
}
