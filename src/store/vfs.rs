//! Opens SQLite connections through thin wrappers around SQLite's own file layer, its VFS.
//!
//! Both wrappers find a board's WAL where `side_files::log_path` says that it is. The read-only one also
//! takes no locks, and cannot create, change or delete any file that has a name.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString, OsStr, c_char, c_int};
use std::path::Path;
use std::sync::{Mutex, Once, PoisonError};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, ffi};

use super::side_files::{self, WAL_SUFFIX};

const READ_WRITE: &CStr = c"inkfield";
const READ_ONLY: &CStr = c"inkfield-read-only";
const LOCKLESS_BASE: &CStr = if cfg!(windows) { c"win32-none" } else { c"unix-none" };

/// Whether a reader sees the commits in the WAL, or only the board's own file.
#[derive(Clone, Copy, PartialEq)]
pub enum WalUse {
    Apply,
    Ignore,
}

/// Returns a connection that can write to an existing board. It does not checkpoint on closing.
pub fn open_read_write(path: &Path) -> rusqlite::Result<Connection> {
    open(path, OpenFlags::SQLITE_OPEN_READ_WRITE, READ_WRITE)
}

/// Returns a connection that leaves no trace on the disk. It knows nothing of other connections, so the
/// caller must make sure that no checkpoint happens while it is in use.
pub fn open_read_only(path: &Path, wal: WalUse) -> rusqlite::Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY;
    if wal == WalUse::Ignore {
        return open(Path::new(&immutable_uri(path)), flags | OpenFlags::SQLITE_OPEN_URI, READ_ONLY);
    }
    let connection = open(path, flags, READ_ONLY)?;
    // In this mode SQLite keeps the WAL's index in private memory, and not in a file.
    connection.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
    Ok(connection)
}

fn open(path: &Path, flags: OpenFlags, vfs: &CStr) -> rusqlite::Result<Connection> {
    static REGISTER: Once = Once::new();
    REGISTER.call_once(|| {
        register(READ_WRITE, None);
        register(READ_ONLY, Some(LOCKLESS_BASE));
    });
    let connection = Connection::open_with_flags_and_vfs(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX, vfs)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
    Ok(connection)
}

fn immutable_uri(path: &Path) -> String {
    let escape = |&byte: &u8| if byte == b'/' { "/".into() } else { format!("%{byte:02x}") };
    format!("file:{}?immutable=1", path.as_os_str().as_encoded_bytes().iter().map(escape).collect::<String>())
}

/// SQLite passes each method a pointer to `vfs`, which is also a pointer to the whole wrapper.
#[repr(C)]
struct Wrapper {
    vfs: ffi::sqlite3_vfs,
    base: *mut ffi::sqlite3_vfs,
    is_read_only: bool,
}

/// Registers a wrapper around the VFS called `base`, or around the default one.
fn register(name: &'static CStr, base: Option<&CStr>) {
    // SAFETY: SQLite's own VFSs live as long as the process, and so do `name` and the leaked wrapper.
    unsafe {
        let base = ffi::sqlite3_vfs_find(base.map_or(std::ptr::null(), CStr::as_ptr));
        let Some(&methods) = base.as_ref() else { return };
        let vfs = ffi::sqlite3_vfs {
            zName: name.as_ptr(),
            xOpen: Some(open_file),
            xDelete: Some(delete_file),
            xAccess: Some(test_file),
            ..methods
        };
        let wrapper = Box::into_raw(Box::new(Wrapper { vfs, base, is_read_only: name == READ_ONLY }));
        ffi::sqlite3_vfs_register(wrapper.cast(), 0);
    }
}

unsafe extern "C" fn open_file(
    vfs: *mut ffi::sqlite3_vfs,
    name: *const c_char,
    file: *mut ffi::sqlite3_file,
    mut flags: c_int,
    granted_flags: *mut c_int,
) -> c_int {
    // SAFETY: `vfs` is a registered wrapper, and SQLite's other arguments are just as valid for its base.
    unsafe {
        let Wrapper { base, is_read_only, .. } = *vfs.cast();
        let is_wal = flags & ffi::SQLITE_OPEN_WAL != 0;
        if is_read_only && !name.is_null() {
            flags &= !(ffi::SQLITE_OPEN_READWRITE | ffi::SQLITE_OPEN_CREATE);
            flags |= ffi::SQLITE_OPEN_READONLY;
        }
        let name = if is_wal { actual_name(name) } else { name };
        (*base).xOpen.map_or(ffi::SQLITE_MISUSE, |open| open(base, name, file, flags, granted_flags))
    }
}

unsafe extern "C" fn delete_file(vfs: *mut ffi::sqlite3_vfs, name: *const c_char, sync: c_int) -> c_int {
    // SAFETY: `vfs` is a registered wrapper, and SQLite's other arguments are just as valid for its base.
    unsafe {
        let Wrapper { base, is_read_only, .. } = *vfs.cast();
        match (*base).xDelete {
            Some(delete) if !is_read_only => delete(base, actual_name(name), sync),
            _ => ffi::SQLITE_READONLY,
        }
    }
}

unsafe extern "C" fn test_file(
    vfs: *mut ffi::sqlite3_vfs,
    name: *const c_char,
    test: c_int,
    result: *mut c_int,
) -> c_int {
    // SAFETY: `vfs` is a registered wrapper, and SQLite's other arguments are just as valid for its base.
    unsafe {
        let Wrapper { base, .. } = *vfs.cast();
        (*base).xAccess.map_or(ffi::SQLITE_MISUSE, |access| access(base, actual_name(name), test, result))
    }
}

/// Returns the name on the disk of the file that SQLite calls `name`.
///
/// # Safety
///
/// `name` must be a terminated path in the encoding that SQLite uses on this system.
unsafe fn actual_name(name: *const c_char) -> *const c_char {
    /// SQLite keeps a name for as long as its file is open, so each is made once and never freed.
    static NAMES: Mutex<BTreeMap<CString, &CStr>> = Mutex::new(BTreeMap::new());

    // SAFETY: the caller promises a terminated string.
    let bytes = unsafe { CStr::from_ptr(name) }.to_bytes();
    let Some(board) = bytes.strip_suffix(WAL_SUFFIX.as_bytes()) else { return name };
    // SAFETY: SQLite's paths are raw bytes on Unix and UTF-8 elsewhere, and only ASCII was cut off.
    let board = Path::new(unsafe { OsStr::from_encoded_bytes_unchecked(board) });
    let wal = side_files::log_path(board).into_os_string().into_encoded_bytes();
    let Some(wal) = CString::new(wal).ok().filter(|wal| wal.to_bytes() != bytes) else { return name };

    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let stored = names.entry(wal).or_insert_with_key(|wal| {
        // A VFS may look for URI parameters around a name, so only SQLite itself can lay one out.
        // SAFETY: the three strings are terminated, and the result is either null or a terminated string.
        unsafe {
            let empty = c"".as_ptr();
            let made = ffi::sqlite3_create_filename(wal.as_ptr(), empty, empty, 0, std::ptr::null_mut());
            if made.is_null() {
                std::alloc::handle_alloc_error(std::alloc::Layout::for_value(wal.as_bytes()));
            }
            CStr::from_ptr(made)
        }
    });
    stored.as_ptr()
}
