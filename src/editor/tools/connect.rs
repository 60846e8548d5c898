//! Drawing a line or an arrow: by one drag, or by a click for each point.

use glam::DVec2;

use super::{DRAG_BEGINS, Sample, stepped};
use crate::editor::snap::Snapper;
use crate::editor::workspace::Workspace;
use crate::geometry::{Polyline, Rect};
use crate::ink::Sweep;
use crate::input::Pointer;
use crate::model::{
    BindTarget, Binding, Connector, Figure, Head, Id, Item, MAX_VERTICES, Route, Shape, ShapeKind,
};

/// In pixels: how near an end must come to bind, and a click to a point to be on it.
const PULL: f64 = 10.0;

#[derive(Debug)]
pub struct Connecting {
    template: Item,
    /// On the board. The last follows the pointer.
    points: Polyline,
    /// What is under each end.
    under: [Option<Binding>; 2],
    /// It has been released once without a drag, and now takes a point from each click.
    pub is_by_clicks: bool,
    pub snapper: Snapper,
}

impl Connecting {
    pub fn begin(space: &mut Workspace, figure: Figure, sample: Sample) -> Self {
        let mut snapper = Snapper::new(space, Rect::around(sample.on_board(space), 0.0), None);
        let (start, template) =
            (snapper.point(space, sample), space.new_item(DVec2::ZERO, figure, sample.at));
        let under = [space.binding_under(&template, sample, None), None];
        Self { template, points: vec![start; 2], under, is_by_clicks: false, snapper }
    }

    pub fn follow(&mut self, space: &mut Workspace, sample: Sample) {
        let last = self.points.len() - 1;
        self.under[1] = space.binding_under(&self.template, sample, Some(self.points[0]));
        self.points[last] = if sample.pointer.modifiers.shift {
            stepped(self.points[last - 1], sample.on_board(space))
        } else {
            self.snapper.point(space, sample)
        };
        if self.under[1].is_some() {
            self.snapper.guides.clear();
        }
        self.stage(space);
    }

    /// Answers whether it waits for more clicks.
    pub fn release(&mut self, space: &Workspace) -> bool {
        let is_near = |other: usize, reach: f64| {
            self.points[other].distance(self.points[self.points.len() - 1]) < reach * space.pixel()
        };
        let has_moved = !is_near(self.points.len() - 2, 2.0 * DRAG_BEGINS);
        if !std::mem::replace(&mut self.is_by_clicks, true) {
            self.is_by_clicks = !has_moved;
            return self.is_by_clicks;
        }
        let is_elbow = self.template.connector().is_some_and(|connector| connector.route == Route::Elbow);
        let ends_here =
            self.under[1].is_some() || is_elbow || self.is_closed(space) || self.points.len() == MAX_VERTICES;
        self.is_by_clicks = !(has_moved && ends_here);
        self.points.extend(self.points.last().copied().filter(|_| has_moved && !ends_here));
        has_moved && !ends_here
    }

    pub fn finish(mut self, space: &mut Workspace) {
        if self.is_by_clicks {
            self.points.pop();
            self.under[1] = None;
        }
        if Rect::enclosing(self.points.iter().copied()).size().length() < DRAG_BEGINS * space.pixel() {
            return space.board.revert();
        }
        match self.template.connector().filter(|_| self.is_closed(space)) {
            Some(line) => {
                let (polygon, origin) =
                    Shape { style: line.style, ..Shape::new(ShapeKind::Rectangle, DVec2::ONE) }
                        .with_corners(&self.points[..self.points.len() - 1]);
                space.board.stage_item(self.template.with_content(origin, Figure::Shape(polygon)));
            }
            None => self.stage(space),
        }
        space.commit_and_select(self.template.id);
    }

    /// Answers whether there was a point besides the first to take back.
    pub fn take_back_point(&mut self) -> bool {
        self.points.len() > 2 && self.points.pop().is_some()
    }

    pub fn id(&self) -> Id {
        self.template.id
    }

    fn is_closed(&self, space: &Workspace) -> bool {
        let is_line = self.template.connector().is_some_and(|connector| connector.heads == [Head::None; 2]);
        is_line
            && self.points.len() > 3
            && self.points[0].distance(self.points[self.points.len() - 1]) < PULL * space.pixel()
    }

    fn stage(&self, space: &mut Workspace) {
        let Some(template) = self.template.connector() else { return };
        // An arrow that stays inside a box is not leaving it.
        let pages_or_frames = |start: &Binding| {
            space
                .board
                .get(start.to)
                .is_some_and(|item| !item.geometry().surrounds(self.points[self.points.len() - 1]))
        };
        let mut connector = Connector {
            points: self.points.clone(),
            bindings: [self.under[0].filter(pages_or_frames), self.under[1]],
            ..template.clone()
        };
        connector.set_route(connector.route);
        space.board.stage_item(self.template.with_connector(connector).routed(|id| space.board.hull(id)));
    }
}

impl Workspace {
    /// A connector as though each of its ends had just been dropped. Any other item comes back as it is.
    pub(super) fn bound_where_it_ends(&self, item: Item) -> Item {
        let Some(connector) = item.connector() else { return item };
        let ends = item.geometry().to_board(connector.ends().into());
        let bindings = [0, 1].map(|end| {
            let pointer = Pointer { position: self.camera.view().to_screen(ends[end]), ..Pointer::default() };
            self.binding_under(&item, Sample { pointer, ..Sample::default() }, Some(ends[1 - end]))
        });
        item.with_content(DVec2::ZERO, Figure::Connector(Connector { bindings, ..connector.clone() }))
            .routed(|id| self.board.hull(id))
    }

    /// What an end of `connector` would bind to here, with its other end at `other`. A plain line
    /// binds to nothing, and nor does any end while Ctrl is held.
    pub(super) fn binding_under(
        &self,
        connector: &Item,
        sample: Sample,
        other: Option<DVec2>,
    ) -> Option<Binding> {
        connector.connector().filter(|own| own.heads != [Head::None; 2] || own.bindings != [None; 2])?;
        let (scene, view, point) = (self.board.scene(), self.camera.view(), sample.on_board(self));
        let sweep = Sweep { from: sample.pointer.position, to: sample.pointer.position, radius: PULL };
        let is_met = |item: &Item| match item.figure() {
            None => item.geometry().is_crossed_by(view, Sweep { radius: 2.0, ..sweep }),
            Some(Figure::Frame(_)) => item.geometry().is_crossed_by(view, sweep),
            Some(_) => {
                (item.geometry().surrounds(point) || item.geometry().is_crossed_by(view, sweep))
                    && other.is_none_or(|other| !item.geometry().surrounds(other))
            }
        };
        let near = scene
            .visible_in([view.rect_to_board(sweep.bounds())])
            .into_iter()
            .filter(|item| !sample.pointer.modifiers.ctrl && is_met(item));
        // A box inside another is the one that is meant, and so is a box and not the writing in it.
        let smallest = near
            .filter_map(|item| Some(((item.stroke().is_some(), item.bounds.area()), BindTarget::of(item)?)))
            .min_by(|a, b| a.0.0.cmp(&b.0.0).then(a.0.1.total_cmp(&b.0.1)));
        Some(smallest?.1.binding_at(point, PULL * self.pixel()))
    }
}
