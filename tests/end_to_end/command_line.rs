//! Tests the commands, their messages and their exit codes.

use std::fs;
use std::io::Write;

use serde_json::{Value, json};

use crate::support::Home;

const XOURNAL: &str = r##"<?xml version="1.0"?>
<xournal><page width="75" height="75"><layer>
<stroke tool="pen" color="#ff0000ff" width="2">10 10 50.5 10</stroke>
</layer></page></xournal>"##;

fn copy_fixture(home: &Home, name: &str) {
    fs::copy(format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR")), home.path(name)).unwrap();
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[track_caller]
fn assert_fails(home: &Home, arguments: &[&str], code: i32, message: &str) {
    let output = home.run(arguments);
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(code) && stderr.contains(message),
        "{arguments:?} gave {}: {stderr}",
        output.status
    );
}

/// Puts each asset's bytes in place of its key, which is only a name. Version 1 had no seeds to write.
fn comparable(mut board: Value) -> Value {
    let assets = board["assets"].take();
    for item in board["items"].as_array_mut().unwrap() {
        item.as_object_mut().unwrap().remove("seed");
        if let Some(key) = item["asset"].as_str() {
            item["asset"] = assets.get(key).unwrap().clone();
        }
    }
    board
}

#[test]
fn a_board_of_each_format_version_opens_whole() {
    let home = Home::new();
    for [board, json] in ["format-1", "format-1-figures", "format-2"]
        .map(|name| [format!("{name}.inkfield"), format!("{name}.json")])
    {
        copy_fixture(&home, &board);
        copy_fixture(&home, &json);
        home.succeed(&["check", &board]);
        home.succeed(&["convert", "--force", &board, "now.json"]);
        let [now, then] = ["now.json", &json]
            .map(|name| serde_json::from_slice::<Value>(&fs::read(home.path(name)).unwrap()).unwrap());
        assert_eq!(comparable(now), comparable(then));
    }
}

#[test]
fn json_in_and_out_again_loses_nothing_and_leaves_no_other_file() {
    let home = Home::new();
    copy_fixture(&home, "format-1.json");
    home.succeed(&["convert", "format-1.json", "a.inkfield"]);
    home.succeed(&["info", "a.inkfield"]);
    home.succeed(&["convert", "a.inkfield", "b.JSON"]);
    assert_eq!(
        fs::read_to_string(home.path("b.JSON")).unwrap(),
        fs::read_to_string(home.path("format-1.json")).unwrap()
    );
    assert_eq!(fs::read_dir(home.path("")).unwrap().count(), 3);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved_or_named() {
    let home = Home::new();
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>();
    let mut zipped = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    zipped.start_file("content.xml", zip::write::SimpleFileOptions::default()).unwrap();
    zipped.write_all(XOURNAL.as_bytes()).unwrap();
    for bytes in [
        XOURNAL.into(),
        gzipped(XOURNAL.as_bytes()),
        zipped.finish().unwrap().into_inner(),
        format!("\u{feff}{}", XOURNAL.replace('\n', "\r\n").replace("50.5", "50,5")).into(),
        utf16(&format!("\u{feff}{XOURNAL}")),
        gzipped(&utf16(&format!("\u{feff}{XOURNAL}"))),
    ] {
        fs::write(home.path("-odd 名.JSON"), bytes).unwrap();
        let info: Value =
            serde_json::from_str(&home.succeed(&["info", "--json", "--", "-odd 名.JSON"])).unwrap();
        assert_eq!(
            [&info["format"], &info["strokes"], &info["bounds"], &info["warnings"]],
            [&json!("xournal"), &json!(1), &json!([0.0, 0.0, 100.0, 100.0]), &json!([])]
        );
        home.succeed(&["convert", "--force", "--", "-odd 名.JSON", "read.inkfield"]);
        let points = crate::points_of(&home.items("read.inkfield")[1]);
        assert!((points[1][0] - 50.5 * 4.0 / 3.0).abs() < 1e-6, "{points:?}");
    }
}

#[test]
fn bad_files_exit_with_1_and_bad_arguments_with_2_and_each_says_why() {
    let home = Home::new();
    copy_fixture(&home, "format-1.inkfield");
    let whole = fs::read(home.path("format-1.inkfield")).unwrap();
    fs::write(home.path("short.inkfield"), &whole[..whole.len() - 4096]).unwrap();
    fs::write(
        home.path("bomb.xopp"),
        [gzipped(b"<xournal><page>"), gzipped(&vec![b' '; 8 << 20]).repeat(40)].concat(),
    )
    .unwrap();
    for (arguments, code, message) in [
        ("info missing.xopp", 1, "missing.xopp: No such file"),
        ("info .", 1, "it is a folder"),
        ("info bomb.xopp", 1, "elements is larger than 128 MiB"),
        ("check short.inkfield", 1, "cut short"),
        ("info short.inkfield", 1, "short.inkfield: it is damaged"),
        ("short.inkfield --run-for 0.1", 0, "short.inkfield is damaged"),
        ("bomb.xopp --run-for 0.1", 1, "elements is larger than 128 MiB"),
        ("convert format-1.inkfield short.inkfield", 1, "--force"),
        ("convert format-1.inkfield format-1.inkfield --force", 1, "onto itself"),
        ("convert format-1.inkfield no/where.json", 1, "cannot write no/where.json"),
        ("--record format-1.inkfield --run-for 0.1", 1, "is not a log"),
        ("convert format-1.inkfield a.doc", 2, "must end in one of .png"),
        ("--update-hz 0", 2, "--update-hz"),
        ("--time-scale nan", 2, "--time-scale"),
        ("--screenshot a.png", 2, "--run-for"),
    ] {
        assert_fails(&home, &arguments.split(' ').collect::<Vec<_>>(), code, message);
    }
    assert!(fs::read(home.path("format-1.inkfield")).unwrap() == whole);
    home.succeed(&["convert", "--salvage", "short.inkfield", "rescued.inkfield"]);
    assert_eq!(home.items("rescued.inkfield"), home.items("format-1.inkfield"));
}

#[test]
fn with_no_display_a_launch_says_so_and_a_timed_run_goes_on_offscreen() {
    let home = Home::new();
    assert_fails(&home, &[], 1, "--run-for");
    let report: Value = serde_json::from_str(&home.succeed(&[
        "--run-for",
        "0.5",
        "--update-hz",
        "60",
        "--time-scale",
        "2",
        "--screenshot",
        "a.png",
    ]))
    .unwrap();
    let number = |field: &str| report[field].as_f64().unwrap();
    assert!(
        ((number("seconds") - number("dropped_seconds")) * 120.0 - number("updates")).abs() <= 1.0,
        "{report}"
    );
    assert!(
        number("frames") > 0.0
            && report["render_ms"]["p99"].as_f64() > Some(0.0)
            && report["renderer"].is_string()
    );
    assert!(fs::read(home.path("a.png")).unwrap().starts_with(b"\x89PNG") && !home.path(".local").exists());
}

#[test]
fn with_no_usable_gl_it_says_so() {
    let desk = crate::support::Desktop::new();
    let output = desk.home.inkfield(&[]).env("MESA_GL_VERSION_OVERRIDE", "2.1").output().unwrap();
    assert!(
        output.status.code() == Some(1)
            && String::from_utf8_lossy(&output.stderr).contains("OpenGL 3.3 is not available")
    );
}
