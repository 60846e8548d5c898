//! Moving the camera.

use glam::DVec2;

use crate::editor::{Context, EditorState};
use crate::geometry::{Rect, View};
use crate::input::Modifiers;
use crate::model::{Id, Scene};
use crate::motion::Camera;
use crate::search::Query;
use crate::settings::Wheel;

/// One notch of the wheel zooms by this factor, and a zoom command by two notches.
const ZOOM_PER_NOTCH: f64 = 1.2;
const ZOOM_STEP: f64 = ZOOM_PER_NOTCH * ZOOM_PER_NOTCH;
const PIXELS_PER_NOTCH: f64 = 96.0;
/// A fitted view is at least this many line widths across, so that a dot does not fill the window.
const MIN_FITTED_WIDTHS: f64 = 20.0;
/// The line width that a figure counts as having, for that purpose.
const FIGURE_WIDTH: f64 = 16.0;
/// How many items are looked at to find the thinnest line.
const MAX_SAMPLED_ITEMS: usize = 100;
/// Text that is revealed is zoomed to a font size of at least this many pixels.
const LEGIBLE_FONT_SIZE: f64 = 16.0;

pub fn scroll(state: &mut EditorState, position: DVec2, notches: DVec2, smooth: bool, modifiers: Modifiers) {
    if modifiers.ctrl != (state.settings.wheel == Wheel::Zoom && !modifiers.shift) {
        return state.camera.zoom_by(position, ZOOM_PER_NOTCH.powf(-notches.y));
    }
    let notches = if modifiers.shift && notches.x == 0.0 { DVec2::X * notches.y } else { notches };
    let pixels = -PIXELS_PER_NOTCH * notches;
    if smooth { state.camera.drag_by(pixels) } else { state.camera.scroll_by(pixels) }
}

pub fn zoom_in(state: &mut EditorState) {
    state.camera.zoom_by(state.camera.viewport() / 2.0, ZOOM_STEP);
}

pub fn zoom_out(state: &mut EditorState) {
    state.camera.zoom_by(state.camera.viewport() / 2.0, 1.0 / ZOOM_STEP);
}

pub fn zoom_to_all(state: &mut EditorState) {
    zoom_to_fit(state, state.scene().visible_bounds());
}

pub fn zoom_to_selection(state: &mut EditorState) {
    zoom_to_fit(state, state.selection.bounds());
}

pub fn zoom_to_actual_size(state: &mut EditorState) {
    state.camera.fly_to(state.camera.centred_on(state.camera.visible().centre(), 1.0));
}

/// Returns the view that fits all that is visible, if anything is.
pub fn fitting_all(state: &EditorState) -> Option<View> {
    fitting(state.scene(), &state.camera, state.scene().visible_bounds())
}

/// Selects an item and flies to its text.
pub fn reveal(cx: &mut Context, id: Id) {
    let Some(item) = cx.item(id) else { return };
    let Some((content, area)) = item.figure().and_then(|figure| figure.text_content()) else { return };
    let bounds = Rect::enclosing(item.geometry().corners_of(area));
    let view = legible_view(&cx.state.camera, bounds, content.typography.font_size);
    cx.state.camera.fly_to(view);
    cx.select(id);
    cx.state.activate_selection();
}

/// Highlights the words of `query` in an item, and goes to the first of them.
pub fn show_match(cx: &mut Context, id: Id, query: &str) {
    let Some((block, placement)) = cx.item(id).and_then(|item| item.geometry().typeset(0)) else { return };
    let ranges = Query::new(query).ranges_in(cx.item(id).map_or("", |item| item.text()));
    let boxes = ranges.into_iter().flat_map(|range| block.boxes(range, Rect::EVERYTHING));
    let on_board = |rect: Rect| rect.corners().map(|corner| placement.transform_point2(corner));
    cx.state.matches = boxes.map(on_board).collect();
    let first = cx.state.matches.first().copied();
    let bounds = Rect::enclosing(first.unwrap_or(on_board(Rect::at(DVec2::ZERO, block.size))));
    let view = legible_view(&cx.state.camera, bounds, block.font_size());
    cx.state.camera.jump_to(view);
}

fn legible_view(camera: &Camera, text: Rect, font_size: f64) -> View {
    let zoom = camera.view().zoom.max(LEGIBLE_FONT_SIZE / font_size).min(camera.fitting(text).zoom);
    camera.centred_on(text.centre(), zoom)
}

fn zoom_to_fit(state: &mut EditorState, content: Rect) {
    if let Some(view) = fitting(state.scene(), &state.camera, content) {
        state.camera.fly_to(view);
    }
}

pub(super) fn fitting(scene: &Scene, camera: &Camera, content: Rect) -> Option<View> {
    let mut widths = Vec::new();
    scene.any_in(content, |item| {
        widths.push(item.stroke().map_or(FIGURE_WIDTH, |stroke| stroke.style.width_after(item.placement)));
        widths.len() == MAX_SAMPLED_ITEMS
    });
    let min_size = widths.into_iter().reduce(f64::min)? * MIN_FITTED_WIDTHS;
    Some(camera.fitting(content.union(Rect::around(content.centre(), min_size / 2.0))))
}
