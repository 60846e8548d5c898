//! Ways to make writing fail.

use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use crate::support::until;

/// What goes wrong in a round. Every round ends with a kill as well.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    Kill,
    /// No file may grow past some size. A write that crosses it is cut short, and later ones fail.
    SizeLimitAtStart,
    SizeLimitLater,
    FullDisk,
}

pub fn limit_file_size_at_start(command: &mut Command, bytes: u64) {
    let limit = libc::rlimit { rlim_cur: bytes, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the closure makes one system call, which is allowed between fork and exec.
    unsafe {
        command.pre_exec(move || match libc::setrlimit(libc::RLIMIT_FSIZE, &raw const limit) {
            0 => Ok(()),
            _ => Err(std::io::Error::last_os_error()),
        });
    }
}

/// A tmpfs whose size can be changed. It is unmounted when this is dropped.
pub struct SmallDisk {
    folder: CString,
}

impl SmallDisk {
    const FULL_SIZE: u64 = 64 << 20;

    /// Returns `None` if this user or system cannot mount one.
    pub fn mount(folder: &Path) -> Option<Self> {
        let folder = CString::new(folder.as_os_str().as_bytes()).unwrap();
        mount_tmpfs(&folder, 0, Self::FULL_SIZE).then(|| Self { folder })
    }

    /// Shrinks the disk until only `pages` are free.
    pub fn leave_room(&self, pages: u64) {
        // Shrinking is refused if the files have outgrown the new size meanwhile.
        until("the disk shrinks", || {
            let usage = self.usage();
            let size = (usage.f_blocks - usage.f_bfree + pages) * usage.f_frsize;
            mount_tmpfs(&self.folder, libc::MS_REMOUNT, size)
        });
    }

    pub fn make_room(&self) {
        assert!(mount_tmpfs(&self.folder, libc::MS_REMOUNT, Self::FULL_SIZE));
    }

    pub fn is_full(&self) -> bool {
        self.usage().f_bfree == 0
    }

    fn usage(&self) -> libc::statvfs {
        // SAFETY: all zeros is a valid `statvfs`, and both pointers outlive the call.
        unsafe {
            let mut usage = std::mem::zeroed();
            assert_eq!(libc::statvfs(self.folder.as_ptr(), &raw mut usage), 0);
            usage
        }
    }
}

impl Drop for SmallDisk {
    fn drop(&mut self) {
        // SAFETY: the name is a terminated string that outlives the call.
        unsafe { libc::umount2(self.folder.as_ptr(), libc::MNT_DETACH) };
    }
}

fn mount_tmpfs(folder: &CString, flags: libc::c_ulong, bytes: u64) -> bool {
    let kind = c"tmpfs".as_ptr();
    let options = CString::new(format!("size={bytes}")).unwrap();
    // SAFETY: every pointer is to a terminated string that outlives the call.
    unsafe { libc::mount(kind, folder.as_ptr(), kind, flags, options.as_ptr().cast()) == 0 }
}
