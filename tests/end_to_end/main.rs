//! Tests of the real binary, on a private X server or with no display at all.
#![cfg(target_os = "linux")]

mod command_line;
mod diagrams;
mod display;
mod exports;
mod faults;
mod foreign_files;
mod handwriting;
mod keyboards;
mod lessons;
mod library;
mod manual;
mod package;
mod pdf;
mod pens;
mod rich_content;
mod screen_reader;
mod sharing;
mod stalls;
#[path = "../support/mod.rs"]
mod support;
mod teaching;
mod theme;
mod wayland;
mod window;
mod work;

use serde_json::Value;

use support::{Desktop, until};

type Point = (f64, f64);

fn line(from: Point, to: Point) -> Vec<Point> {
    (0..=40)
        .map(|step| f64::from(step) / 40.0)
        .map(|t| (from.0 + (to.0 - from.0) * t, from.1 + (to.1 - from.1) * t))
        .collect()
}

/// Returns a stroke's points, each as x, y, pressure and milliseconds.
fn points_of(item: &Value) -> Vec<[f64; 4]> {
    serde_json::from_value(item["points"].clone()).unwrap()
}

impl Desktop {
    #[track_caller]
    fn until_inked(&self, x: i32, y: i32) {
        until(&format!("there is ink at ({x}, {y})"), || self.screen.is_inked(x, y));
    }

    #[track_caller]
    fn until_blank(&self, x: i32, y: i32) {
        until(&format!("there is no ink at ({x}, {y})"), || !self.screen.is_inked(x, y));
    }

    /// Waits until `board` holds `count` items, and returns them.
    #[track_caller]
    fn until_saved(&self, board: &str, count: usize) -> Vec<Value> {
        self.home.until_saved(board, count)
    }

    fn click(&self, x: f64, y: f64) {
        self.mouse.drag(1, &[(x, y)]);
    }
}
