//! Tests passwords, fonts, sizes and the search of a PDF's text.

use std::fs;

use serde_json::{Value, json};

use super::samples::{HELVETICA, copy_fixture, write_book, write_page};
use super::tools::{Board, everything_in, export, inkfield, page_texts, picture, run};
use crate::support::Home;

fn search(home: &Home, words: &str, files: &[&str]) -> Vec<Value> {
    serde_json::from_str(&home.succeed(&[&["search", "--json", words], files].concat())).unwrap()
}

fn texts_found(home: &Home, words: &str, file: &str) -> Vec<String> {
    search(home, words, &[file]).iter().map(|hit| hit["text"].as_str().unwrap().into()).collect()
}

#[track_caller]
fn assert_bounds(hit: &Value, expected: [f64; 4]) {
    let bounds: [f64; 4] = serde_json::from_value(hit["bounds"].clone()).unwrap();
    assert!(bounds.iter().zip(expected).all(|(edge, expected)| (edge - expected).abs() < 1.0), "{bounds:?}");
}

#[test]
fn a_protected_pdf_opens_with_its_password_which_is_kept_nowhere() {
    const PASSWORD: &str = "9B-größe";
    let home = Home::new();
    write_book(&home, "Algebra");
    fs::write(home.path("right"), format!("\u{feff}{PASSWORD}\r\n")).unwrap();
    fs::write(home.path("wrong"), "9B\n").unwrap();
    run(
        &home,
        &format!("qpdf --encrypt {PASSWORD} teacher 256 -- --object-streams=generate Algebra.pdf in.pdf"),
    );
    for command in ["info in.pdf", "search algebra in.pdf", "convert in.pdf board.json"] {
        assert!(inkfield(&home, command, 1).contains("needs a password; give it with --password-file"));
        for (file, message) in
            [("wrong", "the password is wrong"), ("absent", "cannot read the password from")]
        {
            assert!(inkfield(&home, &format!("{command} --password-file {file}"), 1).contains(message));
        }
        let arguments = Vec::from_iter(command.split(' ').chain(["--password-file", "right"]));
        let output = home.inkfield(&arguments).env("RUST_LOG", "trace").output().unwrap();
        assert!(output.status.success() && !String::from_utf8_lossy(&output.stderr).contains(PASSWORD));
    }
    assert!(!fs::read_to_string(home.path("board.json")).unwrap().contains(PASSWORD));
    assert_eq!(texts_found(&home, "algebra2", "board.json"), ["Algebra2"]);
    assert!(export(&home, "board.json").is_empty());
    assert!(picture(&home, "out.pdf", 2) == picture(&home, "Algebra.pdf", 2));

    for (password, cipher) in
        [("teacher", "256"), ("teacher", "128 --use-aes=y"), ("pupil", "128"), ("pupil", "40")]
    {
        fs::write(home.path("right"), password).unwrap();
        run(
            &home,
            &format!("qpdf --allow-weak-crypto --encrypt pupil teacher {cipher} -- Algebra.pdf in.pdf"),
        );
        assert_eq!(
            export(&home, "in.pdf --password-file right"),
            ["it opens without the original's password"]
        );
        assert!(picture(&home, "out.pdf", 2) == picture(&home, "Algebra.pdf", 2), "{cipher}");
    }
}

#[test]
fn a_pdf_that_only_restricts_editing_needs_no_password() {
    let home = Home::new();
    write_book(&home, "Algebra");
    run(&home, "qpdf --encrypt  teacher 256 --modify=none -- Algebra.pdf in.pdf");
    assert!(export(&home, "in.pdf").is_empty());
    assert!(picture(&home, "out.pdf", 1) == picture(&home, "Algebra.pdf", 1));
}

#[test]
fn fonts_that_are_not_embedded_come_from_the_system() {
    let home = Home::new();
    let ink_in_rows = |file: &str, rows: std::ops::Range<u32>| {
        home.succeed(&["convert", "--force", file, "page.png"]);
        let page = image::open(home.path("page.png")).unwrap().into_luma8();
        page.enumerate_pixels().filter(|(_, y, pixel)| rows.contains(y) && pixel.0[0] < 128).count()
    };
    copy_fixture(&home, "cjk-not-embedded.pdf");
    for (rows, text) in [(60..105, "今天的数学作业"), (115..160, "今日の宿題です")] {
        assert!(ink_in_rows("cjk-not-embedded.pdf", rows) > 700, "{text}");
        assert_eq!(texts_found(&home, text, "cjk-not-embedded.pdf"), [text]);
    }
    let cyrillic = "<< /Type /Font /Subtype /TrueType /BaseFont /Arial /FirstChar 1 /LastChar 1 /Widths [923] \
        /Encoding << /Differences [1 /afii10024] >> >>";
    write_page(&home, "russian.pdf", "", cyrillic, "BT /F 60 Tf 30 100 Td <01> Tj ET");
    assert!(ink_in_rows("russian.pdf", 0..300) > 900);
}

#[test]
fn user_unit_scales_a_page_and_a_board_that_ignored_it_exports_the_same() {
    let home = Home::new();
    write_page(&home, "in.pdf", "/UserUnit 2", HELVETICA, "BT /F 30 Tf 30 150 Td (Plan) Tj ET");
    assert_bounds(&search(&home, "plan", &["in.pdf"])[0], [80.0, 132.0, 240.0, 216.0]);
    for (size, corner) in [([800, 600], 380), ([400, 300], 180)] {
        let mut board = Board::new(&home);
        let page = board.page("in.pdf", 1);
        assert_eq!(page["size"], json!([800.0, 600.0]));
        page["size"] = json!(size);
        board.square([corner, corner * 3 / 4]);
        assert!(export(&home, board.save()).is_empty());
        assert!(everything_in(&home, "out.pdf").contains("/UserUnit 2"));
        let marked = picture(&home, "out.pdf", 1);
        assert_eq!(marked.dimensions(), picture(&home, "in.pdf", 1).dimensions());
        assert_eq!(marked.get_pixel(marked.width() / 2, marked.height() / 2).0, [255, 0, 0]);
        assert_eq!(page_texts(&home, "out.pdf"), ["Plan"]);
    }
}

#[test]
fn search_reads_ligatures_broken_words_accents_and_gaps_as_a_person_does() {
    let home = Home::new();
    let font = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica \
        /Encoding << /BaseEncoding /WinAnsiEncoding /Differences [1 /fi /acute] >> >>";
    let content = "BT /F 10 Tf 12 TL 20 200 Td (The \\001rst step of photo-) Tj (synthesis is well-) ' \
        (known to Anglo-) ' (Saxon monks.) ' 0 -40 Td [(T) 80 (ight) -280 (th) -110 (\\002) 443 (eorie)] TJ \
        150 0 Td 2 Tr (Outlined) Tj 0 -40 Td 3 Tr (Scanned) Tj 400 0 Td (Off the page) Tj ET";
    write_page(&home, "in.pdf", "", font, content);
    let paragraph = "The first step of photosynthesis is wellknown to Anglo-Saxon monks.";
    for words in ["first photosynthesis", "well-known", "anglo-saxon"] {
        assert_eq!(texts_found(&home, words, "in.pdf"), [paragraph], "{words}");
    }
    assert_eq!(texts_found(&home, "e", "in.pdf")[1..], ["Tight théorie", "Outlined", "Scanned"]);
}

#[test]
fn columns_that_are_drawn_row_by_row_are_read_down_but_a_table_is_read_across() {
    let home = Home::new();
    let rows = |rows: &[[&str; 2]]| {
        String::from_iter(
            rows.iter().map(|[left, right]| format!("({left}) Tj 150 0 Td ({right}) Tj -150 -9 Td ")),
        )
    };
    let prose = rows(&[
        ["We now solve the quadratic equa-", "The second column has words"],
        ["tion by completing the square", "of its own that run on down"],
        ["as we did in the first lesson.", "to the very foot of the page."],
    ]);
    let table = rows(&[["red", "one"], ["green", "two"], ["blue", "three"]]);
    write_page(&home, "in.pdf", "", HELVETICA, &format!("BT /F 8 Tf 10 200 Td {prose} 0 -60 Td {table} ET"));
    let left = "We now solve the quadratic equation by completing the square as we did in the first lesson.";
    assert_eq!(texts_found(&home, "quadratic equation", "in.pdf"), [left]);
    assert_eq!(texts_found(&home, "e", "in.pdf")[2..], ["red", "one", "green", "blue", "three"]);
}

#[test]
fn search_reads_hebrew_from_right_to_left() {
    let home = Home::new();
    let mut board = Board::new(&home);
    board.add(json!({"kind": "text", "text": "שלום עולם"}));
    export(&home, board.save());
    assert_eq!(texts_found(&home, "שלום", "out.pdf"), ["שלום עולם"]);
}

#[test]
fn a_match_has_its_page_and_place_on_the_board_however_the_page_is_rotated() {
    let home = Home::new();
    write_page(&home, "in.pdf", "/Rotate 90", HELVETICA, "BT /F 30 Tf 30 150 Td (Plan) Tj ET");
    let mut board = Board::new(&home);
    board.blank_page();
    board.page("in.pdf", 1)["id"] = json!("ab".repeat(16));
    board.page("in.pdf", 1)["angle"] = json!(-90);
    board.text("My plan", [10, 10]);
    let hits = search(&home, "PLAN", &[board.save()]);
    let summary = Vec::from_iter(hits.iter().map(|hit| json!([hit["source"], hit["page"]])));
    assert_eq!(json!(summary), json!([["text", 1], ["pdf", 2], ["pdf", 3]]));
    assert_eq!(hits[1]["item"], "ab".repeat(16));
    assert_bounds(&hits[1], [192.0, 1040.0, 234.0, 1120.0]);
    assert_bounds(&hits[2], [40.0, 1766.0, 120.0, 1808.0]);
}

#[test]
fn search_skips_a_hidden_layer_and_finds_what_was_filled_in() {
    let home = Home::new();
    for name in ["hidden-layer.pdf", "filled-form.pdf"] {
        copy_fixture(&home, name);
    }
    assert!(everything_in(&home, "hidden-layer.pdf").contains("hidden answer"));
    assert!(search(&home, "answer", &["hidden-layer.pdf"]).is_empty());
    assert_eq!(texts_found(&home, "filled", "filled-form.pdf"), ["Filled in"]);
}

#[test]
fn the_library_finds_pdf_text_and_replaces_an_older_index() {
    let home = Home::new();
    let old_index = home.path(".cache/inkfield/library-1.sqlite");
    let board = ".local/share/inkfield/boards/book.inkfield";
    for file in [&old_index, &home.path(board)] {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
    }
    fs::write(&old_index, "").unwrap();
    write_book(&home, "Algebra");
    home.succeed(&["convert", "Algebra.pdf", board]);
    let mut hits = search(&home, "gebra2", &[]);
    assert_eq!((hits.len(), &hits[0]["source"], &hits[0]["page"]), (1, &json!("pdf"), &json!(2)));
    hits[0]["path"] = json!(board);
    assert_eq!(hits, search(&home, "gebra2", &[board]));
    assert!(!old_index.exists());
}
