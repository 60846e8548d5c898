//! One channel of sound, as Opus packets of equal length.

use std::ops::Range;

use opus::{Application, Bitrate, Channels, Decoder, Encoder};

/// Samples a second, in the microphone, the speaker and the packets.
pub const SAMPLE_RATE: u32 = 48_000;
pub const PACKET_SAMPLES: usize = 960;
pub const PACKET_SECONDS: f64 = PACKET_SAMPLES as f64 / SAMPLE_RATE as f64;
/// Speech is clear at this many bits a second, and an hour of it takes 13 MB.
const BITRATE: i32 = 28_000;
/// The encoder's effort, from 0 to 10. More takes twice the time for no gain that can be heard in speech.
const COMPLEXITY: i32 = 5;
const MAX_PACKET_BYTES: usize = 1275;

#[derive(Debug, thiserror::Error)]
#[error("the Opus codec failed: {0}")]
pub struct AudioError(opus::Error);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sound {
    /// Each packet, after its length as two little-endian bytes.
    bytes: Vec<u8>,
    /// Where in `bytes` each packet is.
    packets: Vec<Range<usize>>,
}

impl Sound {
    /// Adds the packets that `as_bytes` returned. A packet that is cut short ends them.
    pub fn extend_from_bytes(&mut self, mut bytes: &[u8]) {
        while let Some((length, rest)) = bytes.split_first_chunk()
            && let Some((packet, rest)) = rest.split_at_checked(u16::from_le_bytes(*length).into())
        {
            self.push(packet);
            bytes = rest;
        }
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn packet_count(&self) -> usize {
        self.packets.len()
    }

    pub fn packet(&self, index: usize) -> Option<&[u8]> {
        Some(&self.bytes[self.packets.get(index)?.clone()])
    }

    pub fn seconds(&self) -> f64 {
        self.packets.len() as f64 * PACKET_SECONDS
    }

    /// Returns the packets with these indexes, one stretch after another. Nothing is encoded again.
    pub fn only(&self, stretches: impl IntoIterator<Item = Range<usize>>) -> Self {
        let mut kept = Self::default();
        for packet in stretches.into_iter().flatten().filter_map(|index| self.packet(index)) {
            kept.push(packet);
        }
        kept
    }

    /// Decodes the packets with these indexes at a sample rate that Opus has, such as 16,000.
    pub fn decode(&self, packets: Range<usize>, sample_rate: u32) -> Result<Vec<f32>, AudioError> {
        let mut decoder = SoundDecoder::new(sample_rate)?;
        let mut samples = Vec::new();
        for packet in packets.map_while(|index| self.packet(index)) {
            samples.extend_from_slice(decoder.decode(packet));
        }
        Ok(samples)
    }

    fn push(&mut self, packet: &[u8]) {
        self.bytes.extend((packet.len() as u16).to_le_bytes());
        self.packets.push(self.bytes.len()..self.bytes.len() + packet.len());
        self.bytes.extend_from_slice(packet);
    }
}

pub struct SoundEncoder {
    encoder: Encoder,
    /// The samples that do not fill a packet yet.
    waiting: Vec<i16>,
}

impl SoundEncoder {
    pub fn new() -> Result<Self, AudioError> {
        let mut encoder = Encoder::new(SAMPLE_RATE, Channels::Mono, Application::Voip).map_err(AudioError)?;
        encoder.set_bitrate(Bitrate::Bits(BITRATE)).map_err(AudioError)?;
        encoder.set_complexity(COMPLEXITY).map_err(AudioError)?;
        Ok(Self { encoder, waiting: Vec::new() })
    }

    /// Adds a packet to `sound` for each one that `samples` completes.
    pub fn encode(&mut self, samples: &[i16], sound: &mut Sound) -> Result<(), AudioError> {
        self.waiting.extend_from_slice(samples);
        let mut packet = [0; MAX_PACKET_BYTES];
        let (whole, rest) = self.waiting.as_chunks::<PACKET_SAMPLES>();
        for samples in whole {
            let length = self.encoder.encode(samples, &mut packet).map_err(AudioError)?;
            sound.push(&packet[..length]);
        }
        self.waiting = rest.to_vec();
        Ok(())
    }

    /// Completes the last packet with silence.
    pub fn finish(&mut self, sound: &mut Sound) -> Result<(), AudioError> {
        self.encode(&[0; PACKET_SAMPLES - 1], sound)
    }
}

pub(super) struct SoundDecoder {
    decoder: Decoder,
    samples: Vec<f32>,
}

impl SoundDecoder {
    pub fn new(sample_rate: u32) -> Result<Self, AudioError> {
        let decoder = Decoder::new(sample_rate, Channels::Mono).map_err(AudioError)?;
        Ok(Self { decoder, samples: vec![0.0; PACKET_SAMPLES * sample_rate as usize / SAMPLE_RATE as usize] })
    }

    /// A damaged packet gives silence, so that all that follows keeps its time.
    pub fn decode(&mut self, packet: &[u8]) -> &[f32] {
        let decoded = self.decoder.decode_float(packet, &mut self.samples, false).unwrap_or(0);
        self.samples[decoded..].fill(0.0);
        &self.samples
    }
}
