//! Sound on its way from a microphone into Opus packets, and from those to a speaker or a file. The devices
//! themselves are the platform's.

mod aligner;
mod input;
mod ogg;
mod output;
mod sound;
#[cfg(test)]
mod tests;

pub use aligner::Aligner;
pub use input::{Captured, Input};
pub use ogg::write_ogg;
pub use output::Output;
pub use sound::{AudioError, PACKET_SECONDS, SAMPLE_RATE, Sound, SoundEncoder};
