//! Standard input and output in place of files. They go through temporary files, since some formats need to seek.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use tempfile::NamedTempFile;

pub fn is_named_by(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Returns a file with all of standard input in it.
pub fn read_input() -> io::Result<NamedTempFile> {
    let mut file = NamedTempFile::new()?;
    io::copy(&mut io::stdin().lock(), &mut file)?;
    Ok(file)
}

/// Has `write` make a file, and copies that to standard output. It is not an error if the reader has gone away.
pub fn write_output<T, E: From<io::Error>>(
    extension: &str,
    write: impl FnOnce(&Path) -> Result<T, E>,
) -> Result<T, E> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("out").with_added_extension(extension);
    let result = write(&path)?;
    let mut file = File::open(path)?;
    let mut stdout = io::stdout().lock();
    match io::copy(&mut file, &mut stdout).and_then(|_| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(result),
    }
}
