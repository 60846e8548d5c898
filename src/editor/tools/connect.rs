//! Drawing a line or an arrow, by one drag or by a click for each point.

use glam::DVec2;

use crate::editor::binding::{self, BIND_DISTANCE, binding_under};
use crate::editor::construction::near_step;
use crate::editor::sample::{DRAG_THRESHOLD, Sample};
use crate::editor::snap::{Snapper, snap_angle};
use crate::editor::{Context, EditorState};
use crate::geometry::{Polyline, Rect};
use crate::model::{
    BindTarget, Binding, Connector, Figure, Head, Id, Item, MAX_VERTICES, Route, Shape, ShapeKind,
};

#[derive(Debug)]
pub struct Connecting {
    template: Item,
    /// The points on the board. The last follows the pointer.
    points: Polyline,
    /// What each end would bind to.
    bindings: [Option<Binding>; 2],
    /// The first press was a click and not a drag, so each further click adds a point.
    awaits_click: bool,
    /// The pointer has been well outside the item that the line starts on, so coming back to it makes a loop.
    has_left_start: bool,
    pub snapper: Snapper,
}

impl Connecting {
    pub fn begin(cx: &mut Context, figure: Figure, sample: Sample) -> Self {
        let mut snapper = Snapper::at(cx.state, sample).with_construction(cx.state, sample, None);
        let start = snapper.snap_point(cx.state, sample);
        let template = cx.new_item(DVec2::ZERO, figure, sample.at);
        let bindings = [binding_under(cx.state, &template, sample, None), None];
        Self {
            template,
            points: vec![start; 2],
            bindings,
            awaits_click: false,
            has_left_start: false,
            snapper,
        }
    }

    /// Begins an arrow that leaves `source` by whichever side suits.
    pub fn from_item(cx: &mut Context, arrow: Connector, source: &Item, sample: Sample) -> Self {
        let bindings = [BindTarget::of(source).map(|target| target.centre_binding()), None];
        Self {
            points: vec![source.bounds.centre(); 2],
            bindings,
            ..Self::begin(cx, Figure::Connector(arrow), sample)
        }
    }

    pub fn id(&self) -> Id {
        self.template.id
    }

    pub fn awaits_click(&self) -> bool {
        self.awaits_click
    }

    pub fn update(&mut self, cx: &mut Context, sample: Sample) {
        let last = self.points.len() - 1;
        self.bindings[1] = binding_under(cx.state, &self.template, sample, Some(self.points[0]));
        self.points[last] = if sample.modifiers().shift {
            snap_angle(self.points[last - 1], cx.state.to_board(sample))
        } else {
            self.snapped_end(cx.state, sample)
        };
        if let Some(start) =
            self.bindings[0].and_then(|start| cx.item(start.to)).filter(|_| !cx.state.replays_old_log)
        {
            self.has_left_start |= !start
                .bounds
                .inflated(2.0 * BIND_DISTANCE * cx.state.pixel_size())
                .contains(self.points[last]);
        }
        if self.bindings[1].is_some() {
            self.snapper.guides.clear();
        }
        self.preview(cx);
    }

    /// Handles the pointer's release, and returns whether the line goes on to another point.
    pub fn release(&mut self, state: &EditorState) -> bool {
        let [.., previous, last] = self.points[..] else { return false };
        let is_loop = self.has_left_start && !self.awaits_click;
        let has_moved = is_loop || previous.distance(last) >= 2.0 * DRAG_THRESHOLD * state.pixel_size();
        if !self.awaits_click {
            self.awaits_click = !has_moved;
            return self.awaits_click;
        }
        let is_elbow = self.template.connector().is_some_and(|connector| connector.route == Route::Elbow);
        let ends_here = self.bindings[1].is_some()
            || is_elbow
            || self.is_closed(state)
            || self.points.len() == MAX_VERTICES;
        // A second click in the same place ends the line, and `finish` drops the point that it repeats.
        self.awaits_click = !(has_moved && ends_here);
        let goes_on = has_moved && !ends_here;
        if goes_on {
            self.points.push(last);
        }
        goes_on
    }

    /// Removes the last point that was clicked. Returns false if only the first is left.
    pub fn remove_last_point(&mut self) -> bool {
        self.points.len() > 2 && self.points.pop().is_some()
    }

    pub fn finish(mut self, cx: &mut Context) {
        if self.awaits_click {
            self.points.pop();
            self.bindings[1] = None;
        }
        let is_loop = self.has_left_start && !self.awaits_click;
        if !is_loop
            && Rect::enclosing(self.points.iter().copied()).size().length()
                < DRAG_THRESHOLD * cx.state.pixel_size()
        {
            return cx.discard_preview();
        }
        match self.template.connector().filter(|_| self.is_closed(cx.state)) {
            Some(line) => {
                let shape = Shape { style: line.style, ..Shape::new(ShapeKind::Rectangle, DVec2::ONE) };
                let (polygon, origin) = shape.with_corners(&self.points[..self.points.len() - 1]);
                cx.preview_item(self.template.with_content(origin, Figure::Shape(polygon)));
            }
            None => self.preview(cx),
        }
        cx.commit_preview();
        cx.select(self.id());
    }

    /// Returns the last segment of a line, whose length and angle show while it is drawn. An arrow has none.
    pub fn measured_segment(&self) -> Option<[DVec2; 2]> {
        self.points.last_chunk().copied().filter(|_| self.is_plain_line())
    }

    /// A line that snaps to no point snaps to a round angle, if it is nearly at one.
    fn snapped_end(&mut self, state: &EditorState, sample: Sample) -> DVec2 {
        let snapped = self.snapper.snap_point(state, sample);
        let [from, to] = [self.points[self.points.len() - 2], state.to_board(sample)];
        let is_free =
            self.snapper.snapped_to.is_none() && !sample.modifiers().ctrl && !state.settings.snap_to_grid;
        let may_turn =
            is_free && self.is_plain_line() && state.settings.snap_to_items && !state.replays_old_log;
        if !may_turn || near_step((to - from).to_angle()).is_none() {
            return snapped;
        }
        // It also keeps to a guide that crosses that direction nearby.
        let turned = snap_angle(from, to);
        let mut crossings = self.snapper.guides.iter().map(|&[a, b]| {
            from + (turned - from) * (a - from).perp_dot(b - a) / (turned - from).perp_dot(b - a)
        });
        let crossing = crossings.find(|crossing| crossing.distance(to) <= BIND_DISTANCE * state.pixel_size());
        if crossing.is_none() {
            self.snapper.guides.clear();
        }
        crossing.unwrap_or(turned)
    }

    /// Returns whether it starts at the very centre of a circle with no label, as a force or a velocity does.
    fn is_vector_from(&self, item: &Item, state: &EditorState) -> bool {
        let is_bare_ellipse = matches!(item.figure(), Some(Figure::Shape(shape)) if shape.form == ShapeKind::Ellipse && shape.label.text.is_empty());
        is_bare_ellipse
            && !state.replays_old_log
            && self.points[0].distance(item.layout_bounds().centre()) < state.pixel_size() / 2.0
    }

    fn is_plain_line(&self) -> bool {
        self.template.connector().is_some_and(|connector| connector.heads == [Head::None; 2])
    }

    fn is_closed(&self, state: &EditorState) -> bool {
        let gap = self.points[0].distance(self.points[self.points.len() - 1]);
        self.is_plain_line() && self.points.len() > 3 && gap < BIND_DISTANCE * state.pixel_size()
    }

    fn preview(&self, cx: &mut Context) {
        let Some(template) = self.template.connector() else { return };
        let end = self.points[self.points.len() - 1];
        // An arrow that stays inside a shape or ends on its outline, as a radius does, is not bound to it.
        let leaves_target = |start: &Binding| {
            cx.item(start.to).is_some_and(|item| {
                if self.bindings[1].is_some() {
                    !item.geometry().surrounds(end)
                } else {
                    !binding::reaches(cx.state, item, end) && !self.is_vector_from(item, cx.state)
                }
            })
        };
        let may_loop = self.has_left_start && self.bindings[1].is_none() && self.points.len() == 2;
        let self_loop =
            self.bindings[0].filter(|_| may_loop).and_then(|start| binding::self_loop(cx, start.to, end));
        let bindings = self_loop.unwrap_or([self.bindings[0].filter(leaves_target), self.bindings[1]]);
        let mut connector = Connector { points: self.points.clone(), bindings, ..template.clone() };
        connector.set_route(connector.route);
        cx.preview_item(binding::routed(cx, &self.template.with_connector(connector)));
    }
}
