//! Measures showing and searching the library.

use std::fs;
use std::time::Instant;

use serde_json::json;

use crate::measure::{FULL_HD, inkfield, percentile};
use crate::probe::{Probe, milliseconds};
use crate::support::{Area, Desktop, Home, WindowSize, until};

const DISTINCT_BOARDS: usize = 20;
const ROUNDS: usize = 5;
/// The titles of the first row of cards, which come with the listing and do not wait for the thumbnails.
const FIRST_TITLES: Area = [270, 356, 1000, 20];
const ALL_CARDS: Area = [270, 230, 1380, 740];
const FIRST_RESULTS: Area = [270, 230, 600, 200];
const WORDS: [&str; 12] = [
    "angle",
    "chord",
    "circle",
    "radius",
    "tangent",
    "théorème",
    "proof",
    "vector",
    "三平方の定理",
    "円の面積",
    "the",
    "of",
];

/// The times are in milliseconds, from a key until the picture is final.
#[derive(Clone, Copy)]
pub struct Times {
    /// The first time that the library is shown, it has no index.
    pub first_shown: f64,
    pub first_indexed: f64,
    pub shown: f64,
    pub thumbnails: f64,
    /// The slowest of a rare word, a word that is in most texts, and a single letter.
    pub search: f64,
    pub search_command: f64,
}

pub fn times(boards: usize) -> Times {
    let desktop = Desktop::start(FULL_HD.0, FULL_HD.1, WindowSize::Maximised);
    let home = &desktop.home;
    fill_library(home, boards);
    let program = desktop.open_with(&mut home.command(inkfield()));
    let probe = Probe { desktop: &desktop, program: &program };
    let press = |keys| desktop.screen.keys(keys);
    let close = || probe.response_time(ALL_CARDS, || press("Escape"));
    let open = |area| {
        for key in ["Ctrl", "Shift"] {
            desktop.screen.press(key);
        }
        let time = probe.response_time(area, || desktop.screen.tap("O"));
        for key in ["Ctrl", "Shift"] {
            desktop.screen.release(key);
        }
        time
    };

    let start = Instant::now();
    press("Ctrl+Shift+O");
    let is_dimmed = || desktop.screen.pixels([5, 540, 1, 1])[0][1] < 230;
    until("the library shows", || is_dimmed() && desktop.screen.ink(FIRST_TITLES) > 0);
    let first_shown = milliseconds(start.elapsed());
    // The index's name changes with its version.
    let mut cached = fs::read_dir(home.path(".cache/inkfield")).unwrap().map(|entry| entry.unwrap().path());
    let index = cached.find(|path| path.extension().is_some_and(|extension| extension == "sqlite"));
    let index = rusqlite::Connection::open(index.unwrap()).unwrap();
    let indexed = || index.query_row("SELECT count(*) FROM boards", [], |row| row.get::<_, u32>(0)).unwrap();
    until("every board is indexed", || indexed() as usize >= boards);
    let first_indexed = milliseconds(start.elapsed());
    close();
    let median_opening = |area| percentile(Vec::from_iter((0..ROUNDS).map(|_| (open(area), close()).0)), 50);
    let [shown, thumbnails] = [FIRST_TITLES, ALL_CARDS].map(median_opening);

    let search = |(start, last_key): (&str, &str)| {
        press("Ctrl+Shift+F");
        probe.response_time(ALL_CARDS, || desktop.screen.type_text(start));
        let time = probe.response_time(FIRST_RESULTS, || desktop.screen.tap(last_key));
        close();
        time
    };
    let median_search = |word| percentile(Vec::from_iter((0..ROUNDS).map(|_| search(word))), 50);
    let search =
        [("topic1", "7"), ("circl", "E"), ("", "E")].map(median_search).into_iter().fold(0.0, f64::max);
    let run_command = |_| {
        let start = Instant::now();
        assert!(home.command(inkfield()).args(["search", "topic17"]).output().unwrap().status.success());
        milliseconds(start.elapsed())
    };
    let search_command = percentile((0..ROUNDS).map(run_command).collect(), 50);
    Times { first_shown, first_indexed, shown, thumbnails, search, search_command }
}

/// Writes boards of 200 strokes and 20 texts each, in folders of 100.
fn fill_library(home: &Home, count: usize) {
    let mut random = fastrand::Rng::with_seed(1);
    for number in 0..DISTINCT_BOARDS {
        let mut items = Vec::new();
        for row in 0..20 {
            let words = Vec::from_iter((0..8).map(|_| WORDS[random.usize(..WORDS.len())])).join(" ");
            let text = if row == 0 { format!("topic{number}") } else { words };
            items.push(json!({"kind": "text", "text": text, "position": [0, 50 * row]}));
            for column in 0..10 {
                let point = |step: i32| [800 + 70 * column + step, 50 * row + random.i32(0..30)];
                items.push(json!({"kind": "stroke", "points": Vec::from_iter((0..40).map(point))}));
            }
        }
        fs::write(home.path("source.json"), json!({"inkfield": 1, "items": items}).to_string()).unwrap();
        let arguments = ["convert", "source.json", &format!("{number}.inkfield")];
        assert!(home.command(inkfield()).args(arguments).status().unwrap().success());
    }
    for number in 0..count {
        let folder = home.path(format!(".local/share/inkfield/boards/Class {}", number / 100));
        fs::create_dir_all(&folder).unwrap();
        let source = home.path(format!("{}.inkfield", number % DISTINCT_BOARDS));
        fs::copy(source, folder.join(format!("Lesson {number}.inkfield"))).unwrap();
    }
}
