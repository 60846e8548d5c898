//! A shared board as the main thread sees it. Nothing here waits for the network, apart from joining and stopping.

use std::io;
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::sync::watch;

use super::client::{self, Command, Endpoint, Start};
use super::crdt::Incoming;
use super::replica::Replica;
use super::{
    Connection, HostControl, HostOptions, Identity, Link, Person, Presence, Role, SharingError, Status,
};
use crate::jobs::{Progress, Waker};
use crate::model::{Board, Change, Id, Scene};

/// How often joining and reading look for a cancellation.
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// Joining gives up on a host that stays away for this long.
const HOST_TIMEOUT: Duration = Duration::from_secs(20);
/// Reading a board gives up once no asset has arrived for this long.
const ASSET_TIMEOUT: Duration = Duration::from_secs(60);

/// A board that has been joined.
pub struct Joined {
    pub session: Session,
    pub name: String,
    pub board: Board,
}

/// Dropping it disconnects, and leaves the room for another time.
pub struct Session {
    commands: UnboundedSender<Command>,
    reports: mpsc::Receiver<Incoming>,
    status: watch::Receiver<Status>,
    latest_people: watch::Receiver<Arc<[Arc<Person>]>>,
    /// The people and the role change only when the main thread takes them.
    people: Arc<[Arc<Person>]>,
    role: Role,
    thread: Option<JoinHandle<()>>,
    replica: Replica,
    /// A host has the name that it shares the board under.
    hosted_name: Option<String>,
    presence: Presence,
    report_count: u64,
    saved_reports: u64,
    /// An edit has been made after the client had ended.
    has_late_edits: bool,
}

impl Session {
    pub fn host(name: &str, scene: &Scene, options: HostOptions, waker: &Waker) -> io::Result<Self> {
        let start = Start::Host { name: name.into(), scene: scene.clone(), options };
        Self::start(Some(name.into()), start, waker)
    }

    /// Connects, and waits for the board. Items with images or PDFs may follow later.
    pub fn join(
        link: Link,
        identity: Identity,
        waker: &Waker,
        progress: &Progress,
    ) -> Result<Joined, SharingError> {
        let mut session = Self::start(None, Start::Guest(link, identity), waker)?;
        let deadline = Instant::now() + HOST_TIMEOUT;
        let mut reports = Vec::new();
        let details = loop {
            let status = session.status();
            match (session.reports.recv_timeout(POLL_INTERVAL), status.connection) {
                (Ok(mut report), _) => {
                    let details = report.details.take();
                    reports.push(report);
                    if let Some(details) = details {
                        break details;
                    }
                }
                _ if progress.is_cancelled() => return Err(SharingError::Cancelled),
                (_, Connection::Ended(cause)) => return Err(SharingError::Earlier(cause)),
                (_, Connection::Offline(_) | Connection::Connected) if Instant::now() > deadline => {
                    return Err(super::Refusal::HostAway.into());
                }
                _ => {}
            }
        };
        session.accept_role();
        session.report_count = reports.len() as u64;
        let items = session.replica.incoming(reports, &Board::default(), &|_| false).added;
        Ok(Joined { session, name: details.name, board: Board::new(items, details.layers) })
    }

    /// Returns a shared board as it is now, with all of its images and PDFs, and disconnects.
    pub fn read(link: Link, progress: &Progress) -> Result<Board, SharingError> {
        let Joined { mut session, mut board, .. } =
            Self::join(link, Identity::new()?, &Waker::default(), progress)?;
        let mut missing_assets = usize::MAX;
        let mut last_arrival = Instant::now();
        loop {
            let status = session.status();
            board.apply(Arc::new(session.take_change(&board, &|_| false)));
            match status.connection {
                Connection::Ended(cause) => return Err(SharingError::Earlier(cause)),
                Connection::Connected if status.missing_assets == 0 => return Ok(board),
                _ if progress.is_cancelled() => return Err(SharingError::Cancelled),
                _ if status.missing_assets != missing_assets => {
                    missing_assets = status.missing_assets;
                    last_arrival = Instant::now();
                }
                _ if last_arrival.elapsed() > ASSET_TIMEOUT => return Err(SharingError::MissingAsset),
                _ => std::thread::sleep(POLL_INTERVAL),
            }
        }
    }

    fn start(hosted_name: Option<String>, start: Start, waker: &Waker) -> io::Result<Self> {
        let (mut session, endpoint) = Self::unconnected(hosted_name, waker);
        session.thread = Some(client::spawn(start, endpoint)?);
        Ok(session)
    }

    /// Makes a session, and the other ends of its channels.
    pub(super) fn unconnected(hosted_name: Option<String>, waker: &Waker) -> (Self, Endpoint) {
        let role = if hosted_name.is_some() { Role::Host } else { Role::Viewer };
        let (commands, command_receiver) = unbounded_channel();
        let (report_sender, reports) = mpsc::channel();
        let (status_sender, status) = watch::channel(Status { role, ..Status::default() });
        let (people_sender, latest_people) = watch::channel(Arc::default());
        let session = Self {
            commands,
            reports,
            status,
            latest_people,
            people: Arc::default(),
            role,
            thread: None,
            replica: Replica::default(),
            hosted_name,
            presence: Presence::default(),
            report_count: 0,
            saved_reports: 0,
            has_late_edits: false,
        };
        let endpoint = Endpoint {
            commands: command_receiver,
            reports: report_sender,
            status: status_sender,
            people: people_sender,
            waker: waker.clone(),
        };
        (session, endpoint)
    }

    pub fn is_host(&self) -> bool {
        self.hosted_name.is_some()
    }

    pub fn role(&self) -> Role {
        self.role
    }

    /// Takes on the role that the status gives.
    pub fn accept_role(&mut self) {
        self.role = self.status.borrow().role;
    }

    pub fn status(&self) -> Status {
        let status = self.status.borrow().clone();
        Status { has_unsent_edits: status.has_unsent_edits || self.has_late_edits, ..status }
    }

    /// Returns the other people, as they were at the last `take_change`.
    pub fn people(&self) -> &Arc<[Arc<Person>]> {
        &self.people
    }

    /// Tells the others of a change that has led to `scene`.
    pub fn publish(&mut self, change: &Arc<Change>, scene: &Scene) {
        let outgoing = self.replica.outgoing(change, scene, self.hosted_name.as_deref().unwrap_or_default());
        self.has_late_edits |= self.commands.send(Command::Publish(outgoing)).is_err();
        self.note_scene(change, scene);
    }

    /// Returns what the others have done to `board`. Changes to the items that the user `is_working_on` are kept for later.
    pub fn take_change(&mut self, board: &Board, is_working_on: &dyn Fn(Id) -> bool) -> Change {
        // A finished stroke is reported before its owner is, so in this order it is never in neither.
        self.people = self.latest_people.borrow().clone();
        let reports = self.reports.try_iter().inspect(|_| self.report_count += 1);
        let change = self.replica.incoming(reports, board, is_working_on);
        if let Some(outgoing) = self.replica.withdrawal() {
            self.send(Command::Publish(outgoing));
        }
        let outdated = self.replica.take_outdated(is_working_on);
        if !outdated.is_empty() {
            self.send(Command::ReportAgain(outdated));
        }
        change
    }

    /// Notes that the board's file has every change that has been taken.
    pub fn note_saved(&mut self) {
        if self.is_host() && self.saved_reports < self.report_count && !self.replica.has_outdated() {
            self.saved_reports = self.report_count;
            self.send(Command::Saved(self.saved_reports));
        }
    }

    pub fn set_presence(&mut self, presence: Presence) {
        if presence != self.presence {
            self.presence = presence.clone();
            self.send(Command::Presence(Box::new(presence)));
        }
    }

    pub fn control(&self, control: HostControl) {
        self.send(Command::Control(control));
    }

    /// Sends what is left and disconnects, which takes a few seconds at most. With `ends_room`, a host also makes the
    /// links useless, and an error says why that could not be done.
    pub fn stop(&mut self, ends_room: bool) -> Result<(), SharingError> {
        let was_running = self.commands.send(Command::Stop { ends_room }).is_ok();
        self.thread.take().map(JoinHandle::join);
        match self.status().connection {
            Connection::Ended(cause) if was_running && !matches!(*cause, SharingError::Cancelled) => {
                Err(SharingError::Earlier(cause))
            }
            _ => Ok(()),
        }
    }

    /// Keeps the scene that browsers' drawings are made on up to date with a change that has led to it.
    pub fn note_scene(&self, change: &Change, scene: &Scene) {
        if self.is_host() && (change.layers.is_some() || change.items().any(|item| item.figure().is_some())) {
            self.send(Command::Scene(scene.clone()));
        }
    }

    /// A client that has ended takes no more commands, and its status says why.
    fn send(&self, command: Command) {
        let _ = self.commands.send(command);
    }
}
