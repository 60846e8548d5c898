//! Times opening one board with a million edits in its log and with none, with no display.

mod common;
#[path = "../tests/support/mod.rs"]
mod support;

use std::fmt::Write;
use std::fs;
use std::time::Instant;

use serde_json::{Value, json};

use support::Home;

const EDITS: u32 = 1_000_000;
const ROUNDS: usize = 21;
const LONG: &str = "long.inkfield";
const PLAIN: &str = "plain.inkfield";

/// Returns an input log of `EDITS` edits. It draws a dot, selects it, and nudges it round a square.
fn input_log() -> String {
    let header =
        json!({"inkfield_log": 2, "id_seed": 1, "start_time": 0, "window": [1280, 800], "update_hz": 120});
    let command = |name: &str| json!({"order": {"command": name}});
    let click = [json!({"down": "left"}), json!({"up": "left"})]
        .map(|phase| json!({"input": {"pointer": {"phase": phase, "position": [640, 400]}}}));
    let nudges = ["nudge_right", "nudge_down", "nudge_left", "nudge_up"].map(command);
    let cues: Vec<Value> = [&[command("pen")][..], &click, &[command("select")], &click].concat();
    let mut log = format!("{header}\n");
    for cue in cues.iter().chain(nudges.iter().cycle().take(EDITS as usize - 1)) {
        writeln!(log, r#"{{"us":0,"tick":0,"cue":{cue}}}"#).unwrap();
    }
    log
}

/// Makes a board with a long history, and a copy of it with none.
fn make_boards(home: &Home, strokes: u32) {
    eprintln!("making {EDITS} edits on a board of {strokes} strokes");
    home.succeed(&["convert", common::board(strokes).to_str().unwrap(), LONG]);
    fs::write(home.path("log"), input_log()).unwrap();
    home.succeed(&[LONG, "--replay", "log", "--run-for", "1"]);
    home.succeed(&["convert", LONG, PLAIN]);
    for (board, edits) in [(LONG, EDITS), (PLAIN, 0)] {
        home.succeed(&["check", board]);
        let connection = rusqlite::Connection::open(home.path(board)).unwrap();
        assert_eq!(connection.query_row("SELECT count(*) FROM log", [], |row| row.get(0)), Ok(edits));
    }
}

/// Runs the program on the two boards in turn, and returns the median milliseconds of each.
fn medians(home: &Home, before: &[&str], after: &[&str]) -> [f64; 2] {
    let mut times = [Vec::new(), Vec::new()];
    for round in 0..ROUNDS {
        // Each board goes first in every other round.
        for index in [round % 2, 1 - round % 2] {
            let arguments = [before, &[[PLAIN, LONG][index]], after].concat();
            let start = Instant::now();
            home.succeed(&arguments);
            times[index].push(start.elapsed().as_secs_f64() * 1000.0);
        }
    }
    times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    })
}

fn main() {
    println!("| Strokes | Measure | No history | {EDITS} edits | Ratio |\n{}|", "| --- ".repeat(5));
    let sizes: Vec<u32> = std::env::args().filter_map(|argument| argument.parse().ok()).collect();
    for strokes in if sizes.is_empty() { vec![10_000] } else { sizes } {
        let home = Home::new();
        make_boards(&home, strokes);
        let megabytes = [PLAIN, LONG].map(|board| fs::metadata(home.path(board)).unwrap().len() as f64 / 1e6);
        for (name, [plain, long]) in [
            ("Open for editing, ms", medians(&home, &[], &["--run-for", "0"])),
            ("`info`, ms", medians(&home, &["info"], &[])),
            ("File, MB", megabytes),
        ] {
            println!("| {strokes} | {name} | {plain:.1} | {long:.1} | {:.2} |", long / plain);
        }
    }
}
