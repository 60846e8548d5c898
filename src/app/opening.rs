//! Loads a board on another thread, so that the window answers meanwhile.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use crate::formats;
use crate::geometry::View;
use crate::jobs::{Progress, Waker};
use crate::model::{Board, Snapshot};
use crate::store::{self, Access, Preview};

pub struct Loaded {
    pub board: Board,
    pub view: Option<View>,
    /// None for an import, which has no file of its own yet.
    pub access: Option<Access>,
    pub warnings: Vec<String>,
}

pub enum News {
    Preview(Preview),
    Done(Result<Box<Loaded>>),
}

/// Who asked, which decides what a failure leads to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Asker {
    CommandLine,
    /// Nobody: it was the last board open.
    Habit,
    Window,
}

pub struct Opening {
    pub path: PathBuf,
    pub asker: Asker,
    pub progress: Progress,
    /// The camera is already where the board was left.
    pub previewed: bool,
    news: Receiver<News>,
}

impl Opening {
    pub fn start(path: PathBuf, asker: Asker, waker: Waker) -> Self {
        let ((outbox, news), progress) = (mpsc::channel(), Progress::default());
        let opening = Self { path: path.clone(), asker, progress: progress.clone(), previewed: false, news };
        thread::spawn(move || {
            let send = |news| {
                let _ = outbox.send(news);
                waker.wake();
            };
            let loaded =
                load(&path, asker == Asker::CommandLine, &progress, |preview| send(News::Preview(preview)));
            send(News::Done(loaded.map(Box::new).with_context(|| format!("cannot open {}", path.display()))));
        });
        opening
    }

    pub fn news(&self, patience: Duration) -> Option<News> {
        match self.news.recv_timeout(patience) {
            Ok(news) => Some(news),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => {
                Some(News::Done(Err(anyhow!("reading {} failed", self.path.display()))))
            }
        }
    }
}

fn load(path: &Path, may_create: bool, progress: &Progress, show: impl FnOnce(Preview)) -> Result<Loaded> {
    if may_create && formats::has_extension(path, store::EXTENSION) && path.symlink_metadata().is_err() {
        // Losing a race to create it is no failure: it is then opened like any other.
        store::write_whole(path, &Snapshot::default(), None, false)
            .or_else(|error| if path.exists() { Ok(()) } else { Err(error) })?;
    }
    let (contents, access, warnings) = if formats::is_own_format(path)? {
        let (contents, access) = store::open(path, progress, show)?;
        (contents, Some(access), Vec::new())
    } else {
        let import = formats::read(path, progress)?;
        (import.contents, None, import.warnings)
    };
    let view = contents.view.filter(|_| access.is_some());
    Ok(Loaded { board: contents.into_board(), view, access, warnings })
}
