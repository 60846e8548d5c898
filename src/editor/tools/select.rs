//! Choosing items: by a click, a box or a lasso.

use std::sync::Arc;

use glam::DVec2;

use super::{Adornments, DRAG_BEGINS, Gesture, Sample, Transforming};
use crate::editor::selection::{Selection, is_editable};
use crate::editor::workspace::Workspace;
use crate::geometry::{Rect, polygon_contains, polyline};
use crate::ink::Sweep;
use crate::model::Item;

/// The points of a stroke that vote on whether it is inside a lasso.
const VOTERS: usize = 7;

#[derive(Debug)]
pub struct Pressed {
    start: Sample,
    anchor: DVec2,
    /// What is under the press, with its group.
    hit: Selection,
    in_selection: bool,
}

impl Pressed {
    pub fn begin(space: &Workspace, start: Sample) -> Self {
        let (scene, anchor) = (space.board.scene(), start.on_board(space));
        let picked = space.pick(start.pointer.position, |item| is_editable(scene, item));
        // Ctrl reaches inside a group.
        let hit = if start.pointer.modifiers.ctrl {
            Selection::of(scene, picked)
        } else {
            Selection::with_groups(scene, picked.into_iter().collect())
        };
        // What shows through a selected frame or outline can still be picked.
        let is_hollow = space.selection.sole().is_some_and(|item| item.figure().is_some());
        let in_selection = picked.is_some_and(|item| space.selection.contains(item.id))
            || (space.is_in_selection(anchor)
                && !start.pointer.modifiers.shift
                && (picked.is_none() || !is_hollow));
        Self { start, anchor, hit, in_selection }
    }

    pub fn follow(&mut self, space: &mut Workspace, sample: Sample) -> Option<Gesture> {
        if sample.pointer.position.distance(self.start.pointer.position) < DRAG_BEGINS {
            return None;
        }
        let mut next = if self.in_selection || !self.hit.is_empty() {
            if !self.in_selection {
                self.click(space);
            }
            Gesture::Transforming(Box::new(Transforming::moving(space, self.anchor, sample)))
        } else {
            Gesture::Enclosing(Enclosing::begin(space, self.anchor, self.start, false))
        };
        next.follow(space, sample);
        Some(next)
    }

    pub fn click(&self, space: &mut Workspace) {
        let (scene, current) = (space.board.scene(), space.selection.items());
        space.selection = match (self.start.pointer.modifiers.shift, self.in_selection) {
            (false, _) => self.hit.clone(),
            (true, false) => Selection::of(scene, current.iter().chain(self.hit.items())),
            (true, true) => {
                let leaving = self.hit.ids();
                Selection::of(scene, current.iter().filter(|item| !leaving.contains(&item.id)))
            }
        };
    }

    /// Selects what a context menu here should act on.
    pub fn aim(self, space: &mut Workspace) {
        if !self.in_selection {
            space.selection = self.hit;
        }
    }
}

#[derive(Debug)]
pub struct Enclosing {
    /// On the board: a box's two corners, or a lasso's path.
    points: Vec<DVec2>,
    is_lasso: bool,
    adds: bool,
    before: Selection,
    previewed: bool,
}

impl Enclosing {
    pub fn begin(space: &mut Workspace, anchor: DVec2, start: Sample, is_lasso: bool) -> Self {
        let (adds, before) = (start.pointer.modifiers.shift, space.selection.clone());
        if !adds {
            space.selection = Selection::default();
        }
        Self { points: vec![anchor; 2], is_lasso, adds, before, previewed: true }
    }

    pub fn follow(&mut self, space: &Workspace, sample: Sample) {
        let (here, last) = (sample.on_board(space), self.points.len() - 1);
        if self.is_lasso && here.distance(self.points[last - 1]) >= 2.0 * DRAG_BEGINS * space.pixel() {
            self.points.push(here);
        }
        self.previewed &= self.is_lasso || self.points[last] == here;
        self.points[last] = here;
    }

    /// Shows what a box holds so far. Called once a frame, since samples come faster than a large
    /// selection can be found.
    pub fn preview(&mut self, space: &mut Workspace) {
        if !std::mem::replace(&mut self.previewed, true) {
            self.finish(space);
        }
    }

    pub fn finish(&self, space: &mut Workspace) {
        let (scene, area) = (space.board.scene(), Rect::enclosing(self.points.iter().copied()));
        let mut inside = scene.intersecting(area);
        inside.retain(|item| {
            if self.is_lasso { self.is_mostly_inside(space, item) } else { meets_box(space, item, area) }
        });
        inside.extend(self.before.items().iter().filter(|_| self.adds));
        space.selection = Selection::with_groups(scene, inside);
    }

    pub fn cancel(self, space: &mut Workspace) {
        space.selection = self.before;
    }

    pub fn adorn(&self, adornments: &mut Adornments) {
        if self.is_lasso {
            adornments.lasso = self.points.iter().chain(&self.points[..1]).copied().collect();
        } else {
            adornments.marquee = Some(Rect::enclosing(self.points.iter().copied()));
        }
    }

    fn is_mostly_inside(&self, space: &Workspace, item: &Arc<Item>) -> bool {
        if item.bounds.size().max_element() < 2.0 * DRAG_BEGINS * space.pixel() {
            return polygon_contains(&self.points, item.bounds.centre());
        }
        let line = item.geometry().outline();
        let length = polyline::length(&line);
        let is_inside = |voter: &usize| {
            polygon_contains(
                &self.points,
                polyline::point_along(&line, length * *voter as f64 / (VOTERS - 1) as f64),
            )
        };
        (0..VOTERS).filter(is_inside).count() > VOTERS / 2
    }
}

/// Whether any of the item's line is in the box. A frame or page must be wholly inside.
fn meets_box(space: &Workspace, item: &Item, area: Rect) -> bool {
    let view = space.camera.view();
    let corners = view.rect_to_screen(area).corners();
    let crosses = |side: usize| {
        item.geometry()
            .is_crossed_by(view, Sweep { from: corners[side], to: corners[(side + 1) % 4], radius: 0.5 })
    };
    let begins_inside = || area.contains(item.geometry().outline()[0]);
    area.encloses(item.bounds) || (!item.is_container() && (begins_inside() || (0..4).any(crosses)))
}
