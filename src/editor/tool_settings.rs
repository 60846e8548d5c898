//! The current tool, each pen's style, the presets and the recent colours.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use glam::{DVec2, dvec2};
use serde::{Deserialize, Serialize};

use crate::aids::Unit;
use crate::ink::Nib;
use crate::input::Modifiers;
use crate::model::{
    Color, Connector, Figure, Formula, Frame, Head, ItemKind, Note, Plot, Route, Shape, ShapeKind,
    StrokeStyle, StyleProperty, Table, Text, TextContent,
};
use crate::text::{ParagraphStyle, RichText};

/// The widths that a pen can have, in screen pixels.
pub const PEN_WIDTHS: RangeInclusive<f64> = 1.0..=48.0;
/// The radii that the eraser can have, in screen pixels.
pub const ERASER_RADII: [f64; 4] = [3.0, 8.0, 16.0, 28.0];
const MAX_RECENT_COLORS: usize = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tool {
    Select,
    Lasso,
    Hand,
    PdfText,
    #[default]
    Pen,
    Fineliner,
    Highlighter,
    Eraser,
    InsertSpace,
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
    Queue,
    Arrow,
    Line,
    Text,
    Note,
    Formula,
    Table,
    Code,
    Plot,
    AngleMark,
    EqualMark,
    Frame,
    Laser,
    /// A press plays what was said as an item was made.
    Listen,
}

impl Tool {
    /// Returns the kind of shape that it makes, if it makes one.
    pub fn shape_kind(self) -> Option<ShapeKind> {
        Some(match self {
            Self::Rectangle => ShapeKind::Rectangle,
            Self::Ellipse => ShapeKind::Ellipse,
            Self::Diamond => ShapeKind::Diamond,
            Self::Triangle => ShapeKind::Triangle,
            Self::Cylinder => ShapeKind::Cylinder,
            Self::Cloud => ShapeKind::Cloud,
            Self::Hexagon => ShapeKind::Hexagon,
            Self::Parallelogram => ShapeKind::Parallelogram,
            Self::Document => ShapeKind::Document,
            Self::Person => ShapeKind::Person,
            Self::Queue => ShapeKind::Queue,
            _ => return None,
        })
    }
}

/// These are kept between launches, except for the tool: every launch starts with the pen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ToolSettings {
    #[serde(skip)]
    pub tool: Tool,
    /// Tools that make a figure, the lasso and insert space give way to the select tool after one use,
    /// unless this is set.
    pub tool_locked: bool,
    /// The styles of the pen, the fineliner and the highlighter.
    pens: [StrokeStyle; 3],
    pub presets: [StrokeStyle; 9],
    /// The colours that the user has mixed, newest first.
    pub recent_colors: Vec<Color>,
    /// The eraser's size, as an index of `ERASER_RADII`.
    pub eraser_size: usize,
    pub unit: Unit,
    /// The modifier keys that are held down from the style panel, and the tool that they are for.
    #[serde(skip)]
    latched: (Tool, Modifiers),
    /// The choices that older releases kept for figures of every kind. Those for one kind come after them.
    styles: Vec<StyleProperty>,
    /// The latest choice for each style property of a figure, by the name of its kind.
    styles_by_kind: BTreeMap<String, Vec<StyleProperty>>,
}

impl Default for ToolSettings {
    fn default() -> Self {
        let style = |nib, hex, width| StrokeStyle { nib, color: Color::rgb(hex), width };
        let presets = [
            StrokeStyle::default(),
            style(Nib::Pen, 0x1971c2, 2.0),
            style(Nib::Pen, 0xe03131, 2.0),
            style(Nib::Pen, 0x2f9e44, 2.0),
            style(Nib::Pen, 0x000000, 5.0),
            style(Nib::Fineliner, 0x000000, 2.0),
            style(Nib::Highlighter, 0xffd43b, 20.0),
            style(Nib::Highlighter, 0x69db7c, 20.0),
            style(Nib::Highlighter, 0xf783ac, 20.0),
        ];
        let pens = [presets[0], presets[5], presets[6]];
        Self {
            tool: Tool::Pen,
            tool_locked: false,
            pens,
            presets,
            recent_colors: Vec::new(),
            eraser_size: 1,
            unit: Unit::default(),
            latched: Default::default(),
            styles: Vec::new(),
            styles_by_kind: BTreeMap::new(),
        }
    }
}

const PENS: [(Tool, Nib); 3] =
    [(Tool::Pen, Nib::Pen), (Tool::Fineliner, Nib::Fineliner), (Tool::Highlighter, Nib::Highlighter)];

impl ToolSettings {
    /// Returns the style that the current tool draws in, if it is a pen.
    pub fn pen(&self) -> Option<StrokeStyle> {
        let index = PENS.iter().position(|(tool, _)| *tool == self.tool)?;
        Some(self.pen_at(index))
    }

    /// The settings come from a file, so the stored nib and width may be anything.
    fn pen_at(&self, index: usize) -> StrokeStyle {
        let width = self.pens[index].width.clamp(*PEN_WIDTHS.start(), *PEN_WIDTHS.end());
        StrokeStyle { nib: PENS[index].1, width, ..self.pens[index] }
    }

    /// Returns the style of the tool if it is a pen, and otherwise the pen's.
    pub fn pen_or_last(&self) -> StrokeStyle {
        self.pen().unwrap_or(self.pen_at(0))
    }

    pub fn eraser_radius(&self) -> f64 {
        ERASER_RADII[self.eraser_size.min(ERASER_RADII.len() - 1)]
    }

    pub(super) fn latched(&self) -> Modifiers {
        if self.latched.0 == self.tool { self.latched.1 } else { Modifiers::default() }
    }

    pub(super) fn latch(&mut self, modifiers: Modifiers) {
        self.latched = (self.tool, modifiers);
    }

    pub fn highlighter_color(&self) -> Color {
        let [.., highlighter] = self.pens;
        highlighter.color
    }

    /// Switches to the pen that has this style's nib, and gives it the style.
    pub fn set_pen(&mut self, style: StrokeStyle) {
        let index = PENS.iter().position(|(_, nib)| *nib == style.nib).unwrap_or(0);
        self.tool = PENS[index].0;
        self.pens[index] = style;
    }

    pub fn use_preset(&mut self, index: usize) {
        self.set_pen(self.presets[index]);
    }

    /// Returns the figure that a click with `tool` would make, if it makes one.
    pub fn figure(&self, tool: Tool) -> Option<Figure> {
        let line = Connector::new(vec![DVec2::ZERO, DVec2::X]);
        let mut figure = match tool {
            _ if let Some(form) = tool.shape_kind() => {
                Figure::Shape(Shape::new(form.clone(), form.default_size()))
            }
            Tool::Arrow => Figure::Connector(Connector { heads: [Head::None, Head::Arrow], ..line }),
            Tool::Line => Figure::Connector(line),
            Tool::Text => Figure::Text(Text::new(TextContent::default(), None)),
            Tool::Note => Figure::Note(Note::default()),
            Tool::Formula => Figure::Formula(Formula::new("")),
            Tool::Plot => Figure::Plot(Plot::default()),
            Tool::Table => Figure::Table(Table::new(
                vec![vec![RichText::default(); 3]; 3],
                &TextContent::default(),
                true,
            )?),
            Tool::Code => {
                let text = RichText::in_paragraphs("", &ParagraphStyle::code(""));
                Figure::Text(Text::new(TextContent { text, ..TextContent::default() }, None))
            }
            Tool::Frame => return Some(Figure::Frame(Frame::new(String::new(), dvec2(960.0, 540.0)))),
            _ => return None,
        };
        let own = self.styles_by_kind.get(ItemKind::of(&figure).name()).into_iter().flatten();
        for &style in self.styles.iter().chain(own).filter(|&&style| applies_to(tool, style)) {
            figure.restyle(style);
        }
        Some(figure)
    }

    /// Returns the arrow that joins a box to the next. It is an elbow unless the user has chosen another route.
    pub fn elbow_arrow(&self) -> Connector {
        let mut arrow = Connector {
            heads: [Head::None, Head::Arrow],
            route: Route::Elbow,
            ..Connector::new(vec![DVec2::ZERO, DVec2::X])
        };
        let mut choices = self.styles_by_kind.get(ItemKind::Connector.name()).into_iter().flatten();
        if let Some(Figure::Connector(styled)) = self.figure(Tool::Arrow) {
            let has_chosen_route = choices.any(|choice| matches!(choice, StyleProperty::Route(_)));
            arrow = Connector {
                route: if has_chosen_route { styled.route } else { arrow.route },
                points: arrow.points,
                ..styled
            };
        }
        arrow
    }

    /// Remembers a style property for the figures of one kind that are made from now on, or for those of every kind.
    pub fn remember_style(&mut self, kind: Option<ItemKind>, style: StyleProperty) {
        let styles = match kind {
            Some(kind) => self.styles_by_kind.entry(kind.name().into()).or_default(),
            None => &mut self.styles,
        };
        *styles = StyleProperty::distinct([style].into_iter().chain(styles.iter().copied()));
    }

    pub fn remember_color(&mut self, color: Color) {
        self.recent_colors.retain(|&recent| recent != color);
        self.recent_colors.insert(0, color);
        self.recent_colors.truncate(MAX_RECENT_COLORS);
    }
}

/// Returns whether a remembered style property applies to what `tool` makes.
fn applies_to(tool: Tool, style: StyleProperty) -> bool {
    match style {
        _ if matches!(tool, Tool::Table | Tool::Code) => matches!(style, StyleProperty::FontSize(_)),
        StyleProperty::StartHead(_) | StyleProperty::EndHead(_) | StyleProperty::Route(_) => {
            tool == Tool::Arrow
        }
        StyleProperty::Align(_) => tool == Tool::Text,
        StyleProperty::Color(_) | StyleProperty::Opacity(_) => tool != Tool::Note,
        _ => true,
    }
}
