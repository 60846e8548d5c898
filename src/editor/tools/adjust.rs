//! Moving, turning and resizing an instrument.

use std::f64::consts::TAU;

use glam::DVec2;

use crate::aids::{HANDLE_RADIUS, Instrument, InstrumentKind, InstrumentPart, describe_angle};
use crate::editor::construction::{Construction, round_angle};
use crate::editor::sample::Sample;
use crate::editor::{EditorState, Overlay};

/// The least and the greatest size of an instrument, in pixels. A compass closes further.
const MIN_SIZE: f64 = 120.0;
const MAX_SIZE: f64 = 4000.0;
const MIN_RADIUS: f64 = 8.0;

#[derive(Debug)]
pub struct Adjusting {
    /// The instrument as it was at the press.
    pub original: Instrument,
    part: InstrumentPart,
    grabbed: DVec2,
    construction: Construction,
    snapped_to: Option<DVec2>,
}

impl Adjusting {
    pub fn begin(
        state: &mut EditorState,
        original: Instrument,
        part: InstrumentPart,
        sample: Sample,
    ) -> Self {
        state.aids.put(original);
        let construction = Construction::in_view(state, original.origin, None);
        Self { original, part, grabbed: state.to_board(sample), construction, snapped_to: None }
    }

    pub fn update(&mut self, state: &mut EditorState, sample: Sample) {
        let Instrument { kind, origin, angle, size, arm } = self.original;
        let point = state.to_board(sample);
        let pixel = state.pixel_size();
        let snaps = !sample.modifiers().ctrl;
        let turn = (point - origin).to_angle() - (self.grabbed - origin).to_angle();
        // A direction snaps to the points of the board, or else to a round angle from `base`.
        let aim = |direction: f64, base: f64| {
            if snaps {
                self.construction.aim(origin, direction).unwrap_or(base + round_angle(direction - base))
            } else {
                direction
            }
        };
        let dragged = |from: DVec2| from + point - self.grabbed;
        let snap = |from: DVec2| self.construction.snap(state, dragged(from)).filter(|_| snaps);
        let mut adjusted = self.original;
        match self.part {
            InstrumentPart::Body => {
                self.snapped_to = snap(origin);
                adjusted.origin = self.snapped_to.unwrap_or(dragged(origin));
            }
            InstrumentPart::Turn => adjusted.angle = aim(angle + turn, 0.0),
            InstrumentPart::Arm => {
                adjusted.arm = (angle - aim(angle - arm + turn, angle) + 1e-9).rem_euclid(TAU) - 1e-9
            }
            InstrumentPart::Resize if kind == InstrumentKind::Compass => {
                let pencil = self.original.to_board(DVec2::X);
                self.snapped_to = snap(pencil).filter(|tip| tip.distance(origin) >= MIN_RADIUS * pixel);
                let reach = self.snapped_to.unwrap_or(dragged(pencil)) - origin;
                let is_rounded = snaps && self.snapped_to.is_none();
                let radius = if is_rounded {
                    state.scale_at(origin).to_nearest_tick(reach.length())
                } else {
                    reach.length()
                };
                adjusted.angle = reach.to_angle();
                adjusted.size = radius.max(MIN_RADIUS * pixel);
            }
            InstrumentPart::Resize => {
                let factor = point.distance(origin) / self.grabbed.distance(origin).max(pixel);
                adjusted.size = (size * factor).clamp(MIN_SIZE * pixel, MAX_SIZE * pixel);
            }
            InstrumentPart::Close | InstrumentPart::Pencil | InstrumentPart::Edge(_) => {}
        }
        state.aids.put(adjusted);
    }

    pub fn release(self, state: &mut EditorState) {
        let is_still_on_handle =
            state.to_board(state.pointer).distance(self.grabbed) <= HANDLE_RADIUS * state.pixel_size();
        if self.part == InstrumentPart::Close && is_still_on_handle {
            state.aids.put_away(self.original.kind);
        }
    }

    pub fn add_to_overlay(&self, state: &EditorState, overlay: &mut Overlay) {
        overlay.snapped_to = self.snapped_to;
        if let Some(instrument) =
            state.aids.instrument(self.original.kind).filter(|_| self.part == InstrumentPart::Turn)
        {
            overlay.reading =
                Some((instrument.origin, describe_angle((1e-9 - instrument.angle).rem_euclid(TAU))));
        }
    }
}
