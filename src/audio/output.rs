//! Plays a sound from any moment, at any speed, without changing its pitch.

use std::collections::VecDeque;
use std::num::{NonZeroU16, NonZeroU32};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use wsola::TimeStretch;

use super::sound::SoundDecoder;
use super::{AudioError, PACKET_SECONDS, SAMPLE_RATE, Sound};

/// The decoder needs this many earlier packets before it gives the right samples.
const WARM_UP_PACKETS: usize = 4;

/// A request for a speaker. The platform keeps one open for as long as the program has this.
#[derive(Clone)]
pub struct Output(Arc<Mutex<State>>);

struct State {
    sound: Arc<Sound>,
    decoder: SoundDecoder,
    stretch: TimeStretch,
    next_packet: usize,
    ready: VecDeque<f32>,
    /// The time in the sound of the next sample that the speaker will take.
    seconds: f64,
    /// It is silent without one.
    speed: Option<f64>,
}

impl Output {
    pub fn new(sound: Arc<Sound>) -> Result<Self, AudioError> {
        const RATE: NonZeroU32 = NonZeroU32::new(SAMPLE_RATE).unwrap();
        Ok(Self(Arc::new(Mutex::new(State {
            sound,
            decoder: SoundDecoder::new(SAMPLE_RATE)?,
            stretch: TimeStretch::new(RATE, NonZeroU16::MIN).expect("the default settings suit this rate"),
            next_packet: 0,
            ready: VecDeque::new(),
            seconds: 0.0,
            speed: None,
        }))))
    }

    /// Plays from a time in the sound.
    pub fn play(&self, seconds: f64, speed: f64) {
        let state = &mut *self.lock();
        state.next_packet = (seconds / PACKET_SECONDS).round() as usize;
        for index in state.next_packet.saturating_sub(WARM_UP_PACKETS)..state.next_packet {
            state.decoder.decode(state.sound.packet(index).unwrap_or_default());
        }
        state.stretch.reset();
        state.stretch.set_tempo(speed as f32);
        state.ready.clear();
        state.seconds = seconds;
        state.speed = Some(speed);
    }

    pub fn pause(&self) {
        self.lock().speed = None;
    }

    /// Returns how far the speaker has come.
    pub fn seconds(&self) -> f64 {
        self.lock().seconds
    }

    /// Gives the device's thread its next samples.
    pub fn fill(&self, out: &mut [f32]) {
        let state = &mut *self.lock();
        let Some(speed) = state.speed else { return out.fill(0.0) };
        while state.ready.len() < out.len()
            && let Some(packet) = state.sound.packet(state.next_packet)
        {
            state.next_packet += 1;
            let samples = state.decoder.decode(packet);
            if speed == 1.0 {
                state.ready.extend(samples);
                continue;
            }
            state.stretch.push(samples);
            let mut stretched = vec![0.0; state.stretch.min_output_buff_size()];
            while let Ok(count) = state.stretch.pull(&mut stretched) {
                state.ready.extend(&stretched[..count]);
            }
        }
        out.fill_with(|| state.ready.pop_front().unwrap_or(0.0));
        state.seconds += speed * out.len() as f64 / f64::from(SAMPLE_RATE);
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl PartialEq for Output {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
