//! When each item is drawn, in seconds from the start.

use std::sync::Arc;

use glam::DVec2;

use crate::ink::InkPoint;
use crate::model::{Item, ItemKind, Scene, Stroke};

/// No pause between items, or within a stroke, lasts longer than these.
const LONGEST_PAUSE: f64 = 0.8;
const LONGEST_HESITATION: f64 = 0.4;
/// For ink with no times: its speed in pen widths a second, the limits on one stroke, and the pause after it.
const NATURAL_SPEED: f64 = 220.0;
const NATURAL_SECONDS: [f64; 2] = [0.06, 1.5];
const NATURAL_PAUSE: f64 = 0.06;
/// A figure appears whole, and this is the least time that it then has to itself.
const FIGURE_PAUSE: f64 = 0.25;
/// The finished board stays this long at the end.
const CLOSING: f64 = 0.5;

#[derive(Debug)]
pub struct Cue {
    /// Its `created` is its place in the script, by which the scene hides what is yet to come.
    pub item: Arc<Item>,
    pub start: f64,
    pub end: f64,
    /// It is in front of all that came before it.
    pub is_on_top: bool,
}

#[derive(Debug)]
pub struct Script {
    pub cues: Vec<Cue>,
    scene: Scene,
}

impl Script {
    pub fn of(scene: &Scene) -> Self {
        let items = scene.items().into_iter().filter(|item| scene.is_visible(item));
        let mut timed: Vec<_> =
            items.enumerate().map(|(height, item)| (Timing::of(item), height, item)).collect();
        // Paper is there from the start. Ties keep their order from back to front.
        timed.sort_by_key(|(timing, _, item)| (item.kind() != ItemKind::Page, timing.began));

        let (mut cues, mut last, mut top) = (Vec::<Cue>::new(), None::<Timing>, 0);
        for (timing, height, item) in timed {
            let start = cues.last().zip(last).map_or(0.0, |(cue, last)| cue.end + last.pause_before(timing));
            let numbered = Arc::new(Item { created: cues.len() as i64, ..Item::clone(item) });
            cues.push(Cue { item: numbered, start, end: start + timing.seconds, is_on_top: height >= top });
            (last, top) = (Some(timing).filter(|_| item.kind() != ItemKind::Page), top.max(height));
        }
        Self { scene: Scene::new(cues.iter().map(|cue| cue.item.clone()), scene.layers().clone()), cues }
    }

    pub fn length(&self) -> f64 {
        self.cues.last().map_or(0.0, |last| last.end) + CLOSING
    }

    /// How many items are whole at `time`.
    pub fn finished_by(&self, time: f64) -> usize {
        self.cues.partition_point(|cue| cue.end <= time)
    }

    /// With only the first `count` items showing.
    pub fn scene_after(&self, count: usize) -> Scene {
        let mut scene = self.scene.clone();
        scene.until = Some(count as i64 - 1);
        scene
    }

    /// As much as has been drawn of the stroke that is under way at `time`.
    pub fn unfinished_at(&self, time: f64) -> Option<Item> {
        let Cue { item, start, .. } = self.cues.get(self.finished_by(time)).filter(|cue| cue.start < time)?;
        let mut points = paced(item.stroke()?);
        let elapsed = (time - start) * 1000.0;
        let reached = points.partition_point(|point| point.milliseconds <= elapsed).max(1);
        let tip = points.get(reached).map(|&next| {
            let last = points[reached - 1];
            last.lerp(next, (elapsed - last.milliseconds) / (next.milliseconds - last.milliseconds))
        });
        points.splice(reached.., tip);
        Some(item.with_points(&points))
    }

    /// Where the pen is at `time`, or is about to be.
    pub fn pen_at(&self, time: f64) -> Option<DVec2> {
        match self.unfinished_at(time) {
            Some(stroke) => stroke.geometry().outline().pop(),
            None => self.cues.get(self.finished_by(time)).map(|next| {
                next.item.stroke().map_or(next.item.bounds.centre(), |_| next.item.geometry().outline()[0])
            }),
        }
    }
}

#[derive(Clone, Copy)]
struct Timing {
    /// By the clock, in milliseconds.
    began: i64,
    ended: i64,
    /// As played.
    seconds: f64,
    least_pause: f64,
}

impl Timing {
    fn of(item: &Item) -> Self {
        let Some(stroke) = item.stroke() else {
            return Self {
                began: item.created,
                ended: item.created,
                seconds: 0.0,
                least_pause: FIGURE_PAUSE,
            };
        };
        let mut points = stroke.points.unpack();
        let [began, ended] = [points[0], points[points.len() - 1]]
            .map(|point| item.created.saturating_add(point.milliseconds as i64));
        pace(stroke, &mut points);
        Self {
            began,
            ended,
            seconds: points[points.len() - 1].milliseconds / 1000.0,
            least_pause: NATURAL_PAUSE,
        }
    }

    fn pause_before(self, next: Self) -> f64 {
        (next.began.saturating_sub(self.ended) as f64 / 1000.0).clamp(self.least_pause, LONGEST_PAUSE)
    }
}

fn paced(stroke: &Stroke) -> Vec<InkPoint> {
    let mut points = stroke.points.unpack();
    pace(stroke, &mut points);
    points
}

/// Gives the points the times at which they are played, from 0.
fn pace(stroke: &Stroke, points: &mut [InkPoint]) {
    let (length, [shortest, longest]) = (stroke.points.length(), NATURAL_SECONDS);
    let is_timed = points[points.len() - 1].milliseconds > points[0].milliseconds;
    let natural_rate = (length / stroke.style.width / NATURAL_SPEED).clamp(shortest, longest)
        / length.max(f64::MIN_POSITIVE);
    let (mut last, mut seconds) = (points[0], 0.0);
    for point in points {
        seconds += if is_timed {
            ((point.milliseconds - last.milliseconds) / 1000.0).clamp(0.0, LONGEST_HESITATION)
        } else {
            point.position.distance(last.position) * natural_rate
        };
        last = *point;
        point.milliseconds = seconds * 1000.0;
    }
}
