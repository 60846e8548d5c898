//! The `models` command, and the use of models by other commands.

use anyhow::{Context, Result};
use serde_json::json;

use super::arguments::ModelsCommand;
use super::folders::user_folders;
use super::print;
use super::progress_bar::with_progress_bar;
use crate::jobs::Progress;
use crate::recognition::{self, Model, RecognitionError};
use crate::recording::Recording;

pub fn run(command: ModelsCommand) -> Result<()> {
    let folder = user_folders()?.models;
    match command {
        ModelsCommand::List { json: true } => print(json!(Model::ALL.map(|model| json!({
            "name": model.name,
            "source": model.repository,
            "bytes": model.bytes(),
            "installed": folder.has(model),
            "path": folder.find(model).unwrap_or_else(|_| folder.place_for(model)).to_string_lossy(),
        })))),
        ModelsCommand::List { json: false } => Model::ALL.into_iter().try_for_each(|model| {
            let state = folder
                .find(model)
                .map_or("not installed".into(), |path| format!("installed in {}", path.display()));
            print(format_args!(
                "{:12} {:>4} MB  {}  {state}",
                model.name,
                model.megabytes(),
                model.repository
            ))
        }),
        ModelsCommand::Install { model } => {
            eprintln!("inkfield: installing {} ({} MB)", model.repository, model.megabytes());
            with_progress_bar("Downloading", &Progress::default(), |progress| {
                recognition::install(model, &folder, progress)
            })
            .with_context(|| format!("cannot install the {} model", model.name))?;
            print(format_args!("the {} model is in {}", model.name, folder.place_for(model).display()))
        }
    }
}

/// Transcribes those of `recordings` that have no captions. Returns false if that needs a model which is not there.
pub fn add_captions(recordings: &mut [Recording]) -> Result<bool> {
    if recordings.iter().all(|recording| recording.details.captions.is_some()) {
        return Ok(true);
    }
    let folder = user_folders()?.models;
    let transcribe = |progress: &Progress| recognition::add_captions(recordings, &folder, progress);
    match with_progress_bar("Transcribing", &Progress::default(), transcribe) {
        Err(RecognitionError::NotInstalled(_)) => Ok(false),
        outcome => outcome.map(|()| true).context("cannot transcribe a recording"),
    }
}

pub fn warn_of_no_captions(board: &str) {
    let cause = RecognitionError::NotInstalled(Model::SPEECH.name);
    eprintln!("inkfield: warning: {board}: what is said in its recordings is not searched, since {cause}");
}
