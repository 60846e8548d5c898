//! Measures Inkfield beside Xournal++ in one run, and prints the tables of docs/performance.md.

mod boards;
#[path = "../common/mod.rs"]
mod common;
mod measure;
mod probe;
#[path = "../../tests/support/mod.rs"]
mod support;

use measure::Lesson;
use support::{Home, INKFIELD};

const PEER: &str = "/usr/bin/xournalpp";
/// The peer is not tried on a larger board.
const PEERS_LIMIT: u32 = 100_000;
const EDITED_SIZE: u32 = 100_000;

fn print_figures(board: impl std::fmt::Display, name: &str, lesson: Lesson) {
    let Lesson { open, idle_percent, ink, ink_p95, pan, zoom, megabytes } = lesson;
    println!(
        "| {board} | {name} | {open:.2} | {ink:.1} ({ink_p95:.1}) | {:.0} ({:.0}) | {:.0} ({:.0}) | {megabytes:.0} | {idle_percent:.1} |",
        pan.rate, pan.stall, zoom.rate, zoom.stall
    );
}

fn print_ratios(name: &str, ours: Lesson, other: Lesson) {
    let ratio = |figure: fn(&Lesson) -> f64| figure(&ours) / figure(&other);
    println!(
        "| | *{name}* | {:.2} | {:.2} ({:.2}) | {:.2} | {:.2} | {:.2} | |",
        ratio(|lesson| lesson.open),
        ratio(|lesson| lesson.ink),
        ratio(|lesson| lesson.ink_p95),
        ratio(|lesson| lesson.pan.rate),
        ratio(|lesson| lesson.zoom.rate),
        ratio(|lesson| lesson.megabytes),
    );
}

fn main() {
    let (sizes, mut smallest, mut openings) =
        (common::sizes(&[1000, 10_000, 100_000, 1_000_000]), None, Vec::new());
    let boards: Vec<_> = sizes.iter().map(|&strokes| (strokes, common::board(strokes))).collect();
    println!(
        "| Board | Program | Open, s | Ink, ms (p95) | Pan, fps (stall, ms) | Zoom, fps (stall, ms) | MB | Idle, % |"
    );
    println!("{}|", "| --- ".repeat(8));
    for (strokes, board) in &boards {
        let ours = measure::lesson(INKFIELD, board);
        print_figures(*strokes, "Inkfield", ours);
        let peer = (*strokes <= PEERS_LIMIT).then(|| measure::lesson(PEER, board));
        if let Some(peer) = peer {
            print_figures(*strokes, "Xournal++", peer);
            print_ratios("ratio", ours, peer);
        } else if let Some(smallest) = smallest {
            print_ratios(&format!("against {}", sizes[0]), ours, smallest);
        }
        smallest.get_or_insert(ours);

        let home = Home::new();
        home.succeed(&["convert", board.to_str().unwrap(), "own.inkfield"]);
        let [[_, open], [first_again, _]] = [(); 2].map(|()| measure::opening(&home.path("own.inkfield")));
        let ratio = peer.map_or(String::new(), |peer| format!("{:.2}", open / peer.open));
        openings.push(format!("| {strokes} | {open:.2} | {ratio} | {first_again:.2} |"));
    }
    for (name, board) in [("10000 shapes", boards::diagram(10_000)), ("200 photos", boards::photos(200))] {
        // The lesson draws on it, and the next run should find it as this one did.
        let copy = board.with_extension("copy.inkfield");
        std::fs::copy(&board, &copy).unwrap();
        let ours = measure::lesson(INKFIELD, &copy);
        std::fs::remove_file(copy).unwrap();
        print_figures(name, "Inkfield", ours);
        smallest
            .into_iter()
            .for_each(|smallest| print_ratios(&format!("against {}", sizes[0]), ours, smallest));
    }
    println!(
        "\n| Strokes | Sharp from its own file, s | Against Xournal++ | First picture on reopening, s |\n{}|",
        "| --- ".repeat(4)
    );
    println!("{}", openings.join("\n"));

    if let Some((strokes, board)) = boards.iter().find(|(strokes, _)| *strokes == EDITED_SIZE) {
        println!("\n| On {strokes} strokes | Until the picture is final, or its rate |\n| --- | --- |");
        measure::edits(board).iter().for_each(|(name, figure)| println!("| {name} | {figure} |"));
    }
}
