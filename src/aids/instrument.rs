//! The ruler, set square, protractor and compass. They lie on the board, but are no part of it.

use std::f64::consts::{FRAC_PI_4, PI, TAU};

use glam::{DAffine2, DVec2, dvec2};
use serde::{Deserialize, Serialize};

use crate::geometry::{Curve, Polyline, polygon_contains};

/// The radius of a handle, in pixels.
pub const HANDLE_RADIUS: f64 = 18.0;
/// A pen that lands within this many pixels of an edge follows the edge.
const EDGE_REACH_OUTSIDE: f64 = 20.0;
const EDGE_REACH_INSIDE: f64 = 7.0;
/// A press within this many pixels of a compass's leg is on it.
const LEG_REACH: f64 = 10.5;
/// A ruler's height, and its margin beyond each end of its scale, as fractions of its length.
const RULER_HEIGHT: f64 = 0.14;
const RULER_MARGIN: f64 = 0.035;
/// The length of a protractor's arm, in radii.
const ARM_LENGTH: f64 = 1.6;
/// The least length of a compass's legs, in pixels.
const MIN_LEG: f64 = 170.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum InstrumentKind {
    Ruler,
    SetSquare,
    Protractor,
    Compass,
}

/// What a press on an instrument takes hold of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InstrumentPart {
    Body,
    Turn,
    /// This opens or closes a compass, and enlarges or shrinks any other instrument.
    Resize,
    Close,
    /// The arm that a protractor measures with.
    Arm,
    /// A compass's pencil.
    Pencil,
    /// An edge, on the board.
    Edge(Curve),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Instrument {
    pub kind: InstrumentKind,
    /// The zero of its scale, or a compass's needle. It turns about this.
    pub origin: DVec2,
    pub angle: f64,
    /// The length of its scale, or its radius, in board units.
    pub size: f64,
    /// The angle from a protractor's base line to its arm, anticlockwise.
    pub arm: f64,
}

impl Instrument {
    /// Makes an instrument of a handy size near `centre`, for a view in which a pixel is `pixel` board units.
    pub fn new(kind: InstrumentKind, centre: DVec2, pixel: f64) -> Self {
        let (size, offset) = match kind {
            InstrumentKind::Ruler => (560.0, dvec2(-280.0, 40.0)),
            InstrumentKind::SetSquare => (300.0, dvec2(-100.0, 100.0)),
            InstrumentKind::Protractor => (200.0, dvec2(0.0, 100.0)),
            InstrumentKind::Compass => (140.0, dvec2(-70.0, 0.0)),
        };
        Self { kind, origin: centre + offset * pixel, angle: 0.0, size: size * pixel, arm: FRAC_PI_4 }
    }

    /// Maps multiples of its size, along and across it, to the board.
    pub fn to_board(self, point: DVec2) -> DVec2 {
        DAffine2::from_angle_translation(self.angle, self.origin).transform_point2(point * self.size)
    }

    /// Returns the outline of its body. A compass has only legs.
    pub fn outline(self) -> Polyline {
        let [left, right] = [-RULER_MARGIN, 1.0 + RULER_MARGIN];
        let corners = match self.kind {
            InstrumentKind::Ruler => vec![
                dvec2(left, 0.0),
                dvec2(right, 0.0),
                dvec2(right, RULER_HEIGHT),
                dvec2(left, RULER_HEIGHT),
            ],
            InstrumentKind::SetSquare => vec![DVec2::ZERO, DVec2::X, DVec2::NEG_Y],
            InstrumentKind::Protractor => {
                (0..=90).map(|step| DVec2::from_angle(-PI * f64::from(step) / 90.0)).collect()
            }
            InstrumentKind::Compass => Vec::new(),
        };
        corners.into_iter().map(|corner| self.to_board(corner)).collect()
    }

    /// Returns the line from a protractor's centre along its arm.
    pub fn arm_line(self) -> [DVec2; 2] {
        [self.origin, self.to_board(DVec2::from_angle(-self.arm) * ARM_LENGTH)]
    }

    /// Returns a compass's needle, hinge and pencil.
    pub fn legs(self, pixel: f64) -> [DVec2; 3] {
        let leg = (MIN_LEG * pixel / self.size).max(0.65);
        [DVec2::ZERO, dvec2(0.5, -(leg * leg - 0.25).sqrt()), DVec2::X].map(|point| self.to_board(point))
    }

    /// Returns the circle that a compass draws. Its pencil is half-way along it.
    pub fn circle(self) -> Curve {
        Curve::Arc { centre: self.origin, radius: self.size, start: self.angle - PI, sweep: TAU }
    }

    pub fn handles(self, pixel: f64) -> Vec<(InstrumentPart, DVec2)> {
        use InstrumentPart::{Arm, Body, Close, Pencil, Resize, Turn};
        let placed = |handles: &[(InstrumentPart, DVec2)]| {
            handles.iter().map(|&(part, at)| (part, self.to_board(at))).collect()
        };
        let low = 0.68 * RULER_HEIGHT;
        match self.kind {
            InstrumentKind::Ruler => {
                placed(&[(Close, dvec2(0.01, low)), (Turn, dvec2(0.91, low)), (Resize, dvec2(0.99, low))])
            }
            InstrumentKind::SetSquare => {
                placed(&[(Close, dvec2(0.22, -0.22)), (Turn, dvec2(0.66, -0.2)), (Resize, dvec2(0.2, -0.66))])
            }
            InstrumentKind::Protractor => placed(&[
                (Close, dvec2(-0.36, -0.14)),
                (Resize, dvec2(-0.56, -0.14)),
                (Turn, dvec2(0.56, -0.14)),
                (Arm, DVec2::from_angle(-self.arm) * ARM_LENGTH),
            ]),
            InstrumentKind::Compass => {
                let [needle, hinge, pencil] = self.legs(pixel);
                let up = |from: DVec2, pixels: f64| from.move_towards(hinge, pixels * pixel);
                let above = hinge
                    + (hinge - needle.midpoint(pencil)).normalize_or_zero() * 2.0 * HANDLE_RADIUS * pixel;
                vec![
                    (Body, up(needle, 70.0)),
                    (Pencil, up(pencil, 40.0)),
                    (Resize, up(pencil, 100.0)),
                    (Turn, hinge),
                    (Close, above),
                ]
            }
        }
    }

    /// Returns the part at a point on the board. Edges count only for a tool that `draws`.
    pub fn part_at(self, point: DVec2, pixel: f64, draws: bool) -> Option<InstrumentPart> {
        let handles = self.handles(pixel).into_iter().map(|(part, at)| (part, at.distance(point)));
        if let Some((part, _)) = handles
            .filter(|(_, distance)| *distance <= HANDLE_RADIUS * pixel)
            .min_by(|a, b| a.1.total_cmp(&b.1))
        {
            return Some(part);
        }
        if self.kind == InstrumentKind::Compass {
            let [needle, hinge, pencil] = self.legs(pixel);
            let is_on = |leg| Curve::Segment(leg).distance_to(point) <= LEG_REACH * pixel;
            let is_at_tip = is_on([pencil, pencil.move_towards(hinge, 40.0 * pixel)]);
            return if is_at_tip {
                Some(InstrumentPart::Pencil)
            } else {
                (is_on([needle, hinge]) || is_on([pencil, hinge])).then_some(InstrumentPart::Body)
            };
        }
        let is_inside = polygon_contains(&self.outline(), point);
        let reach = pixel * if is_inside { EDGE_REACH_INSIDE } else { EDGE_REACH_OUTSIDE };
        let edges = self.edges().into_iter().filter(|edge| draws && edge.distance_to(point) <= reach);
        let nearest = edges.min_by(|a, b| a.distance_to(point).total_cmp(&b.distance_to(point)));
        nearest.map(InstrumentPart::Edge).or(is_inside.then_some(InstrumentPart::Body))
    }

    fn edges(self) -> Vec<Curve> {
        let segment = |from: DVec2, to: DVec2| Curve::Segment([from, to].map(|end| self.to_board(end)));
        match self.kind {
            InstrumentKind::Ruler => [0.0, RULER_HEIGHT]
                .map(|y| segment(dvec2(-RULER_MARGIN, y), dvec2(1.0 + RULER_MARGIN, y)))
                .into(),
            InstrumentKind::SetSquare => vec![
                segment(DVec2::ZERO, DVec2::X),
                segment(DVec2::ZERO, DVec2::NEG_Y),
                segment(DVec2::NEG_Y, DVec2::X),
            ],
            InstrumentKind::Protractor => {
                let rim =
                    Curve::Arc { centre: self.origin, radius: self.size, start: self.angle - PI, sweep: PI };
                vec![Curve::Segment(self.arm_line()), segment(DVec2::NEG_X, DVec2::X), rim]
            }
            InstrumentKind::Compass => Vec::new(),
        }
    }
}
