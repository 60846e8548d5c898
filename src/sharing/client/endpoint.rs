//! What passes between the main thread and the client's.

use std::sync::{Arc, mpsc};

use tokio::sync::mpsc::UnboundedReceiver;
use tokio::sync::watch;

use crate::jobs::Waker;
use crate::model::{Id, Scene};
use crate::sharing::crdt::{Incoming, Outgoing};
use crate::sharing::{HostControl, Person, Presence, Status};

pub enum Command {
    Publish(Outgoing),
    ReportAgain(Vec<Id>),
    Presence(Box<Presence>),
    /// The host's board as it is now, which decides the colours of items that lie on others.
    Scene(Scene),
    Control(HostControl),
    /// The host's file has all that is in this many reports.
    Saved(u64),
    /// Sends what is left, and disconnects. The room stays for another time, unless it is ended.
    Stop {
        ends_room: bool,
    },
}

/// The client's ends of the channels.
pub struct Endpoint {
    pub commands: UnboundedReceiver<Command>,
    pub reports: mpsc::Sender<Incoming>,
    pub status: watch::Sender<Status>,
    pub people: watch::Sender<Arc<[Arc<Person>]>>,
    pub waker: Waker,
}
