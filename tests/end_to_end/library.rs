//! Tests the library and editing in place, in the window and from the command line.

use std::fs;

use serde_json::{Value, json};

use crate::line;
use crate::support::{Desktop, Home, until};

const BOARDS: &str = ".local/share/inkfield/boards";

fn json_of(home: &Home, arguments: &[&str]) -> Vec<Value> {
    serde_json::from_str(&home.succeed(arguments)).unwrap()
}

fn listed_names(home: &Home) -> Vec<String> {
    json_of(home, &["list", "--json"]).iter().map(|board| board["name"].as_str().unwrap().into()).collect()
}

/// Converts a page with one text on it to `name`.
fn write_board(home: &Home, name: &str, text: &str) {
    let items = json!([{"kind": "page"}, {"kind": "text", "id": "ab".repeat(16), "text": text, "position": [100, 200]}]);
    fs::write(home.path("source.json"), json!({"inkfield": 1, "items": items}).to_string()).unwrap();
    fs::create_dir_all(home.path(BOARDS)).unwrap();
    home.succeed(&["convert", "--force", "source.json", name]);
}

impl Desktop {
    #[track_caller]
    fn until_title(&self, name: &str) {
        until(&format!("the title begins with {name}"), || self.screen.title().starts_with(name));
    }

    /// Waits until the board is dimmed behind the library, and there is text in `area`.
    fn until_library_shows(&self, area: [i32; 4]) {
        until("the library shows", || {
            self.screen.pixels([5, 400, 1, 1])[0][1] < 230 && self.screen.ink(area) > 0
        });
    }
}

#[test]
fn boards_are_made_found_renamed_trashed_and_restored() {
    const FIRST_CARD_TITLE: [i32; 4] = [45, 280, 120, 22];
    const PAST_SHORT_TITLE: [i32; 4] = [100, 280, 80, 22];
    const FIRST_RESULT: [i32; 4] = [85, 158, 120, 20];
    let desktop = Desktop::new();
    let mut program = desktop.open(&[]);
    for word in ["circle", "square"] {
        desktop.screen.keys("T");
        desktop.click(500.0, 400.0);
        desktop.screen.type_text(word);
        desktop.screen.keys("Escape Ctrl+N");
        until("the text is saved", || json_of(&desktop.home, &["search", word, "--json"]).len() == 1);
    }
    let untitled = listed_names(&desktop.home);
    assert_eq!(untitled.len(), 2);

    desktop.screen.keys("Ctrl+Shift+F");
    desktop.screen.type_text("circ");
    desktop.until_library_shows(FIRST_RESULT);
    desktop.screen.keys("Enter");
    until("the word is highlighted", || {
        desktop.screen.pixels([600, 390, 80, 20]).iter().any(|&[blue, _, red, _]| red > 250 && blue < 180)
    });
    assert_eq!(desktop.screen.title(), format!("{} – Inkfield", untitled[1]));

    desktop.screen.keys("Ctrl+Shift+O");
    desktop.until_library_shows(FIRST_CARD_TITLE);
    desktop.screen.keys("End F2");
    desktop.screen.type_text("round");
    desktop.screen.keys("Enter");
    desktop.until_title("round");
    let path = desktop.home.path(BOARDS).join("round.inkfield");
    let in_trash = desktop.home.path(".local/share/Trash/files/round.inkfield");

    desktop.screen.type_text("round");
    // Only the new name is so short that it leaves the rest of its line blank.
    let shows_renamed_card =
        || desktop.screen.ink(FIRST_CARD_TITLE) > 0 && desktop.screen.ink(PAST_SHORT_TITLE) == 0;
    until("the filter leaves the renamed board", shows_renamed_card);
    desktop.screen.keys("Down Delete");
    until("the board is in the trash", || in_trash.exists() && !path.exists());
    desktop.until_title("Untitled");
    assert_eq!(listed_names(&desktop.home), untitled[..1]);
    until("its card has gone", || desktop.screen.ink(FIRST_CARD_TITLE) == 0);
    desktop.screen.keys("Ctrl+Z");
    until("the board is back", || path.exists() && !in_trash.exists());
    until("its card is back", shows_renamed_card);
    desktop.screen.keys("Enter");
    desktop.until_title("round");
    desktop.screen.keys("Ctrl+Q");
    assert!(program.wait().success());
    assert_eq!(desktop.home.items(path.to_str().unwrap())[0]["text"], "circle");
}

#[test]
fn an_svg_is_edited_in_place_and_another_program_draws_the_change() {
    const SVG: &str = "design.inkfield.svg";
    let desktop = Desktop::new();
    let home = &desktop.home;
    let red_pixels = || {
        assert!(
            home.command("/usr/bin/rsvg-convert").args([SVG, "-o", "out.png"]).status().unwrap().success()
        );
        let picture = image::open(home.path("out.png")).unwrap().into_rgb8();
        picture.pixels().filter(|pixel| pixel[0] > 200 && pixel[1] < 100).count()
    };
    write_board(home, SVG, "R&D <team>");
    assert_eq!(red_pixels(), 0);
    assert!(home.succeed(&["check", SVG]).contains("is sound, with 2 items"));
    let mut program = desktop.open(&[SVG]);
    desktop.screen.keys("3");
    desktop.pen.write(&line((560.0, 400.0), (720.0, 400.0)), |_| 0.8);
    desktop.until_saved(SVG, 3);
    assert!(red_pixels() > 200);

    // The kill comes as soon as the stroke is in the working copy, most often before the file is written.
    desktop.pen.write(&line((560.0, 500.0), (720.0, 500.0)), |_| 0.8);
    let files = fs::read_dir(home.path(".local/share/inkfield/working")).unwrap().flatten();
    let working_copy =
        files.map(|entry| entry.path()).find(|path| path.extension().is_some_and(|end| end == "inkfield"));
    desktop.until_saved(working_copy.unwrap().to_str().unwrap(), 4);
    program.signal(libc::SIGKILL);
    program.wait();
    let _again = desktop.open(&[SVG]);
    desktop.until_saved(SVG, 4);
    assert_eq!(listed_names(home), ["design"]);
}

#[test]
fn list_and_search_print_what_a_script_needs() {
    let home = Home::new();
    assert_eq!(
        [&["list", "--json"][..], &["search", "x", "--json"]].map(|command| home.succeed(command)),
        ["[]\n"; 2]
    );
    write_board(&home, &format!("{BOARDS}/Lesson.inkfield"), "Le Théorème\nde \u{1b}[31mThalès");
    fs::write(home.path(BOARDS).join("bad.inkfield"), "Dear diary").unwrap();
    let boards = json_of(&home, &["list", "--json"]);
    assert_eq!(
        [&boards[0]["name"], &boards[0]["items"], &boards[1]["items"]],
        [&json!("bad"), &Value::Null, &json!(2)]
    );
    assert_eq!(boards[0]["error"], "it is not an Inkfield board");
    assert!(boards[1]["modified"].as_str().unwrap().parse::<jiff::Timestamp>().is_ok());

    let [mut in_library] =
        <[Value; 1]>::try_from(json_of(&home, &["search", "thales THEOREME", "--json"])).unwrap();
    assert_eq!(in_library["path"], boards[1]["path"]);
    assert_eq!(
        [&in_library["source"], &in_library["page"], &in_library["item"]],
        [&json!("text"), &json!(1), &json!("ab".repeat(16))]
    );
    assert_eq!([&in_library["bounds"][0], &in_library["bounds"][1]], [100.0, 200.0]);
    in_library["path"] = "source.json".into();
    assert_eq!(json_of(&home, &["search", "thales THEOREME", "source.json", "--json"]), [in_library]);
    assert_eq!(
        home.succeed(&["search", "thales", "source.json"]),
        "source.json, page 1: Le Théorème de  [31mThalès\n"
    );

    let partly = home.run(&["search", "thales", "missing.json", "source.json"]);
    assert_eq!((partly.status.code(), partly.stdout.is_empty()), (Some(1), false));
}
