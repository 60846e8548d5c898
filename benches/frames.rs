//! Times ticks and whole frames during scripted input, with no display, on whichever GL driver is
//! available.

mod common;
#[path = "../tests/support/mod.rs"]
mod support;

use std::f64::consts::TAU;

use serde_json::{Value, json};

use support::{Home, INKFIELD};

const SECONDS: u32 = 4;
const SAMPLE_HZ: u32 = 240;

/// A function that returns the input for each sample.
type Script = fn(u32) -> Option<Value>;

fn pointer(sample: u32, button: &str, position: [f64; 2]) -> Option<Value> {
    let phase = if sample == 0 { json!({"down": button}) } else { json!("move") };
    Some(json!({"pointer": {"phase": phase, "position": position}}))
}

fn circling(sample: u32, per_turn: u32, radius: f64) -> [f64; 2] {
    let angle = TAU * f64::from(sample) / f64::from(per_turn);
    [960.0 + radius * angle.cos(), 540.0 + radius * angle.sin()]
}

/// Replays `script` on `board`, and returns the report with the update and render timings.
fn run(board: &str, samples: u32, script: Script) -> Value {
    let header =
        json!({"inkfield_log": 1, "id_seed": 1, "start_time": 0, "window": [1920, 1080], "update_hz": 120});
    let entry = |sample: u32| {
        let us = u64::from(sample) * u64::from(SECONDS) * 1_000_000 / u64::from(samples);
        Some(json!({"us": us, "tick": us * 120 / 1_000_000, "cue": {"input": script(sample)?}}))
    };
    let log: String = std::iter::once(header)
        .chain((0..samples).filter_map(entry))
        .map(|line| format!("{line}\n"))
        .collect();
    let home = Home::new();
    std::fs::write(home.path("log"), log).unwrap();
    // The environment is inherited, since it may choose the GPU.
    let mut command = std::process::Command::new(INKFIELD);
    command
        .env("HOME", home.path(""))
        .env_remove("XDG_DATA_HOME")
        .env_remove("XDG_CONFIG_HOME")
        .env("SDL_VIDEODRIVER", "offscreen");
    home.succeed(&["convert", board, "board.inkfield"]);
    let output = command
        .current_dir(home.path(""))
        .args(["board.inkfield", "--replay", "log", "--run-for", &SECONDS.to_string()])
        .output()
        .unwrap();
    serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
}

fn main() {
    let ink: Script =
        |sample| pointer(sample, "left", circling(sample, 500, 200.0 + f64::from(sample % 9000) / 30.0));
    let scripts: [(&str, u32, Script); 4] = [
        ("ink", SECONDS * SAMPLE_HZ, ink),
        ("ink, 50,000 samples", 50_000, ink),
        ("pan", SECONDS * SAMPLE_HZ, |sample| pointer(sample, "middle", circling(sample, SAMPLE_HZ, 150.0))),
        ("zoom", SECONDS * 30, |notch| {
            let notches = [0, if notch % 16 < 8 { -1 } else { 1 }];
            Some(
                json!({"scroll": {"position": [960, 500], "notches": notches, "smooth": false, "modifiers": {"ctrl": true}}}),
            )
        }),
    ];
    println!(
        "| Strokes | Script | Tick, ms (p99) | Frame, ms (p99) | Frame against the first board |\n| --- | --- | --- | --- | --- |"
    );
    let mut frame_times = Vec::new();
    let mut renderer = Value::Null;
    for strokes in common::sizes(&[1000, 100_000]) {
        let board = common::board(strokes);
        for (index, (name, samples, script)) in scripts.into_iter().enumerate() {
            let mut report = run(board.to_str().unwrap(), samples, script);
            let [tick, tick_p99, frame, frame_p99] =
                ["/update_ms/median", "/update_ms/p99", "/render_ms/median", "/render_ms/p99"]
                    .map(|path| report.pointer(path).unwrap().as_f64().unwrap());
            frame_times.push(frame);
            println!(
                "| {strokes} | {name} | {tick:.3} ({tick_p99:.3}) | {frame:.1} ({frame_p99:.1}) | {:.2} |",
                frame / frame_times[index]
            );
            renderer = report["renderer"].take();
        }
    }
    println!("\nDrawn by {renderer}");
}
