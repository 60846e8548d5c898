//! The kinds of shape: the outline of each in a box of any size, and where its label goes.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use glam::{DVec2, dvec2};
use serde::{Deserialize, Serialize};

use crate::geometry::polyline::{arc, closed, cubic, with_round_corners};
use crate::geometry::{Polyline, Rect};

/// The circles that make a cloud in the unit square, clockwise, as their centres and radii. Each overlaps the next.
const CLOUD: [([f64; 2], f64); 8] = [
    ([0.17, 0.52], 0.17),
    ([0.29, 0.29], 0.19),
    ([0.52, 0.22], 0.22),
    ([0.73, 0.31], 0.17),
    ([0.83, 0.53], 0.17),
    ([0.72, 0.74], 0.18),
    ([0.5, 0.79], 0.21),
    ([0.28, 0.74], 0.18),
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ShapeKind {
    #[default]
    Rectangle,
    Ellipse,
    Diamond,
    Triangle,
    Cylinder,
    Cloud,
    Hexagon,
    Parallelogram,
    Document,
    Person,
    /// A cylinder on its side.
    Queue,
    /// A polygon with these corners, given as fractions of the shape's size.
    Polygon(Polyline),
}

impl ShapeKind {
    /// Every kind but a polygon, with its name in files.
    pub const STANDARD: [(&str, Self); 11] = [
        ("rectangle", Self::Rectangle),
        ("ellipse", Self::Ellipse),
        ("diamond", Self::Diamond),
        ("triangle", Self::Triangle),
        ("hexagon", Self::Hexagon),
        ("parallelogram", Self::Parallelogram),
        ("cylinder", Self::Cylinder),
        ("queue", Self::Queue),
        ("cloud", Self::Cloud),
        ("document", Self::Document),
        ("person", Self::Person),
    ];

    pub fn default_size(&self) -> DVec2 {
        match self {
            Self::Rectangle | Self::Hexagon | Self::Polygon(_) => dvec2(160.0, 80.0),
            Self::Ellipse | Self::Document => dvec2(160.0, 100.0),
            Self::Diamond | Self::Cloud => dvec2(180.0, 120.0),
            Self::Triangle => dvec2(160.0, 140.0),
            Self::Cylinder | Self::Person => dvec2(140.0, 120.0),
            Self::Parallelogram | Self::Queue => dvec2(180.0, 80.0),
        }
    }

    /// Returns whether it has corners that can be rounded.
    pub(super) fn has_corners(&self) -> bool {
        !matches!(
            self,
            Self::Ellipse | Self::Cylinder | Self::Cloud | Self::Document | Self::Person | Self::Queue
        )
    }

    /// Returns the closed line round it. `radius` is that of its corners.
    pub(super) fn outline(&self, size: DVec2, radius: f64, tolerance: f64) -> Polyline {
        let slant = slant(size) / size.x;
        let fractions: &[DVec2] = match self {
            Self::Rectangle => &[DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y],
            Self::Diamond => &[dvec2(0.5, 0.0), dvec2(1.0, 0.5), dvec2(0.5, 1.0), dvec2(0.0, 0.5)],
            Self::Triangle => &[dvec2(0.5, 0.0), DVec2::ONE, DVec2::Y],
            Self::Parallelogram => &[dvec2(slant, 0.0), DVec2::X, dvec2(1.0 - slant, 1.0), DVec2::Y],
            Self::Hexagon => &[
                dvec2(slant, 0.0),
                dvec2(1.0 - slant, 0.0),
                dvec2(1.0, 0.5),
                dvec2(1.0 - slant, 1.0),
                dvec2(slant, 1.0),
                dvec2(0.0, 0.5),
            ],
            Self::Polygon(corners) => corners,
            Self::Ellipse => return closed(arc(size / 2.0, size / 2.0, [0.0, 1.0], tolerance)),
            Self::Cylinder => return cylinder(size, tolerance),
            Self::Queue => return on_side(cylinder(swapped(size), tolerance), size),
            Self::Cloud => return cloud(size, tolerance),
            Self::Document => return document(size, tolerance),
            Self::Person => return person(size, tolerance),
        };
        let corners = closed(fractions.iter().map(|fraction| fraction * size).collect());
        with_round_corners(&corners, radius.min(size.min_element() / 4.0), tolerance)
    }

    /// Returns the line that is drawn inside the outline: the near rim of a cylinder, or a person's chin.
    pub(super) fn inner_line(&self, size: DVec2, tolerance: f64) -> Option<Polyline> {
        let near_rim = |size| arc(rim(size), rim(size), [0.0, 0.5], tolerance);
        match self {
            Self::Cylinder => Some(near_rim(size)),
            Self::Queue => Some(on_side(near_rim(swapped(size)), size)),
            Self::Person => Some(head(size, [NECK, 0.5 - NECK], tolerance)),
            _ => None,
        }
    }

    pub(super) fn label_area(&self, size: DVec2) -> Rect {
        let middle = size / 2.0;
        match self {
            Self::Rectangle => Rect::at(DVec2::ZERO, size),
            Self::Ellipse | Self::Cloud | Self::Polygon(_) => Rect::centred(middle, size * FRAC_1_SQRT_2),
            Self::Diamond => Rect::centred(middle, size * dvec2(0.6, 0.5)),
            Self::Triangle => Rect::at(size * dvec2(0.25, 0.5), middle),
            Self::Hexagon | Self::Parallelogram => Rect::centred(middle, size - DVec2::X * 1.5 * slant(size)),
            Self::Cylinder => {
                Rect { min: dvec2(0.0, 2.0 * rim(size).y), max: size - dvec2(0.0, rim(size).y / 2.0) }
            }
            Self::Queue => {
                let depth = rim(swapped(size)).y;
                Rect { min: dvec2(depth / 2.0, 0.0), max: size - dvec2(2.0 * depth, 0.0) }
            }
            Self::Document => Rect::at(DVec2::ZERO, size - DVec2::Y * 1.5 * wave_height(size)),
            Self::Person => Rect { min: DVec2::Y * 2.0 * head_radius(size), max: size },
        }
    }
}

/// Where a person's head meets the body, in turns from the head's right.
const NECK: f64 = 0.125;

/// Returns how far the slanting sides of a hexagon or a parallelogram reach in.
fn slant(size: DVec2) -> f64 {
    (size.y * 0.3).min(size.x * 0.25)
}

/// Returns the radii of a cylinder's top, which are also that top's centre.
fn rim(size: DVec2) -> DVec2 {
    dvec2(size.x / 2.0, (size.x * 0.12).min(size.y * 0.2))
}

fn cylinder(size: DVec2, tolerance: f64) -> Polyline {
    let rim = rim(size);
    let foot = dvec2(rim.x, size.y - rim.y);
    closed([arc(rim, rim, [0.5, 1.0], tolerance), arc(foot, rim, [0.0, 0.5], tolerance)].concat())
}

fn swapped(size: DVec2) -> DVec2 {
    dvec2(size.y, size.x)
}

/// Turns a line so that its top is on the right of a box of `size`.
fn on_side(line: Polyline, size: DVec2) -> Polyline {
    line.into_iter().map(|point| dvec2(size.x - point.y, point.x)).collect()
}

fn wave_height(size: DVec2) -> f64 {
    (size.x * 0.06).min(size.y * 0.1)
}

fn document(size: DVec2, tolerance: f64) -> Polyline {
    let level = size.y - wave_height(size);
    // A cubic reaches this share of the way to control points that lie on opposite sides of it.
    let pull = wave_height(size) / 0.2887;
    let wave = [
        dvec2(size.x, level),
        dvec2(size.x / 2.0, level - pull),
        dvec2(size.x / 2.0, level + pull),
        dvec2(0.0, level),
    ];
    closed([DVec2::ZERO, size.with_y(0.0), wave[0]].into_iter().chain(cubic(wave, tolerance)).collect())
}

fn head_radius(size: DVec2) -> f64 {
    (size.x * 0.18).min(size.y * 0.2)
}

fn head(size: DVec2, turns: [f64; 2], tolerance: f64) -> Polyline {
    let radius = head_radius(size);
    arc(dvec2(size.x / 2.0, radius), DVec2::splat(radius), turns, tolerance)
}

fn person(size: DVec2, tolerance: f64) -> Polyline {
    let head = head(size, [0.5 - NECK, 1.0 + NECK], tolerance);
    let [left, right] = [head[0], head[head.len() - 1]];
    let body = [right, right.with_x(size.x), size, size.with_x(0.0), left.with_x(0.0), left];
    let body = with_round_corners(&body, head_radius(size), tolerance);
    [&head[..], &body[1..]].concat()
}

fn cloud(size: DVec2, tolerance: f64) -> Polyline {
    let circle = |index: usize| (DVec2::from(CLOUD[index % CLOUD.len()].0), CLOUD[index % CLOUD.len()].1);
    // This is the outer of the two points where a circle meets the next.
    let cusp = |index: usize| {
        let [(from, near), (to, far)] = [circle(index), circle(index + 1)];
        let along = (near * near - far * far + from.distance_squared(to)) / (2.0 * from.distance(to));
        let direction = (to - from).normalize();
        from + direction * along - direction.perp() * (near * near - along * along).sqrt()
    };
    let bump = |index: usize| {
        let (centre, radius) = circle(index + 1);
        let [start, end] = [index, index + 1].map(|index| (cusp(index) - centre).to_angle() / TAU);
        arc(centre * size, radius * size, [start, start + (end - start).rem_euclid(1.0)], tolerance)
            .into_iter()
            .skip(1)
    };
    closed((0..CLOUD.len()).flat_map(bump).collect())
}
