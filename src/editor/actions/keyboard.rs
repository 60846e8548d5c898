//! Walking, making and connecting items with no pointer.

use std::sync::Arc;

use glam::DVec2;

use crate::editor::sample::Sample;
use crate::editor::{Context, PressAction, Tool, binding, tools};
use crate::formats::markup::in_reading_order;
use crate::geometry::Rect;
use crate::i18n::tr;
use crate::input::Step;
use crate::model::{BindTarget, Figure, Id, Item, Scene};

/// A new item keeps this far from others, in board units, which leaves room for an arrow.
const GAP: f64 = 80.0;
const MAX_PLACES_TRIED: u32 = 1000;

/// Returns all that shows apart from ink, as a person would read it, with the lines and arrows last.
pub fn figures_in_order(scene: &Scene) -> Vec<&Item> {
    let mut figures = Vec::new();
    scene.any_in(Rect::EVERYTHING, |item| {
        figures.extend(Some(item).filter(|item| item.figure().is_some() && scene.is_visible(item)));
        false
    });
    // What lies in the same place keeps its order from one call to the next.
    let (connectors, boxes) = scene
        .in_paint_order(figures)
        .into_iter()
        .map(Arc::as_ref)
        .partition(|item| item.connector().is_some());
    [in_reading_order(boxes), in_reading_order(connectors)].concat()
}

/// Selects the figure after or before the selected one.
pub fn walk(cx: &mut Context, step: Step) {
    let scene = cx.state.scene();
    let mut figures = figures_in_order(scene);
    figures.retain(|item| scene.is_editable(item));
    let selected = cx.state.selection.ids();
    let current = figures.iter().position(|item| selected.contains(&item.id));
    if let Some(next) = step.index_after(current, figures.len()) {
        go_to(cx, figures[next].id);
    }
}

/// Selects an item, and brings it into view.
pub fn go_to(cx: &mut Context, id: Id) {
    if let Some(bounds) = cx.item(id).map(|item| item.bounds) {
        cx.select(id);
        cx.state.tools.tool = Tool::Select;
        cx.state.bring_clear_of_panels(bounds);
    }
}

/// Does what a click with the tool would, at the first free place from the middle of the window. Returns false if the
/// tool makes no such item.
pub fn place(cx: &mut Context) -> bool {
    let Some(size) = cx.state.tools.figure(cx.state.tools.tool).and_then(|figure| figure.size()) else {
        return false;
    };
    if cx.state.view_only || cx.state.replays_old_log {
        return false;
    }
    let centre = cx.state.camera.visible().centre();
    let is_free = |place: &Rect| !cx.state.scene().any_in(place.inflated(GAP), |other| !other.is_container());
    let mut places = (0..MAX_PLACES_TRIED)
        .map(|index| Rect::centred(centre + DVec2::X * f64::from(index) * GAP / 2.0, size));
    let place = places.find(is_free).unwrap_or(Rect::centred(centre, size));
    let mut sample = Sample { at: cx.state.now, ..Sample::default() };
    sample.pointer.position = cx.state.camera.view().to_screen(place.centre());
    tools::begin_gesture(cx, PressAction::CreateFigure, sample, 1).finish(cx, Some(sample.at));
    cx.state.bring_clear_of_panels(place);
    true
}

/// Marks the selected item as the start of an arrow, or draws the arrow to it from the item that was marked.
pub fn connect(cx: &mut Context) {
    let Some(selected) = cx.state.selection.single().filter(|item| BindTarget::of(item).is_some()).cloned()
    else {
        return cx.state.toast(tr!("toast-nothing-to-connect"));
    };
    let source =
        cx.state.arrow_start.take().filter(|&id| id != selected.id).and_then(|id| cx.item(id)).cloned();
    let (Some(source), Some(Figure::Connector(arrow))) = (source, cx.state.tools.figure(Tool::Arrow)) else {
        cx.state.arrow_start = Some(selected.id);
        return cx.state.toast(tr!("toast-connect-from"));
    };
    if cx.check_active_layer() {
        let route = arrow.route;
        let arrow = binding::arrow_between(cx, [&source, &selected], arrow, route);
        cx.preview_item(arrow);
        cx.commit_preview();
    }
}
