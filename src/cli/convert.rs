//! The `convert` command, which shows its progress on a terminal.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::arguments::Conversion;
use super::files::{ReadOptions, read};
use super::print;
use crate::disk;
use crate::formats::Import;
use crate::formats::export::Export;
use crate::jobs::Progress;

/// How often the progress bar is updated. Work that ends sooner shows no bar.
const REPORT_INTERVAL: Duration = Duration::from_millis(200);

pub fn convert(conversion: &Conversion) -> Result<()> {
    let Conversion { input, output: (path, output), force, salvage, .. } = conversion;
    ensure!(!disk::same_file(input, path), "{} cannot be converted onto itself", input.display());
    ensure!(
        *force || path.symlink_metadata().is_err(),
        "{} exists already; --force overwrites it",
        path.display()
    );
    let password = conversion.password.read()?;
    let options = ReadOptions { salvage: *salvage, password: password.as_deref() };
    let (Import { contents, .. }, was_protected) =
        with_progress_bar("Reading", &Progress::default(), |progress| read(input, options, progress))?;
    let view = contents.view;
    let board = contents.into_snapshot();
    let export = Export {
        scene: board.scene.clone(),
        board: Some(board),
        crop: None,
        pages: conversion.pages.clone(),
        view,
        options: conversion.options(),
    };

    // From here on there is an unfinished file, so a signal must let the work stop and remove it.
    let progress = Progress::default();
    for signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register(*signal, progress.cancelled.clone())?;
    }
    let written =
        with_progress_bar("Writing", &progress, |progress| export.write(*output, path, *force, progress));
    let mut notes = written.with_context(|| format!("cannot write {}", path.display()))?;
    if was_protected {
        notes.push("it opens without the original's password".into());
    }
    for note in notes {
        eprintln!("inkfield: warning: {}: {note}", path.display());
    }
    if *salvage { print(format_args!("items rescued: {}", export.scene.items().len())) } else { Ok(()) }
}

/// Runs `work` with a progress bar, which shows only if standard error is a terminal.
fn with_progress_bar<T>(label: &'static str, progress: &Progress, work: impl FnOnce(&Progress) -> T) -> T {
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
