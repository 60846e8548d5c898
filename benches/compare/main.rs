//! Measures Inkfield beside Xournal++ in one run, and prints the tables of docs/performance.md.

mod boards;
#[path = "../common/mod.rs"]
mod common;
mod measure;
mod probe;
#[path = "../../tests/support/mod.rs"]
mod support;

use measure::Measurements;
use support::{Home, INKFIELD};

const PEER: &str = "/usr/bin/xournalpp";
/// Xournal++ is not run on a board with more strokes than this.
const MAX_PEER_STROKES: u32 = 100_000;
const EDITED_SIZE: u32 = 100_000;

fn print_figures(board: impl std::fmt::Display, name: &str, measurements: Measurements) {
    let Measurements { open, idle_percent, ink, ink_p95, pan, zoom, megabytes } = measurements;
    println!(
        "| {board} | {name} | {open:.2} | {ink:.1} ({ink_p95:.1}) | {:.0} ({:.0}) | {:.0} ({:.0}) | {megabytes:.0} | {idle_percent:.1} |",
        pan.rate, pan.stall, zoom.rate, zoom.stall
    );
}

fn print_ratios(name: &str, ours: Measurements, other: Measurements) {
    let ratio = |figure: fn(&Measurements) -> f64| figure(&ours) / figure(&other);
    println!(
        "| | *{name}* | {:.2} | {:.2} ({:.2}) | {:.2} | {:.2} | {:.2} | |",
        ratio(|measurements| measurements.open),
        ratio(|measurements| measurements.ink),
        ratio(|measurements| measurements.ink_p95),
        ratio(|measurements| measurements.pan.rate),
        ratio(|measurements| measurements.zoom.rate),
        ratio(|measurements| measurements.megabytes),
    );
}

fn main() {
    let sizes = common::sizes(&[1000, 10_000, 100_000, 1_000_000]);
    let mut smallest = None;
    let mut openings = Vec::new();
    let boards: Vec<_> = sizes.iter().map(|&strokes| (strokes, common::board(strokes))).collect();
    println!(
        "| Board | Program | Open, s | Ink, ms (p95) | Pan, fps (stall, ms) | Zoom, fps (stall, ms) | MB | Idle, % |"
    );
    println!("{}|", "| --- ".repeat(8));
    for (strokes, board) in &boards {
        let ours = measure::session(INKFIELD, board);
        print_figures(*strokes, "Inkfield", ours);
        let peer = (*strokes <= MAX_PEER_STROKES).then(|| measure::session(PEER, board));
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
        // The session draws on the board, so it uses a copy and the next run starts from the same state.
        let copy = board.with_extension("copy.inkfield");
        std::fs::copy(&board, &copy).unwrap();
        let ours = measure::session(INKFIELD, &copy);
        std::fs::remove_file(copy).unwrap();
        print_figures(name, "Inkfield", ours);
        if let Some(smallest) = smallest {
            print_ratios(&format!("against {}", sizes[0]), ours, smallest);
        }
    }
    println!(
        "\n| Strokes | Sharp from its own file, s | Against Xournal++ | First picture on reopening, s |\n{}|",
        "| --- ".repeat(4)
    );
    println!("{}", openings.join("\n"));

    if let Some((strokes, board)) = boards.iter().find(|(strokes, _)| *strokes == EDITED_SIZE) {
        println!("\n| On {strokes} strokes | Until the picture is final, or its rate |\n| --- | --- |");
        for (name, figure) in measure::edits(board) {
            println!("| {name} | {figure} |");
        }
    }
}
