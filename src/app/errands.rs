//! Jobs that would hold up a frame, done in order on a thread of their own.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use anyhow::Result;
use glam::DVec2;

use crate::jobs::Waker;
use crate::media::Asset;
use crate::playback::Script;
use crate::render::{Picture, Raster};
use crate::ui::ExportRequest;

pub enum Done {
    Quietly,
    /// A copy of the board, as of this revision.
    Copied(PathBuf, u64),
    Pictured(Raster),
    Previewed(ExportRequest, Picture, String),
    /// With what the user should know of it, or nothing if it was cancelled.
    Exported(PathBuf, Option<Result<Vec<String>>>),
    /// An image that can be drawn, and its size.
    Examined(DVec2, Asset),
    /// In a dropped image.
    FoundScene(PathBuf),
    /// A replay of the board as of this revision.
    Scripted(Script, u64),
}

type Errand = Box<dyn FnOnce() + Send>;

pub struct Errands {
    queue: Sender<Errand>,
    outbox: Sender<Result<Done>>,
    inbox: Receiver<Result<Done>>,
    waker: Waker,
}

impl Errands {
    pub fn new(waker: Waker) -> Self {
        let ((queue, waiting), (outbox, inbox)) = (mpsc::channel::<Errand>(), mpsc::channel());
        thread::spawn(move || waiting.into_iter().for_each(|errand| errand()));
        Self { queue, outbox, inbox, waker }
    }

    pub fn run(&self, errand: impl FnOnce() -> Result<Done> + Send + 'static) {
        let (outbox, waker) = (self.outbox.clone(), self.waker.clone());
        let _ = self.queue.send(Box::new(move || {
            let _ = outbox.send(errand());
            waker.wake();
        }));
    }

    pub fn finished(&self) -> Vec<Result<Done>> {
        self.inbox.try_iter().collect()
    }

    pub fn wait(&self) {
        let (done, wait) = mpsc::channel::<()>();
        let _ = self.queue.send(Box::new(move || drop(done)));
        let _ = wait.recv();
    }
}
