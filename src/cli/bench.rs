//! `inkfield bench`: times this computer's frames on generated boards, for anyone to report.

use std::f64::consts::{PI, TAU};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::{DVec2, dvec2};
use serde_json::{Value, json};

use super::print;
use super::window::Report;
use crate::ink::{InkPoint, Nib, rounded};
use crate::model::{Color, IdSource, Item, Layers, Scene, StrokeStyle};
use crate::store::{self, Snapshot};

const WINDOW: DVec2 = dvec2(1920.0, 1080.0);
const POINTS_PER_STROKE: u32 = 40;
const SAMPLE_HZ: f64 = 240.0;
const WHEEL_HZ: f64 = 30.0;
const UPDATE_HZ: u64 = 120;

/// A gesture, with the number of inputs in a second and a function that returns each of them.
struct Script {
    name: &'static str,
    hz: f64,
    input: fn(u32) -> Value,
}

const SCRIPTS: [Script; 4] = [
    Script { name: "ink", hz: SAMPLE_HZ, input: ink },
    Script { name: "ink, 12,500 Hz", hz: 12_500.0, input: ink },
    Script { name: "pan", hz: SAMPLE_HZ, input: pan },
    Script { name: "zoom", hz: WHEEL_HZ, input: zoom },
];

/// Runs each script for `seconds` on a board of each size. The user's boards and settings are not touched.
pub fn bench(sizes: &[u32], seconds: f64) -> Result<()> {
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    let mut has_header = false;
    for &strokes in sizes {
        let board = Snapshot { scene: handwriting(strokes), ..Snapshot::default() };
        for (index, script) in SCRIPTS.iter().enumerate() {
            let path = folder.path().join(format!("{strokes}-{index}.{}", store::EXTENSION));
            store::write_whole(&path, &board, None, true).context("cannot write the board to measure")?;
            let report = run(&path, script, seconds)?;
            if !std::mem::replace(&mut has_header, true) {
                print(header(&report))?;
            }
            print(row(strokes, script, &report))?;
            std::fs::remove_file(path)?;
        }
    }
    Ok(())
}

fn header(Report { renderer, vsync, .. }: &Report) -> String {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    format!(
        "Inkfield {} on {} with {cores} cores\nRenderer: {renderer}, vsync {}\n\n\
         | Strokes | Script | Sharp, s | Frames a second | Frame, ms (p99) | Tick, ms (p99) | Peak MB |\n{}|",
        env!("CARGO_PKG_VERSION"),
        std::env::consts::OS,
        if *vsync { "on" } else { "off" },
        "| --- ".repeat(7),
    )
}

fn row(strokes: u32, script: &Script, report: &Report) -> String {
    let Report { render_ms, update_ms, .. } = report;
    let or_blank = |figure: Option<f64>, decimals: usize| {
        figure.map_or(String::new(), |figure| format!("{figure:.decimals$}"))
    };
    format!(
        "| {strokes} | {} | {} | {:.0} | {:.1} ({:.1}) | {:.3} ({:.3}) | {} |",
        script.name,
        or_blank(report.sharp_seconds, 2),
        report.frames as f64 / report.seconds,
        render_ms.median,
        render_ms.p99,
        update_ms.median,
        update_ms.p99,
        or_blank(report.peak_megabytes, 0),
    )
}

/// Replays a script in a process of its own, so that each run starts from nothing.
fn run(board: &Path, script: &Script, seconds: f64) -> Result<Report> {
    let header =
        json!({"inkfield_log": 1, "id_seed": 1, "start_time": 0, "window": WINDOW, "update_hz": UPDATE_HZ});
    let line = |index: u32| {
        let microseconds = (f64::from(index) / script.hz * 1e6) as u64;
        json!({"us": microseconds, "tick": microseconds * UPDATE_HZ / 1_000_000, "cue": {"input": (script.input)(index)}})
    };
    let lines = std::iter::once(header).chain((0..(seconds * script.hz) as u32).map(line));
    let log = board.with_extension("log");
    std::fs::write(&log, lines.map(|line| format!("{line}\n")).collect::<String>())?;

    let mut command = Command::new(std::env::current_exe()?);
    let output =
        command.arg(board).arg("--replay").arg(log).args(["--run-for", &seconds.to_string()]).output()?;
    ensure!(output.status.success(), "a run failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn pointer(index: u32, button: &str, samples_per_turn: f64, radius: f64) -> Value {
    let phase = if index == 0 { json!({"down": button}) } else { json!("move") };
    let position = WINDOW / 2.0 + DVec2::from_angle(TAU * f64::from(index) / samples_per_turn) * radius;
    json!({"pointer": {"phase": phase, "position": position}})
}

fn ink(index: u32) -> Value {
    pointer(index, "left", 500.0, 200.0 + f64::from(index % 9000) / 30.0)
}

fn pan(index: u32) -> Value {
    pointer(index, "middle", SAMPLE_HZ, 150.0)
}

fn zoom(index: u32) -> Value {
    let notches = [0, if index % 16 < 8 { -1 } else { 1 }];
    json!({"scroll": {"position": WINDOW / 2.0, "notches": notches, "smooth": false, "modifiers": {"ctrl": true}}})
}

/// Returns rows of loops that fill the window. They shrink as their number grows, so all are on screen.
fn handwriting(strokes: u32) -> Scene {
    let columns = f64::from(strokes).sqrt().ceil() as u32;
    let cell = WINDOW / f64::from(columns);
    let style = StrokeStyle { nib: Nib::Pen, color: Color::rgb(0x3a9bdc), width: cell.y / 20.0 };
    let mut random = fastrand::Rng::with_seed(1);
    let mut ids = IdSource::seeded(0);
    let stroke = |index: u32| {
        let turn = 6.0 + 16.0 * random.f64();
        let start = TAU * random.f64();
        let point = |step: u32| {
            let t = f64::from(step) / f64::from(POINTS_PER_STROKE - 1);
            let in_cell =
                dvec2(0.18 + 0.64 * t, 0.5) + DVec2::from_angle(start + turn * t) * dvec2(0.12, 0.35);
            let position = (in_cell * cell).map(|coordinate| rounded(coordinate, 3));
            InkPoint { position, pressure: rounded(0.3 + 0.4 * (PI * t).sin(), 2), ..InkPoint::default() }
        };
        let origin = dvec2((index % columns).into(), (index / columns).into()) * cell;
        let points: Vec<InkPoint> = (0..POINTS_PER_STROKE).map(point).collect();
        Arc::new(Item::new_stroke(ids.next(), origin, style, &points).at_order(index.into()))
    };
    Scene::new((0..strokes).map(stroke), Layers::default())
}
