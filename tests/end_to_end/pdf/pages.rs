//! Tests `--margins` and `--pages`.

use serde_json::json;

use super::samples::write_book;
use super::tools::{Board, export, inkfield, page_texts, picture};
use crate::support::Home;

/// Returns a board of three pages, with notes beside the first two and across the edge of the third.
fn annotated_book(home: &Home) -> Board<'_> {
    write_book(home, "Algebra");
    let mut board = Board::new(home);
    board.page("Algebra.pdf", 1);
    board.blank_page();
    board.page("Algebra.pdf", 3);
    board.text("Right", [500, 200]);
    board.text("Above", [100, 900]);
    board.square([380, 2100]);
    board
}

#[test]
fn notes_beside_a_page_enlarge_the_nearest_one_unless_they_are_cropped() {
    let home = Home::new();
    let mut board = annotated_book(&home);
    let sizes = || [1, 2, 3].map(|page| picture(&home, "out.pdf", page).dimensions());
    assert!(export(&home, &format!("{} --pages 2", board.save())).is_empty());
    assert_eq!(page_texts(&home, "out.pdf"), ["Above"]);

    board.text("Astray", [90_000, 0]);
    assert_eq!(export(&home, board.save())[0], "1 item too far from any page is left out");
    assert_eq!(page_texts(&home, "out.pdf"), ["Algebra1 Right", "Above", "Algebra3"]);
    let [first, second, third] = sizes();
    assert!(first.0 >= 462 && first.1 == 225 && second.0 == 300 && second.1 >= 312 && third.0 > 315);

    assert_eq!(
        export(&home, "board.json --margins crop")[..2],
        ["3 items beside the pages are left out", "1 item is cut off at the edge of a page"]
    );
    assert_eq!(page_texts(&home, "out.pdf"), ["Algebra1", "", "Algebra3"]);
    assert_eq!(sizes(), [(300, 225); 3]);
}

#[test]
fn a_margin_has_the_boards_paper_so_that_light_ink_shows() {
    let home = Home::new();
    let mut board = annotated_book(&home);
    board.json["layers"] = json!([{"id": "0".repeat(32), "paper": "#102030"}]);
    export(&home, board.save());
    let first = picture(&home, "out.pdf", 1);
    assert_eq!([150, 350].map(|x| first.get_pixel(x, 100).0), [[255; 3], [0x10, 0x20, 0x30]]);
}

#[test]
fn frames_crop_what_is_outside_them_with_a_warning() {
    let home = Home::new();
    let mut board = Board::new(&home);
    for (left, slide, text) in [(0, 1, "Left"), (1000, 0, "Right")] {
        board.add(json!({"kind": "frame", "position": [left, 0], "size": [400, 300], "slide": slide}));
        board.text(text, [left + 50, 50]);
    }
    board.text("Outside", [1500, 50]);
    let warnings = export(&home, &format!("{} --pages 1", board.save()));
    assert_eq!(warnings, ["1 item outside the frames is left out"]);
    assert_eq!(page_texts(&home, "out.pdf"), ["Right"]);
}

#[test]
fn other_formats_take_a_range_of_pages_too() {
    let home = Home::new();
    let board = annotated_book(&home).save();
    inkfield(&home, &format!("convert {board} last.inkfield --pages 2-"), 0);
    let kinds = home.items("last.inkfield").into_iter().map(|item| item["kind"].clone());
    assert_eq!(Vec::from_iter(kinds), ["page", "page", "text", "shape"]);
    inkfield(&home, &format!("convert {board} last.png --pages 3 --margins crop"), 0);
    let last = image::open(home.path("last.png")).unwrap().into_rgb8();
    assert_eq!((last.dimensions(), last.get_pixel(390, 120).0), ((400, 300), [255, 0, 0]));
}

#[test]
fn a_range_that_the_board_lacks_is_refused() {
    let home = Home::new();
    write_book(&home, "Algebra");
    let mut endless = Board::new(&home);
    endless.square([0, 0]);
    for (arguments, code, message) in [
        ("Algebra.pdf --pages 2-4", 1, "there is no page 4: the board has only 3"),
        ("Algebra.pdf --pages 3-2", 2, "runs backwards"),
        ("Algebra.pdf --margins wide", 2, "keep, crop"),
        (&format!("{} --pages 1", endless.save()), 1, "no pages or frames"),
    ] {
        let error = inkfield(&home, &format!("convert {arguments} out.pdf"), code);
        assert!(error.contains(message) && !home.path("out.pdf").exists(), "{error}");
    }
}
