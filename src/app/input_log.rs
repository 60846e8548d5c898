//! The log of `--record` and `--replay`: a header, then a line of JSON for each thing that reached
//! the editor. Each line says how many ticks had run, so playing it is exact whatever was late, paused
//! or dropped when it was recorded.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;
use std::time::Duration;

use glam::DVec2;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::log_event::LogEvent;
use crate::editor::ToolSettings;
use crate::i18n::Language;
use crate::settings::Settings;

/// Version 2 gives commands by name. From version 3 on, typing recognises Markdown and styles parts of a text,
/// pages take the notes beside them along, and the links of a PDF can be clicked.
pub const VERSION: u32 = 3;
/// No real log holds a larger number, and arithmetic on smaller ones stays finite.
const MAX_NUMBER: f64 = 1e13;
/// Time is never sped up more than this, so no real log has more ticks in a second.
const MAX_SPEED: f64 = 100.0;

#[derive(Debug, thiserror::Error)]
pub enum LogError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it exists, and is not a log")]
    WouldOverwrite,
    #[error("it is not a log made by --record")]
    NotALog,
    #[error("it is a version {0} log, and this Inkfield reads up to {VERSION}")]
    Version(u32),
    #[error("its update rate is impossible")]
    UpdateRate,
    #[error("its window size is impossible")]
    WindowSize,
    #[error("line {0}: {1}")]
    Line(usize, LineError),
}

#[derive(Debug, thiserror::Error)]
pub enum LineError {
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error("a number is too large")]
    LargeNumber,
    #[error("its tick is out of order")]
    Tick,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    #[serde(rename = "inkfield_log")]
    pub version: u32,
    pub id_seed: u64,
    /// The time of day at time stamp zero, in milliseconds since 1970.
    pub start_time: i64,
    /// The window's size in logical pixels.
    pub window: DVec2,
    pub update_hz: u32,
    #[serde(default)]
    pub settings: Settings,
    #[serde(default, rename = "kit")]
    pub tools: ToolSettings,
    /// New layers and frames are named in the language of the interface.
    #[serde(default)]
    pub system_language: Language,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Line {
    #[serde(rename = "us")]
    microseconds: u64,
    tick: u64,
    #[serde(rename = "cue")]
    event: LogEvent,
}

/// A log that has been read and checked.
#[derive(Clone, Debug)]
pub struct RecordedLog {
    pub header: Header,
    lines: VecDeque<Line>,
}

impl RecordedLog {
    pub fn read(path: &Path) -> Result<Self, LogError> {
        let file = encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(File::open(path)?);
        let mut texts = BufReader::new(file).lines().zip(1..).peekable();
        let header = texts.next().and_then(|(text, _)| serde_json::from_str(&text.ok()?).ok());
        let header: Header = header.ok_or(LogError::NotALog)?;
        if !(1..=VERSION).contains(&header.version) {
            return Err(LogError::Version(header.version));
        } else if !(1..=10_000).contains(&header.update_hz) {
            return Err(LogError::UpdateRate);
        } else if !header.window.to_array().iter().all(|side| (1.0..=16_384.0).contains(side)) {
            return Err(LogError::WindowSize);
        }
        let mut lines = VecDeque::<Line>::new();
        while let Some((text, number)) = texts.next() {
            let text = text?;
            match parse_line(&text, lines.back(), &header) {
                Ok(line) => lines.push_back(line),
                Err(_) if text.trim().is_empty() => {}
                // A recording that was killed stops in the middle of a line.
                Err(LineError::Json(error)) if error.is_eof() && texts.peek().is_none() => {}
                Err(error) => return Err(LogError::Line(number, error)),
            }
        }
        Ok(Self { header, lines })
    }
}

/// One board's log, which may be being recorded, played, both or neither.
#[derive(Default)]
pub struct InputLog {
    writer: Option<BufWriter<File>>,
    /// Why recording stopped, until the user has been told.
    error: Option<io::Error>,
    /// The lines that are still to be played.
    pending: VecDeque<Line>,
    /// How many times the editor has ticked, by which a log keeps its order.
    pub ticks: u64,
}

impl InputLog {
    pub fn play(&mut self, log: RecordedLog) {
        self.pending = log.lines;
    }

    pub fn start_recording(&mut self, path: &Path, header: &Header) -> Result<(), LogError> {
        const START: &[u8] = b"{\"inkfield_log\"";
        // A slip on the command line must not turn a board into a log.
        let mut start = Vec::new();
        if path.is_file() {
            File::open(path)?.take(START.len() as u64).read_to_end(&mut start)?;
        }
        if !start.is_empty() && start != START {
            return Err(LogError::WouldOverwrite);
        }
        let mut writer = BufWriter::new(File::create(path)?);
        write_line(&mut writer, &Header { version: VERSION, ..header.clone() })?;
        writer.flush()?;
        self.writer = Some(writer);
        Ok(())
    }

    pub fn is_recording(&self) -> bool {
        self.writer.is_some()
    }

    pub fn record(&mut self, at: Duration, event: &LogEvent) {
        let tick = self.ticks;
        self.write(|writer| {
            write_line(writer, &Line { microseconds: at.as_micros() as u64, tick, event: event.clone() })
        });
    }

    /// Writes out what has been recorded, and returns the error that stopped the recording, if any.
    pub fn flush(&mut self) -> Option<io::Error> {
        self.write(BufWriter::flush);
        self.error.take()
    }

    pub fn is_playing(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Returns the time stamp and the tick of the next event to be played.
    pub fn peek(&self) -> Option<(Duration, u64)> {
        self.pending.front().map(|line| (Duration::from_micros(line.microseconds), line.tick))
    }

    /// Takes the next event to be played, and moves on to its tick.
    pub fn pop(&mut self) -> Option<LogEvent> {
        let line = self.pending.pop_front()?;
        self.ticks = line.tick;
        Some(line.event)
    }

    fn write(&mut self, write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) {
        if let Some(Err(error)) = self.writer.as_mut().map(write) {
            self.writer = None;
            self.error = Some(error);
        }
    }
}

fn write_line(writer: &mut impl Write, line: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *writer, line)?;
    writeln!(writer)
}

fn parse_line(text: &str, previous: Option<&Line>, header: &Header) -> Result<Line, LineError> {
    let value = serde_json::from_str(text)?;
    if has_large_number(&value) {
        return Err(LineError::LargeNumber);
    }
    let line: Line = serde_json::from_value(value)?;
    let max_tick = (line.microseconds as f64 / 1e6 + 1.0) * f64::from(header.update_hz) * MAX_SPEED;
    if line.tick < previous.map_or(0, |previous| previous.tick) || line.tick as f64 > max_tick {
        return Err(LineError::Tick);
    }
    Ok(line)
}

fn has_large_number(value: &Value) -> bool {
    match value {
        Value::Number(number) => number.as_f64().is_none_or(|number| number.abs() > MAX_NUMBER),
        Value::Array(list) => list.iter().any(has_large_number),
        Value::Object(fields) => fields.values().any(has_large_number),
        _ => false,
    }
}
