//! Pulls what is being dragged into line with other items, or onto the grid.

use glam::DVec2;

use super::selection::units;
use super::tools::Sample;
use super::workspace::Workspace;
use crate::geometry::{Grid, Rect};
use crate::model::Id;

/// In pixels: how near a line pulls, and the size below which an item is only texture.
const PULL: f64 = 6.0;
const SMALLEST_TARGET: f64 = 16.0;
/// With more lines than pixels to put them on, everything would snap to something.
const MAX_TARGETS: usize = 150;

#[derive(Debug, Default)]
pub struct Snapper {
    targets: Vec<Rect>,
    /// Lines on the board that show the last snap.
    pub guides: Vec<[DVec2; 2]>,
}

fn lines(rect: Rect, axis: usize) -> [f64; 3] {
    [rect.min[axis], rect.centre()[axis], rect.max[axis]]
}

impl Snapper {
    /// Takes as targets the items in and around the view, nearest to `start` first.
    pub fn new(space: &Workspace, start: Rect, except: Option<Id>) -> Self {
        if !space.settings.snap_to_items {
            return Self::default();
        }
        let (scene, visible) = (space.board.scene(), space.camera.visible());
        let is_large = |bounds: Rect| bounds.size().max_element() >= SMALLEST_TARGET * space.pixel();
        let mut near = scene.intersecting(visible.inflated(visible.size().min_element() / 4.0));
        near.retain(|item| {
            Some(item.id) != except
                && (is_large(item.bounds) || !item.groups.is_empty())
                && scene.is_visible(item)
                && item.connector().is_none()
        });
        let mut targets: Vec<Rect> =
            units(near).into_iter().map(|(_, bounds)| bounds).filter(|&bounds| is_large(bounds)).collect();
        let distance = |target: &Rect| target.centre().distance_squared(start.centre());
        targets.sort_unstable_by(|a, b| distance(a).total_cmp(&distance(b)));
        targets.truncate(MAX_TARGETS);
        Self { targets, guides: Vec::new() }
    }

    /// Where on the board a sample points, pulled into line unless Ctrl is held.
    pub fn point(&mut self, space: &Workspace, sample: Sample) -> DVec2 {
        let point = sample.on_board(space);
        point + self.pull(space, Rect::around(point, 0.0), [!sample.pointer.modifiers.ctrl; 2])
    }

    /// How far to move `moving` along each of the `free` axes.
    pub fn pull(&mut self, space: &Workspace, moving: Rect, free: [bool; 2]) -> DVec2 {
        let grid = Grid::at_zoom(space.camera.view().zoom).spacing;
        let (mut pull, mut matched) = (DVec2::ZERO, Vec::new());
        for axis in (0..2).filter(|&axis| free[axis]) {
            let pairs = self.targets.iter().flat_map(|&target| {
                lines(target, axis)
                    .into_iter()
                    .flat_map(move |line| lines(moving, axis).map(|own| (line - own, line, target)))
            });
            let nearest = pairs
                .filter(|pair| pair.0.abs() <= PULL * space.pixel())
                .min_by(|a, b| a.0.abs().total_cmp(&b.0.abs()));
            if let Some((offset, line, target)) = nearest {
                pull[axis] = offset;
                matched.push((axis, line, target));
            } else if space.settings.snap_to_grid {
                pull[axis] = (moving.min[axis] / grid).round() * grid - moving.min[axis];
            }
        }
        let guide = |(axis, line, target): (usize, f64, Rect)| {
            let Rect { mut min, mut max } = target.union(moving.translated(pull));
            (min[axis], max[axis]) = (line, line);
            [min, max]
        };
        self.guides = matched.into_iter().map(guide).collect();
        pull
    }
}
