//! Tests searching and converting handwriting, with the real model.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;

use serde_json::Value;

use crate::support::{Desktop, Home, handwriting, until};

const LINES: [(&str, (f64, f64)); 2] = [("THE RIGHT ANGLE", (100.0, 100.0)), ("MATRIX", (100.0, 170.0))];

macro_rules! models_or_skip {
    () => {
        match handwriting::models() {
            Some(folder) => folder,
            None => return eprintln!("skipped: the handwriting model cannot be downloaded"),
        }
    };
}

/// Returns the hits, and what was logged.
fn search(home: &Home, models: &Path, arguments: &[&str]) -> (Vec<Value>, String) {
    let output = home
        .inkfield(&["search", "--json"])
        .args(arguments)
        .env("INKFIELD_MODELS", models)
        .env("RUST_LOG", "inkfield=info")
        .output()
        .unwrap();
    let log = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{log}");
    (serde_json::from_slice(&output.stdout).unwrap(), log)
}

fn write(desktop: &Desktop, text: &str, corner: (f64, f64)) -> usize {
    let strokes = handwriting::strokes(text, corner);
    for stroke in &strokes {
        desktop.pen.write(stroke, |_| 0.6);
    }
    strokes.len()
}

/// Returns whether a search's yellow highlight is anywhere in a square.
fn is_highlighted(desktop: &Desktop, x: i32, y: i32) -> bool {
    desktop.screen.pixels([x, y, 6, 6]).iter().any(|&[blue, _, red, _]| red > 240 && blue < 190)
}

#[test]
fn without_the_model_a_search_says_so_and_still_finds_text() {
    let home = Home::new();
    let mut board: Value = serde_json::from_str(&handwriting::board(&LINES)).unwrap();
    board["items"]
        .as_array_mut()
        .unwrap()
        .push(serde_json::json!({ "kind": "text", "text": "a typed angle" }));
    fs::write(home.path("a.json"), board.to_string()).unwrap();
    let (hits, log) = search(&home, &home.path("none"), &["angle", "a.json"]);
    assert!(
        log.contains("handwriting is not searched") && log.contains("inkfield models install handwriting"),
        "{log}"
    );
    assert_eq!(Vec::from_iter(hits.iter().map(|hit| &hit["source"])), ["text"]);

    fs::create_dir(home.path("damaged")).unwrap();
    fs::write(home.path("damaged/PP-OCRv6_rec_small.onnx"), "not a model").unwrap();
    let (hits, log) = search(&home, &home.path("damaged"), &["angle", "a.json"]);
    assert!(hits.len() == 1 && log.contains("the model is damaged"), "{log}");
}

#[test]
fn a_file_is_searched_without_being_written_to_and_only_new_lines_are_read() {
    let models = models_or_skip!();
    let home = Home::new();
    fs::write(home.path("a.json"), handwriting::board(&LINES)).unwrap();
    home.succeed(&["convert", "a.json", "a.inkfield"]);
    let before = fs::read(home.path("a.inkfield")).unwrap();
    let (hits, log) = search(&home, &models, &["right", "a.inkfield"]);
    assert!(
        log.contains("reading 2 new lines") && fs::read(home.path("a.inkfield")).unwrap() == before,
        "{log}"
    );
    assert_eq!((hits.len(), &hits[0]["source"], &hits[0]["sure"]), (1, &"ink".into(), &true.into()));
    let [left, top, right, bottom] = serde_json::from_value::<[f64; 4]>(hits[0]["bounds"].clone()).unwrap();
    assert!(
        [left - 204.0, top - 100.0, right - 325.0, bottom - 133.0].iter().all(|error| error.abs() < 4.0),
        "{hits:?}"
    );

    fs::write(
        home.path("b.json"),
        handwriting::board(&[(LINES[0].0, (900.0, -50.0)), ("VECTOR", LINES[1].1)]),
    )
    .unwrap();
    assert!(search(&home, &models, &["vector", "b.json"]).1.contains("reading 1 new lines"));
    let counts = ["angle the", "matrix", "vector"].map(|words| search(&home, &models, &[words, "b.json"]));
    assert!(counts.iter().all(|(_, log)| !log.contains("new lines")));
    assert_eq!(counts.map(|(hits, _)| hits.len()), [1, 0, 1]);
}

#[test]
fn a_searchable_pdf_has_the_words_where_the_ink_is_and_looks_the_same() {
    let models = models_or_skip!();
    let home = Home::new();
    fs::write(home.path("a.json"), handwriting::board(&LINES)).unwrap();
    home.succeed(&["convert", "a.json", "plain.pdf"]);
    assert!(!home.run(&["convert", "--searchable", "a.json", "a.pdf"]).status.success());
    assert!(
        home.inkfield(&["convert", "--searchable", "a.json", "a.pdf"])
            .env("INKFIELD_MODELS", models)
            .status()
            .unwrap()
            .success()
    );
    let output = |program, arguments: &[&str]| home.command(program).args(arguments).output().unwrap().stdout;
    let text = String::from_utf8(output("/usr/bin/pdftotext", &["-layout", "a.pdf", "-"])).unwrap();
    assert_eq!(Vec::from_iter(text.split_whitespace()), ["THE", "RIGHT", "ANGLE", "MATRIX"]);
    let [searchable, plain] =
        ["a.pdf", "plain.pdf"].map(|name| output("/usr/bin/pdftoppm", &["-gray", name]));
    assert!(searchable.len() == plain.len() && searchable.iter().zip(plain).all(|(a, b)| a.abs_diff(b) <= 1));
}

#[test]
fn a_word_that_is_written_with_the_pen_is_found_from_another_board_until_it_is_erased() {
    let models = models_or_skip!();
    let desktop = Desktop::new();
    let program = desktop.open_with(
        desktop.home.inkfield(&[]).env("INKFIELD_MODELS", &models).env("RUST_LOG", "inkfield=info"),
    );
    write(&desktop, "THEOREM", (400.0, 200.0));
    until("the line is read with nobody asking", || program.output().contains("reading 1 new lines"));

    desktop.screen.keys("Ctrl+N Ctrl+Shift+F");
    desktop.screen.type_text("theorem");
    until("the library has found it", || (90..170).step_by(20).any(|x| is_highlighted(&desktop, x, 170)));
    desktop.screen.keys("Enter");
    until("the board shows, with the word highlighted", || {
        [570, 640, 710].iter().all(|&x| is_highlighted(&desktop, x, 397))
    });
    assert_eq!(search(&desktop.home, &models, &["theorem"]).0.len(), 1);

    desktop.screen.keys("Ctrl+A Delete");
    until("it is no longer found", || search(&desktop.home, &models, &["theorem"]).0.is_empty());
}

#[test]
fn the_button_downloads_the_model_and_ink_is_found_copied_and_converted() {
    let model = fs::read(models_or_skip!().join("handwriting/PP-OCRv6_rec_small.onnx")).unwrap();
    let hub = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", hub.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut stream, _) = hub.accept().unwrap();
        let head = Vec::from_iter(
            BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()),
        );
        assert!(
            head[0].starts_with(
                "GET /RapidAI/RapidOCR/resolve/v3.10.0/onnx/PP-OCRv6/rec/PP-OCRv6_rec_small.onnx "
            )
        );
        write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n", model.len()).unwrap();
        stream.write_all(&model).unwrap();
    });
    let desktop = Desktop::new();
    let _program =
        desktop.open_with(desktop.home.inkfield(&["a.inkfield"]).env("MODELSCOPE_ENDPOINT", address));
    let count = write(&desktop, "LONG LINE", (400.0, 300.0)) + write(&desktop, "VECTOR", (400.0, 370.0));
    let run = |command: &str| {
        desktop.screen.keys("Ctrl+A Ctrl+K");
        desktop.screen.type_text(command);
        desktop.screen.keys("Enter");
    };
    run("copy as text");
    desktop.screen.keys("Enter");
    let clipboard = || {
        desktop
            .home
            .command("/usr/bin/xclip")
            .args(["-out", "-selection", "clipboard"])
            .output()
            .unwrap()
            .stdout
    };
    until("the text is copied", || clipboard() == b"LONG LINE\nVECTOR");

    desktop.screen.keys("Escape Ctrl+F");
    desktop.screen.type_text("line");
    until("the one word is highlighted", || {
        is_highlighted(&desktop, 640, 397) && !is_highlighted(&desktop, 520, 397)
    });
    desktop.screen.keys("Escape");

    run("convert to text");
    assert_eq!(desktop.until_saved("a.inkfield", 1)[0]["text"], "LONG LINE\nVECTOR");
    desktop.screen.keys("Ctrl+Z");
    desktop.until_saved("a.inkfield", count);
}
