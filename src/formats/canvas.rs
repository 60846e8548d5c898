//! Reads JSON Canvas 1.0, the format of Obsidian's canvases.

use std::path::Path;

use glam::{DVec2, dvec2};
use serde_json::Value;

use super::builder::{ImportBuilder, MIN_SIZE};
use super::conversions::normalize_line_breaks;
use super::diagram::{self, Targets};
use super::error::ItemError;
use super::foreign_json::{LenientValue, Object};
use super::vault::{Vault, without_wiki_links};
use super::warnings::Warnings;
use super::{Import, ReadError, markup};
use crate::geometry::{Rect, polyline};
use crate::jobs::Progress;
use crate::model::{
    Binding, Color, Connector, Figure, Frame, Head, Id, Image, Item, Route, Shape, ShapeKind, ShapeStyle,
    TextContent, routing,
};
use crate::text::{Align, RichText};

/// The colours that the numbers 1 to 6 stand for in Obsidian.
const PRESET_COLORS: [u32; 6] = [0xe93147, 0xec7500, 0xe0ac00, 0x08b94e, 0x00bfbc, 0x7852ee];
const DEFAULT_COLOR: Color = Color::rgb(0xadb5bd);
const SIDES: [(&str, DVec2); 4] =
    [("top", DVec2::NEG_Y), ("right", DVec2::X), ("bottom", DVec2::Y), ("left", DVec2::NEG_X)];
const IMAGE_EXTENSIONS: [&str; 8] = ["png", "jpg", "jpeg", "gif", "webp", "svg", "bmp", "avif"];
const FONT_SIZE: f64 = 16.0;
const PADDING: f64 = 12.0;
/// A card shows as much of a note as fits, out of this many bytes.
const MAX_NOTE_BYTES: u64 = 8000;

pub fn is_canvas(document: &Object) -> bool {
    let first_node = document
        .list("nodes")
        .map(|nodes| nodes.first().map(|node| Object::parse(node.get()).unwrap_or_default()));
    match first_node {
        Some(Some(node)) => ["type", "x", "width"].iter().all(|key| !node.value(key).is_null()),
        Some(None) => true,
        None => false,
    }
}

pub fn read(document: &Object, path: &Path, progress: &Progress) -> Result<Import, ReadError> {
    let mut reader = Reader { builder: ImportBuilder::new(), vault: Vault::of(path), items: Vec::new() };
    let nodes = document.value("nodes");
    for (done, node) in nodes.list().iter().enumerate() {
        progress.checkpoint(done, nodes.list().len())?;
        if let Err(error) = reader.add(node) {
            reader.builder.warnings.add(format!("skipped a node with {error}"));
        }
    }
    let Reader { mut builder, mut items, .. } = reader;
    let targets = Targets::among(&items);
    let mut connectors = Vec::new();
    for edge in document.value("edges").list() {
        match connector(edge, builder.ids.next(), &targets) {
            Some(connector) => connectors.push(connector),
            None => builder.warnings.add("skipped an edge whose node is missing"),
        }
    }
    items.sort_by_key(|item| !item.is_container());
    diagram::add_items(&mut builder, items.into_iter().chain(connectors));
    Ok(builder.finish("canvas"))
}

struct Reader {
    builder: ImportBuilder,
    vault: Vault,
    items: Vec<Item>,
}

impl Reader {
    fn add(&mut self, node: &Value) -> Result<(), ItemError> {
        let pair = |x: &str, y: &str| Some(dvec2(node[x].number()?, node[y].number()?));
        let origin = pair("x", "y").ok_or(ItemError::Missing("position"))?;
        let size = pair("width", "height").ok_or(ItemError::Missing("size"))?.max(MIN_SIZE);
        let id = id_of(&node["id"]);
        let file = node["file"].text();
        let is_image =
            IMAGE_EXTENSIONS.iter().any(|extension| super::has_extension(file.as_ref(), extension));
        let figure = match node["type"].text() {
            "text" => {
                Figure::Shape(card(node, size, markdown(node["text"].text(), &mut self.builder.warnings)))
            }
            "file" if is_image => Figure::Image(Image {
                size,
                asset: self.vault.image(file, &mut self.builder.warnings),
                ..Image::default()
            }),
            "file" | "link" => {
                self.add_reference(
                    node,
                    Item::new(id, origin, Figure::Shape(card(node, size, RichText::default()))),
                );
                return Ok(());
            }
            "group" => {
                if !node["background"].text().is_empty() {
                    self.builder.warnings.add("left out a group's background image");
                }
                let mut frame = Frame { clips: false, ..Frame::new(node["label"].text().into(), size) };
                frame.name.text_color = color_of(node).unwrap_or(frame.name.text_color);
                Figure::Frame(frame)
            }
            other => return Err(ItemError::UnsupportedType(other.into())),
        };
        self.items.push(Item::new(id, origin, figure));
        Ok(())
    }

    /// Adds a card for a file or a web page, with its name and the start of any note in a table on it.
    fn add_reference(&mut self, node: &Value, card: Item) {
        let area = card.layout_bounds().inflated(-PADDING);
        let (title, url) = match node["url"].as_str() {
            Some(url) => (url.to_owned(), Some(url)),
            None => (format!("{}{}", node["file"].text(), node["subpath"].text()), None),
        };
        let mut note = markdown(
            &self.vault.note(node["file"].text(), MAX_NOTE_BYTES).unwrap_or_default(),
            &mut self.builder.warnings,
        );
        self.builder.warnings.add(match (url, note.is_empty()) {
            (Some(_), _) => "made a web page a card with a link to it",
            (None, true) => "made a file a card with its name",
            (None, false) => "made a note a card with its name and as much of it as fits",
        });
        let table = loop {
            let table = diagram::card(vec![title.as_str().into(), note.clone()], area.size().x, FONT_SIZE);
            if note.is_empty()
                || table.as_ref().and_then(|table| table.size()).is_some_and(|size| size.y <= area.size().y)
            {
                break table;
            }
            note = note.slice(
                0..note[..note.floor_char_boundary(note.len() * 3 / 4)]
                    .rfind(char::is_whitespace)
                    .unwrap_or(0),
            );
        };
        let groups = vec![self.builder.ids.next()];
        let table = table.map(|table| Item::new(self.builder.ids.next(), area.min, table).with_link(url));
        self.items.extend(
            [card].into_iter().chain(table).map(|item| Item { groups: groups.clone().into(), ..item }),
        );
    }
}

fn id_of(name: &Value) -> Id {
    Id::from(name.as_str().map_or_else(|| name.to_string(), String::from))
}

fn markdown(source: &str, warnings: &mut Warnings) -> RichText {
    let parts = markup::read_markdown(&without_wiki_links(&normalize_line_breaks(source)));
    if parts.iter().any(|part| matches!(part, markup::Part::Table(_))) {
        warnings.add("left out the lines of a table in a card");
    }
    markup::into_text(parts)
}

fn color_of(element: &Value) -> Option<Color> {
    let preset = || {
        PRESET_COLORS
            .get((element["color"].whole_number()? as usize).checked_sub(1)?)
            .copied()
            .map(Color::rgb)
    };
    preset().or_else(|| Color::try_from(element["color"].as_str()?.to_owned()).ok())
}

fn card(node: &Value, size: DVec2, text: RichText) -> Shape {
    let color = color_of(node);
    let style = ShapeStyle {
        color: color.unwrap_or(DEFAULT_COLOR),
        fill: color.map(|color| color.faded(0.1)),
        ..ShapeStyle::default()
    };
    let mut label = TextContent { text, ..TextContent::label() };
    label.typography.font_size = FONT_SIZE;
    if label.text.contains('\n') || label.measure(None).x > size.x {
        label.typography.align = Align::Start;
    }
    Shape { radius: 8.0, style, label, ..Shape::new(ShapeKind::Rectangle, size) }
}

/// Where an edge meets a node.
struct End {
    binding: Binding,
    point: DVec2,
    /// The direction in which that side of the node faces.
    normal: DVec2,
}

/// Returns a curve that leaves and meets its nodes square to their sides, as Obsidian draws it.
fn connector(edge: &Value, id: Id, targets: &Targets) -> Option<Item> {
    let [from, to] = ["fromNode", "toNode"].map(|key| targets.item(id_of(&edge[key])));
    let [from, to] = [from?, to?];
    let facing = |own: Rect, other: Rect| {
        let towards = other.centre() - own.centre();
        let axis = (towards.abs() - (own.size() + other.size()) / 2.0).max_position();
        DVec2::AXES[axis] * towards[axis].signum()
    };
    let [start, end] = [("fromSide", &from, &to), ("toSide", &to, &from)].map(|(key, own, other)| {
        let side = SIDES
            .iter()
            .find(|(name, _)| edge[key] == *name)
            .map_or(facing(own.bounds(), other.bounds()), |(_, side)| *side);
        let binding = Binding { at: 0.5 + side / 2.0, ..own.centre_binding() };
        End { binding, point: own.anchor_point(binding.at), normal: side }
    });
    let reach = (start.point.distance(end.point) / 2.0).clamp(30.0, 150.0);
    let controls =
        [start.point, start.point + start.normal * reach, end.point + end.normal * reach, end.point];
    let curve = Vec::from_iter([start.point].into_iter().chain(polyline::cubic(controls, 1.0)));
    let points = [0.0, 0.15, 0.5, 0.85, 1.0]
        .map(|share| polyline::point_along(&curve, share * polyline::length(&curve)));
    let heads = [edge["fromEnd"] == "arrow", edge["toEnd"] != "none"]
        .map(|has_head| if has_head { Head::Triangle } else { Head::None });
    let mut connector = Connector {
        route: Route::Curved,
        heads,
        bindings: [Some(start.binding), Some(end.binding)],
        ..Connector::new(points.into())
    };
    connector.style.color = color_of(edge).unwrap_or(Color::rgb(0x868e96));
    connector.label.typography.font_size = FONT_SIZE;
    connector.set_label(normalize_line_breaks(edge["label"].text()).into());
    Some(routing::route(&Item::new(id, DVec2::ZERO, Figure::Connector(connector)), |id| targets.item(id)))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::formats::tests::{CANVAS, bound_to, figure, imported, kinds, opened, read_with_files};
    use crate::model::testing::flag_png;
    use crate::text::ParagraphKind;

    #[test]
    fn cards_groups_and_edges_become_shapes_frames_and_bound_connectors() {
        let (scene, warnings) = imported(CANVAS);
        assert_eq!((&kinds(&scene)[..], warnings.len()), ("frame shape shape table connector", 1));
        let [frame, text, page, address, edge] = scene.items()[..] else { unreachable!() };
        let card = figure!(Shape, text);
        assert_eq!(
            (frame.text(), card.style.color, address.link()),
            ("Both", Color::rgb(0xe93147), Some("https://example.com/b"))
        );
        assert!(
            text.text().starts_with("Größe")
                && card.label.text.paragraph_style_at(0).kind == ParagraphKind::Heading1
        );
        assert_eq!((bound_to(edge), edge.text()), ([Some(text.id), Some(page.id)], "cites"));
        assert_eq!(
            figure!(Connector, edge).bindings.map(|binding| binding.unwrap().at),
            [dvec2(1.0, 0.5), dvec2(0.5, 0.0)]
        );
    }

    #[test]
    fn files_are_read_from_the_vault_and_from_nowhere_else() {
        let outside = tempfile::NamedTempFile::with_suffix(".png").unwrap();
        std::fs::write(&outside, flag_png(4, 4)).unwrap();
        let above = format!("../{}", outside.path().file_name().unwrap().display());
        let files = ["pictures/Flag.png", "note.md", outside.path().to_str().unwrap(), &above];
        let nodes = files.map(|file| json!({"id": file, "type": "file", "file": file, "x": 0, "y": 0, "width": 300, "height": 200}));
        let others: [(&str, &[u8]); 2] = [("flag.png", &flag_png(8, 4)), ("note.md", b"Some words")];
        let (scene, warnings) =
            opened(read_with_files(json!({"nodes": nodes}).to_string(), &others).unwrap());
        let [flag, _, note, absolute, relative] = scene.items()[..] else { panic!("{}", kinds(&scene)) };
        assert!(flag.asset().is_some() && absolute.asset().is_none() && relative.asset().is_none());
        assert!(note.texts().iter().any(|slot| slot.content.text.contains("Some words")));
        assert!(warnings[0].contains("not an image in the vault (2 times)"), "{warnings:?}");
    }
}
