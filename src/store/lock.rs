//! The locks on a board's file. They die with their process, so none is ever left behind.
//!
//! They are byte-range locks that belong to one open file description. Unlike `flock`, they do not clash
//! with SQLite's locks on a network share, and unlike SQLite's, they survive closing another descriptor.
//! Where the file system has no such locks, taking one always succeeds.

use std::fs::{File, TryLockError};
use std::path::Path;

/// Elsewhere, a lock on the whole file would shut out SQLite itself.
const HAS_FLOCK: bool = cfg!(target_os = "linux");

#[derive(Clone, Copy)]
pub struct Range {
    start: i64,
    length: i64,
}

/// The board's one writer locks this byte exclusively. It lies beyond any data.
const WRITER: Range = Range { start: 1 << 62, length: 1 };
/// Readers share this byte, and the writer locks it exclusively for the length of a checkpoint.
pub const CHECKPOINT: Range = Range { start: (1 << 62) + 2, length: 1 };
/// Every SQLite connection shares these bytes, and one that finds itself alone deletes the log on closing.
pub const SQLITE_SHARED: Range = Range { start: (1 << 30) + 2, length: 510 };

#[derive(Clone, Copy)]
pub enum Mode {
    Shared,
    /// This needs a file that is open for writing.
    Exclusive,
    Unlocked,
}

/// Makes the holder of `file` the board's one writer. Returns false if there is another.
pub fn try_lock_writer(file: &File) -> bool {
    // Earlier builds know only `flock`, which is safe to hold only on a local disk.
    let is_flocked = if is_remote(file) {
        is_flocked(file)
    } else {
        HAS_FLOCK && matches!(file.try_lock(), Err(TryLockError::WouldBlock))
    };
    !is_flocked && try_lock(file, WRITER, Mode::Exclusive)
}

/// Releases the writer's locks at once. Closing would not, while a child process is starting up.
pub fn unlock_writer(file: &File) {
    unlock(file, WRITER);
    if HAS_FLOCK {
        let _ = file.unlock();
    }
}

/// Returns whether the board at `path` has a writer.
pub fn is_in_use(path: &Path) -> bool {
    let Some(file) = path.is_file().then(|| File::open(path).ok()).flatten() else { return false };
    // Only taking the lock gives the truth. When asked, libfuse still reports a killed process's lock.
    let is_locked = !try_lock(&file, WRITER, Mode::Shared);
    unlock(&file, WRITER);
    is_locked || is_flocked(&file)
}

pub fn unlock(file: &File, range: Range) {
    try_lock(file, range, Mode::Unlocked);
}

fn is_flocked(file: &File) -> bool {
    if !HAS_FLOCK {
        return false;
    }
    let is_held = matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
    let _ = file.unlock();
    is_held
}

/// Locks `range` without waiting. Returns false if another holder's lock is in the way.
#[cfg(unix)]
pub fn try_lock(file: &File, range: Range, mode: Mode) -> bool {
    use std::os::fd::AsRawFd;
    let kind = match mode {
        Mode::Shared => libc::F_RDLCK,
        Mode::Exclusive => libc::F_WRLCK,
        Mode::Unlocked => libc::F_UNLCK,
    };
    let lock = libc::flock {
        l_type: kind as _,
        l_whence: libc::SEEK_SET as _,
        l_start: range.start,
        l_len: range.length,
        l_pid: 0,
    };
    // SAFETY: the descriptor is open, and `lock` outlives the call.
    let status = unsafe { libc::fcntl(file.as_raw_fd(), libc::F_OFD_SETLK, &raw const lock) };
    status == 0
        || !matches!(std::io::Error::last_os_error().raw_os_error(), Some(libc::EAGAIN | libc::EACCES))
}

/// Returns whether other machines may share the file. Every FUSE mount counts, since few say what they are.
#[cfg(target_os = "linux")]
pub fn is_remote(file: &File) -> bool {
    use std::os::fd::AsRawFd;
    const REMOTE_FILE_SYSTEMS: [u32; 14] = [
        0x6969,      // NFS
        0x517b,      // SMB
        0xff53_4d42, // CIFS
        0xfe53_4d42, // SMB2
        0x6573_5546, // FUSE and virtiofs
        0x0102_1997, // 9P
        0x00c3_6400, // Ceph
        0x5346_414f, // OpenAFS
        0x6b41_4653, // kAFS
        0x0bd0_0bd0, // Lustre
        0x4750_4653, // GPFS
        0x0116_1970, // GFS2
        0x7461_636f, // OCFS2
        0x786f_4256, // VirtualBox shared folders
    ];
    let mut status = std::mem::MaybeUninit::<libc::statfs>::uninit();
    // SAFETY: the descriptor is open, and `status` is read only after the call has filled it.
    unsafe {
        libc::fstatfs(file.as_raw_fd(), status.as_mut_ptr()) == 0
            && REMOTE_FILE_SYSTEMS.contains(&(status.assume_init().f_type as u32))
    }
}

/// Locks `range` without waiting. Returns false if another holder's lock is in the way.
#[cfg(windows)]
pub fn try_lock(file: &File, range: Range, mode: Mode) -> bool {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::Foundation::ERROR_LOCK_VIOLATION;
    use windows_sys::Win32::Storage::FileSystem::{
        LOCKFILE_EXCLUSIVE_LOCK, LOCKFILE_FAIL_IMMEDIATELY, LockFileEx, UnlockFileEx,
    };
    use windows_sys::Win32::System::IO::{OVERLAPPED, OVERLAPPED_0, OVERLAPPED_0_0};

    let offset = OVERLAPPED_0_0 { Offset: range.start as u32, OffsetHigh: (range.start >> 32) as u32 };
    let mut start = OVERLAPPED { Anonymous: OVERLAPPED_0 { Anonymous: offset }, ..Default::default() };
    let handle = file.as_raw_handle();
    let length = range.length as u32;
    // SAFETY: the handle is open and synchronous, so `start` is not used after the call.
    let status = unsafe {
        match mode {
            Mode::Shared => LockFileEx(handle, LOCKFILE_FAIL_IMMEDIATELY, 0, length, 0, &raw mut start),
            Mode::Exclusive => LockFileEx(
                handle,
                LOCKFILE_FAIL_IMMEDIATELY | LOCKFILE_EXCLUSIVE_LOCK,
                0,
                length,
                0,
                &raw mut start,
            ),
            Mode::Unlocked => UnlockFileEx(handle, 0, length, 0, &raw mut start),
        }
    };
    status != 0 || std::io::Error::last_os_error().raw_os_error() != Some(ERROR_LOCK_VIOLATION as i32)
}

#[cfg(target_os = "macos")]
pub fn is_remote(file: &File) -> bool {
    use std::os::fd::AsRawFd;

    let mut status = std::mem::MaybeUninit::<libc::statfs>::uninit();
    // SAFETY: the descriptor is open, and `status` is read only after the call has filled it.
    unsafe {
        libc::fstatfs(file.as_raw_fd(), status.as_mut_ptr()) == 0
            && status.assume_init().f_flags & libc::MNT_LOCAL as u32 == 0
    }
}

/// On Windows a share is told by its path.
#[cfg(windows)]
pub fn is_remote(_: &File) -> bool {
    false
}
