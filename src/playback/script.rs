//! The schedule of a playback: when each change is made, in seconds from the start.

use std::sync::Arc;

use glam::DVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::versions::Versions;
use crate::geometry::Rect;
use crate::history::{Cause, Entry, revert_all};
use crate::ink::InkPoint;
use crate::model::{Board, Change, Id, Item, ItemKind, Layers, Scene, Stroke};

/// The longest pauses that are played, between items and within a stroke.
const MAX_PAUSE: f64 = 0.8;
const MAX_PAUSE_IN_STROKE: f64 = 0.4;
/// Ink without time stamps is played at this many pen widths per second.
const UNTIMED_SPEED: f64 = 220.0;
/// The minimum and maximum duration of a stroke without time stamps.
const UNTIMED_DURATION: [f64; 2] = [0.06, 1.5];
/// The minimum pause after a stroke.
const STROKE_PAUSE: f64 = 0.06;
/// Any other change is made at once, and is followed by at least this pause.
const FIGURE_PAUSE: f64 = 0.25;
/// The finished board stays this long at the end.
const FINAL_PAUSE: f64 = 0.5;
/// In the history view, every entry takes this long.
const HISTORY_STEP: f64 = 0.25;

/// One change and the time during which it is played. Only a new stroke takes any time.
#[derive(Debug)]
pub struct Step {
    pub change: Arc<Change>,
    pub start: f64,
    pub end: f64,
    /// When it really happened, in milliseconds since 1970, or 0 if that is unknown.
    pub time: i64,
}

#[derive(Debug)]
pub struct Script {
    pub steps: Vec<Step>,
    pub length: f64,
    pub versions: Versions,
    /// Strokes keep their own pace, with no pause shortened, so that they stay in step with sound.
    is_real_time: bool,
}

impl Script {
    /// Schedules how the visible items of `part` came to be, from a board's `entries`. Items that were
    /// erased within `area` are played too. Items that are older than the log are drawn first.
    pub fn replay(part: &Scene, area: Rect, entries: &[Entry]) -> Self {
        let (older, changes) = rewind(part, area, entries);
        let older = in_drawing_order(part, older)
            .into_iter()
            .map(|(timing, item)| (timing, Change { added: vec![item.clone()], ..Change::default() }));

        let mut steps: Vec<Step> = Vec::new();
        let mut last: Option<Timing> = None;
        for (timing, change) in older.chain(changes) {
            let previous_end = steps.last().map_or(0.0, |step| step.end);
            let start = previous_end + last.map_or(0.0, |last| last.pause_before(timing));
            let only_adds_pages =
                change.removed.is_empty() && change.added.iter().all(|item| item.kind() == ItemKind::Page);
            last = Some(timing).filter(|_| !only_adds_pages);
            steps.push(Step {
                change: Arc::new(change),
                start,
                end: start + timing.seconds,
                time: timing.ended,
            });
        }
        let versions =
            Versions::new(&[], part.layers().clone(), steps.iter().map(|step| step.change.clone()));
        Self {
            length: steps.last().map_or(0.0, |last| last.end) + FINAL_PAUSE,
            steps,
            versions,
            is_real_time: false,
        }
    }

    /// Schedules every entry exactly as it was made, at an even pace. They have led to `present`.
    pub fn history(present: &Scene, entries: Vec<Entry>) -> Self {
        let start = board_before(present, &entries);
        let initial = Vec::from_iter(start.scene().intersecting(Rect::EVERYTHING).into_iter().cloned());
        let changes = entries.iter().map(|entry| entry.change.clone());
        let versions = Versions::new(&initial, start.scene().layers().clone(), changes);
        let step = |(count, entry): (u32, Entry)| {
            let end = f64::from(count) * HISTORY_STEP;
            Step { change: entry.change, start: end, end, time: entry.time }
        };
        let steps: Vec<_> = (1..).zip(entries).map(step).collect();
        Self {
            length: steps.last().map_or(HISTORY_STEP, |last| last.end),
            steps,
            versions,
            is_real_time: false,
        }
    }

    /// Schedules `steps`, whose times are given, on a board that has the `initial` items.
    pub fn timed(initial: &[Arc<Item>], layers: Layers, steps: Vec<Step>, length: f64) -> Self {
        let versions = Versions::new(initial, layers, steps.iter().map(|step| step.change.clone()));
        Self { steps, length, versions, is_real_time: true }
    }

    /// Returns the number of steps that are complete at `time`.
    pub fn finished_by(&self, time: f64) -> usize {
        self.steps.partition_point(|step| step.end <= time)
    }

    /// Returns the drawn part of the stroke that is in progress at `time`.
    pub fn unfinished_at(&self, time: f64) -> Option<Item> {
        let Step { change, start, end, .. } =
            self.steps.get(self.finished_by(time)).filter(|step| step.start < time)?;
        let item = change.added.first()?;
        let mut points = self.played_points(item.stroke()?);
        let elapsed = (time - start) / (end - start) * points.last()?.milliseconds;
        let reached = points.partition_point(|point| point.milliseconds <= elapsed).max(1);
        let tip = points.get(reached).map(|&next| {
            let last = points[reached - 1];
            last.lerp(next, (elapsed - last.milliseconds) / (next.milliseconds - last.milliseconds))
        });
        points.splice(reached.., tip);
        Some(item.with_points(&points))
    }

    /// Returns a stroke's points, with times that are in proportion to those at which they are played.
    pub fn played_points(&self, stroke: &Stroke) -> Vec<InkPoint> {
        let mut points = stroke.points.unpack();
        if !self.is_real_time {
            retime(stroke, &mut points);
        }
        points
    }

    /// Returns the pen's position at `time`, or where the next item starts during a pause.
    pub fn pen_at(&self, time: f64) -> Option<DVec2> {
        match self.unfinished_at(time) {
            Some(stroke) => stroke.geometry().outline().pop(),
            None => {
                let next = self.steps.get(self.finished_by(time))?.change.items().last()?;
                Some(next.stroke().map_or(next.bounds.centre(), |_| next.geometry().outline()[0]))
            }
        }
    }
}

/// Returns the board as it was before `entries`, which have led to `present`.
pub fn board_before(present: &Scene, entries: &[Entry]) -> Board {
    let items = present.intersecting(Rect::EVERYTHING).into_iter().cloned().collect();
    let mut board = Board::new(items, present.layers().clone());
    board.apply(Arc::new(revert_all(&board, entries)));
    board
}

/// Goes back through `entries`. Returns the played items that are older than those, and the played part of each
/// entry, oldest first.
fn rewind<'a>(
    part: &'a Scene,
    area: Rect,
    entries: &'a [Entry],
) -> (Vec<&'a Arc<Item>>, Vec<(Timing, Change)>) {
    let mut items: FxHashMap<Id, &Arc<Item>> =
        part.visible_in([Rect::EVERYTHING]).into_iter().map(|item| (item.id, item)).collect();
    let mut played: FxHashSet<Id> = items.keys().copied().collect();
    let mut seen = FxHashSet::default();
    let mut changes = Vec::new();
    for entry in entries.iter().rev() {
        seen.extend(entry.change.added.iter().map(|item| item.id));
        // Going backwards, an item that is first met as it is removed is not on the board now.
        let erased = entry.change.removed.iter().filter(|item| seen.insert(item.id));
        played.extend(
            erased.filter(|item| part.is_visible(item) && item.bounds.intersects(area)).map(|item| item.id),
        );
        let is_played = |item: &&Arc<Item>| played.contains(&item.id);
        let [removed, added] =
            [&entry.change.removed, &entry.change.added].map(|side| side.iter().filter(is_played));
        for item in added.clone() {
            items.remove(&item.id);
        }
        items.extend(removed.clone().map(|item| (item.id, item)));
        let change =
            Change { removed: removed.cloned().collect(), added: added.cloned().collect(), layers: None };
        if !change.is_empty() {
            changes.push((Timing::of_entry(entry, &change), change));
        }
    }
    changes.reverse();
    (items.into_values().collect(), changes)
}

/// Sorts items that have no entries into the order in which they were probably made.
fn in_drawing_order<'a>(part: &Scene, items: Vec<&'a Arc<Item>>) -> Vec<(Timing, &'a Arc<Item>)> {
    let mut timed: Vec<_> =
        part.in_paint_order(items).into_iter().map(|item| (Timing::of(item), item)).collect();
    let pages = part.pages().into_iter().enumerate();
    let page_indexes: FxHashMap<Id, usize> = pages
        .flat_map(|(index, page)| part.contents_of(page).into_iter().map(move |item| (item.id, index)))
        .collect();
    // Pages are present from the start. Items with equal times go page by page, and from back to front.
    timed.sort_by_key(|(timing, item)| {
        (
            item.kind() != ItemKind::Page,
            timing.began,
            page_indexes.get(&item.id).copied().unwrap_or(usize::MAX),
        )
    });
    timed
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
    fn at_once(time: i64) -> Self {
        Self { began: time, ended: time, seconds: 0.0, min_pause: FIGURE_PAUSE }
    }

    /// `change` is the part of the entry that is played.
    fn of_entry(entry: &Entry, change: &Change) -> Self {
        match (entry.cause, &change.removed[..], &change.added[..]) {
            (Cause::Edit, [], [item]) => Self::of(item),
            _ => Self::at_once(entry.time),
        }
    }

    fn of(item: &Item) -> Self {
        let Some(stroke) = item.stroke() else {
            return Self::at_once(item.created);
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
