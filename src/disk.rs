//! File handling that every writer shares.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A file written beside its target and renamed onto it, so that the target is never half-written.
/// Dropped unfinished, it is removed.
pub struct Replacement {
    file: NamedTempFile,
    target: PathBuf,
}

impl Replacement {
    pub fn beside(target: &Path) -> io::Result<Self> {
        // Writing through a link must not replace the link.
        let target = fs::canonicalize(target).unwrap_or_else(|_| target.to_owned());
        if fs::metadata(&target).is_ok_and(|old| !old.is_file()) {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        // This reports what is wrong with the folder, without the temporary file's name.
        fs::metadata(folder_of(&target))?;
        let create = |path: &Path| File::create_new(path);
        let file = tempfile::Builder::new().prefix(".inkfield-").make_in(folder_of(&target), create)?;
        Ok(Self { file, target })
    }

    pub fn write(target: &Path, bytes: &[u8]) -> io::Result<()> {
        let replacement = Self::beside(target)?;
        io::Write::write_all(&mut replacement.file(), bytes)?;
        replacement.finish(true)
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    pub fn finish(self, overwrite: bool) -> io::Result<()> {
        if let Ok(old) = fs::metadata(&self.target) {
            self.file().set_permissions(old.permissions())?;
        }
        self.file().sync_all()?;
        if overwrite { self.file.persist(&self.target) } else { self.file.persist_noclobber(&self.target) }?;
        // Not every system can sync a folder, and the file itself is safe already.
        let _ = File::open(folder_of(&self.target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

/// Replaces a small file whole, making its folder if need be.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder_of(path))?;
    Replacement::write(path, bytes)
}

/// Returns whether two names lead to one file, without opening either.
pub fn same_file(a: &Path, b: &Path) -> bool {
    let [a, b] = [a, b].map(|path| fs::metadata(path).ok().map(|metadata| identity(&metadata)));
    a.is_some() && a == b
}

#[cfg(unix)]
pub fn identity(metadata: &fs::Metadata) -> impl PartialEq + use<> {
    use std::os::unix::fs::MetadataExt;
    (metadata.dev(), metadata.ino())
}

#[cfg(not(unix))]
pub fn identity(metadata: &fs::Metadata) -> impl PartialEq + use<> {
    metadata.created().ok()
}

/// Returns `STEM.EXTENSION` in `folder`, numbered if that is taken.
pub fn unused_name(folder: &Path, stem: &str, extension: &str) -> PathBuf {
    let mut path = folder.join(format!("{stem}.{extension}"));
    for number in 2.. {
        if path.symlink_metadata().is_err() {
            break;
        }
        path = folder.join(format!("{stem} {number}.{extension}"));
    }
    path
}

/// Returns a file's name without its extension, for display.
pub fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Returns a path for display, with `~` for the home folder.
pub fn shown(path: &Path) -> String {
    match std::env::home_dir()
        .filter(|home| home.parent().is_some())
        .and_then(|home| path.strip_prefix(home).ok())
    {
        Some(rest) => Path::new("~").join(rest).display().to_string(),
        None => path.display().to_string(),
    }
}
