//! The frame round a selection, with its resize and rotate handles.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};
use std::sync::Arc;

use glam::{DAffine2, DVec2, I8Vec2, dvec2};

use super::Handle;
use crate::geometry::{Rect, View, about};
use crate::model::Item;

/// The frame is drawn this many pixels outside the items.
const MARGIN: f64 = 6.0;
/// A press within this many pixels of a handle, or of a side, hits it.
const HANDLE_TOLERANCE: f64 = 9.0;
const SIDE_TOLERANCE: f64 = 3.5;
/// The rotate handle is this many pixels above the frame.
const ROTATE_OFFSET: f64 = 24.0;
/// A side that is shorter than this many pixels has room only for its corners' handles.
const MIN_SIDE: f64 = 44.0;
/// Angles that are closer than this many radians differ only by rounding.
const ANGLE_EPSILON: f64 = 1e-6;

/// A rectangle round some items, which is rotated with them if they all have the same rotation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SelectionFrame {
    pub rect: Rect,
    /// Maps the rectangle's local coordinates to the board.
    pub rotation: DAffine2,
}

impl SelectionFrame {
    /// `bounds` are the items' bounds on the board.
    pub fn around(items: &[Arc<Item>], bounds: Rect) -> Self {
        // A quarter turn, or a flip, leaves a frame upright.
        let angle_of = |item: &Arc<Item>| {
            (item.placement.matrix2.x_axis.to_angle() + FRAC_PI_4).rem_euclid(FRAC_PI_2) - FRAC_PI_4
        };
        let angle = items.first().map_or(0.0, angle_of);
        let differs = |item: &Arc<Item>| (2.0 * (angle_of(item) - angle)).sin().abs() > ANGLE_EPSILON;
        if angle.abs() < ANGLE_EPSILON || items.iter().any(differs) {
            return Self { rect: bounds, rotation: DAffine2::IDENTITY };
        }
        let rotation = about(bounds.centre(), DAffine2::from_angle(angle));
        let to_local = rotation.inverse();
        Self { rect: items.iter().map(|item| item.transformed(to_local).layout_bounds()).collect(), rotation }
    }

    pub fn is_upright(self) -> bool {
        self.rotation == DAffine2::IDENTITY
    }

    /// Maps a point on the board to the rectangle's local coordinates.
    pub fn to_local(self, point: DVec2) -> DVec2 {
        self.rotation.inverse().transform_point2(point)
    }

    pub fn contains(self, point: DVec2) -> bool {
        self.rect.contains(self.to_local(point))
    }

    /// Returns the corners of the frame as it is drawn, in board coordinates.
    pub fn corners(self, view: View) -> [DVec2; 4] {
        self.rect.inflated(MARGIN / view.zoom).corners().map(|corner| self.rotation.transform_point2(corner))
    }

    /// Returns each handle with its position in logical pixels.
    pub fn handles(self, view: View) -> Vec<(Handle, DVec2)> {
        let rotate = |pixel| view.to_screen(self.rotation.transform_point2(view.to_board(pixel)));
        let upright = upright_handles(view.rect_to_screen(self.rect).inflated(MARGIN));
        upright.map(|(handle, pixel)| (handle, rotate(pixel))).collect()
    }

    pub fn handle_at(self, view: View, pixel: DVec2) -> Option<Handle> {
        let pixel = view.to_screen(self.to_local(view.to_board(pixel)));
        let inner = view.rect_to_screen(self.rect);
        // The middle of even a tiny selection is for moving it.
        if inner.is_empty() || inner.inflated(MARGIN - SIDE_TOLERANCE).contains(pixel) {
            return None;
        }
        let drawn = inner.inflated(MARGIN);
        let near = upright_handles(drawn)
            .find(|(_, position)| (*position - pixel).abs().max_element() <= HANDLE_TOLERANCE);
        // A press anywhere along a side counts as a press on its handle.
        let outside = (pixel - drawn.centre()).abs() - drawn.size() / 2.0;
        let side = DVec2::AXES[outside.max_position()] * (pixel - drawn.centre()).signum();
        let on_side =
            (outside.max_element().abs() <= SIDE_TOLERANCE).then(|| Handle::Resize(side.as_i8vec2()));
        near.map(|(handle, _)| handle).or(on_side)
    }
}

fn upright_handles(frame: Rect) -> impl Iterator<Item = (Handle, DVec2)> {
    const SIDES: [[i8; 2]; 8] = [[-1, -1], [1, -1], [1, 1], [-1, 1], [0, -1], [1, 0], [0, 1], [-1, 0]];
    let has_room = move |side: &I8Vec2| (0..2).all(|axis| side[axis] != 0 || frame.size()[axis] >= MIN_SIDE);
    let resize =
        move |side: I8Vec2| (Handle::Resize(side), frame.centre() + frame.size() / 2.0 * side.as_dvec2());
    let rotate = (Handle::Rotate, dvec2(frame.centre().x, frame.min.y - ROTATE_OFFSET));
    SIDES.into_iter().map(I8Vec2::from).filter(has_room).map(resize).chain([rotate])
}
