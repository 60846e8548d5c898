//! Parses draw.io's XML. Each page is a flat list of cells: a root, its layers, and vertices and edges that name their
//! parents.

use std::io::Read;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use flate2::read::DeflateDecoder;
use glam::{DVec2, dvec2};
use quick_xml::events::{BytesStart, Event};

use super::style::{self, Style};
use crate::formats::ReadError;
use crate::formats::builder::MAX_PAGES;
use crate::formats::error::LimitError;
use crate::formats::source::InflationLimit;
use crate::formats::warnings::Warnings;
use crate::formats::xml_tag::Tag;
use crate::model::Color;
use crate::text::MAX_BYTES;

/// Coordinates are clamped to this, which is past the edge of any board but too small to overflow arithmetic.
const MAX_COORDINATE: f64 = 1e15;
/// The attributes of the element round a cell that are not the user's own data.
const KNOWN_ATTRIBUTES: [&str; 5] = ["id", "label", "link", "linkTarget", "placeholders"];
/// A label's placeholders are filled from this many attributes.
const MAX_PLACEHOLDERS: usize = 100;

#[derive(Default)]
pub struct Diagram {
    pub id: String,
    pub name: String,
    pub background: Option<Color>,
    /// Its labels may have LaTeX in them.
    pub has_math: bool,
    pub cells: Vec<Cell>,
}

#[derive(Default)]
pub struct Cell {
    pub id: String,
    pub parent: String,
    pub label: String,
    pub link: String,
    pub style: Style,
    pub is_vertex: bool,
    pub is_edge: bool,
    pub is_hidden: bool,
    pub is_collapsed: bool,
    /// The ids of the cells at an edge's start and end.
    pub terminals: [String; 2],
    pub geometry: Geometry,
}

#[derive(Default)]
pub struct Geometry {
    pub position: DVec2,
    pub size: DVec2,
    /// The position is in fractions of the parent's size. On an edge, `x` runs along it from -1 to 1, and `y` across.
    pub is_relative: bool,
    pub offset: DVec2,
    /// Where an edge's ends are if they have no terminal.
    pub ends: [Option<DVec2>; 2],
    pub waypoints: Vec<DVec2>,
}

pub fn read_pages(xml: &str, warnings: &mut Warnings) -> Result<Vec<Diagram>, ReadError> {
    let limit = InflationLimit::for_size(xml.len() as u64);
    let mut parser = Parser { pages: Vec::new(), wrapper: None, limit, warnings };
    match parser.parse(xml, Scope::File) {
        Ok(()) if parser.pages.is_empty() => Err(ReadError::NoDrawing),
        Ok(()) => Ok(parser.pages),
        Err(error)
            if matches!(error, ReadError::Limit(_))
                || parser.pages.iter().all(|page| page.cells.len() <= 2) =>
        {
            Err(error)
        }
        Err(error) => {
            parser.warnings.add(format!("kept only what came before the damage: {:.200}", error.to_string()));
            Ok(parser.pages)
        }
    }
}

pub fn decode_base64(digits: &str) -> Result<Vec<u8>, ReadError> {
    let digits = digits.replace(|digit: char| digit.is_whitespace() || digit == '=', "");
    BASE64_STANDARD_NO_PAD.decode(digits).map_err(|_| ReadError::DamagedPayload)
}

pub fn inflate(compressed: &[u8], limit: &mut InflationLimit) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    let result = DeflateDecoder::new(compressed).take(limit.remaining() + 1).read_to_end(&mut bytes);
    limit.spend(bytes.len() as u64)?;
    result.map(|_| bytes).map_err(|_| ReadError::DamagedPayload)
}

pub fn percent_decoded(bytes: &[u8]) -> String {
    percent_encoding::percent_decode(bytes).decode_utf8_lossy().into()
}

/// What a piece of XML is. Only the file itself may hold compressed pages.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    File,
    CompressedPage,
}

struct Parser<'a> {
    pages: Vec<Diagram>,
    /// What the open `UserObject` says of the cell inside it.
    wrapper: Option<Cell>,
    limit: InflationLimit,
    warnings: &'a mut Warnings,
}

impl Parser<'_> {
    fn parse(&mut self, text: &str, scope: Scope) -> Result<(), ReadError> {
        let mut xml = quick_xml::Reader::from_str(text);
        xml.config_mut().expand_empty_elements = true;
        let mut depth = 0usize;
        let mut is_at_page_start = false;
        loop {
            let event = xml.read_event().map_err(|error| match error {
                quick_xml::Error::Syntax(_) => ReadError::Truncated,
                other => ReadError::InvalidXml(other),
            })?;
            match event {
                Event::Start(start) => {
                    depth += 1;
                    is_at_page_start = scope == Scope::File && start.name().0 == "diagram";
                    self.begin(&start)?;
                }
                Event::Text(digits) if is_at_page_start && !digits.trim().is_empty() => {
                    self.parse_compressed(&digits)?
                }
                Event::End(_) if depth <= 1 => return Ok(()),
                Event::End(_) => {
                    depth -= 1;
                    is_at_page_start = false;
                }
                Event::Eof => return Err(ReadError::Truncated),
                _ => {}
            }
        }
    }

    fn parse_compressed(&mut self, digits: &str) -> Result<(), ReadError> {
        let xml = percent_decoded(&inflate(&decode_base64(digits)?, &mut self.limit)?);
        self.parse(&xml, Scope::CompressedPage)
    }

    fn begin(&mut self, start: &BytesStart) -> Result<(), LimitError> {
        let tag = Tag::of(start);
        let name = start.name().0;
        if name == "diagram" || (name == "mxGraphModel" && self.pages.is_empty()) {
            if self.pages.len() == MAX_PAGES {
                return Err(LimitError::Pages { max_pages: MAX_PAGES });
            }
            self.pages.push(Diagram { id: tag.text("id"), name: tag.text("name"), ..Diagram::default() });
        }
        let Some(page) = self.pages.last_mut() else { return Ok(()) };
        match (name, page.cells.last_mut()) {
            ("mxGraphModel", _) => {
                page.background = style::parse_color(tag.get("background"));
                page.has_math = tag.get("math") == "1";
                if !tag.get("backgroundImage").is_empty() {
                    self.warnings.add("left out a page's background image");
                }
            }
            ("UserObject" | "object", _) => self.wrapper = Some(wrapper(&tag, self.warnings)),
            ("mxCell", _) => page.cells.push(cell(&tag, self.wrapper.take())),
            ("mxGeometry", Some(Cell { geometry, .. })) => {
                geometry.position = point(&tag, ["x", "y"]);
                geometry.size = point(&tag, ["width", "height"]).max(DVec2::ZERO);
                geometry.is_relative = tag.get("relative") == "1";
            }
            ("mxPoint", Some(Cell { geometry, .. })) => {
                let point = point(&tag, ["x", "y"]);
                match tag.get("as") {
                    "sourcePoint" => geometry.ends[0] = Some(point),
                    "targetPoint" => geometry.ends[1] = Some(point),
                    "offset" => geometry.offset = point,
                    _ => geometry.waypoints.push(point),
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// Returns two attributes as a point. draw.io leaves out a coordinate that is 0.
fn point(tag: &Tag, names: [&str; 2]) -> DVec2 {
    let [x, y] = names.map(|name| tag.number(name).unwrap_or(0.0).clamp(-MAX_COORDINATE, MAX_COORDINATE));
    dvec2(x, y)
}

fn wrapper(tag: &Tag, warnings: &mut Warnings) -> Cell {
    let mut label = tag.text("label");
    let mut data =
        Vec::from_iter(tag.names().filter(|name| !KNOWN_ATTRIBUTES.contains(name)).take(MAX_PLACEHOLDERS));
    data.retain(|name| {
        let (placeholder, value) = (format!("%{name}%"), tag.text(name));
        let uses = if tag.get("placeholders") == "1" { label.matches(&placeholder).count() } else { 0 };
        let is_shown = uses > 0 && label.len() + uses * value.len() <= MAX_BYTES;
        if is_shown {
            label = label.replace(&placeholder, &value);
        }
        !is_shown && !value.is_empty()
    });
    if !data.is_empty() {
        warnings.add("left out a shape's tooltip, tags or data");
    }
    Cell { id: tag.text("id"), label, link: tag.text("link"), ..Cell::default() }
}

fn cell(tag: &Tag, wrapper: Option<Cell>) -> Cell {
    Cell {
        parent: tag.text("parent"),
        style: Style::parse(&tag.text("style")),
        is_vertex: tag.get("vertex") == "1",
        is_edge: tag.get("edge") == "1",
        is_hidden: tag.get("visible") == "0",
        is_collapsed: tag.get("collapsed") == "1",
        terminals: ["source", "target"].map(|name| tag.text(name)),
        ..wrapper.unwrap_or_else(|| Cell { id: tag.text("id"), label: tag.text("value"), ..Cell::default() })
    }
}
