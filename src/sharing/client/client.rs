//! The client's loop, which connects, synchronises, and connects again when it must.

use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use tokio::task::LocalSet;
use tokio::time::{sleep, sleep_until};

use super::drawings::ItemDrawing;
use super::host::Host;
use super::http::Http;
use super::own_presence::OwnPresence;
use super::socket::{self, Sender};
use super::transfers::Transfers;
use super::{Command, Endpoint};
use crate::model::Scene;
use crate::sharing::assets::Assets;
use crate::sharing::crdt::{Incoming, SharedBoard};
use crate::sharing::people::People;
use crate::sharing::wire::{Message, read_state_vector};
use crate::sharing::{Connection, HostOptions, Identity, Link, Refusal, Role, SharingError, Status};

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(3);
/// The server echoes every heartbeat, so a connection that is silent for this long has been lost.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(20);
/// Nothing else is heard while a large board or edit is on its way.
const TRANSFER_TIMEOUT: Duration = Duration::from_secs(300);
/// How long stopping waits for the last edits to be confirmed.
const STOP_TIMEOUT: Duration = Duration::from_secs(3);
const BACKGROUND_THREADS: usize = 4;

pub enum Start {
    Host { name: String, scene: Scene, options: HostOptions },
    Guest(Link, Identity),
}

pub fn spawn(start: Start, endpoint: Endpoint) -> io::Result<JoinHandle<()>> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .max_blocking_threads(BACKGROUND_THREADS)
        .on_thread_start(endpoint.waker.lower_thread_priority)
        .build()?;
    thread::Builder::new().name("sharing client".into()).spawn(move || {
        let opened = match start {
            Start::Guest(link, identity) => {
                Ok((None, SharedBoard::new(Assets::default()), Http::new(link, &identity.0)))
            }
            Start::Host { name, scene, options } => Host::open(&name, scene, options)
                .map(|(host, board, link)| (Some(host), board, Http::new(link, "host"))),
        };
        match opened {
            Ok((host, board, http)) => {
                LocalSet::new().block_on(&runtime, Client::new(host, board, http, endpoint).run())
            }
            Err(error) => {
                endpoint.status.send_modify(|status| status.connection = Connection::Ended(error.into()));
                endpoint.waker.wake();
            }
        }
        runtime.shutdown_background();
    })
}

/// An open connection, and how far it has got.
struct Uplink {
    sender: Sender,
    /// The server has been sent all that it lacked, so further updates can follow on.
    is_uploading: bool,
    has_downloaded: bool,
    unanswered_updates: usize,
}

struct Stopping {
    deadline: Instant,
    ends_room: bool,
}

struct Client {
    endpoint: Endpoint,
    board: SharedBoard,
    host: Option<Host>,
    http: Http,
    transfers: Transfers,
    uplink: Option<Uplink>,
    people: People,
    presence: OwnPresence,
    status: Status,
    has_unconfirmed_edits: bool,
    report_count: u64,
    stopping: Option<Stopping>,
}

impl Client {
    fn new(host: Option<Host>, board: SharedBoard, http: Http, endpoint: Endpoint) -> Self {
        let status = endpoint.status.borrow().clone();
        Self {
            endpoint,
            board,
            has_unconfirmed_edits: host.is_some(),
            host,
            transfers: Transfers::new(http.clone()),
            http,
            uplink: None,
            people: People::default(),
            presence: OwnPresence::new(),
            status,
            report_count: 0,
            stopping: None,
        }
    }

    async fn run(mut self) {
        let mut pause = FIRST_PAUSE;
        let mut has_connected = false;
        let mut cause = loop {
            let Err(error) = self.stay_connected().await;
            let was_connected = self.status.is_connected();
            has_connected |= was_connected;
            self.disconnect();
            // A host that is a moment from opening its room is worth waiting for, and a wrong address is not.
            let is_brief = matches!(error, SharingError::Refused(Refusal::RoleChanged | Refusal::HostAway));
            if error.is_final() || !(has_connected || is_brief) {
                break error;
            }
            pause = if was_connected { FIRST_PAUSE } else { LONGEST_PAUSE.min(2 * pause) };
            self.status.connection = match error {
                SharingError::Refused(Refusal::RoleChanged) => Connection::Connecting,
                error => Connection::Offline(error.into()),
            };
            if let Err(error) = self.work_until(sleep(pause.mul_f64(0.5 + fastrand::f64()))).await {
                break error;
            }
        };
        if let Some(host) =
            self.host.as_mut().filter(|_| self.stopping.as_ref().is_some_and(|stop| stop.ends_room))
        {
            cause = host.end_room(&self.http).await.err().unwrap_or(cause);
        }
        self.status.connection = Connection::Ended(cause.into());
        self.report();
    }

    async fn stay_connected(&mut self) -> Result<std::convert::Infallible, SharingError> {
        if let Some(host) = &mut self.host {
            host.send_policy(&self.http).await?;
        }
        let link = self.http.link().clone();
        let (sender, mut receiver) = self.work_until(socket::connect(&link)).await??;
        sender.send(Message::Token(&self.http.credentials));
        sender.send(Message::StateVector(&self.board.state_vector()));
        self.uplink =
            Some(Uplink { sender, is_uploading: false, has_downloaded: false, unanswered_updates: 0 });
        self.presence.resend();
        loop {
            let max_silence = if self.status.is_connected() { SILENCE_TIMEOUT } else { TRANSFER_TIMEOUT };
            let bytes = self.work_until(receiver.next(max_silence)).await??;
            if let Some((_, message)) = Message::read(&bytes)? {
                self.receive(message)?;
            }
        }
    }

    fn disconnect(&mut self) {
        self.uplink = None;
        self.people = People::default();
        self.report_people();
        if let Some(host) = &mut self.host {
            host.note_disconnection();
        }
    }

    /// Does all of the client's other work until `event` is ready. It fails if the client is to stop.
    async fn work_until<T>(&mut self, event: impl Future<Output = T>) -> Result<T, SharingError> {
        let mut event = pin!(event);
        loop {
            if let Some(host) = self.host.as_mut().filter(|_| self.uplink.is_some()) {
                host.send_policy(&self.http).await?;
                host.drawings.start(&self.people, &self.board);
            }
            self.report();
            let is_done =
                !self.status.has_unsent_edits || self.uplink.is_none() || self.status.role == Role::Viewer;
            if self.stopping.as_ref().is_some_and(|stop| is_done || Instant::now() >= stop.deadline) {
                return Err(SharingError::Cancelled);
            }
            let wake_at = self.stopping.as_ref().map_or(self.presence.due_at(), |stop| stop.deadline);
            let drawings = async {
                match &mut self.host {
                    Some(host) => host.drawings.next().await,
                    None => std::future::pending().await,
                }
            };
            tokio::select! {
                biased;
                command = self.endpoint.commands.recv(), if self.stopping.is_none() => {
                    self.handle_command(command.unwrap_or(Command::Stop { ends_room: false }))?;
                }
                () = sleep_until(wake_at.into()) => self.send_presence(),
                downloaded = self.transfers.next() => {
                    if let Some(asset) = downloaded {
                        self.board.add_asset(&asset);
                    }
                }
                drawn = drawings => self.publish_drawings(drawn),
                value = &mut event => return Ok(value),
            }
        }
    }

    fn handle_command(&mut self, command: Command) -> io::Result<()> {
        match (command, &mut self.host) {
            (Command::Publish(outgoing), host) => {
                if let Some(host) = host {
                    host.drawings.note_changes(outgoing.change.items().map(|item| item.id));
                    if let Some(details) = &outgoing.details {
                        host.details = details.clone();
                    }
                }
                let update = self.board.publish(&outgoing);
                self.send_update(update);
                let report = self.take_report();
                self.send_report(report);
            }
            (Command::ReportAgain(ids), _) => self.board.report_again(ids),
            (Command::Presence(presence), _) => self.presence.set(&presence),
            (Command::Stop { ends_room }, _) => {
                self.stopping = Some(Stopping { deadline: Instant::now() + STOP_TIMEOUT, ends_room })
            }
            (Command::Scene(scene), Some(host)) => host.drawings.scene = scene,
            (Command::Control(control), Some(host)) => host.control(control)?,
            (Command::Saved(reports), Some(host)) if self.board.missing_assets().is_empty() => {
                host.note_saved(reports)
            }
            (Command::Scene(_) | Command::Control(_) | Command::Saved(_), _) => {}
        }
        Ok(())
    }

    fn receive(&mut self, message: Message) -> Result<(), SharingError> {
        let Some(uplink) = &mut self.uplink else { return Ok(()) };
        match message {
            Message::Admitted { is_read_only } => {
                if self.host.is_none() {
                    self.status.role = if is_read_only { Role::Viewer } else { Role::Editor };
                }
                self.transfers.upload_again();
            }
            Message::Denied(reason) | Message::Close(reason) => return Err(socket::closed_for(reason)),
            Message::StateVector(_) if self.status.role == Role::Viewer => {}
            Message::StateVector(bytes) => {
                uplink
                    .sender
                    .send(Message::Difference(&self.board.difference_from(&read_state_vector(bytes)?)));
                uplink.is_uploading = true;
                uplink.unanswered_updates += 1;
            }
            Message::Status(is_accepted) => {
                uplink.unanswered_updates = uplink.unanswered_updates.saturating_sub(1);
                self.has_unconfirmed_edits &= !is_accepted || uplink.unanswered_updates > 0;
            }
            Message::Difference(update) => {
                uplink.has_downloaded = true;
                self.apply(update)?;
            }
            Message::Update(update) => self.apply(update)?,
            Message::Awareness(entries) => {
                let (own, now) = (self.board.client(), Instant::now());
                for entry in entries.into_iter().filter(|entry| entry.client != own) {
                    self.people.update(entry, now);
                }
                self.report_people();
            }
            Message::Token(_) => {}
        }
        // A host's links are of no use until the server has its board.
        if self.uplink.as_ref().is_some_and(|uplink| uplink.has_downloaded)
            && !(self.host.is_some() && self.has_unconfirmed_edits)
        {
            self.status.connection = Connection::Connected;
        }
        Ok(())
    }

    fn apply(&mut self, update: &[u8]) -> Result<(), SharingError> {
        let changed = self.board.apply(update)?;
        self.report_changes();
        let Some(host) = &mut self.host else { return Ok(()) };
        host.note_update(update, self.report_count);
        host.drawings.note_changes(changed.iter().copied());
        let corrections = [self.board.discard_drawings(changed), self.board.restore_details(&host.details)];
        for update in corrections {
            self.send_update(update);
        }
        Ok(())
    }

    fn publish_drawings(&mut self, drawn: Vec<ItemDrawing>) {
        for asset in drawn.iter().filter_map(|drawn| drawn.asset.clone()) {
            self.transfers.upload(asset);
        }
        let update = self.board.set_drawings(drawn.into_iter().map(|drawn| (drawn.id, drawn.json)));
        self.send_update(update);
    }

    fn send_update(&mut self, update: Option<Vec<u8>>) {
        let Some(update) = update else { return };
        self.has_unconfirmed_edits = true;
        if let Some(uplink) = self.uplink.as_mut().filter(|uplink| uplink.is_uploading) {
            uplink.sender.send(Message::Update(&update));
            uplink.unanswered_updates += 1;
        }
        if let Some(host) = &mut self.host {
            host.note_update(&update, self.report_count);
        }
    }

    fn send_presence(&mut self) {
        let now = Instant::now();
        let entry = self.presence.take_entry(self.board.client(), now);
        if let Some(uplink) = &self.uplink {
            uplink.sender.send(Message::Awareness(vec![entry]));
        }
        self.people.forget_silent(now);
    }

    /// Tells the main thread of the items and the status, and starts the transfers that are due.
    fn report(&mut self) {
        self.report_changes();
        let missing = self.board.missing_assets();
        for &id in &missing {
            self.transfers.download(id);
        }
        for asset in self.board.take_new_assets() {
            self.transfers.upload(asset);
        }
        self.status.missing_assets = missing.len();
        self.status.has_unsent_edits = self.has_unconfirmed_edits || self.transfers.is_uploading();
        if let Some(invitation) =
            self.host.as_ref().filter(|_| self.status.is_connected()).and_then(Host::invitation)
        {
            self.status.invitation = Some(invitation);
        }
        let old = self.endpoint.status.send_replace(self.status.clone());
        if !old.looks_like(&self.status) {
            self.endpoint.waker.wake();
        }
    }

    /// Tells the main thread what the others have changed, if there is anything.
    fn report_changes(&mut self) {
        let report = self.take_report();
        if !report.is_empty() {
            self.send_report(report);
        }
    }

    /// A host decides the details itself, so its reports have none.
    fn take_report(&mut self) -> Incoming {
        let mut report = self.board.take_incoming();
        report.details.take_if(|_| self.host.is_some());
        report
    }

    /// An empty report only says which edits have been heard of, and is not worth waking the main thread for.
    fn send_report(&mut self, report: Incoming) {
        let is_empty = report.is_empty();
        self.report_count += 1;
        let _ = self.endpoint.reports.send(report);
        if !is_empty {
            self.endpoint.waker.wake();
        }
    }

    fn report_people(&mut self) {
        let people: Arc<[_]> = self.people.iter().cloned().collect();
        let old = self.endpoint.people.send_replace(people.clone());
        if !old.iter().map(|person| &person.presence).eq(people.iter().map(|person| &person.presence)) {
            self.endpoint.waker.wake();
        }
    }
}
