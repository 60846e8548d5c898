//! Exports a replay as a GIF or an MP4. Frames come from simulated time, and only the last is kept in
//! memory.

use std::io::{self, Read, Seek, Write};
use std::ops::RangeInclusive;
use std::path::Path;
use std::process::{Command, Stdio};

use glam::UVec2;

use super::framing::{Framing, PictureSource};
use super::{ExportError, Options};
use crate::geometry::Rect;
use crate::history::Entry;
use crate::jobs::Progress;
use crate::model::Scene;
use crate::playback::{Script, VideoFrames};
use crate::render::Raster;

pub const FRAME_RATES: RangeInclusive<u32> = 1..=60;
/// Browsers slow down a GIF that has more frames a second than this.
const MAX_GIF_FPS: u32 = 50;
const MAX_SIDE: f64 = 4096.0;
/// With no width asked for, a video fits in a square of this side.
const DEFAULT_SIDE: f64 = 1280.0;
const MAX_HOURS: f64 = 4.0;
/// The quantiser looks at one pixel in this many.
const SAMPLE_INTERVAL: i32 = 10;
const H264_ENCODERS: [&str; 4] = ["libx264", "libopenh264", "h264_videotoolbox", "h264_mf"];
/// ffmpeg would convert to BT.601 and not say so, and players take untagged video of this size for BT.709.
const COLOR_OPTIONS: &str =
    "-vf scale=out_color_matrix=bt709 -colorspace bt709 -color_primaries bt709 -color_trc bt709";

pub fn write_gif(
    out: &mut impl Write,
    source: PictureSource,
    notes: &mut Vec<String>,
    progress: &Progress,
) -> Result<(), ExportError> {
    let framing = video_framing(source, notes)?;
    let fps = source.options.fps.min(MAX_GIF_FPS);
    if fps < source.options.fps {
        notes.push(format!("a GIF has at most {fps} frames a second"));
    }
    let size = framing.size.as_uvec2();
    let mut encoder = gif::Encoder::new(out, size.x as u16, size.y as u16, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let mut previous = Vec::new();
    let hundredths = |frames: usize| (frames * 100 + fps as usize / 2) / fps as usize;
    for_each_frame(source, framing, fps, progress, |number, picture| {
        let pixels = picture.into_rgba();
        let mut frame = difference(&std::mem::replace(&mut previous, pixels), &previous, size);
        frame.delay = (hundredths(number + 1) - hundredths(number)) as u16;
        Ok(encoder.write_frame(&frame)?)
    })?;
    Ok(encoder.into_inner().map(drop)?)
}

pub fn write_mp4(
    path: &Path,
    source: PictureSource,
    notes: &mut Vec<String>,
    progress: &Progress,
) -> Result<(), ExportError> {
    let mut framing = video_framing(source, notes)?;
    // Both sides must be even, because the video stores colour for pairs of pixels.
    framing.size = (framing.size / 2.0).ceil() * 2.0;
    let mut log_file = tempfile::tempfile()?;
    let mut target = std::ffi::OsString::from("file:");
    target.push(path);
    let input = format!(
        "-loglevel error -y -f rawvideo -pix_fmt bgra -s {}x{} -r {} -i -",
        framing.size.x, framing.size.y, source.options.fps
    );
    let mut command = Command::new("ffmpeg");
    command
        .args(input.split(' '))
        .args(h264_encoder(notes)?.into_iter().flat_map(|encoder| ["-c:v", encoder]))
        .args(COLOR_OPTIONS.split(' '))
        .args("-pix_fmt yuv420p -movflags +faststart -f mp4".split(' '))
        .arg(target);
    let mut ffmpeg = command
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(log_file.try_clone()?)
        .spawn()
        .map_err(not_started)?;
    let mut pipe = ffmpeg.stdin.take().expect("the input was set up as a pipe");
    let piped = for_each_frame(source, framing, source.options.fps, progress, |_, picture| {
        Ok(pipe.write_all(&picture.bytes)?)
    });
    drop(pipe);
    let status = ffmpeg.wait()?;
    let mut log = String::new();
    progress.checkpoint(1, 1)?;
    log_file.rewind().and_then(|()| log_file.read_to_string(&mut log))?;
    if !status.success() {
        let cause = log.lines().next().map_or_else(|| status.to_string(), String::from);
        return Err(ExportError::FfmpegFailed(cause));
    }
    piped
}

/// Returns the first H.264 encoder that this ffmpeg has. Without one it writes MPEG-4 Part 2, which browsers do not play.
fn h264_encoder(notes: &mut Vec<String>) -> Result<Option<&'static str>, ExportError> {
    let listing = Command::new("ffmpeg")
        .args(["-hide_banner", "-encoders"])
        .stdin(Stdio::null())
        .output()
        .map_err(not_started)?;
    let listing = String::from_utf8_lossy(&listing.stdout);
    let encoder = H264_ENCODERS.into_iter().find(|&name| listing.split_whitespace().any(|word| word == name));
    if encoder.is_none() {
        notes.push("this ffmpeg has no H.264 encoder, so browsers and phones may not play the video".into());
    }
    Ok(encoder)
}

fn not_started(error: io::Error) -> ExportError {
    match error.kind() {
        io::ErrorKind::NotFound => ExportError::FfmpegMissing,
        _ => ExportError::FfmpegNotStarted(error),
    }
}

fn video_framing(mut source: PictureSource, notes: &mut Vec<String>) -> Result<Framing, ExportError> {
    if source.crop.is_none() && source.scene.is_empty() {
        // A board that has been wiped is framed by all that was ever on it.
        let entries = entries_of(source)?;
        let area: Rect =
            entries.iter().flat_map(|entry| &entry.change.removed).map(|item| item.bounds).collect();
        source.crop = (!area.is_empty()).then_some(area);
    }
    let scale = (DEFAULT_SIDE / source.area()?.size().max_element()).min(2.0 * source.options.scale);
    PictureSource { options: Options { scale, ..source.options }, ..source }.framing(MAX_SIDE, notes)
}

fn entries_of(source: PictureSource) -> Result<Vec<Entry>, ExportError> {
    Ok(source.board.map(|board| board.entries_from(0)).transpose()?.unwrap_or_default())
}

/// Draws each frame of the replay in turn, and passes it to `on_frame` with its number.
fn for_each_frame(
    source: PictureSource,
    framing: Framing,
    fps: u32,
    progress: &Progress,
    mut on_frame: impl FnMut(usize, Raster) -> Result<(), ExportError>,
) -> Result<(), ExportError> {
    let part = Scene::new(source.items_in(framing).into_iter().cloned(), source.scene.layers().clone());
    let entries = entries_of(source)?;
    let script = Script::replay(&part, framing.view.visible(framing.size), &entries);
    let seconds = script.length / source.options.speed;
    if seconds > MAX_HOURS * 3600.0 {
        return Err(ExportError::ReplayTooLong { hours: seconds / 3600.0, max_hours: MAX_HOURS });
    }
    let count = ((seconds * f64::from(fps)).round() as usize).max(1);
    let mut video = VideoFrames::new(&script, framing.view, framing.raster());
    for number in 0..count {
        progress.checkpoint(number, count)?;
        let time = if number + 1 == count {
            script.length
        } else {
            number as f64 / f64::from(fps) * source.options.speed
        };
        on_frame(number, video.frame_at(time))?;
    }
    Ok(())
}

/// Returns a frame with just the rectangle of `new` that differs from `old`, or one pixel if nothing does.
fn difference(old: &[u8], new: &[u8], size: UVec2) -> gif::Frame<'static> {
    let old = old.as_chunks::<4>().0;
    let new = new.as_chunks::<4>().0;
    let width = size.x as usize;
    let rows =
        new.chunks(width).enumerate().filter(|(y, row)| old.get(y * width..(y + 1) * width) != Some(row));
    let changed = rows.flat_map(|(y, _)| {
        (0..width)
            .filter(move |x| old.get(y * width + x) != Some(&new[y * width + x]))
            .map(move |x| UVec2::new(x as u32, y as u32))
    });
    let (min, max) =
        changed.map(|pixel| (pixel, pixel)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
    let row = |y: u32| new[y as usize * width..][min.x as usize..=max.x as usize].as_flattened();
    let mut pixels = (min.y..=max.y).flat_map(row).copied().collect::<Vec<u8>>();
    let [frame_width, frame_height] = (max - min + 1).as_u16vec2().into();
    gif::Frame {
        left: min.x as u16,
        top: min.y as u16,
        dispose: gif::DisposalMethod::Keep,
        ..gif::Frame::from_rgba_speed(frame_width, frame_height, &mut pixels, SAMPLE_INTERVAL)
    }
}
