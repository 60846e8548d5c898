//! Writes a command's result to standard output.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

/// Prints a line. It is not an error if the reader has gone away, as `head` does.
pub fn print(text: impl Display) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
