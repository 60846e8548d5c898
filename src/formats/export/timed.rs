//! What the formats that play in time are made from: a recording, or else a silent replay of the board.

use std::ops::RangeInclusive;

use glam::{DVec2, dvec2};

use super::framing::PictureSource;
use super::{ExportError, Options, Output};
use crate::geometry::Rect;
use crate::lesson::Lesson;
use crate::model::Scene;
use crate::playback::Script;
use crate::recording::Recording;
use crate::render::Appearance;

pub const FRAME_RATES: RangeInclusive<u32> = 1..=60;
const MAX_SIDE: f64 = 4096.0;
/// With no width asked for, a replay fits in a square of this side.
const REPLAY_SIDE: f64 = 1280.0;
const RECORDING_SIZE: DVec2 = dvec2(1920.0, 1080.0);
const MAX_REPLAY_HOURS: f64 = 4.0;

pub struct TimedSource {
    pub lesson: Lesson,
    /// The recording's name. A replay has none.
    pub title: Option<String>,
    /// The size of a frame in whole pixels.
    pub size: DVec2,
    pub appearance: Appearance,
    pub options: Options,
}

impl TimedSource {
    pub fn new(
        source: PictureSource,
        recording: Option<&Recording>,
        output: Output,
        notes: &mut Vec<String>,
    ) -> Result<Self, ExportError> {
        let mut timed = match recording {
            Some(recording) => Self::of_recording(source, recording, notes),
            None => Self::of_replay(source, output, notes),
        }?;
        if output != Output::Gif {
            // Both sides must be even, because a video stores colour for pairs of pixels.
            timed.size = (timed.size / 2.0).ceil() * 2.0;
        }
        Ok(timed)
    }

    /// Returns the fraction of a frame's time at which it is drawn. A recording's picture is then neither early nor
    /// late, on average, for its sound.
    pub fn frame_offset(&self) -> f64 {
        if self.title.is_some() { 0.5 } else { 0.0 }
    }

    fn of_recording(
        source: PictureSource,
        recording: &Recording,
        notes: &mut Vec<String>,
    ) -> Result<Self, ExportError> {
        let board = source.board.ok_or(ExportError::NoRecording)?;
        let lesson = Lesson::of(recording, board).map_err(ExportError::Lesson)?;
        let width = source.options.width.map_or(RECORDING_SIZE.x, f64::from);
        if width > MAX_SIDE {
            notes.push(format!("a video is at most {MAX_SIDE} pixels wide"));
        }
        let size = (RECORDING_SIZE * width.min(MAX_SIDE) / RECORDING_SIZE.x).round();
        let layers = lesson.script.versions.scene_after(0).layers().clone();
        let appearance = Appearance {
            dark: source.options.dark,
            paper: layers.pattern().or(Appearance::PRINT.paper),
            background: layers.paper(),
            scale: (size.y / 720.0).max(1.0),
            ..Appearance::PRINT
        };
        Ok(Self {
            lesson,
            title: Some(recording.details.name.clone()),
            size,
            appearance,
            options: source.options,
        })
    }

    fn of_replay(
        mut source: PictureSource,
        output: Output,
        notes: &mut Vec<String>,
    ) -> Result<Self, ExportError> {
        let options = source.options;
        let entries = source.board.map(|board| board.entries_from(0)).transpose()?.unwrap_or_default();
        if source.crop.is_none() && source.scene.is_empty() {
            // A board that has been wiped is framed by all that was ever on it.
            let area: Rect =
                entries.iter().flat_map(|entry| &entry.change.removed).map(|item| item.bounds).collect();
            source.crop = (!area.is_empty()).then_some(area);
        }
        let scale = (REPLAY_SIDE / source.area()?.size().max_element()).min(2.0 * options.scale);
        let framing =
            PictureSource { options: Options { scale, ..options }, ..source }.framing(MAX_SIDE, notes)?;
        let area = framing.view.visible(framing.size);
        let part = Scene::new(source.items_in(framing).into_iter().cloned(), source.scene.layers().clone());
        let script = Script::replay(&part, area, &entries);
        let hours = script.length / options.speed / 3600.0;
        if hours > MAX_REPLAY_HOURS && output.is_video() {
            return Err(ExportError::ReplayTooLong { hours, max_hours: MAX_REPLAY_HOURS });
        }
        let appearance =
            Appearance { dark: options.dark, ..Appearance::PRINT }.on(source.scene.layers().paper());
        Ok(Self {
            lesson: Lesson::silent(script, area),
            title: None,
            size: framing.size,
            appearance,
            options,
        })
    }
}
