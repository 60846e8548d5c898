//! What a press would do where the pointer is, and the gesture that it begins.

use glam::DVec2;

use super::adjust::Adjusting;
use super::connect::Connecting;
use super::draw::Drawing;
use super::erase::Erasing;
use super::reshape::{Reshaping, remove_vertex, with_track_size};
use super::select::{AreaSelecting, AreaShape};
use super::select_pdf_text::PdfTextSelecting;
use super::shape::Shaping;
use super::trace::Tracing;
use super::transform::Transforming;
use super::{Gesture, Panning, Pressing, marks};
use crate::aids::{Instrument, InstrumentKind, InstrumentPart};
use crate::editor::actions::{edit, styling};
use crate::editor::sample::{DRAG_THRESHOLD, Sample};
use crate::editor::{Context, EditorEvent, EditorState, Grip, Handle, Tool, handles, typing};
use crate::geometry::Rect;
use crate::model::{Figure, Item, ItemKind, StrokeStyle};

/// What a press would do, which the cursor shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PressAction {
    Select,
    Move,
    Handle(Handle),
    Lasso,
    Pan,
    Draw(StrokeStyle),
    Erase,
    InsertSpace,
    CreateFigure,
    PlaceCaret,
    SelectPdfText,
    PickColor,
    Laser,
    Listen,
    Mark,
    UseInstrument(Instrument, InstrumentPart),
    MoveCurtain,
}

/// Returns what a press would do where the pointer is. `erases` says that a pen's eraser or button is in use.
pub fn press_action(state: &EditorState, gesture: &Gesture, erases: bool) -> PressAction {
    let point = state.to_board(state.pointer);
    let source_box = state.text.as_ref().and_then(|text| text.source_box());
    let is_on_text = |item: &Item| {
        item.bounds.inflated(DRAG_THRESHOLD * state.pixel_size()).contains(point)
            && (item.geometry().covers(point) || item.kind() == ItemKind::Text)
    };
    match (state.tools.tool, gesture) {
        (_, Gesture::Panning(_)) => PressAction::Pan,
        _ if state.eyedropper.is_some() => PressAction::PickColor,
        _ if state.is_behind_curtain(state.pointer_position()) => PressAction::MoveCurtain,
        _ if let Some((instrument, part)) = instrument_at(state, point, erases) => {
            PressAction::UseInstrument(instrument, part)
        }
        _ if state.typed_item().map(|item| &**item).into_iter().chain(source_box).any(is_on_text) => {
            PressAction::PlaceCaret
        }
        (Tool::Lasso, _) => PressAction::Lasso,
        (Tool::Laser, _) => PressAction::Laser,
        (Tool::Listen, _) if !erases => PressAction::Listen,
        (Tool::PdfText, _) if state.view_only || !erases => PressAction::SelectPdfText,
        _ if state.view_only => PressAction::Pan,
        _ if erases => PressAction::Erase,
        _ if let Some(pen) = state.tools.pen() => PressAction::Draw(pen),
        (Tool::Eraser, _) => PressAction::Erase,
        (Tool::AngleMark | Tool::EqualMark, _) => PressAction::Mark,
        (Tool::InsertSpace, _) => PressAction::InsertSpace,
        (Tool::Hand, _) => PressAction::Pan,
        (Tool::Select, Gesture::Transforming(_)) => PressAction::Move,
        (Tool::Select, Gesture::Idle) => match handles::at(state, state.pointer_position()) {
            Some(handle) => PressAction::Handle(handle),
            None if handles::is_inside_selection(state, point) => PressAction::Move,
            None => PressAction::Select,
        },
        (Tool::Select, _) => PressAction::Select,
        _ => PressAction::CreateFigure,
    }
}

/// The eraser and the laser work through an instrument's body, and nothing draws on a board that can only be viewed.
fn instrument_at(state: &EditorState, point: DVec2, erases: bool) -> Option<(Instrument, InstrumentPart)> {
    let draws = state.tools.pen().is_some() && !erases && !state.view_only;
    let works_through =
        erases || matches!(state.tools.tool, Tool::Eraser | Tool::Laser | Tool::AngleMark | Tool::EqualMark);
    state.aids.part_at(point, state.pixel_size(), draws).filter(|(instrument, part)| match part {
        InstrumentPart::Body => !works_through || instrument.kind == InstrumentKind::Compass,
        InstrumentPart::Pencil => !state.view_only && !erases,
        _ => true,
    })
}

/// Begins the gesture for a press, which is the last of `clicks` quick ones in the same place.
pub fn begin_gesture(cx: &mut Context, action: PressAction, sample: Sample, clicks: u32) -> Gesture {
    let traces =
        matches!(action, PressAction::UseInstrument(_, InstrumentPart::Edge(_) | InstrumentPart::Pencil));
    if (traces || matches!(action, PressAction::Draw(_) | PressAction::CreateFigure | PressAction::Mark))
        && !cx.check_active_layer()
    {
        return Gesture::Idle;
    }
    if !matches!(action, PressAction::Handle(_) | PressAction::Pan) {
        cx.state.cropping = None;
    }
    let point = cx.state.to_board(sample);
    match action {
        PressAction::Pan => Gesture::Panning(Panning::begin(sample.at, sample.pixel())),
        PressAction::Listen => {
            if let Some(item) = cx.state.pick(sample.pixel(), |item| !item.is_container()) {
                cx.state.events.push(EditorEvent::Listen(item.clone()));
            }
            Gesture::Panning(Panning::begin(sample.at, sample.pixel()))
        }
        PressAction::Draw(pen) => Gesture::Drawing(Box::new(Drawing::begin(cx, pen, sample))),
        PressAction::Erase => Gesture::Erasing(Erasing::begin(cx, sample)),
        PressAction::Select | PressAction::Move => Gesture::Pressing(Pressing::begin(cx.state, sample)),
        PressAction::Handle(Handle::Grip(Grip::Vertex(index))) if clicks == 2 => {
            remove_vertex(cx, index);
            Gesture::Idle
        }
        PressAction::Handle(Handle::Grip(Grip::TableEdge(axis, index))) if clicks == 2 => {
            cx.edit_selection(|table| with_track_size(table, axis, index, None));
            Gesture::Idle
        }
        PressAction::Handle(Handle::Grip(grip)) => {
            Reshaping::begin(cx.state, grip, sample).map_or(Gesture::Idle, Gesture::Reshaping)
        }
        PressAction::Handle(Handle::Add(side)) if cx.check_active_layer() => {
            Gesture::Adding(side.as_dvec2(), sample)
        }
        PressAction::Handle(Handle::Add(_)) => Gesture::Idle,
        PressAction::PickColor => {
            styling::pick_color(cx);
            Gesture::Idle
        }
        PressAction::Handle(Handle::Rotate) => {
            Gesture::Transforming(Box::new(Transforming::rotating(cx, point)))
        }
        PressAction::Handle(Handle::Resize(side)) => {
            Gesture::Transforming(Box::new(Transforming::resizing(cx, side, point)))
        }
        PressAction::InsertSpace => Gesture::Transforming(Box::new(Transforming::inserting_space(cx, point))),
        PressAction::Lasso => {
            Gesture::AreaSelecting(AreaSelecting::begin(cx.state, point, sample, AreaShape::Lasso))
        }
        PressAction::CreateFigure => create_figure(cx, sample),
        PressAction::PlaceCaret => place_caret(cx, sample, clicks),
        PressAction::SelectPdfText => {
            PdfTextSelecting::begin(cx.state, point, clicks).map_or(Gesture::Idle, Gesture::SelectingPdfText)
        }
        PressAction::UseInstrument(instrument, InstrumentPart::Edge(edge)) => {
            Gesture::Tracing(Box::new(Tracing::begin(cx, instrument, edge, sample)))
        }
        PressAction::UseInstrument(compass, InstrumentPart::Pencil) => {
            Gesture::Tracing(Box::new(Tracing::begin(cx, compass, compass.circle(), sample)))
        }
        PressAction::UseInstrument(instrument, part) => {
            Gesture::Adjusting(Box::new(Adjusting::begin(cx.state, instrument, part, sample)))
        }
        PressAction::MoveCurtain => Gesture::MovingCurtain(
            sample.pixel().y / cx.state.camera.viewport().y - cx.state.aids.curtain.unwrap_or(0.0),
        ),
        PressAction::Mark => {
            if cx.state.tools.tool == Tool::AngleMark {
                marks::angle(cx, point)
            } else {
                marks::equal_side(cx, point)
            }
            Gesture::Idle
        }
        PressAction::Laser => {
            cx.state.laser.move_to(point);
            Gesture::Lasering
        }
    }
}

/// Edits what is under the pointer, or the smallest shape round it, or else starts a text there.
pub fn double_click(cx: &mut Context) {
    let sample = cx.state.pointer;
    let scene = cx.state.scene();
    let point = cx.state.to_board(sample);
    let surrounding = scene
        .visible_in([Rect::around(point, 0.0)])
        .into_iter()
        .filter(|item| {
            item.kind() == ItemKind::Shape && scene.is_editable(item) && item.geometry().surrounds(point)
        })
        .min_by(|a, b| a.bounds.area().total_cmp(&b.bounds.area()));
    let picked = cx.state.pick(sample.pixel(), |item| scene.is_editable(item));
    if let Some(table) = picked.filter(|item| item.kind() == ItemKind::Table) {
        typing::begin_at_pointer(cx, Item::clone(table));
    } else if let Some(item) = picked.or(surrounding) {
        edit::edit_in_place(cx, Item::clone(item));
    } else if let Some(text) = cx.state.tools.figure(Tool::Text)
        && cx.check_active_layer()
    {
        Shaping::begin(cx, text, sample).finish(cx);
    }
}

fn create_figure(cx: &mut Context, sample: Sample) -> Gesture {
    let Some(figure) = cx.state.tools.figure(cx.state.tools.tool) else { return Gesture::Idle };
    let point = cx.state.to_board(sample);
    let has_text_here = |item: &Item| {
        cx.state.scene().is_editable(item) && !item.text().is_empty() && item.geometry().covers(point)
    };
    let is_formula_here = |item: &Item| item.kind() == ItemKind::Formula && has_text_here(item);
    match figure {
        Figure::Text(_) if let Some(item) = cx.state.pick(sample.pixel(), has_text_here).cloned() => {
            typing::begin_at_pointer(cx, Item::clone(&item));
            place_caret(cx, sample, 1)
        }
        Figure::Formula(_) if let Some(item) = cx.state.pick(sample.pixel(), is_formula_here).cloned() => {
            typing::begin(cx, Item::clone(&item));
            Gesture::Idle
        }
        Figure::Connector(_) => Gesture::Connecting(Box::new(Connecting::begin(cx, figure, sample))),
        _ => Gesture::Shaping(Box::new(Shaping::begin(cx, figure, sample))),
    }
}

/// One click places the caret, two select a word or a formula's source, and three select everything.
fn place_caret(cx: &mut Context, sample: Sample, clicks: u32) -> Gesture {
    let point = cx.state.to_board(sample);
    let Some(text) = &cx.state.text else { return Gesture::Idle };
    if text.source_box().is_some_and(|source_box| !source_box.bounds.contains(point)) {
        return Gesture::Idle;
    }
    if let Some(cell) =
        typing::cell_under_pointer(cx.state, text.item()).filter(|&cell| Some(cell) != text.cell())
    {
        typing::edit_table(cx, |_, _| cell);
    }
    typing::edit(cx, |text| {
        let offset = text.offset_at(point);
        text.edit(|buffer| match clicks {
            1 => buffer.move_to(offset, sample.modifiers().shift),
            2 => buffer.select_word_at(offset),
            _ => buffer.select(0..usize::MAX),
        });
    });
    if clicks == 1 { Gesture::SelectingText } else { Gesture::Idle }
}
