//! Draws a plot's grid, axes, labels, curves and legend.

use std::rc::Rc;

use glam::{DVec2, dvec2};

use super::sampling;
use super::ticks::Ticks;
use crate::expression::{self, Expression};
use crate::geometry::{Polyline, Rect, polyline};
use crate::model::Color;
use crate::model::figure::drawing::ERROR_COLOR;
use crate::model::figure::{DrawContext, LineWidth, Paint, Primitive, TextArea};
use crate::text::{MathStyle, TypesetFormula};

/// These lengths are in ems. Labels and arrowheads reach at most this far beyond the box.
pub const MARGIN: f64 = 1.4;
/// An axis goes on past the box by this much, so that its arrowhead is clear of the last tick.
const OVERHANG: f64 = 1.2;
const TICK: f64 = 0.25;
const GAP: f64 = 0.45;
const ARROWHEAD: DVec2 = dvec2(0.6, 0.22);
const GRID_WIDTH: f64 = 0.05;
const AXIS_WIDTH: f64 = 0.09;
const CURVE_WIDTH: f64 = 0.16;
const LEGEND_SIZE: f64 = 1.2;

pub struct Graph<'a> {
    pub source: &'a str,
    /// It has none if its source has a mistake.
    pub expression: Option<Expression>,
    pub color: Color,
}

/// Each pair is for x and then y.
pub struct Axes {
    pub size: DVec2,
    pub ranges: [[f64; 2]; 2],
    pub ticks: [Ticks; 2],
    pub has_y_axis: bool,
    pub has_grid: bool,
    pub color: Color,
    pub font_size: f64,
}

impl Axes {
    pub fn to_local(&self, value: DVec2) -> DVec2 {
        let [top_left, bottom_right] = self.corner_values();
        (value - top_left) / (bottom_right - top_left) * self.size
    }

    pub fn to_value(&self, point: DVec2) -> DVec2 {
        let [top_left, bottom_right] = self.corner_values();
        top_left + (bottom_right - top_left) * point / self.size
    }

    /// Returns where the axes cross, which is at an edge if zero is out of range.
    pub fn origin(&self) -> DVec2 {
        self.to_local(DVec2::ZERO).clamp(DVec2::ZERO, self.size)
    }

    pub fn draw(&self, graphs: &[Graph], context: &DrawContext) -> Vec<Primitive<'static>> {
        let axes = 0..1 + usize::from(self.has_y_axis);
        let legend = self.legend(graphs);
        // The grid and the curves are broken behind the legend.
        let holes = legend.iter().filter_map(|entry| {
            if let Primitive::Formula { area, .. } = entry {
                Some(area.rect.inflated(TICK * self.font_size))
            } else {
                None
            }
        });
        let clear_of_legend = |lines: Vec<Polyline>| {
            holes.clone().fold(lines, |lines, hole| {
                lines.iter().flat_map(|line| polyline::outside(line, hole)).collect()
            })
        };
        let mut drawing = Vec::new();
        if self.has_grid {
            let lines = axes.clone().flat_map(|axis| {
                self.tick_places(axis)
                    .map(move |(_, place)| self.across(axis, place, [0.0, self.size[1 - axis]]))
            });
            drawing.push(self.lines(clear_of_legend(lines.collect()), GRID_WIDTH, self.color.faded(0.16)));
        }
        for axis in axes.clone() {
            drawing.extend(self.axis(axis));
        }
        for Graph { expression, color, .. } in graphs {
            let Some(expression) = expression else { continue };
            drawing.push(self.lines(clear_of_legend(self.curve(expression, context)), CURVE_WIDTH, *color));
        }
        drawing.extend(axes.flat_map(|axis| self.labels(axis)));
        drawing.extend(legend);
        drawing
    }

    fn corner_values(&self) -> [DVec2; 2] {
        let [[left, right], [bottom, top]] = self.ranges;
        [dvec2(left, top), dvec2(right, bottom)]
    }

    /// Returns each tick's number, and its place along the axis.
    fn tick_places(&self, axis: usize) -> impl Iterator<Item = (i64, f64)> {
        let ticks = self.ticks[axis];
        ticks
            .within(self.ranges[axis])
            .map(move |number| (number, self.to_local(DVec2::splat(number as f64 * ticks.step))[axis]))
    }

    fn curve(&self, expression: &Expression, context: &DrawContext) -> Vec<Polyline> {
        if let Expression::Vertical(place) = expression {
            let x = self.to_local(DVec2::X * place.at(0.0)).x;
            return Vec::from_iter(
                (0.0..=self.size.x).contains(&x).then(|| self.across(0, x, [0.0, self.size.y])),
            );
        }
        let height_at = |x: f64| self.to_local(DVec2::Y * expression.at(self.to_value(DVec2::X * x).x)).y;
        sampling::graph(
            height_at,
            self.size,
            context.visible.inflated(self.font_size),
            context.options.tolerance,
        )
    }

    fn tip(&self, axis: usize) -> DVec2 {
        [
            self.origin().with_x(self.size.x + OVERHANG * self.font_size),
            self.origin().with_y(-OVERHANG * self.font_size),
        ][axis]
    }

    /// Returns a line that is square to an axis, at `place` along it.
    fn across(&self, axis: usize, place: f64, ends: [f64; 2]) -> Polyline {
        ends.map(|end| DVec2::AXES[axis] * place + DVec2::AXES[1 - axis] * end).into()
    }

    fn lines(&self, lines: Vec<Polyline>, width: f64, color: Color) -> Primitive<'static> {
        Primitive::solid_lines(lines, LineWidth::Units(width * self.font_size), Paint::Ink(color))
    }

    fn axis(&self, axis: usize) -> [Primitive<'static>; 2] {
        let tip = self.tip(axis);
        let forward = [DVec2::X, DVec2::NEG_Y][axis];
        let head = ARROWHEAD * self.font_size;
        let base = tip - forward * head.x;
        let ends = [-TICK, TICK].map(|side| self.origin()[1 - axis] + side * self.font_size);
        let ticks = self.tick_places(axis).map(|(_, place)| self.across(axis, place, ends));
        let lines = ticks
            .chain([vec![tip - forward * (self.size[axis] + OVERHANG * self.font_size), base]])
            .collect();
        let polygon = vec![tip, base + forward.perp() * head.y, base - forward.perp() * head.y];
        [
            self.lines(lines, AXIS_WIDTH, self.color),
            Primitive::Fill { polygon, paint: Paint::Ink(self.color) },
        ]
    }

    /// Labels go below the x axis and left of the y axis, and on the other side where there is no room for that.
    fn labels(&self, axis: usize) -> impl Iterator<Item = Primitive<'static>> {
        let origin = self.origin();
        let has_room = if axis == 0 {
            origin.y + 1.9 * self.font_size <= self.size.y
        } else {
            origin.x >= 2.5 * self.font_size
        };
        let side = [DVec2::Y, DVec2::NEG_X][axis] * if has_room { 1.0 } else { -1.0 };
        let numbers = self.tick_places(axis).filter_map(move |(number, place)| {
            let mut at = origin + side * GAP * self.font_size;
            at[axis] = place;
            // The other axis runs through here, so one label goes beside it.
            let is_crossing = self.has_y_axis && (place - origin[axis]).abs() < self.font_size / 2.0;
            let beside = if is_crossing { DVec2::NEG_X } else { DVec2::ZERO };
            let label = self.label(
                self.ticks[axis].label(number),
                at + beside * TICK * self.font_size,
                side + beside,
                1.0,
                self.color,
            );
            label.filter(|_| !is_crossing || axis == 0)
        });
        let inward = [DVec2::NEG_X, DVec2::Y][axis];
        let name = self.label(
            ["x", "y"][axis].into(),
            self.tip(axis) - side * GAP * self.font_size,
            inward - side,
            LEGEND_SIZE,
            self.color,
        );
        numbers.chain(name.filter(|_| self.has_y_axis))
    }

    /// The legend goes down from whichever top corner is further from the y axis.
    fn legend(&self, graphs: &[Graph]) -> Vec<Primitive<'static>> {
        let is_left = self.origin().x > self.size.x / 3.0;
        let gap = GAP * self.font_size;
        let mut at = dvec2(if is_left { gap } else { self.size.x - gap }, gap);
        let direction = dvec2(if is_left { 1.0 } else { -1.0 }, 1.0);
        let mut entry = |Graph { source, expression, color }: &Graph| {
            let label = match expression {
                Some(expression) => {
                    self.label(expression::equation(expression), at, direction, LEGEND_SIZE, *color)
                }
                None => self.place(
                    (*source).into(),
                    TypesetFormula::of_source(source).into(),
                    at,
                    direction,
                    LEGEND_SIZE,
                    ERROR_COLOR,
                ),
            };
            let Some(Primitive::Formula { area, .. }) = &label else { return None };
            at.y = area.rect.max.y + gap;
            label
        };
        graphs.iter().filter_map(&mut entry).collect()
    }

    fn label(
        &self,
        tex: String,
        at: DVec2,
        direction: DVec2,
        ems: f64,
        color: Color,
    ) -> Option<Primitive<'static>> {
        let typeset = TypesetFormula::new(&tex, MathStyle::Inline).ok()?;
        self.place(tex, typeset, at, direction, ems, color)
    }

    /// Returns a formula that reaches from `at` in `direction`, unless it would leave the plot.
    fn place(
        &self,
        tex: String,
        typeset: Rc<TypesetFormula>,
        at: DVec2,
        direction: DVec2,
        ems: f64,
        color: Color,
    ) -> Option<Primitive<'static>> {
        let font_size = (ems * self.font_size).min(0.9 * self.size.x / typeset.size.x);
        let size = typeset.size * font_size;
        let rect = Rect::centred(at + direction * size / 2.0, size);
        let area = TextArea { rect, wraps: false, is_centred: false };
        Rect::at(DVec2::ZERO, self.size)
            .inflated(MARGIN * self.font_size)
            .encloses(rect)
            .then(|| Primitive::Formula { tex: tex.into(), typeset, area, font_size, color })
    }
}
