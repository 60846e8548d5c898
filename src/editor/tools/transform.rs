//! Moving, resizing and rotating the selection, and inserting space.
//!
//! The items come off the board when the drag begins and go back when it ends. In between only one
//! transform changes, however many they are.

use std::sync::Arc;

use glam::{DAffine2, DVec2, I8Vec2, dvec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{ANGLE_STEP, Adornments, Sample};
use crate::editor::arrange::{about, moved};
use crate::editor::frame::{Frame, Handle};
use crate::editor::selection::{Selection, grouped_with, is_editable, unit_of, units};
use crate::editor::snap::Snapper;
use crate::editor::workspace::Workspace;
use crate::geometry::{Rect, View};
use crate::input::Modifiers;
use crate::model::{BindTarget, Change, Figure, Id, Item, ItemKind, Scene};
use crate::render::DragPreview;

/// More connectors than this follow only when the drag ends.
const MAX_FOLLOWERS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Move,
    Handle(Handle),
    InsertSpace,
}

#[derive(Debug)]
pub struct Transforming {
    kind: Kind,
    /// Where on the board the drag began.
    anchor: DVec2,
    items: Vec<Arc<Item>>,
    bounds: Rect,
    frame: Frame,
    /// The items are new, and the selection stays on the board.
    are_copies: bool,
    /// The connectors that stay on the board with an end on one of the items, and those items.
    followers: Vec<Arc<Item>>,
    followed: FxHashMap<Id, Arc<Item>>,
    pub lift: DragPreview,
    snapper: Snapper,
}

impl Transforming {
    /// With Alt, moves copies.
    pub fn moving(space: &mut Workspace, anchor: DVec2, sample: Sample) -> Self {
        let selected = space.cargo();
        if !sample.pointer.modifiers.alt {
            return Self::lifting(space, Kind::Move, anchor, selected);
        }
        let copies = space.copies(&selected, sample.at).into_iter().map(Arc::new).collect();
        Self { are_copies: true, ..Self::holding(space, space.board.scene(), Kind::Move, anchor, copies) }
    }

    pub fn by_handle(space: &mut Workspace, handle: Handle, sample: Sample) -> Self {
        // A frame is resized round its contents, but turns with them.
        let items = if handle == Handle::Rotate { space.cargo() } else { space.selection.items().to_vec() };
        Self::lifting(space, Kind::Handle(handle), sample.on_board(space), items)
    }

    /// Takes all that has its middle below the pointer, keeping groups whole. On a page it takes only what
    /// is on that page, and elsewhere it takes the pages too, so that nothing slides off its own.
    pub fn inserting_space(space: &mut Workspace, sample: Sample) -> Self {
        let (scene, anchor) = (space.board.scene(), sample.on_board(space));
        let page =
            scene.pages().into_iter().find(|page| (page.bounds.min.y..page.bounds.max.y).contains(&anchor.y));
        let reach = anchor.y..page.map_or(f64::INFINITY, |page| page.bounds.max.y);
        let mut below = grouped_with(
            scene,
            scene.intersecting(Rect { min: dvec2(f64::NEG_INFINITY, anchor.y), ..Rect::EVERYTHING }),
        );
        let units: FxHashMap<_, _> = units(below.iter().copied()).into_iter().collect();
        below.retain(|item| {
            reach.contains(&units[&unit_of(item)].centre().y)
                && if item.kind() == ItemKind::Page { page.is_none() } else { is_editable(scene, item) }
        });
        let items = scene.in_paint_order(below).into_iter().cloned().collect();
        space.selection = Selection::default();
        Self::lifting(space, Kind::InsertSpace, anchor, items)
    }

    fn lifting(space: &mut Workspace, kind: Kind, anchor: DVec2, mut items: Vec<Arc<Item>>) -> Self {
        let ids: FxHashSet<Id> = items.iter().map(|item| item.id).collect();
        let mut followers: Vec<_> = space.board.attached_to(&items).into_iter().cloned().collect();
        followers.retain(|item| !ids.contains(&item.id) || item.targets().any(|id| !ids.contains(&id)));
        let staying: FxHashSet<Id> = followers.iter().map(|item| item.id).collect();
        items.retain(|item| !staying.contains(&item.id));
        followers.truncate(MAX_FOLLOWERS);
        let targets = followers.iter().flat_map(|item| item.targets()).filter(|id| ids.contains(id));
        let followed = targets.filter_map(|id| Some((id, space.board.get(id)?.clone()))).collect();
        let whole = space.board.scene().clone();
        space.board.stage(Change::removing(items.clone()));
        Self { followers, followed, ..Self::holding(space, &whole, kind, anchor, items) }
    }

    fn holding(space: &Workspace, whole: &Scene, kind: Kind, anchor: DVec2, items: Vec<Arc<Item>>) -> Self {
        let scene = Arc::new(Scene::part_of(whole, items.iter().cloned()));
        let (bounds, lift) = (
            items.iter().map(|item| item.layout_bounds()).collect(),
            DragPreview { scene, transform: DAffine2::IDENTITY },
        );
        let (frame, snapper) = (space.selection.frame(), Snapper::new(space, bounds, None));
        Self {
            kind,
            anchor,
            items,
            bounds,
            frame,
            are_copies: false,
            followers: Vec::new(),
            followed: FxHashMap::default(),
            lift,
            snapper,
        }
    }

    pub fn follow(&mut self, space: &mut Workspace, sample: Sample) {
        let (here, keys) = (sample.on_board(space), sample.pointer.modifiers);
        let drag = here - self.anchor;
        self.lift.transform = match self.kind {
            Kind::InsertSpace => DAffine2::from_translation(drag.with_x(0.0)),
            Kind::Move => {
                let free = [0, 1].map(|axis| !keys.shift || drag.abs().max_position() == axis);
                DAffine2::from_translation(self.snapped(space, self.bounds, drag, free, !keys.ctrl))
            }
            Kind::Handle(Handle::Rotate) => self.rotation(here, keys),
            Kind::Handle(Handle::Resize(side)) => self.stretch(space, side, here, keys),
            Kind::Handle(Handle::Grip(_)) => return,
        };
        for follower in &self.followers {
            let hull_of = |id| {
                self.followed.get(&id).map_or_else(
                    || space.board.hull(id),
                    |item| BindTarget::of(&item.transformed(self.lift.transform)),
                )
            };
            space.board.stage_item(follower.following(hull_of));
        }
    }

    /// The part of `drag` along the `free` axes, and if it `snaps`, whatever brings `moving` into line.
    fn snapped(
        &mut self,
        space: &Workspace,
        moving: Rect,
        drag: DVec2,
        free: [bool; 2],
        snaps: bool,
    ) -> DVec2 {
        let drag = DVec2::select(free.into(), drag, DVec2::ZERO);
        let pulled = free.map(|free| free && snaps && drag != DVec2::ZERO);
        drag + self.snapper.pull(space, moving.translated(drag), pulled)
    }

    fn rotation(&self, here: DVec2, keys: Modifiers) -> DAffine2 {
        let centre = self.frame.turn.transform_point2(self.frame.rect.centre());
        let mut angle = (here - centre).to_angle() - (self.anchor - centre).to_angle();
        if keys.shift {
            // The steps count from upright, so that a leaning frame can be set straight again.
            let lean = self.frame.turn.matrix2.x_axis.to_angle();
            angle = ((angle + lean) / ANGLE_STEP).round() * ANGLE_STEP - lean;
        }
        if angle == 0.0 { DAffine2::IDENTITY } else { about(centre, DAffine2::from_angle(angle)) }
    }

    fn stretch(&mut self, space: &Workspace, side: I8Vec2, here: DVec2, keys: Modifiers) -> DAffine2 {
        let (frame, free) = (self.frame, [side.x != 0, side.y != 0]);
        let (centre, reach) = (frame.rect.centre(), frame.rect.size() / 2.0 * side.as_dvec2());
        let (grip, pivot) = (centre + reach, if keys.alt { centre } else { centre - reach });
        let drag = frame.to_local(here) - frame.to_local(self.anchor);
        let drag = self.snapped(space, Rect::around(grip, 0.0), drag, free, !keys.ctrl && frame.is_upright());
        if drag == DVec2::ZERO {
            return DAffine2::IDENTITY;
        }
        let mut scale = DVec2::select(free.into(), 1.0 + drag / (grip - pivot), DVec2::ONE);
        // A picture or a text is seldom meant to be distorted, so for those Shift frees the corners.
        let is_rigid = matches!(&self.items[..], [only] if matches!(only.figure(), Some(Figure::Image(_) | Figure::Text(_))))
            && free == [true; 2];
        if keys.shift != is_rigid {
            scale = scale.signum() * DVec2::select(free.into(), scale.abs(), DVec2::ZERO).max_element();
        }
        // Passing through nothing flips; stopping on it would flatten the items for good.
        let least = (2.0 * space.pixel() / frame.rect.size()).min(DVec2::ONE);
        frame.turn
            * about(pivot, DAffine2::from_scale(scale.abs().max(least) * scale.signum()))
            * frame.turn.inverse()
    }

    pub fn finish(self, space: &mut Workspace) {
        let transform = self.lift.transform;
        if transform == DAffine2::IDENTITY && !self.are_copies {
            return space.board.revert();
        }
        let change = Change::adding(moved(&self.items, transform));
        if self.are_copies {
            return space.apply_and_select(change);
        }
        space.board.apply(change);
        space.refresh_selection();
    }

    pub fn adorn(&self, space: &Workspace, view: View, adornments: &mut Adornments) {
        let Frame { rect, turn } = self.frame;
        adornments.guides = self.snapper.guides.clone();
        match self.kind {
            Kind::InsertSpace => {
                let visible = view.visible(space.camera.viewport());
                let across = |y: f64| [dvec2(visible.min.x, y), dvec2(visible.max.x, y)];
                adornments.guides =
                    [0.0, self.lift.transform.translation.y].map(|gap| across(self.anchor.y + gap)).into();
            }
            _ if !space.shows_frame() => {}
            Kind::Handle(Handle::Resize(_)) => {
                let rect = rect.transformed(turn.inverse() * self.lift.transform * turn);
                adornments.frame = Some(Frame { rect, turn }.corners(view));
            }
            _ => adornments.frame = Some(Frame { rect, turn: self.lift.transform * turn }.corners(view)),
        }
    }
}
