//! Exports a recording or a replay as a GIF, an MP4 or a WebM. Frames come from simulated time, and only the last is
//! kept in memory.

use std::io::Write;
use std::path::Path;

use glam::UVec2;

use super::ffmpeg::{Container, Ffmpeg};
use super::timed::TimedSource;
use super::{ExportError, Options};
use crate::jobs::Progress;
use crate::lesson::LessonFrames;
use crate::render::Raster;

/// Browsers slow down a GIF that has more frames a second than this.
const MAX_GIF_FPS: u32 = 50;
/// The quantiser looks at one pixel in this many.
const SAMPLE_INTERVAL: i32 = 10;

pub fn write_gif(
    out: &mut impl Write,
    source: &TimedSource,
    notes: &mut Vec<String>,
    progress: &Progress,
) -> Result<(), ExportError> {
    let fps = source.options.fps.min(MAX_GIF_FPS);
    if fps < source.options.fps {
        notes.push(format!("a GIF has at most {fps} frames a second"));
    }
    let size = source.size.as_uvec2();
    let mut encoder = gif::Encoder::new(out, size.x as u16, size.y as u16, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let mut previous = Vec::new();
    let hundredths = |frames: usize| (frames * 100 + fps as usize / 2) / fps as usize;
    for_each_frame(source, fps, progress, |number, picture| {
        let pixels = picture.into_rgba();
        let mut frame = difference(&std::mem::replace(&mut previous, pixels), &previous, size);
        frame.delay = (hundredths(number + 1) - hundredths(number)) as u16;
        Ok(encoder.write_frame(&frame)?)
    })?;
    Ok(encoder.into_inner().map(drop)?)
}

pub fn write_video(
    path: &Path,
    container: Container,
    source: &TimedSource,
    notes: &mut Vec<String>,
    progress: &Progress,
) -> Result<(), ExportError> {
    let mut ffmpeg = Ffmpeg::start(path, container, source, notes)?;
    let piped = for_each_frame(source, source.options.fps, progress, |_, picture| Ok(ffmpeg.send(&picture)?));
    if progress.is_cancelled() {
        return Err(ExportError::Cancelled);
    }
    ffmpeg.finish().and(piped)
}

/// Draws each frame in turn, and passes it to `on_frame` with its number.
fn for_each_frame(
    source: &TimedSource,
    fps: u32,
    progress: &Progress,
    mut on_frame: impl FnMut(usize, Raster) -> Result<(), ExportError>,
) -> Result<(), ExportError> {
    let Options { speed, .. } = source.options;
    let length = source.lesson.seconds();
    let count = ((length / speed * f64::from(fps)).round() as usize).max(1);
    let mut frames = LessonFrames::new(&source.lesson, source.appearance, source.size);
    for number in 0..count {
        progress.checkpoint(number, count)?;
        let time = if number + 1 == count {
            length
        } else {
            (number as f64 + source.frame_offset()) / f64::from(fps) * speed
        };
        on_frame(number, frames.frame_at(time))?;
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
