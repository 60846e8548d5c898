//! Dragging one of an item's grips.

use std::sync::Arc;

use glam::{DVec2, I8Vec2};

use super::{DRAG_BEGINS, Sample, stepped};
use crate::editor::grips::Grip;
use crate::editor::snap::Snapper;
use crate::editor::workspace::Workspace;
use crate::geometry::Rect;
use crate::model::{Connector, Figure, Id, Image, Item, Route, elbow};

/// In pixels.
const SMALLEST_CROP: f64 = 12.0;

#[derive(Debug)]
pub struct Reshaping {
    original: Arc<Item>,
    grip: Grip,
    /// Where the press was, until it has become a drag.
    pressed: Option<DVec2>,
    pub snapper: Snapper,
}

impl Reshaping {
    pub fn begin(space: &Workspace, grip: Grip, sample: Sample) -> Option<Self> {
        let original = space.selection.sole()?.clone();
        let snapper = Snapper::new(space, original.bounds, Some(original.id));
        Some(Self { original, grip, pressed: Some(sample.pointer.position), snapper })
    }

    pub fn follow(&mut self, space: &mut Workspace, sample: Sample) {
        self.pressed.take_if(|pressed| pressed.distance(sample.pointer.position) >= DRAG_BEGINS);
        let (item, point) = (self.original.clone(), self.snapper.point(space, sample));
        let reshaped = match (item.figure().filter(|_| self.pressed.is_none()), self.grip) {
            (Some(Figure::Image(image)), Grip::Crop(side)) => {
                cropped(&item, image, side, point, SMALLEST_CROP * space.pixel())
            }
            (Some(Figure::Connector(connector)), _) => self.bent(space, connector, point, sample),
            (Some(figure), _) => {
                let mut vertices = figure.vertices();
                self.move_vertex(&mut vertices, item.geometry().to_local(point), sample);
                with_vertices(&item, vertices)
            }
            (None, _) => return,
        };
        space.board.stage_item(reshaped);
        space.refresh_selection();
    }

    pub fn id(&self) -> Id {
        self.original.id
    }

    /// Answers the vertex's place.
    fn move_vertex(&self, vertices: &mut Vec<DVec2>, to: DVec2, sample: Sample) -> usize {
        let place = match self.grip {
            Grip::Midpoint(before) => {
                vertices.insert(before + 1, to);
                before + 1
            }
            Grip::Vertex(place) => place,
            Grip::Segment(_) | Grip::Crop(_) => 0,
        };
        let neighbour = vertices[place.checked_sub(1).unwrap_or(1)];
        vertices[place] = if sample.pointer.modifiers.shift { stepped(neighbour, to) } else { to };
        place
    }

    fn bent(&self, space: &Workspace, connector: &Connector, point: DVec2, sample: Sample) -> Item {
        let mut bent = Connector {
            points: self.original.geometry().to_board(connector.points.clone()),
            ..connector.clone()
        };
        if let Grip::Segment(index) = self.grip {
            (bent.points, bent.pinned) = (elbow::with_segment_at(&bent.points, index, point), true);
            // Each end now aims along its own segment, and not at wherever the route was heading.
            let last = bent.points.len() - 1;
            for (binding, (end, next)) in bent.bindings.iter_mut().zip([(0, 1), (last, last - 1)]) {
                *binding = binding
                    .and_then(|binding| space.board.hull(binding.to))
                    .map(|hull| hull.binding_along(bent.points[next], bent.points[end]));
            }
            return self.original.with_connector(bent);
        }
        let place = self.move_vertex(&mut bent.points, point, sample);
        if let Some(end) = [0, bent.points.len() - 1].into_iter().position(|end| end == place) {
            let other = bent.bindings[1 - end]
                .and_then(|other| space.board.get(other.to))
                .map_or(bent.ends()[1 - end], |other| other.bounds.centre());
            bent.bindings[end] = space.binding_under(&self.original, sample, Some(other));
        }
        self.original.with_connector(bent).routed(|id| space.board.hull(id))
    }
}

impl Workspace {
    /// Takes a point out of the selected line or polygon, unless it could not do without.
    pub fn remove_vertex(&mut self, place: usize) {
        let Some((item, figure)) = self.selection.sole().and_then(|item| Some((item, item.figure()?))) else {
            return;
        };
        let mut vertices = figure.vertices();
        let is_needed = item.connector().map_or(vertices.len() <= 3, |line| {
            line.route == Route::Elbow || place == 0 || place == vertices.len() - 1
        });
        if !is_needed {
            vertices.remove(place);
            let reshaped = with_vertices(item, vertices).routed(|id| self.board.hull(id));
            self.alter_selection(|_| reshaped.clone());
        }
    }
}

fn with_vertices(item: &Item, vertices: Vec<DVec2>) -> Item {
    match item.figure() {
        Some(Figure::Shape(shape)) => {
            let (polygon, origin) = shape.with_corners(&vertices);
            item.with_content(origin, Figure::Shape(polygon))
        }
        Some(Figure::Connector(line)) => {
            item.with_content(DVec2::ZERO, Figure::Connector(Connector { points: vertices, ..line.clone() }))
        }
        _ => item.clone(),
    }
}

fn cropped(item: &Item, image: &Image, side: I8Vec2, to: DVec2, smallest: f64) -> Item {
    let (whole, to, mut part) =
        (image.uncropped(), item.geometry().to_local(to), Rect::at(DVec2::ZERO, image.size));
    for axis in 0..2 {
        match side[axis] {
            -1 => part.min[axis] = to[axis].min(part.max[axis] - smallest).max(whole.min[axis]),
            1 => part.max[axis] = to[axis].max(smallest).min(whole.max[axis]),
            _ => {}
        }
    }
    item.with_content(part.min, Figure::Image(image.cropped_to(part)))
}
