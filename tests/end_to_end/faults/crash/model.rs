//! What a user does to a board, and a model of the result that shares no code with Inkfield.

use std::sync::Arc;

use serde_json::{Value, json};

/// An item, in a form that can be compared.
pub type Item = Arc<str>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// Draws the stroke with this number.
    Draw(u32),
    Undo,
    Redo,
    ClearHistory,
}

/// Returns a stroke's points. No two numbers give the same ones.
pub fn stroke_points(number: u32) -> [[f64; 2]; 3] {
    let x = f64::from(10 + number % 200);
    let y = f64::from(10 + number / 200);
    [[x, y], [x + 10.0, y], [x + 20.0, y]]
}

pub fn stroke(number: u32) -> Item {
    format!("{:?}", stroke_points(number)).into()
}

/// Describes an item of a board's JSON. The test's own strokes have three points, and only their positions
/// are predicted. Any other item is compared whole.
pub fn describe(item: &Value) -> Item {
    match item["points"].as_array() {
        Some(points) if points.len() == 3 => {
            let position = |point: &Value| [0, 1].map(|axis| point[axis].as_f64().unwrap());
            format!("{:?}", Vec::from_iter(points.iter().map(position))).into()
        }
        _ => item.to_string().into(),
    }
}

/// Returns an input log that takes one step every `interval_us` microseconds.
pub fn input_log(steps: &[Step], interval_us: usize, id_seed: u64) -> String {
    let header = json!({"inkfield_log": 2, "id_seed": id_seed, "start_time": 0, "window": [320, 240], "update_hz": 120});
    let mut lines = vec![header.to_string()];
    for (index, step) in steps.iter().enumerate() {
        let cues = match *step {
            Step::Draw(number) => {
                // With this view, positions in the window are positions on the board.
                let mut cues = vec![json!({"order": {"jump": {"origin": [0, 0], "zoom": 1}}})];
                let phases = [json!({"down": "left"}), json!("move"), json!({"up": "left"})];
                for (phase, position) in phases.iter().zip(stroke_points(number)) {
                    cues.push(json!({"input": {"pointer": {"phase": phase, "position": position}}}));
                }
                cues
            }
            Step::Undo => vec![json!({"order": {"command": "undo"}})],
            Step::Redo => vec![json!({"order": {"command": "redo"}})],
            Step::ClearHistory => vec![json!({"order": "clear_history"})],
        };
        for (part, cue) in cues.iter().enumerate() {
            let time = index * interval_us + part * interval_us / cues.len();
            lines.push(json!({"us": time, "tick": 0, "cue": cue}).to_string());
        }
    }
    lines.join("\n")
}

/// A board, whose undo and redo stacks hold whole copies of its items.
#[derive(Clone, Default)]
pub struct Model {
    pub items: Vec<Item>,
    pub undo: Vec<Vec<Item>>,
    pub redo: Vec<Vec<Item>>,
    /// How many entries the log has ever had. An undo or a redo is an entry too.
    pub entries: u64,
}

impl Model {
    pub fn apply(&mut self, step: Step) {
        match step {
            Step::Draw(number) => {
                self.undo.push(self.items.clone());
                self.redo.clear();
                self.items.push(stroke(number));
            }
            Step::Undo => {
                let Some(items) = self.undo.pop() else { return };
                self.redo.push(std::mem::replace(&mut self.items, items));
            }
            Step::Redo => {
                let Some(items) = self.redo.pop() else { return };
                self.undo.push(std::mem::replace(&mut self.items, items));
            }
            Step::ClearHistory => {
                self.undo.clear();
                self.redo.clear();
                return;
            }
        }
        self.entries += 1;
    }
}
