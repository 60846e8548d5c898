//! Makes a recording. A thread of its own encodes the sound, so that ink never waits for that.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use super::LessonError;
use super::event::{Event, TimedEvent};
use super::observer::{Observed, Observer};
use super::track::Track;
use crate::audio::{Aligner, Captured, Input, SoundEncoder};
use crate::history::{Cause, Entry, History};
use crate::ink::rounded;
use crate::jobs::Waker;
use crate::model::Id;
use crate::store::RecordingEdit;

/// The part that is being recorded is saved again whenever it has this many more packets. With the quarter of a
/// second that the aligner holds back, that leaves time within a second for the write itself.
const PACKETS_PER_SAVE: usize = 10;
/// A part ends once it is this large. It is then too large to be kept in memory, and still quick to write.
const PART_BYTES: usize = 64 << 10;

enum Message {
    Sound(Captured),
    /// The time stamp of a frame, with its events.
    Frame(Duration, Vec<TimedEvent>),
    Pause(Duration),
    Resume(Duration),
    Stop(Duration),
}

/// Maps time stamps to seconds of the recording, which stand still during a pause.
#[derive(Clone, Copy)]
struct Stopwatch {
    /// What it had counted when it was last resumed or paused.
    counted: f64,
    running_since: Option<Duration>,
}

impl Stopwatch {
    fn at(self, stamp: Duration) -> f64 {
        self.counted + self.running_since.map_or(0.0, |since| stamp.saturating_sub(since).as_secs_f64())
    }

    fn paused(self, stamp: Duration) -> Self {
        Self { counted: self.at(stamp), running_since: None }
    }

    fn resumed(self, stamp: Duration) -> Self {
        Self { counted: self.at(stamp), running_since: Some(stamp) }
    }
}

pub struct Recorder {
    id: Id,
    stopwatch: Stopwatch,
    /// The time of day at time stamp zero, in milliseconds since 1970.
    start_time: i64,
    next_entry: u64,
    observer: Observer,
    messages: Sender<Message>,
    edits: Receiver<Result<RecordingEdit, LessonError>>,
}

impl Recorder {
    /// Starts at the time stamp `now`, on a board whose log has this `history`.
    pub fn start(id: Id, now: Duration, start_time: i64, history: &History, waker: Waker) -> Self {
        let stopwatch = Stopwatch { counted: 0.0, running_since: Some(now) };
        let (messages, inbox) = mpsc::channel();
        let (outbox, edits) = mpsc::channel();
        thread::spawn(move || {
            let report = |edit| {
                let _ = outbox.send(edit);
                waker.wake();
            };
            if let Err(error) = encode(id, stopwatch, &inbox, |edit| report(Ok(edit))) {
                report(Err(error));
            }
        });
        let next_entry = history.numbers().end;
        Self { id, stopwatch, start_time, next_entry, observer: Observer::default(), messages, edits }
    }

    pub fn id(&self) -> Id {
        self.id
    }

    pub fn seconds(&self, now: Duration) -> f64 {
        self.stopwatch.at(now)
    }

    pub fn is_paused(&self) -> bool {
        self.stopwatch.running_since.is_none()
    }

    /// Returns a request for a microphone whose sound goes into this recording.
    pub fn input(&self, device: Option<String>) -> Input {
        let messages = self.messages.clone();
        Input::new(device, move |captured| drop(messages.send(Message::Sound(captured))))
    }

    pub fn pause(&mut self, now: Duration) {
        self.stopwatch = self.stopwatch.paused(now);
        self.send(Message::Pause(now));
    }

    pub fn resume(&mut self, now: Duration) {
        self.stopwatch = self.stopwatch.resumed(now);
        self.send(Message::Resume(now));
    }

    /// Notes the log's new entries, and what the window shows at `now`. What is done during a pause is noted when
    /// the recording goes on, and so is in no recording that is stopped instead.
    pub fn observe(&mut self, now: Duration, history: &History, observed: Observed) {
        if self.is_paused() {
            return;
        }
        let seconds_at = |time: i64| {
            let stamp = Duration::from_millis(time.saturating_sub(self.start_time).max(0) as u64);
            self.stopwatch.at(stamp.min(now))
        };
        let time = self.seconds(now);
        let mut events = Vec::new();
        for number in self.next_entry..history.numbers().end {
            self.observer.forget_preview();
            let entry = history.recent_entry(number);
            let began = entry.and_then(stroke_start).map(seconds_at);
            events.push((entry.map_or(time, |entry| seconds_at(entry.time)), Event::Entry { number, began }));
        }
        self.next_entry = history.numbers().end;
        events.extend(self.observer.observe(time, observed).into_iter().map(|event| (time, event)));
        self.send(Message::Frame(now, events));
    }

    /// Returns the parts that are ready to be saved. After an error no more will come.
    pub fn take_edits(&self) -> impl Iterator<Item = Result<RecordingEdit, LessonError>> {
        self.edits.try_iter()
    }

    /// Ends the recording, and returns the last of its parts.
    pub fn stop(self, now: Duration) -> impl Iterator<Item = Result<RecordingEdit, LessonError>> {
        self.send(Message::Stop(now));
        self.edits.into_iter()
    }

    fn send(&self, message: Message) {
        // If the thread has ended, `take_edits` says why.
        let _ = self.messages.send(message);
    }
}

/// Returns when the pen came down, if the entry adds a stroke that has just been drawn. One that was pasted has
/// had less time than its points took.
fn stroke_start(entry: &Entry) -> Option<i64> {
    let (Cause::Edit, [], [item]) = (entry.cause, &entry.change.removed[..], &entry.change.added[..]) else {
        return None;
    };
    let duration = item.stroke()?.points.unpack().last()?.milliseconds;
    (entry.time.saturating_sub(item.created) as f64 + 2.0 >= duration).then_some(item.created)
}

/// Turns messages into parts until it is told to stop.
fn encode(
    id: Id,
    mut stopwatch: Stopwatch,
    messages: &Receiver<Message>,
    save: impl Fn(RecordingEdit),
) -> Result<(), LessonError> {
    let mut aligner = Aligner::default();
    let mut encoder = SoundEncoder::new()?;
    let mut track = Track::default();
    let mut index = 0;
    let mut saved_packets = 0;
    for message in messages {
        let is_last = matches!(message, Message::Stop(_));
        let mut must_save = false;
        let mut samples = Vec::new();
        match message {
            Message::Sound(Captured { at, samples: heard }) if stopwatch.running_since.is_some() => {
                aligner.push(stopwatch.at(at), &heard, &mut samples)
            }
            Message::Sound(_) => {}
            Message::Frame(now, events) => {
                // Whole milliseconds take a third of the room.
                track.events.extend(events.into_iter().map(|(time, event)| (rounded(time, 3), event)));
                aligner.wait_until(stopwatch.at(now), &mut samples);
            }
            Message::Pause(now) | Message::Stop(now) => {
                stopwatch = stopwatch.paused(now);
                aligner.end_at(stopwatch.at(now), &mut samples);
                must_save = true;
            }
            Message::Resume(now) => stopwatch = stopwatch.resumed(now),
        }
        encoder.encode(&samples, &mut track.sound)?;
        if is_last {
            encoder.finish(&mut track.sound)?;
        }
        if must_save || track.sound.packet_count() >= saved_packets + PACKETS_PER_SAVE {
            let part = track.to_part()?;
            let is_full = part.data.len() > PART_BYTES;
            save(RecordingEdit::SetPart(id, index, part));
            if is_full {
                track = Track::default();
                index += 1;
            }
            saved_packets = track.sound.packet_count();
        }
        if is_last {
            break;
        }
    }
    Ok(())
}
