//! Measures Inkfield from outside, each figure beside a baseline from the same run, and prints the table
//! of docs/performance.md. Arguments choose which of the `CASES` to run.

mod boards;
#[path = "../common/mod.rs"]
mod common;
mod edits;
mod handwriting;
mod lesson;
mod library;
mod measure;
mod probe;
mod sharing;
#[path = "../../tests/support/mod.rs"]
mod support;
mod table;

use std::sync::LazyLock;

use boards::OwnCopy;
use measure::{FULL_HD, Measurements, inkfield, session};
use table::Figure::{Megabytes, Milliseconds, PerSecond, Percent, Seconds};
use table::Section;

const PEER: &str = "/usr/bin/xournalpp";

const CASES: [(&str, fn()); 17] = [
    ("1000", || beside_peer("1,000 strokes", 1000, "135 MB, or 1.1")),
    ("100000", || beside_peer("100,000 strokes", 100_000, "below 1")),
    ("million", million),
    ("stacked", stacked),
    ("shapes", shapes),
    ("diagrams", diagrams),
    ("photos", photos),
    ("pdf", pdf),
    ("typing", typing),
    ("edits", edits),
    ("selection", selection),
    ("4k", ink_at_4k),
    ("audience", audience),
    ("lesson", lesson::run),
    ("sharing", sharing::run),
    ("library", library),
    ("handwriting", handwriting::run),
];

/// The baseline for boards that Xournal++ cannot hold.
static SMALL: LazyLock<Measurements> =
    LazyLock::new(|| session(&inkfield(), &OwnCopy::of(&common::board(1000)).path));

fn main() {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let names = CASES.map(|(name, _)| name);
    assert!(wanted.iter().all(|name| names.contains(&name.as_str())), "the cases are {names:?}");
    table::print_header();
    for (name, run) in CASES {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            run();
        }
    }
}

fn print_session(section: &Section, both: [Measurements; 2], [open, stall, memory]: [&str; 3]) {
    section.row("Open", Seconds, both.map(|each| each.open), open);
    section.row("Ink delay", Milliseconds, both.map(|each| each.ink), "");
    section.row("Pan", PerSecond, both.map(|each| each.pan.rate), "");
    section.row("Zoom", PerSecond, both.map(|each| each.zoom.rate), "");
    section.row("Longest stall", Milliseconds, both.map(|each| each.pan.stall.max(each.zoom.stall)), stall);
    section.row("Memory", Megabytes, both.map(|each| each.megabytes), memory);
    section.row("Memory while zooming", Megabytes, both.map(|each| each.busy_megabytes), "");
}

fn beside_peer(name: &str, strokes: u32, memory_target: &str) {
    let board = common::board(strokes);
    let section = Section { board: name, baseline: "Xournal++" };
    let both = [&inkfield(), PEER].map(|program| session(program, &board));
    print_session(&section, both, ["", "50 ms", memory_target]);
    section.row("Ink delay, p95", Milliseconds, both.map(|each| each.ink_p95), "");
    section.row("Idle", Percent, both.map(|each| each.idle_percent), "");
}

fn million() {
    let section = Section { board: "A million strokes", baseline: "10,000" };
    let copies = [1_000_000, 10_000].map(|strokes| OwnCopy::of(&common::board(strokes)));
    let first = copies.each_ref().map(|copy| measure::opening(&copy.path)[1]);
    section.row("Open for the first time", Seconds, first, "3");
    print_session(
        &section,
        copies.each_ref().map(|copy| session(&inkfield(), &copy.path)),
        ["3", "50 ms", "500 MB"],
    );
}

fn stacked() {
    let section = Section { board: "100,000 in one spot", baseline: "100" };
    let both = [100_000, 100].map(|strokes| measure::pile(&OwnCopy::of(&boards::pile(strokes)).path));
    section.row("Shown", Seconds, both.map(|[shown, ..]| shown), "2 s");
    section.row("Ink delay meanwhile", Milliseconds, both.map(|[_, ink, _]| ink), "");
    section.row("Exact and idle", Seconds, both.map(|[.., idle]| idle), "");
}

fn shapes() {
    let ours = session(&inkfield(), &OwnCopy::of(&boards::diagram(10_000)).path);
    print_session(
        &Section { board: "10,000 shapes", baseline: "1,000 strokes" },
        [ours, *SMALL],
        ["", "50 ms", ""],
    );
}

fn diagrams() {
    let charts = [200, 20].map(boards::flowchart);
    assert_eq!(boards::overlaps(&charts[0]), 0);
    let both = charts.map(|chart| measure::opening(&chart)[1]);
    Section { board: "A Mermaid flowchart of 200", baseline: "20" }.row("Open", Seconds, both, "1 s");
    let both = [500, 20].map(|count| edits::dragging_a_box(&OwnCopy::of(&boards::elbows(count)).path));
    let section = Section { board: "500 boxes with elbows", baseline: "20" };
    section.row("Drag one with eight", PerSecond, both.map(|each| each.rate), "");
    section.row("Longest stall", Milliseconds, both.map(|each| each.stall), "");
}

fn photos() {
    let ours = session(&inkfield(), &OwnCopy::of(&boards::photos(200)).path);
    print_session(
        &Section { board: "200 photos", baseline: "1,000 strokes" },
        [ours, *SMALL],
        ["1 s", "50 ms", ""],
    );
}

fn pdf() {
    let section = Section { board: "A PDF of 1,000 pages", baseline: "20 pages" };
    let both = [1000, 20].map(|pages| measure::reading(&boards::pdf(pages), pages));
    section.row("Open", Seconds, both.map(|each| each.open), "1 s");
    section.row("Longest stall", Milliseconds, both.map(|each| each.stall), "50 ms");
    let section = Section { baseline: "the first 30", ..section };
    section.row("Memory over pages 60 to 90", Megabytes, both[0].megabytes, "flat");
}

fn typing() {
    for (board, words_per_paragraph) in [("100 kB of text", 60), ("100 kB in one paragraph", usize::MAX)] {
        let both = [99_000, 6000]
            .map(|bytes| edits::typing(&OwnCopy::of(&boards::text(bytes, words_per_paragraph)).path));
        Section { board, baseline: "6 kB" }.row("A key", Milliseconds, both, "8 ms");
    }
}

fn edits() {
    let [ours, baseline] = [100_000, 1000].map(|strokes| edits::small_edits(&common::board(strokes)));
    for ((name, unit, ours, target), (_, _, baseline, _)) in ours.into_iter().zip(baseline) {
        Section { board: "100,000 strokes", baseline: "1,000" }.row(name, unit, [ours, baseline], target);
    }
}

fn selection() {
    let [ours, baseline] = [100_000, 1000].map(|strokes| edits::whole_board(&common::board(strokes)));
    for ((name, ours), (_, baseline)) in ours.into_iter().zip(baseline) {
        Section { board: "100,000 selected", baseline: "1,000" }.row(
            name,
            Milliseconds,
            [ours, baseline],
            "100 ms",
        );
    }
}

fn ink_at_4k() {
    let both = [(3840, 2160), FULL_HD].map(|screen| measure::ink_delay(&common::board(1000), screen));
    Section { board: "3840 × 2160", baseline: "1920 × 1080" }.row("Ink delay", Milliseconds, both, "1.25");
}

fn audience() {
    let both =
        [true, false].map(|has_audience| measure::ink_delay_beside(&common::board(1000), has_audience));
    Section { board: "With an audience window", baseline: "without" }.row(
        "Ink delay",
        Milliseconds,
        both,
        "1.25",
    );
}

fn library() {
    let section = Section { board: "A library of 2,000", baseline: "20" };
    let both = [2000, 20].map(library::times);
    section.row("Shown", Milliseconds, both.map(|each| each.shown), "300 ms");
    section.row("With its thumbnails", Milliseconds, both.map(|each| each.thumbnails), "");
    section.row("Shown with no index", Milliseconds, both.map(|each| each.first_shown), "");
    section.row("Indexed", Seconds, both.map(|each| each.first_indexed / 1000.0), "");
    section.row("Search", Milliseconds, both.map(|each| each.search), "100 ms");
    section.row("`inkfield search`", Milliseconds, both.map(|each| each.search_command), "");
}
