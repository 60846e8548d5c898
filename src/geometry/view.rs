//! The mapping between board coordinates and pixels.

use glam::{DAffine2, DVec2};
use serde::{Deserialize, Serialize};

use super::Rect;

/// A pan and a zoom, which together map the board to pixels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// The board point at pixel (0, 0).
    pub origin: DVec2,
    /// The number of pixels per board unit.
    pub zoom: f64,
}

impl Default for View {
    fn default() -> Self {
        Self { origin: DVec2::ZERO, zoom: 1.0 }
    }
}

impl View {
    /// Returns the view that shows the board point `anchor` at `pixel`.
    pub fn pinned(anchor: DVec2, pixel: DVec2, zoom: f64) -> Self {
        Self { origin: anchor - pixel / zoom, zoom }
    }

    pub fn to_screen(self, point: DVec2) -> DVec2 {
        (point - self.origin) * self.zoom
    }

    pub fn to_board(self, pixel: DVec2) -> DVec2 {
        self.origin + pixel / self.zoom
    }

    pub fn rect_to_screen(self, rect: Rect) -> Rect {
        rect.translated(-self.origin).scaled(self.zoom)
    }

    pub fn rect_to_board(self, pixels: Rect) -> Rect {
        Rect { min: self.to_board(pixels.min), max: self.to_board(pixels.max) }
    }

    /// Returns the part of the board that is visible in a window of this size.
    pub fn visible(self, size: DVec2) -> Rect {
        self.rect_to_board(Rect::at(DVec2::ZERO, size))
    }

    /// Returns the view that shows the same area on pixels `factor` times as dense.
    pub fn magnified(self, factor: f64) -> Self {
        Self { zoom: self.zoom * factor, ..self }
    }

    /// Returns the transform from an item's local coordinates to pixels. The origin is subtracted before
    /// scaling, which keeps ink precise far from the board's origin.
    pub fn compose(self, placement: DAffine2) -> DAffine2 {
        DAffine2::from_mat2_translation(placement.matrix2 * self.zoom, self.to_screen(placement.translation))
    }

    /// Returns the view a fraction `t` of the way to `other`. Zoom is interpolated in log space, and a
    /// point that both views show at the same pixel stays at that pixel.
    pub fn blend(self, other: Self, t: f64) -> Self {
        if t >= 1.0 {
            return other;
        }
        let growth = (other.zoom / self.zoom).ln();
        let travelled = if growth == 0.0 { t } else { (-growth * t).exp_m1() / (-growth).exp_m1() };
        Self {
            origin: self.origin + (other.origin - self.origin) * travelled,
            zoom: self.zoom * (growth * t).exp(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::dvec2;

    #[test]
    fn blending_zooms_in_log_space_and_keeps_the_anchor_still() {
        let anchor = dvec2(1e6, -3e5);
        let pixel = dvec2(640.0, 123.0);
        let (near, far) = (View::pinned(anchor, pixel, 100.0), View::pinned(anchor, pixel, 1.0));
        assert!((far.blend(near, 0.5).zoom - 10.0).abs() < 1e-12);
        for t in [0.0, 0.1, 0.5, 0.99, 1.0] {
            assert!(far.blend(near, t).to_screen(anchor).distance(pixel) < 1e-6);
        }
    }

    #[test]
    fn blending_a_view_with_itself_changes_no_bit() {
        let view = View { origin: dvec2(0.1, 1e9), zoom: 0.3 };
        assert_eq!(view.blend(view, 0.37), view);
    }

    #[test]
    fn a_far_item_lands_within_a_fiftieth_of_a_pixel_at_the_greatest_zoom() {
        let position = dvec2(1e9, -1e9);
        let view = View::pinned(position, dvec2(300.0, 200.0), 1e5);
        let pixel = view.compose(DAffine2::from_translation(position)).transform_point2(dvec2(1e-4, 0.0));
        assert!(pixel.distance(dvec2(310.0, 200.0)) < 0.02);
    }
}
