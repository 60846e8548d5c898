//! Tests of saving boards and reading them back.

mod log;
mod recovery;
mod thumbnails;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{DAffine2, DVec2};
use proptest::prelude::*;
use rusqlite::Connection;
use tempfile::TempDir;

use super::*;
use crate::geometry::View;
use crate::history::{Cause, Direction, Entry, History, Stacks};
use crate::jobs::{Progress, Waker};
use crate::model::testing::{contents, random_operation, scribble};
use crate::model::{self, Board, Change, Item, Operation, Origin};

/// A board that lists what a document would ask the store to save.
#[derive(Default)]
struct TestBoard {
    board: Board,
    history: History,
    saved_log: SavedLog,
    undo_reader: UndoReader,
    unsaved: Vec<(Entry, Stacks)>,
}

impl TestBoard {
    fn new(mut contents: Contents) -> Self {
        let board = contents.take_board();
        let mut board =
            Self { board, history: contents.history, saved_log: contents.saved_log, ..Self::default() };
        if let Some(draft) = contents.draft {
            board.apply(Operation::insert([draft]));
        }
        board
    }

    fn apply(&mut self, operation: Operation) -> Arc<Change> {
        self.commit(operation, Cause::Edit)
    }

    fn step(&mut self, direction: Direction) -> Option<()> {
        let number = self.history.top(direction, Origin::LOCAL)?;
        let entry = match self.history.recent_entry(number) {
            Some(entry) => entry.clone(),
            None => self.undo_reader.entry(number, &self.board, &self.history, &self.saved_log).unwrap()?,
        };
        self.history.pop(direction, Origin::LOCAL, entry.below);
        self.commit(Operation::Restore(Arc::new(entry.change.inverted())), Cause::Step(direction));
        Some(())
    }

    fn commit(&mut self, operation: Operation, cause: Cause) -> Arc<Change> {
        let change = model::testing::edit(&mut self.board, operation);
        if !change.is_empty() {
            let entry =
                self.history.record(self.history.numbers().end as i64, Origin::LOCAL, cause, change.clone());
            self.unsaved.push((entry, self.history.stacks(Origin::LOCAL)));
        }
        change
    }

    fn take_unsaved(&mut self) -> Vec<(Entry, Stacks)> {
        std::mem::take(&mut self.unsaved)
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot {
            recordings: Default::default(),
            scene: self.scene().clone(),
            history: self.history.clone(),
            saved_log: self.saved_log.clone(),
        }
    }

    /// Undoes every step, and returns how many there were.
    fn undo_all(&mut self) -> usize {
        std::iter::from_fn(|| self.step(Direction::Undo)).count()
    }
}

impl std::ops::Deref for TestBoard {
    type Target = Board;

    fn deref(&self) -> &Board {
        &self.board
    }
}

/// Returns a board with a history of `steps` random edits.
fn random_board(seed: u64, steps: usize) -> TestBoard {
    let mut board = TestBoard::default();
    let mut random = fastrand::Rng::with_seed(seed);
    for _ in 0..steps {
        board.apply(random_operation(&board, &mut random));
    }
    board.unsaved.clear();
    board
}

fn saved(board: &TestBoard) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a board?#%.inkfield");
    write_whole(&path, &board.snapshot(), None, false).unwrap();
    (folder, path)
}

fn try_open(path: &Path) -> Result<(Contents, Access), StoreError> {
    open(path, &Progress::default(), |_| {})
}

fn edit(path: &Path) -> (TestBoard, Store) {
    let (contents, Access::Write(file)) = try_open(path).unwrap() else { panic!("not writable") };
    let store = Store::new(Some(*file), contents.saved_log.clone(), Waker::default());
    (TestBoard::new(contents), store)
}

fn on_disk(path: &Path) -> TestBoard {
    TestBoard::new(read(path, &Progress::default()).unwrap())
}

fn sync(board: &mut TestBoard, store: &mut Store) -> Vec<Notice> {
    for (entry, stacks) in board.take_unsaved() {
        store.save(entry, stacks);
    }
    store.flush();
    store.poll()
}

fn draw(board: &mut TestBoard) {
    let mut random = fastrand::Rng::with_seed(board.history.numbers().end + 1000);
    board.apply(Operation::insert([scribble(&mut random, DVec2::ZERO, 50.0, 30)]));
}

fn files_in(folder: &TempDir) -> usize {
    fs::read_dir(folder).unwrap().count()
}

fn eventually(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(30), "the condition never held");
        std::thread::sleep(Duration::from_millis(10));
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(4))]

    #[test]
    fn random_edits_undos_and_reopenings_agree_with_a_list_of_past_boards(seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let (folder, path) = saved(&TestBoard::default());
        let (mut board, mut store) = edit(&path);
        let mut past = vec![contents(board.scene())];
        let mut present = 0usize;
        for _ in 0..250 {
            match random.usize(..20) {
                0..=4 => {
                    board.step(Direction::Undo);
                    present = present.saturating_sub(1);
                }
                5..=7 => {
                    board.step(Direction::Redo);
                    present = (present + 1).min(past.len() - 1);
                }
                8 => {
                    drop(store);
                    assert_eq!(files_in(&folder), 1);
                    check(&path).unwrap();
                    (board, store) = edit(&path);
                }
                _ => {
                    let change = board.apply(random_operation(&board, &mut random));
                    if change.is_empty() {
                        continue;
                    }
                    let (mut items, mut layers) = past[present].clone();
                    items.retain(|item| change.removed.iter().all(|gone| gone.id != item.id));
                    items.extend(change.added.iter().map(|item| (**item).clone()));
                    layers = change.layers.clone().map_or(layers, |[_, after]| after);
                    items.sort_by(|a, b| {
                        let key = |item: &Item| (layers.rank(item.layer), item.order.clone(), item.id);
                        key(a).cmp(&key(b))
                    });
                    past.truncate(present + 1);
                    past.push((items, layers));
                    present += 1;
                }
            }
            for (entry, stacks) in board.take_unsaved() {
                store.save(entry, stacks);
            }
            assert_eq!(contents(board.scene()), past[present], "seed {seed}");
        }
    }
}

#[test]
fn ten_thousand_steps_undo_after_a_restart() {
    let (_folder, path) = saved(&TestBoard::default());
    let (mut board, mut store) = edit(&path);
    for _ in 0..10_000 {
        draw(&mut board);
    }
    sync(&mut board, &mut store);
    drop(store);
    let mut board = on_disk(&path);
    assert_eq!((board.undo_all(), board.item_count()), (10_000, 0));
}

#[test]
fn a_copy_of_the_idle_file_is_complete_and_a_reader_does_not_block_saving() {
    let (folder, path) = saved(&TestBoard::default());
    let (mut board, mut store) = edit(&path);
    let reader = Connection::open(&path).unwrap();
    reader.execute_batch("BEGIN; SELECT count(*) FROM items").unwrap();
    draw(&mut board);
    sync(&mut board, &mut store);
    assert_eq!(store.state(), SaveState::Saved);
    drop(reader);

    let log = folder.path().join("a board?#%.inkfield-wal");
    eventually(|| fs::metadata(&log).unwrap().len() == 0);
    let copy = folder.path().join("copy.inkfield");
    fs::copy(&path, &copy).unwrap();
    assert_eq!(contents(on_disk(&copy).scene()), contents(board.scene()));
}

#[test]
fn a_draft_comes_back_as_a_stroke_that_can_be_undone() {
    let (_folder, path) = saved(&TestBoard::default());
    let whole = scribble(&mut fastrand::Rng::with_seed(2), DVec2::ONE, 80.0, 30);
    let points = whole.points().unpack();
    let (_, mut store) = edit(&path);
    store.save_draft(whole.with_points(&points[..20]), 0);
    store.save_draft(whole.with_points(&points[12..]), 12);
    drop(store);

    let (mut board, mut store) = edit(&path);
    assert_eq!(contents(board.scene()).0, [whole]);
    board.step(Direction::Undo);
    sync(&mut board, &mut store);
    assert_eq!(on_disk(&path).item_count(), 0);
}

#[test]
fn the_view_comes_back_and_the_overview_only_while_it_is_current() {
    let (_folder, path) = saved(&TestBoard::default());
    let view = View { origin: DVec2::new(0.1, -1e9), zoom: 1.0 / 3.0 };
    let tile = OverviewTile { zoom: 0.5, place: [-1, 2], pixels: vec![7; 100] };
    let overview = Overview { look: "light".into(), tiles: vec![tile] };
    let preview = || {
        let mut shown = None;
        open(&path, &Progress::default(), |preview| shown = Some((preview.view.unwrap(), preview.overview)))
            .unwrap();
        shown.unwrap()
    };
    let (mut board, mut store) = edit(&path);
    store.save_overview(view, overview.clone());
    store.flush();
    assert_eq!(preview(), (view, overview));
    draw(&mut board);
    sync(&mut board, &mut store);
    assert_eq!(preview(), (view, Overview::default()));
}

#[test]
fn a_second_opener_may_only_look_and_cannot_be_overwritten_by_a_copy() {
    let (_folder, path) = saved(&random_board(1, 5));
    let first = edit(&path);
    assert!(matches!(try_open(&path).unwrap().1, Access::View(Refusal::InUse)));
    assert!(
        write_whole(&path, &Snapshot::default(), None, true)
            .unwrap_err()
            .to_string()
            .contains("another window")
    );
    drop(first);
    assert!(matches!(try_open(&path).unwrap().1, Access::Write(_)));
}

#[test]
fn a_read_only_file_or_folder_opens_for_viewing_and_gains_no_side_files() {
    use std::os::unix::fs::PermissionsExt;
    let board = random_board(1, 9);
    let (folder, path) = saved(&board);
    for (target, mode) in [(path.as_path(), 0o444), (folder.path(), 0o555)] {
        fs::set_permissions(target, fs::Permissions::from_mode(mode)).unwrap();
        let (read, access) = try_open(&path).unwrap();
        assert!(matches!(access, Access::View(Refusal::ReadOnly)));
        assert_eq!((contents(read.into_board().scene()), files_in(&folder)), (contents(board.scene()), 1));
        fs::set_permissions(target, fs::Permissions::from_mode(0o755)).unwrap();
    }
}

#[test]
fn a_file_deleted_or_replaced_while_open_is_noticed_and_the_newcomer_left_alone() {
    let (_other_folder, other) = saved(&random_board(2, 9));
    let other = fs::read(other).unwrap();
    let delete: &dyn Fn(&Path) = &|path| fs::remove_file(path).unwrap();
    let overwrite: &dyn Fn(&Path) = &|path| fs::write(path, &other).unwrap();
    let swap: &dyn Fn(&Path) = &|path| crate::disk::write(path, &other).unwrap();
    for (fault, expected) in
        [(delete, Loss::DeletedOrMoved), (overwrite, Loss::Replaced), (swap, Loss::Replaced)]
    {
        let (folder, path) = saved(&random_board(1, 9));
        let (mut board, mut store) = edit(&path);
        draw(&mut board);
        sync(&mut board, &mut store);
        fault(&path);
        draw(&mut board);
        assert!(matches!(sync(&mut board, &mut store)[..], [Notice::Lost(_, how)] if how == expected));
        assert!(matches!(store.state(), SaveState::Failing(_)));

        let kept = folder.path().join("kept.inkfield");
        store.move_to(
            Destination { path: kept.clone(), overwrite: false, remove_old: true },
            board.snapshot(),
            None,
        );
        draw(&mut board);
        sync(&mut board, &mut store);
        assert_eq!(store.state(), SaveState::Saved);
        drop(store);
        assert_eq!(contents(on_disk(&kept).scene()), contents(board.scene()));
        assert_eq!(fs::read(&path).ok(), (expected == Loss::Replaced).then(|| other.clone()));
        assert_eq!(files_in(&folder), 1 + usize::from(path.exists()));
    }
}

#[test]
fn a_failed_move_leaves_the_board_saving_where_it_was() {
    let (folder, path) = saved(&TestBoard::default());
    let (mut board, mut store) = edit(&path);
    let to = Destination { path: folder.path().join("no/such.inkfield"), overwrite: false, remove_old: true };
    store.move_to(to, board.snapshot(), None);
    draw(&mut board);
    assert!(matches!(sync(&mut board, &mut store)[..], [Notice::NotMoved(..)]));
    assert_eq!((store.state(), on_disk(&path).item_count()), (SaveState::Saved, 1));
}

#[test]
fn bad_files_are_named_for_what_they_are_and_left_byte_for_byte() {
    let (folder, path) = saved(&random_board(3, 200));
    let good = fs::read(&path).unwrap();
    let altered = |sql: &str| {
        fs::write(&path, &good).unwrap();
        Connection::open(&path).unwrap().execute_batch(sql).unwrap();
        fs::read(&path).unwrap()
    };
    for (bytes, cause) in [
        (vec![], "empty"),
        (good[..60].to_vec(), "cut short"),
        (good[..good.len() - 100].to_vec(), "cut short"),
        (b"Dear diary".to_vec(), "not an Inkfield board"),
        (altered("PRAGMA application_id = 7"), "another program's"),
        (altered("PRAGMA user_version = 3"), "newer Inkfield"),
        (altered("UPDATE items SET max_x = 9e999 WHERE rowid = 3"), "checksum"),
        (altered("UPDATE items SET data = zeroblob(40) WHERE rowid = 3"), "checksum"),
        (altered("DELETE FROM items WHERE rowid = 5"), "of its"),
        (altered("DROP TABLE items"), "damaged"),
    ] {
        fs::write(&path, &bytes).unwrap();
        let message = try_open(&path).err().unwrap().to_string();
        assert!(message.contains(cause), "{message}");
        assert!(fs::read(&path).unwrap() == bytes && files_in(&folder) == 1, "{message}");
    }
}

#[test]
fn a_well_formed_row_with_absurd_numbers_is_refused() {
    let valid = scribble(&mut fastrand::Rng::with_seed(2), DVec2::ONE, 80.0, 9);
    let mut not_finite = valid.clone();
    not_finite.placement.translation.x = f64::NAN;
    let giant = valid.transformed(DAffine2::from_scale(DVec2::splat(1e200)));
    for item in [not_finite, giant] {
        let (_folder, path) =
            saved(&TestBoard::new(Contents { items: vec![item.into()], ..Contents::default() }));
        assert!(try_open(&path).err().unwrap().to_string().contains("an item has"));
    }
}

#[test]
fn random_damage_is_refused_or_harmless_and_salvage_invents_nothing() {
    let board = random_board(4, 150);
    let (_folder, path) = saved(&board);
    let good = fs::read(&path).unwrap();
    let items = contents(board.scene()).0;
    let noise = prop::collection::vec(any::<u8>(), 1..50);
    proptest!(crate::testing::seeded(150), |(start in 0..good.len(), noise in noise)| {
        let mut bytes = good.clone();
        for (byte, noise) in bytes[start..].iter_mut().zip(noise) {
            *byte = noise;
        }
        fs::write(&path, &bytes).unwrap();
        let read = read(&path, &Progress::default());
        prop_assert!(read.as_ref().map_or(true, |read| read.items.len() == items.len()));
        for rescued in read.into_iter().chain(salvage(&path).map(|(rescued, _)| rescued)) {
            prop_assert!(rescued.items.iter().all(|item| items.contains(item)));
        }
        prop_assert!(fs::read(&path).unwrap() == bytes);
    });
}

#[test]
fn errors_can_be_matched_and_sent_between_threads() {
    let (_folder, path) = saved(&TestBoard::default());
    Connection::open(&path).unwrap().execute_batch("DROP TABLE items").unwrap();
    assert!(matches!(check(&path), Err(StoreError::Damaged(_))));
    Connection::open(&path).unwrap().execute_batch("PRAGMA user_version = 99").unwrap();
    let error: Box<dyn std::error::Error + Send + Sync> = check(&path).unwrap_err().into();
    assert!(matches!(error.downcast_ref(), Some(StoreError::NewerVersion(99))));
}

#[test]
fn salvage_rescues_the_items_on_both_sides_of_a_hole_and_before_a_cut() {
    let mut board = TestBoard::default();
    for _ in 0..2000 {
        draw(&mut board);
    }
    let (_folder, path) = saved(&TestBoard::default());
    write_whole(&path, &Snapshot { scene: board.scene().clone(), ..Snapshot::default() }, None, true)
        .unwrap();
    let good = fs::read(&path).unwrap();
    let mut holed = good.clone();
    holed[good.len() / 3..][..20_000].fill(0);
    for (bytes, expected) in [(holed, 1900..2000), (good[..good.len() / 2].to_vec(), 900..1300)] {
        fs::write(&path, bytes).unwrap();
        assert!(check(&path).is_err());
        let (rescued, warnings) = salvage(&path).unwrap();
        assert!(expected.contains(&rescued.items.len()), "{}", rescued.items.len());
        assert_eq!(warnings.len(), 1);
    }
}
