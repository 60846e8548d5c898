//! The box beside a formula or a plot in which its source is typed. It is only ever part of a preview.

use glam::{DVec2, dvec2};

use crate::geometry::Rect;
use crate::model::{Color, Figure, Item, ItemKind, Shape, ShapeKind, ShapeStyle, TextContent};
use crate::text::{FontFamily, Typography};

/// These are in logical pixels, at the zoom that the editing began at.
const SIZE: DVec2 = dvec2(440.0, 40.0);
const PLOT_WIDTH: f64 = 280.0;
const FONT_SIZE: f64 = 15.0;
const GAP: f64 = 12.0;

#[derive(Debug)]
pub struct SourceBox {
    /// The box as it is shown.
    item: Item,
    pixel_size: f64,
    width: f64,
    /// A plot is too tall to scroll out of the way, so its box has a fixed place.
    place: Option<FixedPlace>,
}

#[derive(Clone, Copy, Debug)]
struct FixedPlace {
    top: f64,
    /// A box whose bottom would be below this moves up.
    lowest: f64,
}

impl SourceBox {
    /// `stand_in` has the id, layer and order that the box takes. The box keeps within the width of `visible`,
    /// and for a plot within its height too.
    pub fn new(stand_in: &Item, formula: &Item, visible: Rect, pixel_size: f64) -> Self {
        let is_plot = formula.kind() == ItemKind::Plot;
        let width = if is_plot { PLOT_WIDTH } else { SIZE.x };
        let rightmost = visible.max.x - (width + GAP) * pixel_size;
        let beside = formula.bounds.max.x + GAP * pixel_size;
        let (left, top) = if is_plot && beside <= rightmost {
            (beside, formula.bounds.centre().y)
        } else {
            (formula.bounds.min.x, formula.bounds.max.y + GAP * pixel_size)
        };
        let item = stand_in.translated(
            DVec2::X * (left.min(rightmost).max(visible.min.x) - stand_in.placement.translation.x),
        );
        Self {
            item,
            pixel_size,
            width,
            place: is_plot.then_some(FixedPlace { top, lowest: visible.max.y - 2.0 * GAP * pixel_size }),
        }
    }

    pub fn item(&self) -> &Item {
        &self.item
    }

    /// Shows `source`, below where the formula now ends.
    pub fn update(&mut self, formula: &Item, source: &str) {
        let typography = Typography {
            font: FontFamily::Mono,
            font_size: FONT_SIZE * self.pixel_size,
            ..Typography::default()
        };
        let style = ShapeStyle {
            color: Color::rgb(0x3b5bdb),
            width: self.pixel_size,
            fill: Some(Color::WHITE),
            ..ShapeStyle::default()
        };
        let mut figure = Figure::Shape(Shape {
            radius: 6.0 * self.pixel_size,
            style,
            label: TextContent { typography, ..TextContent::default() },
            ..Shape::new(ShapeKind::Rectangle, SIZE.with_x(self.width) * self.pixel_size)
        });
        figure.edit_text(&|content| content.text = source.into());
        let height = figure.size().unwrap_or_default().y;
        let top =
            self.place.map_or(formula.bounds.max.y + GAP * self.pixel_size, |FixedPlace { top, lowest }| {
                top.min(lowest - height)
            });
        self.item = self.item.with_content(DVec2::Y * (top - self.item.placement.translation.y), figure);
    }
}
