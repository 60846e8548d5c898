//! What the desktop offers besides a window: its file dialog, and its taste in themes.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::events::Mailbox;
use crate::app::Event;
use crate::disk;
use crate::ui::Choice;

/// `rfd` answers "cancelled" when it found no dialog to show. No person cancels this quickly.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);
const THEME_PATIENCE: Duration = Duration::from_millis(200);

/// Answers through `mailbox`, so that the window goes on drawing meanwhile.
pub fn choose_file(choice: Choice, start: PathBuf, mailbox: Mailbox) {
    if !has_file_dialog() {
        return mailbox.send(Event::NoFileDialog(choice, start));
    }
    std::thread::spawn(move || {
        let (dialog, asked) = (rfd::FileDialog::new().set_title(choice.title()), Instant::now());
        let path = if !choice.writes() {
            dialog
                .set_directory(&start)
                .add_filter("Files that Inkfield reads", choice.readable())
                .add_filter("All files", &["*"])
                .pick_file()
        } else {
            let [name, extension] =
                [start.file_name(), start.extension()].map(|part| part.unwrap_or_default().to_string_lossy());
            dialog
                .set_directory(disk::folder_of(&start))
                .set_file_name(name)
                .add_filter(format!(".{extension} files"), &[&extension])
                .save_file()
        };
        let never_showed = path.is_none() && asked.elapsed() < QUICKEST_CANCEL;
        mailbox.send(if never_showed {
            Event::NoFileDialog(choice, start)
        } else {
            Event::Chosen(choice, path)
        });
    });
}

fn has_session_bus() -> bool {
    env::var_os("DBUS_SESSION_BUS_ADDRESS").is_some()
}

fn has_file_dialog() -> bool {
    let has_portal = has_session_bus()
        && Path::new("/usr/share/dbus-1/services/org.freedesktop.portal.Desktop.service").exists();
    let has_zenity = env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .any(|folder| folder.join("zenity").is_file());
    !cfg!(target_os = "linux") || has_portal || has_zenity
}

pub fn prefers_dark() -> bool {
    if let Ok(theme) = env::var("GTK_THEME") {
        return theme.to_lowercase().ends_with("dark");
    }
    let (answer, wait) = mpsc::channel();
    if has_session_bus() {
        std::thread::spawn(move || {
            let mut ask = Command::new("gsettings");
            let output = ask
                .args(["get", "org.gnome.desktop.interface", "color-scheme"])
                .stderr(Stdio::null())
                .output();
            answer.send(
                output.is_ok_and(|output| String::from_utf8_lossy(&output.stdout).contains("prefer-dark")),
            )
        });
        return wait.recv_timeout(THEME_PATIENCE).unwrap_or(false);
    }
    false
}
