//! Tests the desktop's colour scheme, with a mock Settings portal on a private session bus.

use std::collections::HashMap;

use ashpd::zbus::wire::Variant;
use ashpd::zbus::{Connection, MessageStream, connection};
use futures_lite::StreamExt;
use futures_lite::future::block_on;

use crate::support::{Desktop, Program, until};

const PREFER_DARK: u32 = 1;
const PREFER_LIGHT: u32 = 2;

/// Starts a portal that prefers dark, and returns its connection.
fn start_portal(address: &str) -> Connection {
    let portal = block_on(connection::Builder::address(address).build()).unwrap();
    let mut messages = MessageStream::from(&portal);
    block_on(portal.request_name("org.freedesktop.portal.Desktop")).unwrap();
    let server = portal.clone();
    std::thread::spawn(move || {
        while let Some(Ok(message)) = block_on(messages.next()) {
            let header = message.header();
            let _ = match header.member().map(|member| member.as_str()) {
                Some("Read") => block_on(server.reply(&header, &Variant::from(PREFER_DARK))),
                Some("GetAll") => {
                    block_on(server.reply(&header, &HashMap::from([("version", Variant::from(2u32))])))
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
    let socket = desktop.home.path("bus");
    let address = format!("unix:path={}", socket.display());
    let policy = "<policy context='default'><allow own='*'/><allow send_destination='*'/><allow receive_sender='*'/></policy>";
    let config = format!("<busconfig><listen>{address}</listen>{policy}</busconfig>");
    std::fs::write(desktop.home.path("bus.conf"), config).unwrap();
    let bus = Program::start(
        desktop.home.command("/usr/bin/dbus-daemon").args(["--config-file=bus.conf", "--print-address"]),
    );
    until("the bus starts", || bus.output().contains(&address));
    let portal = start_portal(&address);

    let _program = Program::start(desktop.home.inkfield(&[]).env("DBUS_SESSION_BUS_ADDRESS", &address));
    let paper_is =
        |bgr: [u8; 3]| desktop.screen.pixels([600, 400, 9, 9]).iter().any(|pixel| pixel[..3] == bgr);
    until("the paper is dark", || paper_is([0x1f, 0x1b, 0x1b]));
    block_on(portal.emit_signal(
        None::<&str>,
        "/org/freedesktop/portal/desktop",
        "org.freedesktop.portal.Settings",
        "SettingChanged",
        &("org.freedesktop.appearance", "color-scheme", Variant::from(PREFER_LIGHT)),
    ))
    .unwrap();
    until("the paper is white", || paper_is([0xff; 3]));
}
