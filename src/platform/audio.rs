//! SDL's microphone and speaker. Its audio starts only when one of them is first needed.

use std::time::Instant;

use sdl2::audio::{AudioCallback, AudioDevice, AudioSpecDesired, AudioStatus};
use sdl2::{AudioSubsystem, Sdl};

use crate::app::AudioEvent;
use crate::audio::{Input, Output, SAMPLE_RATE};
use crate::i18n::tr;

/// SDL converts to and from whatever a device has. A buffer is 20 ms.
const FORMAT: AudioSpecDesired =
    AudioSpecDesired { freq: Some(SAMPLE_RATE as i32), channels: Some(1), samples: Some(960) };

struct Capture {
    input: Input,
    /// The instant that time stamps count from.
    origin: Instant,
}

impl AudioCallback for Capture {
    type Channel = i16;

    fn callback(&mut self, samples: &mut [i16]) {
        self.input.push(self.origin.elapsed(), samples);
    }
}

struct Playout(Output);

impl AudioCallback for Playout {
    type Channel = f32;

    fn callback(&mut self, samples: &mut [f32]) {
        self.0.fill(samples);
    }
}

/// Each device is kept with the request that it was opened for. A request that has failed has no device.
pub struct AudioDevices {
    microphone: Option<(Input, Option<AudioDevice<Capture>>)>,
    speaker: Option<(Output, Option<AudioDevice<Playout>>)>,
    subsystem: Option<AudioSubsystem>,
    sdl: Sdl,
}

impl AudioDevices {
    pub fn new(sdl: Sdl) -> Self {
        Self { microphone: None, speaker: None, subsystem: None, sdl }
    }

    pub fn list_microphones(&mut self) -> AudioEvent {
        let names = self.subsystem().map(|audio| {
            let count = audio.num_audio_capture_devices().unwrap_or(0);
            (0..count).filter_map(|index| audio.audio_capture_device_name(index).ok()).collect()
        });
        AudioEvent::Microphones(names.unwrap_or_default())
    }

    /// Opens or closes the microphone to match what is `wanted`, and returns any failure.
    pub fn update_microphone(&mut self, wanted: Option<Input>, origin: Instant) -> Option<AudioEvent> {
        self.microphone.take_if(|(open, _)| Some(&*open) != wanted.as_ref());
        let input = wanted?;
        if let Some((_, device)) = &mut self.microphone {
            // SDL goes on sending silence for a device that has been unplugged.
            let lost = device.take_if(|device| device.status() == AudioStatus::Stopped);
            return lost.map(|_| AudioEvent::MicrophoneFailed(tr!("cause-unplugged")));
        }
        let capture = |_| Capture { input: input.clone(), origin };
        let opened = self.subsystem().and_then(|audio| audio.open_capture(input.device(), &FORMAT, capture));
        let failure = opened.as_ref().err().cloned().map(AudioEvent::MicrophoneFailed);
        self.microphone = Some((input, opened.ok().inspect(AudioDevice::resume)));
        failure
    }

    /// Opens or closes the speaker to match what is `wanted`, and returns any failure.
    pub fn update_speaker(&mut self, wanted: Option<Output>) -> Option<AudioEvent> {
        self.speaker.take_if(|(open, _)| Some(&*open) != wanted.as_ref());
        let output = wanted.filter(|_| self.speaker.is_none())?;
        let opened = self
            .subsystem()
            .and_then(|audio| audio.open_playback(None, &FORMAT, |_| Playout(output.clone())));
        let failure = opened.as_ref().err().cloned().map(AudioEvent::SpeakerFailed);
        self.speaker = Some((output, opened.ok().inspect(AudioDevice::resume)));
        failure
    }

    fn subsystem(&mut self) -> Result<&AudioSubsystem, String> {
        let subsystem = self.subsystem.take().map_or_else(|| self.sdl.audio(), Ok)?;
        Ok(self.subsystem.insert(subsystem))
    }
}
