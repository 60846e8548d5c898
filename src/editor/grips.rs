//! The handles that reshape one item: its points, an elbow's segments, an image's crop.

use glam::{DVec2, I8Vec2};

use super::frame::Handle;
use super::workspace::Workspace;
use crate::geometry::{Rect, View, polyline};
use crate::model::{Figure, Item, Route};

/// In pixels: how near a grip must be pressed, and the shortest stretch that has one in its middle.
const REACH: f64 = 9.0;
const SHORTEST_SEGMENT: f64 = 36.0;
const MAX_GRIPS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grip {
    Vertex(usize),
    /// Between this vertex and the next, where dragging adds one.
    Midpoint(usize),
    /// Of an elbow.
    Segment(usize),
    /// Each of x and y is -1, 0 or 1, from the image's centre.
    Crop(I8Vec2),
}

impl Workspace {
    /// The selection's handles, in the pixels of `view`.
    pub(super) fn handles(&self, view: View) -> Vec<(Handle, DVec2)> {
        let frame = if self.shows_frame() { self.selection.frame().handles(view) } else { Vec::new() };
        frame.into_iter().chain(self.grips(view)).collect()
    }

    pub(super) fn handle_under(&self, pixel: DVec2) -> Option<Handle> {
        let view = self.camera.view();
        let grip = self.grips(view).into_iter().find(|(_, place)| place.distance(pixel) <= REACH);
        grip.map(|(handle, _)| handle)
            .or_else(|| self.selection.frame().handle_under(view, pixel).filter(|_| self.shows_frame()))
    }

    /// A connector by itself has only its grips, and so has an image that is being cropped.
    pub(super) fn shows_frame(&self) -> bool {
        !self.selection.is_empty()
            && self
                .selection
                .sole()
                .is_none_or(|item| item.connector().is_none() && self.cropping != Some(item.id))
    }

    /// Whether a drag from `point` would move the selection, though no item is there.
    pub(super) fn is_in_selection(&self, point: DVec2) -> bool {
        self.selection.sole().is_none_or(|item| item.connector().is_none())
            && self.selection.frame().contains(point)
    }

    fn grips(&self, view: View) -> Vec<(Handle, DVec2)> {
        let Some(item) = self.selection.sole() else { return Vec::new() };
        let grips = grips_of(item, self.cropping == Some(item.id), SHORTEST_SEGMENT / view.zoom)
            .into_iter()
            .take(MAX_GRIPS);
        grips
            .map(|(grip, point)| (Handle::Grip(grip), view.to_screen(item.placement.transform_point2(point))))
            .collect()
    }
}

fn grips_of(item: &Item, is_cropping: bool, shortest: f64) -> Vec<(Grip, DVec2)> {
    let Some(figure) = item.figure() else { return Vec::new() };
    let (vertices, route) = (figure.vertices(), item.connector().map(|connector| connector.route));
    if let Figure::Image(image) = figure
        && is_cropping
    {
        let sides = (-1..=1)
            .flat_map(|x| (-1..=1).map(move |y| I8Vec2::new(x, y)))
            .filter(|&side| side != I8Vec2::ZERO);
        return sides
            .map(|side| {
                (Grip::Crop(side), (side.as_dvec2() + 1.0) * Rect::at(DVec2::ZERO, image.size).centre())
            })
            .collect();
    }
    let is_free = |index: usize| route != Some(Route::Elbow) || index == 0 || index == vertices.len() - 1;
    let points = vertices
        .iter()
        .enumerate()
        .filter(|(index, _)| is_free(*index))
        .map(|(index, &point)| (Grip::Vertex(index), point));
    let line = if route.is_some() { vertices.clone() } else { polyline::closed(vertices.clone()) };
    let between = line.array_windows().enumerate().filter(|(_, [a, b])| a.distance(*b) >= shortest).map(
        |(index, &[a, b])| match route {
            Some(Route::Elbow) => (Grip::Segment(index), a.midpoint(b)),
            // Half way along a Catmull-Rom span.
            Some(Route::Curved) => (
                Grip::Midpoint(index),
                (9.0 * (a + b) - line[index.saturating_sub(1)] - line[(index + 2).min(line.len() - 1)])
                    / 16.0,
            ),
            _ => (Grip::Midpoint(index), a.midpoint(b)),
        },
    );
    points.chain(between).collect()
}
