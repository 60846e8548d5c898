//! Runs the examples of the README and the manual.

use std::fs;
use std::path::Path;

use crate::support::room::{Host, Relay};
use crate::support::{Home, Program};

const BOARD: &str =
    r#"{"inkfield": 1, "items": [{"kind": "stroke", "points": [[0, 0, 0.5, 0], [90, 40, 0.8, 250]]}]}"#;

/// Returns the text of every code block in a language. With no language, it returns every inline code span.
fn examples(language: Option<&str>) -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let mut examples = Vec::new();
    for page in pages.chain([root.join("README.md")]) {
        let text = fs::read_to_string(page).unwrap();
        let parts = Vec::from_iter(text.split("```"));
        match language {
            Some(language) => examples.extend(
                parts
                    .iter()
                    .skip(1)
                    .step_by(2)
                    .filter_map(|block| block.strip_prefix(language))
                    .map(String::from),
            ),
            None => examples.extend(
                parts
                    .iter()
                    .step_by(2)
                    .flat_map(|prose| prose.split('`').skip(1).step_by(2))
                    .map(String::from),
            ),
        }
    }
    assert!(!examples.is_empty());
    examples
}

#[test]
fn every_conversion_writes_its_file() {
    let examples = [examples(Some("sh")), examples(None)].concat();
    let commands = Vec::from_iter(examples.iter().flat_map(|example| example.lines()).filter(|line| {
        let has_placeholder = line.split(' ').any(|word| word.starts_with(char::is_uppercase));
        line.starts_with("inkfield convert ") && !has_placeholder
    }));
    assert!(commands.len() > 2, "{commands:?}");
    for command in commands {
        let arguments = Vec::from_iter(command.split_whitespace().skip(1));
        let home = Home::new();
        fs::write(home.path("source.json"), BOARD).unwrap();
        if arguments[1..3] == ["-", "-"] {
            let piped = home
                .inkfield(&arguments)
                .stdin(fs::File::open(home.path("source.json")).unwrap())
                .output()
                .unwrap();
            assert!(piped.status.success() && !piped.stdout.is_empty(), "{command}");
            continue;
        }
        home.succeed(&["convert", "source.json", arguments[1]]);
        home.succeed(&arguments);
        assert!(fs::metadata(home.path(arguments[2])).unwrap().len() > 0, "{command}");
    }
}

#[test]
fn every_json_board_is_read_whole_with_no_warning() {
    let boards =
        Vec::from_iter(examples(Some("json")).into_iter().filter(|json| json.contains("\"inkfield\"")));
    assert!(boards.len() > 1);
    for board in boards {
        let home = Home::new();
        fs::write(home.path("a.json"), &board).unwrap();
        home.succeed(&["convert", "--strict", "a.json", "a.inkfield"]);
        assert_eq!(home.items("a.inkfield").len(), board.matches("\"kind\"").count(), "{board}");
    }
}

#[test]
fn every_settings_file_is_read_with_no_warning() {
    let is_accepted = |settings: &str| {
        let home = Home::new();
        home.write_settings(settings);
        let output = home.run(&["--run-for", "0"]);
        output.status.success() && !String::from_utf8_lossy(&output.stderr).contains("settings.toml")
    };
    assert!(!is_accepted("wheel = 3"));
    for settings in examples(Some("toml")) {
        assert!(is_accepted(&settings), "{settings}");
    }
}

#[test]
fn the_command_that_starts_a_relay_starts_one_that_carries_a_board() {
    let example = examples(Some("sh")).into_iter().find(|block| block.contains("scripts/relay")).unwrap();
    let home = Home::new();
    let (key, arguments) = example.trim().split_once(" scripts/relay ").unwrap();
    let (variable, key) = key.split_once('=').unwrap();
    // The port and the folder are the test's own.
    let arguments = arguments.replace(":7420", ":0").replace("/var/lib/", "");
    let mut command = home.command(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/relay"));
    command.env("PATH", std::env::var_os("PATH").unwrap()).env(variable, key).args(arguments.split(' '));
    let relay = Relay::of(Program::start(&mut command));

    fs::write(home.path("a.json"), BOARD).unwrap();
    home.succeed(&["convert", "a.json", "a.inkfield"]);
    let host = Host::start(&home, "a.inkfield", Some(&format!("{}#{key}", relay.url)));
    home.succeed(&["convert", &host.view, "b.inkfield"]);
    assert_eq!(home.items("b.inkfield").len(), 1);
}
