//! Tests of the logs that crashes leave, of readers beside a writer, and of locks.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;

use super::*;
use crate::store::file::BoardFile;
use crate::store::header::Fingerprint;
use crate::store::wal::{Match, WalSummary};

const PAGE_BYTES: usize = 4096;

/// Writes to a board without ever checkpointing by itself.
enum TestWriter {
    Current(Box<BoardFile>),
    /// This writes as earlier builds did, with no stamps.
    Unstamped(Connection),
}

impl TestWriter {
    const KINDS: [fn(&Path) -> Self; 2] = [Self::current, Self::unstamped];

    fn current(path: &Path) -> Self {
        let Access::Write(file) = try_open(path).unwrap().1 else { panic!("not writable") };
        Self::Current(file)
    }

    fn unstamped(path: &Path) -> Self {
        Self::Unstamped(Connection::open(path).unwrap())
    }

    fn commit(&mut self, change: impl FnOnce(&Connection) -> Result<(), StoreError>) {
        match self {
            Self::Current(file) => file.write(change).unwrap(),
            Self::Unstamped(connection) => {
                let transaction = connection.transaction().unwrap();
                change(&transaction).unwrap();
                transaction.commit().unwrap();
            }
        }
    }

    /// Draws `count` strokes, and saves them in one commit.
    fn draw(&mut self, board: &mut TestBoard, count: usize) {
        for _ in 0..count {
            draw(board);
        }
        let entries = board.take_unsaved();
        self.commit(|connection| {
            let mut encoder = delta::DeltaEncoder::new();
            entries
                .iter()
                .try_for_each(|(entry, stacks)| write::write_entry(connection, &mut encoder, entry, *stacks))
        });
    }

    fn checkpoint(&mut self) {
        match self {
            Self::Current(file) => assert!(file.checkpoint()),
            Self::Unstamped(connection) => {
                connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap()
            }
        }
    }

    /// Closes the board, and returns the file and the log that a kill would have left instead.
    fn crash(self, path: &Path) -> (Vec<u8>, Vec<u8>) {
        (fs::read(path).unwrap(), fs::read(side_files::log_path(path)).unwrap())
    }
}

fn put(path: &Path, file: &[u8], log: &[u8]) {
    fs::write(path, file).unwrap();
    fs::write(side_files::log_path(path), log).unwrap();
}

fn all_files(path: &Path) -> BTreeMap<OsString, Vec<u8>> {
    let entries = fs::read_dir(path.parent().unwrap()).unwrap().flatten();
    entries.map(|entry| (entry.file_name(), fs::read(entry.path()).unwrap())).collect()
}

/// Asserts that every reader sees `count` items and changes nothing.
#[track_caller]
fn assert_readers_see(path: &Path, count: usize) {
    let before = all_files(path);
    assert_eq!(on_disk(path).item_count(), count);
    assert_eq!(check(path).unwrap(), count);
    assert_eq!(salvage(path).unwrap().0.into_board().item_count(), count);
    assert!(all_files(path) == before, "a reader changed the files");
}

#[track_caller]
fn assert_applied(path: &Path, file: &[u8], log: &[u8], count: usize) {
    put(path, file, log);
    assert_readers_see(path, count);
    assert_eq!(try_open(path).unwrap().0.notices, []);
    assert_eq!(all_files(path).len(), 1);
    assert_readers_see(path, count);
}

#[track_caller]
fn assert_set_aside(path: &Path, file: &[u8], log: &[u8], count: usize) {
    put(path, file, log);
    assert_readers_see(path, count);
    let notices = try_open(path).unwrap().0.notices;
    let [OpenNotice::StaleWalSetAside(aside)] = &notices[..] else { panic!("{notices:?}") };
    assert!(fs::read(aside).unwrap() == log);
    fs::remove_file(aside).unwrap();
    assert_readers_see(path, count);
}

#[test]
fn a_log_is_set_aside_when_another_board_or_an_older_or_newer_backup_is_copied_in() {
    let other = random_board(5, 50);
    let other_file = fs::read(saved(&other).1.as_path()).unwrap();
    for start in TestWriter::KINDS {
        let mut board = TestBoard::default();
        let (_folder, path) = saved(&board);
        let mut writer = start(&path);
        writer.draw(&mut board, 50);
        writer.checkpoint();
        let older = fs::read(&path).unwrap();
        writer.draw(&mut board, 20);
        writer.checkpoint();
        writer.draw(&mut board, 1);
        let (_, log) = writer.crash(&path);
        start(&path).draw(&mut board, 1);
        let newer = fs::read(&path).unwrap();

        assert_set_aside(&path, &other_file, &log, other.item_count());
        assert_set_aside(&path, &older, &log, 50);
        assert_set_aside(&path, &newer, &log, 72);
    }
}

#[test]
fn a_stamped_log_tells_apart_backups_that_are_one_edit_old_or_share_its_revision() {
    for start in TestWriter::KINDS {
        let mut board = TestBoard::default();
        let (_folder, path) = saved(&board);
        let one_edit_old = fs::read(&path).unwrap();
        start(&path).draw(&mut board, 1);
        let same_revision = fs::read(&path).unwrap();
        let mut writer = TestWriter::current(&path);
        writer.commit(|connection| write::write_view(connection, View::default()));
        writer.checkpoint();
        writer.draw(&mut board, 1);
        let (file, log) = writer.crash(&path);

        put(&path, &file, &log);
        let summary = WalSummary::read(&side_files::log_path(&path)).unwrap().unwrap();
        assert_eq!(summary.compare(&Fingerprint::read(&File::open(&path).unwrap()).unwrap()), Match::Certain);
        assert_set_aside(&path, &one_edit_old, &log, 0);
        assert_set_aside(&path, &same_revision, &log, 1);
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(40))]

    #[test]
    fn a_true_log_is_applied_whichever_pages_a_checkpoint_had_written(
        kind in 0..2usize,
        commits in prop::collection::vec(1..15usize, 1..5),
        written in prop::collection::vec(any::<bool>(), 8),
        torn_tail in prop::collection::vec(any::<u8>(), 0..5000),
    ) {
        let mut board = random_board(1, 20);
        let (_folder, path) = saved(&board);
        let mut writer = TestWriter::KINDS[kind](&path);
        for count in commits {
            writer.draw(&mut board, count);
        }
        let (mut file, mut log) = writer.crash(&path);
        let checkpointed = fs::read(&path).unwrap();
        for (number, page) in checkpointed.chunks(PAGE_BYTES).enumerate() {
            if written[number % written.len()] {
                file.resize(file.len().max((number + 1) * PAGE_BYTES), 0);
                file[number * PAGE_BYTES..][..PAGE_BYTES].copy_from_slice(page);
            }
        }
        log.extend(torn_tail);
        assert_applied(&path, &file, &log, board.item_count());
    }
}

#[test]
fn a_true_log_is_applied_if_it_holds_only_a_draft_or_the_files_revision_is_torn() {
    for start in TestWriter::KINDS {
        let mut board = TestBoard::default();
        let (_folder, path) = saved(&board);
        let mut writer = start(&path);
        writer.draw(&mut board, 3);
        let (mut file, log) = writer.crash(&path);
        let cell = PAGE_BYTES + usize::from(u16::from_be_bytes([file[PAGE_BYTES + 8], file[PAGE_BYTES + 9]]));
        file[cell + 9..][..16].fill(0x55);
        assert_applied(&path, &file, &log, 3);

        let draft = scribble(&mut fastrand::Rng::with_seed(2), DVec2::ONE, 80.0, 30);
        let mut writer = start(&path);
        writer.commit(|connection| write::write_draft(connection, &draft, 0));
        let (file, log) = writer.crash(&path);
        assert_applied(&path, &file, &log, 4);
    }
}

#[test]
fn a_log_that_is_continued_after_one_crash_survives_the_next() {
    for start in TestWriter::KINDS {
        let mut board = TestBoard::default();
        let (_folder, path) = saved(&board);
        let mut writer = start(&path);
        writer.draw(&mut board, 2);
        let (file, log) = writer.crash(&path);
        put(&path, &file, &log);
        let mut writer = TestWriter::current(&path);
        writer.draw(&mut board, 2);
        let (file, log) = writer.crash(&path);
        assert_applied(&path, &file, &log, 4);
    }
}

#[test]
fn a_new_board_sets_aside_the_log_of_one_that_was_moved_away() {
    let (folder, path) = saved(&TestBoard::default());
    let mut writer = TestWriter::current(&path);
    writer.draw(&mut TestBoard::default(), 1);
    let (file, log) = writer.crash(&path);
    put(&path, &file, &log);
    fs::remove_file(&path).unwrap();
    write_whole(&path, &Snapshot::default(), None, false).unwrap();
    assert!(fs::read(folder.path().join("a board?#% (stale).wal")).unwrap() == log);
    assert_readers_see(&path, 0);
}

#[test]
fn a_board_in_rollback_mode_is_saved_with_a_log_from_then_on() {
    let (_folder, path) = saved(&TestBoard::default());
    Connection::open(&path).unwrap().execute_batch("PRAGMA journal_mode = DELETE").unwrap();
    let mut writer = TestWriter::current(&path);
    writer.draw(&mut TestBoard::default(), 1);
    let (file, log) = writer.crash(&path);
    assert_applied(&path, &file, &log, 1);
}

#[test]
fn a_board_with_the_longest_name_is_saved_and_survives_a_crash() {
    for stem in ["a".repeat(242), "a".repeat(243), "a".repeat(246), "板".repeat(82)] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(format!("{stem}.inkfield"));
        write_whole(&path, &Snapshot::default(), None, false).unwrap();
        let mut board = TestBoard::default();
        let mut writer = TestWriter::current(&path);
        writer.draw(&mut board, 2);
        assert_eq!(check(&path).unwrap(), 2);
        let (file, log) = writer.crash(&path);
        assert_applied(&path, &file, &log, 2);
        write_whole(&path, &Snapshot::default(), None, true).unwrap();
        assert_set_aside(&path, &fs::read(&path).unwrap(), &log, 0);
    }
}

#[test]
fn readers_see_every_saved_stroke_while_a_writer_commits_checkpoints_and_reopens() {
    use std::sync::atomic::{AtomicUsize, Ordering};
    for start in TestWriter::KINDS {
        let (folder, path) = saved(&TestBoard::default());
        let saved_count = AtomicUsize::new(0);
        std::thread::scope(|scope| {
            let writing = scope.spawn(|| {
                let mut board = TestBoard::default();
                for _ in 0..10 {
                    let mut writer = start(&path);
                    for _ in 0..10 {
                        writer.draw(&mut board, 1);
                        saved_count.store(board.item_count(), Ordering::SeqCst);
                        if let TestWriter::Current(file) = &mut writer {
                            file.checkpoint();
                        }
                    }
                }
            });
            while !writing.is_finished() {
                let at_least = saved_count.load(Ordering::SeqCst);
                assert!(check(&path).unwrap() >= at_least);
            }
        });
        assert_eq!(files_in(&folder), 1);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_checkpoint_waits_for_a_reader_and_closing_makes_the_reader_start_again() {
    let mut board = TestBoard::default();
    let (folder, path) = saved(&board);
    let mut writer = Some(TestWriter::current(&path));
    let mut attempts = 0;
    let read = |connection: &Connection| {
        attempts += 1;
        if let Some(mut writer) = writer.take() {
            writer.draw(&mut board, 1);
            let TestWriter::Current(mut file) = writer else { unreachable!() };
            assert!(!file.checkpoint());
        }
        Ok(connection.query_row("SELECT count(*) FROM board", [], |_| Ok(()))?)
    };
    reader::read_consistently(&path, reader::Strictness::Strict, |_| Ok(()), read).unwrap();
    assert_eq!((attempts, files_in(&folder)), (2, 1));
}

#[test]
#[cfg(target_os = "linux")]
fn a_writer_that_knows_only_flock_is_respected_and_kept_out() {
    let (_folder, path) = saved(&TestBoard::default());
    let other = File::open(&path).unwrap();
    other.lock().unwrap();
    assert!(matches!(try_open(&path).unwrap().1, Access::View(Refusal::InUse)));
    assert!(matches!(write_whole(&path, &Snapshot::default(), None, true), Err(StoreError::InUse)));
    other.unlock().unwrap();
    let _writer = TestWriter::current(&path);
    assert!(other.try_lock().is_err());
}

#[test]
#[cfg(target_os = "linux")]
fn a_reader_in_the_same_process_does_not_let_another_program_delete_the_log() {
    let (_folder, path) = saved(&TestBoard::default());
    let _writer = TestWriter::current(&path);
    check(&path).unwrap();
    let other = File::options().read(true).write(true).open(&path).unwrap();
    assert!(!lock::try_lock(&other, lock::SQLITE_SHARED, lock::Mode::Exclusive));
}

#[test]
fn a_board_is_saved_where_the_shared_index_cannot_be_made() {
    let (folder, path) = saved(&TestBoard::default());
    fs::create_dir(folder.path().join("a board?#%.inkfield-shm")).unwrap();
    let (mut board, mut store) = edit(&path);
    draw(&mut board);
    sync(&mut board, &mut store);
    assert_eq!((store.state(), check(&path).unwrap()), (SaveState::Saved, 1));
}

#[test]
fn windows_obeys_the_read_only_mark_on_files_but_not_on_folders() {
    let (folder, path) = saved(&TestBoard::default());
    for (target, on_windows) in [(path.as_path(), true), (folder.path(), false)] {
        let original = fs::metadata(target).unwrap().permissions();
        let mut marked = original.clone();
        marked.set_readonly(true);
        fs::set_permissions(target, marked).unwrap();
        let metadata = fs::metadata(target).unwrap();
        fs::set_permissions(target, original).unwrap();
        assert_eq!(file::is_marked_read_only(&metadata, "windows"), on_windows);
        assert!(file::is_marked_read_only(&metadata, "linux"));
    }
}
