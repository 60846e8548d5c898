//! Kills, failing writes and competing windows.

mod crash;
mod rescue;
mod storage;

use std::fmt::Write;
use std::fs;

use serde_json::{Value, json};

use crate::line;
use crate::support::{Area, Desktop, Home, Program, until};

const BOARD: &str = "a.inkfield";
/// Inside the banner, whatever its width.
const BANNER: Area = [480, 70, 320, 3];

/// Returns a log with a stroke every 2 ms for longer than any round lasts, so that the writer is never idle.
fn hurried_log() -> String {
    let mut log =
        json!({"inkfield_log": 1, "id_seed": 1, "start_time": 0, "window": [320, 240], "update_hz": 120})
            .to_string();
    for sample in 0..6000 {
        let phase = [json!({"down": "left"}), json!("move"), json!({"up": "left"})][sample % 3].clone();
        let pointer = json!({"phase": phase, "position": [sample % 300, sample % 211]});
        write!(log, "\n{}", json!({"us": sample * 666, "tick": 0, "cue": {"input": {"pointer": pointer}}}))
            .unwrap();
    }
    log
}

/// Returns the last step that a program has logged as saved.
fn last_saved_step(program: &Program) -> Option<u64> {
    let output = program.output();
    let lines = output.split_inclusive('\n');
    lines.filter_map(|line| line.split_once("saved to step ")?.1.strip_suffix('\n')?.parse().ok()).max()
}

/// Returns whether the banner that reports a failure to save is showing.
fn shows_trouble(desk: &Desktop) -> bool {
    desk.screen.pixels(BANNER).iter().all(|[blue, _, red, _]| red.saturating_sub(*blue) > 8)
}

#[test]
fn after_kill_9_at_any_moment_the_file_is_intact_and_holds_all_that_was_reported_saved() {
    let home = Home::new();
    let mut random = fastrand::Rng::with_seed(9);
    fs::write(home.path("log"), hurried_log()).unwrap();
    let mut held = 0;
    for round in 0..100 {
        let mut program = Program::start(
            home.inkfield(&[BOARD, "--replay", "log", "--run-for", "60"])
                .env("RUST_LOG", "inkfield::store=debug"),
        );
        // Most rounds die among the writes, and the rest while starting up and recovering the last round's log.
        let is_among_writes = round % 5 != 4;
        if is_among_writes {
            until("something is saved", || last_saved_step(&program).is_some());
        }
        std::thread::sleep(std::time::Duration::from_micros(
            random.u64(..if is_among_writes { 40_000 } else { 200_000 }),
        ));
        program.signal(libc::SIGKILL);
        program.wait();
        held = held.max(last_saved_step(&program).unwrap_or(0));

        // Some rounds check a copy, since a log must stay valid when it is copied along with its board.
        let checked = if round % 2 == 0 { BOARD } else { "copy.inkfield" };
        for suffix in ["", "-wal"].into_iter().filter(|_| checked != BOARD) {
            let _ = fs::copy(home.path(format!("{BOARD}{suffix}")), home.path(format!("{checked}{suffix}")));
        }
        let files =
            || ["", "-wal", "-shm"].map(|suffix| fs::read(home.path(format!("{checked}{suffix}"))).ok());
        let before = files();
        home.succeed(&["check", checked]);
        let info: Value = serde_json::from_str(&home.succeed(&["info", "--json", checked])).unwrap();
        assert!(info["strokes"].as_u64().unwrap() >= held, "round {round}: {held} were saved, and {info}");
        assert!(files() == before, "round {round}: reading changed the files");
    }
    assert!(held >= 80);
}

#[test]
fn sigterm_and_sigint_save_a_stroke_in_progress_and_leave_one_file() {
    let desk = Desktop::new();
    for (count, signal) in [(1, libc::SIGTERM), (2, libc::SIGINT)] {
        let mut program = desk.open(&[BOARD]);
        desk.mouse.move_to((400.0, 100.0 * f64::from(count) + 100.0));
        desk.mouse.press(1);
        desk.mouse.move_to((600.0, 100.0 * f64::from(count) + 100.0));
        desk.until_inked(590, 100 * count + 100);
        program.signal(signal);
        assert!(
            program.wait().success()
                && !desk.home.path("a.inkfield-wal").exists()
                && !desk.home.path("a.inkfield-shm").exists()
        );
        assert_eq!(desk.home.items(BOARD).len(), count as usize);
        desk.mouse.release(1);
    }
}

fn limit_file_size(program: &Program, bytes: u64) {
    let limit = libc::rlimit { rlim_cur: bytes, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: `limit` outlives the call, and the old limit is not asked for.
    let status =
        unsafe { libc::prlimit(program.id(), libc::RLIMIT_FSIZE, &raw const limit, std::ptr::null_mut()) };
    assert_eq!(status, 0);
}

#[test]
fn when_writes_fail_a_banner_shows_quitting_asks_and_the_work_is_saved_once_they_work_again() {
    let desk = Desktop::new();
    let mut program = desk.open(&[BOARD]);
    limit_file_size(&program, 1000);
    desk.mouse.drag(1, &line((400.0, 600.0), (600.0, 600.0)));
    until("the banner shows", || shows_trouble(&desk));
    desk.mouse.drag(1, &line((400.0, 650.0), (600.0, 650.0)));

    let is_veiled = || desk.screen.pixels([900, 610, 1, 1])[0][1] < 230;
    desk.screen.close_window();
    until("it asks", is_veiled);
    assert!(program.is_running() && desk.home.items(BOARD).is_empty());
    desk.screen.keys("Escape");
    until("the question goes", || !is_veiled());

    limit_file_size(&program, libc::RLIM_INFINITY);
    until("the banner goes", || !shows_trouble(&desk));
    desk.until_saved(BOARD, 2);
    desk.screen.keys("Ctrl+Q");
    assert!(program.wait().success());
}

#[test]
fn a_second_window_on_a_board_is_told_and_a_dead_ones_lock_does_not_count() {
    let desk = Desktop::new();
    let mut first = desk.open(&[BOARD]);
    desk.mouse.drag(1, &line((400.0, 300.0), (600.0, 300.0)));
    desk.until_saved(BOARD, 1);

    let second = desk.open(&[BOARD]);
    until("the notice shows", || desk.screen.ink([400, 72, 300, 36]) > 100);
    desk.mouse.move_to((700.0, 500.0));
    desk.mouse.press(1);
    desk.mouse.move_to((700.0, 600.0));
    desk.until_inked(500, 400);
    desk.mouse.release(1);
    drop(second);
    desk.until_saved(BOARD, 1);

    first.signal(libc::SIGKILL);
    first.wait();
    let _third = desk.open(&[BOARD]);
    desk.mouse.drag(1, &line((400.0, 500.0), (600.0, 500.0)));
    desk.until_saved(BOARD, 2);
}
