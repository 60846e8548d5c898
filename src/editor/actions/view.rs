//! Moving the camera.

use glam::DVec2;

use crate::editor::EditorState;
use crate::geometry::{Rect, View};
use crate::input::Modifiers;
use crate::model::{Item, Scene, StyleProperty};
use crate::motion::Camera;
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

/// Flies to where a link leads. A frame or a page fills the window, and anything else is brought to its middle.
pub(super) fn go_to_item(state: &mut EditorState, item: &Item) {
    let camera = &mut state.camera;
    camera.fly_to(if item.is_container() {
        camera.fitting(item.bounds)
    } else {
        legible_view(camera, item.bounds, font_size_of(item))
    });
}

/// Returns the size of an item's text, which is infinite if it has none.
pub(super) fn font_size_of(item: &Item) -> f64 {
    let size = |property| if let StyleProperty::FontSize(size) = property { Some(size) } else { None };
    item.styles().into_iter().find_map(size).unwrap_or(f64::INFINITY)
}

pub(super) fn legible_view(camera: &Camera, text: Rect, font_size: f64) -> View {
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
