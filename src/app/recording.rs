//! The log of `--record` and `--replay`: a header, then a line of JSON for each thing that reached
//! the editor. Each line says how many ticks had run, so a replay is exact whatever was late, paused
//! or dropped when it was made.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use glam::DVec2;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::editor::{Order, ToolSettings};
use crate::input::Input;
use crate::settings::Settings;

const VERSION: u32 = 1;
/// No real log holds a larger number, and arithmetic on smaller ones stays finite.
const LARGEST_NUMBER: f64 = 1e13;
/// Time is never sped up more than this, so no real log has more ticks in a second.
const MAX_SPEED: f64 = 100.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    pub inkfield_log: u32,
    pub id_seed: u64,
    /// Milliseconds since 1970.
    pub start_time: i64,
    /// In logical pixels.
    pub window: DVec2,
    pub update_hz: u32,
    #[serde(default)]
    pub settings: Settings,
    #[serde(default)]
    pub kit: ToolSettings,
}

impl Header {
    pub const VERSION: u32 = VERSION;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cue {
    Input(Input),
    Order(Order),
    /// Microseconds that were not simulated.
    Dropped(u64),
    End,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Line {
    /// Microseconds since the start.
    us: u64,
    pub tick: u64,
    pub cue: Cue,
}

impl Line {
    pub fn at(&self) -> Duration {
        Duration::from_micros(self.us)
    }
}

pub struct Recorder(BufWriter<File>);

impl Recorder {
    pub fn create(path: &Path, header: &Header) -> Result<Self> {
        // A slip on the command line must not turn a board into a log.
        let mut start = Vec::new();
        let _ = File::open(path).and_then(|old| {
            old.metadata()?.is_file().then(|| old.take(15).read_to_end(&mut start)).transpose()
        });
        ensure!(start.is_empty() || start == b"{\"inkfield_log\"", "it exists, and is not a log");
        let mut recorder = Self(BufWriter::new(File::create(path)?));
        recorder.write(header)?;
        recorder.flush()?;
        Ok(recorder)
    }

    pub fn record(&mut self, at: Duration, tick: u64, cue: Cue) -> Result<()> {
        self.write(&Line { us: at.as_micros() as u64, tick, cue })
    }

    pub fn flush(&mut self) -> Result<()> {
        Ok(self.0.flush()?)
    }

    fn write(&mut self, line: &impl Serialize) -> Result<()> {
        serde_json::to_writer(&mut self.0, line)?;
        Ok(writeln!(self.0)?)
    }
}

#[derive(Clone, Debug)]
pub struct Replay {
    pub header: Header,
    lines: VecDeque<Line>,
}

impl Replay {
    pub fn read(path: &Path) -> Result<Self> {
        let file = encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(File::open(path)?);
        let mut texts = BufReader::new(file).lines().peekable();
        let header = texts.next().and_then(|text| serde_json::from_str(&text.ok()?).ok());
        let header: Header = header.context("it is not a log made by --record")?;
        ensure!(
            header.inkfield_log == VERSION,
            "it is a version {} log, and this Inkfield reads {VERSION}",
            header.inkfield_log
        );
        ensure!((1..=10_000).contains(&header.update_hz), "its update rate is impossible");
        ensure!(
            (1.0..=16_384.0).contains(&header.window.x) && (1.0..=16_384.0).contains(&header.window.y),
            "its window size is impossible"
        );

        let (mut lines, mut number) = (VecDeque::<Line>::new(), 1);
        while let Some(text) = texts.next().transpose()? {
            number += 1;
            match serde_json::from_str(&text) {
                _ if text.trim().is_empty() => {}
                // A recording that was killed stops in the middle of a line.
                Err(error) if error.is_eof() && texts.peek().is_none() => {}
                value => lines.push_back(
                    checked(value, lines.back(), &header).with_context(|| format!("line {number}"))?,
                ),
            }
        }
        Ok(Self { header, lines })
    }

    pub fn next(&self) -> Option<&Line> {
        self.lines.front()
    }

    pub fn take_next(&mut self) -> Option<Cue> {
        self.lines.pop_front().map(|line| line.cue)
    }
}

fn checked(value: serde_json::Result<Value>, previous: Option<&Line>, header: &Header) -> Result<Line> {
    let value = value?;
    ensure!(is_modest(&value), "a number is too large");
    let line: Line = serde_json::from_value(value)?;
    let most_ticks = (line.at().as_secs_f64() + 1.0) * f64::from(header.update_hz) * MAX_SPEED;
    ensure!(
        line.tick >= previous.map_or(0, |previous| previous.tick) && line.tick as f64 <= most_ticks,
        "its tick is out of order"
    );
    Ok(line)
}

fn is_modest(value: &Value) -> bool {
    match value {
        Value::Number(number) => number.as_f64().is_some_and(|number| number.abs() <= LARGEST_NUMBER),
        Value::Array(list) => list.iter().all(is_modest),
        Value::Object(fields) => fields.values().all(is_modest),
        _ => true,
    }
}
