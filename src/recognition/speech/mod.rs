//! Turns speech into captions with Whisper, as its authors describe in "Robust Speech Recognition via Large-Scale
//! Weak Supervision". It reads the publisher's files directly, and rten does the arithmetic.

mod decoding;
mod network;
mod spectrogram;
mod transcription;
mod vocabulary;
mod weights;

pub use transcription::{add_captions, transcribe};
