//! Snaps what is being dragged into line with other items, or onto the grid.

use glam::DVec2;

use super::EditorState;
use super::construction::{ANGLE_STEP, Construction};
use super::sample::Sample;
use super::selection::top_level_bounds;
use crate::geometry::{Grid, Rect};
use crate::model::Id;

/// A line attracts what is within this many pixels of it.
const SNAP_DISTANCE: f64 = 6.0;
/// Nothing snaps to an item that is smaller than this many pixels.
const MIN_TARGET_SIZE: f64 = 16.0;
/// With more lines than pixels to put them on, everything would snap to something.
const MAX_TARGETS: usize = 150;

#[derive(Debug, Default)]
pub struct Snapper {
    targets: Vec<Rect>,
    /// Lines on the board that show the last snap.
    pub guides: Vec<[DVec2; 2]>,
    /// The ends, centres and intersections that a point snaps to before anything else.
    construction: Option<Construction>,
    /// The one of those that the last point snapped to.
    pub snapped_to: Option<DVec2>,
}

impl Snapper {
    /// Takes the items in and around the view as targets, those nearest to `start` first. Each attracts
    /// only while it is in view.
    pub fn new(state: &EditorState, start: Rect, except: Option<Id>) -> Self {
        if !state.settings.snap_to_items {
            return Self::default();
        }
        let scene = state.scene();
        let visible = state.camera.visible();
        let is_large = |bounds: Rect| bounds.size().max_element() >= MIN_TARGET_SIZE * state.pixel_size();
        let mut near = scene.intersecting(visible.inflated(visible.size().min_element() / 4.0));
        near.retain(|item| {
            Some(item.id) != except
                && (is_large(item.bounds) || !item.groups.is_empty())
                && scene.is_visible(item)
                && item.connector().is_none()
        });
        let mut targets: Vec<Rect> =
            top_level_bounds(near).into_values().filter(|&bounds| is_large(bounds)).collect();
        let distance = |target: &Rect| target.centre().distance_squared(start.centre());
        targets.sort_unstable_by(|a, b| distance(a).total_cmp(&distance(b)));
        targets.truncate(MAX_TARGETS);
        Self { targets, ..Self::default() }
    }

    /// Makes a snapper for a gesture that begins at `sample`.
    pub fn at(state: &EditorState, sample: Sample) -> Self {
        Self::new(state, Rect::around(state.to_board(sample), 0.0), None)
    }

    /// Has it snap to the points of the lines and arcs in view too.
    pub fn with_construction(self, state: &EditorState, sample: Sample, except: Option<Id>) -> Self {
        let is_on = state.settings.snap_to_items && !state.replays_old_log;
        Self {
            construction: is_on.then(|| Construction::in_view(state, state.to_board(sample), except)),
            ..self
        }
    }

    /// Returns where on the board a sample points, snapped unless Ctrl is held.
    pub fn snap_point(&mut self, state: &EditorState, sample: Sample) -> DVec2 {
        let point = state.to_board(sample);
        self.snapped_to = self
            .construction
            .as_ref()
            .filter(|_| !sample.modifiers().ctrl)
            .and_then(|construction| construction.snap(state, point));
        if let Some(snapped) = self.snapped_to {
            self.guides.clear();
            return snapped;
        }
        point + self.snap_offset(state, Rect::around(point, 0.0), [!sample.modifiers().ctrl; 2])
    }

    /// Returns how far `moving` has to move to snap, along each axis for which `axes` is true.
    pub fn snap_offset(&mut self, state: &EditorState, moving: Rect, axes: [bool; 2]) -> DVec2 {
        let grid = Grid::at_zoom(state.camera.view().zoom).spacing;
        let mut offset = DVec2::ZERO;
        let mut matches = Vec::new();
        for axis in (0..2).filter(|&axis| axes[axis]) {
            let in_view = self
                .targets
                .iter()
                .filter(|target| state.replays_old_log || target.intersects(state.camera.visible()));
            let candidates = in_view.flat_map(|&target| {
                let lines = snap_lines(target, axis).into_iter();
                lines.flat_map(move |line| snap_lines(moving, axis).map(|own| (line - own, line, target)))
            });
            let nearest = candidates
                .filter(|(distance, ..)| distance.abs() <= SNAP_DISTANCE * state.pixel_size())
                .min_by(|(a, ..), (b, ..)| a.abs().total_cmp(&b.abs()));
            if let Some((distance, line, target)) = nearest {
                offset[axis] = distance;
                matches.push((axis, line, target));
            } else if state.settings.snap_to_grid {
                offset[axis] = (moving.min[axis] / grid).round() * grid - moving.min[axis];
            }
        }
        let guide = |(axis, line, target): (usize, f64, Rect)| {
            let Rect { mut min, mut max } = target.union(moving.translated(offset));
            min[axis] = line;
            max[axis] = line;
            [min, max]
        };
        self.guides = matches.into_iter().map(guide).collect();
        offset
    }
}

/// Returns `to`, rotated about `from` to the nearest multiple of `ANGLE_STEP`.
pub fn snap_angle(from: DVec2, to: DVec2) -> DVec2 {
    let direction = DVec2::from_angle(((to - from).to_angle() / ANGLE_STEP).round() * ANGLE_STEP);
    from + direction * direction.dot(to - from)
}

fn snap_lines(rect: Rect, axis: usize) -> [f64; 3] {
    [rect.min[axis], rect.centre()[axis], rect.max[axis]]
}
