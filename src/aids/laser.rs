//! The laser's trail, which is never part of the board.

use std::collections::VecDeque;

use glam::DVec2;

use crate::geometry::{Rect, View};
use crate::ink::{self, Disc};
use crate::model::Color;
use crate::render::{Appearance, DrawCommand};

/// How many seconds a point of the trail takes to fade.
pub const LASER_LIFETIME: f64 = 0.9;
pub const LASER_COLOR: Color = Color::rgb(0xff2b2b);
const MAX_POINTS: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub struct LaserPoint {
    /// Its position on the board.
    pub position: DVec2,
    /// This fades from 1 to 0.
    pub strength: f64,
    /// Whether it is joined to the point before.
    pub continues: bool,
}

/// The points of the trail, oldest first.
#[derive(Debug, Default)]
pub struct LaserTrail(VecDeque<LaserPoint>);

impl LaserTrail {
    pub fn points(&self) -> Vec<LaserPoint> {
        self.0.iter().copied().collect()
    }

    pub fn move_to(&mut self, position: DVec2) {
        self.push(LaserPoint { position, strength: 1.0, continues: false });
    }

    pub fn line_to(&mut self, position: DVec2) {
        self.push(LaserPoint { position, strength: 1.0, continues: true });
    }

    /// Fades the trail. While the laser `is_on`, its newest point stays lit.
    pub fn step(&mut self, dt: f64, is_on: bool) {
        let fading = self.0.len().saturating_sub(usize::from(is_on));
        for point in self.0.iter_mut().take(fading) {
            point.strength -= dt / LASER_LIFETIME;
        }
        self.0.retain(|point| point.strength > 0.0);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn push(&mut self, point: LaserPoint) {
        self.0.drain(..self.0.len().saturating_sub(MAX_POINTS));
        self.0.push_back(point);
    }
}

/// Draws a glow, a beam and a bright core, each of which thins as it fades.
pub fn draw_laser(
    points: &[LaserPoint],
    appearance: Appearance,
    view: View,
    size: DVec2,
) -> impl Iterator<Item = DrawCommand> {
    let layers = [(8.0, LASER_COLOR.with_alpha(50)), (3.2, LASER_COLOR), (1.1, Color::rgb(0xffe3e3))];
    layers.into_iter().filter(|_| !points.is_empty()).map(move |(radius, color)| {
        let mut polygons = Vec::new();
        for run in points.chunk_by(|_, next| next.continues) {
            let disc = |point: &LaserPoint| Disc {
                centre: view.to_screen(point.position),
                radius: radius * appearance.scale * point.strength.sqrt(),
            };
            let discs: Vec<Disc> = run.iter().map(disc).collect();
            ink::outline(&discs, 0..discs.len(), true, Rect::at(DVec2::ZERO, size), 0.2, |polygon| {
                polygons.push(polygon.to_vec())
            });
        }
        DrawCommand::Polygons { polygons, color }
    })
}
