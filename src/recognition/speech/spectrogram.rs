//! The log-mel spectrogram that Whisper takes in place of sound.

use std::f32::consts::TAU;
use std::path::Path;

use rten::BufferPool;
use rten_tensor::Tensor;
use rten_tensor::prelude::*;
use serde::Deserialize;

use super::network::multiply;
use super::weights::read_json;
use crate::recognition::RecognitionError;

pub const SAMPLE_RATE: u32 = 16_000;
/// Whisper always takes this many seconds at once.
pub const WINDOW_SECONDS: f64 = 30.0;
const FRAME_COUNT: usize = 3000;
const FRAME_SAMPLES: usize = 400;
const HOP_SAMPLES: usize = 160;
const FREQUENCY_COUNT: usize = FRAME_SAMPLES / 2 + 1;
/// Power is kept down to this many powers of ten below the greatest.
const DYNAMIC_RANGE: f32 = 8.0;

pub struct Spectrogram {
    /// The Fourier transform under a Hann window, as a matrix with a cosine and a sine for each frequency.
    fourier: Tensor,
    mel_filters: Tensor,
}

impl Spectrogram {
    pub fn load(folder: &Path) -> Result<Self, RecognitionError> {
        #[derive(Deserialize)]
        struct Config {
            mel_filters: Vec<Vec<f32>>,
        }
        let Config { mel_filters } = read_json(&folder.join("preprocessor_config.json"))?;
        let mel_filters = Tensor::try_from_data(&[mel_filters.len(), FREQUENCY_COUNT], mel_filters.concat());
        let angle = |turns: usize| TAU * (turns % FRAME_SAMPLES) as f32 / FRAME_SAMPLES as f32;
        let fourier = Tensor::from_fn(&[FRAME_SAMPLES, 2 * FREQUENCY_COUNT], |index| {
            let hann = 0.5 - 0.5 * angle(index[0]).cos();
            let (sine, cosine) = angle(index[0] * (index[1] / 2)).sin_cos();
            hann * if index[1] % 2 == 0 { cosine } else { sine }
        });
        Ok(Self { fourier, mel_filters: mel_filters.map_err(RecognitionError::model)? })
    }

    /// Returns a row of frames for each mel band. Sound that is shorter than the window is followed by silence.
    pub fn of(&self, samples: &[f32], pool: &BufferPool) -> Result<Tensor, RecognitionError> {
        // Each frame is centred on its time, and the sound is mirrored before its start.
        let frames = Tensor::from_fn(&[FRAME_COUNT, FRAME_SAMPLES], |index| {
            let sample = (index[0] * HOP_SAMPLES + index[1]).abs_diff(FRAME_SAMPLES / 2);
            samples.get(sample).copied().unwrap_or(0.0)
        });
        let spectrum = multiply(pool, frames.view(), self.fourier.view())?;
        let power = spectrum
            .into_data()
            .as_chunks()
            .0
            .iter()
            .map(|[real, imaginary]| real * real + imaginary * imaginary)
            .collect::<Vec<f32>>();
        let power = Tensor::from_data(&[FRAME_COUNT, FREQUENCY_COUNT], power);
        let mut bands = multiply(pool, self.mel_filters.view(), power.transposed())?;
        bands.apply(|power| power.max(1e-10).log10());
        let floor = bands.iter().copied().fold(f32::MIN, f32::max) - DYNAMIC_RANGE;
        bands.apply(|level| (level.max(floor) + 4.0) / 4.0);
        Ok(bands)
    }
}
