//! The ways in which the program can be ended from outside, none of which may lose work.

use rusqlite::Connection;

use super::{BOARD, shows_trouble};
use crate::support::{Desktop, Program, until};
use crate::{line, points_of};

const RESCUED: &str = ".local/share/inkfield/boards/a (rescued).inkfield";

/// Presses the mouse and draws a line from x = 400 to x = 600, without letting go.
fn begin_stroke(desk: &Desktop, y: i32) {
    desk.mouse.move_to((400.0, y.into()));
    desk.mouse.press(1);
    desk.mouse.move_to((600.0, y.into()));
    desk.until_inked(590, y);
}

/// Asserts that `board` is sound, and holds a line from x = 400 to x = 600 at each of these heights.
#[track_caller]
fn assert_holds_lines(desk: &Desktop, board: &str, heights: &[f64]) {
    desk.home.succeed(&["check", board]);
    let items = desk.home.items(board);
    let ends = items
        .iter()
        .map(points_of)
        .map(|points| [points[0], points[points.len() - 1]].map(|[x, y, ..]| (x.round(), y.round())));
    let expected = heights.iter().map(|&y| [(400.0, y), (600.0, y)]);
    assert_eq!(Vec::from_iter(ends), Vec::from_iter(expected));
}

/// Asserts that a saved stroke, an unsaved one and an unfinished one are all rescued after `end`.
fn assert_rescues(end: impl FnOnce(&mut Desktop, &mut Program)) {
    let mut desk = Desktop::new();
    let mut program = desk.open(&[BOARD]);
    desk.mouse.drag(1, &line((400.0, 300.0), (600.0, 300.0)));
    desk.until_saved(BOARD, 1);
    // Without this table every save fails, while new files can still be written.
    Connection::open(desk.home.path(BOARD)).unwrap().execute_batch("DROP TABLE log").unwrap();
    desk.mouse.drag(1, &line((400.0, 400.0), (600.0, 400.0)));
    until("the banner shows", || shows_trouble(&desk));
    begin_stroke(&desk, 500);

    end(&mut desk, &mut program);
    assert_eq!(program.wait().code(), Some(1));
    assert!(program.output().contains("a (rescued).inkfield"));
    assert_holds_lines(&desk, RESCUED, &[300.0, 400.0, 500.0]);
}

#[test]
fn unsaved_work_is_rescued_when_the_x_server_is_killed() {
    assert_rescues(|desk, _| desk.kill_server());
}

#[test]
fn unsaved_work_is_rescued_when_the_x_server_drops_the_client() {
    assert_rescues(|desk, _| desk.screen.kill_client());
}

#[test]
fn unsaved_work_is_rescued_when_the_window_is_destroyed() {
    assert_rescues(|desk, _| desk.screen.destroy_window());
}

#[test]
fn unsaved_work_is_rescued_on_every_signal_that_asks_the_program_to_end() {
    for signal in [libc::SIGTERM, libc::SIGHUP, libc::SIGINT, libc::SIGQUIT] {
        assert_rescues(|_, program| program.signal(signal));
    }
}

#[test]
fn a_stroke_in_progress_is_saved_when_the_x_server_is_killed() {
    let mut desk = Desktop::new();
    let mut program = desk.open(&[BOARD]);
    begin_stroke(&desk, 300);
    desk.kill_server();
    assert_eq!(program.wait().code(), Some(1));
    // A board that was closed properly is one file.
    assert!(!desk.home.path("a.inkfield-wal").exists());
    assert!(!desk.home.path(RESCUED).exists());
    assert_holds_lines(&desk, BOARD, &[300.0]);
}
