//! Shows how far long work has come.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::jobs::Progress;

/// How often the progress bar is updated. Work that ends sooner shows no bar.
const REPORT_INTERVAL: Duration = Duration::from_millis(200);

/// Runs `work` with a progress bar, which shows only if standard error is a terminal.
pub fn with_progress_bar<T>(
    label: &'static str,
    progress: &Progress,
    work: impl FnOnce(&Progress) -> T,
) -> T {
    let (working, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%")
                .unwrap_or_else(|_| ProgressStyle::default_bar());
            let bar = ProgressBar::new(100).with_style(style).with_message(label);
            while finished.recv_timeout(REPORT_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                bar.set_position(progress.percent().into());
            }
            bar.finish_and_clear();
        });
        let _until_done = working;
        work(progress)
    })
}
