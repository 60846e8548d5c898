//! The thread that uses the clipboard.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use super::backend::{Backend, ClipboardRequest};
use crate::app::{ClipboardContent, Event};
use crate::platform::events::Mailbox;

/// The longest that quitting waits for a clipboard manager to take what was copied.
const HANDOVER_TIMEOUT: Duration = Duration::from_secs(3);

pub struct Clipboard {
    requests: Option<Sender<ClipboardRequest>>,
    /// The thread holds the other end until it has finished.
    finished: Receiver<()>,
}

impl Clipboard {
    pub fn start(mut backend: Box<dyn Backend>, mailbox: Mailbox) -> Self {
        let (sender, requests) = mpsc::channel();
        let (running, finished) = mpsc::channel();
        std::thread::spawn(move || {
            for request in requests {
                handle(request, &mut *backend, &mailbox);
            }
            backend.hand_over();
            drop((backend, running));
        });
        Self { requests: Some(sender), finished }
    }

    pub fn send(&self, request: ClipboardRequest) {
        if self.requests.as_ref().is_none_or(|requests| requests.send(request).is_err()) {
            log::error!("the clipboard's thread has stopped");
        }
    }
}

impl Drop for Clipboard {
    fn drop(&mut self) {
        self.requests = None;
        let _ = self.finished.recv_timeout(HANDOVER_TIMEOUT);
    }
}

fn handle(request: ClipboardRequest, backend: &mut dyn Backend, mailbox: &Mailbox) {
    let copied = match request {
        ClipboardRequest::Copy(clipping) => backend.copy(clipping),
        ClipboardRequest::CopyPicture(picture) => backend.copy_picture(picture),
        ClipboardRequest::Paste(document) => {
            // The document waits for an answer, so it gets one even if there is no clipboard.
            let content =
                backend.paste().unwrap_or_else(|error| ClipboardContent::Unreadable(error.to_string()));
            return mailbox.send(Event::Pasted(document, content));
        }
    };
    if let Err(error) = copied {
        log::warn!("the clipboard cannot be used: {error}");
    }
}
