//! A microphone for SDL's disk audio driver, which reads its samples from a named pipe.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::Home;

const RATE: f64 = 48_000.0;
const BUFFER_SAMPLES: usize = 480;

#[derive(Default)]
struct State {
    opened: Option<Instant>,
    /// Each sound, by the index of its first sample.
    sounds: BTreeMap<usize, Vec<i16>>,
    written: usize,
}

/// It sends silence at a real microphone's pace, apart from the sounds that it is given.
pub struct Microphone(Arc<Mutex<State>>);

impl Microphone {
    /// Makes the pipe, and has `inkfield` listen to it.
    pub fn attach(home: &Home, inkfield: &mut Command) -> Self {
        let path = home.path("microphone");
        assert!(home.command("/usr/bin/mkfifo").arg(&path).status().unwrap().success());
        inkfield
            .env("SDL_AUDIODRIVER", "disk")
            .env("SDL_DISKAUDIOFILEIN", &path)
            .env("SDL_DISKAUDIODELAY", "0");
        let state = Arc::new(Mutex::new(State::default()));
        let shared = state.clone();
        thread::spawn(move || {
            let mut pipe = File::options().write(true).open(path).unwrap();
            let opened = *shared.lock().unwrap().opened.insert(Instant::now());
            for start in (0..).step_by(BUFFER_SAMPLES) {
                let end = start + BUFFER_SAMPLES;
                thread::sleep(Duration::from_secs_f64(end as f64 / RATE).saturating_sub(opened.elapsed()));
                let mut state = shared.lock().unwrap();
                let sample = |index| {
                    state
                        .sounds
                        .range(..=index)
                        .next_back()
                        .and_then(|(first, sound)| sound.get(index - first))
                };
                let bytes =
                    Vec::from_iter((start..end).flat_map(|index| sample(index).unwrap_or(&0).to_le_bytes()));
                state.written = end;
                drop(state);
                if pipe.write_all(&bytes).is_err() {
                    break;
                }
            }
        });
        Self(state)
    }

    /// Returns how many seconds of sound it has sent.
    pub fn seconds(&self) -> f64 {
        self.0.lock().unwrap().written as f64 / RATE
    }

    /// Makes a sound that starts now, and returns the value of `seconds` at which it will have ended.
    pub fn play(&self, sound: Vec<i16>) -> f64 {
        let mut state = self.0.lock().unwrap();
        let first = (state.opened.unwrap().elapsed().as_secs_f64() * RATE) as usize;
        let end = first + sound.len();
        state.sounds.insert(first, sound);
        end as f64 / RATE
    }

    /// Returns `words` as a speech synthesiser says them.
    pub fn speech(home: &Home, words: &str) -> Vec<i16> {
        let said = home
            .command("/usr/bin/espeak-ng")
            .args(["-v", "en-us", "-s", "140", "-w", "speech.wav", words])
            .status();
        assert!(said.unwrap().success());
        let raw = home
            .command("/usr/bin/ffmpeg")
            .args("-i speech.wav -ar 48000 -f s16le -".split(' '))
            .output()
            .unwrap();
        raw.stdout.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect()
    }
}
