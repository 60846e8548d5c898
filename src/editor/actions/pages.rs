//! Going from page to page, and fitting a page in the window.

use std::sync::Arc;

use glam::{DVec2, dvec2};

use super::view;
use crate::editor::{Context, EditorState, SidePanels};
use crate::geometry::{Rect, View};
use crate::model::{Item, Scene};
use crate::motion::Camera;

/// The margin in pixels round a page that fills the window, which leaves room for the bars.
const PAGE_MARGIN: DVec2 = dvec2(24.0, 68.0);
/// A page that is as wide as fits has this many pixels between it and the panels.
const PANEL_GAP: f64 = 12.0;
/// However wide the panels are, a page gets this share of the window's width.
const MIN_WIDTH_SHARE: f64 = 0.25;

/// To show all of a page's width, a zoom is lowered to no less than this share of itself.
const MIN_LEGIBLE_SHARE: f64 = 0.7;

/// Returns the pages or else the frames, and the index of the one that is in view or about to be.
pub fn with_current(state: &EditorState) -> Option<(Vec<&Arc<Item>>, usize)> {
    let pages = in_order(state);
    let centre = destination(&state.camera).to_board(state.camera.viewport() / 2.0);
    let index = nearest(&pages, centre)?;
    Some((pages, index))
}

/// Returns the page that is in view and its index, unless the board has only frames.
pub fn current(state: &EditorState) -> Option<(Arc<Item>, usize)> {
    let (pages, index) = with_current(state)?;
    pages[index].page().map(|_| (pages[index].clone(), index))
}

/// Returns the index of the one of `pages` that is nearest to `point`.
pub(in crate::editor) fn nearest(pages: &[&Arc<Item>], point: DVec2) -> Option<usize> {
    let distance =
        |index: usize| point.distance(point.clamp(pages[index].bounds.min, pages[index].bounds.max));
    (0..pages.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
}

/// Returns the view for a board that has none of its own: all of it, or the first of several pages.
pub fn initial_view(state: &EditorState, scene: &Scene) -> Option<View> {
    match scene.pages()[..] {
        [first, _, ..] => Some(whole_view(state, first.bounds)),
        _ => view::fitting(scene, &state.camera, scene.visible_bounds()),
    }
}

/// Flies to the page with this index, or to the last if there are fewer.
pub fn go_to(state: &mut EditorState, index: usize) {
    let pages = in_order(state);
    if let Some(bounds) = pages.get(index).or(pages.last()).map(|page| page.bounds) {
        fly_to(state, bounds);
    }
}

/// Flies forward or back by `count` pages.
pub fn turn(cx: &mut Context, count: isize) {
    let index = with_current(cx.state).map_or(0, |(_, index)| index);
    go_to(cx.state, index.saturating_add_signed(count));
}

/// Flies to the top of a page if the view is at fit width, and otherwise to the whole of it.
pub(super) fn fly_to(state: &mut EditorState, page: Rect) {
    show(state, page, is_at_fit_width(state));
}

/// Flies to the top of a page at fit width, or to the whole of it. An edit may change the page that the view was
/// fitted to, so its caller finds `fits_width` beforehand.
pub(super) fn show(state: &mut EditorState, page: Rect, fits_width: bool) {
    let view = if fits_width { width_view(state, page, page.min.y) } else { whole_view(state, page) };
    state.camera.fly_to(view);
}

/// Makes the page in view as wide as fits between the panels.
pub fn fit_width(state: &mut EditorState) {
    if let Some(page) = current_bounds(state) {
        let top = top_line(state);
        let is_top_in_view = page.min.y >= top || state.camera.visible().encloses(page);
        state.camera.fly_to(width_view(state, page, if is_top_in_view { page.min.y } else { top }));
    }
}

pub fn is_at_fit_width(state: &EditorState) -> bool {
    let view = destination(&state.camera);
    current_bounds(state).filter(|_| !state.replays_old_log).is_some_and(|page| {
        let fitted = width_view(state, page, 0.0);
        (fitted.zoom / view.zoom - 1.0).abs() < 1e-6
            && (fitted.origin.x - view.origin.x).abs() * view.zoom < 1.0
    })
}

/// Follows the window to a new size, and stays at fit width.
pub(super) fn resize(state: &mut EditorState, viewport: DVec2) {
    keeping_fit_width(state, |state| state.camera.resize(viewport));
}

/// Follows the panels to new widths. A page that was fitted, in either way, is fitted again.
pub(super) fn set_side_panels(state: &mut EditorState, panels: SidePanels) {
    let whole_page =
        current_bounds(state).filter(|&page| whole_view(state, page) == destination(&state.camera));
    let moves_whole_page = panels.has_sidebar || state.side_panels.has_sidebar;
    keeping_fit_width(state, |state| state.side_panels = panels);
    if let Some(page) = whole_page.filter(|_| moves_whole_page) {
        state.camera.fly_to(whole_view(state, page));
    }
}

/// Returns a view that has all of a page's width between the panels: at fit width if the view is so now, and
/// otherwise at about `zoom`, unless that is too near.
pub(super) fn view_across(state: &EditorState, page: Rect, zoom: f64) -> Option<View> {
    let fitted = width_view(state, page, page.min.y);
    if is_at_fit_width(state) {
        return Some(fitted);
    }
    let [left, right] = free_sides(state);
    let is_near_enough = MIN_LEGIBLE_SHARE * zoom <= fitted.zoom;
    is_near_enough
        .then(|| View::pinned(page.centre(), dvec2(left.midpoint(right), 0.0), zoom.min(fitted.zoom)))
}

fn keeping_fit_width(state: &mut EditorState, change: impl FnOnce(&mut EditorState)) {
    let fitted_page = current_bounds(state).filter(|_| is_at_fit_width(state));
    let top = top_line(state);
    change(state);
    if let Some(page) = fitted_page {
        state.camera.jump_to(width_view(state, page, top));
    }
}

fn in_order(state: &EditorState) -> Vec<&Arc<Item>> {
    if state.replays_old_log { state.scene().slides_by_position() } else { state.scene().slides() }
}

fn current_bounds(state: &EditorState) -> Option<Rect> {
    with_current(state).map(|(pages, index)| pages[index].bounds)
}

/// Returns the view that the camera has, or is on its way to.
fn destination(camera: &Camera) -> View {
    camera.settling_view().unwrap_or(camera.view())
}

/// Returns the height on the board that is just below the bars at the top of the window.
fn top_line(state: &EditorState) -> f64 {
    destination(&state.camera).to_board(DVec2::Y * (state.camera.top_inset + PAGE_MARGIN.y)).y
}

/// Returns the left and the right edge of the room between the panels, in pixels.
fn free_sides(state: &EditorState) -> [f64; 2] {
    let width = state.camera.viewport().x;
    let right = width - state.side_panels.right - PANEL_GAP;
    [(state.side_panels.left + PANEL_GAP).min(right - MIN_WIDTH_SHARE * width), right]
}

/// Returns the view in which a page is as wide as fits, with the height `top` just below the bars. A page that
/// fits whole is centred.
fn width_view(state: &EditorState, page: Rect, top: f64) -> View {
    let [left, right] = free_sides(state);
    let zoom = (right - left) / page.size().x;
    let [upper, lower] = [state.camera.top_inset + PAGE_MARGIN.y, state.camera.viewport().y - PAGE_MARGIN.y];
    let spare = (lower - upper - page.size().y * zoom).max(0.0);
    View::pinned(dvec2(page.min.x, top), dvec2(left, upper + spare / 2.0), zoom)
}

/// Returns the view in which all of a page is in the middle of the window, or as near to that as the panels allow.
fn whole_view(state: &EditorState, page: Rect) -> View {
    let centred = state.camera.framing(page, PAGE_MARGIN);
    let [left, right] = free_sides(state);
    let shown = centred.rect_to_screen(page);
    let is_clear = left <= shown.min.x && shown.max.x <= right;
    if state.replays_old_log || (is_clear && !state.side_panels.has_sidebar) {
        return centred;
    }
    let zoom = centred.zoom.min((right - left) / page.size().x);
    View::pinned(page.centre(), shown.centre().with_x(left.midpoint(right)), zoom)
}
