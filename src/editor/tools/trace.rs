//! Drawing along an instrument's edge, or with the compass.

use std::f64::consts::TAU;
use std::time::Duration;

use glam::DVec2;

use super::exact_ink;
use crate::aids::{Instrument, InstrumentKind, describe_angle};
use crate::editor::construction::{Construction, POINT_REACH, round_angle};
use crate::editor::sample::Sample;
use crate::editor::{Context, EditorState, Overlay};
use crate::geometry::{Curve, wrapped_angle};
use crate::model::Item;

/// An arc's points are close enough for the lines between them to be within this many pixels of it.
const TOLERANCE: f64 = 0.01;

/// Places on the curve are distances along it.
#[derive(Debug)]
pub struct Tracing {
    instrument: Instrument,
    curve: Curve,
    template: Item,
    began: Duration,
    /// The points on the curve that an end snaps to.
    stops: Vec<DVec2>,
    /// Where the pointer is on the board, and the place that it has taken the pen to, before snapping.
    pointer: DVec2,
    reached: f64,
    ends: [f64; 2],
    /// The least and the greatest place so far. A compass that swings to and fro keeps all that it has drawn.
    swept: [f64; 2],
}

impl Tracing {
    pub fn begin(cx: &mut Context, instrument: Instrument, curve: Curve, sample: Sample) -> Self {
        let pointer = cx.state.to_board(sample);
        let mut stops = Construction::in_view(cx.state, pointer, None).points_on(curve);
        let is_compass = instrument.kind == InstrumentKind::Compass;
        stops.extend(
            matches!(curve, Curve::Segment(_))
                .then(|| curve.point_at(curve.distance_along(instrument.origin))),
        );
        let reached = if is_compass {
            curve.length() / 2.0
        } else {
            curve.distance_along(pointer).clamp(0.0, curve.length())
        };
        let template = exact_ink::template(cx, sample.at);
        let mut tracing = Self {
            instrument,
            curve,
            template,
            began: sample.at,
            stops,
            pointer,
            reached,
            ends: [reached; 2],
            swept: [reached; 2],
        };
        if !sample.modifiers().ctrl {
            tracing.ends = [tracing.stop_near(reached, cx.state).unwrap_or(reached); 2];
            tracing.swept = tracing.ends;
        }
        tracing
    }

    pub fn update(&mut self, cx: &mut Context, sample: Sample) {
        let last = std::mem::replace(&mut self.pointer, cx.state.to_board(sample));
        let start = self.ends[0];
        let length = self.curve.length();
        self.reached = if self.instrument.kind == InstrumentKind::Compass {
            let [before, now] = [last, self.pointer].map(|point| (point - self.instrument.origin).to_angle());
            (self.reached + wrapped_angle(now - before) * self.instrument.size)
                .max(self.swept[1] - length)
                .min(self.swept[0] + length)
        } else {
            self.curve.distance_along(self.pointer).clamp(0.0, length)
        };
        let rounded = match self.curve {
            Curve::Segment(_) => {
                cx.state.scale_at(self.instrument.origin).to_nearest_tick(self.reached - start)
            }
            Curve::Arc { radius, .. } => round_angle((self.reached - start) / radius) * radius,
        };
        self.ends[1] = if sample.modifiers().ctrl {
            self.reached
        } else {
            self.stop_near(self.reached, cx.state).unwrap_or(start + rounded)
        };
        if self.instrument.kind == InstrumentKind::Compass {
            let angle = self.instrument.angle + self.ends[1] / self.instrument.size - TAU / 2.0;
            cx.state.aids.put(Instrument { angle, ..self.instrument });
        }
        let pixel = cx.state.pixel_size();
        self.swept = [self.swept[0].min(self.ends[1]), self.swept[1].max(self.ends[1])];
        let [from, to] = self.drawn();
        let is_dot = (to - from).abs() < pixel;
        let path = if is_dot {
            vec![self.curve.point_at(start)]
        } else {
            self.curve.between([from, to], TOLERANCE * pixel)
        };
        cx.preview_item(exact_ink::along(&self.template, &path, sample.at.saturating_sub(self.began)));
    }

    pub fn add_to_overlay(&self, state: &EditorState, overlay: &mut Overlay) {
        let length = (self.drawn()[1] - self.drawn()[0]).abs();
        let text = match self.curve {
            Curve::Segment(_) => state.scale_at(self.instrument.origin).describe(length),
            Curve::Arc { radius, .. } => describe_angle(length / radius),
        };
        let tip = self.curve.point_at(self.ends[1]);
        overlay.reading = Some((tip, text));
        overlay.snapped_to = self
            .stop_near(self.ends[1], state)
            .filter(|&stop| (stop - self.ends[1]).abs() < TOLERANCE * state.pixel_size())
            .map(|_| tip);
    }

    /// Returns the ends of the ink, in the order in which it is drawn.
    fn drawn(&self) -> [f64; 2] {
        let [least, greatest] = [self.swept[0], self.swept[1].min(self.swept[0] + self.curve.length())];
        match self.instrument.kind {
            InstrumentKind::Compass if self.ends[1] < self.ends[0] => [greatest, least],
            InstrumentKind::Compass => [least, greatest],
            _ => self.ends,
        }
    }

    fn stop_near(&self, place: f64, state: &EditorState) -> Option<f64> {
        let offset_to = |&stop: &DVec2| match (self.curve, self.curve.distance_along(stop) - place) {
            (Curve::Arc { radius, .. }, offset) => wrapped_angle(offset / radius) * radius,
            (Curve::Segment(_), offset) => offset,
        };
        let offsets = self
            .stops
            .iter()
            .map(offset_to)
            .filter(|offset| offset.abs() <= POINT_REACH * state.pixel_size());
        offsets.min_by(|a, b| a.abs().total_cmp(&b.abs())).map(|offset| place + offset)
    }
}
