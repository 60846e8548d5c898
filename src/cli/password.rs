//! The option that gives the password of a PDF. It names a file, since other users can see a process's
//! arguments.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;

use crate::formats::decode_text;

/// A PDF uses no more than the first 127 bytes of a password.
const MAX_BYTES: u64 = 4096;

#[derive(Debug, Args)]
pub struct PasswordOption {
    /// A file whose first line is the password of a PDF
    #[arg(long, value_name = "FILE")]
    password_file: Option<PathBuf>,
}

impl PasswordOption {
    /// Returns the password, if the option was given.
    pub fn read(&self) -> Result<Option<String>> {
        let read = |path: &PathBuf| {
            first_line(path).with_context(|| format!("cannot read the password from {}", path.display()))
        };
        self.password_file.as_ref().map(read).transpose()
    }
}

fn first_line(path: &Path) -> io::Result<String> {
    let text = BufReader::new(decode_text(File::open(path)?.take(MAX_BYTES)));
    text.lines().next().unwrap_or(Ok(String::new()))
}
