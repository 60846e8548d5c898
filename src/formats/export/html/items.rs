//! The items of a lesson that were ever in the teacher's view, each with the times between which it shows.

use std::io;
use std::sync::Arc;

use glam::DVec2;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::formats::export::web::Drawing;
use crate::ink::{decimal_step, rounded};
use crate::jobs::Progress;
use crate::lesson::Lesson;
use crate::model::{Id, Item};
use crate::render::Appearance;

#[derive(Serialize)]
pub struct TimedItem {
    /// An index into the drawings.
    drawing: usize,
    at: DVec2,
    from: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    until: Option<f64>,
    /// For a stroke that is drawn from `from` on, the milliseconds between each point and the one before.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pace: Vec<i64>,
}

/// One version of an item, for as long as it is on the board.
struct Version {
    item: Arc<Item>,
    /// The number of steps that have been made once it is there.
    step_count: usize,
    until: Option<f64>,
    was_seen: bool,
}

/// Returns the items from back to front, and the JSON of each of their drawings.
pub fn collect(
    lesson: &Lesson,
    appearance: Appearance,
    progress: &Progress,
) -> io::Result<(Vec<TimedItem>, IndexSet<String>)> {
    let script = &lesson.script;
    let mut versions = seen_versions(lesson, progress)?;
    versions.sort_by_cached_key(|Version { item, step_count, .. }| {
        (script.versions.scene_after(*step_count).layers().rank(item.layer), item.order.clone(), item.id)
    });
    let mut drawings = IndexSet::new();
    let mut items = Vec::new();
    for (index, Version { item, step_count, until, .. }) in versions.iter().enumerate() {
        progress.checkpoint(index, versions.len())?;
        let (at, drawing) = Drawing::of(item, &script.versions.scene_after(*step_count), appearance)?;
        let [start, end] = step_count
            .checked_sub(1)
            .map_or([0.0; 2], |step| [script.steps[step].start, script.steps[step].end]);
        let stroke = item.stroke().filter(|_| drawing.is_ink() && start < end);
        let points = stroke.map(|stroke| script.played_points(stroke)).unwrap_or_default();
        let scale = points.last().map_or(0.0, |last| 1000.0 * (end - start) / last.milliseconds);
        let times = Vec::from_iter(points.iter().map(|point| (point.milliseconds * scale) as i64));
        let decimals = decimal_step(item.bounds.size().max_element() * 1e-3);
        items.push(TimedItem {
            drawing: drawings.insert_full(serde_json::to_string(&drawing)?).0,
            at: at.map(|coordinate| rounded(coordinate, decimals)),
            from: rounded(if stroke.is_some() { start } else { end }, 3),
            until: until.map(|time| rounded(time, 3)),
            pace: times.windows(2).map(|pair| pair[1] - pair[0]).collect(),
        });
    }
    Ok((items, drawings))
}

fn seen_versions(lesson: &Lesson, progress: &Progress) -> io::Result<Vec<Version>> {
    let script = &lesson.script;
    let version = |item: &Arc<Item>, step_count| Version {
        item: item.clone(),
        step_count,
        until: None,
        was_seen: false,
    };
    let start = script.versions.board_after(0);
    let mut living: FxHashMap<Id, Version> =
        start.items().into_iter().map(|item| (item.id, version(item, 0))).collect();
    let mut ended = Vec::new();
    let mut step_count = 0;
    let mut area = None;
    let mut times = Vec::from_iter(script.steps.iter().map(|step| step.end));
    times.extend(lesson.views.iter().map(|(time, _)| *time).chain(lesson.aids.iter().map(|(time, _)| *time)));
    times.sort_by(f64::total_cmp);
    for time in times {
        progress.checkpoint(0, 1)?;
        let shown = lesson.aids_at(time).uncovered(lesson.area_at(time));
        let mut is_all_new = area.replace(shown) != Some(shown);
        for step in &script.steps[step_count..script.finished_by(time)] {
            step_count += 1;
            is_all_new |= step.change.layers.is_some();
            let gone = step.change.items().filter_map(|item| living.remove(&item.id));
            ended.extend(gone.map(|version| Version { until: Some(step.end), ..version }));
            for item in &step.change.added {
                living.insert(
                    item.id,
                    Version { was_seen: item.bounds.intersects(shown), ..version(item, step_count) },
                );
            }
        }
        if is_all_new {
            let scene = script.versions.scene_after(step_count);
            for item in scene.intersecting(shown).into_iter().filter(|item| scene.is_visible(item)) {
                living.entry(item.id).and_modify(|version| version.was_seen = true);
            }
        }
    }
    Ok(ended.into_iter().chain(living.into_values()).filter(|version| version.was_seen).collect())
}
