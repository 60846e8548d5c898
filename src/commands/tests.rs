use std::fmt::Write;

use super::*;
use crate::input::Chord;
use crate::settings::{KeyLine, SettingsFile};

#[test]
fn names_and_default_shortcuts_are_valid_and_unique() {
    let keymap = Keymap::new(&mut SettingsFile::default());
    for &command in ALL {
        assert_eq!(ALL.iter().filter(|other| other.name == command.name).count(), 1, "{command:?}");
        for keys in command.default_keys.split_whitespace() {
            let look_up =
                if command.section == Section::Text { Keymap::command_while_typing } else { Keymap::command };
            assert_eq!(look_up(&keymap, keys.parse().unwrap()), Some(command), "{keys}");
        }
    }
}

/// Run this with `INKFIELD_UPDATE_DOCS=1` to rewrite the page.
#[test]
fn the_keys_page_is_what_the_registry_says() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/keys.md");
    let page = std::fs::read_to_string(path).unwrap();
    let mut expected = page.split("\n## ").next().unwrap().to_owned();
    for section in ALL.chunk_by(|a, b| a.section == b.section) {
        write!(
            expected,
            "\n## {}\n\n| Command | Keys | Name |\n| --- | --- | --- |\n",
            section[0].section.title()
        )
        .unwrap();
        for command in section {
            let keys: Vec<_> = command.default_keys.split_whitespace().collect();
            writeln!(expected, "| {} | {} | `{}` |", command.label(), keys.join(" or "), command.name)
                .unwrap();
        }
    }
    if std::env::var_os("INKFIELD_UPDATE_DOCS").is_some() {
        return std::fs::write(path, &expected).unwrap();
    }
    assert_eq!(page, expected, "docs/keys.md is out of date; INKFIELD_UPDATE_DOCS=1 rewrites it");
}

#[test]
fn a_remapped_key_leaves_its_old_command_and_an_unknown_name_is_reported() {
    let chord = |text: &str| text.parse::<Chord>().unwrap();
    let line = |number, command: &str| KeyLine { number, command: command.into(), chords: vec![chord("P")] };
    let mut file = SettingsFile::default();
    file.keys = vec![line(1, "undo"), line(2, "undoo")];
    let keymap = Keymap::new(&mut file);
    assert_eq!([chord("P"), chord("Ctrl+Z")].map(|chord| keymap.command(chord)), [Some(UNDO), None]);
    assert_eq!(keymap.shortcut(PEN), "");
    assert!(file.problems[0].contains("line 2") && file.problems[0].contains("undoo"));
}
