//! Arguments, logging and exit codes.

mod about;
mod arguments;
mod bench;
mod check;
mod convert;
mod folders;
mod info;
mod input;
mod library;
mod models;
mod password;
mod pipe;
mod progress_bar;
mod share;
mod stdout;
mod window;

use std::process::ExitCode;

use clap::Parser;

use arguments::{Arguments, Command};

use crate::app::SharingMode;
pub(crate) use stdout::print;

/// Runs Inkfield with the process's arguments.
///
/// The exit code is 0 for success, 1 for a bad file or a missing display, and 2 for bad arguments.
pub fn run() -> ExitCode {
    #[cfg(windows)]
    crate::platform::attach_console();

    // lopdf logs each damaged object as an error, whereas an export gives one warning for all of them.
    let filter = env_logger::Env::default().default_filter_or("error,inkfield=warn,lopdf=off");
    env_logger::Builder::from_env(filter).init();
    // A write past a size limit must come back as an error, not end the process.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(
        signal_hook::consts::SIGXFSZ,
        std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false)),
    );

    let arguments = Arguments::parse();
    let outcome = match arguments.command {
        Some(Command::Info { file, json, password }) => info::info(&file, &password, json),
        Some(Command::List { json }) => library::list(json),
        Some(Command::Search { words, files, json, password }) => {
            library::search(&words, &files, &password, json)
        }
        Some(Command::Check { file }) => check::check(&file),
        Some(Command::Convert(conversion)) => {
            convert::convert(&conversion, conversion.format().unwrap_or_else(|error| error.exit()))
        }
        Some(Command::Bench { strokes, seconds }) => bench::bench(&strokes, seconds),
        Some(Command::Completions { shell }) => about::completions(shell),
        Some(Command::Models(command)) => models::run(command),
        Some(Command::Manual) => about::manual(),
        Some(Command::Share { file, listen, relay }) => share::host(file, listen.listen, relay),
        Some(Command::Join(arguments)) => share::join(arguments),
        None => window::open(arguments.window, SharingMode::OnRequest),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("inkfield: {error:#}");
            ExitCode::FAILURE
        }
    }
}
