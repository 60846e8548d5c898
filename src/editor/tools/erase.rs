//! The eraser.

use std::sync::Arc;

use glam::DVec2;

use crate::editor::Context;
use crate::editor::sample::{DRAG_THRESHOLD, Sample};
use crate::geometry::Rect;
use crate::ink::{self, Sweep};
use crate::model::Item;
use crate::settings::Eraser;

#[derive(Debug)]
pub struct Erasing {
    /// The last position is kept on the board, since the view may move between samples.
    last: DVec2,
    start_pixel: DVec2,
    /// The solid figures that the gesture began on, from back to front. The user is after the ink on
    /// them, so only a tap that finds no ink erases the top one.
    protected: Vec<Arc<Item>>,
    is_empty_tap: bool,
}

impl Erasing {
    pub fn begin(cx: &mut Context, sample: Sample) -> Self {
        let scene = cx.state.scene();
        let point = cx.state.to_board(sample);
        let under = scene.visible_in([Rect::around(point, 0.0)]).into_iter();
        let protected =
            under.filter(|item| scene.is_editable(item) && item.geometry().covers(point)).cloned().collect();
        let mut erasing = Self { last: point, start_pixel: sample.pixel(), protected, is_empty_tap: true };
        erasing.update(cx, sample);
        erasing
    }

    /// Erases along the whole way from the last sample, so that a quick swipe misses nothing.
    pub fn update(&mut self, cx: &mut Context, sample: Sample) {
        let view = cx.state.camera.view();
        let sweep = Sweep {
            from: view.to_screen(self.last),
            to: sample.pixel(),
            radius: cx.state.tools.eraser_radius(),
        };
        self.last = cx.state.to_board(sample);
        let can_erase = |item: &Item| {
            cx.state.scene().is_editable(item) && self.protected.iter().all(|other| other.id != item.id)
        };
        let touched: Vec<_> = cx.state.touched_by(sweep, can_erase).into_iter().cloned().collect();
        self.is_empty_tap &= touched.is_empty() && sample.pixel().distance(self.start_pixel) < DRAG_THRESHOLD;

        let mut remains = Vec::new();
        if cx.state.settings.eraser == Eraser::Part {
            for item in &touched {
                let Some(stroke) = item.stroke() else { continue };
                let discs = item.geometry().discs(view);
                for piece in ink::cut(&stroke.points.unpack(), &discs, stroke.style.nib.is_curved(), sweep) {
                    remains.push(Item { id: cx.new_id(), ..item.with_points(&piece) });
                }
            }
        }
        cx.preview(&touched, remains);
        cx.refresh_selection();
    }

    pub fn finish(mut self, cx: &mut Context) {
        if self.is_empty_tap {
            cx.preview(self.protected.pop().as_slice(), []);
        }
        cx.commit_preview();
    }
}
