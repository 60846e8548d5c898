//! Goes through a sound one window at a time.

use std::thread;

use rten::{BufferPool, ThreadPool};

use super::decoding::Decoding;
use super::network::Network;
use super::spectrogram::{SAMPLE_RATE, Spectrogram, WINDOW_SECONDS};
use crate::audio::PACKET_SECONDS;
use crate::ink::rounded;
use crate::jobs::Progress;
use crate::lesson::Track;
use crate::recognition::{Model, ModelFolder, RecognitionError};
use crate::recording::{Caption, Recording};

/// Whisper invents words for silence, so sound whose samples all stay below this is not given to it.
const SILENCE: f32 = 0.004;
/// A window starts this many seconds before the first sound in it.
const LEAD_SECONDS: f64 = 0.2;
/// Every window moves on by at least this much, whatever the model says.
const MIN_STEP_SECONDS: f64 = 1.0;
/// A caption has at most two lines of 42 characters, as subtitles usually do.
const MAX_CAPTION_CHARACTERS: usize = 84;

/// Gives captions to those of `recordings` that have none.
pub fn add_captions(
    recordings: &mut [Recording],
    models: &ModelFolder,
    progress: &Progress,
) -> Result<(), RecognitionError> {
    for recording in recordings.iter_mut().filter(|recording| recording.details.captions.is_none()) {
        recording.details.captions = Some(transcribe(recording, models, progress)?);
    }
    Ok(())
}

/// Returns what is said in a recording, cut or not. The model is loaded for this call alone.
pub fn transcribe(
    recording: &Recording,
    models: &ModelFolder,
    progress: &Progress,
) -> Result<Vec<Caption>, RecognitionError> {
    let folder = models.find(Model::SPEECH)?;
    let sound = Track::read(recording).map_err(RecognitionError::Recording)?.sound;
    // These threads have the caller's priority, and end with the call.
    ThreadPool::with_num_threads(thread::available_parallelism().map_or(1, usize::from)).run(|| {
        let network = Network::load(&folder)?;
        let spectrogram = Spectrogram::load(&folder)?;
        let mut decoding = Decoding::load(&folder, &network)?;
        let mut captions = Vec::new();
        let mut start = 0.0;
        while start < sound.seconds() {
            progress.set(start as u64, sound.seconds() as u64);
            let packets =
                [start, start + WINDOW_SECONDS].map(|time| (time / PACKET_SECONDS).round() as usize);
            let samples = sound.decode(packets[0]..packets[1], SAMPLE_RATE)?;
            let seconds_at = |index: usize| index as f64 / f64::from(SAMPLE_RATE);
            let is_loud = |sample: &f32| sample.abs() > SILENCE;
            let silence = samples.iter().position(is_loud).map_or(f64::INFINITY, seconds_at);
            if silence > 2.0 * LEAD_SECONDS {
                start += (silence - LEAD_SECONDS).min(WINDOW_SECONDS);
                continue;
            }
            let pool = &BufferPool::new();
            let state = network.encode(spectrogram.of(&samples, pool)?, pool, progress)?;
            let decoded = decoding.decode(&network, state, pool, progress)?;
            let last_sound = samples.iter().rposition(is_loud).map_or(0.0, seconds_at);
            for caption in decoded.captions.into_iter().filter(|caption| caption.start < last_sound) {
                let end = caption.end.min(last_sound + LEAD_SECONDS);
                captions.extend(split(Caption { start: start + caption.start, end: start + end, ..caption }));
            }
            start += decoded.seconds.max(MIN_STEP_SECONDS);
        }
        Ok(captions)
    })
}

/// Splits a long caption into several of about equal length, which share its time by their lengths.
fn split(Caption { start, end, text }: Caption) -> Vec<Caption> {
    let total = text.chars().count();
    let target = total.div_ceil(total.div_ceil(MAX_CAPTION_CHARACTERS).max(1));
    let time_at = |characters: usize| rounded(start + (end - start) * characters as f64 / total as f64, 2);
    let mut captions = Vec::new();
    let mut words = text.split_inclusive([' ', '。', '、', '，']).peekable();
    let mut before = 0;
    while words.peek().is_some() {
        let mut line = String::new();
        while let Some(word) = words.next_if(|_| line.chars().count() < target) {
            line.push_str(word);
        }
        let after = before + line.chars().count();
        captions.push(Caption { start: time_at(before), end: time_at(after), text: line.trim().into() });
        before = after;
    }
    captions
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_caption_is_split_between_words() {
        let text = ["word"; 30].join(" ");
        let captions = split(Caption { start: 1.0, end: 11.0, text: text.clone() });
        assert_eq!(Vec::from_iter(captions.iter().map(|caption| caption.text.as_str())).join(" "), text);
        assert_eq!(
            captions.iter().map(|caption| [caption.start, caption.end]).collect::<Vec<_>>(),
            [[1.0, 6.03], [6.03, 11.0]]
        );
        assert_eq!(split(Caption { start: 0.0, end: 1.0, text: String::new() }), []);
    }
}
