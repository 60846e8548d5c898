//! Moving, resizing and rotating the selection, and inserting space.
//!
//! The items come off the board when the drag begins and go back when it ends. In between only one
//! transform changes, however many they are.

use std::sync::Arc;

use glam::{DAffine2, DVec2, I8Vec2, dvec2};

use super::{Adornments, Sample};
use crate::board::{Change, Item, Scene};
use crate::editor::arrange::about;
use crate::editor::selection::{Selection, grouped_with, unit_of, units};
use crate::editor::snap::Snapper;
use crate::editor::workspace::Workspace;
use crate::geometry::{Rect, View};
use crate::render::Lift;

/// In pixels: the frame's distance from the ink, how near a handle must be pressed, and the
/// rotation handle's distance from the frame.
const FRAME_MARGIN: f64 = 6.0;
const HANDLE_REACH: f64 = 9.0;
const STALK: f64 = 24.0;
/// A side shorter than this has room for its corners' handles only.
const SHORTEST_SIDE: f64 = 44.0;
const ANGLE_STEP: f64 = 15f64.to_radians();

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handle {
    /// Each of x and y is -1, 0 or 1, from the frame's centre.
    Resize(I8Vec2),
    Rotate,
}

impl Handle {
    /// The frame round a selection with these bounds, on the board.
    pub fn frame(bounds: Rect, view: View) -> Rect {
        bounds.inflated(FRAME_MARGIN / view.zoom)
    }

    /// The handles of such a selection, in logical pixels.
    pub fn all(bounds: Rect, view: View) -> Vec<(Self, DVec2)> {
        let frame = view.rect_to_screen(Self::frame(bounds, view));
        let sides = [[-1, -1], [1, -1], [1, 1], [-1, 1], [0, -1], [1, 0], [0, 1], [-1, 0]]
            .map(I8Vec2::from)
            .into_iter();
        let has_room =
            |side: &I8Vec2| (0..2).all(|axis| side[axis] != 0 || frame.size()[axis] >= SHORTEST_SIDE);
        let resize =
            |side: I8Vec2| (Self::Resize(side), frame.centre() + frame.size() / 2.0 * side.as_dvec2());
        sides
            .filter(has_room)
            .map(resize)
            .chain([(Self::Rotate, dvec2(frame.centre().x, frame.min.y - STALK))])
            .collect()
    }

    pub fn under(space: &Workspace, pixel: DVec2) -> Option<Self> {
        if space.selection.is_empty() {
            return None;
        }
        let (bounds, view) = (space.selection.bounds(), space.camera.view());
        // The middle of even a tiny selection is for moving it.
        let is_on_ink = view.rect_to_screen(bounds).inflated(2.0).contains(pixel);
        let near =
            |(_, place): &(Self, DVec2)| !is_on_ink && (*place - pixel).abs().max_element() <= HANDLE_REACH;
        let handle = Self::all(bounds, view).into_iter().find(near).map(|(handle, _)| handle);
        // Anywhere along a side will do for its handle.
        let frame = view.rect_to_screen(Self::frame(bounds, view));
        let side = || {
            let outside = (pixel - frame.centre()).abs() - frame.size() / 2.0;
            let axis = outside.max_position();
            let side = DVec2::AXES[axis] * (pixel - frame.centre()).signum();
            (outside[axis].abs() <= 3.5).then(|| Self::Resize(side.as_i8vec2()))
        };
        handle.or_else(side)
    }
}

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
    /// The items are new, and the selection stays on the board.
    are_copies: bool,
    pub lift: Lift,
    snapper: Snapper,
}

impl Transforming {
    /// With Alt, moves copies.
    pub fn moving(space: &mut Workspace, anchor: DVec2, sample: Sample) -> Self {
        let selected = space.selection.items().to_vec();
        if !sample.pointer.modifiers.alt {
            return Self::lifting(space, Kind::Move, anchor, selected);
        }
        let copies = space.copies(&selected, sample.at).into_iter().map(Arc::new).collect();
        Self { are_copies: true, ..Self::holding(space, Kind::Move, anchor, copies) }
    }

    pub fn by_handle(space: &mut Workspace, handle: Handle, sample: Sample) -> Self {
        Self::lifting(space, Kind::Handle(handle), sample.on_board(space), space.selection.items().to_vec())
    }

    /// Takes all that has its middle below the pointer, keeping groups whole.
    pub fn inserting_space(space: &mut Workspace, sample: Sample) -> Self {
        let (scene, anchor) = (space.board.scene(), sample.on_board(space));
        let mut below = grouped_with(
            scene,
            scene.meeting(Rect { min: dvec2(f64::NEG_INFINITY, anchor.y), ..Rect::EVERYTHING }),
        );
        let units: rustc_hash::FxHashMap<_, _> = units(below.iter().copied()).into_iter().collect();
        below.retain(|item| units[&unit_of(item)].centre().y > anchor.y);
        let items = Selection::of(scene, below).items().to_vec();
        space.selection = Selection::default();
        Self::lifting(space, Kind::InsertSpace, anchor, items)
    }

    fn lifting(space: &mut Workspace, kind: Kind, anchor: DVec2, items: Vec<Arc<Item>>) -> Self {
        space.board.stage(Change::removing(items.clone()));
        Self::holding(space, kind, anchor, items)
    }

    fn holding(space: &Workspace, kind: Kind, anchor: DVec2, items: Vec<Arc<Item>>) -> Self {
        let scene = Arc::new(Scene::new(items.iter().cloned(), space.board.scene().layers().clone()));
        let (bounds, lift) = (scene.bounds(), Lift { scene, transform: DAffine2::IDENTITY });
        Self { kind, anchor, items, bounds, are_copies: false, lift, snapper: Snapper::new(space, bounds) }
    }

    pub fn follow(&mut self, space: &Workspace, sample: Sample) {
        let (here, modifiers) = (sample.on_board(space), sample.pointer.modifiers);
        let mut snapped = |moving: Rect, mut drag: DVec2, free: [bool; 2]| {
            drag = DVec2::select(free.into(), drag, DVec2::ZERO);
            drag + self.snapper.pull(
                space,
                moving.translated(drag),
                free.map(|free| free && !modifiers.ctrl && drag != DVec2::ZERO),
            )
        };
        let (drag, bounds) = (here - self.anchor, self.bounds);
        self.lift.transform = match self.kind {
            Kind::InsertSpace => DAffine2::from_translation(drag.with_x(0.0)),
            Kind::Move => {
                let free = [0, 1].map(|axis| !modifiers.shift || drag.abs().max_position() == axis);
                DAffine2::from_translation(snapped(bounds, drag, free))
            }
            Kind::Handle(Handle::Rotate) => {
                let angle = (here - bounds.centre()).to_angle() - (self.anchor - bounds.centre()).to_angle();
                let angle = if modifiers.shift { (angle / ANGLE_STEP).round() * ANGLE_STEP } else { angle };
                if angle == 0.0 {
                    DAffine2::IDENTITY
                } else {
                    about(bounds.centre(), DAffine2::from_angle(angle))
                }
            }
            Kind::Handle(Handle::Resize(side)) => {
                let (reach, free) = (bounds.size() / 2.0 * side.as_dvec2(), [side.x != 0, side.y != 0]);
                let (grip, pivot) = (
                    bounds.centre() + reach,
                    bounds.centre() - if modifiers.alt { DVec2::ZERO } else { reach },
                );
                let drag = snapped(Rect::around(grip, 0.0), drag, free);
                let mut scale = DVec2::select(free.into(), 1.0 + drag / (grip - pivot), DVec2::ONE);
                if modifiers.shift {
                    scale =
                        scale.signum() * DVec2::select(free.into(), scale.abs(), DVec2::ZERO).max_element();
                }
                // Passing through nothing flips; stopping on it would flatten the items for good.
                let least = (2.0 * space.pixel() / bounds.size()).min(DVec2::ONE);
                about(pivot, DAffine2::from_scale(scale.abs().max(least) * scale.signum()))
            }
        };
    }

    pub fn finish(self, space: &mut Workspace) {
        let transform = self.lift.transform;
        if transform == DAffine2::IDENTITY && !self.are_copies {
            return space.board.revert();
        }
        let change = Change::adding(self.items.iter().map(|item| item.transformed(transform)));
        if self.kind == Kind::InsertSpace {
            space.board.apply(change)
        } else {
            space.apply_and_select(change)
        }
    }

    pub fn adorn(&self, space: &Workspace, view: View, adornments: &mut Adornments) {
        adornments.guides = self.snapper.guides.clone();
        match self.kind {
            Kind::InsertSpace => {
                let visible = view.visible(space.camera.viewport());
                let across = |y: f64| [dvec2(visible.min.x, y), dvec2(visible.max.x, y)];
                adornments.guides =
                    [0.0, self.lift.transform.translation.y].map(|gap| across(self.anchor.y + gap)).into();
            }
            Kind::Handle(Handle::Rotate) => {
                let corners = Handle::frame(self.bounds, view)
                    .corners()
                    .map(|corner| self.lift.transform.transform_point2(corner));
                adornments.lasso = corners.iter().chain(&corners[..1]).copied().collect();
            }
            _ => adornments.frame = Some(Handle::frame(self.bounds.transformed(self.lift.transform), view)),
        }
    }
}
