//! Diagrams from scripts: short JSON, Mermaid, pipes, and the options of `convert` for them.

use std::fs::{self, File};
use std::process::Output;

use serde_json::{Value, json};

use crate::support::Home;

fn write_board(home: &Home, items: Value) {
    fs::write(home.path("board.json"), json!({"inkfield": 1, "items": items}).to_string()).unwrap();
}

fn piped(home: &Home, input: &[u8], arguments: &[&str]) -> Output {
    fs::write(home.path("input"), input).unwrap();
    home.inkfield(arguments).stdin(File::open(home.path("input")).unwrap()).output().unwrap()
}

fn edges(item: &Value) -> [f64; 4] {
    serde_json::from_value(item["bounds"].clone()).unwrap()
}

#[track_caller]
fn assert_fails(output: &Output, code: i32, words: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(code) && output.stdout.is_empty() && message.contains(words),
        "{message}"
    );
}

#[test]
fn a_connector_needs_only_its_ends_and_a_box_only_its_label() {
    let home = Home::new();
    write_board(
        &home,
        json!([
            {"kind": "connector", "from": "a", "to": "c", "text": "calls"},
            {"kind": "shape", "id": "a", "position": [0, 0], "text": "A"},
            {"kind": "shape", "id": "b", "position": [300, 0], "text": "A label that is long enough to need several lines"},
            {"kind": "shape", "id": "c", "position": [700, 0], "form": "cylinder", "text": "C"},
        ]),
    );
    let [connector, short, long, last] = &home.items("board.json")[..] else { panic!() };
    assert!(
        long["size"][0].as_f64() > short["size"][0].as_f64()
            && long["size"][1].as_f64() > short["size"][1].as_f64()
    );
    assert_eq!(
        [&connector["bindings"][0]["to"], &connector["bindings"][1]["to"]],
        [&short["id"], &last["id"]]
    );
    assert_eq!(connector["heads"], json!(["none", "arrow"]));
    let [_, top, _, bottom] = edges(connector);
    assert!(top < edges(long)[1] - 10.0 || bottom > edges(long)[3] + 10.0, "it goes round the box between");
}

#[test]
fn boxes_with_no_positions_are_laid_out_and_a_connector_to_nothing_is_named() {
    let home = Home::new();
    write_board(
        &home,
        json!([
            {"kind": "shape", "id": "a", "text": "A"},
            {"kind": "shape", "id": "b", "text": "B"},
            {"kind": "connector", "from": "a", "to": "b"},
            {"kind": "connector", "from": "a", "to": "typo"},
        ]),
    );
    let warning = "skipped a connector, because no box has the id \"typo\"";
    assert_fails(&home.run(&["convert", "board.json", "out.svg", "--strict"]), 1, warning);
    assert!(!home.path("out.svg").exists());
    let board: Value =
        serde_json::from_slice(&home.run(&["convert", "board.json", "-", "--to", "json"]).stdout).unwrap();
    let [first, second, _] = &board["items"].as_array().unwrap()[..] else { panic!() };
    assert!(edges(first)[2] + 40.0 < edges(second)[0]);
}

#[test]
fn strict_also_counts_the_warnings_of_writing() {
    let home = Home::new();
    write_board(&home, json!([{"kind": "shape", "form": "cloud"}]));
    assert_fails(
        &home.run(&["convert", "board.json", "out.excalidraw", "--strict"]),
        1,
        "that Excalidraw lacks",
    );
    assert_eq!(
        fs::read_dir(home.path(""))
            .unwrap()
            .flatten()
            .filter(|file| file.file_name().to_string_lossy().contains("excalidraw"))
            .count(),
        0
    );
    home.succeed(&["convert", "board.json", "out.svg", "--strict"]);
}

#[test]
fn mermaid_goes_through_pipes_to_any_format_and_back() {
    let home = Home::new();
    let board = piped(&home, b"graph TD\n A[Start] --> B\n", &["convert", "-", "-", "--to", "inkfield"]);
    let svg = piped(&home, &board.stdout, &["convert", "-", "-", "--to", ".svg"]);
    assert!(svg.status.success() && String::from_utf8(svg.stdout).unwrap().contains(">Start<"));
    let utf16: Vec<u8> =
        "\u{feff}\r\n\r\ngraph TD\r\n A --> --> [".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_fails(
        &piped(&home, &utf16, &["convert", "-", "-", "--to", "png"]),
        1,
        "cannot read standard input: line 4",
    );
    assert_fails(&piped(&home, b"", &["convert", "-", "out.png"]), 1, "it is empty");
    assert_fails(&piped(&home, b"", &["convert", "-", "-"]), 2, "--to");
    fs::write(home.path("chart.mmd"), "gantt\n title Plan").unwrap();
    assert_fails(&home.run(&["info", "chart.mmd"]), 1, "line 1 says \"gantt\"");
}

#[test]
fn one_frame_is_exported_by_its_name_in_either_theme() {
    let home = Home::new();
    let frame = |name, x| json!({"kind": "frame", "text": name, "position": [x, 0], "size": [300, 200]});
    let bar = json!({"kind": "shape", "position": [450, 50], "size": [100, 100], "width": 20});
    write_board(&home, json!([frame("Twice", 0), frame("Data", 400), frame("Twice", 800), bar]));
    for (theme, paper_is_lighter) in [("light", true), ("dark", false)] {
        let png = home
            .run(&["convert", "board.json", "-", "--to", "png", "--frame", "Data", "--theme", theme])
            .stdout;
        let picture = image::load_from_memory(&png).unwrap().into_luma8();
        let [paper, ink] = [(250, 100), (50, 100)].map(|pixel| i32::from(picture[pixel].0[0]));
        assert!(
            picture.dimensions() == (300, 200)
                && (paper - ink).abs() > 150
                && (paper > ink) == paper_is_lighter,
            "{theme}"
        );
    }
    assert_fails(&home.run(&["convert", "board.json", "out.png", "--frame", "Twice"]), 1, "2 frames");
    assert_fails(&home.run(&["convert", "board.json", "out.png", "--frame", "data"]), 1, "\"Data\"");
}
