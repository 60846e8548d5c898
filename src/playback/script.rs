//! The schedule of a playback: when each item is drawn, in seconds from the start.

use std::sync::Arc;

use glam::DVec2;

use crate::ink::InkPoint;
use crate::model::{Item, ItemKind, Scene, Stroke};

/// The longest pauses that are played, between items and within a stroke.
const MAX_PAUSE: f64 = 0.8;
const MAX_PAUSE_IN_STROKE: f64 = 0.4;
/// Ink without time stamps is played at this many pen widths per second.
const UNTIMED_SPEED: f64 = 220.0;
/// The minimum and maximum duration of a stroke without time stamps.
const UNTIMED_DURATION: [f64; 2] = [0.06, 1.5];
/// The minimum pause after a stroke.
const STROKE_PAUSE: f64 = 0.06;
/// A figure appears at once, and is followed by at least this pause.
const FIGURE_PAUSE: f64 = 0.25;
/// The finished board stays this long at the end.
const FINAL_PAUSE: f64 = 0.5;

/// One item and the time during which it is drawn.
#[derive(Debug)]
pub struct Entry {
    /// The item, whose `created` is replaced by its index in the script so that the scene can hide later
    /// items.
    pub item: Arc<Item>,
    pub start: f64,
    pub end: f64,
    /// Whether the item is in front of all earlier items.
    pub is_on_top: bool,
}

#[derive(Debug)]
pub struct Script {
    pub entries: Vec<Entry>,
    scene: Scene,
}

impl Script {
    pub fn of(scene: &Scene) -> Self {
        let items = scene.items().into_iter().filter(|item| scene.is_visible(item));
        let mut timed: Vec<_> =
            items.enumerate().map(|(z_index, item)| (Timing::of(item), z_index, item)).collect();
        // Pages are present from the start. Items with equal times keep their back-to-front order.
        timed.sort_by_key(|(timing, _, item)| (item.kind() != ItemKind::Page, timing.began));

        let mut entries: Vec<Entry> = Vec::new();
        let mut last: Option<Timing> = None;
        let mut top = 0;
        for (timing, z_index, item) in timed {
            let start =
                entries.last().zip(last).map_or(0.0, |(entry, last)| entry.end + last.pause_before(timing));
            let numbered = Arc::new(Item { created: entries.len() as i64, ..Item::clone(item) });
            entries.push(Entry {
                item: numbered,
                start,
                end: start + timing.seconds,
                is_on_top: z_index >= top,
            });
            last = Some(timing).filter(|_| item.kind() != ItemKind::Page);
            top = top.max(z_index);
        }
        Self {
            scene: Scene::new(entries.iter().map(|entry| entry.item.clone()), scene.layers().clone()),
            entries,
        }
    }

    pub fn length(&self) -> f64 {
        self.entries.last().map_or(0.0, |last| last.end) + FINAL_PAUSE
    }

    /// Returns the number of items that are completely drawn at `time`.
    pub fn finished_by(&self, time: f64) -> usize {
        self.entries.partition_point(|entry| entry.end <= time)
    }

    /// Returns the scene with only the first `count` items visible.
    pub fn scene_after(&self, count: usize) -> Scene {
        let mut scene = self.scene.clone();
        scene.until = Some(count as i64 - 1);
        scene
    }

    /// Returns the drawn part of the stroke that is in progress at `time`.
    pub fn unfinished_at(&self, time: f64) -> Option<Item> {
        let Entry { item, start, .. } =
            self.entries.get(self.finished_by(time)).filter(|entry| entry.start < time)?;
        let mut points = retimed_points(item.stroke()?);
        let elapsed = (time - start) * 1000.0;
        let reached = points.partition_point(|point| point.milliseconds <= elapsed).max(1);
        let tip = points.get(reached).map(|&next| {
            let last = points[reached - 1];
            last.lerp(next, (elapsed - last.milliseconds) / (next.milliseconds - last.milliseconds))
        });
        points.splice(reached.., tip);
        Some(item.with_points(&points))
    }

    /// Returns the pen's position at `time`, or where the next item starts during a pause.
    pub fn pen_at(&self, time: f64) -> Option<DVec2> {
        match self.unfinished_at(time) {
            Some(stroke) => stroke.geometry().outline().pop(),
            None => self.entries.get(self.finished_by(time)).map(|next| {
                next.item.stroke().map_or(next.item.bounds.centre(), |_| next.item.geometry().outline()[0])
            }),
        }
    }
}

#[derive(Clone, Copy)]
struct Timing {
    /// The real times at which the item began and ended, in milliseconds.
    began: i64,
    ended: i64,
    /// The item's duration in playback.
    seconds: f64,
    min_pause: f64,
}

impl Timing {
    fn of(item: &Item) -> Self {
        let Some(stroke) = item.stroke() else {
            return Self { began: item.created, ended: item.created, seconds: 0.0, min_pause: FIGURE_PAUSE };
        };
        let mut points = stroke.points.unpack();
        let [began, ended] = [points[0], points[points.len() - 1]]
            .map(|point| item.created.saturating_add(point.milliseconds as i64));
        retime(stroke, &mut points);
        Self {
            began,
            ended,
            seconds: points[points.len() - 1].milliseconds / 1000.0,
            min_pause: STROKE_PAUSE,
        }
    }

    fn pause_before(self, next: Self) -> f64 {
        (next.began.saturating_sub(self.ended) as f64 / 1000.0).clamp(self.min_pause, MAX_PAUSE)
    }
}

fn retimed_points(stroke: &Stroke) -> Vec<InkPoint> {
    let mut points = stroke.points.unpack();
    retime(stroke, &mut points);
    points
}

/// Replaces the points' times with their playback times, starting from 0.
fn retime(stroke: &Stroke, points: &mut [InkPoint]) {
    let length = stroke.points.length();
    let [shortest, longest] = UNTIMED_DURATION;
    let is_timed = points[points.len() - 1].milliseconds > points[0].milliseconds;
    let seconds_per_unit = (length / stroke.style.width / UNTIMED_SPEED).clamp(shortest, longest)
        / length.max(f64::MIN_POSITIVE);
    let mut last = points[0];
    let mut seconds = 0.0;
    for point in points {
        seconds += if is_timed {
            ((point.milliseconds - last.milliseconds) / 1000.0).clamp(0.0, MAX_PAUSE_IN_STROKE)
        } else {
            point.position.distance(last.position) * seconds_per_unit
        };
        last = *point;
        point.milliseconds = seconds * 1000.0;
    }
}
