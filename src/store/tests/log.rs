//! Tests of the log, of unknown kinds, and of writing a board afresh while it is being drawn on.

use serde_json::json;

use super::*;
use crate::model::{Color, Figure, Id, StyleProperty, Unknown};

fn board_of_strokes(count: usize) -> TestBoard {
    let mut random = fastrand::Rng::with_seed(1);
    let stroke = |index: usize| {
        let origin = DVec2::new(random.f64(), random.f64()) * 5000.0;
        let style = model::StrokeStyle::default();
        let points = scribble(&mut random, origin, 50.0, 30).points().unpack();
        Item::new_stroke(Id(random.u128(..)), origin, style, &points).at_order(index as i64)
    };
    let items = (0..count).map(stroke).map(Arc::new).collect();
    TestBoard::new(Contents { items, ..Contents::default() })
}

fn all_items(board: &TestBoard) -> Vec<Arc<Item>> {
    board.scene().items().into_iter().cloned().collect()
}

fn newest_entry_bytes(path: &Path) -> usize {
    let query = "SELECT length(delta) + length(data) FROM log ORDER BY number DESC";
    Connection::open(path).unwrap().query_row(query, [], |row| row.get::<_, u32>(0)).unwrap() as usize
}

#[test]
fn an_edit_of_many_items_takes_little_more_than_their_ids_and_undoes_exactly() {
    let count = 2000;
    let (_folder, path) = saved(&board_of_strokes(count));
    let (mut board, mut store) = edit(&path);
    let original = contents(board.scene());
    let moving = Operation::transform(&all_items(&board), DAffine2::from_translation(DVec2::new(0.1, -77.7)));
    board.apply(moving);
    sync(&mut board, &mut store);
    // An id is 16 random bytes, and a whole stroke here is over 300.
    assert!(newest_entry_bytes(&path) < 48 * count, "{}", newest_entry_bytes(&path));
    let red = StyleProperty::Color(Color::rgb(0xff0000));
    board.apply(Operation::replace(all_items(&board).iter().map(|item| item.restyled(red))));
    sync(&mut board, &mut store);
    assert!(newest_entry_bytes(&path) < 40 * count, "{}", newest_entry_bytes(&path));
    board.apply(Operation::transform(&all_items(&board), DAffine2::from_angle(1.0)));
    sync(&mut board, &mut store);
    drop(store);

    let mut board = on_disk(&path);
    assert_eq!((board.undo_all(), contents(board.scene())), (3, original));
}

#[test]
fn the_log_gives_back_every_entry_with_its_time_and_cause() {
    let mut board = random_board(6, 200);
    for direction in [Direction::Undo, Direction::Undo, Direction::Redo] {
        board.step(direction);
    }
    let (_folder, path) = saved(&board);
    let sorted = |entry: &Entry| {
        let mut change = Change::clone(&entry.change);
        change.removed.sort_by_key(|item| item.id);
        change.added.sort_by_key(|item| item.id);
        Entry { change: Arc::new(change), ..entry.clone() }
    };
    let read = on_disk(&path).snapshot().entries_from(0).unwrap();
    assert!(read.len() > 190 && read.iter().map(sorted).eq(board.history.recent().map(sorted)));
}

#[test]
fn a_damaged_entry_fails_the_check_and_costs_only_the_history_before_it() {
    let board = random_board(6, 30);
    let (_folder, path) = saved(&board);
    Connection::open(&path).unwrap().execute_batch("UPDATE log SET time = 7 WHERE number = 19").unwrap();
    assert!(matches!(check(&path), Err(StoreError::Damaged(_))));
    let (mut reopened, _store) = edit(&path);
    assert_eq!(contents(reopened.scene()), contents(board.scene()));
    assert_eq!(reopened.undo_all() as u64, board.history.numbers().end - 20);
}

#[test]
fn unknown_kinds_and_properties_survive_edits_undo_and_reopening() {
    let object = |value: serde_json::Value| value.as_object().unwrap().clone();
    let area = crate::geometry::Rect::at(DVec2::ZERO, DVec2::splat(64.0));
    let future = [
        json!({"kind": "formula", "size": [80.0, 30.0], "latex": "e^x"}),
        json!({"kind": "shape", "size": [9.0, 9.0], "form": "dodecahedron"}),
        json!({"kind": "comet", "tail": [1, 2]}),
    ];
    let placeholders = (1..).zip(future.clone()).map(|(id, properties)| {
        Item::new(
            Id(id),
            DVec2::ZERO,
            Figure::Unknown(Unknown::new(object(properties), DAffine2::IDENTITY, area)),
        )
    });
    let known = all_items(&random_board(2, 30))
        .into_iter()
        .map(|item| Item { extra: object(json!({"author": "Kim"})).into(), ..Item::clone(&item) });
    let items = placeholders.chain(known).map(Arc::new).collect();
    let original = TestBoard::new(Contents { items, ..Contents::default() });
    let (_folder, path) = saved(&original);

    let (mut board, mut store) = edit(&path);
    assert_eq!(contents(board.scene()), contents(original.scene()));
    board.apply(Operation::transform(&all_items(&board), DAffine2::from_translation(DVec2::splat(32.0))));
    board.apply(Operation::remove(&all_items(&board)));
    sync(&mut board, &mut store);
    drop(store);
    let (mut board, mut store) = edit(&path);
    board.undo_all();
    sync(&mut board, &mut store);
    drop(store);
    check(&path).unwrap();
    assert_eq!(contents(on_disk(&path).scene()), contents(original.scene()));
    let stored: String = Connection::open(&path)
        .unwrap()
        .query_row("SELECT properties FROM items WHERE kind = 'formula'", [], |row| row.get(0))
        .unwrap();
    assert_eq!(serde_json::from_str::<serde_json::Value>(&stored).unwrap(), future[0]);
}

#[test]
fn a_stroke_is_saved_while_the_whole_board_is_still_being_written() {
    for has_file in [true, false] {
        let (folder, old) = saved(&random_board(1, 30));
        let (mut board, mut store) = edit(&old);
        if !has_file {
            store = Store::new(None, board.saved_log.clone(), Waker::default());
        }
        draw(&mut board);
        let earlier = board.unsaved[0].0.change.added[0].id;
        sync(&mut board, &mut store);
        let steps = board.history.numbers().count();
        let new = folder.path().join("new.inkfield");
        // Writing the new file has to read the log, and so waits for as long as this is held.
        let blocking_log = SavedLog::default();
        blocking_log.set(saved_log::LogSource::File(old.clone()));
        let snapshot = Snapshot { saved_log: blocking_log.clone(), ..board.snapshot() };
        let blocked = blocking_log.block();
        store.move_to(Destination { path: new.clone(), overwrite: false, remove_old: true }, snapshot, None);
        draw(&mut board);
        let (entry, stacks) = board.take_unsaved().remove(0);
        let id = entry.change.added[0].id;
        store.save(entry, stacks);
        eventually(|| {
            store.poll();
            store.state() == SaveState::Saved
        });
        let meanwhile = read(if has_file { &old } else { &new }, &Progress::default()).unwrap();
        assert_eq!(meanwhile.notices.contains(&OpenNotice::Partial), !has_file);
        let meanwhile = meanwhile.into_board();
        assert!(store.is_moving() && meanwhile.get(id).is_some() && meanwhile.get(earlier).is_some());

        drop(blocked);
        drop(store);
        check(&new).unwrap();
        let mut moved = on_disk(&new);
        assert_eq!(contents(moved.scene()), contents(board.scene()));
        assert_eq!((moved.undo_all(), files_in(&folder)), (steps + 1, 2 - usize::from(has_file)));
    }
}
