//! Desktop integration: the file dialog, the file manager and the browser.

use std::env;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use sdl2::video::Window;

use super::events::Mailbox;
use crate::app::Event;
use crate::commands::FilePurpose;
use crate::disk;
use crate::i18n::tr;

/// `rfd` reports a cancellation when it finds no dialog to show. No person cancels faster than this.
const MIN_CANCEL_TIME: Duration = Duration::from_millis(400);

/// Shows the file dialog on another thread, so that the window keeps drawing, and sends the result to
/// `mailbox`.
pub fn choose_file(purpose: FilePurpose, start: PathBuf, parent: &Window, mailbox: Mailbox) {
    if !has_file_dialog() {
        return mailbox.send(Event::NoFileDialog(purpose, start));
    }
    let dialog = rfd::FileDialog::new().set_title(purpose.title());
    // On macOS the dialog is modal for the whole program, and so needs no parent.
    let dialog = if cfg!(target_os = "macos") { dialog } else { dialog.set_parent(parent) };
    let ask = move || {
        let opened_at = Instant::now();
        let path = if !purpose.writes() {
            dialog
                .set_directory(&start)
                .add_filter(
                    tr!("file-filter-readable"),
                    &Vec::from_iter(purpose.readable().iter().copied().map(pattern)),
                )
                .add_filter(tr!("file-filter-all"), &["*"])
                .pick_file()
        } else {
            let [name, extension] =
                [start.file_name(), start.extension()].map(|part| part.unwrap_or_default().to_string_lossy());
            dialog
                .set_directory(disk::folder_of(&start))
                .set_file_name(name)
                .add_filter(tr!("file-filter-extension", extension = &*extension), &[pattern(&extension)])
                .save_file()
        };
        let was_not_shown = path.is_none() && opened_at.elapsed() < MIN_CANCEL_TIME;
        mailbox.send(if was_not_shown {
            Event::NoFileDialog(purpose, start)
        } else {
            Event::Chosen(purpose, path)
        });
    };
    // AppKit shows a dialog only on the main thread.
    if cfg!(target_os = "macos") { ask() } else { drop(std::thread::spawn(ask)) }
}

/// Returns an extension as a filter needs it. The filters of Linux are globs, in which case matters.
fn pattern(extension: &str) -> String {
    let either_case = |character: char| match character {
        'a'..='z' if cfg!(target_os = "linux") => format!("[{character}{}]", character.to_ascii_uppercase()),
        _ => character.into(),
    };
    extension.chars().map(either_case).collect()
}

/// Opens the folder that holds `path`, with `path` selected where the desktop can do that.
pub fn show_in_file_manager(path: PathBuf, mailbox: Mailbox) {
    std::thread::spawn(move || {
        if !select_in_file_manager(&path)
            && let Err(error) = open::that(disk::folder_of(&path))
        {
            mailbox.send(Event::NoFileManager(error.to_string()));
        }
    });
}

pub fn open_url(url: String, mailbox: Mailbox) {
    std::thread::spawn(move || {
        if let Err(error) = open::that(url) {
            mailbox.send(Event::UrlNotOpened(error.to_string()));
        }
    });
}

/// Returns whether the OpenURI portal has taken the request.
#[cfg(target_os = "linux")]
fn select_in_file_manager(path: &Path) -> bool {
    let ask_portal = |file| {
        let request = ashpd::desktop::open_uri::OpenDirectoryRequest::default();
        futures_lite::future::block_on(request.send(&file)).and_then(|request| request.response()).is_ok()
    };
    has_session_bus() && std::fs::File::open(path).is_ok_and(ask_portal)
}

#[cfg(not(target_os = "linux"))]
fn select_in_file_manager(_: &Path) -> bool {
    false
}

pub(super) fn has_session_bus() -> bool {
    env::var_os("DBUS_SESSION_BUS_ADDRESS").is_some()
}

fn has_file_dialog() -> bool {
    let has_portal = has_session_bus()
        && Path::new("/usr/share/dbus-1/services/org.freedesktop.portal.Desktop.service").exists();
    let has_zenity = env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .any(|folder| folder.join("zenity").is_file());
    !cfg!(target_os = "linux") || has_portal || has_zenity
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    #[test]
    fn a_filter_matches_an_extension_in_any_case() {
        assert_eq!(super::pattern("mp4"), "[mM][pP]4");
    }
}
