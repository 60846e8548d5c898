//! The `share` and `join` commands.

use std::cell::RefCell;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use glam::DVec2;
use serde_json::json;

use super::arguments::Window;
use super::folders::user_folders;
use super::{print, window};
use crate::app::{App, Launch, SharingLaunch, SharingMode};
use crate::jobs::Waker;
use crate::sharing::{Identity, RelayAddress};

/// With no window to wake it, the loop looks this often for a signal.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(100);
/// Edits that arrive within this time of each other are saved together.
const MIN_INTERVAL: Duration = Duration::from_millis(10);

pub fn join(mut arguments: Window) -> Result<()> {
    let link = arguments.file.take().unwrap_or_default().to_string_lossy().parse().context("cannot join")?;
    window::open(arguments, SharingMode::Join(link))
}

/// Runs the program without its window, so the board is saved, locked and rescued just as it is with one.
pub fn host(file: PathBuf, listen: SocketAddr, relay: Option<RelayAddress>) -> Result<()> {
    let is_stopped = Arc::new(AtomicBool::new(false));
    for signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register(*signal, is_stopped.clone())?;
    }
    let launch = Launch {
        file: Some(file),
        edits_in_place: false,
        sharing: SharingLaunch { identity: Identity::new()?, listen, mode: SharingMode::Headless(relay) },
        folders: user_folders()?,
        update_hz: 120,
        time_scale: 1.0,
        debug: false,
        is_first_launch: false,
        never_idle: false,
        record: None,
        replay: None,
        desktop: Default::default(),
        system_language: Default::default(),
        window: DVec2::new(1280.0, 800.0),
        id_seed: fastrand::u64(..1 << 53),
        start_time: jiff::Timestamp::now().as_millisecond(),
    };
    let main_thread = thread::current();
    let app = RefCell::new(App::new(launch, Waker::new(move || main_thread.unpark()))?);
    App::run_then_shut_down(&app, || {
        let (mut app, started) = (app.borrow_mut(), Instant::now());
        app.wait_for_board(Duration::MAX);
        // A board that did not open is reported by shutting down.
        if app.is_finished() {
            return Ok(());
        }
        app.host().map_err(|message| anyhow!(message))?;
        let mut has_printed = false;
        while !is_stopped.load(Ordering::Relaxed) {
            app.advance(started.elapsed(), Vec::new());
            let status = app.sharing_status().map_err(|message| anyhow!(message))?;
            if let Some(links) = status.invitation.filter(|_| !has_printed) {
                print(json!({ "edit": links.edit.to_string(), "view": links.view.to_string() }))?;
                has_printed = true;
            }
            thread::sleep(MIN_INTERVAL);
            thread::park_timeout(SIGNAL_INTERVAL);
        }
        Ok(())
    })
}
