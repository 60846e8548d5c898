//! Runs ffmpeg, which encodes a video from frames that are piped to it, a sound and captions.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use super::ExportError;
use super::captions::write_vtt;
use super::timed::TimedSource;
use crate::audio::write_ogg;
use crate::render::Raster;

/// Each encoder with its options, from the best down. These options trade some size for speed, which costs little
/// for a picture that is mostly still.
const H264_ENCODERS: [&str; 4] =
    ["libx264 -preset veryfast -tune animation -crf 19", "libopenh264", "h264_videotoolbox", "h264_mf"];
const WEBM_ENCODERS: [&str; 2] = [
    "libvpx-vp9 -deadline realtime -cpu-used 8 -row-mt 1 -tune-content screen -static-thresh 100 -crf 32 -b:v 0",
    "libvpx -deadline realtime -cpu-used 8 -b:v 2M",
];
/// ffmpeg would convert to BT.601 and not say so, and players take untagged video of this size for BT.709.
const COLOR_OPTIONS: &str = "-vf scale=out_color_matrix=bt709:flags=fast_bilinear -pix_fmt yuv420p \
    -colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv";
const LOG_NAME: &str = "log";

#[derive(Clone, Copy, PartialEq)]
pub enum Container {
    Mp4,
    Webm,
}

/// Dropping it ends the process.
pub struct Ffmpeg {
    process: Child,
    /// This holds the sound, the captions and what ffmpeg prints.
    folder: TempDir,
}

impl Ffmpeg {
    pub fn start(
        path: &Path,
        container: Container,
        source: &TimedSource,
        notes: &mut Vec<String>,
    ) -> Result<Self, ExportError> {
        let TimedSource { lesson, size, options, .. } = source;
        let folder = tempfile::tempdir()?;
        let mut command = Command::new("ffmpeg");
        let frames = format!("-f rawvideo -pix_fmt bgra -s {}x{} -r {} -i -", size.x, size.y, options.fps);
        command.args(["-loglevel", "error", "-y"]).args(frames.split(' '));
        let mut outputs = vec![video_encoder(container, notes)?, COLOR_OPTIONS.into()];
        if lesson.sound.packet_count() > 0 {
            let path = folder.path().join("sound.opus");
            let mut out = BufWriter::new(File::create(&path)?);
            write_ogg(&mut out, &lesson.sound)?;
            out.flush()?;
            command.arg("-i").arg(file_url(&path));
            outputs.push(sound_options(container, options.speed));
        }
        if !lesson.captions.is_empty() {
            let path = folder.path().join("captions.vtt");
            write_vtt(&mut File::create(&path)?, &lesson.captions, options.speed)?;
            command.arg("-i").arg(file_url(&path));
            outputs.push(if container == Container::Mp4 { "-c:s mov_text" } else { "-c:s webvtt" }.into());
        }
        outputs
            .push(if container == Container::Mp4 { "-movflags +faststart -f mp4" } else { "-f webm" }.into());
        command.args(outputs.join(" ").split_whitespace()).arg(file_url(path));
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(File::create(folder.path().join(LOG_NAME))?);
        Ok(Self { process: command.spawn().map_err(not_started)?, folder })
    }

    pub fn send(&mut self, frame: &Raster) -> io::Result<()> {
        self.process.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(&frame.bytes)
    }

    /// Waits until the file is complete.
    pub fn finish(mut self) -> Result<(), ExportError> {
        let status = self.process.wait()?;
        if status.success() {
            return Ok(());
        }
        let log = fs::read(self.folder.path().join(LOG_NAME))?;
        let cause =
            String::from_utf8_lossy(&log).lines().next().map_or_else(|| status.to_string(), String::from);
        Err(ExportError::FfmpegFailed(cause))
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Returns the options for the best encoder that this ffmpeg has.
fn video_encoder(container: Container, notes: &mut Vec<String>) -> Result<String, ExportError> {
    let listing = Command::new("ffmpeg")
        .args(["-hide_banner", "-encoders"])
        .stdin(Stdio::null())
        .output()
        .map_err(not_started)?;
    let listing = String::from_utf8_lossy(&listing.stdout);
    let is_listed =
        |options: &&&str| listing.split_whitespace().any(|word| options.split(' ').next() == Some(word));
    let encoders: &[&str] = if container == Container::Mp4 { &H264_ENCODERS } else { &WEBM_ENCODERS };
    match encoders.iter().find(is_listed) {
        Some(options) => Ok(format!("-c:v {options}")),
        None if container == Container::Webm => Err(ExportError::NoWebmEncoder),
        None => {
            // It then writes MPEG-4 Part 2.
            notes.push(
                "this ffmpeg has no H.264 encoder, so browsers and phones may not play the video".into(),
            );
            Ok(String::new())
        }
    }
}

fn sound_options(container: Container, speed: f64) -> String {
    let codec = match container {
        Container::Mp4 => "aac -b:a 80k",
        Container::Webm if speed == 1.0 => "copy",
        Container::Webm => "libopus -b:a 32k",
    };
    // One filter takes a factor from 0.5 to 100, so two share the speed.
    let tempo = if speed == 1.0 { String::new() } else { format!("-af atempo={0},atempo={0}", speed.sqrt()) };
    format!("-c:a {codec} {tempo}")
}

/// With this prefix, no name is taken for an option or a protocol.
fn file_url(path: &Path) -> OsString {
    OsString::from_iter(["file:".as_ref(), path.as_os_str()])
}

fn not_started(error: io::Error) -> ExportError {
    match error.kind() {
        io::ErrorKind::NotFound => ExportError::FfmpegMissing,
        _ => ExportError::FfmpegNotStarted(error),
    }
}
