//! Drawing a line or an arrow, by one drag or by a click for each point.

use glam::DVec2;

use crate::editor::sample::{DRAG_THRESHOLD, Sample};
use crate::editor::snap::{Snapper, snap_angle};
use crate::editor::{Context, EditorState};
use crate::geometry::{Polyline, Rect};
use crate::ink::Sweep;
use crate::model::{
    BindTarget, Binding, Connector, Figure, Head, Id, Item, MAX_VERTICES, Route, Shape, ShapeKind, routing,
};

/// An end binds to an item, and a click closes a polygon, within this many pixels.
const BIND_DISTANCE: f64 = 10.0;

#[derive(Debug)]
pub struct Connecting {
    template: Item,
    /// The points on the board. The last follows the pointer.
    points: Polyline,
    /// What each end would bind to.
    bindings: [Option<Binding>; 2],
    /// The first press was a click and not a drag, so each further click adds a point.
    awaits_click: bool,
    pub snapper: Snapper,
}

impl Connecting {
    pub fn begin(cx: &mut Context, figure: Figure, sample: Sample) -> Self {
        let mut snapper = Snapper::at(cx.state, sample);
        let start = snapper.snap_point(cx.state, sample);
        let template = cx.new_item(DVec2::ZERO, figure, sample.at);
        let bindings = [binding_under(cx.state, &template, sample, None), None];
        Self { template, points: vec![start; 2], bindings, awaits_click: false, snapper }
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
            self.snapper.snap_point(cx.state, sample)
        };
        if self.bindings[1].is_some() {
            self.snapper.guides.clear();
        }
        self.preview(cx);
    }

    /// Handles the pointer's release, and returns whether the line goes on to another point.
    pub fn release(&mut self, state: &EditorState) -> bool {
        let [.., previous, last] = self.points[..] else { return false };
        let has_moved = previous.distance(last) >= 2.0 * DRAG_THRESHOLD * state.pixel_size();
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
        if Rect::enclosing(self.points.iter().copied()).size().length()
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

    fn is_closed(&self, state: &EditorState) -> bool {
        let is_plain_line =
            self.template.connector().is_some_and(|connector| connector.heads == [Head::None; 2]);
        let gap = self.points[0].distance(self.points[self.points.len() - 1]);
        is_plain_line && self.points.len() > 3 && gap < BIND_DISTANCE * state.pixel_size()
    }

    fn preview(&self, cx: &mut Context) {
        let Some(template) = self.template.connector() else { return };
        let end = self.points[self.points.len() - 1];
        // An arrow that stays inside a box is not bound to it.
        let leaves_target =
            |start: &Binding| cx.item(start.to).is_some_and(|item| !item.geometry().surrounds(end));
        let bindings = [self.bindings[0].filter(leaves_target), self.bindings[1]];
        let mut connector = Connector { points: self.points.clone(), bindings, ..template.clone() };
        connector.set_route(connector.route);
        cx.preview_item(routing::route(&self.template.with_connector(connector), |id| cx.bind_target(id)));
    }
}

/// Binds a connector as though each of its ends had just been dropped. Any other item is returned unchanged.
pub fn bind_ends(cx: &Context, item: Item) -> Item {
    let Some(connector) = item.connector() else { return item };
    let ends = item.geometry().to_board(connector.ends().into());
    let bindings = [0, 1].map(|end| {
        let mut sample = Sample::default();
        sample.pointer.position = cx.state.camera.view().to_screen(ends[end]);
        binding_under(cx.state, &item, sample, Some(ends[1 - end]))
    });
    let bound =
        item.with_content(DVec2::ZERO, Figure::Connector(Connector { bindings, ..connector.clone() }));
    routing::route(&bound, |id| cx.bind_target(id))
}

/// Returns what an end of `connector` would bind to at `sample`, given where its other end is. A plain
/// line binds to nothing, and nor does any end while Ctrl is held.
pub fn binding_under(
    state: &EditorState,
    connector: &Item,
    sample: Sample,
    other_end: Option<DVec2>,
) -> Option<Binding> {
    let connector = connector.connector()?;
    if sample.modifiers().ctrl || (connector.heads == [Head::None; 2] && connector.bindings == [None; 2]) {
        return None;
    }
    let view = state.camera.view();
    let point = state.to_board(sample);
    let sweep = Sweep { from: sample.pixel(), to: sample.pixel(), radius: BIND_DISTANCE };
    let is_hit = |item: &Item| {
        let geometry = item.geometry();
        match item.figure() {
            None => geometry.is_crossed_by(view, Sweep { radius: 2.0, ..sweep }),
            Some(figure) if figure.is_container() => geometry.is_crossed_by(view, sweep),
            Some(_) => {
                (geometry.surrounds(point) || geometry.is_crossed_by(view, sweep))
                    && other_end.is_none_or(|other_end| !geometry.surrounds(other_end))
            }
        }
    };
    let hits = state
        .scene()
        .visible_in([view.rect_to_board(sweep.bounds())])
        .into_iter()
        .filter(|item| is_hit(item));
    // The user means a box and not the writing in it, and an inner box and not the one round it.
    let (_, target) =
        hits.filter_map(|item| Some((item, BindTarget::of(item)?))).min_by(|(a, _), (b, _)| {
            a.stroke().is_some().cmp(&b.stroke().is_some()).then(a.bounds.area().total_cmp(&b.bounds.area()))
        })?;
    Some(target.binding_at(point, BIND_DISTANCE * state.pixel_size()))
}
