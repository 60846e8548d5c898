//! The ticks along an axis, and their labels.

use std::f64::consts::PI;

use crate::geometry::round_step;

const MAX_TICKS: usize = 200;
/// The fractions of π that ticks can be apart, as denominators.
const PARTS_OF_PI: [i64; 5] = [12, 6, 4, 3, 2];

#[derive(Clone, Copy)]
pub struct Ticks {
    pub step: f64,
    /// If the ticks are at multiples of π, the step is this fraction of π.
    fraction_of_pi: Option<[i64; 2]>,
}

impl Ticks {
    /// Returns round ticks that are at least `min_step` apart.
    pub fn decimal(min_step: f64) -> Self {
        Self { step: round_step(min_step), fraction_of_pi: None }
    }

    /// Returns ticks at simple multiples of π that are at least `min_step` apart.
    pub fn multiples_of_pi(min_step: f64) -> Self {
        let part = PARTS_OF_PI.into_iter().find(|&parts| PI / parts as f64 >= min_step);
        let fraction = part.map_or([round_step((min_step / PI).max(1.0)) as i64, 1], |parts| [1, parts]);
        Self { step: PI * fraction[0] as f64 / fraction[1] as f64, fraction_of_pi: Some(fraction) }
    }

    /// Returns the number of each tick in a range, counted from zero.
    pub fn within(self, [low, high]: [f64; 2]) -> impl Iterator<Item = i64> {
        ((low / self.step - 1e-9).ceil() as i64..=(high / self.step + 1e-9).floor() as i64).take(MAX_TICKS)
    }

    /// Returns a tick's label in LaTeX.
    pub fn label(self, number: i64) -> String {
        let Some([times, parts]) = self.fraction_of_pi.filter(|_| number != 0) else {
            return self.decimal_label(number as f64 * self.step);
        };
        let times = times.saturating_mul(number.abs());
        let common = (1..=parts).rfind(|factor| parts % factor == 0 && times % factor == 0).unwrap_or(1);
        let multiple = if times == common { r"\pi".into() } else { format!(r"{}\pi", times / common) };
        let sign = if number < 0 { "-" } else { "" };
        if parts == common {
            format!("{sign}{multiple}")
        } else {
            format!(r"{sign}\frac{{{multiple}}}{{{}}}", parts / common)
        }
    }

    fn decimal_label(self, value: f64) -> String {
        let decimals = if value == 0.0 { 0.0 } else { -self.step.log10().floor() };
        format!("{value:.*}", decimals.max(0.0) as usize)
    }
}
