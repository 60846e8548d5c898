//! The editor as the rest of the program sees it.

use std::cell::OnceCell;
use std::sync::Arc;
use std::time::Duration;

use glam::DVec2;

use super::actions::{self, clipboard, keyboard, next_box, view};
use super::pointer::PointerInput;
use super::preview::Preview;
use super::sample::Sample;
use super::selection::top_level_bounds;
use super::text_editor::TextEditor;
use super::tools::Gesture;
use super::touch::{PenProximity, TouchInput};
use super::{
    Context, EditorAction, EditorEvent, EditorState, Overlay, PressAction, Selection, Tool, handles, typing,
};
use crate::document::{Document, Unfinished};
use crate::geometry::{View, polyline};
use crate::history::Direction;
use crate::ink::InkPoint;
use crate::input::{Device, Input, Key, Phase, Pointer};
use crate::model::{Damage, Figure, IdSource, Item, Layer, LiveStroke, PendingEdits};
use crate::render::DragPreview;

/// If more items than this are selected, only the frame round them all is shown.
const MAX_OUTLINES: usize = 300;

/// Each method that edits takes the document that `attach` was last called with.
#[derive(Debug)]
pub struct Editor {
    state: EditorState,
    pointer: PointerInput,
    touch: TouchInput,
    pen: PenProximity,
}

impl Editor {
    pub fn new(state: EditorState) -> Self {
        Self {
            state,
            pointer: PointerInput::default(),
            touch: TouchInput::default(),
            pen: PenProximity::default(),
        }
    }

    /// Makes an editor for another tab, with the same settings and ids of its own.
    pub fn fork(&self) -> Self {
        let EditorState { camera, settings, tools, start_time, .. } = &self.state;
        Self::new(EditorState::new(
            camera.viewport(),
            *settings,
            tools.clone(),
            IdSource::random(),
            *start_time,
        ))
    }

    /// Takes over what the user holds in the editor of the tab that is being left: the tools, the pointer, the curtain
    /// and the spotlight.
    pub fn take_over_from(&mut self, other: &Self) {
        self.state.tools.clone_from(&other.state.tools);
        self.state.copied_style.clone_from(&other.state.copied_style);
        self.state.pointer = other.state.pointer;
        self.state.aids.curtain = other.state.aids.curtain;
        self.state.aids.spotlight = other.state.aids.spotlight;
        self.pen = other.pen;
        self.drop_unusable_selection();
    }

    /// Starts editing `document`. No gesture or typing may be in progress.
    pub fn attach(&mut self, document: &mut Document) {
        document.take_damage();
        let layers = document.board().scene().layers().all();
        self.state.active_layer =
            layers.iter().rfind(|layer| layer.is_editable()).map_or(Layer::FIRST, |layer| layer.id);
        self.state.preview = Preview::new(document.board());
        self.state.selection = Selection::default();
        self.state.view_only = document.is_read_only();
    }

    pub fn state(&self) -> &EditorState {
        &self.state
    }

    /// Sets the time stamp of the input, action or command that comes next.
    pub fn set_time(&mut self, now: Duration) {
        self.state.now = now;
    }

    pub fn handle_input(&mut self, document: &mut Document, input: &Input) {
        let Self { state, pointer, touch, pen } = self;
        let is_passive = matches!(
            input,
            Input::Pointer(Pointer { phase: Phase::Move, .. })
                | Input::PenNear(false)
                | Input::PointerLeft
                | Input::Scroll { .. }
                | Input::Pinch { .. }
        );
        let context = if is_passive { Context::without_waiting } else { Context::new };
        let cx = &mut context(state, document);
        let is_typing = cx.state.text.is_some();
        match *input {
            Input::Pointer(sample) => {
                if sample.device.is_pen() {
                    pen.has_been_seen = true;
                    pen.last_moved = Some(cx.state.now);
                    touch.reset(cx, pointer);
                }
                pointer.handle(cx, Sample { at: cx.state.now, pointer: sample });
            }
            Input::Touch { finger, phase, position } => {
                touch.handle(cx, pointer, *pen, finger, phase, position)
            }
            Input::Scroll { position, notches, smooth, modifiers } => {
                view::scroll(cx.state, position, notches, smooth, modifiers)
            }
            Input::Pinch { position, factor, drift } => {
                cx.state.camera.drag_by(drift);
                cx.state.camera.pinch(position, factor);
            }
            Input::KeyDown { chord, .. } if is_typing => typing::press(cx, chord),
            Input::KeyDown { chord, .. } => pointer.space_is_down |= chord.key == Key::Space,
            Input::KeyUp(key) => {
                pointer.space_is_down &= key != Key::Space;
                pointer.end_nudge(cx, |held| held == key);
            }
            Input::Text(ref text) if is_typing => typing::type_text(cx, text),
            Input::Preedit(ref text) if is_typing => typing::compose(cx, text),
            Input::Text(_) | Input::Preedit(_) => {}
            Input::PenNear(true) => {
                pen.has_been_seen = true;
                pen.is_in_range = true;
                touch.reset(cx, pointer);
            }
            // This ends no stroke, since it can overtake samples that a window manager is holding back.
            Input::PenNear(false) => pen.leave(),
            // A pen's leaving the tablet is not reported to a window that it is not over.
            Input::PointerLeft => pen.is_in_range = false,
            Input::Unplugged(device) if device.is_pen() => {
                pointer.release_capture(cx, Device::is_pen);
                pointer.barrel_is_down = false;
                pen.leave();
            }
            Input::Unplugged(Device::Finger) => touch.reset(cx, pointer),
            Input::Unplugged(device) => pointer.release_capture(cx, |captured| captured == device),
            Input::FocusLost => {
                touch.reset(cx, pointer);
                pointer.release_capture(cx, |_| true);
                pointer.end_nudge(cx, |_| true);
                pointer.space_is_down = false;
                pointer.barrel_is_down = false;
            }
        }
    }

    pub fn handle_action(&mut self, document: &mut Document, action: EditorAction) {
        if let EditorAction::Nudge { pixels, key } = action
            && !self.state.view_only
        {
            return self.pointer.nudge(&mut Context::new(&mut self.state, document), pixels, key);
        }
        let is_typing = self.state.text.is_some();
        let ends_gesture = match action {
            EditorAction::Resize(_)
            | EditorAction::SetTopInset(_)
            | EditorAction::SetSidePanels(_)
            | EditorAction::JumpTo(_)
            | EditorAction::Set(_)
            | EditorAction::PickColor(_)
            | EditorAction::RememberColor(_) => false,
            EditorAction::Restyle { .. } => !is_typing && self.has_gesture(),
            EditorAction::Paste(_)
            | EditorAction::PasteStyled(_)
            | EditorAction::SetLink(_)
            | EditorAction::SetLanguage(_)
            | EditorAction::InsertTex(_)
            | EditorAction::PressKey(_) => !is_typing,
            _ => true,
        };
        if ends_gesture {
            self.interrupt(document);
        }
        actions::perform(&mut self.context(document), action);
    }

    /// Lends the editor's state to a command, together with its document.
    pub fn context<'a>(&'a mut self, document: &'a mut Document) -> Context<'a> {
        Context::new(&mut self.state, document)
    }

    /// Applies an edit that is being worked out in the background, if it is ready within `timeout`.
    pub fn finish_large_edit(&mut self, document: &mut Document, timeout: Duration) {
        Context::without_waiting(&mut self.state, document).finish_large_edit(timeout);
    }

    /// Takes in what the other people on a shared board have done. Nothing changes under the user's hand: their
    /// changes to what is being dragged, erased or typed in come afterwards.
    pub fn receive(&mut self, document: &mut Document) {
        let EditorState { preview, selection, .. } = &self.state;
        let typed = self.state.typed_item().map(|item| item.id);
        let is_busy = self.has_gesture() || !preview.is_empty() || typed.is_some();
        let selected = OnceCell::new();
        let is_working_on = |id| {
            is_busy
                && (typed == Some(id)
                    || preview.edits().contains(id)
                    || selected.get_or_init(|| selection.ids()).contains(&id))
        };
        if self.has_large_edit() || !document.receive(self.state.time_of_day(self.state.now), &is_working_on)
        {
            return;
        }
        let changes = self.state.preview.catch_up(document);
        let is_selected =
            |item: &Arc<Item>| selected.get_or_init(|| self.state.selection.ids()).contains(&item.id);
        if !is_busy
            && changes.iter().any(|change| change.layers.is_some() || change.removed.iter().any(is_selected))
        {
            self.context(document).refresh_selection();
        }
    }

    pub fn has_large_edit(&self) -> bool {
        self.state.large_edit.is_some()
    }

    /// Clears the selection if the current tool cannot show one.
    pub fn drop_unusable_selection(&mut self) {
        if !matches!(self.state.tools.tool, Tool::Select | Tool::Lasso | Tool::Hand) {
            self.state.selection = Selection::default();
        }
    }

    /// Ends any gesture or typing, and keeps its work.
    pub fn interrupt(&mut self, document: &mut Document) {
        self.pointer.interrupt(&mut Context::new(&mut self.state, document));
    }

    /// Cancels the innermost thing in progress: cropping, a gesture, a slider's drag, or the selection.
    pub fn cancel(&mut self, document: &mut Document) {
        let cx = &mut Context::new(&mut self.state, document);
        match self.pointer.gesture() {
            _ if cx.state.eyedropper.take().is_some() => {}
            Gesture::Reshaping(_) => self.pointer.cancel(cx),
            _ if cx.state.cropping.take().is_some() => {}
            Gesture::Idle if cx.state.text.is_none() && cx.state.aids.spotlight.take().is_some() => {}
            Gesture::Idle => {
                // Typing is never thrown away, since it may be a whole page.
                typing::finish(cx);
                cx.discard_preview();
                cx.state.selection = Selection::default();
                cx.state.matches.clear();
                cx.state.clicked_link = None;
                cx.state.arrow_start = None;
                cx.state.pdf_selection = None;
            }
            _ => self.pointer.cancel(cx),
        }
    }

    /// Ends a line that is being clicked out point by point, and returns whether there was one.
    pub fn finish_polyline(&mut self, document: &mut Document) -> bool {
        let awaits_click = self.pointer.gesture().awaits_click();
        if awaits_click {
            self.interrupt(document);
            self.pointer.finish_tool_use(&mut self.state);
        }
        awaits_click
    }

    /// Adds the item that the tool makes, and returns whether it makes one.
    pub fn place_item(&mut self, document: &mut Document) -> bool {
        let is_placed =
            !self.has_gesture() && self.state.text.is_none() && keyboard::place(&mut self.context(document));
        if is_placed {
            self.pointer.finish_tool_use(&mut self.state);
        }
        is_placed
    }

    /// Undoes within the typing or the gesture in progress. Returns false if it is the board's turn.
    pub fn undo_in_progress(&mut self, document: &mut Document) -> bool {
        let cx = &mut Context::new(&mut self.state, document);
        if typing::step(cx, Direction::Undo) {
            return true;
        }
        match self.pointer.gesture_mut() {
            Gesture::Connecting(line) => {
                if !line.remove_last_point() {
                    return false;
                }
                self.pointer.update(cx, cx.state.pointer);
            }
            // This ends the stroke and keeps it. Only Escape takes away ink that is still under the pen.
            Gesture::Drawing(_) => self.pointer.interrupt(cx),
            _ => return false,
        }
        true
    }

    /// Redoes within the text that is being typed, and returns whether there is any.
    pub fn redo_in_text(&mut self, document: &mut Document) -> bool {
        typing::step(&mut self.context(document), Direction::Redo) || self.state.text.is_some()
    }

    /// Selects all of the text that is being typed, and returns whether there is any.
    pub fn select_all_text(&mut self, document: &mut Document) -> bool {
        typing::edit_buffer(&mut self.context(document), |buffer| buffer.select(0..usize::MAX)).is_some()
    }

    /// Cuts from the text that is being typed, and returns whether there is any.
    pub fn cut_text(&mut self, document: &mut Document) -> bool {
        let is_typing = self.state.text.is_some();
        if is_typing {
            let cx = &mut self.context(document);
            clipboard::copy(cx);
            typing::insert(cx, "");
        }
        is_typing
    }

    /// Ends any typing, and adds a box beside the one that was selected or typed in.
    pub fn add_next_box(&mut self, document: &mut Document, direction: DVec2) {
        let source = next_box::source(&self.state).map(|item| item.id);
        self.interrupt(document);
        if let Some(source) = source {
            let cx = &mut self.context(document);
            cx.select(source);
            next_box::add(cx, direction);
        }
    }

    /// Runs one fixed step: the gesture, then the laser, then the camera.
    pub fn tick(&mut self, document: &mut Document, dt: f64) {
        let cx = &mut Context::without_waiting(&mut self.state, document);
        self.pointer.tick(cx, dt);
        cx.state.laser.step(dt, matches!(self.pointer.gesture(), Gesture::Lasering));
        let view = cx.state.camera.view();
        cx.state.camera.step(dt);
        if self.pointer.gesture().auto_scrolls() && cx.state.camera.view() != view {
            self.pointer.update(cx, cx.state.pointer);
        }
    }

    /// Updates what is only for show. It is called once a frame, and changes no result.
    pub fn prepare_frame(&mut self, document: &mut Document) {
        self.pointer.gesture_mut().prepare_frame(&mut Context::without_waiting(&mut self.state, document));
    }

    /// Returns how the shown scene has changed since the last call.
    pub fn take_damage(&mut self) -> Vec<Damage> {
        self.state.preview.take_damage()
    }

    pub fn take_events(&mut self) -> Vec<EditorEvent> {
        std::mem::take(&mut self.state.events)
    }

    /// Returns whether a tick would change nothing.
    pub fn is_resting(&self) -> bool {
        !self.has_gesture() && self.state.camera.is_resting() && self.state.laser.is_empty()
    }

    pub fn has_gesture(&self) -> bool {
        !matches!(self.pointer.gesture(), Gesture::Idle)
    }

    /// Returns whether a button or a finger is down on the board, so that its release belongs here.
    pub fn has_capture(&self) -> bool {
        self.pointer.captured_device().is_some() || self.touch.is_active()
    }

    /// Returns whether a touch at this time would be taken for a palm.
    pub fn rejects_touch(&self, at: Duration) -> bool {
        self.pen.is_near(&self.pointer, at)
    }

    /// Returns whether there is a step to undo or redo, counting those within text that is being typed.
    pub fn can_step(&self, document: &Document, direction: Direction) -> bool {
        self.state.text.is_some() || (!self.state.view_only && document.can_step(direction))
    }

    pub fn press_action(&self) -> PressAction {
        self.pointer.press_action(&self.state)
    }

    /// Returns the stroke and the text that are not in the document yet.
    pub fn unfinished(&self) -> Unfinished<'_> {
        let stroke =
            if let Gesture::Drawing(drawing) = self.pointer.gesture() { Some(&drawing.stroke) } else { None };
        Unfinished { stroke, text: self.state.typed_item() }
    }

    /// Returns the stroke that is being drawn, unless a recognised shape shows in its place.
    pub fn wet_stroke(&self) -> Option<&LiveStroke> {
        match self.pointer.gesture() {
            Gesture::Drawing(drawing) if drawing.shape.is_none() => Some(&drawing.stroke),
            _ => None,
        }
    }

    /// Returns where the stroke that is being drawn is expected to go next, in the stroke's coordinates.
    pub fn predicted_tip(&self) -> Option<InkPoint> {
        match self.pointer.gesture() {
            Gesture::Drawing(drawing) if self.state.settings.predict_ink => drawing.predicted_tip(),
            _ => None,
        }
    }

    pub fn drag_preview(&self) -> Option<&DragPreview> {
        let dropped = || self.state.large_edit.as_ref()?.dragged.as_ref();
        self.pointer.gesture().transforming().map(|transforming| &transforming.preview).or_else(dropped)
    }

    /// Returns how the shown scene differs from the board. While a stroke is being drawn there is nothing to tell, since
    /// the stroke has its own times.
    pub fn previewed_edits(&self) -> Option<&PendingEdits> {
        self.unfinished().stroke.is_none().then(|| self.state.preview.edits())
    }

    /// Returns the caret's two ends, on the board.
    pub fn caret(&self) -> Option<[DVec2; 2]> {
        self.state.text.as_ref().and_then(TextEditor::caret)
    }

    pub fn overlay(&self, document: &Document, view: View) -> Overlay {
        let state = &self.state;
        let gesture = self.pointer.gesture();
        let mut overlay =
            Overlay { laser: state.laser.points(), matches: state.matches.clone(), ..Overlay::default() };
        if let Some(text) = &state.text {
            text.add_to_overlay(view.visible(state.camera.viewport()), &mut overlay);
        }
        if let Some(selection) = &state.pdf_selection {
            overlay.highlights.extend(selection.spans.iter().map(|span| span.corners()));
        }
        gesture.add_to_overlay(state, document.board(), view, &mut overlay);
        // A cursor is too small for the larger erasers on some screens, and a touch screen shows none.
        if matches!(gesture, Gesture::Erasing(_))
            || (state.tools.eraser_size > 1 && self.press_action() == PressAction::Erase)
        {
            overlay.eraser =
                Some((view.to_board(state.pointer_position()), state.tools.eraser_radius() / view.zoom));
        }
        if self.drag_preview().is_some() {
            return overlay;
        }
        let selection = &state.selection;
        if !state.view_only && !matches!(gesture, Gesture::AreaSelecting(_)) {
            overlay.handles = handles::all(state, view);
        }
        overlay.frame = handles::shows_frame(state).then(|| selection.frame().corners(view));
        if let Some(item) = selection.single().filter(|item| state.cropping == Some(item.id))
            && let Some(Figure::Image(image)) = item.figure()
        {
            overlay
                .targets
                .push(item.geometry().to_board(polyline::closed(image.uncropped().corners().into())));
        }
        if selection.items().len() <= MAX_OUTLINES
            && selection.has_at_least(2)
            && selection.frame().is_upright()
        {
            // Handwriting is many strokes, and only the frame round them all is shown.
            let is_outlined = |item: &&Arc<Item>| item.figure().is_some() || !item.groups.is_empty();
            overlay.outlines =
                top_level_bounds(selection.items().iter().filter(is_outlined)).into_values().collect();
        }
        overlay
    }
}
