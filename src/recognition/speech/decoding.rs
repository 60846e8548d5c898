//! Chooses the tokens for one window of sound, and reads them as timed text.

use std::collections::BTreeMap;
use std::path::Path;

use rten::BufferPool;
use serde::Deserialize;

use super::network::{DecoderState, Network};
use super::spectrogram::WINDOW_SECONDS;
use super::vocabulary::Vocabulary;
use super::weights::read_json;
use crate::jobs::Progress;
use crate::recognition::RecognitionError;
use crate::recording::Caption;

/// Each timestamp token is this many seconds after the one before.
const TIMESTAMP_SECONDS: f64 = 0.02;
const MAX_TOKENS: usize = 224;
/// A window is noise if the model finds it this likely to have no speech, and is also unsure of its words.
const NO_SPEECH_PROBABILITY: f32 = 0.6;
const MIN_MEAN_LOG_PROBABILITY: f32 = -1.0;
/// The language changes within a recording only if the model is this sure.
const NEW_LANGUAGE_PROBABILITY: f32 = 0.9;
/// Text that ends with the same tokens this many times over is the model repeating itself.
const MAX_REPEATS: usize = 5;

#[derive(Deserialize)]
struct Tokens {
    #[serde(rename = "decoder_start_token_id")]
    start: usize,
    #[serde(rename = "eos_token_id")]
    end: usize,
    /// The token for no speech comes just before this, and the timestamps after it.
    #[serde(rename = "no_timestamps_token_id")]
    no_timestamps: usize,
    #[serde(default, rename = "lang_to_id")]
    languages: BTreeMap<String, usize>,
    #[serde(default, rename = "task_to_id")]
    tasks: BTreeMap<String, usize>,
    #[serde(rename = "suppress_tokens")]
    suppressed: Vec<usize>,
}

pub struct Decoding {
    tokens: Tokens,
    vocabulary: Vocabulary,
    language: Option<usize>,
}

/// Times are from the start of the window.
pub struct Decoded {
    pub captions: Vec<Caption>,
    /// Where the next window should start. A sentence that this one's end cuts short is left to that.
    pub seconds: f64,
}

impl Decoding {
    pub fn load(folder: &Path, network: &Network) -> Result<Self, RecognitionError> {
        let tokens: Tokens = read_json(&folder.join("generation_config.json"))?;
        let special = tokens.languages.values().chain(&tokens.suppressed);
        let is_in_order = special.copied().chain([tokens.end]).all(|token| token < tokens.no_timestamps);
        if !is_in_order || tokens.no_timestamps + 1 >= network.vocabulary_size() {
            return Err(RecognitionError::model("its tokens are not Whisper's"));
        }
        Ok(Self { tokens, vocabulary: Vocabulary::load(folder)?, language: None })
    }

    pub fn decode(
        &mut self,
        network: &Network,
        mut state: DecoderState,
        pool: &BufferPool,
        progress: &Progress,
    ) -> Result<Decoded, RecognitionError> {
        let mut logits = network.decode(self.tokens.start, &mut state, pool)?;
        let total = log_sum_exp(&logits);
        let probability = |token: usize| (logits[token] - total).exp();
        let may_be_noise = probability(self.tokens.no_timestamps - 1) > NO_SPEECH_PROBABILITY;
        let likeliest =
            self.tokens.languages.values().copied().max_by(|&a, &b| logits[a].total_cmp(&logits[b]));
        let language = likeliest.filter(|&token| probability(token) > NEW_LANGUAGE_PROBABILITY);
        let language = language.or(self.language).or(likeliest);
        for token in language.into_iter().chain(self.tokens.tasks.get("transcribe").copied()) {
            logits = network.decode(token, &mut state, pool)?;
        }

        let mut chosen = Vec::new();
        let mut log_probability = 0.0;
        while chosen.len() < MAX_TOKENS && !drop_repeats(&mut chosen) {
            if progress.is_cancelled() {
                return Err(RecognitionError::Cancelled);
            }
            self.forbid_impossible(&mut logits, &chosen);
            let token = (0..logits.len()).max_by(|&a, &b| logits[a].total_cmp(&logits[b])).unwrap_or(0);
            log_probability += logits[token] - log_sum_exp(&logits);
            if token == self.tokens.end {
                break;
            }
            chosen.push(token);
            logits = network.decode(token, &mut state, pool)?;
        }
        if may_be_noise && log_probability / (chosen.len() as f32 + 1.0) < MIN_MEAN_LOG_PROBABILITY {
            return Ok(Decoded { captions: Vec::new(), seconds: WINDOW_SECONDS });
        }
        self.language = language;
        Ok(self.read(&chosen))
    }

    fn is_timestamp(&self, token: usize) -> bool {
        token > self.tokens.no_timestamps
    }

    /// Each piece of text lies between two timestamps, and those never go back.
    fn forbid_impossible(&self, logits: &mut [f32], chosen: &[usize]) {
        const NEVER: f32 = f32::NEG_INFINITY;
        let first_timestamp = self.tokens.no_timestamps + 1;
        for &token in &self.tokens.suppressed {
            logits[token] = NEVER;
        }
        logits[self.tokens.end + 1..first_timestamp].fill(NEVER);
        let last_timestamp = chosen.iter().copied().rfind(|&token| self.is_timestamp(token));
        logits[first_timestamp..last_timestamp.unwrap_or(first_timestamp)].fill(NEVER);
        let ends_in_timestamp =
            |tokens: &[usize]| tokens.last().is_none_or(|&token| self.is_timestamp(token));
        match chosen {
            [] => logits[..first_timestamp].fill(NEVER),
            [before @ .., _] if ends_in_timestamp(chosen) && ends_in_timestamp(before) => {
                logits[first_timestamp..].fill(NEVER)
            }
            _ if ends_in_timestamp(chosen) => logits[..self.tokens.end].fill(NEVER),
            _ => {}
        }
        // The chance that the text ends here is spread over many timestamps.
        let (text, timestamps) = logits.split_at_mut(first_timestamp);
        let for_any_timestamp = log_sum_exp(timestamps);
        if text.iter().all(|&logit| logit < for_any_timestamp) {
            text.fill(NEVER);
        }
    }

    fn read(&self, chosen: &[usize]) -> Decoded {
        let mut captions: Vec<Caption> = Vec::new();
        let mut start = 0.0;
        let mut words = Vec::new();
        for &token in chosen {
            if !self.is_timestamp(token) {
                words.push(token);
                continue;
            }
            let end = (token - self.tokens.no_timestamps - 1) as f64 * TIMESTAMP_SECONDS;
            if !words.is_empty() {
                captions.push(Caption {
                    start,
                    end,
                    text: self.vocabulary.text_of(&std::mem::take(&mut words)),
                });
            }
            start = end;
        }
        let is_complete =
            matches!(chosen, [.., word, end] if !self.is_timestamp(*word) && self.is_timestamp(*end));
        let seconds = captions.last().filter(|_| !is_complete).map_or(WINDOW_SECONDS, |last| last.end);
        if captions.is_empty() && !words.is_empty() {
            captions.push(Caption { start, end: WINDOW_SECONDS, text: self.vocabulary.text_of(&words) });
        }
        Decoded { captions, seconds }
    }
}

/// Takes all but the first of any repeats off the end of `tokens`, and returns whether there were some.
fn drop_repeats(tokens: &mut Vec<usize>) -> bool {
    let repeats = |&period: &usize| {
        let tail = &tokens[tokens.len() - period * MAX_REPEATS..];
        tail[period..] == tail[..tail.len() - period]
    };
    // A teacher may well say "zero" five times, so one token alone counts only as a repeat of two.
    let period = (2..=tokens.len() / MAX_REPEATS).find(repeats);
    period.map(|period| tokens.truncate(tokens.len() - period * (MAX_REPEATS - 1))).is_some()
}

fn log_sum_exp(logits: &[f32]) -> f32 {
    let max = logits.iter().copied().fold(f32::MIN, f32::max);
    max + logits.iter().map(|logit| (logit - max).exp()).sum::<f32>().ln()
}
