//! Five documents edit one shared board, over a network that delays, reorders and drops.

use std::sync::Arc;

use fastrand::Rng;
use glam::dvec2;
use proptest::prelude::*;

use crate::document::{Document, DocumentFile};
use crate::history::{Direction, History};
use crate::jobs::{JobPool, Waker};
use crate::library::Folders;
use crate::model::testing::{random_board, random_figure, random_operation};
use crate::model::{Board, Color, Item, Operation, Origin, StyleProperty, Transaction};
use crate::sharing::testing::SteppedClient;
use crate::testing::seeded;

struct Peer {
    document: Document,
    client: SteppedClient,
    is_online: bool,
}

struct Network {
    peers: Vec<Peer>,
    /// The updates that are on their way, each with the peer that it is for.
    in_flight: Vec<(usize, Vec<u8>)>,
}

impl Network {
    fn new(board: Board) -> Self {
        let pool = JobPool::new(Waker::default());
        let peers = SteppedClient::room(board.scene(), 4).into_iter().map(|(session, client)| {
            let own = if session.is_host() { board.clone() } else { Board::default() };
            let file = DocumentFile::scratch("Test".into(), &Folders::under("unused".as_ref()), pool.waker());
            let mut document = Document::new(own, History::default(), file, &pool);
            document.session = Some(session);
            Peer { document, client, is_online: true }
        });
        let mut network = Self { peers: peers.collect(), in_flight: Vec::new() };
        network.settle();
        network
    }

    /// Returns whether the peer's client had a command to obey.
    fn step_client(&mut self, from: usize) -> bool {
        let Some(update) = self.peers[from].client.step() else { return false };
        if let Some(update) = update.filter(|_| self.peers[from].is_online) {
            let others = (0..self.peers.len()).filter(|&to| to != from && self.peers[to].is_online);
            self.in_flight.extend(others.map(|to| (to, update.clone())));
        }
        true
    }

    fn disconnect(&mut self, peer: usize) {
        self.peers[peer].is_online = false;
        self.in_flight.retain(|(to, _)| *to != peer);
    }

    fn reconnect(&mut self, peer: usize) {
        self.peers[peer].is_online = true;
        for other in (0..self.peers.len()).filter(|&other| other != peer && self.peers[other].is_online) {
            for (from, to) in [(peer, other), (other, peer)] {
                self.in_flight.push((to, self.peers[from].client.difference_for(&self.peers[to].client)));
            }
        }
    }

    fn settle(&mut self) {
        (0..self.peers.len()).for_each(|peer| self.reconnect(peer));
        for _ in 0..50 {
            let mut is_busy = !self.in_flight.is_empty();
            for (to, update) in std::mem::take(&mut self.in_flight) {
                self.peers[to].client.apply(&update);
            }
            for peer in 0..self.peers.len() {
                is_busy |= self.peers[peer].document.receive(0, &|_| false);
                while self.step_client(peer) {
                    is_busy = true;
                }
            }
            if !is_busy {
                return;
            }
        }
        panic!("the peers never stop correcting each other");
    }
}

fn random_edit(board: &Board, random: &mut Rng) -> Operation {
    let item = random.choice(board.scene().items()).cloned();
    match (random.usize(..6), item) {
        (0, _) => {
            let origin = dvec2(random.f64(), random.f64()) * 500.0;
            let figure = random_figure(board, random, origin, 80.0);
            Operation::insert([figure.at_order(board.scene().order_in_front())])
        }
        (1, Some(item)) => {
            Operation::replace([item.restyled(StyleProperty::Color(Color::rgb(random.u32(..1 << 24))))])
        }
        (2, Some(item)) => {
            let text = format!("{} {}", item.text(), random.u8(..));
            Operation::replace([
                item.edited(|figure| figure.edit_text(&|content| content.text = text.as_str().into()))
            ])
        }
        _ => random_operation(board, random),
    }
}

/// A moved item's bounds differ by rounding from those that are measured afresh.
pub fn shown_items(document: &Document) -> Vec<Item> {
    let scene = document.board().scene();
    let mut items = Vec::from_iter(
        scene
            .items()
            .into_iter()
            .filter(|item| scene.is_visible(item))
            .map(Arc::as_ref)
            .cloned()
            .map(Item::measured),
    );
    items.sort_by_key(|item| item.id);
    items
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn five_peers_end_with_equal_valid_boards(seed: u64) {
        let mut random = Rng::with_seed(!seed);
        let mut network = Network::new(random_board(seed, 20));
        for _ in 0..400 {
            let peer = random.usize(..network.peers.len());
            let Peer { document, is_online, .. } = &mut network.peers[peer];
            match random.usize(..24) {
                0..4 => {
                    let operations = vec![random_edit(document.board(), &mut random)];
                    // A guest's edit of the layers is refused.
                    let _ = document.apply(Transaction { origin: Origin::LOCAL, time: 0, operations });
                }
                4 | 5 => {
                    let direction = if random.u8(..3) == 0 { Direction::Redo } else { Direction::Undo };
                    document.step(direction, Origin::LOCAL, 0).unwrap();
                }
                6..9 => {
                    let held = random.u128(..8);
                    document.receive(0, &|id| id.0 % 8 == held);
                }
                9 if *is_online => network.disconnect(peer),
                9 | 10 => network.reconnect(peer),
                11..16 => _ = network.step_client(peer),
                _ => {
                    for _ in 0..network.in_flight.len().min(3) {
                        let (to, update) = network.in_flight.swap_remove(random.usize(..network.in_flight.len()));
                        network.peers[to].client.apply(&update);
                    }
                }
            }
        }
        network.settle();

        let host = &network.peers[0].document;
        for item in shown_items(host) {
            prop_assert_eq!(item.validate(), Ok(()));
            prop_assert!(item.targets().all(|target| host.board().get(target).is_some()), "a connector is bound to nothing");
        }
        for Peer { document: guest, .. } in &network.peers[1..] {
            let (own, hosts) = (shown_items(guest), shown_items(host));
            prop_assert_eq!(guest.board().item_count(), hosts.len());
            for (own, hosts) in own.into_iter().zip(hosts) {
                prop_assert_eq!(own, hosts);
            }
        }
    }
}
