//! The sound and the events of a recording, and how its parts hold them.

use std::io::{self, Read, Write};

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;

use super::event::{Event, TimedEvent};
use crate::audio::Sound;
use crate::geometry::Rect;
use crate::media::Asset;
use crate::recording::{Part, Recording};

/// No part that Inkfield writes has a hundredth of this much JSON.
const MAX_EVENT_BYTES: u64 = 64 << 20;

#[derive(Debug, Default)]
pub struct Track {
    pub sound: Sound,
    /// These are in order of time.
    pub(super) events: Vec<TimedEvent>,
}

impl Track {
    pub fn read(recording: &Recording) -> io::Result<Self> {
        let mut track = Self::default();
        for part in &recording.parts {
            let bytes = part.data.bytes()?;
            let split = bytes
                .split_first_chunk()
                .and_then(|(length, rest)| rest.split_at_checked(u32::from_le_bytes(*length) as usize));
            let (sound, events) = split.ok_or(io::ErrorKind::UnexpectedEof)?;
            track.sound.extend_from_bytes(sound);
            let mut json = Vec::new();
            DeflateDecoder::new(events).take(MAX_EVENT_BYTES).read_to_end(&mut json)?;
            track.events.extend(serde_json::from_slice::<Vec<TimedEvent>>(&json)?);
        }
        track.events.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(track)
    }

    /// Returns the times at which the teacher's view changed, each with what it then showed.
    pub fn views(&self) -> Vec<(f64, Rect)> {
        let view = |(time, event): &TimedEvent| {
            if let Event::View(area) = event { Some((*time, *area)) } else { None }
        };
        self.events.iter().filter_map(view).collect()
    }

    /// Returns it as one part: the length of the sound, the sound, and the events as deflated JSON.
    pub(super) fn to_part(&self) -> io::Result<Part> {
        let sound = self.sound.as_bytes();
        let start = [&(sound.len() as u32).to_le_bytes()[..], sound].concat();
        let mut out = DeflateEncoder::new(start, Compression::default());
        out.write_all(&serde_json::to_vec(&self.events)?)?;
        Ok(Part { packet_count: self.sound.packet_count() as u32, data: Asset::new(&out.finish()?) })
    }
}
