//! Peers with no network between them, so that a test decides what arrives when.

use yrs::{Doc, StateVector};

use super::Role;
use super::Session;
use super::assets::Assets;
use super::client::{Command, Endpoint};
use super::crdt::SharedBoard;
use super::replica::details_of;
use super::wire::read_state_vector;
use crate::jobs::Waker;
use crate::model::Scene;

/// Does what a session's thread does, one step at a time.
pub struct SteppedClient {
    board: SharedBoard,
    endpoint: Endpoint,
    is_host: bool,
}

impl SteppedClient {
    /// Returns the sessions and the clients of a host of `scene`, and of some guests who can edit.
    pub fn room(scene: &Scene, guests: u64) -> Vec<(Session, Self)> {
        let assets = Assets::default();
        let peer = |number: u64| {
            let is_host = number == 0;
            let (mut session, endpoint) = Session::unconnected(is_host.then(String::new), &Waker::default());
            endpoint
                .status
                .send_modify(|status| status.role = if is_host { Role::Host } else { Role::Editor });
            session.accept_role();
            let mut board = SharedBoard::of(Doc::with_client_id(number + 1), assets.clone());
            if is_host {
                let items =
                    Vec::from_iter(scene.items().into_iter().filter(|item| scene.is_visible(item)).cloned());
                board.make_equal_to(&items, &details_of("", scene.layers())).unwrap();
            }
            (session, Self { board, endpoint, is_host })
        };
        (0..=guests).map(peer).collect()
    }

    /// Handles the session's next command. Returns `None` if there is none, and else any update for the others.
    pub fn step(&mut self) -> Option<Option<Vec<u8>>> {
        let update = match self.endpoint.commands.try_recv().ok()? {
            Command::Publish(outgoing) => self.board.publish(&outgoing),
            Command::ReportAgain(ids) => {
                self.board.report_again(ids);
                None
            }
            _ => None,
        };
        self.report();
        Some(update)
    }

    pub fn apply(&mut self, update: &[u8]) {
        self.board.apply(update).unwrap();
        self.report();
    }

    /// Returns what `other` lacks.
    pub fn difference_for(&self, other: &Self) -> Vec<u8> {
        let state: StateVector = read_state_vector(&other.board.state_vector()).unwrap();
        self.board.difference_from(&state)
    }

    fn report(&mut self) {
        let mut report = self.board.take_incoming();
        report.details.take_if(|_| self.is_host);
        self.endpoint.reports.send(report).unwrap();
    }
}
