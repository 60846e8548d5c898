//! Takes AccessKit's calls, which may come on any thread, and passes them to the main loop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use accesskit::{ActionHandler, ActionRequest, ActivationHandler, DeactivationHandler, TreeUpdate};

use crate::app::Event;
use crate::platform::events::Mailbox;

#[derive(Clone)]
pub struct Handler {
    pub is_active: Arc<AtomicBool>,
    /// A screen reader has started since the tree was last sent.
    pub needs_tree: Arc<AtomicBool>,
    mailbox: Mailbox,
}

impl Handler {
    pub fn new(mailbox: Mailbox) -> Self {
        Self { is_active: Arc::default(), needs_tree: Arc::default(), mailbox }
    }
}

impl ActivationHandler for Handler {
    fn request_initial_tree(&mut self) -> Option<TreeUpdate> {
        self.is_active.store(true, Ordering::Release);
        self.needs_tree.store(true, Ordering::Release);
        self.mailbox.waker.wake();
        None
    }
}

impl DeactivationHandler for Handler {
    fn deactivate_accessibility(&mut self) {
        self.is_active.store(false, Ordering::Release);
    }
}

impl ActionHandler for Handler {
    fn do_action(&mut self, request: ActionRequest) {
        self.mailbox.send(Event::ScreenReader(request));
    }
}
