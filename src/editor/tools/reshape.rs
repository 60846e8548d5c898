//! Dragging one of an item's grips.

use std::sync::Arc;

use glam::{DVec2, I8Vec2};

use crate::editor::binding::{self, binding_under};
use crate::editor::sample::{DRAG_THRESHOLD, Sample};
use crate::editor::snap::{Snapper, snap_angle};
use crate::editor::{Context, EditorState, Grip};
use crate::geometry::Rect;
use crate::model::{Connector, Figure, Id, Image, Item, Operation, Route, TableAxis, elbow, routing};

/// An image cannot be cropped to fewer than this many pixels.
const MIN_CROP: f64 = 12.0;

#[derive(Debug)]
pub struct Reshaping {
    original: Arc<Item>,
    grip: Grip,
    /// Where the press was, until it has become a drag.
    pressed_at: Option<DVec2>,
    pub snapper: Snapper,
}

impl Reshaping {
    pub fn begin(state: &EditorState, grip: Grip, sample: Sample) -> Option<Self> {
        let original = state.selection.single()?.clone();
        let mut snapper = Snapper::new(state, original.bounds, Some(original.id));
        if matches!(grip, Grip::Vertex(_)) {
            snapper = snapper.with_construction(state, sample, Some(original.id));
        }
        Some(Self { original, grip, pressed_at: Some(sample.pixel()), snapper })
    }

    pub fn id(&self) -> Id {
        self.original.id
    }

    pub fn update(&mut self, cx: &mut Context, sample: Sample) {
        self.pressed_at.take_if(|pressed_at| pressed_at.distance(sample.pixel()) >= DRAG_THRESHOLD);
        let point = self.snapper.snap_point(cx.state, sample);
        let item = &self.original;
        let Some(figure) = item.figure().filter(|_| self.pressed_at.is_none()) else { return };
        let reshaped = match (figure, self.grip) {
            (Figure::Image(image), Grip::Crop(side)) => {
                crop(item, image, side, point, MIN_CROP * cx.state.pixel_size())
            }
            (Figure::Table(table), Grip::TableEdge(axis, index)) => {
                let to = item.geometry().to_local(cx.state.to_board(sample));
                let end = if axis == TableAxis::Column { to.x } else { to.y };
                with_track_size(item, axis, index, Some(end - table.edges(axis)[index]))
            }
            (Figure::Connector(connector), Grip::Label) => {
                let position = connector.position_near(item.geometry().to_local(cx.state.to_board(sample)));
                self.snapper.guides.clear();
                item.with_content(
                    DVec2::ZERO,
                    Figure::Connector(Connector { label_position: Some(position), ..connector.clone() }),
                )
            }
            (Figure::Connector(connector), _) => self.reshape_connector(cx, connector, point, sample),
            _ => {
                let mut vertices = figure.vertices();
                self.move_vertex(&mut vertices, item.geometry().to_local(point), sample);
                with_vertices(item, vertices)
            }
        };
        cx.preview_item(reshaped);
        cx.refresh_selection();
    }

    pub fn finish(self, cx: &mut Context) {
        cx.commit_preview();
        cx.select(self.id());
    }

    /// Moves the grip's vertex, adding it first if the grip is a midpoint, and returns its index.
    fn move_vertex(&self, vertices: &mut Vec<DVec2>, to: DVec2, sample: Sample) -> usize {
        let index = match self.grip {
            Grip::Midpoint(before) => {
                vertices.insert(before + 1, to);
                before + 1
            }
            Grip::Vertex(index) => index,
            Grip::Label | Grip::Segment(_) | Grip::Crop(_) | Grip::TableEdge(..) => 0,
        };
        let neighbour = vertices[index.checked_sub(1).unwrap_or(1)];
        vertices[index] = if sample.modifiers().shift { snap_angle(neighbour, to) } else { to };
        index
    }

    fn reshape_connector(&self, cx: &Context, original: &Connector, point: DVec2, sample: Sample) -> Item {
        let mut connector = Connector {
            points: self.original.geometry().to_board(original.points.clone()),
            ..original.clone()
        };
        if let Grip::Segment(index) = self.grip {
            connector.points = elbow::with_segment_at(&connector.points, index, point);
            connector.pinned = true;
            // Each end now aims along its own segment, and not at wherever the route was heading.
            let last = connector.points.len() - 1;
            for (binding, (end, next)) in connector.bindings.iter_mut().zip([(0, 1), (last, last - 1)]) {
                let target =
                    binding.and_then(|binding| Some(cx.bind_target(binding.to)?.for_binding(binding)));
                *binding =
                    target.map(|target| target.binding_along(connector.points[next], connector.points[end]));
            }
            return self.original.with_connector(connector);
        }
        let moved = self.move_vertex(&mut connector.points, point, sample);
        if let Some(end) = [0, connector.points.len() - 1].into_iter().position(|index| index == moved) {
            let other_target = connector.bindings[1 - end].and_then(|binding| cx.item(binding.to));
            let other_end = other_target.map_or(connector.ends()[1 - end], |target| target.bounds.centre());
            connector.bindings[end] = binding_under(cx.state, &self.original, sample, Some(other_end));
            if let Some(target) =
                other_target.filter(|_| connector.bindings[end].is_none() && !sample.modifiers().ctrl)
            {
                connector.bindings = binding::self_loop(cx, target.id, point).unwrap_or(connector.bindings);
            }
        }
        binding::routed(cx, &self.original.with_connector(connector))
    }
}

/// Removes a vertex from the selected line or polygon, unless the figure cannot do without it.
pub fn remove_vertex(cx: &mut Context, index: usize) {
    let Some(item) = cx.state.selection.single() else { return };
    let mut vertices = item.figure().map_or_else(Vec::new, |figure| figure.vertices());
    let is_needed = match item.connector() {
        Some(line) => line.route == Route::Elbow || index == 0 || index == vertices.len() - 1,
        None => vertices.len() <= 3,
    };
    if !is_needed {
        vertices.remove(index);
        let reshaped = routing::route(&with_vertices(item, vertices), |id| cx.bind_target(id));
        cx.apply([Operation::replace([reshaped])]);
    }
}

/// Returns a table with a row or a column of this size, or of the size that its text needs.
pub fn with_track_size(item: &Item, axis: TableAxis, index: usize, size: Option<f64>) -> Item {
    item.edited(|figure| {
        if let Figure::Table(table) = figure {
            table.resize(axis, index, size);
        }
    })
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

/// Moves one side or corner of an image's crop to a point on the board.
fn crop(item: &Item, image: &Image, side: I8Vec2, to: DVec2, min_size: f64) -> Item {
    let whole = image.uncropped();
    let to = item.geometry().to_local(to);
    let mut part = Rect::at(DVec2::ZERO, image.size);
    for axis in 0..2 {
        match side[axis] {
            -1 => part.min[axis] = to[axis].min(part.max[axis] - min_size).max(whole.min[axis]),
            1 => part.max[axis] = to[axis].max(min_size).min(whole.max[axis]),
            _ => {}
        }
    }
    item.with_content(part.min, Figure::Image(image.cropped_to(part)))
}
