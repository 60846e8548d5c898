use std::time::Duration;

use glam::{DAffine2, DVec2};

use super::Sample;
use crate::editor::workspace::Workspace;
use crate::ink::{InkPoint, MAX_POINTS, Nib, RotatedRect, Sketch, Smoothing};
use crate::model::{
    Change, Connector, Figure, Head, Item, LiveStroke, Shape, ShapeKind, ShapeStyle, StrokeStyle,
};

/// A pen that stays within this many pixels for this many seconds is being held still.
const STILL: f64 = 4.0;
const HOLD: f64 = 0.7;
/// A stroke with more samples is no plain shape.
const MAX_SHAPE_SAMPLES: usize = 10_000;

#[derive(Debug)]
pub struct Drawing {
    pub stroke: LiveStroke,
    began: Duration,
    /// The pixel that the pen has kept near, and for how many seconds.
    rest: (DVec2, f64),
    /// What the stroke has been taken for. It is staged, and shows in place of the ink.
    pub shape: Option<Item>,
}

impl Drawing {
    /// `pen` is in screen pixels, and keeps that size on the board from now on.
    pub fn begin(space: &mut Workspace, pen: StrokeStyle, sample: Sample) -> Self {
        let (pixel, pressure_from_speed) = (space.pixel(), sample.pointer.pressure.is_none());
        let smoothing = Smoothing { strength: space.settings.smoothing, pixel, pressure_from_speed };
        let template = Item {
            layer: space.active_layer().id,
            order: space.board.next_order(),
            created: space.time_of_day(sample.at),
            ..Item::new_stroke(
                space.fresh_id(),
                sample.on_board(space),
                StrokeStyle { width: pen.width * pixel, ..pen },
                &[InkPoint::default()],
            )
        };
        let stroke = LiveStroke::begin(
            template,
            smoothing,
            point(space, sample, sample.at),
            sample.pointer.modifiers.shift,
        );
        Self { stroke, began: sample.at, rest: (sample.pointer.position, 0.0), shape: None }
    }

    pub fn follow(&mut self, space: &mut Workspace, sample: Sample) {
        let slack = if self.shape.is_some() { 3.0 * STILL } else { STILL };
        if sample.pointer.position.distance(self.rest.0) > slack {
            self.rest = (sample.pointer.position, 0.0);
            self.shape.take().into_iter().for_each(|_| space.board.revert());
        }
        if self.stroke.sample_count() < MAX_POINTS {
            self.stroke.feed(point(space, sample, self.began));
        }
    }

    pub fn tick(&mut self, space: &mut Workspace, dt: f64) {
        self.stroke.settle();
        self.rest.1 += dt;
        let has_just_held = (HOLD..HOLD + dt).contains(&self.rest.1);
        let may_be_shape =
            self.stroke.style().nib != Nib::Highlighter && self.stroke.sample_count() < MAX_SHAPE_SAMPLES;
        if has_just_held && may_be_shape && space.settings.hold_to_shape {
            let ink = self.stroke.item_from(0);
            self.shape = Sketch::recognise(&ink.geometry().outline(), space.pixel())
                .map(|sketch| shape_of(sketch, &ink, self.stroke.style()));
            self.shape = self.shape.take().map(|shape| space.bound_where_it_ends(shape));
            self.shape.iter().for_each(|shape| space.board.stage_item(shape.clone()));
        }
    }

    /// A shape is a step of its own after the ink's, so that undoing it gives the ink back.
    pub fn finish(self, space: &mut Workspace) {
        space.board.revert();
        space.board.apply(Change::adding([self.stroke.item_from(0)]));
        self.shape.into_iter().for_each(|shape| space.board.stage_item(shape));
        space.board.commit();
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

fn shape_of(sketch: Sketch, ink: &Item, pen: StrokeStyle) -> Item {
    let (ink, style) = (
        Item { placement: DAffine2::IDENTITY, ..ink.clone() },
        ShapeStyle { color: pen.color, width: pen.width, ..ShapeStyle::default() },
    );
    let line = |ends: [DVec2; 2], head| {
        ink.with_connector(Connector { heads: [Head::None, head], style, ..Connector::new(ends.into()) })
    };
    let boxed = |form, RotatedRect { centre, size, angle }| {
        let upright = ink.with_content(-size / 2.0, Figure::Shape(Shape { style, ..Shape::new(form, size) }));
        upright.transformed(DAffine2::from_angle_translation(angle, centre))
    };
    match sketch {
        Sketch::Line(ends) => line(ends, Head::None),
        Sketch::Arrow(ends) => line(ends, Head::Arrow),
        Sketch::Rectangle(rotated) => boxed(ShapeKind::Rectangle, rotated),
        Sketch::Ellipse(rotated) => boxed(ShapeKind::Ellipse, rotated),
        Sketch::Triangle(corners) => {
            let (triangle, origin) =
                Shape { style, ..Shape::new(ShapeKind::Triangle, DVec2::ONE) }.with_corners(&corners);
            ink.with_content(origin, Figure::Shape(triangle))
        }
    }
}
