use std::time::Duration;

use super::Sample;
use crate::board::{Change, Item, LiveStroke, Style};
use crate::editor::workspace::Workspace;
use crate::ink::{InkPoint, MOST_POINTS, Smoothing};

#[derive(Debug)]
pub struct Drawing {
    pub stroke: LiveStroke,
    began: Duration,
}

impl Drawing {
    /// `pen` is in screen pixels, and keeps that size on the board from now on.
    pub fn begin(space: &mut Workspace, pen: Style, sample: Sample) -> Self {
        let (pixel, pressure_from_speed) = (space.pixel(), sample.pointer.pressure.is_none());
        let smoothing = Smoothing { strength: space.settings.smoothing, pixel, pressure_from_speed };
        let template = Item {
            layer: space.active_layer().id,
            order: space.board.next_order(),
            created: space.time_of_day(sample.at),
            ..Item::stroke(
                space.fresh_id(),
                sample.on_board(space),
                Style { width: pen.width * pixel, ..pen },
                &[InkPoint::default()],
            )
        };
        let stroke = LiveStroke::begin(
            template,
            smoothing,
            point(space, sample, sample.at),
            sample.pointer.modifiers.shift,
        );
        Self { stroke, began: sample.at }
    }

    pub fn follow(&mut self, space: &Workspace, sample: Sample) {
        if self.stroke.sample_count() < MOST_POINTS {
            self.stroke.feed(point(space, sample, self.began));
        }
    }

    pub fn finish(self, space: &mut Workspace) {
        space.board.apply(Change::adding([self.stroke.item_from(0)]));
    }
}

fn point(space: &Workspace, sample: Sample, began: Duration) -> InkPoint {
    let shaped = |pressure: f64| pressure.clamp(0.0, 1.0).powf(space.settings.pressure_curve);
    InkPoint {
        position: sample.on_board(space),
        pressure: sample.pointer.pressure.map_or(InkPoint::ORDINARY_PRESSURE, shaped),
        milliseconds: sample.at.saturating_sub(began).as_secs_f64() * 1000.0,
        tilt: sample.pointer.tilt,
    }
}
