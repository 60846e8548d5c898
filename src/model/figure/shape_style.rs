//! The outline and fill that shapes and connectors share.

use glam::{DVec2, dvec2};
use serde::{Deserialize, Serialize};

use super::{DrawContext, LineWidth, Paint, Primitive, sketch};
use crate::geometry::{Polyline, polyline};
use crate::model::{Color, Dash, Pattern, StyleProperty};

/// How far a thin sketchy line wobbles, in board units. The bounds in saved boards allow for no more.
const BASE_WOBBLE: f64 = 1.2;
const HATCH_DIRECTION: DVec2 = dvec2(0.7547, -0.6561);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ShapeStyle {
    pub color: Color,
    /// A width of 0 means that there is no outline.
    pub width: f64,
    pub dash: Dash,
    pub sketchy: bool,
    pub fill: Option<Color>,
    pub pattern: Pattern,
}

impl Default for ShapeStyle {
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

impl ShapeStyle {
    /// Returns how far the outline's paint reaches from its centre line.
    pub(super) fn margin(self) -> f64 {
        self.width.max(1.0) / 2.0 + self.wobble()
    }

    pub(super) fn is_valid(self) -> bool {
        self.width >= 0.0
    }

    pub(super) fn fill_styles(self) -> [StyleProperty; 2] {
        [StyleProperty::Fill(self.fill.map(Color::opaque)), StyleProperty::Pattern(self.pattern)]
    }

    pub(super) fn line_styles(self) -> [StyleProperty; 6] {
        [
            StyleProperty::Color(self.color.opaque()),
            StyleProperty::LineColor(self.color.opaque()),
            StyleProperty::Width(self.width),
            StyleProperty::Opacity(self.opacity()),
            StyleProperty::Dash(self.dash),
            StyleProperty::Sketchy(self.sketchy),
        ]
    }

    pub(super) fn set(&mut self, property: StyleProperty) {
        let alpha = if self.opacity() > 0 { self.opacity() } else { u8::MAX };
        match property {
            StyleProperty::Color(color) | StyleProperty::LineColor(color) => {
                self.color = color.with_alpha(alpha)
            }
            StyleProperty::Opacity(alpha) => {
                // An import may show only its fill, and must not gain an outline.
                let shows_only_fill = self.color.alpha() == 0 && self.opacity() > 0;
                if !shows_only_fill {
                    self.color = self.color.with_alpha(alpha);
                }
                self.fill = self.fill.map(|fill| fill.with_alpha(alpha));
            }
            StyleProperty::Width(width) => self.width = width,
            StyleProperty::Dash(dash) => self.dash = dash,
            StyleProperty::Sketchy(sketchy) => self.sketchy = sketchy,
            StyleProperty::Fill(fill) => self.fill = fill.map(|fill| fill.with_alpha(alpha)),
            StyleProperty::Pattern(pattern) => self.pattern = pattern,
            _ => {}
        }
    }

    /// Draws the fill inside `outline`, if there is a fill.
    pub(super) fn draw_fill(self, outline: &[DVec2], context: &DrawContext) -> Option<Primitive<'static>> {
        let color = self.fill?;
        let solid = |color| Some(Primitive::Fill { polygon: outline.to_vec(), paint: Paint::Fill(color) });
        let directions = match self.pattern {
            Pattern::Solid => return solid(color),
            Pattern::Hatched => vec![HATCH_DIRECTION],
            Pattern::CrossHatched => vec![HATCH_DIRECTION, HATCH_DIRECTION.perp()],
        };
        let width = self.width.max(1.0) * 0.6;
        let gap = (width * 6.0).max(6.0);
        if !context.resolves(gap) {
            return solid(color.faded(directions.len() as f64 * width / gap));
        }
        let outline = polyline::closed(outline.to_vec());
        let lines = directions.into_iter().flat_map(|direction| polyline::hatching(&outline, direction, gap));
        let wobble = self.visible_wobble(context) / 2.0;
        // A line is known by its distance from the origin, so that it keeps its wobble as the shape grows.
        let seed_of = |line: &Polyline| {
            context.seed
                ^ (line[0].perp_dot((line[1] - line[0]).normalize_or_zero()) / gap * 4.0).round() as i64
                    as u64
        };
        let lines = lines.flat_map(|line| {
            if wobble > 0.0 { sketch::roughen(&line, wobble, seed_of(&line), 0) } else { vec![line] }
        });
        Some(Primitive::solid_lines(lines.collect(), LineWidth::Units(width), Paint::Fill(color)))
    }

    /// Draws `lines` as the outline, if there is an outline.
    pub(super) fn draw_lines(
        self,
        lines: Vec<Polyline>,
        context: &DrawContext,
    ) -> Option<Primitive<'static>> {
        if self.width == 0.0 || self.color.alpha() == 0 {
            return None;
        }
        Some(Primitive::Lines {
            lines: self.roughened(lines, context),
            width: LineWidth::Units(self.width),
            dashes: self.dashes(),
            paint: Paint::Ink(self.color),
        })
    }

    /// Returns `lines` as a hand would draw them, if the style is sketchy.
    pub(super) fn roughened(self, lines: Vec<Polyline>, context: &DrawContext) -> Vec<Polyline> {
        let wobble = self.visible_wobble(context);
        if wobble == 0.0 {
            return lines;
        }
        // A second pass would fill the gaps between dashes.
        let passes = if self.dash == Dash::Solid { 2 } else { 1 };
        let passes = lines.iter().zip(0..).flat_map(|numbered| (0..passes).map(move |pass| (numbered, pass)));
        passes
            .flat_map(|((line, number), pass)| {
                sketch::roughen(line, wobble, context.seed.wrapping_add(number), pass)
            })
            .collect()
    }

    /// Returns the opacity of the outline or, if that is transparent, of the fill.
    fn opacity(self) -> u8 {
        self.fill.filter(|_| self.color.alpha() == 0).unwrap_or(self.color).alpha()
    }

    fn visible_wobble(self, context: &DrawContext) -> f64 {
        if context.resolves(self.wobble() * 8.0) { self.wobble() } else { 0.0 }
    }

    /// Returns lengths on and off in turn, for a line with round caps.
    fn dashes(self) -> Vec<f64> {
        match self.dash {
            Dash::Solid => Vec::new(),
            Dash::Dashed => vec![6.0 + self.width, 6.0 + 2.0 * self.width],
            Dash::Dotted => vec![0.5, 4.0 + 2.0 * self.width],
        }
    }

    fn wobble(self) -> f64 {
        if self.sketchy { BASE_WOBBLE + self.width / 4.0 } else { 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shape_that_shows_only_its_fill_gains_an_outline_only_from_a_line_colour() {
        let transparent = Color::BLACK.with_alpha(0);
        let mut style = ShapeStyle { color: transparent, fill: Some(Color::WHITE), ..ShapeStyle::default() };
        style.set(StyleProperty::Opacity(100));
        style.set(StyleProperty::Fill(Some(Color::BLACK)));
        assert_eq!((style.color, style.fill), (transparent, Some(Color::BLACK.with_alpha(100))));

        style.set(StyleProperty::LineColor(Color::WHITE));
        assert_eq!(style.color, Color::WHITE.with_alpha(100));
    }
}
