//! Checks real files from other programs against the counts in their manifest. The files are other people's,
//! so they are kept outside the project: in `../shared/corpus` and `../shared/corpus-more`, or wherever
//! `INKFIELD_CORPUS` says. Without a corpus, the tests are reported as ignored.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use libtest_mimic::{Arguments, Completion, Trial};
use serde_json::Value;

const COUNTS: [&str; 6] = ["strokes", "shapes", "connectors", "texts", "images", "pages"];

fn main() -> ExitCode {
    let trials = vec![
        trial("every_file_holds_what_the_manifest_says", every_file_holds_what_the_manifest_says),
        trial(
            "a_file_written_in_its_own_format_again_keeps_its_counts",
            a_file_written_in_its_own_format_again_keeps_its_counts,
        ),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

/// Returns a test that runs on each folder of the corpus, or is skipped if there is no corpus.
fn trial(name: &str, test: fn(&Path)) -> Trial {
    Trial::ignorable_test(name, move || {
        let named = env::var_os("INKFIELD_CORPUS").map(PathBuf::from);
        let usual = ["corpus", "corpus-more"]
            .map(|name| Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(name));
        let folders = named.map_or_else(
            || usual.into_iter().filter(|folder| folder.exists()).collect(),
            |folder| vec![folder],
        );
        if folders.is_empty() {
            return Ok(Completion::ignored_with("skipped: there is no corpus; INKFIELD_CORPUS names one"));
        }
        for folder in &folders {
            test(folder);
        }
        Ok(Completion::Completed)
    })
}

fn inkfield(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn counts_of(file: &Path) -> [u64; 6] {
    let info = inkfield(Command::new(env!("CARGO_BIN_EXE_inkfield")).args(["info", "--json"]).arg(file));
    let info: Value = serde_json::from_slice(&info).unwrap();
    COUNTS.map(|kind| info[kind].as_u64().unwrap())
}

/// Returns each file of the corpus with its expected counts.
fn manifest(folder: &Path) -> Vec<(PathBuf, [u64; 6])> {
    let table = fs::read_to_string(folder.join("MANIFEST.tsv")).unwrap();
    let (header, rows) = table.split_once('\n').unwrap();
    let entry = |row: &str| {
        let row: HashMap<&str, &str> = header.split('\t').zip(row.split('\t')).collect();
        (folder.join(row["file"]), COUNTS.map(|kind| row[kind].parse().unwrap()))
    };
    assert!(!rows.is_empty());
    rows.lines().map(entry).collect()
}

fn every_file_holds_what_the_manifest_says(corpus: &Path) {
    for (file, counts) in manifest(corpus) {
        assert_eq!(counts_of(&file), counts, "{COUNTS:?} of {}", file.display());
    }
}

fn a_file_written_in_its_own_format_again_keeps_its_counts(corpus: &Path) {
    let scratch = tempfile::tempdir().unwrap();
    for (file, counts) in manifest(corpus) {
        let copy = scratch.path().join(match file.parent().and_then(|folder| folder.file_name()?.to_str()) {
            Some("excalidraw") => "copy.excalidraw",
            Some("xournal") => "copy.xopp",
            _ => continue,
        });
        inkfield(
            Command::new(env!("CARGO_BIN_EXE_inkfield")).args(["convert", "--force"]).args([&file, &copy]),
        );
        let [items @ .., pages] = counts;
        let [copied @ .., copied_pages] = counts_of(&copy);
        assert_eq!(copied, items, "{COUNTS:?} of a copy of {}", file.display());
        // Ink that lies beside the pages is put on one more page.
        assert!(copied_pages == pages || (pages > 0 && copied_pages == pages + 1), "{}", file.display());
    }
}
