//! Moving, resizing and rotating the selection, and inserting space.
//!
//! While the drag lasts, the preview hides the items and the renderer draws them with one transform,
//! so a sample costs the same however many they are.

use std::sync::Arc;

use glam::{DAffine2, DVec2, I8Vec2, dvec2};
use rustc_hash::FxHashSet;

use crate::editor::actions::page_edits;
use crate::editor::construction::ANGLE_STEP;
use crate::editor::sample::Sample;
use crate::editor::selection::{top_level_bounds, top_level_id, with_group_members};
use crate::editor::selection_frame::SelectionFrame;
use crate::editor::snap::Snapper;
use crate::editor::{Context, EditorState, Overlay, Selection, handles, large_edit};
use crate::geometry::{Rect, View, about};
use crate::input::Modifiers;
use crate::model::{BindTarget, Id, Item, ItemKind, Operation, Router, Scene, routing, transform_together};
use crate::render::DragPreview;

/// If more connectors than this are bound to the items, the rest follow only when the drag ends.
const MAX_LIVE_CONNECTORS: usize = 100;
/// Until then they go round only this many of the items that are being dragged.
const MAX_LIVE_OBSTACLES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mode {
    Move,
    /// The items are new copies, and the selection stays where it is.
    MoveCopies,
    Rotate,
    Resize(I8Vec2),
    InsertSpace,
}

#[derive(Debug)]
pub struct Transforming {
    mode: Mode,
    /// Where on the board the drag began.
    anchor: DVec2,
    items: Vec<Arc<Item>>,
    bounds: Rect,
    frame: SelectionFrame,
    /// The connectors that stay on the board with an end on one of the items.
    connectors: Vec<Arc<Item>>,
    /// The items that those connectors are bound to, and that are being dragged.
    moving_targets: FxHashSet<Id>,
    has_stale_routes: bool,
    pub preview: DragPreview,
    snapper: Snapper,
    /// The page that space is being inserted on.
    page: Option<Arc<Item>>,
}

impl Transforming {
    /// Moves the selection, or copies of it if Alt is held.
    pub fn moving(cx: &mut Context, anchor: DVec2, sample: Sample) -> Self {
        if !sample.modifiers().alt {
            return Self::moving_selection(cx, anchor);
        }
        let items = cx.selection_with_contents();
        let copies = cx.copies(&items).into_iter().map(Arc::new).collect();
        Self::new(cx, Mode::MoveCopies, anchor, copies)
    }

    pub fn moving_selection(cx: &mut Context, anchor: DVec2) -> Self {
        Self::take_from_board(cx, Mode::Move, anchor, cx.selection_with_contents())
    }

    pub fn rotating(cx: &mut Context, anchor: DVec2) -> Self {
        Self::take_from_board(cx, Mode::Rotate, anchor, cx.selection_with_contents())
    }

    /// Resizes the selection. A frame is resized round its contents, which stay as they are.
    pub fn resizing(cx: &mut Context, side: I8Vec2, anchor: DVec2) -> Self {
        Self::take_from_board(cx, Mode::Resize(side), anchor, cx.state.selection.items().to_vec())
    }

    /// Moves all that has its centre below `anchor`, keeping groups whole. On a page it moves only what
    /// is on that page. Elsewhere it moves the pages too, so that nothing slides off its page.
    pub fn inserting_space(cx: &mut Context, anchor: DVec2) -> Self {
        let scene = cx.state.scene();
        let page =
            scene.pages().into_iter().find(|page| (page.bounds.min.y..page.bounds.max.y).contains(&anchor.y));
        let range = anchor.y..page.map_or(f64::INFINITY, |page| page.bounds.max.y);
        let area = Rect { min: dvec2(f64::NEG_INFINITY, anchor.y), ..Rect::EVERYTHING };
        let mut below = with_group_members(scene, scene.intersecting(area));
        let bounds = top_level_bounds(below.iter().copied());
        below.retain(|item| {
            let can_move =
                if item.kind() == ItemKind::Page { page.is_none() } else { scene.is_editable(item) };
            can_move && range.contains(&bounds[&top_level_id(item)].centre().y)
        });
        let items = scene.in_paint_order(below).into_iter().cloned().collect();
        let page = page.filter(|_| !cx.state.replays_old_log).cloned();
        cx.state.selection = Selection::default();
        Self { page, ..Self::take_from_board(cx, Mode::InsertSpace, anchor, items) }
    }

    fn take_from_board(cx: &mut Context, mode: Mode, anchor: DVec2, mut items: Vec<Arc<Item>>) -> Self {
        let mut connectors: Vec<_> = cx.board().connectors_of(&items).into_iter().cloned().collect();
        // The ids matter only to connectors, and a board of ink has none.
        let ids: FxHashSet<Id> = if connectors.is_empty() {
            FxHashSet::default()
        } else {
            items.iter().map(|item| item.id).collect()
        };
        connectors.retain(|item| !ids.contains(&item.id) || item.targets().any(|id| !ids.contains(&id)));
        let staying: FxHashSet<Id> = connectors.iter().map(|item| item.id).collect();
        items.retain(|item| !staying.contains(&item.id));
        connectors.truncate(MAX_LIVE_CONNECTORS);
        let moving_targets =
            connectors.iter().flat_map(|item| item.targets()).filter(|id| ids.contains(id)).collect();
        cx.state.preview.hide(&items);
        Self { connectors, moving_targets, ..Self::new(cx, mode, anchor, items) }
    }

    fn new(cx: &Context, mode: Mode, anchor: DVec2, items: Vec<Arc<Item>>) -> Self {
        let whole = cx.board().scene();
        let scene = Arc::new(if mode == Mode::MoveCopies {
            Scene::part_of(whole, items.iter().cloned())
        } else {
            whole.only(&items)
        });
        let bounds = items.iter().map(|item| item.layout_bounds()).collect();
        Self {
            mode,
            anchor,
            items,
            bounds,
            frame: cx.state.selection.frame(),
            connectors: Vec::new(),
            moving_targets: FxHashSet::default(),
            has_stale_routes: false,
            preview: DragPreview { scene, transform: DAffine2::IDENTITY },
            snapper: Snapper::new(cx.state, bounds, None),
            page: None,
        }
    }

    pub fn update(&mut self, cx: &Context, sample: Sample) {
        let point = cx.state.to_board(sample);
        let modifiers = sample.modifiers();
        let drag = point - self.anchor;
        let transform = match self.mode {
            Mode::InsertSpace => {
                // Closing a space must not push anything off the top of its page.
                let limit = self
                    .page
                    .as_ref()
                    .map_or(f64::NEG_INFINITY, |page| (page.bounds.min.y - self.bounds.min.y).min(0.0));
                DAffine2::from_translation(DVec2::Y * drag.y.max(limit))
            }
            Mode::Move | Mode::MoveCopies => {
                let axes = [0, 1].map(|axis| !modifiers.shift || drag.abs().max_position() == axis);
                DAffine2::from_translation(self.constrain(cx.state, self.bounds, drag, axes, !modifiers.ctrl))
            }
            Mode::Rotate => self.rotation(point, modifiers),
            Mode::Resize(side) => self.scaling(cx.state, side, point, modifiers),
        };
        self.set_transform(transform);
    }

    /// Shows the items after `transform`. Their connectors follow at the next `refresh`.
    pub fn set_transform(&mut self, transform: DAffine2) {
        self.preview.transform = transform;
        self.has_stale_routes = !self.connectors.is_empty();
    }

    /// Reroutes the connectors, round whatever is in their way. This is called once a frame.
    pub fn refresh(&mut self, cx: &mut Context) {
        if !std::mem::take(&mut self.has_stale_routes) {
            return;
        }
        let mut routed = self.direct_routes(cx);
        if !cx.state.replays_old_log {
            let figures = self.items.iter().take(MAX_LIVE_OBSTACLES).filter(|item| item.figure().is_some());
            let moved = figures.map(|item| Arc::new(item.transformed(self.preview.transform))).collect();
            let hidden = routed.iter().map(|item| item.id).collect();
            routed =
                Router::new(cx.state.scene(), hidden, moved).add_all(routed, |id| self.bind_target(cx, id));
        }
        cx.preview(&[], routed);
    }

    fn direct_routes(&self, cx: &Context) -> Vec<Item> {
        self.connectors
            .iter()
            .map(|connector| routing::follow(connector, |id| self.bind_target(cx, id)))
            .collect()
    }

    fn bind_target(&self, cx: &Context, id: Id) -> Option<BindTarget> {
        let target = cx.board().get(id)?;
        if self.moving_targets.contains(&id) {
            BindTarget::of(&target.transformed(self.preview.transform))
        } else {
            BindTarget::of(target)
        }
    }

    pub fn finish(self, cx: &mut Context) {
        let transform = self.preview.transform;
        if self.mode == Mode::MoveCopies {
            cx.insert_and_select(transform_together(&self.items, transform));
        } else if transform == DAffine2::IDENTITY {
            cx.discard_preview();
        } else if let Some(page) = self.overflowing_page() {
            cx.discard_preview();
            page_edits::flow(cx, page, transform_together(&self.items, transform).collect());
        } else {
            cx.apply([Operation::transform(&self.items, transform), self.rerouting(cx)]);
        }
    }

    /// Commits the transform when the pointer lets go, without holding up the frames if the items are many.
    pub fn release(self, cx: &mut Context) {
        let transform = self.preview.transform;
        if self.items.len() < large_edit::MIN_ITEMS
            || self.mode == Mode::MoveCopies
            || transform == DAffine2::IDENTITY
            || self.overflowing_page().is_some()
        {
            return self.finish(cx);
        }
        let rerouting = self.rerouting(cx);
        let Self { items, preview, .. } = self;
        cx.apply_later(Some(preview), move |_| vec![Operation::transform(&items, transform), rerouting]);
    }

    /// Returns the page that space is being inserted on, if that pushes anything over its bottom edge.
    fn overflowing_page(&self) -> Option<&Item> {
        let distance = self.preview.transform.translation.y;
        self.page.as_deref().filter(|page| distance > 0.0 && self.bounds.max.y + distance > page.bounds.max.y)
    }

    /// The transaction finds the detours again, so the result does not depend on when frames were drawn.
    fn rerouting(&self, cx: &Context) -> Operation {
        Operation::replace(self.direct_routes(cx))
    }

    pub fn add_to_overlay(&self, state: &EditorState, view: View, overlay: &mut Overlay) {
        let SelectionFrame { rect, rotation } = self.frame;
        let transform = self.preview.transform;
        overlay.guides = self.snapper.guides.clone();
        match self.mode {
            Mode::InsertSpace => {
                let visible = view.visible(state.camera.viewport());
                let horizontal = |y: f64| [dvec2(visible.min.x, y), dvec2(visible.max.x, y)];
                overlay.guides =
                    [0.0, transform.translation.y].map(|gap| horizontal(self.anchor.y + gap)).into();
            }
            _ if !handles::shows_frame(state) => {}
            Mode::Resize(_) => {
                let rect = rect.transformed(rotation.inverse() * transform * rotation);
                overlay.frame = Some(SelectionFrame { rect, rotation }.corners(view));
            }
            _ => overlay.frame = Some(SelectionFrame { rect, rotation: transform * rotation }.corners(view)),
        }
    }

    /// Returns the part of `drag` along `axes`, plus whatever snaps `moving` into line if `snaps` is set.
    fn constrain(
        &mut self,
        state: &EditorState,
        moving: Rect,
        drag: DVec2,
        axes: [bool; 2],
        snaps: bool,
    ) -> DVec2 {
        let drag = DVec2::select(axes.into(), drag, DVec2::ZERO);
        let snapping_axes = axes.map(|is_free| is_free && snaps && drag != DVec2::ZERO);
        drag + self.snapper.snap_offset(state, moving.translated(drag), snapping_axes)
    }

    fn rotation(&self, point: DVec2, modifiers: Modifiers) -> DAffine2 {
        let centre = self.frame.rotation.transform_point2(self.frame.rect.centre());
        let mut angle = (point - centre).to_angle() - (self.anchor - centre).to_angle();
        if modifiers.shift {
            // The steps count from upright, so that a rotated frame can be set straight again.
            let current = self.frame.rotation.matrix2.x_axis.to_angle();
            angle = ((angle + current) / ANGLE_STEP).round() * ANGLE_STEP - current;
        }
        if angle == 0.0 { DAffine2::IDENTITY } else { about(centre, DAffine2::from_angle(angle)) }
    }

    fn scaling(&mut self, state: &EditorState, side: I8Vec2, point: DVec2, modifiers: Modifiers) -> DAffine2 {
        let frame = self.frame;
        let axes = [side.x != 0, side.y != 0];
        let centre = frame.rect.centre();
        let to_handle = frame.rect.size() / 2.0 * side.as_dvec2();
        let handle = centre + to_handle;
        let pivot = if modifiers.alt { centre } else { centre - to_handle };
        let drag = frame.to_local(point) - frame.to_local(self.anchor);
        let drag = self.constrain(
            state,
            Rect::around(handle, 0.0),
            drag,
            axes,
            !modifiers.ctrl && frame.is_upright(),
        );
        if drag == DVec2::ZERO {
            return DAffine2::IDENTITY;
        }
        let mut scale = DVec2::select(axes.into(), 1.0 + drag / (handle - pivot), DVec2::ONE);
        // An image or a text is seldom meant to be distorted, so for those it is Shift that frees the corners.
        let is_image_or_text =
            matches!(&self.items[..], [only] if matches!(only.kind(), ItemKind::Image | ItemKind::Text));
        if modifiers.shift != (is_image_or_text && axes == [true; 2]) {
            scale = scale.signum() * DVec2::select(axes.into(), scale.abs(), DVec2::ZERO).max_element();
        }
        // Passing through zero flips the items, but stopping on it would flatten them for good.
        let min_scale = (2.0 * state.pixel_size() / frame.rect.size()).min(DVec2::ONE);
        frame.rotation
            * about(pivot, DAffine2::from_scale(scale.abs().max(min_scale) * scale.signum()))
            * frame.rotation.inverse()
    }
}
