use serde::{Deserialize, Serialize};

use crate::board::{Color, Restyle};

/// How far a sketchy line strays, besides half its width.
const WOBBLE: f64 = 1.2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Dash {
    #[default]
    Solid,
    Dashed,
    Dotted,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pattern {
    #[default]
    Solid,
    Hatched,
    CrossHatched,
}

/// How a shape or a connector is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Finish {
    pub color: Color,
    /// With 0 there is no outline.
    pub width: f64,
    pub dash: Dash,
    pub sketchy: bool,
    pub fill: Option<Color>,
    pub pattern: Pattern,
}

impl Default for Finish {
    fn default() -> Self {
        Self {
            color: Color::BLACK,
            width: 2.0,
            dash: Dash::Solid,
            sketchy: false,
            fill: None,
            pattern: Pattern::Solid,
        }
    }
}

impl Finish {
    /// Lengths on and off in turn, for a line with round ends. Empty for a solid one.
    pub fn dashes(self) -> Vec<f64> {
        match self.dash {
            Dash::Solid => Vec::new(),
            Dash::Dashed => vec![6.0 + self.width, 6.0 + 2.0 * self.width],
            Dash::Dotted => vec![0.5, 4.0 + 2.0 * self.width],
        }
    }

    pub fn wobble(self) -> f64 {
        if self.sketchy { WOBBLE + self.width / 4.0 } else { 0.0 }
    }

    pub(super) fn reach(self) -> f64 {
        self.width.max(1.0) / 2.0 + self.wobble()
    }

    pub(super) fn is_sound(self) -> bool {
        self.width >= 0.0
    }

    pub(super) fn styles(self, can_fill: bool) -> Vec<Restyle> {
        let line = [
            Restyle::Color(self.color.opaque()),
            Restyle::Width(self.width),
            Restyle::Opacity(self.fill.filter(|_| self.color.alpha() == 0).unwrap_or(self.color).alpha()),
            Restyle::Dash(self.dash),
            Restyle::Sketchy(self.sketchy),
        ];
        let inside = [Restyle::Fill(self.fill.map(Color::opaque)), Restyle::Pattern(self.pattern)];
        inside.into_iter().filter(|_| can_fill).chain(line).collect()
    }

    pub(super) fn restyle(&mut self, to: Restyle, can_fill: bool) {
        let alpha = Some(self.color.alpha()).filter(|&alpha| alpha > 0).unwrap_or(u8::MAX);
        match to {
            Restyle::Color(color) => self.color = color.with_alpha(alpha),
            Restyle::Opacity(alpha) => {
                (self.color, self.fill) =
                    (self.color.with_alpha(alpha), self.fill.map(|fill| fill.with_alpha(alpha)))
            }
            Restyle::Width(width) => self.width = width,
            Restyle::Dash(dash) => self.dash = dash,
            Restyle::Sketchy(sketchy) => self.sketchy = sketchy,
            Restyle::Fill(fill) if can_fill => self.fill = fill.map(|fill| fill.with_alpha(alpha)),
            Restyle::Pattern(pattern) if can_fill => self.pattern = pattern,
            _ => {}
        }
    }
}
