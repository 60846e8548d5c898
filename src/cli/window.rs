//! Opening the window, and the report of `--run-for`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::arguments::{Switch, Window};
use super::folders::user_folders;
use super::print;
use crate::app::{Launch, Percentiles, RecordedLog, SharingLaunch, SharingMode};
use crate::disk::Replacement;
use crate::i18n::Language;
use crate::platform::{self, FinishedRun, RunOptions, Shell};
use crate::sharing::Identity;

#[derive(Serialize, Deserialize)]
pub struct Report {
    pub seconds: f64,
    update_hz: u32,
    updates: u64,
    pub frames: u64,
    max_updates_per_frame: u32,
    dropped_seconds: f64,
    pub update_ms: Percentiles,
    pub render_ms: Percentiles,
    pub renderer: String,
    pub vsync: bool,
    pub sharp_seconds: Option<f64>,
    pub peak_megabytes: Option<f64>,
}

pub fn open(window: Window, mode: SharingMode) -> Result<()> {
    let replay =
        |path: PathBuf| RecordedLog::read(&path).with_context(|| format!("cannot replay {}", path.display()));
    let folders = user_folders()?;
    let launch = Launch {
        is_first_launch: window.run_for.is_none() && !folders.state_file().exists(),
        file: window.file,
        edits_in_place: window.edit,
        sharing: SharingLaunch { identity: Identity::new()?, listen: window.listen.listen, mode },
        folders,
        update_hz: window.update_hz,
        time_scale: window.time_scale,
        debug: window.debug,
        never_idle: window.run_for.is_some(),
        record: window.record,
        replay: window.replay.map(replay).transpose()?,
        desktop: platform::preferences(),
        system_language: Language::preferred(sys_locale::get_locales()),
        window: window.size,
        id_seed: fastrand::u64(..1 << 53),
        start_time: jiff::Timestamp::now().as_millisecond(),
    };
    let run_for = window.run_for.map(Duration::from_secs_f64);
    let options =
        RunOptions { vsync: window.vsync == Switch::On, run_for, screenshot: window.screenshot.is_some() };
    let FinishedRun { app, seconds, until_sharp, vsync, screenshot } = Shell::run(launch, options)?;

    if let Some((path, png)) = window.screenshot.zip(screenshot) {
        Replacement::write(&path, &png).with_context(|| format!("cannot write {}", path.display()))?;
    }
    let app = app.borrow();
    let stats = app.stats();
    let report = Report {
        seconds,
        update_hz: app.clock().timeline.step.hz(),
        updates: stats.updates,
        frames: stats.frames,
        max_updates_per_frame: stats.max_updates_per_frame,
        dropped_seconds: app.clock().timeline.step.dropped().as_secs_f64(),
        update_ms: Percentiles::of(&stats.update_ms),
        render_ms: Percentiles::of(&stats.render_ms),
        renderer: stats.renderer.clone(),
        vsync,
        sharp_seconds: until_sharp.map(|time| time.as_secs_f64()),
        peak_megabytes: platform::peak_megabytes(),
    };
    if run_for.is_some() { print(serde_json::to_string(&report)?) } else { Ok(()) }
}
