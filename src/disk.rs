//! File handling that every writer shares.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use tempfile::{PathPersistError, TempPath};
use xxhash_rust::xxh3::xxh3_64;

/// The longest file name that the common file systems allow.
const MAX_NAME_BYTES: usize = 255;
/// A last word up to this long, such as "(rescued)" or "copy", is kept when a name is shortened.
const MAX_KEPT_WORD_BYTES: usize = 24;

const TEMPORARY_PREFIX: &str = ".inkfield-";
const TEMPORARY_RANDOM_CHARACTERS: usize = 6;
/// A temporary file whose owner cannot be looked up counts as abandoned once it is unchanged for this long.
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

/// Creates an unnamed file for data that would otherwise fill the memory.
pub fn overflow_file() -> io::Result<File> {
    // `/var/tmp` comes first, because `/tmp` is often held in memory.
    tempfile::tempfile_in("/var/tmp").or_else(|_| tempfile::tempfile())
}

/// Identifies the processes that share this one's process ids, by their machine, boot and namespace.
static PROCESS_SPACE: LazyLock<Option<String>> = LazyLock::new(|| {
    let boot = fs::read_to_string("/proc/sys/kernel/random/boot_id").ok()?;
    let namespace = fs::read_link("/proc/self/ns/pid").ok()?;
    Some(format!("{:016x}", xxh3_64(format!("{boot}{}", namespace.display()).as_bytes())))
});

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A file written beside its target and renamed onto it, so that the target is never half-written.
/// Dropped unfinished, it is removed.
pub struct Replacement {
    file: File,
    path: TempPath,
    target: PathBuf,
    /// It may be copied onto the target where it cannot be renamed.
    may_copy: bool,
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
        remove_abandoned_temporary_files(folder_of(&target));
        let (file, path) = tempfile::Builder::new()
            .prefix(&temporary_prefix(std::process::id()))
            .rand_bytes(TEMPORARY_RANDOM_CHARACTERS)
            .make_in(folder_of(&target), |path| File::create_new(path))?
            .into_parts();
        Ok(Self { file, path, target, may_copy: true })
    }

    pub fn write(target: &Path, bytes: &[u8]) -> io::Result<()> {
        let replacement = Self::beside(target)?;
        io::Write::write_all(&mut replacement.file(), bytes)?;
        replacement.finish(true)
    }

    /// Makes `finish` fail rather than copy, for a target whose contents must survive a crash.
    pub fn atomic(self) -> Self {
        Self { may_copy: false, ..self }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    /// Returns the path that the file will have, with links followed.
    pub fn target(&self) -> &Path {
        &self.target
    }

    /// Syncs the file and gives it the target's name. Without `overwrite`, an existing target is an error.
    pub fn finish(self, overwrite: bool) -> io::Result<()> {
        self.finish_with(overwrite, if overwrite { rename_over } else { rename_to_new })
    }

    fn finish_with(self, overwrite: bool, rename: Rename) -> io::Result<()> {
        let Self { file, path, target, may_copy } = self;
        if let Ok(old) = fs::metadata(&target) {
            // Some mounts have no permissions to set.
            let _ = file.set_permissions(old.permissions());
        }
        file.sync_all()?;
        // Some mounts refuse to rename a file that is open, and some refuse to rename any.
        drop(file);
        match rename(path, &target) {
            Ok(()) => {}
            Err(failure) if may_copy && is_rename_refused(&failure.error) => {
                copy(&failure.path, &target, overwrite)?
            }
            Err(failure) => return Err(failure.error),
        }
        // Not every system can sync a folder, and the file itself is safe already.
        let _ = File::open(folder_of(&target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

type Rename = fn(TempPath, &Path) -> Result<(), PathPersistError>;

fn rename_over(mut path: TempPath, target: &Path) -> Result<(), PathPersistError> {
    // On Windows this replaces a file that another program is reading, which `TempPath::persist` cannot.
    if let Err(error) = fs::rename(&path, target) {
        return Err(PathPersistError { error, path });
    }
    path.disable_cleanup(true);
    Ok(())
}

fn rename_to_new(path: TempPath, target: &Path) -> Result<(), PathPersistError> {
    // Refusing atomically needs hard links or a special kind of rename, and some mounts have neither.
    path.persist_noclobber(target).or_else(|failure| match target.symlink_metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => failure.path.persist(target),
        _ => Err(failure),
    })
}

/// Returns whether copying might work where renaming failed. On Windows, a refusal means that the target
/// is open in another program.
fn is_rename_refused(error: &io::Error) -> bool {
    use io::ErrorKind::{CrossesDevices, InvalidInput, PermissionDenied, ResourceBusy, Unsupported};
    cfg!(unix)
        && matches!(
            error.kind(),
            CrossesDevices | InvalidInput | PermissionDenied | ResourceBusy | Unsupported
        )
}

/// Copies a finished file onto its target. This is a last resort, since it is not atomic.
fn copy(source: &Path, target: &Path, overwrite: bool) -> io::Result<()> {
    let mut source = File::open(source)?;
    let is_new = !overwrite || !target.exists();
    let mut out = if is_new { File::create_new(target) } else { File::create(target) }?;
    let outcome = io::copy(&mut source, &mut out).and_then(|_| out.sync_all());
    if outcome.is_err() && is_new {
        let _ = fs::remove_file(target);
    }
    outcome
}

/// Returns the start of the names of a process's temporary files, which says whose they are.
fn temporary_prefix(process: u32) -> String {
    format!("{TEMPORARY_PREFIX}{}-{process}-", PROCESS_SPACE.as_deref().unwrap_or("0000000000000000"))
}

/// Removes the temporary files that killed processes left in `folder`.
pub fn remove_abandoned_temporary_files(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if is_abandoned(&entry) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn is_abandoned(entry: &fs::DirEntry) -> bool {
    let name = entry.file_name();
    let Some(name) = name.to_str().and_then(|name| name.strip_prefix(TEMPORARY_PREFIX)) else { return false };
    // SQLite may have made side files for a temporary board.
    let name = name.strip_suffix("-wal").or(name.strip_suffix("-shm")).unwrap_or(name);
    let is_random = |text: &str| {
        text.len() == TEMPORARY_RANDOM_CHARACTERS && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    let is_old = || {
        let age = entry.metadata().and_then(|metadata| metadata.modified()).map(|time| time.elapsed());
        matches!(age, Ok(Ok(age)) if age > ABANDONED_AFTER)
    };
    match name.split('-').collect::<Vec<_>>()[..] {
        [space, process, random] if space.len() == 16 && is_random(random) => match process.parse() {
            Ok(process) if PROCESS_SPACE.as_deref() == Some(space) => !is_running(process),
            Ok(_) => is_old(),
            Err(_) => false,
        },
        // Earlier builds named no owner. A plain word, as in `.inkfield-backup`, is the user's own file.
        [random] => {
            is_random(random) && !random[1..].bytes().all(|byte| byte.is_ascii_lowercase()) && is_old()
        }
        _ => false,
    }
}

#[cfg(unix)]
fn is_running(process: i32) -> bool {
    // SAFETY: this takes no pointers, and signal 0 only tests whether the process exists.
    let status = unsafe { libc::kill(process, 0) };
    status == 0 || io::Error::last_os_error().raw_os_error() != Some(libc::ESRCH)
}

#[cfg(not(unix))]
fn is_running(_: i32) -> bool {
    true
}

/// Replaces a small file whole, making its folder if need be.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder_of(path))?;
    Replacement::write(path, bytes)
}

/// Returns whether two names lead to one file. It opens neither, since closing one would drop SQLite's locks.
#[cfg(unix)]
pub fn same_file(a: &Path, b: &Path) -> bool {
    matches!([a, b].map(|path| fs::metadata(path).map(identity)), [Ok(a), Ok(b)] if a == b)
}

/// Returns whether `path` leads to a file that is open.
#[cfg(unix)]
pub fn leads_to(path: &Path, file: &File) -> io::Result<bool> {
    Ok(identity(fs::metadata(path)?) == identity(file.metadata()?))
}

#[cfg(unix)]
fn identity(metadata: fs::Metadata) -> (u64, u64) {
    use std::os::unix::fs::MetadataExt;
    (metadata.dev(), metadata.ino())
}

#[cfg(windows)]
pub fn same_file(a: &Path, b: &Path) -> bool {
    same_file::is_same_file(a, b).unwrap_or(false)
}

#[cfg(windows)]
pub fn leads_to(path: &Path, file: &File) -> io::Result<bool> {
    Ok(same_file::Handle::from_path(path)? == same_file::Handle::from_file(file.try_clone()?)?)
}

/// Returns `STEM.EXTENSION` in `folder`, numbered if that is taken, and shortened if it is too long.
pub fn unused_name(folder: &Path, stem: &str, extension: &str) -> PathBuf {
    let mut path = fitting_name(folder, stem, &format!(".{extension}"));
    for number in 2.. {
        if path.symlink_metadata().is_err() {
            break;
        }
        path = fitting_name(folder, stem, &format!(" {number}.{extension}"));
    }
    path
}

/// Joins `stem` and `ending`, dropping as many characters before the stem's last word as it takes to fit.
fn fitting_name(folder: &Path, stem: &str, ending: &str) -> PathBuf {
    let last_space = stem.rfind(' ').filter(|space| stem.len() - space <= MAX_KEPT_WORD_BYTES);
    let (start, last_word) = stem.split_at(last_space.unwrap_or(stem.len()));
    let mut length = start.floor_char_boundary(MAX_NAME_BYTES.saturating_sub(last_word.len() + ending.len()));
    loop {
        let path = folder.join(format!("{}{last_word}{ending}", &start[..length]));
        // Some file systems, such as eCryptfs, have a lower limit.
        if length <= MAX_KEPT_WORD_BYTES || !is_name_too_long(&path) {
            return path;
        }
        length = start.floor_char_boundary(length - 1);
    }
}

/// Returns whether a file cannot be created at `path` because of the length of its name.
pub fn is_name_too_long(path: &Path) -> bool {
    match path.symlink_metadata() {
        Ok(_) => false,
        Err(error) if error.kind() == io::ErrorKind::InvalidFilename => true,
        Err(_) => path.file_name().is_some_and(|name| name.len() > MAX_NAME_BYTES),
    }
}

/// Returns a file's name without its extension, for display.
pub fn stem_of(path: &Path) -> String {
    split_name(path).0
}

/// Returns a file's name without its extension, and the extension. Both parts of `.inkfield.svg` count as that.
pub fn split_name(path: &Path) -> (String, String) {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_double = name.to_ascii_lowercase().ends_with(".inkfield.svg") && !stem.starts_with('.');
    let end = stem.len() - if is_double { ".inkfield".len() } else { 0 };
    (name[..end].into(), name.get(end + 1..).unwrap_or_default().into())
}

/// Moves a file or a folder to a name that is free. A file may go to another disk.
pub fn move_to_unused(from: &Path, to: &Path) -> io::Result<()> {
    // Where names ignore case, a file is in the way of a change to the case of its own name.
    // A link is another file, however: moving one onto its target would destroy that.
    let is_own_name = same_file(from, to) && !from.is_symlink() && !to.is_symlink();
    if to.symlink_metadata().is_ok() && !is_own_name {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    match fs::rename(from, to) {
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices && from.is_file() => {
            copy_to_unused(from, to)?;
            File::options().write(true).open(to)?.set_modified(fs::metadata(from)?.modified()?)?;
            fs::remove_file(from)
        }
        outcome => outcome,
    }
}

/// Copies a file to a name that is free. The copy appears only once it is complete.
pub fn copy_to_unused(from: &Path, to: &Path) -> io::Result<()> {
    let copy = Replacement::beside(to)?;
    io::copy(&mut File::open(from)?, &mut copy.file())?;
    copy.finish(false)
}

/// Returns a path for display, with `~` for the home folder.
pub fn shown(path: &Path) -> String {
    let path = dunce::simplified(path);
    match std::env::home_dir()
        .filter(|home| home.parent().is_some())
        .and_then(|home| path.strip_prefix(home).ok())
    {
        Some(rest) => Path::new("~").join(rest).display().to_string(),
        None => path.display().to_string(),
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use proptest::prelude::*;

    use super::*;

    fn finish(target: &Path, overwrite: bool, rename: Rename) -> io::Result<()> {
        let replacement = Replacement::beside(target)?;
        replacement.file().write_all(b"new")?;
        replacement.finish_with(overwrite, rename)
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_file_is_closed_before_it_is_renamed() {
        let folder = tempfile::tempdir().unwrap();
        let rename: Rename = |path, target| {
            let mut descriptors = fs::read_dir("/proc/self/fd").unwrap().flatten();
            assert!(!descriptors.any(|descriptor| same_file(&descriptor.path(), &path)));
            rename_over(path, target)
        };
        finish(&folder.path().join("a"), true, rename).unwrap();
    }

    #[test]
    #[cfg(unix)]
    fn a_refused_rename_becomes_a_copy_that_still_respects_an_existing_file() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("a");
        let refuse: Rename =
            |path, _| Err(PathPersistError { error: io::ErrorKind::Unsupported.into(), path });
        fs::write(&target, "old and long").unwrap();
        assert_eq!(finish(&target, false, refuse).unwrap_err().kind(), io::ErrorKind::AlreadyExists);
        assert_eq!(fs::read(&target).unwrap(), b"old and long");
        finish(&target, true, refuse).unwrap();
        assert_eq!(fs::read(&target).unwrap(), b"new");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn only_abandoned_temporary_files_are_removed() {
        let folder = tempfile::tempdir().unwrap();
        let dead = temporary_prefix(i32::MAX as u32);
        let live = temporary_prefix(std::process::id());
        let old = 2 * ABANDONED_AFTER;
        let cases = [
            (format!("{dead}a1B2c3"), Duration::ZERO, false),
            (format!("{dead}a1B2c3-wal"), Duration::ZERO, false),
            (format!("{live}a1B2c3"), old, true),
            (".inkfield-0123456789abcdef-7-a1B2c3".into(), Duration::ZERO, true),
            (".inkfield-0123456789abcdef-8-a1B2c3".into(), old, false),
            (".inkfield-a1B2c3".into(), Duration::ZERO, true),
            (".inkfield-d4E5f6".into(), old, false),
            (".inkfield-backup".into(), old, true),
            (".inkfield-wal".into(), old, true),
        ];
        for (name, age, _) in &cases {
            let file = File::create(folder.path().join(name)).unwrap();
            file.set_modified(file.metadata().unwrap().modified().unwrap() - *age).unwrap();
        }
        remove_abandoned_temporary_files(folder.path());
        for (name, _, stays) in cases {
            assert_eq!(folder.path().join(&name).exists(), stays, "{name}");
        }
    }

    #[test]
    #[cfg(unix)]
    fn a_link_and_its_target_are_never_moved_onto_each_other() {
        let folder = tempfile::tempdir().unwrap();
        let [target, link] = ["target", "link"].map(|name| folder.path().join(name));
        fs::write(&target, "work").unwrap();
        std::os::unix::fs::symlink(&target, &link).unwrap();
        for (from, to) in [(&link, &target), (&target, &link)] {
            assert_eq!(move_to_unused(from, to).unwrap_err().kind(), io::ErrorKind::AlreadyExists);
        }
        assert_eq!(fs::read(&link).unwrap(), b"work");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(50))]

        #[test]
        fn an_unused_name_can_always_be_created_and_keeps_its_last_word(
            characters in prop::collection::vec(prop::sample::select(vec!['a', 'é', '板', '😀']), 1..200)
        ) {
            let folder = tempfile::tempdir().unwrap();
            let stem = format!("{} (rescued)", String::from_iter(characters));
            for ending in [" (rescued).inkfield", " (rescued) 2.inkfield"] {
                let path = unused_name(folder.path(), &stem, "inkfield");
                File::create_new(&path).unwrap();
                prop_assert!(path.to_str().unwrap().ends_with(ending));
                prop_assert!(stem.len() > 240 || stem_of(&path).starts_with(&stem));
            }
        }
    }
}
