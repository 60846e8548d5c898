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
/// The board is wiped this often, as a real one is, so that growth is not just more ink.
const WIPE_MINUTES: u64 = 5;

struct Hand {
    log: String,
    tick: u64,
    random: Rng,
}

impl Hand {
    fn cue(&mut self, ticks: u64, cue: Value) {
        self.tick += ticks;
        writeln!(
            self.log,
            "{}",
            json!({"us": self.tick * 1_000_000 / HZ / SPEED, "tick": self.tick, "cue": cue})
        )
        .unwrap();
    }

    fn command(&mut self, command: Value) {
        self.cue(20, json!({"order": {"command": command}}));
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
            self.cue(2, json!({"input": {"pointer": {"phase": phase, "position": position}}}));
        }
    }

    fn act(&mut self) {
        match self.random.usize(..24) {
            tool @ 0..8 => self.drag(
                ["highlighter", "eraser", "select", "lasso", "arrow", "hand", "laser", "ellipse"][tool],
            ),
            tool @ 8..11 => {
                self.drag(["rectangle", "note", "text"][tool - 8]);
                if tool == 8 {
                    self.command(json!({"edit": "enter"}));
                }
                let words = format!("word {}", self.tick);
                words.chars().for_each(|letter| self.cue(15, json!({"input": {"text": letter}})));
            }
            edit @ 11..15 => {
                self.command(json!({"edit": (["undo", "redo", "duplicate", "undo"][edit - 11])}))
            }
            view @ 15..18 => {
                self.command(json!({"view": (["zoom_in", "zoom_out", "actual_size"][view - 15])}))
            }
            18 if self.random.f64() < 0.1 => {
                let (shade, mut png) = (50 * self.random.u8(..4), std::io::Cursor::new(Vec::new()));
                image::RgbImage::from_pixel(200, 150, [shade, 200, 200].into())
                    .write_to(&mut png, image::ImageFormat::Png)
                    .unwrap();
                self.cue(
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
    let (mut hand, home) =
        (Hand { log: format!("{header}\n"), tick: 0, random: Rng::with_seed(1) }, Home::new());
    for wipe in 1..=MINUTES / WIPE_MINUTES {
        [json!({"tool": "select"}), json!({"edit": "select_all"}), json!({"edit": "delete"})]
            .into_iter()
            .for_each(|command| hand.command(command));
        while hand.tick < wipe * WIPE_MINUTES * 60 * HZ {
            hand.act();
        }
    }
    std::fs::write(home.path("log"), hand.log).unwrap();

    let (seconds, speed) = (MINUTES * 60 / SPEED, SPEED.to_string());
    let arguments =
        ["soak.inkfield", "--replay", "log", "--time-scale", &speed, "--run-for", &(seconds + 5).to_string()];
    let (mut program, start, mut settled) =
        (Program::start(&mut home.inkfield(&arguments)), Instant::now(), None);
    println!("| Minute | MB | Against minute 20 |\n| --- | --- | --- |");
    for minute in (10..=MINUTES).step_by(10) {
        std::thread::sleep(Duration::from_secs(minute * 60 / SPEED).saturating_sub(start.elapsed()));
        assert!(program.is_running(), "{}", program.output());
        let megabytes = program.megabytes();
        let ratio = (minute >= 20).then(|| format!("{:.2}", megabytes / *settled.get_or_insert(megabytes)));
        println!("| {minute} | {megabytes:.0} | {} |", ratio.unwrap_or_default());
    }
    assert!(program.wait().success(), "{}", program.output());
    println!("\n{}", home.succeed(&["check", "soak.inkfield"]));
}
