//! Tests shortcuts in other keyboard layouts, and the interface in the system's language.

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{KEY_PRESS_EVENT, KEY_RELEASE_EVENT};
use x11rb::protocol::xtest::ConnectionExt;

use crate::support::{Desktop, until};

/// X's numbers for the places of keys, named after a US keyboard.
const ESCAPE: u8 = 9;
const SEVEN: u8 = 16;
const MINUS: u8 = 20;
const SHIFT: u8 = 50;
const M: u8 = 58;

#[test]
fn a_question_mark_opens_the_help_wherever_the_layout_has_it() {
    for (layout, key) in [("de", MINUS), ("fr", M), ("ru", SEVEN)] {
        let desktop = Desktop::new();
        let (connection, _) = x11rb::connect(desktop.home.display.as_deref()).unwrap();
        let chord = |keys: &[u8]| {
            for kind in [KEY_PRESS_EVENT, KEY_RELEASE_EVENT] {
                for &key in keys {
                    connection.xtest_fake_input(kind, key, 0, 0, 0, 0, 0).unwrap().check().unwrap();
                }
            }
            connection.flush().unwrap();
        };
        // The layout is set for whichever keyboard was used last.
        chord(&[ESCAPE]);
        assert!(desktop.home.command("/usr/bin/setxkbmap").arg(layout).status().unwrap().success());
        let _program = desktop.open(&[]);
        chord(&[SHIFT, key]);
        until(&format!("{layout}: the board is dimmed"), || {
            desktop.screen.pixels([0, 400, 4, 4]).iter().all(|pixel| pixel[0] < 230)
        });
    }
}

#[test]
fn the_language_is_the_systems_unless_the_settings_name_one() {
    for (settings, name) in [("", "Unbenannt"), ("language = 'en'", "Untitled")] {
        let desktop = Desktop::new();
        desktop.home.write_settings(settings);
        let _program = desktop.open_with(desktop.home.inkfield(&[]).env("LANG", "de_AT.UTF-8"));
        assert!(desktop.screen.title().starts_with(name), "{}", desktop.screen.title());
    }
}
