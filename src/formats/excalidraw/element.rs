//! Converts one Excalidraw element to an item, without its references to other elements.

use glam::{DAffine2, DVec2, dvec2};
use serde_json::Value;

use super::files::Files;
use super::freehand;
use super::names::{ALIGNMENTS, DASHES, FONTS, HEADS, PATTERNS};
use crate::formats::builder::MIN_SIZE;
use crate::formats::conversions::{normalize_line_breaks, parse_decimal, value_of};
use crate::formats::error::ItemError;
use crate::formats::foreign_json::LenientValue;
use crate::formats::warnings::Warnings;
use crate::geometry::{Polyline, Rect, about};
use crate::ink::MAX_POINTS;
use crate::model::{
    Color, Connector, Decoration, Figure, Formula, Frame, Head, Id, Image, Item, Pattern, Route, Shape,
    ShapeKind, ShapeStyle, StrokeStyle, Text, TextContent,
};
use crate::text::{FontFamily, Typography};

const DEFAULT_COLOR: Color = Color::rgb(0x1e1e1e);
/// A path whose ends are within this distance counts as closed, and can be filled.
const MAX_LOOP_GAP: f64 = 8.0;
const DEFAULT_RADIUS: f64 = 32.0;
/// No font's letters are narrower than this on average, in ems.
const MIN_LETTER_WIDTH: f64 = 0.2;

pub fn color(value: &Value) -> Option<Color> {
    Color::try_from(value.as_str()?.to_owned()).ok()
}

pub struct Element(pub Value);

impl Element {
    /// Returns the element as an item, or the reason to skip it.
    pub fn to_item(&self, id: Id, files: &mut Files, warnings: &mut Warnings) -> Result<Item, ItemError> {
        let kind = self.0["type"].as_str().ok_or(ItemError::Missing("type"))?;
        let area = self.area();
        let size = area.size().max(MIN_SIZE);
        let figure = match kind {
            "freedraw" => return self.stroke(id),
            "line" | "draw" | "arrow" => return self.connector(id, kind == "arrow", warnings),
            "text" => Figure::Text(self.text()?),
            "rectangle" => Figure::Shape(self.shape(ShapeKind::Rectangle, size)),
            "ellipse" => Figure::Shape(self.shape(ShapeKind::Ellipse, size)),
            "diamond" => Figure::Shape(self.shape(ShapeKind::Diamond, size)),
            "image" if let Some(formula) = self.formula(size) => Figure::Formula(formula),
            "image" => Figure::Image(self.image(size, files, warnings)),
            "frame" | "magicframe" => {
                Figure::Frame(Frame::new(self.0["name"].as_str().unwrap_or("Frame").into(), size))
            }
            "embeddable" | "iframe" => {
                warnings.add("drew embedded web content as a box with its address");
                let mut shape = self.shape(ShapeKind::Rectangle, size);
                shape.label.text = self.0["link"].text().into();
                Figure::Shape(shape)
            }
            _ => return Err(ItemError::UnsupportedType(kind.into())),
        };
        if kind != "text" && area.size() == DVec2::ZERO {
            return Err(ItemError::Missing("size"));
        }
        let flip = self.0["scale"].point().filter(|_| kind == "image").map_or(DVec2::ONE, DVec2::signum);
        Ok(Item::new(id, area.min, figure)
            .transformed(about(area.centre(), self.rotation() * DAffine2::from_scale(flip))))
    }

    /// Returns its text with a line break wherever Excalidraw wrapped it.
    pub fn wrapped_text(&self) -> String {
        normalize_line_breaks(self.0["text"].as_str().unwrap_or(self.0["originalText"].text()))
    }

    /// Returns its text as it was typed.
    pub fn original_text(&self) -> String {
        self.0["originalText"]
            .as_str()
            .filter(|text| !text.is_empty())
            .map_or_else(|| self.wrapped_text(), normalize_line_breaks)
    }

    fn number(&self, key: &str) -> f64 {
        self.0[key].number().unwrap_or(0.0)
    }

    fn origin(&self) -> DVec2 {
        dvec2(self.number("x"), self.number("y"))
    }

    /// Returns its box before it is rotated.
    fn area(&self) -> Rect {
        Rect::spanning(self.origin(), self.origin() + dvec2(self.number("width"), self.number("height")))
    }

    fn rotation(&self) -> DAffine2 {
        DAffine2::from_angle(self.number("angle"))
    }

    fn opacity(&self) -> f64 {
        self.0["opacity"].number().map_or(1.0, |percent| percent.clamp(0.0, 100.0) / 100.0)
    }

    fn shape_style(&self) -> ShapeStyle {
        ShapeStyle {
            color: color(&self.0["strokeColor"]).unwrap_or(DEFAULT_COLOR).faded(self.opacity()),
            width: self.0["strokeWidth"].number().filter(|&width| width > 0.0).unwrap_or(2.0),
            dash: value_of(&DASHES, self.0["strokeStyle"].text()).unwrap_or_default(),
            sketchy: self.0["roughness"].number().is_none_or(|roughness| roughness > 0.0),
            fill: color(&self.0["backgroundColor"])
                .map(|fill| fill.faded(self.opacity()))
                .filter(|fill| fill.alpha() > 0),
            pattern: value_of(&PATTERNS, self.0["fillStyle"].text()).unwrap_or_default(),
        }
    }

    fn is_round(&self) -> bool {
        self.0["roundness"].is_object() || self.0["strokeSharpness"] == "round"
    }

    fn shape(&self, form: ShapeKind, size: DVec2) -> Shape {
        let roundness = &self.0["roundness"];
        let max_radius = match roundness["type"].whole_number() {
            _ if !self.is_round() => 0.0,
            Some(3) => roundness["value"].number().unwrap_or(DEFAULT_RADIUS).max(0.0),
            _ => f64::INFINITY,
        };
        Shape {
            radius: max_radius.min(size.min_element() / 4.0),
            style: self.shape_style(),
            ..Shape::new(form, size)
        }
    }

    /// Returns its points, relative to its origin.
    fn path(&self) -> Result<Polyline, ItemError> {
        let points = self.0["points"].list();
        if points.len() > MAX_POINTS {
            return Err(ItemError::TooManyPoints);
        }
        points.iter().map(LenientValue::point).collect::<Option<_>>().ok_or(ItemError::BadPoint)
    }

    fn fill_of(&self, path: &[DVec2]) -> Option<Color> {
        let is_loop = matches!(path, [first, _, .., last] if first.distance(*last) <= MAX_LOOP_GAP);
        self.shape_style().fill.filter(|_| is_loop)
    }

    fn stroke(&self, id: Id) -> Result<Item, ItemError> {
        let path = self.path()?;
        let style = self.shape_style();
        ItemError::check_point_count(path.len())?;
        let (nib, width, points) = freehand::ink(&self.0, &path, style.width);
        // Ink cannot be hatched, so it takes the tint that hatching has from afar.
        let coverage = if style.pattern == Pattern::Solid { 1.0 } else { 0.3 };
        let decoration = Decoration {
            fill: self.fill_of(&path).map(|fill| fill.faded(coverage)),
            ..Decoration::default()
        };
        let item =
            Item::new_stroke(id, self.origin(), StrokeStyle { nib, color: style.color, width }, &points);
        let centre = self.origin() + Rect::enclosing(path).centre();
        Ok(item.with_decoration(decoration).transformed(about(centre, self.rotation())))
    }

    fn connector(&self, id: Id, is_arrow: bool, warnings: &mut Warnings) -> Result<Item, ItemError> {
        let mut path = self.path()?;
        if !self.0["points"].is_array() {
            path = vec![DVec2::ZERO, dvec2(self.number("width"), self.number("height"))];
        }
        if path.len() < 2 {
            return Err(ItemError::TooFewPoints);
        }
        let route = match path.len() {
            _ if self.0["elbowed"] == true => Route::Elbow,
            3.. if self.is_round() => Route::Curved,
            _ => Route::Straight,
        };
        let default_heads = [Head::None, if is_arrow { Head::Arrow } else { Head::None }];
        let mut head = |end: usize| match self.0.get(["startArrowhead", "endArrowhead"][end]) {
            None => default_heads[end],
            Some(Value::String(name)) if is_arrow => head_named(name, warnings),
            Some(_) => Head::None,
        };
        let connector = Connector {
            route,
            pinned: route == Route::Elbow && !self.0["fixedSegments"].list().is_empty(),
            heads: [head(0), head(1)],
            style: ShapeStyle { fill: self.fill_of(&path).filter(|_| !is_arrow), ..self.shape_style() },
            ..Connector::new(path)
        };
        let item = Item::new(id, self.origin(), Figure::Connector(connector));
        if self.number("angle") == 0.0 || item.validate().is_err() {
            return Ok(item);
        }
        let centre = Rect::enclosing(item.geometry().outline()).centre();
        Ok(item.transformed(about(centre, self.rotation())))
    }

    fn text(&self) -> Result<Text, ItemError> {
        let wrapped = self.wrapped_text();
        let size = self.area().size();
        if wrapped.is_empty() {
            return Err(ItemError::Missing("text"));
        }
        // Before `fontSize` and `fontFamily`, one field held both, as "20px Virgil".
        let (old_size, old_family) = self.0["font"].text().split_once("px").unwrap_or_default();
        let font_size = self.0["fontSize"]
            .number()
            .or(parse_decimal(old_size))
            .filter(|&size| size > 0.0)
            .unwrap_or(20.0);
        let lines = wrapped.split('\n').count() as f64;
        let line_height = [self.number("lineHeight"), size.y / lines / font_size];
        let default = Typography::default();
        let typography = Typography {
            font: self.0["fontFamily"].whole_number().and_then(|number| value_of(&FONTS, number)).unwrap_or(
                if old_family.is_empty() { FontFamily::Hand } else { FontFamily::generic_for(old_family) },
            ),
            font_size,
            line_height: line_height
                .into_iter()
                .find(|height| (0.5..3.0).contains(height))
                .unwrap_or(default.line_height),
            align: value_of(&ALIGNMENTS, self.0["textAlign"].text()).unwrap_or_default(),
            ..default
        };
        let letters = wrapped.lines().map(|line| line.chars().count()).max().unwrap_or(0).max(1);
        let wraps = self.0["autoResize"] == false;
        let content = TextContent {
            text: if wraps { self.original_text() } else { wrapped }.into(),
            text_color: self.shape_style().color,
            typography,
        };
        // Scripts that write scenes cannot measure text, and often give it a box that it never fitted.
        Ok(if size.x < letters as f64 * MIN_LETTER_WIDTH * font_size {
            Text::new(content, None)
        } else {
            Text { size: size.with_y(size.y.max(lines * font_size * typography.line_height)), wraps, content }
        })
    }

    /// Returns the formula that an image is a picture of, if it has the source and that can be typeset.
    fn formula(&self, size: DVec2) -> Option<Formula> {
        let mut formula = Formula::new(self.0["customData"]["latex"].as_str()?);
        formula.font_size = (size / formula.typeset().ok()?.size).min_element();
        formula.color =
            color(&self.0["strokeColor"]).filter(|color| color.alpha() > 0).unwrap_or(Color::BLACK);
        formula.measure();
        Some(formula)
    }

    fn image(&self, size: DVec2, files: &mut Files, warnings: &mut Warnings) -> Image {
        let asset = files.get(self.0["fileId"].text(), warnings);
        let uncropped =
            Image { size, opacity: (self.opacity() * 255.0).round() as u8, asset, ..Image::default() };
        Image { crop: self.crop().unwrap_or(uncropped.crop), ..uncropped }
    }

    fn crop(&self) -> Option<[DVec2; 2]> {
        let pair = |x: &str, y: &str| Some(dvec2(self.0["crop"][x].number()?, self.0["crop"][y].number()?));
        let corner = pair("x", "y")?;
        let natural = pair("naturalWidth", "naturalHeight")?;
        let [near, far] = [corner, corner + pair("width", "height")?]
            .map(|corner| (corner / natural).clamp(DVec2::ZERO, DVec2::ONE));
        far.cmpgt(near).all().then_some([near, far])
    }
}

fn head_named(name: &str, warnings: &mut Warnings) -> Head {
    value_of(&HEADS, name).unwrap_or_else(|| {
        warnings.add("gave an arrow the nearest head that Inkfield has");
        match name.rsplit('_').next() {
            Some("many") => Head::CrowsFoot,
            Some("one") => Head::Bar,
            _ => Head::Arrow,
        }
    })
}
