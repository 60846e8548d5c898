//! A figure's appearance as paths, text and images, which the renderer and the exporters work from.

use std::borrow::Cow;
use std::rc::Rc;

use glam::DVec2;

use super::{TextArea, TextContent};
use crate::geometry::{Polyline, Rect};
use crate::media::Asset;
use crate::model::Color;
use crate::text::TypesetFormula;

/// The colour of the thin line round a page, and of a placeholder.
pub const BORDER_COLOR: Color = Color::rgb(0xb4b8c0);
/// The colour that marks a mistake in a formula or a function.
pub const ERROR_COLOR: Color = Color::rgb(0xe03131);

/// One part of a drawing. Positions and lengths are in the figure's local coordinates.
#[derive(Clone, Debug)]
pub enum Primitive<'a> {
    Fill {
        polygon: Polyline,
        paint: Paint,
    },
    /// Lines with round caps and joins.
    Lines {
        lines: Vec<Polyline>,
        width: LineWidth,
        /// Lengths on and off in turn. The line is solid if there are none.
        dashes: Vec<f64>,
        paint: Paint,
    },
    /// An image, or a page of a PDF, clipped to the figure's box.
    Image {
        asset: &'a Asset,
        /// The page of a PDF, from 0.
        page: usize,
        /// Where the whole image lies, including any part that is cropped away.
        rect: Rect,
        opacity: u8,
        /// What to draw instead if the asset cannot be decoded.
        fallback: Vec<Primitive<'a>>,
    },
    Text(TextSlot<'a>),
    /// A formula, from the top left of its `area`.
    Formula {
        tex: Cow<'a, str>,
        typeset: Rc<TypesetFormula>,
        area: TextArea,
        font_size: f64,
        color: Color,
    },
}

/// A text, and its place in a figure.
#[derive(Clone, Copy, Debug)]
pub struct TextSlot<'a> {
    pub content: &'a TextContent,
    pub area: TextArea,
    /// The figure's own paint behind the text, which the text must stay readable on.
    pub background: Option<Paint>,
}

impl Primitive<'_> {
    pub fn solid_lines(lines: Vec<Polyline>, width: LineWidth, paint: Paint) -> Self {
        Self::Lines { lines, width, dashes: Vec::new(), paint }
    }
}

/// A colour, and how a dark theme may change it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Paint {
    /// Lightened on a dark background.
    Ink(Color),
    /// Dimmed in the dark theme, so that lightened ink shows on it.
    Fill(Color),
    /// The same in every theme.
    Fixed(Color),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LineWidth {
    Units(f64),
    /// One pixel at every zoom.
    Hairline,
}

/// How much detail a drawing needs. Lengths are in board units.
#[derive(Clone, Copy, Debug)]
pub struct DrawOptions {
    /// How far a flattened curve may be from the true one.
    pub tolerance: f64,
    /// Hatching, ruling and sketchy lines are simplified when they are finer than this.
    pub min_detail: f64,
    /// The part of the board that will be seen. Anything outside it may be left out.
    pub visible: Rect,
    /// The drawing is for a PDF, where a page is the paper itself and has no border.
    pub for_print: bool,
}

/// The options for one figure, with what it needs to know about the item that holds it.
#[derive(Clone, Copy, Debug)]
pub struct DrawContext {
    pub options: DrawOptions,
    /// `options.visible` in the figure's local coordinates.
    pub visible: Rect,
    /// The bounds of the figure's text in its local coordinates, if it has any text.
    pub text_bounds: Option<Rect>,
    /// Decides how a sketchy line wobbles.
    pub seed: u64,
}

impl DrawContext {
    /// Returns whether lines that are `gap` apart can be told apart.
    pub fn resolves(&self, gap: f64) -> bool {
        gap >= self.options.min_detail
    }
}

/// Draws a crossed box, which stands for something that cannot be shown.
pub fn placeholder([a, b, c, d]: [DVec2; 4]) -> Vec<Primitive<'static>> {
    let border = vec![a, b, c, d, a];
    vec![
        Primitive::Fill { polygon: border.clone(), paint: Paint::Fixed(BORDER_COLOR.faded(0.25)) },
        Primitive::solid_lines(
            vec![vec![a, c], vec![b, d], border],
            LineWidth::Hairline,
            Paint::Fixed(BORDER_COLOR),
        ),
    ]
}
