//! The gesture in progress. Its data exists only while it lasts.

use std::f64::consts::PI;
use std::time::Duration;

use glam::DVec2;

use super::adjust::Adjusting;
use super::connect::Connecting;
use super::draw::Drawing;
use super::erase::Erasing;
use super::reshape::Reshaping;
use super::select::{AreaSelecting, AreaShape, DragStart, Pressing};
use super::select_pdf_text::PdfTextSelecting;
use super::shape::Shaping;
use super::trace::Tracing;
use super::transform::Transforming;
use super::{Nudging, Panning};
use crate::aids::describe_angle;
use crate::editor::actions::next_box;
use crate::editor::sample::{DRAG_THRESHOLD, Sample};
use crate::editor::{Context, EditorState, Grip, Overlay, Selection, handles, typing};
use crate::geometry::View;
use crate::model::{BindTarget, Board};

#[derive(Debug, Default)]
pub enum Gesture {
    #[default]
    Idle,
    Drawing(Box<Drawing>),
    Erasing(Erasing),
    Panning(Panning),
    /// The select tool is down, and may yet become a click, a drag or a long press.
    Pressing(Pressing),
    AreaSelecting(AreaSelecting),
    Transforming(Box<Transforming>),
    Nudging(Box<Nudging>),
    Shaping(Box<Shaping>),
    Connecting(Box<Connecting>),
    Reshaping(Reshaping),
    /// A button that adds a box in this direction is down. A click adds the box, and a drag draws an arrow.
    Adding(DVec2, Sample),
    SelectingText,
    SelectingPdfText(PdfTextSelecting),
    Lasering,
    Adjusting(Box<Adjusting>),
    Tracing(Box<Tracing>),
    /// The curtain is being dragged, by a point that is this fraction of the window below its edge.
    MovingCurtain(f64),
}

impl Gesture {
    /// Follows the pointer. Returns the next gesture if this one has turned into another.
    pub fn update(&mut self, cx: &mut Context, sample: Sample) -> Option<Self> {
        let point = cx.state.to_board(sample);
        match self {
            Self::Idle | Self::Nudging(_) => {}
            Self::Drawing(drawing) => drawing.update(cx, sample),
            Self::Erasing(erasing) => erasing.update(cx, sample),
            Self::Panning(panning) => panning.update(&mut cx.state.camera, sample.at, sample.pixel()),
            Self::Pressing(pressing) => {
                let mut next = match pressing.update(cx, sample)? {
                    DragStart::Move(anchor) if handles::is_on_label(cx.state, anchor) => {
                        Self::Reshaping(Reshaping::begin(cx.state, Grip::Label, pressing.press)?)
                    }
                    DragStart::Move(anchor) => {
                        Self::Transforming(Box::new(Transforming::moving(cx, anchor, sample)))
                    }
                    DragStart::Marquee(anchor, press) => {
                        Self::AreaSelecting(AreaSelecting::begin(cx.state, anchor, press, AreaShape::Marquee))
                    }
                };
                next.update(cx, sample);
                return Some(next);
            }
            Self::Adding(_, press) => {
                let is_dragged = press.pixel().distance(sample.pixel()) >= 2.0 * DRAG_THRESHOLD;
                let source = cx.state.selection.single().filter(|_| is_dragged)?.clone();
                let mut connecting = Connecting::from_item(cx, cx.state.tools.elbow_arrow(), &source, *press);
                cx.state.selection = Selection::default();
                connecting.update(cx, sample);
                return Some(Self::Connecting(Box::new(connecting)));
            }
            Self::AreaSelecting(selecting) => selecting.update(cx.state, sample),
            Self::Transforming(transforming) => transforming.update(cx, sample),
            Self::Shaping(shaping) => shaping.update(cx, sample),
            Self::Connecting(connecting) => connecting.update(cx, sample),
            Self::Reshaping(reshaping) => reshaping.update(cx, sample),
            Self::SelectingText => {
                typing::edit(cx, |text| {
                    let offset = text.offset_at(point);
                    text.edit(|buffer| buffer.move_to(offset, true));
                });
            }
            Self::SelectingPdfText(selecting) => selecting.update(cx.state, point),
            Self::Lasering => cx.state.laser.line_to(point),
            Self::Adjusting(adjusting) => adjusting.update(cx.state, sample),
            Self::Tracing(tracing) => tracing.update(cx, sample),
            Self::MovingCurtain(offset) => {
                cx.state.aids.curtain =
                    Some((sample.pixel().y / cx.state.camera.viewport().y - *offset).clamp(0.0, 1.0))
            }
        }
        None
    }

    /// Ends the gesture and keeps its work. `released` is when the pointer let go, if that is what ended it.
    pub fn finish(self, cx: &mut Context, released: Option<Duration>) {
        match (self, released) {
            (Self::Drawing(drawing), _) => drawing.finish(cx),
            (Self::Erasing(erasing), _) => erasing.finish(cx),
            (Self::Shaping(shaping), _) => shaping.finish(cx),
            (Self::Connecting(connecting), _) => connecting.finish(cx),
            (Self::Reshaping(reshaping), _) => reshaping.finish(cx),
            (Self::AreaSelecting(selecting), _) => selecting.select(cx.state),
            (Self::Transforming(transforming), Some(_)) => transforming.release(cx),
            (Self::Transforming(transforming), None) => transforming.finish(cx),
            (Self::Nudging(nudging), _) => nudging.transforming.finish(cx),
            (Self::Panning(panning), Some(at)) => panning.release(&mut cx.state.camera, at),
            (Self::Pressing(pressing), Some(_)) => pressing.click(cx),
            (Self::Adding(direction, _), Some(_)) => next_box::add(cx, direction),
            (Self::Adjusting(adjusting), Some(_)) => adjusting.release(cx.state),
            (Self::Tracing(_), _) => cx.commit_preview(),
            // A curtain that has been pulled right down is gone.
            (Self::MovingCurtain(_), _) => drop(cx.state.aids.curtain.take_if(|top| *top > 0.98)),
            (
                Self::Idle
                | Self::Panning(_)
                | Self::Adding(..)
                | Self::Pressing(_)
                | Self::SelectingText
                | Self::SelectingPdfText(_)
                | Self::Adjusting(_)
                | Self::Lasering,
                _,
            ) => {}
        }
    }

    /// Ends the gesture as though it had never begun.
    pub fn cancel(self, cx: &mut Context) {
        if cx.state.text.is_none() {
            cx.discard_preview();
        }
        match self {
            Self::AreaSelecting(selecting) => selecting.cancel(cx),
            Self::Adjusting(adjusting) => cx.state.aids.put(adjusting.original),
            _ => cx.refresh_selection(),
        }
    }

    /// Returns whether holding the pointer near the window's edge scrolls the board.
    pub fn auto_scrolls(&self) -> bool {
        match self {
            Self::AreaSelecting(_)
            | Self::Transforming(_)
            | Self::Shaping(_)
            | Self::Reshaping(_)
            | Self::SelectingPdfText(_) => true,
            Self::Connecting(_) => !self.awaits_click(),
            _ => false,
        }
    }

    /// Returns the items that it is moving, by a drag or by a key.
    pub fn transforming(&self) -> Option<&Transforming> {
        match self {
            Self::Transforming(transforming) => Some(transforming),
            Self::Nudging(nudging) => Some(&nudging.transforming),
            _ => None,
        }
    }

    /// Updates what is only for show, which is too slow to do for every sample.
    pub fn prepare_frame(&mut self, cx: &mut Context) {
        match self {
            Self::AreaSelecting(selecting) => selecting.refresh(cx.state),
            Self::Transforming(transforming) => transforming.refresh(cx),
            Self::Nudging(nudging) => nudging.transforming.refresh(cx),
            _ => {}
        }
    }

    /// Returns whether it goes on while no button is held.
    pub fn awaits_click(&self) -> bool {
        matches!(self, Self::Connecting(connecting) if connecting.awaits_click())
    }

    pub fn add_to_overlay(&self, state: &EditorState, board: &Board, view: View, overlay: &mut Overlay) {
        let (snapper, item) = match self {
            Self::Transforming(transforming) => return transforming.add_to_overlay(state, view, overlay),
            Self::Nudging(nudging) => return nudging.transforming.add_to_overlay(state, view, overlay),
            Self::AreaSelecting(selecting) => return selecting.add_to_overlay(overlay),
            Self::Adjusting(adjusting) => return adjusting.add_to_overlay(state, overlay),
            Self::Tracing(tracing) => return tracing.add_to_overlay(state, overlay),
            Self::Shaping(shaping) => (&shaping.snapper, None),
            Self::Connecting(connecting) => (&connecting.snapper, state.preview.get(board, connecting.id())),
            Self::Reshaping(reshaping) => (&reshaping.snapper, state.preview.get(board, reshaping.id())),
            _ => return,
        };
        let bindings =
            item.and_then(|item| item.connector()).into_iter().flat_map(|line| line.bindings).flatten();
        overlay.guides = snapper.guides.clone();
        overlay.snapped_to = snapper.snapped_to;
        if let Self::Connecting(connecting) = self
            && let Some([from, to]) = connecting.measured_segment().filter(|[from, to]| from != to)
        {
            let slope = (1e-9 - (to - from).to_angle()).rem_euclid(PI);
            overlay.reading = Some((
                to,
                format!("{}   {}", state.scale_at(from).describe(from.distance(to)), describe_angle(slope)),
            ));
        }
        overlay.targets = bindings
            .filter_map(|binding| Some(BindTarget::of(board.get(binding.to)?)?.for_binding(binding).outline))
            .collect();
    }
}
