//! Everyone's latest presence. Each connection sends what has changed since it last looked, so a slow one skips
//! states and queues none.

use std::time::Instant;

use rustc_hash::FxHashMap;
use tokio::sync::watch;

use crate::sharing::people::PRESENCE_LIFETIME;
use crate::sharing::wire::AwarenessEntry;

const GONE: &str = "null";

struct Row {
    /// The connection that it came from, and the person on that.
    member: u64,
    person: String,
    clock: u32,
    json: String,
    version: u64,
    changed_at: Instant,
}

#[derive(Default)]
pub struct PresenceTable {
    rows: FxHashMap<u64, Row>,
    /// This goes up with every change.
    version: watch::Sender<u64>,
}

impl PresenceTable {
    pub fn subscribe(&self) -> watch::Receiver<u64> {
        self.version.subscribe()
    }

    /// Returns whether a connection may speak for a client. It may for only one, which must be nobody else's.
    pub fn admits(&self, client: u64, member: u64, person: &str) -> bool {
        match self.rows.get(&client) {
            Some(row) if row.member == member => true,
            row => {
                row.is_none_or(|row| row.person == person)
                    && self.rows.values().all(|row| row.member != member)
            }
        }
    }

    pub fn set(&mut self, AwarenessEntry { client, clock, json }: AwarenessEntry, member: u64, person: &str) {
        let version = self.next_version();
        let row = Row {
            member,
            person: person.into(),
            clock,
            json: json.into(),
            version,
            changed_at: Instant::now(),
        };
        self.rows.insert(client, row);
    }

    pub fn remove(&mut self, member: u64) {
        let (version, now) = (self.next_version(), Instant::now());
        self.rows.retain(|_, row| row.json != GONE || now < row.changed_at + PRESENCE_LIFETIME);
        if let Some(row) = self.rows.values_mut().find(|row| row.member == member) {
            (row.json, row.version, row.changed_at) = (GONE.into(), version, now);
        }
    }

    pub fn changed_since(&self, version: u64) -> Vec<AwarenessEntry<'_>> {
        let changed = self.rows.iter().filter(|(_, row)| row.version > version);
        changed.map(|(&client, row)| AwarenessEntry { client, clock: row.clock, json: &row.json }).collect()
    }

    fn next_version(&mut self) -> u64 {
        self.version.send_modify(|version| *version += 1);
        *self.version.borrow()
    }
}
