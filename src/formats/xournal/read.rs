//! Reads a document's XML as a stream, so that only the items are held in memory and not the text.

use std::io::{self, BufRead};
use std::path::Path;

use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};

use super::attachments::Attachments;
use super::background::Backgrounds;
use super::element::Element;
use crate::formats::Import;
use crate::formats::builder::ImportBuilder;
use crate::formats::error::{LimitError, ReadError};
use crate::formats::xml_tag::Tag;
use crate::jobs::Progress;
use crate::media::pdf::UNITS_PER_POINT;
use crate::model::{Item, Layer, Layers, Page};

/// The deepest nesting that is accepted. Real documents nest five deep.
const MAX_DEPTH: usize = 128;
/// The depth of the elements on a layer, with the root at 1.
const ITEM_DEPTH: usize = 4;
/// The most text in one tag or element, such as an image in base64.
const MAX_ELEMENT_BYTES: u64 = 128 << 20;
/// The longest side of a page, in points.
const MAX_PAGE_SIDE: f64 = 1e9;

/// Reads a document. Its `path` is used to find the files that it names.
pub fn read(text: impl BufRead, path: &Path, progress: &Progress) -> Result<Import, ReadError> {
    let mut xml = quick_xml::Reader::from_reader(text.take(MAX_ELEMENT_BYTES));
    xml.config_mut().expand_empty_elements = true;
    xml.config_mut().allow_dangling_amp = true;
    let mut reader = Reader {
        builder: ImportBuilder::new(),
        attachments: Attachments::of(path, progress),
        backgrounds: Backgrounds::default(),
        layers_on_page: 0,
        depth: 0,
        open: None,
        body: String::new(),
    };
    if let Err(error) = reader.run(&mut xml) {
        if reader.builder.pages.is_empty() || matches!(error, ReadError::Limit(_)) {
            return Err(error);
        }
        reader
            .builder
            .warnings
            .add(format!("kept only what came before the damage: {:.200}", error.to_string()));
    }
    if reader.builder.pages.is_empty() {
        return Err(ReadError::NoPages);
    }
    Ok(reader.builder.finish("xournal"))
}

struct Reader<'a> {
    builder: ImportBuilder,
    attachments: Attachments<'a>,
    backgrounds: Backgrounds,
    /// The number of layers on this page so far. The nth layer of every page is the board's nth layer.
    layers_on_page: usize,
    depth: usize,
    /// The element whose body is being read, and its depth.
    open: Option<(Element, usize)>,
    body: String,
}

impl Reader<'_> {
    fn run(&mut self, xml: &mut quick_xml::Reader<io::Take<impl BufRead>>) -> Result<(), ReadError> {
        let mut buffer = Vec::new();
        loop {
            buffer.clear();
            let is_in_body = self.open.as_ref().is_some_and(|(_, depth)| *depth == self.depth);
            xml.get_mut().set_limit(MAX_ELEMENT_BYTES.saturating_sub(if is_in_body {
                self.body.len() as u64
            } else {
                0
            }));
            let event = xml.read_event_into(&mut buffer);
            if xml.get_ref().limit() == 0 {
                return Err(LimitError::ElementSize { max_bytes: MAX_ELEMENT_BYTES }.into());
            }
            match event.map_err(to_read_error)? {
                Event::Start(start) => self.begin(&start)?,
                Event::Text(text) if is_in_body => self.body.push_str(&text),
                Event::CData(text) if is_in_body => self.body.push_str(&text),
                Event::GeneralRef(reference) if is_in_body => self.body.push(character(&reference)),
                Event::End(_) if self.depth == 1 => return Ok(()),
                Event::End(_) => self.end(),
                Event::Eof => return Err(ReadError::Truncated),
                _ => {}
            }
        }
    }

    fn begin(&mut self, start: &BytesStart) -> Result<(), ReadError> {
        let name = start.name().0;
        let tag = Tag::of(start);
        self.depth += 1;
        if self.depth == 1 && !matches!(name, "xournal" | "MrWriter") {
            return Err(ReadError::UnknownXml);
        }
        if self.depth > MAX_DEPTH {
            return Err(LimitError::XmlDepth { max_depth: MAX_DEPTH }.into());
        }
        match (name, &mut self.open) {
            ("attachment", Some((Element::Image { attachment, .. }, _))) => {
                *attachment = Some(tag.text("path"))
            }
            (_, Some(_)) => {}
            ("page", _) => self.begin_page(&tag)?,
            ("background", _) => self.backgrounds.apply(&tag, &mut self.attachments, &mut self.builder),
            ("layer", _) => self.begin_layer(tag.text("name")),
            _ => {
                self.body.clear();
                self.open = Element::from_tag(name, &tag, &mut self.builder.warnings)
                    .map(|element| (element, self.depth));
                if self.open.is_none() && self.depth == ITEM_DEPTH && self.layers_on_page > 0 {
                    self.builder.warnings.add(format!("skipped a <{name:.40}>, which is not supported"));
                }
            }
        }
        Ok(())
    }

    fn begin_page(&mut self, tag: &Tag) -> Result<(), LimitError> {
        let stated = tag
            .point("width", "height")
            .filter(|size| size.min_element() > 0.0 && size.max_element() < MAX_PAGE_SIDE);
        if stated.is_none() {
            self.builder.warnings.add("made a page with no size A4");
        }
        self.layers_on_page = 0;
        self.builder.add_page(Page {
            size: stated.map_or(Page::A4, |size| size * UNITS_PER_POINT),
            ..Page::default()
        })
    }

    fn begin_layer(&mut self, name: String) {
        if self.layers_on_page == Layers::MAX {
            return self.builder.warnings.add(format!("merged a layer past the {}th", Layers::MAX));
        }
        self.layers_on_page += 1;
        if self.layers_on_page > self.builder.layers.len() {
            self.builder
                .layers
                .push(Layer::new(self.builder.ids.next(), format!("Layer {}", self.layers_on_page)));
        }
        if !name.is_empty() {
            self.builder.layers[self.layers_on_page - 1].name = name;
        }
    }

    fn end(&mut self) {
        if let Some((element, _)) = self.open.take_if(|(_, depth)| *depth == self.depth) {
            let page = self.builder.pages.last().map(|(corner, _)| *corner).unwrap_or_default();
            let layer = self.builder.layers[self.layers_on_page.saturating_sub(1)].id;
            let description = element.description();
            match element.into_item(&self.body, page, &mut self.attachments, &mut self.builder) {
                Ok(item) => self.builder.add(Item { layer, ..item }),
                Err(error) => self.builder.warnings.add(format!("skipped {description} with {error}")),
            }
        }
        self.depth -= 1;
    }
}

/// Returns the character that a reference stands for. Entities that a document defines are never expanded.
fn character(reference: &BytesRef) -> char {
    let named = || resolve_predefined_entity(reference)?.chars().next();
    reference.resolve_char_ref().ok().flatten().or_else(named).unwrap_or(char::REPLACEMENT_CHARACTER)
}

fn to_read_error(error: quick_xml::Error) -> ReadError {
    match error {
        quick_xml::Error::Io(cause) if cause.kind() != io::ErrorKind::UnexpectedEof => {
            match LimitError::inside(&cause) {
                Some(limit) => limit.into(),
                None => ReadError::Io(io::Error::new(cause.kind(), cause.to_string())),
            }
        }
        // Every syntax error is a construct that is still open at the end of the input.
        quick_xml::Error::Io(_) | quick_xml::Error::Syntax(_) => ReadError::Truncated,
        _ => ReadError::InvalidXml(error),
    }
}
