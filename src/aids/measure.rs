//! The units that instruments measure in.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::geometry::{Grid, Rect, round_step};
use crate::i18n::tr;
use crate::ink::rounded;
use crate::model::{Item, Ruling, Scene};

/// A board unit is a 96th of an inch on paper.
const INCH: f64 = 96.0;
/// The least distances between an instrument's ticks and between its numbers, in pixels.
const TICK_SPACING: f64 = 3.0;
const NUMBER_SPACING: f64 = 26.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    #[default]
    Centimetre,
    Inch,
    /// A square of the page's ruling, or else of the board's pattern.
    Square,
}

/// A unit at one place on the board, as finely divided as the zoom allows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scale {
    unit: Unit,
    /// These are in board units.
    pub unit_length: f64,
    pub tick: f64,
    /// Every tick that is a multiple of this has a number.
    pub ticks_per_number: i64,
}

impl Scale {
    pub fn at(point: DVec2, unit: Unit, scene: &Scene, pixel: f64) -> Self {
        let unit_length = match unit {
            Unit::Centimetre => INCH / 2.54,
            Unit::Inch => INCH,
            Unit::Square => {
                squared_page_at(scene, point).map_or(Grid::at_zoom(1.0).spacing, |(_, spacing)| spacing)
            }
        };
        let least = TICK_SPACING * pixel / unit_length;
        let power = 10f64.powf(least.log10().ceil());
        let tick = if power / 2.0 >= least { power / 2.0 } else { power };
        let ticks_per_number =
            (round_step(NUMBER_SPACING * pixel / unit_length) / tick).round().max(1.0) as i64;
        Self { unit, unit_length, tick: tick * unit_length, ticks_per_number }
    }

    pub fn to_nearest_tick(self, length: f64) -> f64 {
        (length / self.tick).round() * self.tick
    }

    /// Returns a length on the board as a number of units, to a tenth of a tick.
    pub fn number(self, length: f64) -> String {
        rounded(length / self.unit_length, 1 - (self.tick / self.unit_length * 1.001).log10().floor() as i32)
            .to_string()
    }

    pub fn describe(self, length: f64) -> String {
        let number = self.number(length);
        match self.unit {
            Unit::Centimetre => tr!("measure-centimetres", number = number),
            Unit::Inch => tr!("measure-inches", number = number),
            Unit::Square => tr!("measure-squares", number = number),
        }
    }
}

pub fn describe_angle(radians: f64) -> String {
    format!("{}°", rounded(radians.to_degrees(), 1) + 0.0)
}

/// Returns the page at `point` and the side of its squares, if it is squared or dotted.
pub fn squared_page_at(scene: &Scene, point: DVec2) -> Option<(&Item, f64)> {
    scene.intersecting(Rect::around(point, 0.0)).into_iter().find_map(|item| {
        let page = item.page().filter(|page| matches!(page.ruling, Ruling::Squared | Ruling::Dotted))?;
        Some((&**item, page.spacing))
    })
}
