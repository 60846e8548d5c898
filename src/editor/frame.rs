//! The frame round a selection, and its handles.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};
use std::sync::Arc;

use glam::{DAffine2, DVec2, I8Vec2, dvec2};

use super::arrange::about;
use super::grips::Grip;
use crate::geometry::{Rect, View};
use crate::model::Item;

/// In pixels: the frame's distance from the ink, how near a handle and a side must be pressed, and the
/// rotation handle's distance from the frame.
const MARGIN: f64 = 6.0;
const HANDLE_REACH: f64 = 9.0;
const SIDE_REACH: f64 = 3.5;
const STALK: f64 = 24.0;
/// A side shorter than this has room for its corners' handles only.
const SHORTEST_SIDE: f64 = 44.0;
/// Angles closer than this, in radians, differ only by rounding.
const SAME_ANGLE: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handle {
    /// Each of x and y is -1, 0 or 1, from the frame's centre.
    Resize(I8Vec2),
    Rotate,
    Grip(Grip),
}

/// A rectangle that holds some items, turned with them if they have all been turned alike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub rect: Rect,
    /// From the rectangle's coordinates to the board's.
    pub turn: DAffine2,
}

impl Frame {
    /// `bounds` are the items' own, on the board.
    pub fn round(items: &[Arc<Item>], bounds: Rect) -> Self {
        // A quarter turn, or a flip, leaves a frame upright.
        let lean = |item: &Arc<Item>| {
            (item.placement.matrix2.x_axis.to_angle() + FRAC_PI_4).rem_euclid(FRAC_PI_2) - FRAC_PI_4
        };
        let angle = items.first().map_or(0.0, lean);
        if angle.abs() < SAME_ANGLE
            || items.iter().any(|item| (2.0 * (lean(item) - angle)).sin().abs() > SAME_ANGLE)
        {
            return Self { rect: bounds, turn: DAffine2::IDENTITY };
        }
        let turn = about(bounds.centre(), DAffine2::from_angle(angle));
        let back = turn.inverse();
        Self { rect: items.iter().map(|item| item.transformed(back).layout_bounds()).collect(), turn }
    }

    pub fn is_upright(self) -> bool {
        self.turn == DAffine2::IDENTITY
    }

    /// A board point in the rectangle's coordinates.
    pub fn to_local(self, point: DVec2) -> DVec2 {
        self.turn.inverse().transform_point2(point)
    }

    pub fn contains(self, point: DVec2) -> bool {
        self.rect.contains(self.to_local(point))
    }

    /// As shown, a little outside the ink, on the board.
    pub fn corners(self, view: View) -> [DVec2; 4] {
        self.rect.inflated(MARGIN / view.zoom).corners().map(|corner| self.turn.transform_point2(corner))
    }

    /// In logical pixels.
    pub fn handles(self, view: View) -> Vec<(Handle, DVec2)> {
        let turned = |pixel| view.to_screen(self.turn.transform_point2(view.to_board(pixel)));
        upright_handles(view.rect_to_screen(self.rect).inflated(MARGIN))
            .map(|(handle, pixel)| (handle, turned(pixel)))
            .collect()
    }

    pub fn handle_under(self, view: View, pixel: DVec2) -> Option<Handle> {
        let (pixel, ink) =
            (view.to_screen(self.to_local(view.to_board(pixel))), view.rect_to_screen(self.rect));
        // The middle of even a tiny selection is for moving it.
        if ink.is_empty() || ink.inflated(MARGIN - SIDE_REACH).contains(pixel) {
            return None;
        }
        let shown = ink.inflated(MARGIN);
        let near =
            upright_handles(shown).find(|(_, place)| (*place - pixel).abs().max_element() <= HANDLE_REACH);
        // Anywhere along a side will do for its handle.
        let outside = (pixel - shown.centre()).abs() - shown.size() / 2.0;
        let side = DVec2::AXES[outside.max_position()] * (pixel - shown.centre()).signum();
        let on_side = (outside.max_element().abs() <= SIDE_REACH).then(|| Handle::Resize(side.as_i8vec2()));
        near.map(|(handle, _)| handle).or(on_side)
    }
}

fn upright_handles(shown: Rect) -> impl Iterator<Item = (Handle, DVec2)> {
    const SIDES: [[i8; 2]; 8] = [[-1, -1], [1, -1], [1, 1], [-1, 1], [0, -1], [1, 0], [0, 1], [-1, 0]];
    let has_room =
        move |side: &I8Vec2| (0..2).all(|axis| side[axis] != 0 || shown.size()[axis] >= SHORTEST_SIDE);
    let resize =
        move |side: I8Vec2| (Handle::Resize(side), shown.centre() + shown.size() / 2.0 * side.as_dvec2());
    let rotate = (Handle::Rotate, dvec2(shown.centre().x, shown.min.y - STALK));
    SIDES.into_iter().map(I8Vec2::from).filter(has_room).map(resize).chain([rotate])
}
