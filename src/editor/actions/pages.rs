//! Pages in a column, and the order of slides.

use std::sync::Arc;

use glam::{DVec2, dvec2};

use super::view;
use crate::editor::{Context, EditorState};
use crate::geometry::{Rect, View};
use crate::i18n::tr;
use crate::model::{Figure, Item, Operation, Page, Ruling, Scene, StyleProperty};
use crate::motion::Camera;

/// The margin in pixels round a page that fills the window, which leaves room for the bars.
const PAGE_MARGIN: DVec2 = dvec2(24.0, 68.0);

/// Returns the pages or else the frames, and the index of the one that is in view or about to be.
pub fn with_current(state: &EditorState) -> Option<(Vec<&Arc<Item>>, usize)> {
    let pages = state.scene().pages_or_frames();
    let camera = &state.camera;
    let centre = camera.settling_view().unwrap_or(camera.view()).to_board(camera.viewport() / 2.0);
    let distance =
        |index: usize| centre.distance(centre.clamp(pages[index].bounds.min, pages[index].bounds.max));
    let nearest = (0..pages.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b)))?;
    Some((pages, nearest))
}

/// Returns the page that is in view, unless the board has only frames.
pub fn current(state: &EditorState) -> Option<(Arc<Item>, Page)> {
    let (pages, index) = with_current(state)?;
    let Figure::Page(page) = pages[index].figure()? else { return None };
    Some((pages[index].clone(), page.clone()))
}

/// Returns the view for a board that has none of its own: all of it, or a long document's first page.
pub fn initial_view(scene: &Scene, camera: &Camera) -> Option<View> {
    match scene.pages()[..] {
        [first, _, _, ..] => Some(camera.framing(first.bounds, PAGE_MARGIN)),
        _ => view::fitting(scene, camera, scene.visible_bounds()),
    }
}

/// Flies to the page with this index, or to the last if there are fewer.
pub fn go_to(state: &mut EditorState, index: usize) {
    let pages = state.scene().pages_or_frames();
    if let Some(bounds) = pages.get(index).or(pages.last()).map(|page| page.bounds) {
        fly_to(state, bounds);
    }
}

/// Flies forward or back by `count` pages.
pub fn turn(cx: &mut Context, count: isize) {
    let index = with_current(cx.state).map_or(0, |(_, index)| index);
    go_to(cx.state, index.saturating_add_signed(count));
}

/// Adds a page after the one in view and like it, in `size` if that is given.
pub fn add(cx: &mut Context, size: Option<DVec2>) {
    let current = current(cx.state);
    let model = current.as_ref().map(|(_, page)| page.clone()).unwrap_or_default();
    let page = Page { size: size.unwrap_or(model.size), asset: None, asset_page: 0, ..model };
    let corner = match &current {
        Some((item, _)) => {
            shift_pages_below(cx, item.bounds, page.size.y + Page::GAP);
            dvec2(item.bounds.min.x, item.bounds.max.y + Page::GAP)
        }
        None => Rect::centred(cx.state.camera.visible().centre(), page.size).min.round(),
    };
    let item = Item {
        layer: cx.state.scene().layers().all()[0].id,
        order: cx.state.scene().order_behind().into(),
        locked: true,
        ..cx.new_item(corner, Figure::Page(page), cx.state.now)
    };
    fly_to(cx.state, item.bounds);
    cx.preview_item(item);
    cx.commit_preview();
}

/// Deletes the page in view with all that is on it, and closes the gap.
pub fn delete(cx: &mut Context) {
    let Some((page, _)) = current(cx.state) else { return };
    let removed: Vec<_> = cx.state.scene().contents_of(&page).into_iter().chain([&page]).cloned().collect();
    cx.preview(&removed, []);
    shift_pages_below(cx, page.bounds, -(page.bounds.size().y + Page::GAP));
    cx.commit_preview();
    cx.state.toast(tr!("toast-page-deleted"));
}

pub fn set_ruling(cx: &mut Context, ruling: Ruling) {
    if let Some((page, _)) = current(cx.state) {
        cx.apply([Operation::replace([page.restyled(StyleProperty::Ruling(ruling))])]);
    }
}

/// Swaps the slide that has this index with the next.
pub fn swap_slides(cx: &mut Context, index: usize) {
    let mut slides = cx.state.scene().slides();
    if index < slides.len().saturating_sub(1) {
        slides.swap(index, index + 1);
        let numbered = slides
            .into_iter()
            .zip(0..)
            .map(|(slide, number)| slide.edited(|figure| figure.set_slide(number)));
        cx.apply([Operation::replace(numbered)]);
    }
}

/// Previews a move of all that is further down the column, including the notes in its margins.
fn shift_pages_below(cx: &mut Context, page: Rect, distance: f64) {
    let margin = page.size().x;
    let column = Rect {
        min: dvec2(page.min.x - margin, page.max.y + Page::GAP / 2.0),
        max: dvec2(page.max.x + margin, f64::INFINITY),
    };
    let scene = cx.state.scene();
    let below = scene.intersecting(column).into_iter().filter(|item| item.bounds.centre().y > column.min.y);
    let moved: Vec<Item> =
        scene.in_paint_order(below).into_iter().map(|item| item.translated(DVec2::Y * distance)).collect();
    cx.preview(&[], moved);
}

fn fly_to(state: &mut EditorState, page: Rect) {
    state.camera.fly_to(state.camera.framing(page, PAGE_MARGIN));
}
