//! Measures how well and how fast real people's handwriting is searched. docs/handwriting.md has the method.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde::Deserialize;

use crate::measure::{FULL_HD, inkfield, percentile};
use crate::probe::Probe;
use crate::support::{Desktop, Home, Program, WindowSize, handwriting, until};
use crate::table::Figure::{Megabytes, Milliseconds, Seconds};
use crate::table::Section;

/// Three and a half pages of dense writing.
const LONG_NOTES: (&str, f64) = ("xournal/handwritten-maths.xopp", 3.5);

/// One labelled line of writing.
struct Line {
    part: &'static str,
    file: &'static str,
    edges: [f64; 4],
    words: Vec<&'static str>,
}

#[derive(Deserialize)]
struct Hit {
    source: String,
    bounds: [f64; 4],
}

#[derive(Clone, Copy, Default)]
struct Score {
    words: usize,
    found: usize,
    results: usize,
    false_results: usize,
}

pub fn run() {
    let beside_checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus");
    let corpus = std::env::var_os("INKFIELD_CORPUS").map_or(beside_checkout, PathBuf::from);
    let Some(models) = handwriting::models().filter(|_| corpus.join(LONG_NOTES.0).exists()) else {
        return eprintln!("skipped the handwriting: it needs the model and the corpus");
    };
    reading_time(&corpus.join(LONG_NOTES.0), &models);
    while_reading(&corpus.join(LONG_NOTES.0), &models);
    accuracy(&corpus, &models);
}

fn search(home: &Home, models: &Path, word: &str, board: &Path) -> Vec<Hit> {
    let mut command = home.command(inkfield());
    let output = command.env("INKFIELD_MODELS", models).args(["search", "--json", word]).arg(board).output();
    let hits: Vec<Hit> = serde_json::from_slice(&output.unwrap().stdout).unwrap();
    hits.into_iter().filter(|hit| hit.source == "ink").collect()
}

fn reading_time(board: &Path, models: &Path) {
    let home = Home::new();
    let seconds = [(); 2].map(|()| {
        let start = Instant::now();
        assert!(!search(&home, models, "gilt", board).is_empty());
        start.elapsed().as_secs_f64() / LONG_NOTES.1
    });
    Section { board: "A page of handwriting", baseline: "from the cache" }
        .row("Search", Seconds, seconds, "10 s");
}

fn while_reading(board: &Path, models: &Path) {
    let both = [models, Path::new("none")].map(|folder| {
        let desktop = Desktop::start(FULL_HD.0, FULL_HD.1, WindowSize::Maximised);
        desktop.home.write_settings("predict_ink = false");
        let mut command = desktop.home.command(inkfield());
        let program = Program::start(
            command.env("INKFIELD_MODELS", folder).env("RUST_LOG", "inkfield=info").arg(board),
        );
        let probe = Probe { desktop: &desktop, program: &program };
        until("the window shows", || desktop.screen.title().ends_with("– Inkfield"));
        probe.until_idle();
        // After a stroke, all that is in view is read.
        desktop.screen.keys("Shift+1");
        probe.until_idle();
        probe.ink_delays(600);
        until("the reading has begun", || folder != models || program.output().contains("new lines"));
        let delay = percentile([440, 500].into_iter().flat_map(|y| probe.ink_delays(y)).collect(), 50);
        probe.until_idle();
        (delay, program.megabytes())
    });
    let section = Section { board: "Reading handwriting", baseline: "no model" };
    section.row("Ink delay", Milliseconds, both.map(|(delay, _)| delay), "1.1");
    section.row("Memory afterwards", Megabytes, both.map(|(_, megabytes)| megabytes), "1.1");
}

fn labels() -> Vec<Line> {
    let line = |row: &'static str| {
        let [part, file, edges, words] = Vec::from_iter(row.split('\t')).try_into().unwrap();
        let edges = Vec::from_iter(edges.split(' ').map(|edge| edge.parse().unwrap())).try_into().unwrap();
        Line { part, file, edges, words: words.split(' ').collect() }
    };
    include_str!("handwriting.tsv").lines().filter(|row| !row.starts_with('#')).map(line).collect()
}

/// Searches each file for every word of its part, so that most searches should find nothing.
fn accuracy(corpus: &Path, models: &Path) {
    let home = Home::new();
    let labels = labels();
    println!("\n| Part | File | Words | Found | False results |\n{}|", "| --- ".repeat(5));
    for part in ["tuning", "held out"] {
        let lines = Vec::from_iter(labels.iter().filter(|line| line.part == part));
        let words = BTreeSet::from_iter(lines.iter().flat_map(|line| line.words.iter().copied()));
        let mut scores = BTreeMap::<&str, Score>::new();
        for file in BTreeSet::from_iter(lines.iter().map(|line| line.file)) {
            let lines = Vec::from_iter(lines.iter().copied().filter(|line| line.file == file));
            for word in &words {
                let hits = search(&home, models, word, &corpus.join(file));
                for name in [file, "All"] {
                    scores.entry(name).or_default().add(word, &hits, &lines);
                }
            }
        }
        for (file, Score { words, found, results, false_results }) in scores {
            let [found, wrong] = [(found, words), (false_results, results)]
                .map(|(some, all)| 100.0 * some as f64 / all as f64);
            println!("| {part} | {file} | {words} | {found:.0}% | {wrong:.1}% |");
        }
    }
}

impl Score {
    /// A result is true if it lies on a line that has the word, alone or within a longer one.
    fn add(&mut self, word: &str, hits: &[Hit], lines: &[&Line]) {
        for line in lines {
            let written = line.words.iter().filter(|&&label| label == word).count();
            self.words += written;
            self.found += written.min(hits.iter().filter(|hit| line.holds(hit)).count());
        }
        let has_word = |line: &Line| line.words.iter().any(|label| label.contains(word));
        self.results += hits.len();
        self.false_results +=
            hits.iter().filter(|hit| !lines.iter().any(|line| line.holds(hit) && has_word(line))).count();
    }
}

impl Line {
    fn holds(&self, hit: &Hit) -> bool {
        let is_within = |axis: usize| {
            (self.edges[axis]..=self.edges[axis + 2])
                .contains(&hit.bounds[axis].midpoint(hit.bounds[axis + 2]))
        };
        is_within(0) && is_within(1)
    }
}
