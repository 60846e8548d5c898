//! Tests the desktop's colour scheme and contrast, with a mock Settings portal on a private session bus.

use std::collections::HashMap;

use ashpd::zbus::{Connection, MessageStream};
use ashpd::zvariant::Value;
use futures_lite::StreamExt;
use futures_lite::future::block_on;

use crate::support::{Desktop, Program, SessionBus, until};

const PREFER_DARK: u32 = 1;
const PREFER_LIGHT: u32 = 2;

/// Starts a portal that prefers dark, and returns its connection.
fn start_portal(bus: &SessionBus) -> Connection {
    let portal = bus.connect();
    let mut messages = MessageStream::from(&portal);
    block_on(portal.request_name("org.freedesktop.portal.Desktop")).unwrap();
    let server = portal.clone();
    std::thread::spawn(move || {
        while let Some(Ok(message)) = block_on(messages.next()) {
            let header = message.header();
            let _ =
                match header.member().map(|member| member.as_str()) {
                    Some("Read" | "ReadOne") => {
                        let (_, key): (String, String) = message.body().deserialize().unwrap();
                        block_on(server.reply(
                            &header,
                            &Value::from(if key == "color-scheme" { PREFER_DARK } else { 0 }),
                        ))
                    }
                    Some("GetAll") => {
                        block_on(server.reply(&header, &HashMap::from([("version", Value::from(2u32))])))
                    }
                    _ => Ok(()),
                };
        }
    });
    portal
}

#[test]
fn the_theme_follows_the_settings_portal() {
    let desktop = Desktop::new();
    let bus = SessionBus::start(&desktop.home);
    let portal = start_portal(&bus);
    let _program = Program::start(desktop.home.inkfield(&[]).env("DBUS_SESSION_BUS_ADDRESS", &bus.address));
    let paper_is =
        |bgr: [u8; 3]| desktop.screen.pixels([600, 400, 9, 9]).iter().any(|pixel| pixel[..3] == bgr);
    until("the paper is dark", || paper_is([0x1f, 0x1b, 0x1b]));
    let change = |key: &str, value: u32| {
        let body = ("org.freedesktop.appearance", key, Value::from(value));
        block_on(portal.emit_signal(
            None::<&str>,
            "/org/freedesktop/portal/desktop",
            "org.freedesktop.portal.Settings",
            "SettingChanged",
            &body,
        ))
        .unwrap();
    };
    change("color-scheme", PREFER_LIGHT);
    until("the paper is white", || paper_is([0xff; 3]));

    let title_has_dark_edge = || desktop.screen.ink([30, 12, 60, 1]) == 60;
    assert!(!title_has_dark_edge());
    change("contrast", 1);
    until("the contrast is high", title_has_dark_edge);
    change("contrast", 0);
    until("the contrast is as it was", || !title_has_dark_edge());
}
