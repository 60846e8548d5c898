//! Plays an hour of mixed input to the real program at 20 times its speed, and watches its memory.

#[path = "../tests/support/mod.rs"]
mod support;

use std::fmt::Write;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use fastrand::Rng;
use glam::{DVec2, dvec2};
use serde_json::{Value, json};
use support::{Home, Program};

const MINUTES: u64 = 60;
const SPEED: u64 = 20;
const HZ: u64 = 120;
/// The board is cleared this often, as a real one is, so that memory growth is not just more ink.
const CLEAR_MINUTES: u64 = 5;

/// Writes an input log of random actions.
struct LogWriter {
    log: String,
    tick: u64,
    random: Rng,
}

impl LogWriter {
    fn append(&mut self, ticks: u64, entry: Value) {
        self.tick += ticks;
        writeln!(
            self.log,
            "{}",
            json!({"us": self.tick * 1_000_000 / HZ / SPEED, "tick": self.tick, "cue": entry})
        )
        .unwrap();
    }

    fn command(&mut self, command: Value) {
        self.append(20, json!({"order": {"command": command}}));
    }

    fn drag(&mut self, tool: &str) {
        self.command(json!({"tool": tool}));
        let [from, to] =
            [(); 2].map(|()| dvec2(self.random.f64() * 1280.0, self.random.f64() * 800.0) * 0.8 + 80.0);
        for step in 0..=40 {
            let phase = match step {
                0 => json!({"down": "left"}),
                40 => json!({"up": "left"}),
                _ => json!("move"),
            };
            let position =
                from.lerp(to, f64::from(step) / 160.0) + DVec2::from_angle(f64::from(step) / 3.0) * 14.0;
            self.append(2, json!({"input": {"pointer": {"phase": phase, "position": position}}}));
        }
    }

    fn random_action(&mut self) {
        match self.random.usize(..24) {
            tool @ 0..8 => self.drag(
                ["highlighter", "eraser", "select", "lasso", "arrow", "hand", "laser", "ellipse"][tool],
            ),
            tool @ 8..11 => {
                self.drag(["rectangle", "note", "text"][tool - 8]);
                if tool == 8 {
                    self.command(json!({"edit": "enter"}));
                }
                let text = format!("word {}", self.tick);
                for letter in text.chars() {
                    self.append(15, json!({"input": {"text": letter}}));
                }
            }
            edit @ 11..15 => {
                self.command(json!({"edit": (["undo", "redo", "duplicate", "undo"][edit - 11])}))
            }
            view @ 15..18 => {
                self.command(json!({"view": (["zoom_in", "zoom_out", "actual_size"][view - 15])}))
            }
            18 if self.random.f64() < 0.1 => {
                let shade = 50 * self.random.u8(..4);
                let mut png = std::io::Cursor::new(Vec::new());
                image::RgbImage::from_pixel(200, 150, [shade, 200, 200].into())
                    .write_to(&mut png, image::ImageFormat::Png)
                    .unwrap();
                self.append(
                    60,
                    json!({"order": {"place": [BASE64_STANDARD.encode(png.into_inner()), [200, 150]]}}),
                );
            }
            _ => self.drag("pen"),
        }
    }
}

fn main() {
    let header =
        json!({"inkfield_log": 1, "id_seed": 1, "start_time": 0, "window": [1280, 800], "update_hz": HZ});
    let mut writer = LogWriter { log: format!("{header}\n"), tick: 0, random: Rng::with_seed(1) };
    let home = Home::new();
    for round in 1..=MINUTES / CLEAR_MINUTES {
        for command in [json!({"tool": "select"}), json!({"edit": "select_all"}), json!({"edit": "delete"})] {
            writer.command(command);
        }
        while writer.tick < round * CLEAR_MINUTES * 60 * HZ {
            writer.random_action();
        }
    }
    std::fs::write(home.path("log"), writer.log).unwrap();

    let seconds = MINUTES * 60 / SPEED;
    let speed = SPEED.to_string();
    let arguments =
        ["soak.inkfield", "--replay", "log", "--time-scale", &speed, "--run-for", &(seconds + 5).to_string()];
    let mut program = Program::start(&mut home.inkfield(&arguments));
    let start = Instant::now();
    let mut baseline = None;
    println!("| Minute | MB | Against minute 20 |\n| --- | --- | --- |");
    for minute in (10..=MINUTES).step_by(10) {
        std::thread::sleep(Duration::from_secs(minute * 60 / SPEED).saturating_sub(start.elapsed()));
        assert!(program.is_running(), "{}", program.output());
        let megabytes = program.megabytes();
        let ratio = (minute >= 20).then(|| format!("{:.2}", megabytes / *baseline.get_or_insert(megabytes)));
        println!("| {minute} | {megabytes:.0} | {} |", ratio.unwrap_or_default());
    }
    assert!(program.wait().success(), "{}", program.output());
    println!("\n{}", home.succeed(&["check", "soak.inkfield"]));
}
