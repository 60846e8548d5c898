//! Writes a scene as an `.excalidraw` file. A figure that has a native equivalent becomes that element, and
//! any other is written from its drawing.

mod fields;
mod relations;

use std::collections::BTreeMap;
use std::io::Write;

use glam::{DAffine2, DVec2};
use serde_json::{Value, json};

use super::names::{ALIGNMENTS, FONTS, HEADS};
use super::{freehand, original};
use crate::formats::conversions::{name_of, value_of};
use crate::formats::error::ExportError;
use crate::formats::foreign_json::{LenientValue, merged};
use crate::formats::formula_pictures;
use crate::formats::warnings::Warnings;
use crate::formats::writing::{SIMPLE_DRAWING, TextLayout, appearance_of, visible_items, with_list_markers};
use crate::geometry::{Polyline, Rect, View, polyline};
use crate::ink::rounded;
use crate::jobs::Progress;
use crate::media::{self, Asset, Format};
use crate::model::{
    BORDER_COLOR, Color, Connector, Content, Figure, Head, Id, Image, Item, Page, Primitive, Route, Ruling,
    Scene, Shape, ShapeKind, ShapeStyle, Stroke, TextSlot,
};
use crate::render::Appearance;
use crate::text::FontFamily;
use fields::{Effects, box_fields, line_fields, native_type, path_fields, style_fields};
use relations::Relations;

/// Excalidraw deletes a line or an arrow that is wider or higher than this.
const MAX_LINE_SIDE: f64 = 75_000.0;
/// The most points that are put into one straight stretch of ink.
const MAX_STEPS: f64 = 32.0;

/// Writes the visible items, and returns warnings about what could not be kept.
pub fn write(out: &mut impl Write, scene: &Scene, progress: &Progress) -> Result<Vec<String>, ExportError> {
    let mut warnings = Warnings::default();
    let items = visible_items(scene, &mut warnings);
    if items.iter().any(|item| item.layer != items[0].layer) {
        warnings.add("merged the layers");
    }
    let mut writer = Writer { warnings, files: BTreeMap::new(), relations: Relations::among(&items, scene) };
    write!(out, r#"{{"type":"excalidraw","version":2,"source":"Inkfield","elements":["#)?;
    let mut separator = "";
    for (done, item) in items.iter().enumerate() {
        progress.checkpoint(done, items.len())?;
        for mut element in writer.elements(item, appearance_of(scene, item)) {
            if let Some(fields) = element.as_object_mut() {
                fields.retain(|key, value| key != "customData" || !value.is_null());
            }
            let is_too_long =
                ["width", "height"].iter().any(|side| element[side].as_f64() > Some(MAX_LINE_SIDE));
            if is_too_long && matches!(element["type"].text(), "line" | "arrow") {
                writer
                    .warnings
                    .add(format!("wrote a line over {MAX_LINE_SIDE} wide or high, which Excalidraw deletes"));
            }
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

struct Writer<'a> {
    warnings: Warnings,
    files: BTreeMap<Id, Asset>,
    relations: Relations<'a>,
}

impl Writer<'_> {
    /// Returns the elements for an item, from back to front.
    fn elements(&mut self, item: &Item, appearance: Appearance) -> Vec<Value> {
        match &item.content {
            Content::Stroke(stroke) => vec![self.freedraw(item, stroke, appearance)],
            Content::Figure(figure) => self
                .native_elements(item, figure, appearance)
                .unwrap_or_else(|| self.drawing_elements(item, figure, appearance)),
        }
    }

    /// Returns the elements for a figure that Excalidraw has an equivalent of, and `None` for any other.
    fn native_elements(
        &mut self,
        item: &Item,
        figure: &Figure,
        appearance: Appearance,
    ) -> Option<Vec<Value>> {
        let size = figure.size().unwrap_or_default();
        let card = |fill| {
            let style =
                ShapeStyle { color: BORDER_COLOR, width: 1.0, fill: Some(fill), ..ShapeStyle::default() };
            merged([box_fields("rectangle", item.placement, size), style_fields(style, appearance)])
        };
        let (base, overlay) = match figure {
            Figure::Shape(shape) => (self.shape(item, shape, appearance)?, self.label(item, appearance)),
            Figure::Connector(connector) => {
                (self.connector(item, connector, appearance), self.label(item, appearance))
            }
            Figure::Text(_) => {
                let container = self.relations.container_fields(item);
                return Some(Vec::from_iter(
                    self.label(item, appearance).map(|text| merged([self.element(item, text), container])),
                ));
            }
            Figure::Note(note) => (card(note.color), self.label(item, appearance)),
            Figure::Image(image) => (self.image(item.placement, image, 0), None),
            Figure::Frame(frame) => (
                merged([
                    box_fields("frame", item.placement, size),
                    json!({"name": frame.name.text.as_str()}),
                ]),
                None,
            ),
            Figure::Page(page) => (card(page.color), self.page_background(item, page)),
            _ => return None,
        };
        let mut base = self.element(item, base);
        let Some(overlay) = overlay else { return Some(vec![base]) };
        let id = self.relations.label_name(item);
        let label = &original::of(item)["label"];
        let own = json!({"id": id, "boundElements": [], "link": null, "customData": label["customData"]});
        let mut overlay = merged([self.element(item, overlay), own]);
        // A line cannot contain a label, so its text stays free.
        if overlay["type"] == "text"
            && base["type"] != "line"
            && let Some(bound) = base["boundElements"].as_array_mut()
        {
            bound.push(json!({"type": "text", "id": id}));
            overlay = merged([
                overlay,
                json!({"containerId": self.relations.name(item.id), "verticalAlign": label["verticalAlign"].as_str().unwrap_or("middle"), "autoResize": true}),
            ]);
        }
        Some(vec![base, overlay])
    }

    /// Returns any figure's drawing as a group of lines, polygons, images and text.
    fn drawing_elements(&mut self, item: &Item, figure: &Figure, appearance: Appearance) -> Vec<Value> {
        match figure {
            Figure::Shape(_) => {}
            Figure::Formula(_) => self.warnings.add("made a formula an image"),
            _ => self.warnings.add(format!("drew a {} with plain lines", item.kind())),
        }
        let mut parts = self.drawing_parts(item, figure, appearance);
        // Excalidraw cannot bind an arrow to a line, so an invisible box takes the arrows.
        if let Some(size) = figure
            .size()
            .filter(|_| self.relations.is_target(item.id) && !matches!(figure, Figure::Formula(_)))
        {
            parts.insert(
                0,
                merged([
                    box_fields("rectangle", item.placement, size),
                    json!({"strokeColor": "transparent"}),
                ]),
            );
        }
        let own_group = (parts.len() > 1).then(|| format!("{}-group", item.id));
        let groups: Vec<String> = own_group.into_iter().chain(self.relations.groups(item)).collect();
        let element = |(index, part)| {
            let own = json!({"id": format!("{}-{index}", item.id), "link": null, "boundElements": []});
            // The first part stands for the whole, so that links can lead to it and from it.
            let identity = if index == 0 { json!({}) } else { own };
            merged([self.element(item, part), identity, json!({"groupIds": groups})])
        };
        parts.into_iter().enumerate().map(element).collect()
    }

    /// Returns the fields of one element for each line, fill, image and text in a figure's drawing.
    fn drawing_parts(&mut self, item: &Item, figure: &Figure, appearance: Appearance) -> Vec<Value> {
        let effects = Effects::of(item);
        let mut parts = Vec::new();
        // A fill and the outline that follows it become one element.
        let mut last_fill: Option<(Polyline, ShapeStyle)> = None;
        for primitive in item.drawing(SIMPLE_DRAWING) {
            let mut previous_fill = last_fill.take();
            match primitive {
                Primitive::Fill { polygon, .. } if polygon.len() < 3 => {}
                Primitive::Fill { polygon, paint } => {
                    let is_closed = polygon.first() == polygon.last();
                    let polygon = if is_closed { polygon } else { polyline::closed(polygon) };
                    let style = effects.fill_style(paint, appearance);
                    parts.push(line_fields(item, polygon.clone(), style));
                    last_fill = Some((polygon, style));
                }
                Primitive::Lines { lines, width, dashes, paint } => {
                    let line_style = effects.line_style(width, &dashes, appearance.color_of(paint));
                    for line in lines.into_iter().filter(|line| line.len() >= 2) {
                        let mut style = line_style;
                        if let Some((polygon, fill_style)) = previous_fill.take()
                            && polygon == line
                        {
                            parts.pop();
                            style =
                                ShapeStyle { fill: fill_style.fill, pattern: fill_style.pattern, ..style };
                        }
                        parts.push(line_fields(item, line, style));
                    }
                }
                Primitive::Image { asset, page, rect, opacity, .. } => {
                    let visible =
                        figure.size().map_or(rect, |size| rect.intersection(Rect::at(DVec2::ZERO, size)));
                    let crop = [visible.min, visible.max].map(|corner| (corner - rect.min) / rect.size());
                    let image = Image { size: visible.size(), crop, opacity, asset: Some(asset.clone()) };
                    parts.push(self.image(
                        item.placement * DAffine2::from_translation(visible.min),
                        &image,
                        page,
                    ));
                }
                Primitive::Text(slot) => parts.push(self.text(item, slot, appearance)),
                Primitive::Formula { tex, typeset, area, font_size, color } => {
                    let (svg, size) =
                        formula_pictures::to_svg(&typeset, font_size, appearance.text_paint(color, None));
                    let image = Image { size, asset: Some(svg), ..Image::default() };
                    let data = merged([original::of(item)["customData"].clone(), json!({"latex": tex})]);
                    let source = json!({"strokeColor": color, "customData": data});
                    parts.push(merged([self.image(item.geometry().text_placement(area), &image, 0), source]));
                }
            }
        }
        parts
    }

    /// Returns `own` with the fields that every element has.
    fn element(&self, item: &Item, own: Value) -> Value {
        let original = original::of(item);
        let common = json!({
            "locked": item.locked, "isDeleted": false, "version": 1,
            "seed": original["seed"].as_i64().unwrap_or((item.id.0 as u32 >> 1).into()),
            "angle": 0, "opacity": 100, "roundness": null, "customData": original["customData"],
        });
        let mut element = merged([
            common,
            self.relations.fields(item),
            style_fields(ShapeStyle::default(), Appearance::PRINT),
            own,
        ]);
        // A board knows only whether a line is sketchy, and neither ink nor text ever is.
        let has_lines = !matches!(element["type"].text(), "freedraw" | "text" | "image" | "frame");
        if let Some(roughness) = original["roughness"].as_f64()
            && (!has_lines || (roughness > 0.0) == (element["roughness"] == 1))
        {
            element["roughness"] = original["roughness"].clone();
        }
        element
    }

    fn freedraw(
        &mut self,
        item: &Item,
        Stroke { style, decoration, .. }: &Stroke,
        appearance: Appearance,
    ) -> Value {
        if decoration.as_ref().is_some_and(|decoration| !decoration.dashes.is_empty()) {
            self.warnings.add("made a dashed stroke solid");
        }
        let discs = item.geometry().discs(View::default());
        let widest = discs.iter().map(|disc| 2.0 * disc.radius).fold(f64::MIN_POSITIVE, f64::max);
        let stroke_width = widest / freehand::width_factor(1.0);
        let mut path = Vec::new();
        let mut pressures = Vec::new();
        for (from, to) in discs.iter().zip(discs[1..].iter().chain(discs.last())) {
            // Excalidraw smooths ink, which would round off a shape that has few points.
            let steps = (from.centre.distance(to.centre) / (2.0 * widest)).clamp(1.0, MAX_STEPS) as u32;
            for t in (0..steps).map(|step| f64::from(step) / f64::from(steps)) {
                path.push(from.centre.lerp(to.centre, t));
                let width = 2.0 * (from.radius + (to.radius - from.radius) * t);
                pressures.push(rounded(freehand::pressure_for(width / stroke_width), 3));
            }
        }
        // Excalidraw deletes ink that has only one point.
        if let ([point], [pressure]) = (&path[..], &pressures[..]) {
            (path, pressures) = (vec![*point, point + 0.0001], vec![*pressure; 2]);
        }
        let (color, _) = appearance.ink(*style);
        let fill = decoration.as_ref().and_then(|decoration| decoration.fill);
        let style = ShapeStyle { color, width: stroke_width, fill, ..ShapeStyle::default() };
        let ink = json!({
            "pressures": pressures, "simulatePressure": false,
            "strokeOptions": {"variability": "variable", "streamline": 0},
        });
        self.element(
            item,
            merged([path_fields("freedraw", &path), style_fields(style, Appearance::PRINT), ink]),
        )
    }

    /// Returns the fields of a shape, or `None` if it takes more than one element.
    fn shape(&mut self, item: &Item, shape: &Shape, appearance: Appearance) -> Option<Value> {
        let outline = match native_type(shape) {
            Some(kind) => {
                let roundness = (shape.radius > 0.0).then(|| json!({"type": 3, "value": shape.radius}));
                merged([box_fields(kind, item.placement, shape.size), json!({"roundness": roundness})])
            }
            None => {
                self.warnings.add("made a kind of shape that Excalidraw lacks a closed line");
                if self.relations.is_target(item.id)
                    || matches!(shape.form, ShapeKind::Cylinder | ShapeKind::Queue | ShapeKind::Person)
                {
                    return None;
                }
                merged([path_fields("line", &item.geometry().outline()), json!({"polygon": true})])
            }
        };
        Some(merged([outline, style_fields(shape.style, appearance)]))
    }

    fn connector(&mut self, item: &Item, connector: &Connector, appearance: Appearance) -> Value {
        let is_elbow = connector.route == Route::Elbow;
        // An Excalidraw line cannot have heads, a label or bindings.
        let is_line = connector.heads == [Head::None; 2]
            && item.targets().count() == 0
            && item.text().is_empty()
            && !is_elbow;
        let points = item.geometry().to_board(connector.points.clone());
        let [start, end] = [0, 1].map(|end| {
            let fields = self.relations.binding_fields(item, connector, end);
            if fields.is_none() && connector.bindings[end].is_some() {
                self.warnings.add("loosened a connector's end");
            }
            fields
        });
        // The first and last segments of an elbow cannot be fixed.
        let segment = |index: usize| json!({"index": index, "start": points[index - 1] - points[0], "end": points[index] - points[0]});
        let fixed_segments = (is_elbow && connector.pinned && points.len() > 3)
            .then(|| Value::from_iter((2..points.len() - 1).map(segment)));
        let own = json!({
            "roundness": (connector.route == Route::Curved).then(|| json!({"type": 2})), "elbowed": is_elbow, "fixedSegments": fixed_segments,
            "startArrowhead": name_of(&HEADS, connector.heads[0]), "endArrowhead": name_of(&HEADS, connector.heads[1]),
            "startBinding": start, "endBinding": end,
        });
        let path = path_fields(if is_line { "line" } else { "arrow" }, &points);
        merged([path, style_fields(connector.style, appearance), own])
    }

    /// Returns a figure's own text, if it has any.
    fn label(&mut self, item: &Item, appearance: Appearance) -> Option<Value> {
        Some(self.text(item, item.texts().pop()?, appearance))
    }

    fn text(
        &mut self,
        item: &Item,
        TextSlot { content, area, background }: TextSlot,
        appearance: Appearance,
    ) -> Value {
        let color = appearance.text_paint(content.text_color, background).shown();
        let TextLayout { text, typography, size, placement } = TextLayout::new(item, content, area);
        if typography.bold || typography.italic || name_of(&FONTS, typography.font).is_none() {
            self.warnings.add("made a bold, italic or serif text plain");
        }
        if !content.text.is_plain() {
            self.warnings.add("left out the styles, formulas and links within a text");
        }
        let original = Some(original::of(item))
            .filter(|_| matches!(item.figure(), Some(Figure::Text(_))))
            .unwrap_or(&original::of(item)["label"]);
        let is_same_font =
            |&number: &u64| value_of(&FONTS, number).unwrap_or(FontFamily::Hand) == typography.font;
        let font =
            original["fontFamily"].whole_number().filter(is_same_font).or(name_of(&FONTS, typography.font));
        let own = json!({
            "text": text, "originalText": with_list_markers(&content.text), "strokeColor": color,
            "fontSize": typography.font_size, "lineHeight": typography.line_height,
            "fontFamily": font.unwrap_or(FONTS[0].0),
            "textAlign": name_of(&ALIGNMENTS, typography.align), "verticalAlign": "top",
            "autoResize": !area.wraps, "containerId": null,
        });
        merged([box_fields("text", placement, size), own])
    }

    /// Returns the image or the PDF page that a page shows, if it has one.
    fn page_background(&mut self, item: &Item, page: &Page) -> Option<Value> {
        self.warnings.add("made a page a rectangle");
        if page.ruling != Ruling::Plain {
            self.warnings.add("left out a page's ruling");
        }
        let image = Image { size: page.size, asset: page.asset.clone(), ..Image::default() };
        page.asset.is_some().then(|| self.image(item.placement, &image, page.asset_page))
    }

    fn image(&mut self, placement: DAffine2, image: &Image, pdf_page: usize) -> Value {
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
            let corner = image.crop[0] * natural;
            let size = (image.crop[1] - image.crop[0]) * natural;
            json!({
                "x": corner.x, "y": corner.y, "width": size.x, "height": size.y,
                "naturalWidth": natural.x, "naturalHeight": natural.y,
            })
        });
        let file = asset.as_ref().map(|asset| Id(asset.hash()));
        self.files.extend(file.zip(asset));
        let own = json!({
            "fileId": file, "status": "saved", "crop": crop, "opacity": (f64::from(image.opacity) / 2.55).round(),
            "scale": [1.0, placement.matrix2.determinant().signum()],
        });
        merged([box_fields("image", placement, image.size), own])
    }
}
