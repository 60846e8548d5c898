//! The lines and arcs that are in view, and the points of them that a construction snaps to.

use std::f64::consts::PI;

use glam::DVec2;

use super::EditorState;
use crate::aids::squared_page_at;
use crate::geometry::{Curve, Grid, Rect, wrapped_angle};
use crate::ink::Nib;
use crate::model::{Figure, Id, Item, Route, ShapeKind};

/// Angles snap to multiples of this.
pub const ANGLE_STEP: f64 = 15f64.to_radians();
/// A point attracts what is within this many pixels of it.
pub const POINT_REACH: f64 = 9.0;
/// A multiple of `ANGLE_STEP` attracts a direction that is within the first angle, and a point one within the second.
const STEP_REACH: f64 = 1.5f64.to_radians();
const MAX_AIM_REACH: f64 = 2.5f64.to_radians();
/// Only this many items count, those nearest to where the gesture begins, and none that is smaller than this many pixels.
const MAX_ITEMS: usize = 200;
const MIN_ITEM_SIZE: f64 = 24.0;
/// An outline with more points than this is a curve, and not a polygon.
const MAX_CORNERS: usize = 13;
/// Points that are within this many pixels of a curve are on it.
const ON_CURVE: f64 = 0.02;

#[derive(Debug, Default)]
pub struct Construction {
    pub curves: Vec<Curve>,
    /// The ends, midpoints, centres and intersections that are in view.
    pub points: Vec<DVec2>,
    pixel: f64,
}

impl Construction {
    pub fn in_view(state: &EditorState, near: DVec2, except: Option<Id>) -> Self {
        let scene = state.scene();
        let visible = state.camera.visible();
        let pixel = state.pixel_size();
        let mut items = scene.intersecting(visible);
        // Handwriting is never exactly a line or an arc.
        let may_be_exact = |item: &Item| {
            item.stroke()
                .is_none_or(|stroke| stroke.style.nib == Nib::Fineliner || stroke.points.count() == 2)
        };
        items.retain(|item| {
            item.bounds.size().length() >= MIN_ITEM_SIZE * pixel
                && Some(item.id) != except
                && may_be_exact(item)
                && scene.is_visible(item)
        });
        let distance = |item: &Item| near.clamp(item.bounds.min, item.bounds.max).distance_squared(near);
        items.sort_by(|a, b| distance(a).total_cmp(&distance(b)).then(a.id.cmp(&b.id)));
        let curves: Vec<Curve> = items
            .iter()
            .take(MAX_ITEMS)
            .flat_map(|item| curves_of(item, ON_CURVE * pixel))
            .take(2 * MAX_ITEMS)
            .collect();
        let pairs = curves
            .iter()
            .enumerate()
            .flat_map(|(index, &curve)| curves[..index].iter().map(move |&other| (curve, other)));
        let crossings = pairs.flat_map(|(curve, other)| curve.intersections(other, ON_CURVE * pixel));
        let points = curves
            .iter()
            .flat_map(|curve| curve.landmarks())
            .chain(crossings)
            .filter(|&point| visible.contains(point))
            .collect();
        Self { curves, points, pixel }
    }

    /// Returns the point of the construction or of a grid that `point` snaps to, if there is one.
    pub fn snap(&self, state: &EditorState, point: DVec2) -> Option<DVec2> {
        let near =
            self.points.iter().copied().filter(|other| other.distance(point) <= POINT_REACH * self.pixel);
        near.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
            .or_else(|| grid_point(state, point))
    }

    /// Returns the direction near `angle` in which a line through `pivot` meets one of the points, if there is one.
    pub fn aim(&self, pivot: DVec2, angle: f64) -> Option<f64> {
        let turn_to = |point: &DVec2| {
            let distance = point.distance(pivot);
            let turn = wrapped_angle(2.0 * ((point - pivot).to_angle() - angle)) / 2.0;
            (distance > 2.0 * POINT_REACH * self.pixel
                && turn.abs() <= MAX_AIM_REACH.min(POINT_REACH * self.pixel / distance))
            .then_some(turn)
        };
        self.points
            .iter()
            .filter_map(turn_to)
            .min_by(|a, b| a.abs().total_cmp(&b.abs()))
            .map(|turn| angle + turn)
    }

    /// Returns the points that are on `curve`, with those where it crosses the others.
    pub fn points_on(&self, curve: Curve) -> Vec<DVec2> {
        let tolerance = ON_CURVE * self.pixel;
        let crossings = self.curves.iter().flat_map(|&other| curve.intersections(other, tolerance));
        self.points
            .iter()
            .copied()
            .filter(|&point| curve.distance_to(point) <= tolerance)
            .chain(crossings)
            .collect()
    }

    pub fn segments_through(&self, point: DVec2) -> impl Iterator<Item = [DVec2; 2]> {
        let curves =
            self.curves.iter().filter(move |curve| curve.distance_to(point) <= ON_CURVE * self.pixel);
        curves.filter_map(|&curve| if let Curve::Segment(ends) = curve { Some(ends) } else { None })
    }
}

/// Returns the multiple of `ANGLE_STEP` that is close to `angle`, if there is one.
pub fn near_step(angle: f64) -> Option<f64> {
    Some((angle / ANGLE_STEP).round() * ANGLE_STEP).filter(|step| (step - angle).abs() <= STEP_REACH)
}

/// Returns a nearby multiple of `ANGLE_STEP`, or else the nearest whole degree.
pub fn round_angle(angle: f64) -> f64 {
    near_step(angle).unwrap_or(angle.to_degrees().round() * PI / 180.0)
}

/// A plot's grid and a page's squares attract what is near their crossings. With snapping to the grid on, they attract
/// everything, and so does the board's own grid.
fn grid_point(state: &EditorState, point: DVec2) -> Option<DVec2> {
    let scene = state.scene();
    let in_item = |item: &Item, snap: &dyn Fn(DVec2) -> DVec2| {
        item.placement.transform_point2(snap(item.geometry().to_local(point)))
    };
    let items_here = scene.visible_in([Rect::around(point, 0.0)]);
    let of_plot = items_here.into_iter().rev().find_map(|item| match item.figure()? {
        Figure::Plot(plot) => Some(in_item(item, &|local| plot.grid_point_near(local))),
        _ => None,
    });
    let of_page = || {
        squared_page_at(scene, point)
            .map(|(page, spacing)| in_item(page, &|local| (local / spacing).round() * spacing))
    };
    let of_board = || {
        let spacing = Grid::at_zoom(state.camera.view().zoom).spacing;
        state.settings.snap_to_grid.then(|| (point / spacing).round() * spacing)
    };
    of_plot.or_else(of_page).or_else(of_board).filter(|near| {
        state.settings.snap_to_grid || near.distance(point) <= POINT_REACH / 2.0 * state.pixel_size()
    })
}

fn curves_of(item: &Item, tolerance: f64) -> Vec<Curve> {
    let sides = || {
        let outline = item.geometry().outline();
        let corners = if outline.len() <= MAX_CORNERS { &outline[..] } else { &[] };
        Vec::from_iter(corners.array_windows().map(|&ends| Curve::Segment(ends)))
    };
    match item.figure() {
        None => Vec::from_iter(Curve::through(&item.geometry().outline(), tolerance)),
        Some(Figure::Connector(connector)) if connector.route == Route::Straight => sides(),
        Some(Figure::Shape(shape)) => {
            let is_circle =
                shape.form == ShapeKind::Ellipse && (shape.size.x - shape.size.y).abs() <= tolerance;
            // A circle with no radius is just a centre.
            let circle = Curve::circle(
                item.placement.transform_point2(shape.size / 2.0),
                if is_circle { shape.size.x / 2.0 } else { 0.0 },
            );
            let has_centre =
                matches!(shape.form, ShapeKind::Ellipse | ShapeKind::Rectangle | ShapeKind::Diamond);
            sides().into_iter().chain(has_centre.then_some(circle)).collect()
        }
        Some(_) => Vec::new(),
    }
}
