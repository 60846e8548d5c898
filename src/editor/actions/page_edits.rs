//! Adding, moving, rotating and deleting pages. Each edit is one step, and takes along what is on and beside a page.

use std::sync::Arc;

use glam::{DAffine2, DMat2, DVec2, dvec2};

use super::page_column::{belongings, between, is_column, pitch, set_order, shift, shift_from};
use super::pages;
use crate::editor::Context;
use crate::geometry::Rect;
use crate::i18n::tr;
use crate::model::{Figure, Frame, Id, Item, Operation, Page, Ruling, Scene, StyleProperty};

/// Writing that has flowed to a new page begins this far from its top.
const FLOW_MARGIN: f64 = 48.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turn {
    Left,
    Right,
}

/// Returns a blank page with the paper of `item`, and the size that it has as it lies.
pub fn blank_like(item: &Item) -> Page {
    let model = item.page().cloned().unwrap_or_default();
    let is_on_side = item.placement.matrix2.x_axis.x.abs() < 1e-9;
    let size = if is_on_side { dvec2(model.size.y, model.size.x) } else { model.size };
    Page { size, asset: None, asset_page: 0, ..model }
}

/// Adds a page after the one in view and like it, in `size` if that is given.
pub fn add(cx: &mut Context, size: Option<DVec2>) {
    let current = pages::current(cx.state);
    let model = current.as_ref().map_or_else(Page::default, |(item, _)| blank_like(item));
    insert(
        cx,
        current.map_or(0, |(_, index)| index + 1),
        vec![Page { size: size.unwrap_or(model.size), ..model }],
    );
}

/// Inserts pages so that the first has this index, and flies to it.
pub(super) fn insert(cx: &mut Context, index: usize, new: Vec<Page>) {
    let was_at_fit_width = pages::is_at_fit_width(cx.state);
    if let Some(first) = preview_insertion(cx, index, new) {
        cx.commit_preview();
        pages::show(cx.state, first, was_at_fit_width);
    }
}

/// Adds a blank page or frame like the slide with this index, to come after it.
pub(super) fn add_slide(cx: &mut Context, index: usize) {
    let scene = cx.state.scene();
    let Some(slide) = scene.slides().get(index).copied().cloned() else { return add(cx, Some(Page::WIDE)) };
    let Some(Figure::Frame(frame)) = slide.figure() else {
        return insert(cx, index + 1, vec![blank_like(&slide)]);
    };
    let mut order = ids(scene);
    let corner = dvec2(slide.layout_bounds().min.x, scene.bounds().max.y + frame.size.y / 4.0);
    let blank = cx.new_item(
        corner,
        Figure::Frame(Frame::new(tr!("name-frame", number = order.len() + 1), frame.size)),
        cx.state.now,
    );
    order.insert(index + 1, blank.id);
    cx.preview_item(blank);
    set_order(cx, &order);
    cx.commit_preview();
}

pub fn duplicate(cx: &mut Context) {
    let Some((page, index)) = pages::current(cx.state) else { return };
    let originals = belongings(cx.state, &page);
    let mut order = ids(cx.state.scene());
    let distance = pitch(cx.state.scene(), page.bounds);
    shift_from(cx, page.bounds, page.bounds.min.y + distance, distance);
    let behind = cx.state.scene().order_behind();
    let mut copies = Vec::new();
    for (copy, original) in cx.copies(&originals).into_iter().zip(&originals) {
        let mut copy = Item { locked: original.locked, ..copy.translated(DVec2::Y * distance) };
        if original.id == page.id {
            copy.order = behind.into();
            order.insert(index + 1, copy.id);
        }
        copies.push(copy);
    }
    cx.preview(&[], copies);
    set_order(cx, &order);
    cx.commit_preview();
    pages::go_to(cx.state, index + 1);
}

/// Deletes the page in view with all that is on it and beside it, and closes the gap.
pub fn delete(cx: &mut Context) {
    let Some((page, _)) = pages::current(cx.state) else { return };
    let scene = cx.state.scene();
    let (removed, distance) = if cx.state.replays_old_log {
        let on_page = scene.contents_of(&page).into_iter().chain([&page]).cloned().collect();
        (on_page, page.bounds.size().y + Page::GAP)
    } else {
        (belongings(cx.state, &page), pitch(scene, page.bounds))
    };
    let mut order = ids(scene);
    order.retain(|&id| id != page.id);
    cx.preview(&removed, []);
    shift_from(cx, page.bounds, page.bounds.max.y + Page::GAP, -distance);
    set_order(cx, &order);
    cx.commit_preview();
    cx.state.toast(tr!("toast-page-deleted"));
}

/// Turns the page in view, and what is on it, by a quarter. The notes beside it stay upright.
pub fn rotate(cx: &mut Context, turn: Turn) {
    let Some((page, _)) = pages::current(cx.state) else { return };
    let was_at_fit_width = pages::is_at_fit_width(cx.state);
    let old = page.bounds;
    let new = Rect::at(old.min, dvec2(old.size().y, old.size().x));
    let x_axis = if turn == Turn::Right { DVec2::Y } else { DVec2::NEG_Y };
    let rotation = DAffine2::from_mat2_translation(DMat2::from_cols(x_axis, x_axis.perp()), new.centre())
        * DAffine2::from_translation(-old.centre());
    let moved = |item: &Arc<Item>| match item.bounds.centre() {
        centre if old.contains(centre) => item.transformed(rotation),
        centre if centre.x > old.max.x => item.translated(DVec2::X * (new.max.x - old.max.x)),
        _ => Item::clone(item),
    };
    let originals = belongings(cx.state, &page);
    let notes = originals.iter().filter(|item| !old.contains(item.bounds.centre()));
    let bottom = notes.map(|item| item.bounds.max.y).fold(new.max.y, f64::max);
    let order = ids(cx.state.scene());
    let next_top = old.min.y + pitch(cx.state.scene(), old);
    shift_from(cx, old, next_top, bottom + Page::GAP - next_top);
    cx.preview(&[], originals.iter().map(moved));
    set_order(cx, &order);
    cx.commit_preview();
    pages::show(cx.state, new, was_at_fit_width);
}

/// Moves the page or frame in view by `count` places.
pub fn move_current(cx: &mut Context, count: isize) {
    if let Some((_, index)) = pages::with_current(cx.state) {
        reorder(cx, index, index.saturating_add_signed(count));
    }
}

/// Gives the page or frame with the index `from` the index `to`, and flies to it. Pages in a column change
/// places. Frames, and pages that the user has arranged otherwise, stay where they are and are numbered.
pub(super) fn reorder(cx: &mut Context, from: usize, to: usize) {
    let was_at_fit_width = pages::is_at_fit_width(cx.state);
    let slides = cx.state.scene().slides();
    if from == to || from.max(to) >= slides.len() {
        return;
    }
    let mut order = ids(cx.state.scene());
    let id = order.remove(from);
    order.insert(to, id);
    if is_column(&slides) {
        let [page, target] = [from, to].map(|index| slides[index].clone());
        let column: Rect = slides.iter().map(|slide| slide.bounds).collect();
        move_in_column(cx, column, &page, target.bounds);
    }
    set_order(cx, &order);
    cx.commit_preview();
    if let Some(bounds) = cx.item(id).map(|page| page.bounds) {
        pages::show(cx.state, bounds, was_at_fit_width);
    }
}

pub fn set_ruling(cx: &mut Context, ruling: Ruling) {
    if let Some((page, _)) = pages::current(cx.state) {
        cx.apply([Operation::replace([page.restyled(StyleProperty::Ruling(ruling))])]);
    }
}

/// Swaps the numbers of the slide that has this index and of the next.
pub(super) fn swap_slides(cx: &mut Context, index: usize) {
    let mut slides = cx.state.scene().slides();
    if index < slides.len().saturating_sub(1) {
        slides.swap(index, index + 1);
        let numbered = slides
            .into_iter()
            .zip(0..)
            .map(|(slide, number)| slide.edited(|figure| figure.set_slide(Some(number))));
        cx.apply([Operation::replace(numbered)]);
    }
}

/// Puts `items`, which have been pushed down `page`, in place of those with the same ids. The lines of writing
/// that no longer fit go on a new page after it.
pub(in crate::editor) fn flow(cx: &mut Context, page: &Item, items: Vec<Item>) {
    let cut = first_line_over(&items, page.bounds.max.y);
    let bottom = items.iter().map(|item| item.bounds.max.y).fold(cut, f64::max);
    let mut blank = blank_like(page);
    blank.size.y = blank.size.y.max(bottom - cut + 2.0 * FLOW_MARGIN);
    let index = ids(cx.state.scene()).iter().take_while(|&&id| id != page.id).count();
    let Some(new_page) = preview_insertion(cx, index + 1, vec![blank]) else { return };
    let onto_new_page = DVec2::Y * (new_page.min.y + FLOW_MARGIN - cut);
    cx.preview(
        &[],
        items
            .into_iter()
            .map(|item| if item.bounds.min.y < cut { item } else { item.translated(onto_new_page) }),
    );
    cx.commit_preview();
    cx.state.toast(tr!("toast-flowed", number = index + 2));
}

/// Returns the top of the first line that reaches below `limit`. Items whose heights overlap are one line.
fn first_line_over(items: &[Item], limit: f64) -> f64 {
    let mut heights: Vec<[f64; 2]> =
        items.iter().map(|item| [item.bounds.min.y, item.bounds.max.y]).collect();
    heights.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let mut line = [f64::NEG_INFINITY; 2];
    for [top, bottom] in heights {
        line = if top > line[1] { [top, bottom] } else { [line[0], line[1].max(bottom)] };
        if line[1] > limit {
            break;
        }
    }
    line[0]
}

/// Previews new pages, the first of which has this index, and returns that one's bounds.
fn preview_insertion(cx: &mut Context, index: usize, new: Vec<Page>) -> Option<Rect> {
    let first_page = new.first()?;
    let scene = cx.state.scene();
    let old = if cx.state.replays_old_log { scene.slides_by_position() } else { scene.pages() };
    let old: Vec<(Id, Rect)> =
        old.into_iter().filter(|item| item.page().is_some()).map(|item| (item.id, item.bounds)).collect();
    let index = index.min(old.len());
    let height: f64 = new.iter().map(|page| page.size.y + Page::GAP).sum();
    let mut corner = match old.get(index.saturating_sub(1)) {
        Some(&(_, neighbour)) => {
            let top = if index == 0 { neighbour.min.y } else { neighbour.max.y + Page::GAP };
            shift_from(cx, neighbour, top, height);
            dvec2(neighbour.min.x, top)
        }
        // A PDF would have whatever is on the board written over it.
        None if first_page.asset.is_some() && !scene.is_empty() => {
            (scene.bounds().corners()[3] + DVec2::Y * Page::GAP).round()
        }
        None => Rect::centred(cx.state.camera.visible().centre(), first_page.size).min.round(),
    };
    let behind = cx.state.scene().order_behind();
    let layer = cx.state.scene().layers().all()[0].id;
    let mut items = Vec::new();
    for (page, depth) in new.into_iter().zip(0..) {
        let next_top = corner.y + page.size.y + Page::GAP;
        items.push(Item {
            layer,
            order: (behind - depth).into(),
            locked: true,
            ..cx.new_item(corner, Figure::Page(page), cx.state.now)
        });
        corner.y = next_top;
    }
    let mut order: Vec<Id> = old.into_iter().map(|(id, _)| id).collect();
    order.splice(index..index, items.iter().map(|item| item.id));
    let first = items[0].bounds;
    cx.preview(&[], items);
    set_order(cx, &order);
    Some(first)
}

/// Previews a move of `page` to the far side of `target`, and of the pages on the way into its place.
fn move_in_column(cx: &mut Context, column: Rect, page: &Arc<Item>, target: Rect) {
    let scene = cx.state.scene();
    let top = page.bounds.min.y;
    let own_pitch = pitch(scene, page.bounds);
    let own = belongings(cx.state, page);
    if target.min.y > top {
        let end = target.min.y + pitch(scene, target);
        let passed = between(cx.state, column, [top + own_pitch, end]);
        shift(cx, &passed, -own_pitch);
        shift(cx, &own, end - own_pitch - top);
    } else {
        let passed = between(cx.state, column, [target.min.y, top]);
        shift(cx, &passed, own_pitch);
        shift(cx, &own, target.min.y - top);
    }
}

/// Returns the ids of the pages or frames, in order.
fn ids(scene: &Scene) -> Vec<Id> {
    scene.slides().iter().map(|slide| slide.id).collect()
}
