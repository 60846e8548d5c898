//! Which handles the selection has, and where they are.

use glam::{DVec2, I8Vec2};

use super::{EditorState, Grip, Handle, Tool};
use crate::geometry::{View, polygon_contains, polyline};
use crate::model::{Figure, ItemKind, Route, Table, TableAxis};

/// A press within this many pixels of a grip hits it.
const TOLERANCE: f64 = 9.0;
/// A segment that is shorter than this many pixels has no grip in its middle.
const MIN_SEGMENT: f64 = 36.0;
/// A table's row or column that is smaller than this many pixels has no grip.
const MIN_TRACK: f64 = 20.0;
/// The buttons that add a box are this many pixels beyond its sides. The top one clears the handle for rotating.
const ADD_DISTANCE: f64 = 30.0;
const ADD_DISTANCE_ABOVE: f64 = 54.0;
const MAX_GRIPS: usize = 200;

/// Returns every handle with its position in the pixels of `view`.
pub fn all(state: &EditorState, view: View) -> Vec<(Handle, DVec2)> {
    let mut handles = if shows_frame(state) { state.selection.frame().handles(view) } else { Vec::new() };
    handles.extend(grips(state, view));
    handles.extend(add_buttons(state, view));
    handles
}

pub fn at(state: &EditorState, pixel: DVec2) -> Option<Handle> {
    let view = state.camera.view();
    let grip = grips(state, view)
        .into_iter()
        .chain(add_buttons(state, view))
        .find(|(_, position)| position.distance(pixel) <= TOLERANCE);
    grip.map(|(handle, _)| handle)
        .or_else(|| state.selection.frame().handle_at(view, pixel).filter(|_| shows_frame(state)))
}

/// Returns whether the selection has a frame. A single connector has only grips, as has an image being cropped.
pub fn shows_frame(state: &EditorState) -> bool {
    !state.selection.is_empty()
        && state
            .selection
            .single()
            .is_none_or(|item| item.connector().is_none() && state.cropping != Some(item.id))
}

/// Returns whether a drag from `point` on the board would move the selection, even if no item is there.
pub fn is_inside_selection(state: &EditorState, point: DVec2) -> bool {
    state.selection.single().is_none_or(|item| item.connector().is_none())
        && state.selection.frame().contains(point)
}

/// Returns whether `point` on the board is on the label of a connector, which is all that is selected.
pub fn is_on_label(state: &EditorState, point: DVec2) -> bool {
    let connector =
        state.selection.single().filter(|item| item.connector().is_some() && !state.replays_old_log);
    connector
        .and_then(|item| item.geometry().text_corners())
        .is_some_and(|corners| polygon_contains(&corners, point))
}

fn add_buttons(state: &EditorState, view: View) -> Vec<(Handle, DVec2)> {
    let has_buttons =
        state.tools.tool == Tool::Select && !state.replays_old_log && state.selection.frame().is_upright();
    let Some(item) = state
        .selection
        .single()
        .filter(|item| has_buttons && matches!(item.kind(), ItemKind::Shape | ItemKind::Note))
    else {
        return Vec::new();
    };
    let rect = view.rect_to_screen(item.layout_bounds());
    let place = |side: I8Vec2| {
        let distance = if side.y < 0 { ADD_DISTANCE_ABOVE } else { ADD_DISTANCE };
        (Handle::Add(side), rect.centre() + (rect.size() / 2.0 + distance) * side.as_dvec2())
    };
    let sides = [I8Vec2::X, I8Vec2::Y, I8Vec2::NEG_X, I8Vec2::NEG_Y];
    sides.into_iter().filter(|_| rect.size().max_element() >= MIN_SEGMENT).map(place).collect()
}

fn grips(state: &EditorState, view: View) -> Vec<(Handle, DVec2)> {
    let Some(item) = state.selection.single() else { return Vec::new() };
    let grips = match item.figure() {
        Some(Figure::Image(image)) if state.cropping == Some(item.id) => crop_grips(image.size),
        Some(Figure::Table(table)) => table_grips(table, MIN_TRACK / view.zoom),
        Some(figure) => {
            let is_covered = |point| is_on_label(state, item.placement.transform_point2(point));
            vertex_grips(
                figure.vertices(),
                item.connector().map(|line| line.route),
                MIN_SEGMENT / view.zoom,
                is_covered,
            )
        }
        None => Vec::new(),
    };
    let place = |(grip, point)| (Handle::Grip(grip), view.to_screen(item.placement.transform_point2(point)));
    grips.into_iter().take(MAX_GRIPS).map(place).collect()
}

fn crop_grips(size: DVec2) -> Vec<(Grip, DVec2)> {
    let sides =
        (-1..=1).flat_map(|x| (-1..=1).map(move |y| I8Vec2::new(x, y))).filter(|&side| side != I8Vec2::ZERO);
    sides.map(|side| (Grip::Crop(side), (side.as_dvec2() + 1.0) * size / 2.0)).collect()
}

/// Returns a grip on the far edge of each cell in the first row and in the first column.
fn table_grips(table: &Table, min_size: f64) -> Vec<(Grip, DVec2)> {
    let middle = table.cell_rect(Default::default()).centre();
    let mut grips = Vec::new();
    for axis in [TableAxis::Column, TableAxis::Row] {
        for (index, &[start, end]) in table.edges(axis).array_windows().enumerate() {
            let point = if axis == TableAxis::Column { middle.with_x(end) } else { middle.with_y(end) };
            grips.extend((end - start >= min_size).then_some((Grip::TableEdge(axis, index), point)));
        }
    }
    grips
}

/// Returns the grips of a connector that has this `route`, or of a polygon if there is no route. A grip in
/// the middle of a segment moves aside if the label covers it.
fn vertex_grips(
    vertices: Vec<DVec2>,
    route: Option<Route>,
    min_segment: f64,
    is_covered: impl Fn(DVec2) -> bool,
) -> Vec<(Grip, DVec2)> {
    let can_move = |index: usize| route != Some(Route::Elbow) || index == 0 || index == vertices.len() - 1;
    let movable = vertices.iter().enumerate().filter(|(index, _)| can_move(*index));
    let mut grips: Vec<_> = movable.map(|(index, &point)| (Grip::Vertex(index), point)).collect();
    let line = if route.is_some() { vertices } else { polyline::closed(vertices) };
    for (index, &[a, b]) in
        line.array_windows().enumerate().filter(|(_, [a, b])| a.distance(*b) >= min_segment)
    {
        let middle = if is_covered(a.midpoint(b)) { a.lerp(b, 0.2) } else { a.midpoint(b) };
        grips.push(match route {
            Some(Route::Elbow) => (Grip::Segment(index), middle),
            Some(Route::Curved) => {
                // This is the point half way along a Catmull-Rom span.
                let before = line[index.saturating_sub(1)];
                let after = line[(index + 2).min(line.len() - 1)];
                (Grip::Midpoint(index), (9.0 * (a + b) - before - after) / 16.0)
            }
            _ => (Grip::Midpoint(index), middle),
        });
    }
    grips
}
