//! This peer's presence, and when it is next sent.

use std::time::{Duration, Instant};

use crate::sharing::Presence;
use crate::sharing::wire::AwarenessEntry;

/// A presence that keeps changing is sent this often.
const MIN_INTERVAL: Duration = Duration::from_millis(15);
/// An unchanged presence is repeated this often. The server echoes it, which shows that the connection is alive.
const HEARTBEAT: Duration = Duration::from_secs(5);

pub struct OwnPresence {
    json: String,
    clock: u32,
    sent_at: Instant,
    has_changed: bool,
}

impl OwnPresence {
    pub fn new() -> Self {
        Self { json: "{}".into(), clock: 0, sent_at: Instant::now(), has_changed: true }
    }

    pub fn set(&mut self, presence: &Presence) {
        self.json = serde_json::json!(presence).to_string();
        self.has_changed = true;
    }

    /// Has it sent without waiting for the heartbeat, as a new connection needs.
    pub fn resend(&mut self) {
        self.has_changed = true;
    }

    pub fn due_at(&self) -> Instant {
        self.sent_at + if self.has_changed { MIN_INTERVAL } else { HEARTBEAT }
    }

    /// Returns the entry to send for `client`, and counts it as sent at `now`.
    pub fn take_entry(&mut self, client: u64, now: Instant) -> AwarenessEntry<'_> {
        self.clock += 1;
        self.sent_at = now;
        self.has_changed = false;
        AwarenessEntry { client, clock: self.clock, json: &self.json }
    }
}
