//! Drawing ink, and turning it into a shape when the pen is held still.

use std::time::Duration;

use glam::{DAffine2, DVec2};

use crate::editor::binding::bind_ends;
use crate::editor::sample::Sample;
use crate::editor::{Context, EditorState};
use crate::ink::{InkPoint, MAX_POINTS, Nib, Points, RotatedRect, Sketch, Smoothing};
use crate::model::{
    Connector, Content, Figure, Head, Item, LiveStroke, Operation, Shape, ShapeKind, ShapeStyle, Stroke,
    StrokeStyle,
};

/// A pen is being held still if it stays within this many pixels for this many seconds.
const HOLD_RADIUS: f64 = 4.0;
const HOLD_SECONDS: f64 = 0.7;
/// A stroke with more samples than this is not taken for a shape.
const MAX_SHAPE_SAMPLES: usize = 10_000;
/// A pen that has not moved for this many seconds has stopped, and gets no predicted tip.
const STOPPED_SECONDS: f64 = 0.02;

#[derive(Debug)]
pub struct Drawing {
    pub stroke: LiveStroke,
    began: Duration,
    /// The pixel that the pen has stayed near, and for how long.
    hold_position: DVec2,
    hold_seconds: f64,
    seconds_since_move: f64,
    /// The shape that the stroke has been recognised as, which is previewed in place of the ink.
    pub shape: Option<Item>,
}

impl Drawing {
    /// The width of `pen` is in screen pixels. The stroke keeps that size on the board from now on.
    pub fn begin(cx: &mut Context, pen: StrokeStyle, sample: Sample) -> Self {
        let pixel = cx.state.pixel_size();
        let smoothing = Smoothing {
            strength: cx.state.settings.smoothing,
            pixel,
            pressure_from_speed: sample.pointer.pressure.is_none(),
            removes_hook: sample.pointer.pressure.is_some()
                && cx.state.settings.smoothing > 0.0
                && !cx.state.replays_old_log,
        };
        let first = ink_point(cx.state, sample, sample.at);
        let style = StrokeStyle { width: pen.width * pixel, ..pen };
        let dot = Stroke { style, points: Points::pack(&[InkPoint::default()]), decoration: None };
        let template = cx.new_item(first.position, Content::Stroke(dot), sample.at);
        Self {
            stroke: LiveStroke::begin(template, smoothing, first, sample.modifiers().shift),
            began: sample.at,
            hold_position: sample.pixel(),
            hold_seconds: 0.0,
            seconds_since_move: 0.0,
            shape: None,
        }
    }

    pub fn update(&mut self, cx: &mut Context, sample: Sample) {
        let radius = if self.shape.is_some() { 3.0 * HOLD_RADIUS } else { HOLD_RADIUS };
        if sample.pixel().distance(self.hold_position) > radius {
            self.hold_position = sample.pixel();
            self.hold_seconds = 0.0;
            if self.shape.take().is_some() {
                cx.discard_preview();
            }
        }
        let count = self.stroke.sample_count();
        if count < MAX_POINTS {
            self.stroke.feed(ink_point(cx.state, sample, self.began));
        }
        if self.stroke.sample_count() > count {
            self.seconds_since_move = 0.0;
        }
    }

    pub fn predicted_tip(&self) -> Option<InkPoint> {
        self.stroke.predicted().filter(|_| self.seconds_since_move < STOPPED_SECONDS)
    }

    pub fn tick(&mut self, cx: &mut Context, dt: f64) {
        self.stroke.settle();
        self.hold_seconds += dt;
        self.seconds_since_move += dt;
        let has_just_held = (HOLD_SECONDS..HOLD_SECONDS + dt).contains(&self.hold_seconds);
        let may_be_shape =
            self.stroke.style().nib != Nib::Highlighter && self.stroke.sample_count() < MAX_SHAPE_SAMPLES;
        if has_just_held && may_be_shape && cx.state.settings.hold_to_shape {
            let ink = self.stroke.item_from(0);
            let sketch = Sketch::recognise(&ink.geometry().outline(), cx.state.pixel_size());
            self.shape = sketch.map(|sketch| bind_ends(cx, shape_of(sketch, &ink, self.stroke.style())));
            cx.preview(&[], self.shape.clone());
        }
    }

    /// A shape is a step of its own after the ink's, so that undoing it gives the ink back.
    pub fn finish(self, cx: &mut Context) {
        cx.apply([Operation::insert([self.stroke.item_from(0)])]);
        if let Some(shape) = self.shape {
            cx.apply([Operation::replace([shape])]);
        }
    }
}

fn ink_point(state: &EditorState, sample: Sample, began: Duration) -> InkPoint {
    let apply_curve = |pressure: f64| pressure.clamp(0.0, 1.0).powf(state.settings.pressure_curve);
    InkPoint {
        position: state.to_board(sample),
        pressure: sample.pointer.pressure.map_or(InkPoint::ORDINARY_PRESSURE, apply_curve),
        milliseconds: sample.at.saturating_sub(began).as_secs_f64() * 1000.0,
        tilt: sample.pointer.tilt,
    }
}

/// Returns the figure that replaces `ink`, with the same id.
fn shape_of(sketch: Sketch, ink: &Item, pen: StrokeStyle) -> Item {
    let template = Item { placement: DAffine2::IDENTITY, ..ink.clone() };
    let style = ShapeStyle { color: pen.color, width: pen.width, ..ShapeStyle::default() };
    let line = |ends: [DVec2; 2], head| {
        template.with_connector(Connector { heads: [Head::None, head], style, ..Connector::new(ends.into()) })
    };
    let in_box = |form, RotatedRect { centre, size, angle }| {
        let upright =
            template.with_content(-size / 2.0, Figure::Shape(Shape { style, ..Shape::new(form, size) }));
        upright.transformed(DAffine2::from_angle_translation(angle, centre))
    };
    match sketch {
        Sketch::Line(ends) => line(ends, Head::None),
        Sketch::Arrow(ends) => line(ends, Head::Arrow),
        Sketch::Rectangle(rect) => in_box(ShapeKind::Rectangle, rect),
        Sketch::Ellipse(rect) => in_box(ShapeKind::Ellipse, rect),
        Sketch::Triangle(corners) => {
            let (triangle, origin) =
                Shape { style, ..Shape::new(ShapeKind::Triangle, DVec2::ONE) }.with_corners(&corners);
            template.with_content(origin, Figure::Shape(triangle))
        }
    }
}
