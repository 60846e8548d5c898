//! A recording as it is played: with its cuts made, and with the board as it was at each moment.

use std::io;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use glam::DVec2;

use super::event::Event;
use super::shown_items::ShownItems;
use super::track::Track;
use crate::aids::{LASER_LIFETIME, LaserPoint, ShownAids};
use crate::audio::{AudioError, Sound};
use crate::geometry::Rect;
use crate::history::Entry;
use crate::model::Item;
use crate::playback::{Script, board_before};
use crate::recording::{Caption, Cuts, Recording};
use crate::store::{self, Snapshot, StoreError};

/// The view moves smoothly between two samples that are at most this many seconds apart, and jumps otherwise.
const MAX_GLIDE_SECONDS: f64 = 0.1;
/// A page that is in view for less than this many seconds has only been scrolled past.
const MIN_CHAPTER_SECONDS: f64 = 1.0;

#[derive(Debug, thiserror::Error)]
pub enum LessonError {
    #[error("the part of the board's history that it was recorded in has been lost")]
    HistoryLost,
    #[error("nothing was recorded")]
    Empty,
    #[error("it cannot be read: {0}")]
    Io(#[from] io::Error),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Audio(#[from] AudioError),
}

#[derive(Clone, Copy, Debug)]
pub struct LaserSample {
    pub time: f64,
    pub at: DVec2,
    pub continues: bool,
}

/// The time at which the teacher went to a page or a frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Chapter {
    pub time: f64,
    /// The number of the page or frame, from 1.
    pub number: usize,
    pub slide: Arc<Item>,
}

/// All times are edited ones, in seconds.
#[derive(Debug)]
pub struct Lesson {
    pub script: Arc<Script>,
    pub sound: Arc<Sound>,
    /// The part of the board that the teacher saw from each time on. There is at least one.
    pub views: Vec<(f64, Rect)>,
    /// The aids from each time on. There is at least one entry.
    pub aids: Vec<(f64, ShownAids)>,
    pub laser: Vec<LaserSample>,
    pub captions: Vec<Caption>,
}

impl Lesson {
    /// Reads a recording, and the log of `board` from the recording's start on.
    pub fn of(recording: &Recording, board: &Snapshot) -> Result<Self, LessonError> {
        let track = Track::read(recording)?;
        let cuts = &recording.details.cuts;
        let sound = track.sound.only(cuts.kept(track.sound.packet_count()));
        let first_entry = recording.details.first_entry;
        let entries = board.entries_from(first_entry)?;
        if first_entry + entries.len() as u64 != board.history.numbers().end {
            return Err(LessonError::HistoryLost);
        }
        let start = board_before(&board.scene, &entries);
        let mut shown = ShownItems::new(start.scene().intersecting(Rect::EVERYTHING), start.scene().layers());
        let mut entries = entries.iter().peekable();
        let mut views = Vec::new();
        let mut aids = vec![(0.0, ShownAids::default())];
        let mut laser = Vec::new();
        for (recorded, event) in track.events {
            let time = cuts.edited_time(recorded);
            if time >= sound.seconds() {
                break;
            }
            match event {
                Event::Entry { number, began } => {
                    while let Some(entry) = entries.next_if(|entry| entry.number <= number) {
                        add_entry(&mut shown, entry, began.filter(|_| entry.number == number), time, cuts);
                    }
                }
                Event::View(area) if area.area().is_normal() => set_from(&mut views, time, area),
                Event::Aids(shown) => set_from(&mut aids, time, *shown),
                Event::Laser { at, continues } if !cuts.contains(recorded) => {
                    laser.push(LaserSample { time, at, continues })
                }
                Event::Preview { hidden, items } => {
                    let items = BASE64_STANDARD.decode(items).map_err(io::Error::other)?;
                    shown.advance_to(time);
                    shown.add_preview(&hidden, store::decode_items(&items)?);
                }
                Event::Drag(transform) => {
                    shown.advance_to(time);
                    shown.drag(transform);
                }
                Event::EndPreview => {
                    shown.advance_to(time);
                    shown.end_preview();
                }
                Event::View(_) | Event::Laser { .. } | Event::Unknown(_) => {}
            }
        }
        if views.is_empty() {
            return Err(LessonError::Empty);
        }
        let captions = recording.edited_captions().into_iter().map(|(_, caption)| caption).collect();
        let script = Arc::new(shown.into_script(sound.seconds()));
        Ok(Self { script, sound: Arc::new(sound), views, aids, laser, captions })
    }

    /// Makes a lesson with no sound that shows `area` throughout.
    pub fn silent(script: Script, area: Rect) -> Self {
        Self {
            script: Arc::new(script),
            sound: Arc::default(),
            views: vec![(0.0, area)],
            aids: vec![(0.0, ShownAids::default())],
            laser: Vec::new(),
            captions: Vec::new(),
        }
    }

    pub fn seconds(&self) -> f64 {
        self.script.length
    }

    pub fn area_at(&self, time: f64) -> Rect {
        let index = index_at(&self.views, time);
        match self.views[index..] {
            [(from, a), (to, b), ..] if to - from <= MAX_GLIDE_SECONDS && from < time => {
                let t = (time - from) / (to - from);
                Rect { min: a.min.lerp(b.min, t), max: a.max.lerp(b.max, t) }
            }
            _ => self.views[index].1,
        }
    }

    pub fn aids_at(&self, time: f64) -> &ShownAids {
        &self.aids[index_at(&self.aids, time)].1
    }

    pub fn laser_at(&self, time: f64) -> Vec<LaserPoint> {
        let [first, end] = [time - LASER_LIFETIME, time]
            .map(|limit| self.laser.partition_point(|sample| sample.time <= limit));
        let point = |sample: &LaserSample| LaserPoint {
            position: sample.at,
            strength: 1.0 - (time - sample.time) / LASER_LIFETIME,
            continues: sample.continues,
        };
        self.laser[first..end].iter().map(point).collect()
    }

    /// Returns when an item began to appear. A piece that the eraser has left has the time of its whole stroke.
    pub fn time_of(&self, wanted: &Item) -> Option<f64> {
        let initial = self.script.versions.scene_after(0);
        let is_same = |item: &Arc<Item>| {
            item.id == wanted.id || (wanted.created != 0 && item.created == wanted.created)
        };
        if initial.any_in(Rect::EVERYTHING, |item| is_same(item) && initial.is_visible(item)) {
            return None;
        }
        self.script.steps.iter().find(|step| step.change.added.iter().any(is_same)).map(|step| step.start)
    }

    /// Returns the pages or frames that the teacher stayed on, in turn.
    pub fn chapters(&self) -> Vec<Chapter> {
        let ends = self.views.iter().skip(1).map(|(time, _)| *time).chain([self.seconds()]);
        let mut chapters: Vec<Chapter> = Vec::new();
        for (&(time, area), end) in self.views.iter().zip(ends) {
            if end - time < MIN_CHAPTER_SECONDS {
                continue;
            }
            let scene = self.script.versions.scene_after(self.script.finished_by(time + MIN_CHAPTER_SECONDS));
            let share = |slide: &Item| slide.bounds.intersection(area).area();
            let slides = (1..).zip(scene.slides()).filter(|(_, slide)| share(slide) > 0.0);
            if let Some((number, slide)) = slides.max_by(|a, b| share(a.1).total_cmp(&share(b.1)))
                && chapters.last().is_none_or(|last| last.slide.id != slide.id)
            {
                let time = if chapters.is_empty() { 0.0 } else { time };
                chapters.push(Chapter { time, number, slide: slide.clone() });
            }
        }
        chapters
    }
}

/// `began` is the recorded time at which the entry's stroke was begun, and `time` the edited one of the entry.
fn add_entry(shown: &mut ShownItems, entry: &Entry, began: Option<f64>, time: f64, cuts: &Cuts) {
    let last_point = || entry.change.added.first()?.stroke()?.points.unpack().pop();
    let span = began.and_then(|began| Some([began, began + last_point()?.milliseconds / 1000.0]));
    match span.map(|span| span.map(|recorded| cuts.edited_time(recorded).min(time))) {
        Some([start, end]) if start < end => shown.draw(&entry.change, start, end),
        _ => {
            shown.advance_to(time);
            shown.apply(&entry.change);
        }
    }
}

/// Adds a value that holds from `time` on. It replaces one of the same time, which was never seen.
fn set_from<T>(values: &mut Vec<(f64, T)>, time: f64, value: T) {
    values.pop_if(|(last, _)| *last >= time);
    values.push((time, value));
}

fn index_at<T>(values: &[(f64, T)], time: f64) -> usize {
    values.partition_point(|(from, _)| *from <= time).saturating_sub(1)
}
