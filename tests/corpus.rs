//! Real files from other programs, against the counts in their manifest. They are other people's, so
//! they are kept outside the project: in `../shared/corpus`, or wherever `INKFIELD_CORPUS` says.

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::Value;

const COUNTS: [&str; 6] = ["strokes", "shapes", "connectors", "texts", "images", "pages"];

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

/// Each file with its counts. Empty if there is no corpus.
fn manifest() -> Vec<(PathBuf, [u64; 6])> {
    let named = env::var_os("INKFIELD_CORPUS").map(PathBuf::from);
    let usual = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus");
    let Some(folder) = named.or(usual.exists().then_some(usual)) else {
        // Not `eprintln!`, which a passing test swallows.
        std::io::stderr().write_all(b"skipped: there is no corpus; INKFIELD_CORPUS names one\n").unwrap();
        return Vec::new();
    };
    let table = fs::read_to_string(folder.join("MANIFEST.tsv")).unwrap();
    let (header, rows) = table.split_once('\n').unwrap();
    let entry = |row: &str| {
        let row: HashMap<&str, &str> = header.split('\t').zip(row.split('\t')).collect();
        (folder.join(row["file"]), COUNTS.map(|kind| row[kind].parse().unwrap()))
    };
    assert!(!rows.is_empty());
    rows.lines().map(entry).collect()
}

#[test]
fn every_file_holds_what_the_manifest_says() {
    for (file, counts) in manifest() {
        assert_eq!(counts_of(&file), counts, "{COUNTS:?} of {}", file.display());
    }
}

#[test]
fn a_file_written_in_its_own_format_again_keeps_its_counts() {
    let scratch = tempfile::tempdir().unwrap();
    for (file, counts) in manifest() {
        let copy = scratch.path().join(match file.parent().and_then(|folder| folder.file_name()?.to_str()) {
            Some("excalidraw") => "copy.excalidraw",
            Some("xournal") => "copy.xopp",
            _ => continue,
        });
        inkfield(
            Command::new(env!("CARGO_BIN_EXE_inkfield")).args(["convert", "--force"]).args([&file, &copy]),
        );
        let ([items @ .., pages], [copied @ .., copied_pages]) = (counts, counts_of(&copy));
        assert_eq!(copied, items, "{COUNTS:?} of a copy of {}", file.display());
        // Ink that lies beside the pages is given one more.
        assert!(copied_pages == pages || (pages > 0 && copied_pages == pages + 1), "{}", file.display());
    }
}
