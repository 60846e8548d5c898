//! A replay as a GIF or an MP4. Frames come from simulated time, and only the last is kept in memory.

use std::io::{self, Read, Seek, Write};
use std::ops::RangeInclusive;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow, ensure};
use glam::UVec2;

use super::framing::Framing;
use super::{Export, Options};
use crate::jobs::Progress;
use crate::model::Scene;
use crate::playback::{Script, VideoFrames};
use crate::render::Raster;

pub const FRAME_RATES: RangeInclusive<u32> = 1..=60;
/// Browsers slow down a GIF that asks for more.
const MAX_GIF_FPS: u32 = 50;
const LONGEST_SIDE: f64 = 4096.0;
/// With no width asked for, a video fits in a square of this side.
const USUAL_SIDE: f64 = 1280.0;
const MAX_HOURS: f64 = 4.0;
/// The quantiser looks at one pixel in this many.
const SAMPLING: i32 = 10;

impl Export {
    pub(super) fn write_gif(
        &self,
        out: &mut impl Write,
        notes: &mut Vec<String>,
        progress: &Progress,
    ) -> Result<()> {
        let (framing, fps) = (self.video_framing(notes)?, self.options.fps.min(MAX_GIF_FPS));
        notes.extend((fps < self.options.fps).then(|| format!("a GIF has at most {fps} frames a second")));
        let size = framing.size.as_uvec2();
        let mut encoder = gif::Encoder::new(out, size.x as u16, size.y as u16, &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        let (mut shown, hundredths) =
            (Vec::new(), |frames: usize| (frames * 100 + fps as usize / 2) / fps as usize);
        self.each_frame(framing, fps, progress, |number, picture| {
            let pixels = picture.into_rgba();
            let mut frame = difference(&std::mem::replace(&mut shown, pixels), &shown, size);
            frame.delay = (hundredths(number + 1) - hundredths(number)) as u16;
            Ok(encoder.write_frame(&frame)?)
        })?;
        Ok(encoder.into_inner().map(drop)?)
    }

    pub(super) fn write_mp4(&self, path: &Path, notes: &mut Vec<String>, progress: &Progress) -> Result<()> {
        let mut framing = self.video_framing(notes)?;
        // Colour is stored for pairs of pixels.
        framing.size = (framing.size / 2.0).ceil() * 2.0;
        let (mut complaints, mut target) = (tempfile::tempfile()?, std::ffi::OsString::from("file:"));
        target.push(path);
        let input = format!(
            "-loglevel error -y -f rawvideo -pix_fmt bgra -s {}x{} -r {} -i -",
            framing.size.x, framing.size.y, self.options.fps
        );
        let mut command = Command::new("ffmpeg");
        command
            .args(input.split(' '))
            .args("-pix_fmt yuv420p -movflags +faststart -f mp4".split(' '))
            .arg(target);
        let mut ffmpeg = command
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(complaints.try_clone()?)
            .spawn()
            .map_err(|error| match error.kind() {
                io::ErrorKind::NotFound => {
                    anyhow!("an MP4 needs ffmpeg, which is not installed; a GIF needs nothing")
                }
                _ => anyhow!("ffmpeg cannot be started: {error}"),
            })?;
        let mut pipe = ffmpeg.stdin.take().context("ffmpeg takes no input")?;
        let fed = self.each_frame(framing, self.options.fps, progress, |_, picture| {
            Ok(pipe.write_all(&picture.bytes)?)
        });
        drop(pipe);
        let (status, mut complaint) = (ffmpeg.wait()?, String::new());
        progress.checkpoint(1, 1)?;
        complaints.rewind().and_then(|()| complaints.read_to_string(&mut complaint))?;
        ensure!(
            status.success(),
            "ffmpeg failed: {}",
            complaint.lines().next().unwrap_or(&status.to_string())
        );
        fed
    }

    fn video_framing(&self, notes: &mut Vec<String>) -> Result<Framing> {
        let scale = (USUAL_SIDE / self.area()?.size().max_element()).min(2.0 * self.options.scale);
        Self { options: Options { scale, ..self.options }, ..self.clone() }.framing(LONGEST_SIDE, notes)
    }

    fn each_frame(
        &self,
        framing: Framing,
        fps: u32,
        progress: &Progress,
        mut show: impl FnMut(usize, Raster) -> Result<()>,
    ) -> Result<()> {
        let script =
            Script::of(&Scene::new(self.items_in(framing).into_iter().cloned(), self.scene.layers().clone()));
        let seconds = script.length() / self.options.speed;
        ensure!(
            seconds <= MAX_HOURS * 3600.0,
            "the replay would last {:.1} hours, and the limit is {MAX_HOURS}; raise its speed",
            seconds / 3600.0
        );
        let (count, mut film) = (
            ((seconds * f64::from(fps)).round() as usize).max(1),
            VideoFrames::new(&script, framing.view, framing.raster()),
        );
        (0..count).try_for_each(|number| {
            progress.checkpoint(number, count)?;
            let time = if number + 1 == count {
                script.length()
            } else {
                number as f64 / f64::from(fps) * self.options.speed
            };
            show(number, film.frame_at(time))
        })
    }
}

/// A frame that holds just the rectangle of `new` that differs from `old`, or one pixel if none does.
fn difference(old: &[u8], new: &[u8], size: UVec2) -> gif::Frame<'static> {
    let (old, new, width) = (old.as_chunks::<4>().0, new.as_chunks::<4>().0, size.x as usize);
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
    let (mut pixels, [across, down]) =
        ((min.y..=max.y).flat_map(row).copied().collect::<Vec<u8>>(), (max - min + 1).as_u16vec2().into());
    gif::Frame {
        left: min.x as u16,
        top: min.y as u16,
        dispose: gif::DisposalMethod::Keep,
        ..gif::Frame::from_rgba_speed(across, down, &mut pixels, SAMPLING)
    }
}
