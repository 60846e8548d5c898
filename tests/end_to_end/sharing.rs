//! Sharing a board between real windows, a real browser, the real relay and a real Redis.

mod relay;
mod together;
mod trust;

use serde_json::Value;

use crate::support::room::{Host, Relay};
use crate::support::{Home, until};

const BOARD: &str = "board.inkfield";

/// A board that `inkfield share` hosts, on its own server or on a relay.
struct Room {
    host: Host,
    _relay: Option<Relay>,
    home: Home,
}

impl Room {
    fn open(home: Home, has_relay: bool) -> Self {
        let relay = has_relay.then(|| Relay::start(&home, "", &[]));
        Self {
            host: Host::start(&home, BOARD, relay.as_ref().map(|relay| relay.url.as_str())),
            _relay: relay,
            home,
        }
    }
}

/// Waits until a board or a link has `count` items, and returns them.
#[track_caller]
fn until_items(home: &Home, board: &str, count: usize) -> Vec<Value> {
    let mut items = Vec::new();
    until(&format!("the board has {count} items"), || {
        items = home.items(board);
        items.len() == count
    });
    items
}

fn level_line(from: i32, to: i32, y: i32) -> Vec<(i32, i32, f64)> {
    (0..=10).map(|step| (from + (to - from) * step / 10, y, 0.5)).collect()
}
