//! A formula that stands by itself, typeset from LaTeX.

use std::rc::Rc;

use glam::{DVec2, dvec2};
use serde::{Deserialize, Serialize};

use super::drawing::{ERROR_COLOR, placeholder};
use super::text_content::VALID_FONT_SIZES;
use super::{DrawContext, Kind, LineWidth, Paint, Primitive, TextArea};
use crate::geometry::Rect;
use crate::media::Asset;
use crate::model::{Color, StyleProperty};
use crate::text::{FormulaError, MAX_BYTES, MathStyle, TypesetFormula, inline_math};

const DEFAULT_FONT_SIZE: f64 = 28.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Formula {
    pub tex: String,
    #[serde(default)]
    pub size: DVec2,
    #[serde(default = "default_font_size")]
    pub font_size: f64,
    #[serde(default = "default_color")]
    pub color: Color,
    /// The source as it last was without a mistake, which shows while `tex` has one.
    #[serde(default)]
    pub last_good_tex: Option<String>,
    /// Another program's picture of `tex`, which shows for as long as that cannot be typeset here.
    #[serde(skip)]
    pub picture: Option<Asset>,
}

fn default_font_size() -> f64 {
    DEFAULT_FONT_SIZE
}

fn default_color() -> Color {
    Color::BLACK
}

impl Formula {
    pub fn new(tex: &str) -> Self {
        let mut formula = Self {
            tex: tex.into(),
            size: DVec2::ZERO,
            font_size: default_font_size(),
            color: default_color(),
            last_good_tex: None,
            picture: None,
        };
        formula.measure();
        formula
    }

    /// Returns the source's picture, or what is wrong with it.
    pub fn typeset(&self) -> Result<Rc<TypesetFormula>, FormulaError> {
        typeset(&self.tex)
    }

    pub fn set_tex(&mut self, tex: &str) {
        let previous = std::mem::replace(&mut self.tex, tex.into());
        if self.typeset().is_ok() {
            self.last_good_tex = None;
            self.picture = None;
        } else if typeset(&previous).is_ok() {
            self.last_good_tex = Some(previous).filter(|previous| !previous.trim().is_empty());
        }
        self.measure();
    }

    /// Sets its size to that of its picture, unless the picture is another program's.
    pub fn measure(&mut self) {
        let size = self.shown().size * self.font_size;
        if self.picture.is_none() && !size.abs_diff_eq(self.size, size.max_element() * 1e-6) {
            self.size = size;
        }
    }

    /// Returns the picture of the source, or else of the last good one, or else the source itself.
    fn shown(&self) -> Rc<TypesetFormula> {
        let last_good = || typeset(self.last_good_tex.as_ref()?).ok();
        self.typeset()
            .ok()
            .or_else(last_good)
            .unwrap_or_else(|| Rc::new(TypesetFormula::of_source(&self.tex)))
    }

    fn scale(&mut self, factor: f64) {
        self.size *= factor;
        self.font_size *= factor;
    }
}

/// Typesets a source, which may come with the `$…$` or `\[…\]` that it was copied in.
fn typeset(tex: &str) -> Result<Rc<TypesetFormula>, FormulaError> {
    let trimmed = tex.trim();
    let between = |open: &str, close: &str| trimmed.strip_prefix(open)?.strip_suffix(close);
    let in_dollars = || {
        let is_whole = inline_math::find(trimmed).first() == Some(&(0..trimmed.len()));
        is_whole.then(|| inline_math::source(trimmed).0)
    };
    let Some(inner) = between(r"\[", r"\]").or_else(|| between(r"\(", r"\)")).or_else(in_dollars) else {
        return TypesetFormula::new(tex, MathStyle::Display);
    };
    // Spaces stand in for what opens it, so that a mistake keeps its place.
    let opening = tex.len() - tex.trim_start().len() + (trimmed.len() - inner.len()) / 2;
    TypesetFormula::new(&(" ".repeat(opening) + inner), MathStyle::Display)
}

impl Kind for Formula {
    fn size(&self) -> Option<DVec2> {
        Some(self.size)
    }

    /// A formula keeps its proportions.
    fn stretch(&mut self, factors: DVec2) {
        let [keeps_width, keeps_height] = factors.to_array().map(|factor| (factor - 1.0).abs() < 1e-9);
        self.scale(if keeps_width || keeps_height {
            factors.element_product()
        } else {
            factors.min_element()
        });
    }

    fn draw(&self, _: &DrawContext) -> Vec<Primitive<'_>> {
        let rect = Rect::at(DVec2::ZERO, self.size);
        let has_mistake = self.typeset().is_err();
        if let Some(asset) = self.picture.as_ref().filter(|_| has_mistake) {
            let fallback = placeholder(rect.corners());
            return vec![Primitive::Image { asset, page: 0, rect, opacity: self.color.alpha(), fallback }];
        }
        let typeset = self.shown();
        let font_size = self.font_size.min((self.size / typeset.size).min_element());
        let area = TextArea { rect, wraps: false, is_centred: false };
        let mut drawing = vec![Primitive::Formula {
            tex: self.tex.as_str().into(),
            typeset,
            area,
            font_size,
            color: self.color,
        }];
        if has_mistake && self.last_good_tex.is_some() {
            let y = self.size.y + self.margin() / 2.0;
            drawing.push(Primitive::Lines {
                lines: vec![vec![dvec2(0.0, y), dvec2(self.size.x, y)]],
                width: LineWidth::Units(self.font_size / 20.0),
                dashes: vec![self.font_size / 8.0; 2],
                paint: Paint::Ink(ERROR_COLOR),
            });
        }
        drawing
    }

    fn margin(&self) -> f64 {
        self.font_size * 0.15
    }

    fn is_valid(&self) -> bool {
        VALID_FONT_SIZES.contains(&self.font_size) && self.tex.len() <= MAX_BYTES
    }

    fn plain_text(&self) -> &str {
        &self.tex
    }

    fn asset(&self) -> Option<&Asset> {
        self.picture.as_ref()
    }

    fn set_asset(&mut self, asset: Asset) {
        self.picture = Some(asset);
    }

    fn styles(&self) -> Vec<StyleProperty> {
        vec![
            StyleProperty::Color(self.color.opaque()),
            StyleProperty::Opacity(self.color.alpha()),
            StyleProperty::FontSize(self.font_size),
        ]
    }

    fn set_style(&mut self, property: StyleProperty) {
        match property {
            StyleProperty::Color(color) | StyleProperty::TextColor(color) => {
                self.color = color.with_alpha(self.color.alpha())
            }
            StyleProperty::Opacity(alpha) => self.color = self.color.with_alpha(alpha),
            StyleProperty::FontSize(size) => {
                self.scale(size / self.font_size);
                self.font_size = size;
            }
            _ => {}
        }
    }

    fn geometry_fields(&self) -> &'static [&'static str] {
        &["size", "font_size"]
    }
}
