//! Stale logs, long names, leftover temporary files, full disks and FUSE mounts.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use super::{BOARD, hurried_log, last_saved_step, shows_trouble};
use crate::line;
use crate::support::{Desktop, Home, Program, until};

/// A file system that is mounted on the folder `mount` in a home, until this is dropped.
struct Mount(PathBuf);

impl Mount {
    /// Runs `command` with the folder as its last argument. Says so and returns `None` if it fails.
    fn new(home: &Home, command: &mut Command) -> Option<Self> {
        let folder = home.path("mount");
        fs::create_dir(&folder).unwrap();
        if command.arg(&folder).output().is_ok_and(|output| output.status.success()) {
            return Some(Self(folder));
        }
        // Writing directly gets past the capture of a passing test's output.
        let message = format!("skipped: this user or system cannot run {command:?}\n");
        std::io::stderr().write_all(message.as_bytes()).unwrap();
        None
    }

    fn fuse(home: &Home, options: &[&str]) -> Option<Self> {
        fs::create_dir(home.path("server-side")).unwrap();
        Self::new(
            home,
            Command::new("bindfs").arg("--no-allow-other").args(options).arg(home.path("server-side")),
        )
    }
}

impl Drop for Mount {
    fn drop(&mut self) {
        for command in [["umount", "-l"], ["fusermount3", "-uz"]] {
            let output = Command::new(command[0]).arg(command[1]).arg(&self.0).output();
            if output.is_ok_and(|output| output.status.success()) {
                break;
            }
        }
    }
}

/// Starts drawing on `board` without a pause, and returns once `steps` steps are saved.
fn start_drawing(home: &Home, board: &str, steps: u64) -> Program {
    fs::write(home.path("log"), hurried_log()).unwrap();
    let mut command = home.inkfield(&[board, "--replay", "log", "--run-for", "60"]);
    let program = Program::start(command.env("RUST_LOG", "inkfield::store=debug"));
    until("the strokes are saved", || last_saved_step(&program) >= Some(steps));
    program
}

/// Kills the program, and returns the last step that it saved.
fn kill(mut program: Program) -> u64 {
    program.signal(libc::SIGKILL);
    program.wait();
    last_saved_step(&program).unwrap_or(0)
}

fn open_and_close(home: &Home, board: &str) {
    fs::write(home.path("idle"), hurried_log().lines().next().unwrap()).unwrap();
    home.succeed(&[board, "--replay", "idle", "--run-for", "0.1"]);
}

fn strokes(home: &Home, board: &str) -> u64 {
    let info: Value = serde_json::from_str(&home.succeed(&["info", "--json", board])).unwrap();
    info["strokes"].as_u64().unwrap()
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap().flatten();
    entries.map(|entry| entry.file_name().into_string().unwrap()).collect()
}

/// Asserts that `board` can be read while it is drawn on, survives a kill, and is one file once closed.
fn assert_survives_a_kill(home: &Home, board: &str) {
    let program = start_drawing(home, board, 20);
    assert!(strokes(home, board) >= 20);
    let refused = home.run(&["convert", "--force", "other.json", board]);
    assert!(String::from_utf8_lossy(&refused.stderr).contains("another window"), "{refused:?}");
    let saved = kill(program);
    home.succeed(&["check", board]);
    let count = strokes(home, board);
    assert!(count >= saved);
    open_and_close(home, board);
    assert_eq!(strokes(home, board), count);
    let folder = home.path(board).parent().unwrap().to_owned();
    until("the board is one file", || names_in(&folder).len() == 1);
}

/// Returns a home that holds a board of one stroke, as `other.json`.
fn home_with_a_stroke() -> Home {
    let home = Home::new();
    let board = r#"{"inkfield": 1, "items": [{"kind": "stroke", "points": [[0, 0], [9, 9]]}]}"#;
    fs::write(home.path("other.json"), board).unwrap();
    home
}

#[test]
fn a_backup_copied_over_a_crashed_board_opens_as_it_is_and_the_log_is_kept() {
    let home = home_with_a_stroke();
    home.succeed(&["convert", "other.json", "backup.inkfield"]);
    // A kill just after a checkpoint leaves no log to be stale.
    let mut log = Vec::new();
    until("a kill leaves a log", || {
        kill(start_drawing(&home, BOARD, 5));
        log = fs::read(home.path("a.inkfield-wal")).unwrap();
        log.len() > 50_000
    });
    fs::copy(home.path("backup.inkfield"), home.path(BOARD)).unwrap();
    assert_eq!(strokes(&home, BOARD), 1);
    open_and_close(&home, BOARD);
    assert_eq!(strokes(&home, BOARD), 1);
    assert!(fs::read(home.path("a (stale).wal")).unwrap() == log);
}

#[test]
fn a_board_with_the_longest_name_survives_a_kill() {
    let home = home_with_a_stroke();
    fs::create_dir(home.path("boards")).unwrap();
    assert_survives_a_kill(&home, &format!("boards/{}.inkfield", "é".repeat(123)));
}

#[test]
fn a_board_survives_a_kill_on_mounts_that_refuse_shared_memory_chmod_or_renaming() {
    for options in [&["-o", "direct_io"][..], &["--chmod-deny"], &["--rename-deny"]] {
        let home = home_with_a_stroke();
        let Some(_mount) = Mount::fuse(&home, options) else { return };
        assert_survives_a_kill(&home, "mount/a.inkfield");
        home.succeed(&["convert", "--force", "other.json", "mount/a.inkfield"]);
        assert_eq!(strokes(&home, "mount/a.inkfield"), 1, "{options:?}");
    }
}

#[test]
fn on_a_mount_that_may_be_remote_there_is_no_shared_index_and_no_flock() {
    let home = Home::new();
    let Some(_mount) = Mount::fuse(&home, &[]) else { return };
    let _program = start_drawing(&home, "mount/a.inkfield", 1);
    assert!(!home.path("mount/a.inkfield-shm").exists());
    fs::File::open(home.path("mount/a.inkfield")).unwrap().try_lock().unwrap();
}

#[test]
fn on_a_full_disk_a_board_is_read_and_opened_and_is_saved_once_there_is_room() {
    let board = "mount/a.inkfield";
    // The first disk runs out of blocks, and the second out of inodes.
    for limits in ["size=1m", "size=1m,nr_inodes=3"] {
        let desk = Desktop::new();
        let home = &desk.home;
        let mut mount = Command::new("mount");
        let Some(_mount) = Mount::new(home, mount.args(["-t", "tmpfs", "-o", limits, "tmpfs"])) else {
            return;
        };
        open_and_close(home, BOARD);
        fs::copy(home.path(BOARD), home.path(board)).unwrap();
        fs::write(home.path("mount/filler"), vec![1; 2 << 20]).unwrap_err();
        home.succeed(&["check", board]);
        assert_eq!(names_in(&home.path("mount")).len(), 2);

        let mut program = desk.open(&[board]);
        desk.mouse.drag(1, &line((400.0, 600.0), (600.0, 600.0)));
        until("the banner shows", || shows_trouble(&desk));
        assert_eq!(strokes(home, board), 0);
        fs::remove_file(home.path("mount/filler")).unwrap();
        until("the banner goes", || !shows_trouble(&desk));
        desk.until_saved(board, 1);
        desk.screen.keys("Ctrl+Q");
        assert!(program.wait().success());
        assert_eq!(names_in(&home.path("mount")), [BOARD]);
    }
}

#[test]
fn a_temporary_file_is_removed_once_its_process_is_dead_and_not_before() {
    let home = Home::new();
    kill(start_drawing(&home, BOARD, 300));
    let has_temporary_file = || names_in(&home.path("")).iter().any(|name| name.starts_with(".inkfield-"));
    let mut export = Program::start(&mut home.inkfield(&["convert", BOARD, "slow.gif"]));
    until("the export begins", has_temporary_file);
    export.signal(libc::SIGSTOP);
    open_and_close(&home, BOARD);
    assert!(has_temporary_file());
    kill(export);
    open_and_close(&home, BOARD);
    assert!(!has_temporary_file());
}
