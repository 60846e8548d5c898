//! The other people in a room, as a client knows them.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::DVec2;

use super::presence::{LiveInk, Presence};
use super::wire::AwarenessEntry;
use crate::i18n::tr;
use crate::ink::InkPoint;
use crate::model::{Color, Item};

/// Everyone repeats their presence more often than this.
pub const PRESENCE_LIFETIME: Duration = Duration::from_secs(30);
/// A stroke that is longer than this shows whole only once it is finished.
const MAX_LIVE_POINTS: usize = 20_000;
/// `web/guest/people.js` picks from the same colours in the same way.
const COLORS: [u32; 8] = [0xd9480f, 0x1971c2, 0x2b8a3e, 0x9c36b5, 0xc2255c, 0x0b7285, 0x5f3dc4, 0x946200];

#[derive(Clone, Debug)]
pub struct Person {
    /// The id of their copy of the document. It changes if they open the board again.
    pub client: u64,
    pub presence: Presence,
    pub stroke: Option<RemoteStroke>,
}

impl Person {
    pub fn name(&self) -> String {
        if self.presence.name.is_empty() { tr!("sharing-guest") } else { self.presence.name.clone() }
    }

    pub fn color(&self) -> Color {
        Color::rgb(COLORS[(self.client % COLORS.len() as u64) as usize])
    }
}

/// A stroke that another person is drawing.
#[derive(Clone, Debug)]
pub struct RemoteStroke {
    /// The finished item, apart from its points.
    pub template: Item,
    /// The points that will not move again, and those after them.
    pub settled: Vec<InkPoint>,
    pub tail: Vec<InkPoint>,
}

impl RemoteStroke {
    fn extended(known: Option<&Self>, ink: &LiveInk) -> Self {
        let known = known.filter(|known| known.template.id == ink.id);
        if let Some(known) =
            known.filter(|known| !(known.settled.len()..MAX_LIVE_POINTS).contains(&ink.first))
        {
            return known.clone();
        }
        let point = |&[x, y, pressure]: &[f64; 3]| InkPoint {
            position: DVec2::new(x, y),
            pressure,
            ..InkPoint::default()
        };
        let tail = Vec::from_iter(ink.points.iter().map(point));
        let mut settled = known.map_or_else(Vec::new, |known| [&known.settled[..], &known.tail].concat());
        // The points that were missed are bridged by a straight line.
        settled.resize(ink.first.min(MAX_LIVE_POINTS), tail[0]);
        let template = known.map_or_else(
            || Item::new_stroke(ink.id, ink.origin, ink.style, &tail[..1]),
            |known| known.template.clone(),
        );
        Self { template, settled, tail }
    }
}

struct Entry {
    person: Arc<Person>,
    clock: u32,
    heard_at: Instant,
}

#[derive(Default)]
pub struct People(BTreeMap<u64, Entry>);

impl People {
    pub fn update(&mut self, AwarenessEntry { client, clock, json }: AwarenessEntry, now: Instant) {
        let known = self.0.get(&client);
        if known.is_some_and(|known| known.clock > clock) {
            return;
        }
        let Some(presence) = Presence::read(json).filter(|presence| !presence.person.is_empty()) else {
            self.0.remove(&client);
            return;
        };
        let known_stroke = known.and_then(|known| known.person.stroke.as_ref());
        let stroke = presence.ink.as_ref().map(|ink| RemoteStroke::extended(known_stroke, ink));
        self.0.insert(
            client,
            Entry { person: Arc::new(Person { client, presence, stroke }), clock, heard_at: now },
        );
    }

    pub fn forget_silent(&mut self, now: Instant) {
        self.0.retain(|_, entry| now < entry.heard_at + PRESENCE_LIFETIME);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Person>> {
        self.0.values().map(|entry| &entry.person)
    }
}
