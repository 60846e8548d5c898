use std::sync::Arc;

use glam::DVec2;

use super::{DRAG_BEGINS, Sample};
use crate::editor::selection::is_editable;
use crate::editor::workspace::Workspace;
use crate::geometry::Rect;
use crate::ink::{self, Sweep};
use crate::model::{Change, Item};
use crate::settings::Eraser;

/// In screen pixels.
pub const ERASER_RADIUS: f64 = 8.0;

#[derive(Debug)]
pub struct Erasing {
    /// On the board, since the view may move between samples.
    last: DVec2,
    /// The solid figures that it began on, back to front. It is after the ink on them, and only a tap
    /// that finds none takes the top one.
    background_of: Vec<Arc<Item>>,
    is_idle_tap: bool,
    start: DVec2,
}

impl Erasing {
    pub fn begin(space: &mut Workspace, sample: Sample) -> Self {
        let (scene, last) = (space.board.scene(), sample.on_board(space));
        let background_of = scene
            .visible_in([Rect::around(last, 0.0)])
            .into_iter()
            .filter(|item| is_editable(scene, item) && item.geometry().covers(last));
        let mut erasing = Self {
            last,
            background_of: background_of.cloned().collect(),
            is_idle_tap: true,
            start: sample.pointer.position,
        };
        erasing.follow(space, sample);
        erasing
    }

    /// Erases along the whole way from the last sample, so that a quick swipe misses nothing.
    pub fn follow(&mut self, space: &mut Workspace, sample: Sample) {
        let view = space.camera.view();
        let sweep =
            Sweep { from: view.to_screen(self.last), to: sample.pointer.position, radius: ERASER_RADIUS };
        self.last = sample.on_board(space);

        let is_spared = |item: &Item| self.background_of.iter().any(|spared| spared.id == item.id);
        let touched = space.touched(sweep, |item| is_editable(space.board.scene(), item) && !is_spared(item));
        self.is_idle_tap &= touched.is_empty() && sample.pointer.position.distance(self.start) < DRAG_BEGINS;
        let mut change = Change::removing(touched.into_iter().cloned().collect());
        for item in
            change.removed.iter().filter(|_| space.settings.eraser == Eraser::Part).collect::<Vec<_>>()
        {
            let Some(stroke) = item.stroke() else { continue };
            let pieces = ink::cut(
                &stroke.points.unpack(),
                &item.geometry().discs(view),
                stroke.style.nib.is_curved(),
                sweep,
            );
            change.added.extend(
                pieces.iter().map(|piece| Arc::new(Item { id: space.fresh_id(), ..item.with_points(piece) })),
            );
        }
        space.board.stage(change);
        space.refresh_selection();
    }

    pub fn finish(mut self, space: &mut Workspace) {
        space
            .board
            .apply(Change::removing(Vec::from_iter(self.background_of.pop().filter(|_| self.is_idle_tap))));
        space.refresh_selection();
    }
}
