//! The `convert` command, which shows its progress on a terminal.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::arguments::Conversion;
use super::folders::user_folders;
use super::input::{Input, ReadOptions, read};
use super::progress_bar::with_progress_bar;
use super::{models, pipe, print};
use crate::disk;
use crate::formats::Import;
use crate::formats::export::{Export, ExportError, Output};
use crate::jobs::Progress;
use crate::library::Library;
use crate::model::{Item, Scene};
use crate::recognition::{Model, RecognitionError};
use crate::recording::Recording;

const MAX_FRAMES_LISTED: usize = 10;
const STRICT: &str = "nothing is written, because --strict allows no warning";
const NO_PASSWORD: &str = "it opens without the original's password";

pub fn convert(conversion: &Conversion, format: Output) -> Result<()> {
    let Conversion { input, output, force, salvage, strict, .. } = conversion;
    let is_piped = pipe::is_named_by(output);
    if !is_piped {
        ensure!(!disk::same_file(input, output), "{} cannot be converted onto itself", input.display());
        ensure!(
            *force || output.symlink_metadata().is_err(),
            "{} exists already; --force overwrites it",
            output.display()
        );
    }
    let password = conversion.password.read()?;
    let options = ReadOptions { salvage: *salvage, password: password.as_deref() };
    let Input { import: Import { contents, warnings, .. }, is_protected } =
        with_progress_bar("Reading", &Progress::default(), |progress| read(input, options, progress))?;
    ensure!(!strict || warnings.is_empty(), "{STRICT}");
    ensure!(!strict || !is_protected, "{STRICT}: {NO_PASSWORD}");
    let view = contents.view;
    let board = contents.into_snapshot();
    let recording = chosen_recording(conversion, format, &board.recordings)
        .with_context(|| format!("cannot convert {}", input.display()))?;
    let handwriting = if conversion.options().searchable {
        ensure!(format == Output::Pdf, "--searchable is for a PDF");
        Some(
            Library::new(user_folders()?)
                .handwriting_reader()
                .context("cannot make the handwriting searchable")?,
        )
    } else {
        None
    };
    let mut export = Export {
        recording,
        scene: board.scene.clone(),
        board: Some(board),
        crop: None,
        pages: conversion.pages.clone(),
        view,
        options: conversion.options(),
        is_strict: *strict,
        handwriting,
    };
    if let Some(name) = &conversion.frame {
        let frame = frame_named(&export.scene, name)
            .with_context(|| format!("cannot convert {}", input.display()))?;
        export = export.of_frame(&frame);
    }
    // From here on there is an unfinished file, so a signal must let the work stop and remove it.
    let progress = Progress::default();
    for signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register(*signal, progress.cancelled.clone())?;
    }
    let write = |path: &Path| {
        with_progress_bar("Writing", &progress, |progress| export.write(format, path, *force, progress))
    };
    let written = if is_piped { pipe::write_output(format.extension(), write) } else { write(output) };
    let name = if is_piped { "standard output".into() } else { output.display().to_string() };
    let mut notes = written.map_err(|error| match error {
        ExportError::Warnings(_) => anyhow!(error).context(STRICT),
        _ => anyhow!(error).context(format!("cannot write {name}")),
    })?;
    notes.extend(is_protected.then(|| NO_PASSWORD.into()));
    for note in notes {
        eprintln!("inkfield: warning: {name}: {note}");
    }
    if *salvage && !is_piped {
        print(format_args!("items rescued: {}", export.scene.items().len()))
    } else {
        Ok(())
    }
}

/// Returns the recording to export, with captions if it has them or they can be made. `None` is a silent replay.
fn chosen_recording(
    conversion: &Conversion,
    format: Output,
    recordings: &[Recording],
) -> Result<Option<Recording>> {
    let is_replay = conversion.silent_replay || conversion.pages.is_some() || conversion.frame.is_some();
    let chosen = match conversion.recording {
        Some(_) if !format.is_timed() => bail!("--recording is for a video, captions or a web page"),
        Some(number) => {
            Some(recordings.get(number as usize - 1).with_context(|| match recordings.len() {
                0 => "it has no recordings".into(),
                count => format!("there is no recording {number}: it has only {count}"),
            })?)
        }
        None => recordings.last().filter(|_| format.is_timed() && !is_replay),
    };
    let Some(mut recording) = chosen.cloned() else { return Ok(None) };
    let has_captions = format == Output::Gif || models::add_captions(std::slice::from_mut(&mut recording))?;
    ensure!(
        has_captions || format != Output::Vtt,
        "the recording has no captions, and {}",
        RecognitionError::NotInstalled(Model::SPEECH.name)
    );
    Ok(Some(recording))
}

fn frame_named(scene: &Scene, name: &str) -> Result<Arc<Item>> {
    let frames = scene.frames();
    let named = Vec::from_iter(frames.iter().filter(|frame| frame.text().trim() == name.trim()));
    match named[..] {
        [&frame] => Ok(frame.clone()),
        [] if frames.is_empty() => bail!("it has no frames"),
        [] => {
            let names = Vec::from_iter(
                frames.iter().take(MAX_FRAMES_LISTED).map(|frame| format!("{:?}", frame.text())),
            );
            bail!("it has no frame called {name:?}; its frames include {}", names.join(", "))
        }
        _ => bail!("it has {} frames called {name:?}; --pages picks one by its number", named.len()),
    }
}
