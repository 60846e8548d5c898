//! Desktop integration: the file dialog, the file manager, the browser and the preferred colour scheme.

use std::env;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::events::Mailbox;
use crate::app::Event;
use crate::commands::FilePurpose;
use crate::disk;
use crate::i18n::tr;

/// `rfd` reports a cancellation when it finds no dialog to show. No person cancels faster than this.
const MIN_CANCEL_TIME: Duration = Duration::from_millis(400);
/// The longest that start-up waits for the desktop's colour scheme.
const COLOR_SCHEME_TIMEOUT: Duration = Duration::from_millis(200);

/// Shows the file dialog on another thread, so that the window keeps drawing, and sends the result to
/// `mailbox`.
pub fn choose_file(purpose: FilePurpose, start: PathBuf, mailbox: Mailbox) {
    if !has_file_dialog() {
        return mailbox.send(Event::NoFileDialog(purpose, start));
    }
    std::thread::spawn(move || {
        let dialog = rfd::FileDialog::new().set_title(purpose.title());
        let opened_at = Instant::now();
        let path = if !purpose.writes() {
            dialog
                .set_directory(&start)
                .add_filter(tr!("file-filter-readable"), purpose.readable())
                .add_filter(tr!("file-filter-all"), &["*"])
                .pick_file()
        } else {
            let [name, extension] =
                [start.file_name(), start.extension()].map(|part| part.unwrap_or_default().to_string_lossy());
            dialog
                .set_directory(disk::folder_of(&start))
                .set_file_name(name)
                .add_filter(tr!("file-filter-extension", extension = &*extension), &[&extension])
                .save_file()
        };
        let was_not_shown = path.is_none() && opened_at.elapsed() < MIN_CANCEL_TIME;
        mailbox.send(if was_not_shown {
            Event::NoFileDialog(purpose, start)
        } else {
            Event::Chosen(purpose, path)
        });
    });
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

/// Returns whether the desktop prefers a dark theme, or false if it does not say in time. `GTK_THEME`
/// overrides the desktop.
pub fn prefers_dark() -> bool {
    if let Ok(theme) = env::var("GTK_THEME") {
        return theme.to_lowercase().ends_with("dark");
    }
    let (sender, receiver) = mpsc::channel();
    follow_color_scheme(move |is_dark| {
        let _ = sender.send(is_dark);
        ControlFlow::Break(())
    });
    receiver.recv_timeout(COLOR_SCHEME_TIMEOUT).unwrap_or(false)
}

/// Sends the desktop's colour scheme to `mailbox`, and again whenever it changes, unless `GTK_THEME`
/// overrides it. The first event corrects a `prefers_dark` that timed out.
pub fn watch_color_scheme(mailbox: Mailbox) {
    if env::var("GTK_THEME").is_err() {
        follow_color_scheme(move |is_dark| {
            mailbox.send(Event::DesktopThemeChanged { is_dark });
            ControlFlow::Continue(())
        });
    }
}

/// Calls `report` on a new thread with whether the Settings portal prefers dark, at first and after each
/// change, until it breaks. Without a session bus, this starts nothing.
#[cfg(target_os = "linux")]
fn follow_color_scheme(mut report: impl FnMut(bool) -> ControlFlow<()> + Send + 'static) {
    use ashpd::desktop::settings::{ColorScheme, Settings};
    use futures_lite::{StreamExt, future, stream};

    if !has_session_bus() {
        return;
    }
    let follow = async move {
        let settings = Settings::new().await?;
        // Subscribing before reading ensures that no change is missed.
        let changes = settings.receive_color_scheme_changed().await?;
        let mut schemes = std::pin::pin!(stream::once(settings.color_scheme().await?).chain(changes));
        while let Some(scheme) = schemes.next().await {
            if report(scheme == ColorScheme::PreferDark).is_break() {
                break;
            }
        }
        ashpd::Result::Ok(())
    };
    std::thread::spawn(move || {
        if let Err(error) = future::block_on(follow) {
            log::debug!("cannot read the desktop's colour scheme: {error}");
        }
    });
}

#[cfg(not(target_os = "linux"))]
fn follow_color_scheme(_report: impl FnMut(bool) -> ControlFlow<()>) {}
