//! The messages that are waiting to go to one client. Adding one never waits, so a slow client holds nobody up.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use bytes::Bytes;
use tokio::sync::{Notify, watch};

use crate::sharing::Refusal;

/// A client that is this far behind is disconnected, and catches up when it connects again.
const MAX_QUEUED_BYTES: usize = 32 << 20;

#[derive(Default)]
pub struct Outbox {
    messages: RefCell<VecDeque<Bytes>>,
    bytes: Cell<usize>,
    added: Notify,
    refusal: watch::Sender<Option<Refusal>>,
}

impl Outbox {
    pub fn push(&self, message: Bytes) {
        if self.bytes.get() > MAX_QUEUED_BYTES {
            return self.close(Refusal::TooSlow);
        }
        self.bytes.update(|bytes| bytes + message.len());
        self.messages.borrow_mut().push_back(message);
        self.added.notify_one();
    }

    pub fn pop(&self) -> Option<Bytes> {
        let message = self.messages.borrow_mut().pop_front()?;
        self.bytes.update(|bytes| bytes - message.len());
        Some(message)
    }

    pub async fn added(&self) {
        self.added.notified().await;
    }

    /// Has the connection closed. The first reason that is given is the one that the client is told.
    pub fn close(&self, refusal: Refusal) {
        self.refusal.send_modify(|first| _ = first.get_or_insert(refusal));
    }

    pub fn refusal(&self) -> Option<Refusal> {
        *self.refusal.borrow()
    }

    pub async fn closed(&self) {
        let _ = self.refusal.subscribe().wait_for(Option::is_some).await;
    }
}
