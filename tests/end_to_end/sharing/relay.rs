//! What only a relay does: it keeps rooms, and several of them act as one.

use std::io;
use std::net::{Shutdown, TcpListener, TcpStream};
use std::thread;

use super::{BOARD, level_line, until_items};
use crate::support::room::{Host, RawClient, Relay, STATUS, parts_of};
use crate::support::{Browser, Home, Program, until};

/// Passes each connection to the first of the relays that takes it, as a load balancer does. Returns its URL.
fn balance(relays: [&Relay; 2]) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let addresses = relays.map(|relay| relay.url.replace("http://", ""));
    thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let Some(server) = addresses.iter().find_map(|address| TcpStream::connect(address).ok()) else {
                continue;
            };
            for (from, to) in [(&client, &server), (&server, &client)] {
                let [mut from, mut to] = [from, to].map(|stream| stream.try_clone().unwrap());
                thread::spawn(move || {
                    let _ = io::copy(&mut from, &mut to);
                    let _ = to.shutdown(Shutdown::Both);
                });
            }
        }
    });
    url
}

fn at(server: &str, link: &str) -> String {
    let [_, room, token] = parts_of(link);
    format!("{server}/{room}#{token}")
}

#[test]
fn a_relay_keeps_a_room_while_its_host_is_away_and_the_host_catches_up() {
    let home = Home::new();
    let mut relay = Relay::start(&home, "secret", &[]);
    let refused = home.run(&["share", BOARD, "--relay", &relay.url]);
    assert!(!refused.status.success() && String::from_utf8_lossy(&refused.stderr).contains("needs its key"));

    let address = format!("{}#secret", relay.url);
    let mut host = Host::start(&home, BOARD, Some(&address));
    RawClient::join(&host.edit).add_note("while the host was there");
    until_items(&home, BOARD, 1);
    host.program.signal(libc::SIGTERM);
    assert!(host.program.wait().success());
    let mut guest = RawClient::join(&host.edit);
    guest.add_note("while the host was away");
    assert_eq!(guest.next_of(STATUS), [1]);

    let again = Host::start(&home, BOARD, Some(&address));
    assert_eq!(again.edit, host.edit);
    until_items(&home, BOARD, 2);
    drop((again, guest));
    relay.program.signal(libc::SIGTERM);
    relay.program.wait();
    let restarted = Relay::start(&home, "secret", &[]);
    assert_eq!(home.items(&at(&restarted.url, &host.view)), home.items(BOARD));
}

#[test]
fn drawing_goes_on_when_one_of_two_relays_is_killed() {
    let home = Home::new();
    let socket = home.path("redis.sock");
    let arguments = ["--port", "0", "--save", "", "--unixsocket"];
    let _redis = Program::start(home.command("/usr/bin/redis-server").args(arguments).arg(&socket));
    until("Redis listens", || socket.exists());
    let [mut first, second] =
        [(); 2].map(|()| Relay::start(&home, "", &["--redis", socket.to_str().unwrap()]));
    let host = Host::start(&home, BOARD, Some(&balance([&first, &second])));
    let browser = Browser::start(800, 600);
    browser.open(&host.edit);
    browser.until("document.getElementById('tools')?.hidden === false");
    let mut on_second = RawClient::join(&at(&second.url, &host.edit));

    let strokes = 8;
    for stroke in 0..strokes {
        if stroke == strokes / 2 {
            until_items(&home, BOARD, 2 * stroke as usize);
        }
        browser.drag("mouse", &[&level_line(200, 400, 150 + 20 * stroke)]);
        on_second.add_note("through the second relay");
        if stroke == strokes / 2 {
            first.program.signal(libc::SIGKILL);
        }
    }
    let saved = until_items(&home, BOARD, 2 * strokes as usize);
    assert_eq!(until_items(&home, &host.view, saved.len()), saved);
    browser.until("document.getElementById('count').textContent === '2 people'");
}
