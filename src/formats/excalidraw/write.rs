//! A scene as an `.excalidraw` file.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::Arc;

use anyhow::Result;
use glam::{DAffine2, DVec2};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::freehand;
use super::names::{ALIGNMENTS, DASHES, FONTS, HEADS, PATTERNS};
use crate::formats::outgoing::{Setting, look_of, shown_items};
use crate::formats::vocabulary::name;
use crate::formats::warnings::Warnings;
use crate::geometry::{Rect, View};
use crate::ink::rounded;
use crate::jobs::Progress;
use crate::media::{self, Asset, Format};
use crate::model::{
    Color, Connector, Content, Figure, Head, Id, Image, Item, Page, Route, Ruling, Scene, Shape, ShapeKind,
    ShapeStyle, Stroke,
};
use crate::render::Appearance;
use crate::text::FontFamily;

/// The most points put into one straight stretch of ink.
const MAX_STEPS: f64 = 32.0;
/// Round the rectangles that stand for notes and pages.
const CARD_EDGE: Color = Color::rgb(0xb4b8c0);

/// Answers what could not be kept.
pub fn write(out: &mut impl Write, scene: &Scene, progress: &Progress) -> Result<Vec<String>> {
    let mut warnings = Warnings::default();
    let items = shown_items(scene, &mut warnings);
    if items.iter().any(|item| item.layer != items[0].layer) {
        warnings.add("merged the layers");
    }
    let mut writer = Writer::new(&items, warnings);
    write!(out, r#"{{"type":"excalidraw","version":2,"source":"Inkfield","elements":["#)?;
    let mut separator = "";
    for (done, item) in items.iter().enumerate() {
        progress.checkpoint(done, items.len())?;
        for element in writer.elements(item, look_of(scene, item)) {
            write!(out, "{}\n{element}", std::mem::replace(&mut separator, ","))?;
        }
    }
    let paper = scene.layers().paper().unwrap_or(Color::WHITE);
    write!(out, "\n],\"appState\":{},\"files\":{{", json!({"viewBackgroundColor": paper}))?;
    for (done, (id, asset)) in writer.files.iter().enumerate() {
        progress.checkpoint(done, writer.files.len())?;
        let mime_type = asset.format().mime_type();
        let url = format!("data:{mime_type};base64,{}", asset.to_base64()?);
        let file = json!({"id": id, "mimeType": mime_type, "dataURL": url, "created": 0});
        write!(out, "{}\n\"{id}\":{file}", if done == 0 { "" } else { "," })?;
    }
    writeln!(out, "}}}}")?;
    Ok(writer.warnings.into_lines())
}

struct Writer {
    warnings: Warnings,
    files: BTreeMap<Id, Asset>,
    /// The items that Excalidraw can bind an arrow to, each with the arrows that are.
    arrows_at: FxHashMap<Id, Vec<Id>>,
}

impl Writer {
    fn new(items: &[&Arc<Item>], warnings: Warnings) -> Self {
        let can_bind = |item: &Item| match item.figure() {
            Some(Figure::Shape(shape)) => native_type(shape).is_some(),
            figure => !matches!(figure, None | Some(Figure::Connector(_) | Figure::Page(_))),
        };
        let targets: FxHashSet<Id> = items.iter().filter(|item| can_bind(item)).map(|item| item.id).collect();
        let mut arrows_at: FxHashMap<Id, Vec<Id>> = FxHashMap::default();
        for item in items {
            for target in item.targets().filter(|target| targets.contains(target)) {
                arrows_at.entry(target).or_default().push(item.id);
            }
        }
        Self { warnings, files: BTreeMap::new(), arrows_at }
    }

    fn elements(&mut self, item: &Item, look: Appearance) -> Vec<Value> {
        let figure = match &item.content {
            Content::Stroke(stroke) => return vec![self.freedraw(item, stroke, look)],
            Content::Figure(figure) => &**figure,
        };
        let boxed = |kind: &str| boxed(kind, item.placement, figure.size().unwrap_or_default());
        let card = |fill| {
            let style =
                ShapeStyle { color: CARD_EDGE, width: 1.0, fill: Some(fill), ..ShapeStyle::default() };
            merged([boxed("rectangle"), finished(style, look)])
        };
        let text = if item.is_container() { None } else { self.text(item, figure, look) };
        let (own, above) = match figure {
            Figure::Shape(shape) => (self.shape(item, shape, look), text),
            Figure::Connector(connector) => (self.connector(item, connector, look), text),
            Figure::Text(_) => return Vec::from_iter(text.map(|text| self.element(item, text))),
            Figure::Note(note) => (card(note.color), text),
            Figure::Image(image) => (self.image(item, image, 0), None),
            Figure::Frame(frame) => (merged([boxed("frame"), json!({"name": frame.name.text})]), None),
            Figure::Page(page) => (card(page.color), self.print(item, page)),
        };
        let mut own = self.element(item, own);
        let Some(above) = above else { return vec![own] };
        let id = Id(!item.id.0);
        let mut above = merged([self.element(item, above), json!({"id": id, "boundElements": []})]);
        if above["type"] == "text"
            && own["type"] != "line"
            && let Some(bound) = own["boundElements"].as_array_mut()
        {
            bound.push(json!({"type": "text", "id": id}));
            above = merged([
                above,
                json!({"containerId": item.id, "verticalAlign": "middle", "autoResize": true}),
            ]);
        }
        vec![own, above]
    }

    /// `own` with the fields that every element has.
    fn element(&self, item: &Item, own: Value) -> Value {
        let arrows = self.arrows_at.get(&item.id).into_iter().flatten();
        let common = json!({
            "id": item.id, "groupIds": item.groups, "locked": item.locked, "isDeleted": false, "version": 1,
            "seed": item.id.0 as u32 >> 1, "angle": 0, "opacity": 100, "roundness": null,
            "boundElements": arrows.map(|id| json!({"type": "arrow", "id": id})).collect::<Value>(),
        });
        merged([common, finished(ShapeStyle::default(), Appearance::PRINT), own])
    }

    fn freedraw(
        &mut self,
        item: &Item,
        Stroke { style, decoration, .. }: &Stroke,
        look: Appearance,
    ) -> Value {
        if decoration.as_ref().is_some_and(|decoration| !decoration.dashes.is_empty()) {
            self.warnings.add("made a dashed stroke solid");
        }
        let discs = item.geometry().discs(View::default());
        let widest = discs.iter().map(|disc| 2.0 * disc.radius).fold(f64::MIN_POSITIVE, f64::max);
        let stroke_width = widest / freehand::spread(1.0);
        let (mut path, mut pressures) = (Vec::new(), Vec::new());
        for (from, to) in discs.iter().zip(discs[1..].iter().chain(discs.last())) {
            // Excalidraw smooths ink, which would round off a shape that has few points.
            let steps = (from.centre.distance(to.centre) / (2.0 * widest)).clamp(1.0, MAX_STEPS) as u32;
            for t in (0..steps).map(|step| f64::from(step) / f64::from(steps)) {
                path.push(from.centre.lerp(to.centre, t));
                let width = 2.0 * (from.radius + (to.radius - from.radius) * t);
                pressures.push(rounded(freehand::pressure_for(width / stroke_width), 3));
            }
        }
        let (color, _) = look.ink(*style);
        let fill = decoration.as_ref().and_then(|decoration| decoration.fill);
        let style = ShapeStyle { color, width: stroke_width, fill, ..ShapeStyle::default() };
        let ink = json!({
            "pressures": pressures, "simulatePressure": false,
            "strokeOptions": {"variability": "variable", "streamline": 0},
        });
        self.element(item, merged([through("freedraw", &path), finished(style, Appearance::PRINT), ink]))
    }

    fn shape(&mut self, item: &Item, shape: &Shape, look: Appearance) -> Value {
        let outline = match native_type(shape) {
            Some(kind) => {
                let roundness = (shape.radius > 0.0).then(|| json!({"type": 3, "value": shape.radius}));
                merged([boxed(kind, item.placement, shape.size), json!({"roundness": roundness})])
            }
            None => {
                self.warnings.add("made a triangle, cylinder or polygon a closed line");
                merged([through("line", &item.geometry().outline()), json!({"polygon": true})])
            }
        };
        merged([outline, finished(shape.style, look)])
    }

    fn connector(&mut self, item: &Item, connector: &Connector, look: Appearance) -> Value {
        let is_elbow = connector.route == Route::Elbow;
        // A line can have no heads, label or bindings.
        let is_line = connector.heads == [Head::None; 2]
            && item.targets().count() == 0
            && item.text().is_empty()
            && !is_elbow;
        let [start, end] = connector.bindings.map(|binding| {
            let binding = binding?;
            if !self.arrows_at.contains_key(&binding.to) {
                self.warnings.add("loosened a connector's end");
                return None;
            }
            Some(json!({"elementId": binding.to, "focus": 0, "gap": 5, "fixedPoint": binding.at, "mode": "orbit"}))
        });
        let own = json!({
            "roundness": (connector.route == Route::Curved).then(|| json!({"type": 2})), "elbowed": is_elbow,
            "startArrowhead": name(&HEADS, connector.heads[0]), "endArrowhead": name(&HEADS, connector.heads[1]),
            "startBinding": start, "endBinding": end,
        });
        let path = through(
            if is_line { "line" } else { "arrow" },
            &item.geometry().to_board(connector.points.clone()),
        );
        merged([path, finished(connector.style, look), own])
    }

    fn text(&mut self, item: &Item, figure: &Figure, look: Appearance) -> Option<Value> {
        let Setting { text, typography, size, placement } = Setting::of(item)?;
        if typography.bold || typography.italic || typography.font == FontFamily::Serif {
            self.warnings.add("made a bold, italic or serif text plain");
        }
        let own = json!({
            "text": text, "originalText": item.text(), "strokeColor": look.text_color(figure.text_content()?.0, figure.text_background()),
            "fontSize": typography.font_size, "lineHeight": typography.line_height,
            "fontFamily": name(&FONTS, typography.font).unwrap_or(FONTS[0].0),
            "textAlign": name(&ALIGNMENTS, typography.align), "verticalAlign": "top",
            "autoResize": !figure.text_content()?.1.wraps, "containerId": null,
        });
        Some(merged([boxed("text", placement, size), own]))
    }

    /// What is printed on a page.
    fn print(&mut self, item: &Item, page: &Page) -> Option<Value> {
        self.warnings.add("made a page a rectangle");
        if page.ruling != Ruling::Plain {
            self.warnings.add("left out a page's ruling");
        }
        let image = Image { size: page.size, asset: page.asset.clone(), ..Image::default() };
        page.asset.is_some().then(|| self.image(item, &image, page.asset_page))
    }

    fn image(&mut self, item: &Item, image: &Image, pdf_page: usize) -> Value {
        let asset = match &image.asset {
            Some(pdf) if pdf.format() == Format::Pdf => {
                let svg = media::pdf::to_svg(pdf, pdf_page);
                self.warnings.add(if svg.is_ok() {
                    "made a PDF's page an SVG image"
                } else {
                    "left out a damaged PDF"
                });
                svg.ok().map(|svg| Asset::new(svg.as_bytes()))
            }
            other => other.clone(),
        };
        let cropped = asset.as_ref().filter(|_| image.crop != Image::default().crop);
        let crop = cropped.and_then(|asset| media::examine(asset).ok()).map(|natural| {
            let (corner, size) = (image.crop[0] * natural, (image.crop[1] - image.crop[0]) * natural);
            json!({
                "x": corner.x, "y": corner.y, "width": size.x, "height": size.y,
                "naturalWidth": natural.x, "naturalHeight": natural.y,
            })
        });
        let file = asset.as_ref().map(|asset| Id(asset.hash()));
        self.files.extend(file.zip(asset));
        let own = json!({
            "fileId": file, "status": "saved", "crop": crop, "opacity": (f64::from(image.opacity) / 2.55).round(),
            "scale": [1.0, item.placement.matrix2.determinant().signum()],
        });
        merged([boxed("image", item.placement, image.size), own])
    }
}

fn native_type(shape: &Shape) -> Option<&'static str> {
    match shape.form {
        ShapeKind::Rectangle => Some("rectangle"),
        ShapeKind::Ellipse => Some("ellipse"),
        ShapeKind::Diamond => Some("diamond"),
        ShapeKind::Triangle | ShapeKind::Cylinder | ShapeKind::Polygon(_) => None,
    }
}

/// An element that is a box, which Excalidraw turns about its centre.
fn boxed(kind: &str, placement: DAffine2, size: DVec2) -> Value {
    let corner = placement.transform_point2(size / 2.0) - size / 2.0;
    let angle = placement.matrix2.x_axis.to_angle().rem_euclid(std::f64::consts::TAU);
    json!({"type": kind, "x": corner.x, "y": corner.y, "width": size.x, "height": size.y, "angle": angle})
}

/// An element through points on the board.
fn through(kind: &str, path: &[DVec2]) -> Value {
    let size = Rect::enclosing(path.iter().copied()).size();
    let points: Vec<DVec2> =
        path.iter().map(|point| (point - path[0]).map(|value| rounded(value, 4))).collect();
    json!({"type": kind, "x": path[0].x, "y": path[0].y, "width": size.x, "height": size.y, "points": points})
}

fn finished(style: ShapeStyle, look: Appearance) -> Value {
    let paint = |color: Option<Color>| color.map_or("transparent".into(), |color| color.to_string());
    json!({
        "strokeColor": paint((style.width > 0.0).then(|| look.adapt(style.color))), "strokeWidth": style.width,
        "strokeStyle": name(&DASHES, style.dash), "roughness": u8::from(style.sketchy),
        "backgroundColor": paint(style.fill), "fillStyle": name(&PATTERNS, style.pattern),
    })
}

/// The fields of several objects in one. A later one's win.
fn merged<const N: usize>(objects: [Value; N]) -> Value {
    let fields = |object| if let Value::Object(fields) = object { Some(fields) } else { None };
    Value::Object(objects.into_iter().filter_map(fields).flatten().collect())
}
