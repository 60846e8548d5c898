//! Formulas, styled text, tables and links, as other programs receive and send them.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::{Desktop, Home, Program, until};

fn write_board(home: &Home) {
    let items = json!([
        {"kind": "text", "position": [0, 0], "markdown":
            "# Notes\n\n**Bold** <i> costs $5 and $10, so $x^2$\n\n- [web](https://example.org/a?b&c) [below](#end) [bad](javascript:alert(1))"},
        {"kind": "formula", "position": [0, 200], "tex": "\\int_0^1 \\frac{dx}{\\sqrt{x}}", "font_size": 40, "color": "red"},
        {"kind": "table", "position": [0, 350], "rows": [["Name", "Value"], ["half", 0.5], ["$\\pi$"]], "header": true},
        {"kind": "shape", "id": "end", "position": [0, 550], "size": [200, 60], "text": "End", "link": "mailto:a@example.org"},
    ]);
    fs::write(home.path("board.json"), json!({"inkfield": 1, "items": items}).to_string()).unwrap();
}

fn output_of(home: &Home, program: &str, arguments: &[&str]) -> String {
    let output = home.command(format!("/usr/bin/{program}")).args(arguments).output().unwrap();
    assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_board_keeps_it_all_and_it_is_counted_found_and_written_as_markdown() {
    let home = Home::new();
    write_board(&home);
    home.succeed(&["convert", "board.json", "board.inkfield"]);
    let items = home.items("board.inkfield");
    assert_eq!(items, home.items("board.json"));
    assert_eq!(items[0]["text"], "Notes\nBold <i> costs $5 and $10, so $x^2$\nweb below bad");
    assert_eq!(items[2]["rows"], json!([["Name", "Value"], ["half", "0.5"], ["$\\pi$", ""]]));

    let info: Value = serde_json::from_str(&home.succeed(&["info", "--json", "board.inkfield"])).unwrap();
    assert_eq!(["formulas", "tables", "images", "texts"].map(|key| info[key].clone()), [1, 1, 1, 2]);
    for (words, index) in [("sqrt", 1), ("half", 2), ("bold", 0)] {
        let hits: Value =
            serde_json::from_str(&home.succeed(&["search", words, "board.inkfield", "--json"])).unwrap();
        assert_eq!(hits[0]["item"], items[index]["id"], "{words}");
    }
    home.succeed(&["convert", "board.inkfield", "board.md"]);
    assert_eq!(
        fs::read_to_string(home.path("board.md")).unwrap(),
        "# Notes\n\n**Bold** \\<i> costs $5 and $10, so $x^2$\n\n- [web](https://example.org/a?b&c) below bad\n\n\
         $$\n\\int_0^1 \\frac{dx}{\\sqrt{x}}\n$$\n\n| Name | Value |\n| --- | --- |\n| half | 0.5 |\n| $\\pi$ |  |\n\n\
         End\n\n<mailto:a@example.org>\n"
    );
}

#[test]
fn a_pdf_and_an_svg_have_vectors_and_only_the_harmless_links() {
    let home = Home::new();
    write_board(&home);
    for name in ["out.pdf", "out.svg"] {
        let output = home.run(&["convert", "board.json", name]);
        assert!(
            String::from_utf8_lossy(&output.stderr).contains("left out a link that is not to a web or mail")
        );
    }
    home.succeed(&["convert", "board.json", "out.png"]);
    let urls = output_of(&home, "pdfinfo", &["-url", "out.pdf"]);
    let mut urls: Vec<_> = urls.lines().skip(1).filter_map(|line| line.split_whitespace().last()).collect();
    urls.sort();
    assert_eq!(urls, ["https://example.org/a?b&c", "mailto:a@example.org"]);
    assert!(output_of(&home, "pdfinfo", &["-dests", "out.pdf"]).contains("item-"));
    assert_eq!(
        output_of(&home, "pdfimages", &["-list", "out.pdf"]).lines().count(),
        2,
        "only the list's header"
    );

    let svg = fs::read_to_string(home.path("out.svg")).unwrap();
    let links: Vec<_> = svg.split("<a href=\"").skip(1).filter_map(|rest| rest.split('"').next()).collect();
    assert_eq!([links[0], links[2]], ["https://example.org/a?b&amp;c", "mailto:a@example.org"]);
    assert!(
        links.len() == 3 && svg.contains(&format!("id=\"{}\"", &links[1][1..])) && !svg.contains("<image")
    );

    output_of(&home, "rsvg-convert", &["out.svg", "--output", "from-svg.png"]);
    output_of(&home, "pdftoppm", &["-r", "96", "-png", "-singlefile", "out.pdf", "from-pdf"]);
    let red_pixels = |name: &str| {
        let picture = image::open(home.path(name)).unwrap().into_rgb8();
        picture.pixels().filter(|pixel| pixel[0] > 200 && pixel[1] < 128).count() as f64
    };
    for name in ["from-svg.png", "from-pdf.png"] {
        let ratio = red_pixels(name) / red_pixels("out.png");
        assert!((0.8..1.3).contains(&ratio), "{name} has {ratio} times the formula's ink");
    }
}

#[test]
fn a_table_is_copied_as_text_and_as_html_and_pasted_whole_in_another_window() {
    let desktop = Desktop::new();
    fs::write(desktop.home.path("cells"), "a\t=b\n1\t2\n").unwrap();
    let mut xclip = desktop.home.command("/usr/bin/xclip");
    let owner = Program::start(xclip.args(["-quiet", "-selection", "clipboard", "cells"]));
    until("xclip owns the clipboard", || owner.output().contains("Waiting"));
    let _source = desktop.open(&["a.inkfield"]);
    desktop.screen.keys("Ctrl+V");
    desktop.until_saved("a.inkfield", 1);
    desktop.screen.keys("Ctrl+C");
    let clipboard = |kind: &str| {
        let mut xclip = desktop.home.command("/usr/bin/xclip");
        String::from_utf8(
            xclip.args(["-out", "-selection", "clipboard", "-target", kind]).output().unwrap().stdout,
        )
        .unwrap()
    };
    until("the cells are offered", || clipboard("UTF8_STRING") == "a\t'=b\n1\t2\n");
    assert!(clipboard("text/html").contains("<table>"));

    let _target = desktop.open(&["b.inkfield"]);
    desktop.screen.keys("Ctrl+V");
    assert_eq!(desktop.until_saved("b.inkfield", 1)[0]["rows"], json!([["a", "=b"], ["1", "2"]]));
}

#[test]
fn a_link_is_handed_to_the_desktop_as_one_argument() {
    let desktop = Desktop::new();
    let home = &desktop.home;
    let link = "https://example.org/$(id);'a' b";
    let items = json!([{"kind": "shape", "size": [400, 400], "fill": "black", "link": link}]);
    fs::write(home.path("board.json"), json!({"inkfield": 1, "items": items}).to_string()).unwrap();
    home.succeed(&["convert", "board.json", "a.inkfield"]);
    let opener = home.path("bin/xdg-open");
    fs::create_dir_all(home.path("bin")).unwrap();
    fs::write(&opener, "#!/bin/sh\nprintf '%s|' \"$@\" > \"$HOME/opened\"\n").unwrap();
    fs::set_permissions(&opener, fs::Permissions::from_mode(0o755)).unwrap();

    let _program = desktop.open_with(home.inkfield(&["a.inkfield"]).env("PATH", home.path("bin")));
    desktop.until_inked(640, 400);
    desktop.screen.keys("Ctrl+A Ctrl+Shift+J");
    let opened = || fs::read_to_string(home.path("opened")).unwrap_or_default();
    until("the link is opened", || opened() == "https://example.org/$(id);'a'%20b|");
}
