//! Selecting items by a click, a marquee or a lasso.

use glam::DVec2;

use crate::editor::sample::{DRAG_THRESHOLD, Sample};
use crate::editor::{Context, EditorState, Overlay, Selection, handles};
use crate::geometry::{Rect, polygon_contains, polyline};
use crate::ink::Sweep;
use crate::model::Item;

/// An item is inside a lasso if most of this many points along its outline are.
const LASSO_TEST_POINTS: usize = 7;

/// What a press of the select tool becomes when it is dragged. Each holds where on the board it began.
pub enum DragStart {
    Move(DVec2),
    Marquee(DVec2, Sample),
}

#[derive(Debug)]
pub struct Pressing {
    pub press: Sample,
    anchor: DVec2,
    /// What is under the press, with its group.
    hit: Selection,
    is_in_selection: bool,
}

impl Pressing {
    pub fn begin(state: &EditorState, press: Sample) -> Self {
        let scene = state.scene();
        let anchor = state.to_board(press);
        let picked = state.pick(press.pixel(), |item| scene.is_editable(item));
        // Ctrl picks one member of a group.
        let hit = if press.modifiers().ctrl {
            Selection::of(scene, picked)
        } else {
            Selection::with_groups(scene, Vec::from_iter(picked))
        };
        // What shows through a selected frame or outline can still be picked.
        let picks_through =
            picked.is_some() && state.selection.single().is_some_and(|item| item.figure().is_some());
        let is_in_selection = picked.is_some_and(|item| state.selection.contains(item.id))
            || (handles::is_inside_selection(state, anchor) && !press.modifiers().shift && !picks_through);
        Self { press, anchor, hit, is_in_selection }
    }

    /// Returns the drag that begins, once the pointer has moved far enough. None does if the pressed items have gone.
    pub fn update(&self, cx: &mut Context, sample: Sample) -> Option<DragStart> {
        if sample.pixel().distance(self.press.pixel()) < DRAG_THRESHOLD {
            return None;
        }
        if !self.is_in_selection {
            if self.hit.is_empty() {
                return Some(DragStart::Marquee(self.anchor, self.press));
            }
            self.click(cx);
        }
        (!cx.state.selection.is_empty()).then_some(DragStart::Move(self.anchor))
    }

    pub fn click(&self, cx: &mut Context) {
        let scene = cx.state.scene();
        let current = cx.state.selection.items().iter();
        // On a shared board, somebody may have changed or removed these items since the press.
        let hit = self.hit.items().iter().filter_map(|item| cx.item(item.id));
        cx.state.selection = if !self.press.modifiers().shift {
            Selection::of(scene, hit)
        } else if self.is_in_selection {
            let deselected = self.hit.ids();
            Selection::of(scene, current.filter(|item| !deselected.contains(&item.id)))
        } else {
            Selection::of(scene, current.chain(hit))
        };
    }

    /// Selects what a context menu at the press should act on.
    pub fn select_for_menu(self, state: &mut EditorState) {
        if !self.is_in_selection {
            state.selection = self.hit;
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AreaShape {
    Marquee,
    Lasso,
}

#[derive(Debug)]
pub struct AreaSelecting {
    shape: AreaShape,
    /// A marquee's two corners or a lasso's path, on the board.
    points: Vec<DVec2>,
    extends_selection: bool,
    previous: Selection,
    /// The marquee has changed since the selection was last updated.
    is_stale: bool,
}

impl AreaSelecting {
    pub fn begin(state: &mut EditorState, anchor: DVec2, press: Sample, shape: AreaShape) -> Self {
        let extends_selection = press.modifiers().shift;
        let previous = state.selection.clone();
        if !extends_selection {
            state.selection = Selection::default();
        }
        Self { shape, points: vec![anchor; 2], extends_selection, previous, is_stale: false }
    }

    pub fn update(&mut self, state: &EditorState, sample: Sample) {
        let point = state.to_board(sample);
        let last = self.points.len() - 1;
        match self.shape {
            AreaShape::Marquee => self.is_stale |= self.points[last] != point,
            AreaShape::Lasso
                if point.distance(self.points[last - 1]) >= 2.0 * DRAG_THRESHOLD * state.pixel_size() =>
            {
                self.points.push(point);
            }
            AreaShape::Lasso => {}
        }
        self.points[last] = point;
    }

    /// Selects what a marquee holds so far. This is called once a frame, since samples come faster than
    /// a large selection can be found.
    pub fn refresh(&mut self, state: &mut EditorState) {
        if std::mem::take(&mut self.is_stale) {
            self.select(state);
        }
    }

    pub fn select(&self, state: &mut EditorState) {
        let area = Rect::enclosing(self.points.iter().copied());
        let mut inside = state.scene().intersecting(area);
        inside.retain(|item| match self.shape {
            AreaShape::Marquee => is_in_marquee(state, item, area),
            AreaShape::Lasso => is_in_lasso(state, item, &self.points),
        });
        if self.extends_selection {
            inside.extend(self.previous.items());
        }
        state.selection = Selection::with_groups(state.scene(), inside);
    }

    pub fn cancel(self, cx: &mut Context) {
        cx.state.selection = self.previous;
        cx.refresh_selection();
    }

    pub fn add_to_overlay(&self, overlay: &mut Overlay) {
        match self.shape {
            AreaShape::Marquee => overlay.marquee = Some(Rect::enclosing(self.points.iter().copied())),
            AreaShape::Lasso => {
                overlay.lasso = self.points.iter().chain(&self.points[..1]).copied().collect()
            }
        }
    }
}

fn is_in_lasso(state: &EditorState, item: &Item, lasso: &[DVec2]) -> bool {
    if item.bounds.size().max_element() < 2.0 * DRAG_THRESHOLD * state.pixel_size() {
        return polygon_contains(lasso, item.bounds.centre());
    }
    let outline = item.geometry().outline();
    let length = polyline::length(&outline);
    let test_point = |index: usize| {
        polyline::point_along(&outline, length * index as f64 / (LASSO_TEST_POINTS - 1) as f64)
    };
    (0..LASSO_TEST_POINTS).filter(|&index| polygon_contains(lasso, test_point(index))).count()
        > LASSO_TEST_POINTS / 2
}

/// Returns whether any of the item's line is in `area`. A frame or a page must be wholly inside.
fn is_in_marquee(state: &EditorState, item: &Item, area: Rect) -> bool {
    let view = state.camera.view();
    let corners = view.rect_to_screen(area).corners();
    let crosses = |side: usize| {
        item.geometry()
            .is_crossed_by(view, Sweep { from: corners[side], to: corners[(side + 1) % 4], radius: 0.5 })
    };
    let begins_inside = || area.contains(item.geometry().outline()[0]);
    area.encloses(item.bounds) || (!item.is_container() && (begins_inside() || (0..4).any(crosses)))
}
