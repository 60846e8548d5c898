//! Converts other programs' files on the command line, and has Xournal++ draw what is written for it.

use image::RgbImage;
use serde_json::{Value, json};

use crate::support::Home;

const XOURNALPP: &str = "/usr/bin/xournalpp";

fn fixture(name: &str) -> String {
    format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// Converts a fixture to `.xopp`, and returns a page of it, counted from 1, as Xournal++ draws it at one
/// pixel to a board unit.
fn drawn_by_xournalpp(name: &str, page: &str) -> RgbImage {
    let home = Home::new();
    home.succeed(&["convert", &fixture(name), "out.xopp"]);
    let arguments = ["out.xopp", "--create-img=out.png", "--export-png-dpi=96", "--export-range", page];
    let output = home.command(XOURNALPP).args(arguments).output().expect("run scripts/setup --test");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    image::open(home.path("out.png")).unwrap().into_rgb8()
}

#[test]
fn xournalpp_draws_our_paper_ink_and_images() {
    let page = drawn_by_xournalpp("sample.xopp", "1");
    assert_eq!(page.dimensions(), (800, 1000));
    let colors = [(610, 610), (60, 40), (440, 80), (520, 80)].map(|(x, y)| page[(x, y)].0);
    assert_eq!(colors, [[255, 255, 128], [51, 51, 204], [255, 0, 0], [0, 0, 255]]);
}

#[test]
fn xournalpp_draws_our_pdf_backgrounds() {
    let [first, second] = ["1", "2"].map(|page| drawn_by_xournalpp("sample.pdf", page));
    assert_eq!(
        [first[(100, 100)].0, first[(300, 100)].0, second[(100, 300)].0],
        [[0, 255, 0], [255; 3], [0, 0, 255]]
    );
}

#[test]
fn xournalpp_draws_our_figures() {
    let page = drawn_by_xournalpp("sample.excalidraw", "1");
    // Red is the wedge's fill, and blue is half of the mirrored flag.
    for color in [[255, 0, 0], [0, 0, 255]] {
        assert!(page.pixels().filter(|pixel| pixel.0 == color).count() > 500, "{color:?}");
    }
}

#[test]
fn info_counts_each_kind_and_labels_as_texts() {
    let home = Home::new();
    let sample = fixture("sample.excalidraw");
    let info: Value = serde_json::from_str(&home.succeed(&["info", "--json", &sample])).unwrap();
    let counts =
        ["strokes", "shapes", "connectors", "texts", "images", "frames", "pages"].map(|kind| &info[kind]);
    assert_eq!(json!(counts), json!([1, 3, 3, 4, 1, 1, 0]));
    assert!(home.succeed(&["info", &sample]).contains("\nconnectors: 3\ntexts:      4\n"));
}
